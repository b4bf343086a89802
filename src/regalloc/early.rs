//! Keeps a function's early way out clear of its frame.
//!
//! In `if n < 2 then n else f(n - 1) + n`, the value `n` needs a callee-saved register, but only
//! past the test. So values get new temps in the code before the first call or loop, and are copied
//! to their old ones where that code ends. Shrink-wrapping can then put the prologue there too.

use rustc_hash::FxHashMap;

use super::{Liveness, Palette};
use crate::codegen::{Function, Instruction, Reg};
use crate::ir::Temp;
use crate::tac::Block;

/// Past this many instructions, a prologue costs little beside the early code.
const LONGEST: usize = 40;

/// Gives the new temps, which should get no callee-saved register.
pub fn separate<I: Instruction>(function: &mut Function<I>, palette: &Palette) -> Vec<Temp> {
    let blocks = &function.blocks;
    let is_heavy = |block: Block| {
        function.loops.around(block).is_some()
            || blocks[block].lines.iter().any(|line| palette.is_call(line))
    };
    if blocks[Block::ENTRY].successors.len() < 2 || is_heavy(Block::ENTRY) {
        return Vec::new();
    }
    let late = function.reached_from(is_heavy);
    let early: Vec<Block> = blocks.keys().filter(|&block| !late[block]).collect();
    let is_way_out = |block: Block| blocks[block].is_short_ending() && !is_heavy(block);
    let returns = |&block: &Block| {
        blocks[block].successors.is_empty()
            || blocks[block].successors.iter().any(|&next| is_way_out(next))
    };
    let length: usize = early.iter().map(|&block| blocks[block].lines.len()).sum();
    if length > LONGEST || early.len() == blocks.len() || !early.iter().any(returns) {
        return Vec::new();
    }

    // Each edge into late code has its copies at the start of its target, if that is possible.
    let (liveness, predecessors) = (Liveness::new(function), function.predecessors());
    let mut borders = Vec::new();
    for &from in &early {
        for &to in blocks[from].successors.iter().filter(|&&to| late[to]) {
            let only_early = predecessors[to].iter().all(|&block| !late[block]);
            borders.push((if only_early { to } else { from }, to));
        }
    }
    borders.sort_unstable();
    borders.dedup();
    let mut twins = FxHashMap::default();
    let mut made = Vec::new();
    for &temp in borders.iter().flat_map(|&(_, to)| &liveness.live_in[to]) {
        twins.entry(temp).or_insert_with(|| {
            made.push(function.temps.push(function.temps[temp]));
            Reg::from(made[made.len() - 1])
        });
    }
    for &block in &early {
        for line in &mut function.blocks[block].lines {
            line.rename(|reg| *reg.temp().and_then(|temp| twins.get(&temp)).unwrap_or(&reg));
        }
    }
    for (block, to) in borders {
        let copy = |&temp: &Temp| I::copy(function.temps[temp].kind, temp.into(), twins[&temp]);
        let data = &mut function.blocks[block];
        data.insert(
            if block == to { 0 } else { data.end() },
            liveness.live_in[to].iter().map(copy),
        );
    }
    made
}
