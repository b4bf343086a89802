//! Shrink-wrapping: builds a function's frame only on the paths that need one.
//!
//! A block needs the frame if it touches a slot, a frame object or a saved register. The frame
//! then stands in every block that follows, until the function returns.

use super::{BlockData, Fixed, Function, Instruction, Line, RegSet};
use crate::tac::{Block, Table};

pub struct Framing {
    framed: Table<Block, bool>,
    /// The framed blocks that no framed block leads to.
    first: Table<Block, bool>,
}

impl Framing {
    /// The frame is built at the function's start.
    pub fn throughout<I>(function: &Function<I>) -> Self {
        let first = function.blocks.keys().map(|block| block == Block::ENTRY).collect();
        Self { framed: vec![true; function.blocks.len()].into(), first }
    }

    pub fn where_needed<I: Instruction>(
        function: &Function<I>,
        saved: RegSet,
        names_frame: impl Fn(&I) -> bool,
    ) -> Self {
        let framed = function.reached_from(|block| {
            let lines = &function.blocks[block].lines;
            lines.iter().any(|line| {
                touches(line, saved) || function.has_frame_objects() && names_frame(line.instr())
            })
        });
        let mut first = framed.clone();
        for &block in function.order.iter().filter(|&&block| framed[block]) {
            function.blocks[block].successors.iter().for_each(|&next| first[next] = false);
        }
        Self { framed, first }
    }

    pub fn stands_in(&self, block: Block) -> bool {
        self.framed[block]
    }

    pub fn is_built_at_start_of(&self, block: Block) -> bool {
        self.first[block]
    }

    pub fn is_built_between(&self, from: Block, to: Block) -> bool {
        self.framed[to] && !self.framed[from] && !self.first[to]
    }
}

fn touches<I>(line: &Line<I>, saved: RegSet) -> bool {
    let Fixed { uses, defs } = line.machine();
    line.has_slot() || !((uses | defs) & saved).is_empty()
}

/// Gives the paths that need no frame a copy of a short last block that they share with others,
/// so that they do not build the frame just to take it down.
pub fn separate_early_returns<I: Instruction>(
    function: &mut Function<I>,
    callee_saved: RegSet,
    is_call: impl Fn(&Line<I>) -> bool,
) {
    let is_heavy = |data: &BlockData<I>| {
        data.lines.iter().any(|line| touches(line, callee_saved) || is_call(line))
    };
    let framed = function.reached_from(|block| is_heavy(&function.blocks[block]));
    let mut copies: Table<Block, Option<Block>> = vec![None; function.blocks.len()].into();
    let mut added = Vec::new();
    for block in function.order.clone().into_iter().filter(|&block| !framed[block]) {
        for edge in 0..function.blocks[block].successors.len() {
            let last = function.blocks[block].successors[edge];
            if !framed[last]
                || !function.blocks[last].is_short_ending()
                || is_heavy(&function.blocks[last])
            {
                continue;
            }
            let copy = function.blocks[last].clone();
            let data = &mut function.blocks[block];
            if data.successors.len() == 1 {
                data.lines.extend(copy.lines);
                data.successors.clear();
                continue;
            }
            function.blocks[block].successors[edge] = *copies[last].get_or_insert_with(|| {
                added.push(function.blocks.push(copy));
                added[added.len() - 1]
            });
        }
    }
    function.order.append(&mut added);
}
