//! Which temps hold a value that may still be needed (section 10.1).
//!
//! It follows one temp at a time, backward from its uses to its definitions, so the cost is the
//! size of the answer. Most temps never leave their block and cost nothing.

use std::ops::Range;

use crate::codegen::{Function, Instruction, Line, RegSet};
use crate::ir::Temp;
use crate::support::Groups;
use crate::tac::{Block, Table};

pub struct Liveness {
    pub live_in: Groups<Block, Temp>,
    pub live_out: Groups<Block, Temp>,
    /// The number of blocks at whose start each temp is live.
    pub reach: Table<Temp, u32>,
}

impl Liveness {
    pub fn new<I: Instruction>(function: &Function<I>) -> Self {
        let (temps, blocks) = (function.temps.len(), function.blocks.len());
        // The blocks that read a temp before they write it, and those that write it.
        let (mut reads, mut writes) = (Vec::with_capacity(temps), Vec::with_capacity(2 * temps));
        let mut last: Table<Temp, (u32, u32)> = vec![(u32::MAX, u32::MAX); temps].into();
        for (block, data) in function.blocks.iter() {
            let stamp = block.as_u32();
            for line in &data.lines {
                for &temp in line.reads() {
                    if last[temp].0 != stamp && last[temp].1 != stamp {
                        last[temp].0 = stamp;
                        reads.push((temp, block));
                    }
                }
                for &temp in line.writes() {
                    if std::mem::replace(&mut last[temp].1, stamp) != stamp {
                        writes.push((temp, block));
                    }
                }
            }
        }
        writes.retain(|&(temp, _)| last[temp].0 != u32::MAX);
        let (reads, writes) = (Groups::new(temps, reads), Groups::new(temps, writes));
        let predecessors = function.predecessors();

        /// The latest temp for which each of these was found of a block.
        #[derive(Clone, Copy, Default)]
        struct Marks {
            written: Option<Temp>,
            live_in: Option<Temp>,
            live_out: Option<Temp>,
        }
        let mut marks: Table<Block, Marks> = vec![Marks::default(); blocks].into();
        let (mut live_in, mut live_out) = (Found::new(blocks), Found::new(blocks));
        let mut work = Vec::new();
        let mut reach: Table<Temp, u32> = vec![0; temps].into();
        for temp in function.temps.keys().filter(|&temp| last[temp].0 != u32::MAX) {
            writes[temp].iter().for_each(|&block| marks[block].written = Some(temp));
            work.extend_from_slice(&reads[temp]);
            while let Some(block) = work.pop() {
                if marks[block].live_in.replace(temp) == Some(temp) {
                    continue;
                }
                live_in.blocks.push(block);
                for &before in &predecessors[block] {
                    if marks[before].live_out.replace(temp) != Some(temp) {
                        live_out.blocks.push(before);
                        if marks[before].written != Some(temp) {
                            work.push(before);
                        }
                    }
                }
            }
            reach[temp] = live_in.close(temp);
            live_out.close(temp);
        }
        Self { live_in: live_in.by_block(blocks), live_out: live_out.by_block(blocks), reach }
    }
}

/// The blocks where temps are live, one temp after another.
struct Found {
    blocks: Vec<Block>,
    temps: Vec<(Temp, Range<usize>)>,
}

impl Found {
    fn new(blocks: usize) -> Self {
        Self { blocks: Vec::with_capacity(8 * blocks), temps: Vec::new() }
    }

    /// Says whose the latest blocks are, and counts them.
    fn close(&mut self, temp: Temp) -> u32 {
        let start = self.temps.last().map_or(0, |last| last.1.end);
        self.temps.push((temp, start..self.blocks.len()));
        (self.blocks.len() - start) as u32
    }

    fn by_block(self, blocks: usize) -> Groups<Block, Temp> {
        let pairs = self.temps.iter().flat_map(|(temp, range)| {
            self.blocks[range.clone()].iter().map(|&block| (block, *temp))
        });
        Groups::of(blocks, pairs)
    }
}

/// What is live at one point, on a walk backward through a block.
pub struct LiveSet {
    pub machine: RegSet,
    temps: Vec<Temp>,
    positions: Table<Temp, u32>,
}

impl LiveSet {
    /// Has room for this many temps.
    pub fn new(temps: usize) -> Self {
        Self { machine: RegSet::EMPTY, temps: Vec::new(), positions: vec![0; temps].into() }
    }

    pub fn reset(&mut self, temps: &[Temp]) {
        self.machine = RegSet::EMPTY;
        self.temps.clear();
        temps.iter().for_each(|&temp| self.insert(temp));
    }

    /// In no particular order.
    pub fn temps(&self) -> &[Temp] {
        &self.temps
    }

    #[inline]
    pub fn contains(&self, temp: Temp) -> bool {
        self.temps.get(self.positions[temp] as usize) == Some(&temp)
    }

    #[inline]
    pub fn insert(&mut self, temp: Temp) {
        if !self.contains(temp) {
            self.positions[temp] = self.temps.len() as u32;
            self.temps.push(temp);
        }
    }

    #[inline]
    pub fn remove(&mut self, temp: Temp) {
        if self.contains(temp) {
            let position = self.positions[temp];
            self.positions[self.temps[self.temps.len() - 1]] = position;
            self.temps.swap_remove(position as usize);
        }
    }

    /// Moves from just after an instruction to just before it.
    pub fn step_back<I>(&mut self, line: &Line<I>) {
        self.machine = (self.machine - line.machine().defs) | line.machine().uses;
        line.defines().iter().for_each(|&temp| self.remove(temp));
        line.reads().iter().for_each(|&temp| self.insert(temp));
    }
}
