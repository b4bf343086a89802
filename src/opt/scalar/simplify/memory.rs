//! Forwards values from stores and earlier loads to later loads, and drops stores that change nothing.

use smallvec::SmallVec;

use super::Simplifier;
use super::available::Versioned;
use crate::ir::{BinOp, Callee, Runtime, Temp};
use crate::tac::{Address, Op, Operand};

/// How many instructions back a store looks for its neighbours.
const NEIGHBOURHOOD: usize = 12;

impl Simplifier<'_> {
    fn as_it_is_now(&self, address: Address) -> Versioned<Address> {
        (address, self.versions.of(self.effects.set_of(address.place)))
    }

    pub(super) fn value_at(&self, address: Address) -> Option<Operand> {
        self.loads.get(&self.as_it_is_now(address), self.block)
    }

    pub(super) fn remember(&mut self, address: Address, value: Operand) {
        self.loads.insert(self.as_it_is_now(address), value, self.block);
    }

    /// Learns what a new object holds.
    pub(super) fn allocation(&mut self, object: Temp, op: &Op) {
        match op {
            Op::New(record, values) => {
                let fields = &self.globals.records[*record].fields;
                for (&(place, offset), &value) in fields.iter().zip(values) {
                    self.remember(Address::field(object.into(), offset, place), value);
                }
            }
            Op::Call(Callee::Runtime(Runtime::NewArray(_)), args) => {
                self.remember(Address::length(object.into()), args[0]);
            }
            _ => {}
        }
    }

    /// A store spares the elements next to it, whose values were just in hand.
    pub(super) fn store(&mut self, address: Address, value: Operand) {
        let position = |index: Operand| match (index, self.as_binary(index)) {
            (Operand::Const(offset), _) => (Operand::Const(0), offset),
            (_, Some((BinOp::Plus, base, Operand::Const(offset)))) => (base, offset),
            _ => (index, 0),
        };
        let (origin, offset) = position(address.index);
        let recent = self.accesses.iter().rev();
        let recent = recent.take_while(|access| access.0 + NEIGHBOURHOOD >= self.length);
        let neighbours = recent.map(|access| access.1).filter(|&other| {
            let (start, distance) = position(other.index);
            other == Address { index: other.index, ..address }
                && start == origin
                && distance != offset
        });
        let spared: SmallVec<[_; 4]> =
            neighbours.filter_map(|at| Some((at, self.value_at(at)?))).collect();
        self.pass(&Op::Store(address, value));
        spared
            .into_iter()
            .chain([(address, value)])
            .for_each(|(at, value)| self.remember(at, value));
    }
}
