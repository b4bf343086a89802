//! Where a load cannot fault, so that it may run even if the program would not have reached it.

use super::{Flow, Slot, Summary};
use crate::ir::{Callee, Fault, Globals, Home, Kind, Place, RelOp, Runtime, Temp};
use crate::support::Groups;
use crate::tac::{Address, Block, Condition, Function, Op, Operand};

/// For each pointer, the blocks by whose ends it is known not to be nil.
pub struct NonNil(Groups<Temp, Block>, usize);

impl NonNil {
    pub fn new(function: &Function, flow: &Flow, summary: &Summary) -> Self {
        let mut pairs = Vec::new();
        let mut learn = |operand: Operand, block: Block| {
            let pointer = operand.temp().filter(|&temp| function.temps[temp].kind == Kind::Pointer);
            pairs.extend(pointer.map(|temp| (temp, block)));
        };
        let is_set = |slot: Slot| summary.get(slot).is_some_and(|range| range.low > 0);
        for (index, &param) in function.params.iter().enumerate() {
            if is_set(Slot::Param(function.id, index as u32)) {
                learn(param.into(), Block::ENTRY);
            }
        }
        for (block, data) in function.blocks.iter() {
            let test = flow.only_way_in(block).and_then(|edge| function.condition_on(edge));
            if let Some(Condition { op: RelOp::Ne, a, b: Operand::Const(0) }) = test {
                learn(a, block);
            }
            for instr in &data.instrs {
                match instr.op {
                    Op::Check(Fault::Nil, test) => learn(test.a, block),
                    Op::Load(address) | Op::Store(address, _) => learn(address.base, block),
                    _ => {}
                }
                let is_new = matches!(instr.op, Op::New(..));
                if let Some(dst) = instr.result()
                    && (is_new || Slot::read_by(&instr.op).is_some_and(is_set))
                {
                    learn(dst.into(), block);
                }
            }
        }
        Self(Groups::new(function.temps.len(), pairs), function.temps.len())
    }

    /// Whether an operation could run at the end of `block` and do nothing but give a result.
    /// `chr` could not: out of range it gives a wild pointer, and any string may be read.
    pub fn is_harmless(&self, op: &Op, block: Block, globals: &Globals, flow: &Flow) -> bool {
        match *op {
            Op::Binary(op, _, divisor) if op.divides() => {
                divisor.constant().is_some_and(|k| k != 0)
            }
            Op::Load(address) => self.can_read(address, block, globals, flow),
            Op::Copy(_) | Op::Binary(..) | Op::Select(..) => true,
            Op::Call(Callee::Runtime(Runtime::Ord | Runtime::Shortest(_)), _) => true,
            _ => false,
        }
    }

    /// Whether the address can be read at the end of `block`, given that its base is defined there.
    pub fn can_read(&self, address: Address, block: Block, globals: &Globals, flow: &Flow) -> bool {
        /// The earliest blocks are the likeliest to dominate.
        const TRIES: usize = 16;
        match (globals.places[address.place].home, address.base) {
            (Home::Element, _) | (_, Operand::Const(_)) => false,
            (Home::Frame(_), _) => true,
            _ if address.place == Place::LENGTH => true,
            (_, base) => base.temp().is_some_and(|temp| {
                let known = if (temp.as_u32() as usize) < self.1 { &self.0[temp] } else { &[] };
                known.iter().take(TRIES).any(|&at| flow.dominators.dominates(at, block))
            }),
        }
    }
}
