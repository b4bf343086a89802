//! Settles the order of blocks, once allocation has shown which of them are empty.

use super::{Function, Instruction};
use crate::tac::{Block, Table};

/// Sends jumps past empty blocks, drops those from the order, and moves cold blocks to its end.
pub fn lay_out<I: Instruction>(function: &mut Function<I>) {
    let blocks = &mut function.blocks;
    let mut destination: Table<Block, Block> = blocks.keys().collect();
    // An empty loop header stays, so that an endless empty loop has somewhere to jump.
    for (block, data) in blocks.iter().skip(1).rev() {
        if data.lines.is_empty() && function.loops.headed_by(block).is_none() {
            destination[block] = destination[data.successors[0]];
        }
    }
    for data in blocks.values_mut() {
        data.successors.iter_mut().for_each(|next| *next = destination[*next]);
    }
    function.order.retain(|&block| destination[block] == block);
    function.order.sort_by_key(|&block| blocks[block].cold);
}

/// A loop often ends in a test, a few copies and a jump back. With those copies in front of the
/// header instead, the test's branch is the only jump in each trip.
pub fn rotate_loops<I: Instruction>(function: &mut Function<I>) {
    let Function { blocks, order, loops, .. } = function;
    let mut latches: Table<Block, Option<Block>> = vec![None; blocks.len()].into();
    let mut moved: Table<Block, bool> = vec![false; blocks.len()].into();
    for window in order.windows(3) {
        let &[test, latch, after] = window else { unreachable!("windows have three blocks") };
        let ways = &blocks[test].successors;
        if let [header] = blocks[latch].successors[..]
            && let Some(id) = loops.headed_by(header)
            && header != latch
            && loops.around(latch) == Some(id)
            && !loops.contains(id, after)
            && (ways[..] == [latch, after] || ways[..] == [after, latch])
            && latches[header].is_none()
        {
            (latches[header], moved[latch]) = (Some(latch), true);
        }
    }
    let staying = order.iter().filter(|&&block| !moved[block]);
    *order = staying.flat_map(|&block| latches[block].into_iter().chain([block])).collect();
}
