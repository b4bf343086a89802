//! Which temps hold a value that may still be needed (section 10.1).
//!
//! It follows one temp at a time, backward from its uses to its definitions, so the cost is the
//! size of the answer. Most temps never leave their block and cost nothing.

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
        let [mut live_in, mut live_out] = [(); 2].map(|()| Vec::with_capacity(8 * blocks));
        let (mut work, mut finds) = (Vec::new(), Vec::new());
        let mut reach: Table<Temp, u32> = vec![0; temps].into();
        for temp in function.temps.keys().filter(|&temp| last[temp].0 != u32::MAX) {
            let (first_in, first_out) = (live_in.len(), live_out.len());
            writes[temp].iter().for_each(|&block| marks[block].written = Some(temp));
            work.extend_from_slice(&reads[temp]);
            while let Some(block) = work.pop() {
                if marks[block].live_in.replace(temp) == Some(temp) {
                    continue;
                }
                live_in.push(block);
                for &before in &predecessors[block] {
                    if marks[before].live_out.replace(temp) != Some(temp) {
                        live_out.push(before);
                        if marks[before].written != Some(temp) {
                            work.push(before);
                        }
                    }
                }
            }
            reach[temp] = (live_in.len() - first_in) as u32;
            finds.push((temp, [first_in..live_in.len(), first_out..live_out.len()]));
        }
        let [live_in, live_out] = [(0, live_in), (1, live_out)].map(|(side, found)| {
            let pairs = finds.iter().flat_map(|(temp, ranges)| {
                found[ranges[side].clone()].iter().map(|&block| (block, *temp))
            });
            Groups::of(blocks, pairs)
        });
        Self { live_in, live_out, reach }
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
