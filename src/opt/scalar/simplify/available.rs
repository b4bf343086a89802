//! The operations whose results are at hand, in a walk of the dominator tree.
//!
//! Each is filed under the newest temp that it reads. Few operations read any one temp, so a short
//! list finds them sooner than a hash table would. An entry holds wherever its block dominates.

use rustc_hash::FxHashMap;

use crate::ir::{BinOp, Temp};
use crate::tac::{Address, Block, Condition, Dominators, Op, Operand};

/// A search gives up after this many entries, which keeps a much-used temp from costing more.
const MOST_TRIES: usize = 24;

/// Says what is computed. The common operations have small keys of their own.
pub trait Key: PartialEq {
    /// The newest temp that it reads, or else its first operand.
    fn heading(&self) -> Operand;
}

/// Something that reads memory, with the version of that memory.
pub type Versioned<T> = (T, u32);

#[inline]
fn newer(a: Operand, b: Operand) -> Operand {
    if b.temp() > a.temp() { b } else { a }
}

impl Key for (BinOp, Operand, Operand) {
    fn heading(&self) -> Operand {
        newer(self.1, self.2)
    }
}

impl Key for Condition {
    fn heading(&self) -> Operand {
        newer(self.a, self.b)
    }
}

impl Key for Versioned<Address> {
    fn heading(&self) -> Operand {
        newer(self.0.base, self.0.index)
    }
}

impl Key for Versioned<Op> {
    fn heading(&self) -> Operand {
        let mut heading = None;
        self.0.operands(|operand| heading = Some(newer(heading.unwrap_or(operand), operand)));
        heading.unwrap_or(Operand::Const(0))
    }
}

pub struct Available<'a, K, V> {
    dominators: &'a Dominators,
    entries: Vec<Entry<K, V>>,
    /// The newest entry under each temp, and under each other heading.
    by_temp: Vec<u32>,
    by_constant: FxHashMap<Operand, u32>,
    /// How many temps to make room for at once.
    temps: usize,
}

struct Entry<K, V> {
    key: K,
    result: V,
    block: Block,
    older: u32,
}

const NONE: u32 = u32::MAX;

fn position(temp: Temp) -> usize {
    temp.as_u32() as usize
}

impl<'a, K: Key, V: Copy> Available<'a, K, V> {
    pub fn new(dominators: &'a Dominators, temps: usize, likely_entries: usize) -> Self {
        let (entries, by_temp) = (Vec::with_capacity(likely_entries), Vec::new());
        Self { dominators, entries, by_temp, by_constant: FxHashMap::default(), temps }
    }

    #[inline]
    pub fn get(&self, key: &K, here: Block) -> Option<V> {
        let mut next = match key.heading() {
            Operand::Temp(temp) => *self.by_temp.get(position(temp))?,
            other => *self.by_constant.get(&other)?,
        };
        for _ in 0..MOST_TRIES {
            let entry = self.entries.get(next as usize)?;
            if entry.key == *key && self.dominators.dominates(entry.block, here) {
                return Some(entry.result);
            }
            next = entry.older;
        }
        None
    }

    /// Returns the entry's number.
    #[inline]
    pub fn insert(&mut self, key: K, result: V, block: Block) -> u32 {
        let newest = match key.heading() {
            Operand::Temp(temp) => {
                if self.by_temp.len() <= position(temp) {
                    self.by_temp.resize(self.temps.max(position(temp) + 1), NONE);
                }
                &mut self.by_temp[position(temp)]
            }
            other => self.by_constant.entry(other).or_insert(NONE),
        };
        // The walk never returns to a subtree that it has left.
        let is_stale = |entry: &&Entry<K, V>| !self.dominators.dominates(entry.block, block);
        while let Some(stale) = self.entries.get(*newest as usize).filter(is_stale) {
            *newest = stale.older;
        }
        let older = std::mem::replace(newest, self.entries.len() as u32);
        self.entries.push(Entry { key, result, block, older });
        *newest
    }

    pub fn key(&self, entry: u32) -> &K {
        &self.entries[entry as usize].key
    }
}
