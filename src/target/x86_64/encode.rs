//! One instruction as bytes, in the encoding that the GNU assembler would choose.
//!
//! Labels, alignment and the jumps whose size depends on distance are left to `assemble`.

use super::instr::{
    Alu, Base, FIRST_VECTOR, Instr, Label, Memory, Operand, Packed, PackedImmediate, RAX, Shift,
    Size,
};
use crate::codegen::{Reg, Symbol};
use crate::ir::RelOp;

/// Four bytes, `at` this position, that should hold `target + addend` less their own address.
#[derive(Clone, Copy, Debug)]
pub struct Reference<Target> {
    pub at: u32,
    pub target: Target,
    pub addend: i32,
}

#[derive(Clone, Copy, Debug)]
pub enum Named {
    Symbol(Symbol),
    Table(Label),
}

#[derive(Default)]
pub struct Encoder {
    pub bytes: Vec<u8>,
    pub references: Vec<Reference<Named>>,
}

#[derive(Clone, Copy)]
enum Immediate {
    None,
    Byte(u8),
    Long(i32),
}

/// An opcode in VEX form. All but `vmovdqu` have the implied prefix `66`.
#[derive(Clone, Copy)]
struct Vex {
    /// 1, 2 or 3 for the escapes `0F`, `0F 38` and `0F 3A`.
    map: u8,
    opcode: u8,
    prefix: u8,
    wide: bool,
    ymm: bool,
}

const fn ymm(map: u8, opcode: u8) -> Vex {
    Vex { map, opcode, prefix: 1, wide: false, ymm: true }
}

/// The number that encodes a register, general or vector.
fn number(reg: Reg) -> u8 {
    reg.number() % FIRST_VECTOR
}

/// The low four bits of the opcodes of `jcc`, `setcc` and `cmovcc`.
pub fn condition_code(op: RelOp) -> u8 {
    match op {
        RelOp::ULt => 0x2,
        RelOp::UGe => 0x3,
        RelOp::Eq => 0x4,
        RelOp::Ne => 0x5,
        RelOp::ULe => 0x6,
        RelOp::UGt => 0x7,
        RelOp::Lt => 0xc,
        RelOp::Ge => 0xd,
        RelOp::Le => 0xe,
        RelOp::Gt => 0xf,
    }
}

impl Immediate {
    fn of(size: Size, value: i32) -> Self {
        if size == Size::Byte { Self::Byte(value as u8) } else { Self::Long(value) }
    }

    /// The shortest form for an opcode whose bit 1 says that a byte is to be sign-extended.
    fn shortest(opcode: u8, value: i32) -> (u8, Self) {
        match i8::try_from(value) {
            Ok(byte) => (opcode | 2, Self::Byte(byte as u8)),
            Err(_) => (opcode, Self::Long(value)),
        }
    }

    fn size(self) -> i32 {
        match self {
            Self::None => 0,
            Self::Byte(_) => 1,
            Self::Long(_) => 4,
        }
    }
}

