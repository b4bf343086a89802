//! Settles the order of blocks once allocation has shown which of them are empty.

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
