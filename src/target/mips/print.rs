//! Instructions as text that both GNU as and SPIM read.

use super::instr::{
    Address, Alu, Base, Global, Half, Instr, Label, Memory, Operand, Pseudo, Test, Wide,
};
use super::registers::{REGISTERS, ZERO};
use super::{Mips, Platform};
use crate::codegen::text::{Piece, put};
use crate::codegen::{Location, Reg, Symbol};
use crate::ir::{FuncId, Name, RelOp, Temps, Width};
use crate::tac::Block;

/// Prints the code of one function.
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub target: &'a Mips<'a>,
    pub function: FuncId,
    /// Until registers are allocated.
    pub temps: Option<&'a Temps>,
}

/// A part of an instruction, with what it takes to print it.
pub struct Shown<'a, Part>(pub Printer<'a>, pub Part);

impl Printer<'_> {
    /// Appends the mnemonic and the operands. `successors` are those of the instruction's block.
    pub fn instr(self, instr: &Instr, successors: &[Block], out: &mut String) {
        macro_rules! line {
            ($mnemonic:expr $(, $first:expr $(, $rest:expr)*)?) => {
                put!(out, $mnemonic $(, '\t', Shown(self, $first) $(, ", ", Shown(self, $rest))*)?)
            };
        }
        match *instr {
            Instr::Label(label) => put!(out, Shown(self, label), ':'),
            Instr::Alu(op, dst, a, b) => line!(mnemonic(op, b), dst, a, b),
            Instr::Move(dst, src) => line!("move", dst, src),
            Instr::MoveIf(when, dst, src, flag) => {
                line!(if when { "movn" } else { "movz" }, dst, src, flag)
            }
            Instr::Li(dst, value) => line!("li", dst, Operand::Immediate(value)),
            Instr::La(dst, address) => line!("la", dst, address),
            Instr::Load(Width::Byte, dst, from) => line!("lbu", dst, from),
            Instr::Load(_, dst, from) => line!("lw", dst, from),
            Instr::Store(Width::Byte, value, to) => line!("sb", value, to),
            Instr::Store(_, value, to) => line!("sw", value, to),
            // With `$zero` first, no assembler adds checks of its own.
            Instr::Wide(op @ (Wide::Div | Wide::Divu), a, b) => line!(wide(op), ZERO, a, b),
            Instr::Wide(op, a, b) => line!(wide(op), a, b),
            Instr::MoveFrom(half, dst) => {
                line!(if half == Half::Hi { "mfhi" } else { "mflo" }, dst)
            }
            Instr::MoveTo(half, src) => line!(if half == Half::Hi { "mthi" } else { "mtlo" }, src),
            Instr::Nop => line!("nop"),
            Instr::Branch(test, to, skips) => {
                put!(out, Shown(self, test), Shown(self, (to, skips)))
            }
            Instr::Jump(to, skips) => line!("j", (to, skips)),
            Instr::JumpThrough(reg) => line!("jr", reg),
            Instr::Call(callee, _) => line!("jal", callee),
            Instr::TailCall(callee, _) => line!("j", Symbol::Function(callee)),
            Instr::Return(_) => line!("jr\t$ra"),
            Instr::Pseudo(pseudo) => match pseudo {
                Pseudo::Point(dst, memory) => line!("la", dst, memory),
                Pseudo::Wide { op, half, dst, a, b, .. } => {
                    put!(out, wide(op));
                    line!(if half == Half::Hi { ".hi" } else { ".lo" }, dst, a, b)
                }
                Pseudo::Check(test, fault, _) => {
                    put!(out, Shown(self, test.negated()), fault.symbol())
                }
                Pseudo::Allocated { record, overflowed } => line!("collect.if", overflowed, record),
                Pseudo::Barrier { object, slot, offset } => {
                    line!("barrier", object, Memory::at(slot, offset))
                }
                Pseudo::PutByte { byte, scratch } => line!("putbyte", byte, scratch),
                Pseudo::GetByte(dst) => line!("getbyte", dst),
                Pseudo::Fork(test) => {
                    let [yes, no] = [0, 1].map(|edge| successors[edge].as_u32());
                    put!(out, Shown(self, test), 'B', yes, ", else B", no)
                }
                Pseudo::Switch { inside, entry } => line!("switch", inside, Memory::at(entry, 0)),
                Pseudo::Unreachable => line!("unreachable"),
            },
        }
    }

    /// Appends the name of the static word that a finished instruction touches, as a comment.
    pub fn remark(self, instr: &Instr, out: &mut String) {
        let (Instr::Load(_, _, memory) | Instr::Store(_, _, memory)) = instr else { return };
        if let Base::Global(global) = memory.base {
            put!(out, "\t# ", Shown(self, global));
        }
    }
}