impl Encoder {
    pub fn instr(&mut self, instr: Instr) {
        use Size::{Long, Quad};
        match instr {
            Instr::Label(_) | Instr::Align(_) | Instr::Jump(_) | Instr::JumpIf(..) => {
                unreachable!("{instr:?} depends on the layout")
            }
            Instr::Depth(_) => {}
            Instr::Mov(size, dst, src) => self.mov(size, dst, src),
            Instr::MovAbs(dst, bytes) => {
                self.register_in_opcode(Quad, 0xb8, dst);
                self.bytes.extend(bytes);
            }
            Instr::ZeroExtend(dst, src) => self.with_byte_operand(0xb6, number(dst), src),
            Instr::SignExtend(dst, src) => self.plain(Quad, &[0x63], dst, src),
            Instr::Lea(size, dst, address) => self.plain(size, &[0x8d], dst, address.into()),
            Instr::Alu(Alu::Test, size, a, b) => self.test(size, a, b),
            Instr::Alu(op, size, dst, src) => self.alu(op, size, dst, src),
            Instr::Mul(size, dst, src) => self.plain(size, &[0x0f, 0xaf], dst, src),
            Instr::MulImmediate(size, dst, src, factor) => {
                let (opcode, factor) = Immediate::shortest(0x69, factor);
                self.general(size, &[opcode], number(dst), src, factor);
            }
            Instr::Neg(operand) => self.general(Long, &[0xf7], 3, operand, Immediate::None),
            Instr::Div(divisor) => self.general(Long, &[0xf7], 6, divisor, Immediate::None),
            Instr::Idiv(divisor) => self.general(Long, &[0xf7], 7, divisor, Immediate::None),
            Instr::Shift(shift, size, operand, count) => self.shift(shift, size, operand, count),
            Instr::Cltd => self.bytes.push(0x99),
            Instr::Set(op, dst) => self.with_byte_operand(0x90 | condition_code(op), 0, dst.into()),
            Instr::Cmov(op, size, dst, src) => {
                self.plain(size, &[0x0f, 0x40 | condition_code(op)], dst, src);
            }
            // The stack and jumps are 64 bits wide without being asked.
            Instr::Push(Operand::Reg(reg)) => self.register_in_opcode(Long, 0x50, reg),
            Instr::Push(Operand::Immediate(value)) => {
                let (opcode, value) = Immediate::shortest(0x68, value);
                self.bytes.push(opcode);
                self.immediate(value);
            }
            Instr::Push(memory) => self.general(Long, &[0xff], 6, memory, Immediate::None),
            Instr::Pop(reg) => self.register_in_opcode(Long, 0x58, reg),
            Instr::JumpThrough(at) => self.general(Long, &[0xff], 4, at.into(), Immediate::None),
            Instr::JumpTo(symbol) => self.transfer(0xe9, symbol),
            Instr::Call(symbol) => self.transfer(0xe8, symbol),
            Instr::Ret => self.bytes.push(0xc3),
            Instr::Trap => self.bytes.extend([0x0f, 0x0b]),

            Instr::VectorMov(dst, src) => self.vector_mov(dst, src),
            Instr::Packed(op, dst, a, b) => {
                self.vector(packed(op), number(dst), number(a), b, None)
            }
            Instr::PackedImmediate(op, dst, src, value) => {
                let (opcode, field, extra) = match op {
                    PackedImmediate::Slld => (0x72, 6, number(dst)),
                    PackedImmediate::Srld => (0x72, 2, number(dst)),
                    PackedImmediate::Srad => (0x72, 4, number(dst)),
                    PackedImmediate::Srlq => (0x73, 2, number(dst)),
                    PackedImmediate::Shufd => (0x70, number(dst), 0),
                };
                self.vector(ymm(1, opcode), field, extra, src.into(), Some(value));
            }
            Instr::Blend(dst, a, b, mask) => {
                self.vector(
                    ymm(3, 0x4c),
                    number(dst),
                    number(a),
                    b.into(),
                    Some(number(mask) << 4),
                );
            }
            Instr::BlendOdd(dst, a, b) => {
                self.vector(ymm(3, 0x02), number(dst), number(a), b.into(), Some(0xaa));
            }
            Instr::ToVector(size, dst, src) => self.low_lane(size == Quad, 0x6e, dst, src.into()),
            Instr::FromVector(Quad, dst @ Operand::Memory(_), src) => {
                self.low_lane(false, 0xd6, src, dst);
            }
            Instr::FromVector(size, dst, src) => self.low_lane(size == Quad, 0x7e, src, dst),
            Instr::Broadcast(dst, src) => self.vector(ymm(2, 0x58), number(dst), 0, src, None),
            Instr::WidenBytes(dst, src) => self.vector(ymm(2, 0x31), number(dst), 0, src, None),
            Instr::UpperHalf(dst, src) => {
                self.vector(ymm(3, 0x39), number(src), 0, dst.into(), Some(1))
            }
            Instr::ZeroUpper => self.bytes.extend([0xc5, 0xf8, 0x77]),
        }
    }

    fn mov(&mut self, size: Size, dst: Operand, src: Operand) {
        match (dst, src) {
            (Operand::Reg(dst), Operand::Immediate(value)) if size == Size::Long => {
                self.register_in_opcode(size, 0xb8, dst);
                self.immediate(Immediate::Long(value));
            }
            (_, Operand::Immediate(value)) => {
                self.general(size, &[sized(0xc6, size)], 0, dst, Immediate::of(size, value));
            }
            _ => self.either_way(0x88, size, dst, src),
        }
    }

    fn alu(&mut self, op: Alu, size: Size, dst: Operand, src: Operand) {
        let field = match op {
            Alu::Add => 0,
            Alu::Or => 1,
            Alu::And => 4,
            Alu::Sub => 5,
            Alu::Xor => 6,
            Alu::Cmp => 7,
            Alu::Test => unreachable!("`test` has opcodes of its own"),
        };
        let Operand::Immediate(value) = src else {
            return self.either_way(field << 3, size, dst, src);
        };
        match Immediate::shortest(0x81, value) {
            _ if size == Size::Byte => {
                self.general(size, &[0x80], field, dst, Immediate::of(size, value))
            }
            (0x81, _) if dst == RAX.into() => self.on_accumulator(field << 3 | 4, size, value),
            (opcode, value) => self.general(size, &[opcode], field, dst, value),
        }
    }

