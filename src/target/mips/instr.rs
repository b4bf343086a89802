//! The MIPS32 instructions that the compiler uses, and what each does with its registers.
//!
//! Operands are in the assembler's order. A [`Pseudo`] stands for a sequence that the allocator
//! must not part, or that has a branch inside. Finished [`Code`] has none, and no temps or frames.

use crate::codegen::{Fixed, Instruction, Reg, RegSet, Role, State, Symbol};
use crate::ir::{Fault, FrameId, FuncId, Kind, RelOp, Width};
use crate::source::Span;
use crate::support::id;
use crate::tac::Block;

use super::registers::{ARGUMENTS, CALLER_SAVED, HI_LO, RA, V0, ZERO};

id!(
    /// A place in a function's code. The first labels are those of its blocks.
    Label, "L"
);

/// A finished function.
pub struct Code {
    pub symbol: Symbol,
    pub items: Vec<Item>,
    /// Its labels are numbered below this.
    pub labels: u32,
    /// The jump table of each block that ends in a switch.
    pub tables: Vec<(Block, Vec<Label>)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub instr: Instr,
    pub span: Span,
}

/// With a constant, each but `Sub`, `Nor` and `Mul` has another mnemonic. Shifts take no register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Alu {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Nor,
    Less,
    LessUnsigned,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
}

/// The operations that leave their results in the registers `hi` and `lo`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wide {
    Mult,
    Multu,
    Div,
    Divu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Half {
    Hi,
    Lo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Reg(Reg),
    Immediate(i32),
}

/// A word of static data, which code reaches through `$gp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Global {
    State(State),
    /// Where a slow path finds its second argument.
    SlowArgument,
    /// Where a function with no frame keeps `$ra` while a slow path runs.
    SlowReturn,
    /// An argument for which there is no register.
    Argument(u32),
    Static(crate::ir::Place),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Reg(Reg),
    Frame(FrameId),
    Global(Global),
}

/// Until the code is finished, the offset may be too large for an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    pub base: Base,
    pub offset: i32,
}

/// What `la` can load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    Symbol(Symbol, i32),
    Table(Block),
}

