//! Settles the order of blocks once allocation has shown which of them are empty.

use super::{Function, Instruction, RegSet};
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

/// Shrink-wrapping: finds the blocks that run with the frame built. They are those that touch a
/// slot or a saved register, or that `needs_frame` for another reason, and all that follow them.
/// The prologue belongs on each edge into this set, or at the start if the entry is in it.
pub fn framed_blocks<I: Instruction>(
    function: &Function<I>,
    saved: RegSet,
    needs_frame: impl Fn(&I) -> bool,
) -> Table<Block, bool> {
    let needs_frame = |instr: &I| {
        let mut needs = needs_frame(instr) || !(instr.fixed().defs & saved).is_empty();
        instr.regs(|reg, _| needs |= reg.slot().is_some() || saved.contains(reg));
        needs
    };
    let mut framed: Table<Block, bool> = vec![false; function.blocks.len()].into();
    let mut work = Vec::new();
    for &block in &function.order {
        if !framed[block]
            && function.blocks[block].lines.iter().any(|line| needs_frame(&line.instr))
        {
            work.push(block);
        }
        while let Some(block) = work.pop() {
            if !std::mem::replace(&mut framed[block], true) {
                work.extend(&function.blocks[block].successors);
            }
        }
    }
    framed
}