    fn test(&mut self, size: Size, a: Operand, b: Operand) {
        match b {
            Operand::Immediate(mask) if a == RAX.into() => self.on_accumulator(0xa8, size, mask),
            Operand::Immediate(mask) => {
                self.general(size, &[sized(0xf6, size)], 0, a, Immediate::of(size, mask));
            }
            _ => self.either_way(0x84, size, a, b),
        }
    }

    fn shift(&mut self, shift: Shift, size: Size, operand: Operand, count: u8) {
        let field = match shift {
            Shift::Shl => 4,
            Shift::Shr => 5,
            Shift::Sar => 7,
        };
        let (opcode, count) =
            if count == 1 { (0xd1, Immediate::None) } else { (0xc1, Immediate::Byte(count)) };
        self.general(size, &[opcode], field, operand, count);
    }

    fn vector_mov(&mut self, dst: Operand, src: Operand) {
        let (opcode, reg, other) = match (dst, src) {
            // Only a low register in the r/m field allows the short VEX prefix.
            (Operand::Reg(to), Operand::Reg(from)) if number(to) < 8 && number(from) >= 8 => {
                (0x7f, from, dst)
            }
            (Operand::Reg(to), _) => (0x6f, to, src),
            (_, Operand::Reg(from)) => (0x7f, from, dst),
            _ => unreachable!("one operand is a register"),
        };
        self.vector(Vex { prefix: 2, ..ymm(1, opcode) }, number(reg), 0, other, None);
    }

    fn low_lane(&mut self, wide: bool, opcode: u8, xmm: Reg, other: Operand) {
        self.vector(Vex { wide, ymm: false, ..ymm(1, opcode) }, number(xmm), 0, other, None);
    }

    fn transfer(&mut self, opcode: u8, symbol: Symbol) {
        self.bytes.push(opcode);
        self.refer(Named::Symbol(symbol), 0);
    }

    // The shapes that instructions share.

    /// For an opcode whose bit 1 says that the register is the destination.
    fn either_way(&mut self, opcode: u8, size: Size, dst: Operand, src: Operand) {
        match (dst, src) {
            (_, Operand::Reg(src)) => self.plain(size, &[sized(opcode, size)], src, dst),
            (Operand::Reg(dst), _) => self.plain(size, &[sized(opcode | 2, size)], dst, src),
            _ => unreachable!("one operand is a register"),
        }
    }

    fn on_accumulator(&mut self, opcode: u8, size: Size, value: i32) {
        self.rex(size, 0, false);
        self.bytes.push(sized(opcode, size));
        self.immediate(Immediate::of(size, value));
    }

    fn register_in_opcode(&mut self, size: Size, opcode: u8, reg: Reg) {
        self.rex(size, extension(0, reg.into()), false);
        self.bytes.push(opcode | number(reg) & 7);
    }

    fn plain(&mut self, size: Size, opcode: &[u8], reg: Reg, other: Operand) {
        self.rex(
            size,
            extension(number(reg), other),
            size == Size::Byte && is_new_byte(reg.into()),
        );
        opcode.iter().for_each(|&byte| self.bytes.push(byte));
        self.operands(number(reg), other, Immediate::None);
    }

    /// `field` is a register's number, or more of the opcode.
    fn general(
        &mut self,
        size: Size,
        opcode: &[u8],
        field: u8,
        other: Operand,
        immediate: Immediate,
    ) {
        self.rex(size, extension(field, other), size == Size::Byte && is_new_byte(other));
        opcode.iter().for_each(|&byte| self.bytes.push(byte));
        self.operands(field, other, immediate);
    }

    fn with_byte_operand(&mut self, opcode: u8, field: u8, byte: Operand) {
        self.general(Size::Byte, &[0x0f, opcode], field, byte, Immediate::None);
    }

    /// `extra` is the number of a second source, or 0 if there is none.
    fn vector(&mut self, vex: Vex, field: u8, extra: u8, other: Operand, immediate: Option<u8>) {
        let inverted = !extension(field, other) << 5;
        let last = (!extra & 15) << 3 | u8::from(vex.ymm) << 2 | vex.prefix;
        if vex.map == 1 && !vex.wide && inverted & 0x60 == 0x60 {
            self.bytes.extend([0xc5, inverted & 0x80 | last, vex.opcode]);
        } else {
            self.bytes.extend([
                0xc4,
                inverted | vex.map,
                u8::from(vex.wide) << 7 | last,
                vex.opcode,
            ]);
        }
        self.operands(field, other, immediate.map_or(Immediate::None, Immediate::Byte));
    }

