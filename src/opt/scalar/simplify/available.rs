//! The operations whose results are at hand, in a walk of the dominator tree.
//!
//! Each is filed under the newest temp that it reads. Few operations read any one temp, so a short
//! list finds them sooner than a hash table would. An entry holds wherever its block dominates.

use rustc_hash::FxHashMap;

use crate::ir::Temp;
use crate::tac::{Block, Dominators, Op, Operand, Table};

/// A search gives up after this many entries, which keeps a much-used temp from costing more.
const MOST_TRIES: usize = 24;

pub struct Available<'a> {
    dominators: &'a Dominators,
    entries: Vec<Entry>,
    /// The newest entry under each temp, and under the first operand of operations with no temp.
    by_temp: Table<Temp, u32>,
    by_constant: FxHashMap<Operand, u32>,
}

struct Entry {
    op: Op,
    /// The version of the memory that it read.
    version: u32,
    result: Operand,
    block: Block,
    older: u32,
}

const NONE: u32 = u32::MAX;

fn heading(op: &Op) -> Operand {
    let (mut first, mut newest) = (None, None);
    op.operands(|operand| (first, newest) = (first.or(Some(operand)), newest.max(operand.temp())));
    newest.map(Operand::Temp).or(first).unwrap_or(Operand::Const(0))
}

impl<'a> Available<'a> {
    pub fn new(dominators: &'a Dominators, temps: usize, size: usize) -> Self {
        let (entries, by_temp) = (Vec::with_capacity(size), vec![NONE; temps].into());
        Self { dominators, entries, by_temp, by_constant: FxHashMap::default() }
    }

    pub fn add_temp(&mut self) {
        self.by_temp.push(NONE);
    }

    pub fn get(&self, op: &Op, version: u32, here: Block) -> Option<Operand> {
        let newest = match heading(op) {
            Operand::Temp(temp) => self.by_temp[temp],
            other => *self.by_constant.get(&other)?,
        };
        let entry = |at: u32| self.entries.get(at as usize);
        let mut entries =
            std::iter::successors(entry(newest), |last| entry(last.older)).take(MOST_TRIES);
        let found = entries.find(|entry| {
            entry.version == version
                && entry.op == *op
                && self.dominators.dominates(entry.block, here)
        });
        found.map(|entry| entry.result)
    }

    /// Returns the entry's number.
    pub fn insert(&mut self, op: Op, version: u32, result: Operand, block: Block) -> u32 {
        let newest = match heading(&op) {
            Operand::Temp(temp) => &mut self.by_temp[temp],
            other => self.by_constant.entry(other).or_insert(NONE),
        };
        // The walk never returns to a subtree that it has left.
        while let Some(stale) = self
            .entries
            .get(*newest as usize)
            .filter(|e| !self.dominators.dominates(e.block, block))
        {
            *newest = stale.older;
        }
        let older = std::mem::replace(newest, self.entries.len() as u32);
        self.entries.push(Entry { op, version, result, block, older });
        *newest
    }

    pub fn op(&self, entry: u32) -> &Op {
        &self.entries[entry as usize].op
    }
}
