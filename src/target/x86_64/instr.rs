//! The x86-64 instructions that the compiler uses, as values that are printed or encoded.
//!
//! Operands are in Intel's order, destination first. An instruction has at most one in memory.
//! In finished [`Code`], every register is a machine register and no address is in a frame object.

use crate::codegen::{Reg, Symbol};
use crate::ir::{FrameId, RelOp};
use crate::source::Span;
use crate::support::id;

id!(
    /// A place in a function's code, or one of its jump tables.
    Label, "L"
);

// General registers have the numbers that encode them, and `%ymm0` to `%ymm15` follow.
pub const RAX: Reg = Reg::machine(0);
pub const RCX: Reg = Reg::machine(1);
pub const RDX: Reg = Reg::machine(2);
pub const RBX: Reg = Reg::machine(3);
pub const RSP: Reg = Reg::machine(4);
pub const RBP: Reg = Reg::machine(5);
pub const RSI: Reg = Reg::machine(6);
pub const RDI: Reg = Reg::machine(7);
pub const R8: Reg = Reg::machine(8);
pub const R9: Reg = Reg::machine(9);
pub const R10: Reg = Reg::machine(10);
pub const R11: Reg = Reg::machine(11);
pub const R12: Reg = Reg::machine(12);
pub const R13: Reg = Reg::machine(13);
pub const R14: Reg = Reg::machine(14);
pub const R15: Reg = Reg::machine(15);
pub const FIRST_VECTOR: u8 = 16;

/// A finished function.
#[derive(Clone, Debug)]
pub struct Code {
    pub symbol: Symbol,
    pub instrs: Vec<(Instr, Span)>,
    /// Its labels are numbered below this.
    pub labels: u32,
    /// Each is an array, in read-only data, of the 8-byte addresses of labels.
    pub tables: Vec<(Label, Vec<Label>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// Only for a store, and for comparing or testing memory with an immediate.
    Byte,
    Long,
    Quad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Reg(Reg),
    /// Relative to `%rip`, so with no index. The same goes for a table.
    Symbol(Symbol),
    Table(Label),
    Frame(FrameId),
}

/// `base + index * scale + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    pub base: Base,
    pub index: Option<Reg>,
    pub scale: u8,
    pub offset: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Reg(Reg),
    Immediate(i32),
    Memory(Memory),
}

/// `test` has a register or an immediate for its second operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alu {
    Add,
    Sub,
    And,
    Or,
    Xor,
    Cmp,
    Test,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Shl,
    Shr,
    Sar,
}

/// Operations on two `%ymm` registers, named after their mnemonics less the `vp` or `v`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packed {
    Addd,
    Subd,
    Mulld,
    And,
    Or,
    Xor,
    Minsd,
    Maxsd,
    Cmpeqd,
    Cmpgtd,
    Muludq,
    Packusdw,
    Packuswb,
}

/// Operations on a `%ymm` register and an 8-bit immediate, named likewise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackedImmediate {
    Slld,
    Srld,
    Srad,
    Srlq,
    Shufd,
}

/// A condition is the [`RelOp`] that holds between the operands of the last `cmp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instr {
    Label(Label),
    /// No-ops up to the next multiple of this many bytes.
    Align(u8),
    /// For debuggers: from here on, this many bytes lie between `%rsp` and the return address.
    Depth(i32),

    Mov(Size, Operand, Operand),
    /// `movabsq`, of these bytes, the least significant first.
    MovAbs(Reg, [u8; 8]),
    /// `movzbl`, from a register or memory.
    ZeroExtend(Reg, Operand),
    /// `movslq`, likewise.
    SignExtend(Reg, Operand),
    Lea(Size, Reg, Memory),
    Alu(Alu, Size, Operand, Operand),
    /// `imul`, by a register or memory.
    Mul(Size, Reg, Operand),
    /// `imul`, of a register or memory by an immediate.
    MulImmediate(Size, Reg, Operand, i32),
    /// `negl`.
    Neg(Operand),
    Shift(Shift, Size, Operand, u8),
    /// Fills `%edx` with the sign of `%eax`.
    Cltd,
    /// `idivl` and `divl`, of `%edx:%eax` by a register or memory.
    Idiv(Operand),
    Div(Operand),
    /// Sets the register's low byte.
    Set(RelOp, Reg),
    Cmov(RelOp, Size, Reg, Operand),
    /// Of a register or an immediate.
    Push(Operand),
    Pop(Reg),

    Jump(Label),
    JumpIf(RelOp, Label),
    /// `jmp *memory`.
    JumpThrough(Memory),
    /// `jmp function`.
    JumpTo(Symbol),
    Call(Symbol),
    Ret,
    /// `ud2`.
    Trap,

    /// `vmovdqu`, between `%ymm` registers or one and memory.
    VectorMov(Operand, Operand),
    /// The last operand may be in memory.
    Packed(Packed, Reg, Reg, Operand),
    PackedImmediate(PackedImmediate, Reg, Reg, u8),
    /// `vpblendvb`: the third register's lanes where the fourth is set, else the second's.
    Blend(Reg, Reg, Reg, Reg),
    /// `vpblendd $0xaa`: the second register's even lanes and the third's odd ones.
    BlendOdd(Reg, Reg, Reg),
    /// `vmovd` or `vmovq`, to `%xmm` from a general register.
    ToVector(Size, Reg, Reg),
    /// `vmovd` from `%xmm` to a general register, or `vmovq` to memory.
    FromVector(Size, Operand, Reg),
    /// `vpbroadcastd`, to `%ymm` from `%xmm` or memory.
    Broadcast(Reg, Operand),
    /// `vpmovzxbd`, to `%ymm` from `%xmm` or memory.
    WidenBytes(Reg, Operand),
    /// `vextracti128 $1`, to `%xmm` from `%ymm`.
    UpperHalf(Reg, Reg),
    /// `vzeroupper`.
    ZeroUpper,
}

impl Instr {
    /// How many bytes it moves `%rsp` down by.
    pub fn stack_growth(self) -> i32 {
        match self {
            Self::Push(_) => 8,
            Self::Pop(_) => -8,
            Self::Alu(Alu::Sub, _, Operand::Reg(RSP), Operand::Immediate(bytes)) => bytes,
            Self::Alu(Alu::Add, _, Operand::Reg(RSP), Operand::Immediate(bytes)) => -bytes,
            _ => 0,
        }
    }
}

impl Memory {
    pub fn new(base: Base, offset: i32) -> Self {
        Self { base, index: None, scale: 1, offset }
    }

    pub fn at(base: Reg, offset: i32) -> Self {
        Self::new(Base::Reg(base), offset)
    }

    pub fn symbol(symbol: Symbol, offset: i32) -> Self {
        Self::new(Base::Symbol(symbol), offset)
    }

    pub fn indexed(self, index: Reg, scale: u8) -> Self {
        Self { index: Some(index), scale, ..self }
    }
}

impl Operand {
    /// Whether it is the register, or an address made from it.
    pub fn mentions(self, reg: Reg) -> bool {
        match self {
            Self::Reg(own) => own == reg,
            Self::Immediate(_) => false,
            Self::Memory(memory) => memory.base == Base::Reg(reg) || memory.index == Some(reg),
        }
    }

    pub fn is_memory(self) -> bool {
        matches!(self, Self::Memory(_))
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Self {
        Self::Reg(reg)
    }
}

impl From<i32> for Operand {
    fn from(value: i32) -> Self {
        Self::Immediate(value)
    }
}

impl From<Memory> for Operand {
    fn from(memory: Memory) -> Self {
        Self::Memory(memory)
    }
}
