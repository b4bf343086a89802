//! The range of every value that crosses from one function to another.

use rustc_hash::FxHashMap;

use super::Range;
use crate::ir::{Callee, FuncId, Place};
use crate::tac::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Place(Place),
    Param(FuncId, u32),
    Result(FuncId),
}

impl Slot {
    /// Where an instruction's result comes from.
    pub fn read_by(op: &Op) -> Option<Self> {
        match *op {
            Op::Load(address) => Some(Self::Place(address.place)),
            Op::Call(Callee::Function(id), _) => Some(Self::Result(id)),
            _ => None,
        }
    }
}

/// For each slot, a range that holds all that the program ever puts in it.
#[derive(Default)]
pub struct Summary(FxHashMap<Slot, Range>);

impl Summary {
    pub fn get(&self, slot: Slot) -> Option<Range> {
        self.0.get(&slot).copied()
    }

    pub fn admit(&mut self, slot: Slot, range: Range) {
        self.0.entry(slot).and_modify(|old| *old = old.union(range)).or_insert(range);
    }

    pub fn take(&mut self, slot: Slot) -> Option<Range> {
        self.0.remove(&slot)
    }
}
