//! Instructions and their operands.

use std::hash::{Hash, Hasher};

use cranelift_entity::packed_option::PackedOption;
use smallvec::SmallVec;

use super::ExitKind;
use crate::ir::{
    BinOp, Callee, Fault, FuncId, Globals, Home, LENGTH_OFFSET, Name, Place, RecordId, RelOp,
    Runtime, Temp, Width,
};
use crate::source::Span;

#[derive(Clone, Copy, Debug, Eq, PartialOrd, Ord)]
pub enum Operand {
    Temp(Temp),
    Name(Name),
    Const(i32),
}

pub type Args = SmallVec<[Operand; 2]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    pub op: RelOp,
    pub a: Operand,
    pub b: Operand,
}

/// `base + index * size + offset`, where the size is the place's. With checks on, the index is
/// never negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Operand,
    pub index: Operand,
    pub offset: i32,
    pub place: Place,
}

/// With a vector for its result or stored value, an operation works on each lane.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Copy(Operand),
    Binary(BinOp, Operand, Operand),
    /// The first operand if the condition holds, else the second.
    Select(Condition, Operand, Operand),
    Load(Address),
    /// A store of a pointer into the heap includes the collector's write barrier.
    Store(Address, Operand),
    /// Stops the program unless the condition holds.
    Check(Fault, Condition),
    New(RecordId, Args),
    Call(Callee, Args),
    /// Clears a static variable whose scope has ended, so that it keeps nothing alive.
    Forget(Place),
    /// 1 if this processor has vector instructions, else 0.
    HasVectors,
    /// A vector whose lane `k` holds the operand plus `k` times the constant.
    Spread(Operand, i32),
    /// All the lanes of a vector combined.
    Reduce(BinOp, Operand),
    /// No vector is in use past this point.
    EndVectors,
}

#[derive(Clone, Debug)]
pub struct Instr {
    pub dst: PackedOption<Temp>,
    pub op: Op,
    pub span: Span,
    /// Its address is valid anywhere in this trip round its loop, not just here. Versioning says so
    /// for the passes that follow it at once.
    pub in_bounds: bool,
}

impl From<Temp> for Operand {
    fn from(temp: Temp) -> Self {
        Self::Temp(temp)
    }
}

impl From<i32> for Operand {
    fn from(value: i32) -> Self {
        Self::Const(value)
    }
}

/// The derived comparison takes several branches, and the optimiser does little else.
impl PartialEq for Operand {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Hash for Operand {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

impl Operand {
    /// Different for each operand, and much as it lies in memory.
    #[inline]
    fn bits(self) -> u64 {
        let (tag, number) = match self {
            Self::Name(Name::String(id)) => (0, id.as_u32()),
            Self::Name(Name::Char(code)) => (1, code as u32),
            Self::Name(Name::Static(place)) => (2, place.as_u32()),
            Self::Name(Name::Frame(frame)) => (3, frame.as_u32()),
            Self::Temp(temp) => (4, temp.as_u32()),
            Self::Const(value) => (5, value as u32),
        };
        u64::from(number) << 32 | tag
    }

    pub fn temp(self) -> Option<Temp> {
        if let Self::Temp(temp) = self { Some(temp) } else { None }
    }

    pub fn constant(self) -> Option<i32> {
        if let Self::Const(value) = self { Some(value) } else { None }
    }
}

impl Condition {
    pub fn new(a: impl Into<Operand>, op: RelOp, b: impl Into<Operand>) -> Self {
        Self { op, a: a.into(), b: b.into() }
    }

    pub fn negated(self) -> Self {
        Self { op: self.op.negated(), ..self }
    }

    pub fn swapped(self) -> Self {
        Self { op: self.op.swapped(), a: self.b, b: self.a }
    }
}

impl Address {
    pub fn field(base: Operand, offset: i32, place: Place) -> Self {
        Self { base, index: Operand::Const(0), offset, place }
    }

    pub fn length(sequence: Operand) -> Self {
        Self::field(sequence, LENGTH_OFFSET, Place::LENGTH)
    }

    pub fn of_static(place: Place) -> Self {
        Self::field(Operand::Name(Name::Static(place)), 0, place)
    }

    /// Whether storing `value` here may point an old object at a young one.
    pub fn needs_barrier(&self, value: Operand, globals: &Globals) -> bool {
        let info = &globals.places[self.place];
        info.width == Width::Pointer
            && matches!(info.home, Home::Field | Home::Element)
            && matches!(value, Operand::Temp(_))
    }
}

/// Defines `operands` and `operands_mut` from one list of patterns.
macro_rules! operand_visitors {
    ($($pattern:pat => [$($one:expr),*] $(and $many:ident)?,)*) => {
        #[inline]
        pub fn operands(&self, mut visit: impl FnMut(Operand)) {
            match self {
                $($pattern => { $(visit(*$one);)* $($many.iter().copied().for_each(visit);)? })*
            }
        }

        #[inline]
        pub fn operands_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
            match self {
                $($pattern => { $(visit($one);)* $($many.iter_mut().for_each(visit);)? })*
            }
        }
    };
}

impl Op {
    operand_visitors! {
        Self::Copy(a) | Self::Spread(a, _) | Self::Reduce(_, a) => [a],
        Self::Binary(_, a, b) | Self::Check(_, Condition { a, b, .. }) => [a, b],
        Self::Select(Condition { a, b, .. }, yes, no) => [a, b, yes, no],
        Self::Load(Address { base, index, .. }) => [base, index],
        Self::Store(Address { base, index, .. }, value) => [base, index, value],
        Self::New(_, args) | Self::Call(_, args) => [] and args,
        Self::Forget(_) | Self::HasVectors | Self::EndVectors => [],
    }

    pub fn runtime(function: Runtime, args: &[Operand]) -> Self {
        Self::Call(Callee::Runtime(function), args.into())
    }

    /// 1 if the condition holds, else 0.
    pub fn truth(condition: Condition) -> Self {
        Self::Select(condition, Operand::Const(1), Operand::Const(0))
    }

    /// The Tiger function that it calls, and the arguments.
    pub fn call(&self) -> Option<(FuncId, &Args)> {
        if let Self::Call(Callee::Function(id), args) = self { Some((*id, args)) } else { None }
    }

    pub fn address(&self) -> Option<Address> {
        if let Self::Load(address) | Self::Store(address, _) = *self { Some(address) } else { None }
    }

    /// Whether it may change memory that existed before it.
    pub fn may_write(&self) -> bool {
        matches!(self, Self::Store(..) | Self::Forget(_) | Self::Call(Callee::Function(_), _))
    }
}

impl ExitKind {
    operand_visitors! {
        Self::Branch(Condition { a, b, .. }) => [a, b],
        Self::Switch(value, _) | Self::Return(Some(value)) => [value],
        Self::TailCall(_, args) => [] and args,
        Self::Jump | Self::Return(None) | Self::Unreachable => [],
    }
}

impl Instr {
    pub fn new(dst: Temp, op: Op, span: Span) -> Self {
        Self { dst: dst.into(), op, span, in_bounds: false }
    }

    pub fn effect(op: Op, span: Span) -> Self {
        Self { dst: None.into(), op, span, in_bounds: false }
    }

    pub fn result(&self) -> Option<Temp> {
        self.dst.expand()
    }
}