/// What a branch can test: two registers for equality, or the sign of `a` when `b` is `$zero`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub op: RelOp,
    pub a: Reg,
    pub b: Reg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instr {
    Label(Label),
    Alu(Alu, Reg, Reg, Operand),
    /// With a spill slot on one side, it becomes a load or a store.
    Move(Reg, Reg),
    /// `movn`: copies the second register to the first if the third is not zero. `movz` if false.
    MoveIf(bool, Reg, Reg, Reg),
    Li(Reg, i32),
    La(Reg, Address),
    Load(Width, Reg, Memory),
    Store(Width, Reg, Memory),
    Wide(Wide, Reg, Reg),
    MoveFrom(Half, Reg),
    MoveTo(Half, Reg),
    Nop,

    /// The flag skips the instruction at the label, because the delay slot holds a copy of it.
    Branch(Test, Label, bool),
    Jump(Label, bool),
    JumpThrough(Reg),
    /// With the number of arguments that are in registers.
    Call(Symbol, u8),
    TailCall(FuncId, u8),
    /// With whether `$v0` holds a result.
    Return(bool),

    Pseudo(Pseudo),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pseudo {
    /// The address of a frame object or a static variable.
    Point(Reg, Memory),
    /// A [`Wide`] operation and one half of its result. What may overflow is the least int by -1.
    Wide {
        op: Wide,
        half: Half,
        dst: Reg,
        a: Reg,
        b: Reg,
        may_overflow: bool,
    },
    /// Reports the fault, with these values, unless the test holds.
    Check(Test, Fault, [Operand; 2]),
    /// If the flag is set, the record passed the heap's limit, and the runtime finds it another place.
    Allocated {
        record: Reg,
        overflowed: Reg,
    },
    /// The write barrier, after a store at `offset` from `slot`.
    Barrier {
        object: Reg,
        slot: Reg,
        offset: i32,
    },
    PutByte {
        byte: Reg,
        scratch: Reg,
    },
    GetByte(Reg),
    /// Ends a block: goes to its first successor if the test holds, else to its second.
    Fork(Test),
    /// Ends a block: goes through this entry of its table if the flag is set, else to its first successor.
    Switch {
        inside: Reg,
        entry: Reg,
    },
    Unreachable,
}

/// Whether a number fits the signed 16 bits of an offset or an immediate.
pub fn fits(value: i32) -> bool {
    i16::try_from(value).is_ok()
}

impl Label {
    pub fn of(block: Block) -> Self {
        Self(block.as_u32())
    }
}

impl Alu {
    /// Whether this can be its second operand. SPIM refuses or mangles any other constant.
    pub fn takes(self, value: i32) -> bool {
        match self {
            Self::Add | Self::Less => fits(value),
            Self::LessUnsigned => fits(value) && value >= 0,
            Self::And | Self::Or | Self::Xor => u16::try_from(value).is_ok(),
            Self::ShiftLeft | Self::ShiftRight | Self::ShiftRightSigned => true,
            Self::Sub | Self::Mul | Self::Nor => false,
        }
    }
}

impl Memory {
    pub fn at(base: Reg, offset: i32) -> Self {
        Self { base: Base::Reg(base), offset }
    }
}

impl From<Global> for Memory {
    fn from(global: Global) -> Self {
        Self { base: Base::Global(global), offset: 0 }
    }
}

impl From<State> for Memory {
    fn from(word: State) -> Self {
        Global::State(word).into()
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

impl From<Pseudo> for Instr {
    fn from(pseudo: Pseudo) -> Self {
        Self::Pseudo(pseudo)
    }
}

impl Test {
    /// Compares a register with zero.
    pub fn sign(a: Reg, op: RelOp) -> Self {
        Self { op, a, b: ZERO }
    }

    pub fn negated(self) -> Self {
        Self { op: self.op.negated(), ..self }
    }
}

impl Instr {
    pub fn alu(op: Alu, dst: Reg, a: Reg, b: impl Into<Operand>) -> Self {
        Self::Alu(op, dst, a, b.into())
    }

    pub fn load(dst: Reg, from: impl Into<Memory>) -> Self {
        Self::Load(Width::Int, dst, from.into())
    }

    pub fn store(value: Reg, to: impl Into<Memory>) -> Self {
        Self::Store(Width::Int, value, to.into())
    }

    /// Gives a register the value of an operand.
    pub fn set(dst: Reg, value: Operand) -> Self {
        match value {
            Operand::Reg(src) => Self::Move(dst, src),
            Operand::Immediate(value) => Self::Li(dst, value),
        }
    }

    /// The frame object that it names.
    pub fn frame(&self) -> Option<FrameId> {
        let (Self::Load(_, _, memory)
        | Self::Store(_, _, memory)
        | Self::Pseudo(Pseudo::Point(_, memory))) = self
        else {
            return None;
        };
        if let Base::Frame(frame) = memory.base { Some(frame) } else { None }
    }

    /// How many machine instructions the assembler makes of a finished one, at most.
    pub fn words(&self) -> u32 {
        match *self {
            Self::Label(_) => 0,
            Self::La(..) => 2,
            // SPIM makes `ori` and `lui` of these, and never `addiu`.
            Self::Li(_, value) => 1 + u32::from(value >> 16 != 0 && value & 0xffff != 0),
            _ => 1,
        }
    }

    /// Whether the next instruction to run may be any but the one after it.
    pub fn transfers(&self) -> bool {
        use Instr::*;
        matches!(self, Branch(..) | Jump(..) | JumpThrough(_) | Call(..) | TailCall(..) | Return(_))
    }
}

impl Instruction for Instr {
    #[inline]
    fn regs_mut(&mut self, mut visit: impl FnMut(&mut Reg, Role, bool)) {
        use Role::{Def, EarlyDef, Modify, Use};
        let is_copy = matches!(self, Self::Move(..));
        macro_rules! roles {
            ($($role:ident $reg:expr),*) => {{ $(if let Some(reg) = $reg.reg() { visit(reg, $role, is_copy) })* }};
        }
        match self {
            Self::Alu(_, dst, a, b) => roles!(Use a, Use b, Def dst),
            Self::Move(dst, src) => roles!(Use src, Def dst),
            Self::MoveIf(_, dst, src, flag) => roles!(Use src, Use flag, Modify dst),
            Self::Li(dst, _) | Self::La(dst, _) | Self::MoveFrom(_, dst) => roles!(Def dst),
            Self::Load(_, dst, from) | Self::Pseudo(Pseudo::Point(dst, from)) => {
                roles!(Use from, Def dst)
            }
            Self::Store(_, value, to) => roles!(Use value, Use to),
            Self::MoveTo(_, src) | Self::JumpThrough(src) => roles!(Use src),
            Self::Wide(_, a, b)
            | Self::Branch(Test { a, b, .. }, ..)
            | Self::Pseudo(
                Pseudo::Fork(Test { a, b, .. })
                | Pseudo::Barrier { object: a, slot: b, .. }
                | Pseudo::Switch { inside: a, entry: b },
            ) => roles!(Use a, Use b),
            Self::Pseudo(Pseudo::Wide { dst, a, b, .. }) => roles!(Use a, Use b, Def dst),
            Self::Pseudo(Pseudo::Check(Test { a, b, .. }, _, [first, second])) => {
                roles!(Use a, Use b, Use first, Use second)
            }
            Self::Pseudo(Pseudo::Allocated { record, overflowed }) => {
                roles!(Use overflowed, Modify record)
            }
            Self::Pseudo(Pseudo::PutByte { byte, scratch }) => roles!(Use byte, EarlyDef scratch),
            Self::Pseudo(Pseudo::GetByte(dst)) => roles!(Def dst),
            Self::Label(_) | Self::Nop | Self::Jump(..) | Self::Pseudo(Pseudo::Unreachable) => {}
            Self::Call(..) | Self::TailCall(..) | Self::Return(_) => {}
        }
    }

    #[inline]
    fn fixed(&self) -> Fixed {
        let arguments = |count: u8| RegSet::of(&ARGUMENTS[..count.into()]);
        let (uses, defs) = match *self {
            Self::Call(_, count) => (arguments(count), CALLER_SAVED | RA.into()),
            Self::TailCall(_, count) => (arguments(count), RegSet::EMPTY),
            Self::Return(true) => (V0.into(), RegSet::EMPTY),
            Self::Wide(..) | Self::MoveTo(..) | Self::Alu(Alu::Mul, ..) => {
                (RegSet::EMPTY, HI_LO.into())
            }
            Self::MoveFrom(..) => (HI_LO.into(), RegSet::EMPTY),
            _ => return Fixed::default(),
        };
        Fixed { uses, defs }
    }

    fn copy(_: Kind, dst: Reg, src: Reg) -> Self {
        Self::Move(dst, src)
    }

    fn as_copy(&self) -> Option<(Reg, Reg)> {
        if let Self::Move(dst, src) = *self { Some((dst, src)) } else { None }
    }

    fn is_constant(&self) -> bool {
        matches!(self, Self::Li(..) | Self::La(..) | Self::Pseudo(Pseudo::Point(..)))
    }
}

/// A part of an instruction that may name a register.
trait Names {
    fn reg(&mut self) -> Option<&mut Reg>;
}

/// `$zero` is a constant, so it is neither live nor dead.
impl Names for Reg {
    fn reg(&mut self) -> Option<&mut Reg> {
        (*self != ZERO).then_some(self)
    }
}

impl Names for Operand {
    fn reg(&mut self) -> Option<&mut Reg> {
        if let Self::Reg(reg) = self { reg.reg() } else { None }
    }
}

impl Names for Memory {
    fn reg(&mut self) -> Option<&mut Reg> {
        if let Base::Reg(reg) = &mut self.base { reg.reg() } else { None }
    }
}