fn mnemonic(op: Alu, last: Operand) -> &'static str {
    let (with_register, with_constant) = match op {
        Alu::Add => ("addu", "addiu"),
        Alu::And => ("and", "andi"),
        Alu::Or => ("or", "ori"),
        Alu::Xor => ("xor", "xori"),
        Alu::Less => ("slt", "slti"),
        Alu::LessUnsigned => ("sltu", "sltiu"),
        Alu::Sub => return "subu",
        Alu::Mul => return "mul",
        Alu::Nor => return "nor",
        Alu::ShiftLeft => ("sllv", "sll"),
        Alu::ShiftRight => ("srlv", "srl"),
        Alu::ShiftRightSigned => ("srav", "sra"),
    };
    if let Operand::Reg(_) = last { with_register } else { with_constant }
}

fn wide(op: Wide) -> &'static str {
    ["mult", "multu", "div", "divu"][op as usize]
}

impl Piece for Shown<'_, Reg> {
    #[inline]
    fn append_to(&self, out: &mut String) {
        let Self(Printer { target, temps, .. }, reg) = *self;
        match reg.location() {
            Location::Machine(number) => put!(out, REGISTERS.names[usize::from(number)]),
            Location::Slot(slot) => put!(out, "slot", slot.as_u32()),
            Location::Temp(temp) => {
                let temps = temps.expect("finished code has no temps");
                put!(out, *target.globals.show_temp(temps, temp));
            }
        }
    }
}

impl Piece for Shown<'_, Operand> {
    fn append_to(&self, out: &mut String) {
        match self.1 {
            Operand::Reg(reg) => put!(out, Shown(self.0, reg)),
            Operand::Immediate(value) => put!(out, value),
        }
    }
}

impl Piece for Shown<'_, Memory> {
    fn append_to(&self, out: &mut String) {
        let Self(printer, Memory { base, offset }) = *self;
        let Mips { globals, statics, .. } = printer.target;
        match base {
            Base::Reg(reg) => put!(out, offset, '(', Shown(printer, reg), ')'),
            Base::Frame(frame) => {
                put!(out, offset, '(', *globals.show_name(Name::Frame(frame)), ')')
            }
            Base::Global(global) if printer.temps.is_some() => put!(out, Shown(printer, global)),
            Base::Global(global) => put!(out, statics.offset(global) + offset, "($gp)"),
        }
    }
}

impl Piece for Shown<'_, Global> {
    fn append_to(&self, out: &mut String) {
        match self.1 {
            Global::State(word) => put!(out, word.name()),
            Global::SlowArgument => put!(out, "slow_argument"),
            Global::SlowReturn => put!(out, "slow_return"),
            Global::Argument(position) => put!(out, "extra_argument_", position),
            Global::Static(place) => put!(out, *self.0.target.globals.places[place].name),
        }
    }
}

/// The mnemonic and the registers of a branch, up to its label.
impl Piece for Shown<'_, Test> {
    fn append_to(&self, out: &mut String) {
        let Self(printer, Test { op, a, b }) = *self;
        debug_assert!(b == ZERO || matches!(op, RelOp::Eq | RelOp::Ne));
        put!(out, ["beq", "bne", "blt", "ble", "bgt", "bge"][op as usize]);
        match b {
            ZERO => put!(out, "z\t", Shown(printer, a), ", "),
            _ => put!(out, '\t', Shown(printer, a), ", ", Shown(printer, b), ", "),
        }
    }
}

impl Piece for Shown<'_, Symbol> {
    fn append_to(&self, out: &mut String) {
        // SPIM takes a label such as `add` or `b` for an instruction.
        if matches!(self.1, Symbol::Function(id) if id != FuncId::MAIN) {
            put!(out, "tig_");
        }
        self.1.write(self.0.target.globals, out);
    }
}

impl Piece for Shown<'_, Address> {
    fn append_to(&self, out: &mut String) {
        match self.1 {
            Address::Symbol(symbol, 0) => put!(out, Shown(self.0, symbol)),
            Address::Symbol(symbol, offset) => put!(out, Shown(self.0, symbol), '+', offset),
            Address::Table(block) => put!(out, Shown(self.0, Label::of(block)), "_table"),
        }
    }
}

impl Piece for Shown<'_, Label> {
    fn append_to(&self, out: &mut String) {
        let Self(Printer { target, function, .. }, label) = *self;
        // The dot keeps a label out of an object file's symbols.
        let prefix = if target.platform == Platform::Linux { ".L" } else { "L" };
        put!(out, prefix, function.as_u32(), '_', label.as_u32());
    }
}

/// A label, and whether to skip its first instruction.
impl Piece for Shown<'_, (Label, bool)> {
    fn append_to(&self, out: &mut String) {
        let Self(printer, (label, skips)) = *self;
        put!(out, Shown(printer, label), if skips { "+4" } else { "" });
    }
}
