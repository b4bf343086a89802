//! Registers, before and after allocation.

use std::num::NonZeroU32;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::ir::{Kind, Temp};
use crate::support::id;

id!(
    /// A place in the frame for spilled values.
    Slot, "slot"
);

/// A [`Location`] packed into four bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(NonZeroU32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// A register of the processor. Each target numbers its own, below 32.
    Machine(u8),
    Temp(Temp),
    Slot(Slot),
}

const FIRST_TEMP: u32 = 33;
const FIRST_SLOT: u32 = 1 << 31;

impl Reg {
    const fn packed(bits: u32) -> Self {
        Self(NonZeroU32::new(bits).expect("numbering starts at 1"))
    }

    pub const fn machine(number: u8) -> Self {
        Self::packed(number as u32 + 1)
    }

    #[inline]
    pub fn location(self) -> Location {
        match self.0.get() {
            bits @ ..FIRST_TEMP => Location::Machine(bits as u8 - 1),
            bits @ ..FIRST_SLOT => Location::Temp(Temp::from_u32(bits - FIRST_TEMP)),
            bits => Location::Slot(Slot::from_u32(bits - FIRST_SLOT)),
        }
    }

    pub const fn is_machine(self) -> bool {
        self.0.get() < FIRST_TEMP
    }

    /// The number of a machine register.
    pub const fn number(self) -> u8 {
        debug_assert!(self.is_machine());
        self.0.get() as u8 - 1
    }

    #[inline]
    pub fn temp(self) -> Option<Temp> {
        if let Location::Temp(temp) = self.location() { Some(temp) } else { None }
    }

    #[inline]
    pub fn slot(self) -> Option<Slot> {
        if let Location::Slot(slot) = self.location() { Some(slot) } else { None }
    }
}

impl From<Temp> for Reg {
    fn from(temp: Temp) -> Self {
        Self::packed(temp.as_u32() + FIRST_TEMP)
    }
}

impl From<Slot> for Reg {
    fn from(slot: Slot) -> Self {
        Self::packed(slot.as_u32() + FIRST_SLOT)
    }
}

impl std::fmt::Debug for Reg {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.location() {
            Location::Machine(number) => write!(out, "r{number}"),
            Location::Temp(temp) => write!(out, "{temp}"),
            Location::Slot(slot) => write!(out, "{slot}"),
        }
    }
}

/// A set of machine registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegSet(u32);

impl RegSet {
    pub const EMPTY: Self = Self(0);

    pub const fn of(regs: &[Reg]) -> Self {
        match regs {
            [] => Self::EMPTY,
            [first, rest @ ..] => Self(1 << first.number() | Self::of(rest).0),
        }
    }

    pub fn contains(self, reg: Reg) -> bool {
        !(self & reg.into()).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// In the order of their numbers.
    pub fn iter(mut self) -> impl Iterator<Item = Reg> {
        std::iter::from_fn(move || {
            let first = (!self.is_empty()).then(|| Reg::machine(self.0.trailing_zeros() as u8));
            self.0 &= self.0.wrapping_sub(1);
            first
        })
    }
}

/// The set is empty for a temp or a slot.
impl From<Reg> for RegSet {
    #[inline]
    fn from(reg: Reg) -> Self {
        if reg.is_machine() { Self(1 << reg.number()) } else { Self::EMPTY }
    }
}

impl FromIterator<Reg> for RegSet {
    fn from_iter<Regs: IntoIterator<Item = Reg>>(regs: Regs) -> Self {
        regs.into_iter().fold(Self::EMPTY, |set, reg| set | reg.into())
    }
}

impl BitOr for RegSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for RegSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for RegSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for RegSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// The registers that the allocator may hand out. It ignores all others.
#[derive(Clone, Copy, Debug)]
pub struct Registers {
    /// For ints and pointers, the cheapest to use first: caller-saved before callee-saved.
    pub general: &'static [Reg],
    pub vector: &'static [Reg],
    /// Those that a function must save before it uses them.
    pub callee_saved: RegSet,
    /// The name of every machine register, by its number.
    pub names: &'static [&'static str],
}

impl Registers {
    pub fn class(&self, kind: Kind) -> &'static [Reg] {
        if kind == Kind::Vector { self.vector } else { self.general }
    }
}
