//! Coalesces the easy copies of a large function before there is a graph, which shrinks every round.
//!
//! Most copies come from two-address instructions, and read a temp that was made just before and is
//! never used again. Its few instructions can as well work in the copy's destination, if that is
//! new. A destination with other definitions is left to the graph: to lengthen it might make it
//! interfere with a better partner.

use super::Palette;
use crate::codegen::{Function, Instruction};
use crate::ir::Temp;
use crate::tac::Table;

/// The most instructions that are renamed for one copy.
const LONGEST: usize = 12;

#[derive(Clone, Copy, Default)]
struct Mentions {
    /// The position of the first in the function, counting from 1; or 0 until it is reached.
    first: usize,
    /// How many are still to come.
    left: u32,
    /// How many instructions give it a wholly new value.
    definitions: u32,
}

pub fn merge_local_copies<I: Instruction>(function: &mut Function<I>, palette: &Palette) {
    let mut mentions: Table<Temp, Mentions> =
        vec![Mentions::default(); function.temps.len()].into();
    for line in function.lines() {
        line.temps().iter().for_each(|&temp| mentions[temp].left += 1);
        line.defines().iter().for_each(|&temp| mentions[temp].definitions += 1);
    }
    let mut start = 1;
    for &block in &function.order {
        let lines = &mut function.blocks[block].lines;
        // A value that is first mentioned here or later has met no call and no other block.
        let (mut fresh_from, mut kept) = (start, 0);
        for index in 0..lines.len() {
            let (line, position) = (&lines[index], start + kept);
            if let Some((dst, src)) = line.instr().as_copy()
                && let (Some(to), Some(from)) = (dst.temp(), src.temp())
                && let Mentions { first, left: 1, .. } = mentions[from]
                && first >= fresh_from
                && position - first <= LONGEST
                && mentions[to].definitions == 1
                && function.temps[to].kind == function.temps[from].kind
            {
                let earlier = lines[first - start..kept].iter_mut();
                for line in earlier.filter(|line| line.temps().contains(&from)) {
                    line.rename(|reg| if reg == src { dst } else { reg });
                }
                mentions[to].note(first);
                continue;
            }
            line.temps().iter().for_each(|&temp| mentions[temp].note(position));
            fresh_from = if palette.is_call(line) { position } else { fresh_from };
            if kept < index {
                lines[kept] = lines[index];
            }
            kept += 1;
        }
        lines.truncate(kept);
        start += kept;
    }
}

impl Mentions {
    fn note(&mut self, position: usize) {
        self.first = if self.first == 0 { position } else { self.first };
        self.left -= 1;
    }
}
