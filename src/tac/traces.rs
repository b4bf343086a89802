//! Orders blocks into traces (section 8.2), and guesses how often each one runs.

use std::collections::BinaryHeap;

use super::{Block, Condition, ExitKind, Function, Loops, Table};
use crate::ir::RelOp;

/// An order in which most jumps go to the very next block. It keeps each loop together, and each
/// block after all that have forward edges to it.
pub fn schedule_traces(function: &Function, loops: &Loops) -> Vec<Block> {
    let mut waiting = function.per_block(0u32);
    for (block, data) in function.blocks.iter() {
        data.successors().filter(|&next| next > block).for_each(|next| waiting[next] += 1);
    }
    let mut order = Vec::with_capacity(function.blocks.len());
    // The deepest ready block goes next, and of those the one that became ready last.
    let mut ready = BinaryHeap::from([(0, 0, Block::ENTRY)]);
    let mut clock = 0;
    while let Some((_, _, block)) = ready.pop() {
        order.push(block);
        for next in function.blocks[block].successors().rev().filter(|&next| next > block) {
            waiting[next] -= 1;
            if waiting[next] == 0 {
                clock += 1;
                let depth = loops.depth(next) - u32::from(loops.headed_by(next).is_some());
                ready.push((depth, clock, next));
            }
        }
    }
    order
}

/// How often a block is expected to run for each call of its function, and whether it is cold.
pub fn frequencies(function: &Function, loops: &Loops) -> Table<Block, (f32, bool)> {
    const TRIPS: f32 = 10.0;
    let is_cold = |block: Block| {
        let data = &function.blocks[block];
        data.cold || matches!(data.exit.kind, ExitKind::Unreachable)
    };
    let mut guesses = function.per_block((0.0f32, true));
    guesses[Block::ENTRY] = (1.0, false);
    for (block, data) in function.blocks.iter() {
        let trips = if loops.headed_by(block).is_some() { TRIPS } else { 1.0 };
        let frequency = (guesses[block].0 * trips).clamp(1e-4, 1e12);
        let cold = guesses[block].1;
        guesses[block].0 = frequency;
        // Two values are more often different than the same.
        let when_equal = match data.exit.kind {
            ExitKind::Branch(Condition { op: RelOp::Eq, .. }) => data.successors().next(),
            ExitKind::Branch(Condition { op: RelOp::Ne, .. }) => data.successors().next_back(),
            _ => None,
        };
        let odds = |next: Block| match loops.around(block) {
            _ if is_cold(next) => 0.001,
            Some(id) if !loops.contains(id, next) => 1.0 / (TRIPS - 1.0),
            _ if Some(next) == when_equal => 0.5,
            _ => 1.0,
        };
        let total: f32 = data.successors().map(odds).sum();
        for next in data.successors().filter(|&next| next > block) {
            guesses[next].0 += frequency * odds(next) / total;
            guesses[next].1 &= cold || is_cold(next);
        }
    }
    guesses
}