    // The parts of an instruction.

    fn rex(&mut self, size: Size, extension: u8, is_needed: bool) {
        let bits = u8::from(size == Size::Quad) << 3 | extension;
        if bits != 0 || is_needed {
            self.bytes.push(0x40 | bits);
        }
    }

    /// The ModRM byte and all that follows it.
    fn operands(&mut self, field: u8, other: Operand, immediate: Immediate) {
        const RIP_OR_RBP: u8 = 5;
        const SIB_OR_RSP: u8 = 4;
        let pack = |top: u8, middle: u8, low: u8| top << 6 | (middle & 7) << 3 | low & 7;
        match other {
            Operand::Reg(reg) => self.bytes.push(pack(3, field, number(reg))),
            Operand::Memory(Memory { base: Base::Reg(base), index, scale, offset }) => {
                let (mode, displacement) = match i8::try_from(offset) {
                    Ok(0) if number(base) & 7 != RIP_OR_RBP => (0, Immediate::None),
                    Ok(byte) => (1, Immediate::Byte(byte as u8)),
                    Err(_) => (2, Immediate::Long(offset)),
                };
                if index.is_some() || number(base) & 7 == SIB_OR_RSP {
                    let (scale, index) = index.map_or((1, SIB_OR_RSP), |reg| (scale, number(reg)));
                    let sib = pack(scale.ilog2() as u8, index, number(base));
                    self.bytes.extend([pack(mode, field, SIB_OR_RSP), sib]);
                } else {
                    self.bytes.push(pack(mode, field, number(base)));
                }
                self.immediate(displacement);
            }
            Operand::Memory(Memory { base, offset, .. }) => {
                let target = match base {
                    Base::Symbol(symbol) => Named::Symbol(symbol),
                    Base::Table(label) => Named::Table(label),
                    _ => unreachable!("finished code has no frame objects"),
                };
                self.bytes.push(pack(0, field, RIP_OR_RBP));
                self.refer(target, offset.wrapping_sub(immediate.size()));
            }
            Operand::Immediate(_) => unreachable!("this operand is a register or memory"),
        }
        self.immediate(immediate);
    }

    /// The processor counts from the end of the instruction.
    fn refer(&mut self, target: Named, offset: i32) {
        let at = self.bytes.len() as u32;
        self.references.push(Reference { at, target, addend: offset.wrapping_sub(4) });
        self.bytes.extend([0; 4]);
    }

    fn immediate(&mut self, immediate: Immediate) {
        match immediate {
            Immediate::None => {}
            Immediate::Byte(byte) => self.bytes.push(byte),
            Immediate::Long(value) => self.bytes.extend(value.to_le_bytes()),
        }
    }
}

/// Bit 0 of many opcodes chooses between a byte and a full register.
fn sized(opcode: u8, size: Size) -> u8 {
    opcode | u8::from(size != Size::Byte)
}

/// Without a REX prefix, the numbers of `%spl` to `%dil` would mean `%ah` to `%bh`.
fn is_new_byte(operand: Operand) -> bool {
    matches!(operand, Operand::Reg(reg) if number(reg) >= 4)
}

/// The bits R, X and B: the high bit of each register's number.
fn extension(field: u8, other: Operand) -> u8 {
    let (index, base) = match other {
        Operand::Reg(reg) => (0, number(reg)),
        Operand::Memory(Memory { base: Base::Reg(base), index, .. }) => {
            (index.map_or(0, number), number(base))
        }
        _ => (0, 0),
    };
    (field >> 3) << 2 | (index >> 3) << 1 | base >> 3
}

fn packed(op: Packed) -> Vex {
    match op {
        Packed::Addd => ymm(1, 0xfe),
        Packed::Subd => ymm(1, 0xfa),
        Packed::Mulld => ymm(2, 0x40),
        Packed::And => ymm(1, 0xdb),
        Packed::Or => ymm(1, 0xeb),
        Packed::Xor => ymm(1, 0xef),
        Packed::Minsd => ymm(2, 0x39),
        Packed::Maxsd => ymm(2, 0x3d),
        Packed::Cmpeqd => ymm(1, 0x76),
        Packed::Cmpgtd => ymm(1, 0x66),
        Packed::Muludq => ymm(1, 0xf4),
        Packed::Packusdw => ymm(2, 0x2b),
        Packed::Packuswb => ymm(1, 0x67),
    }
}
