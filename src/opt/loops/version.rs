//! Makes a copy of an innermost loop without its checks, behind tests that none of them can fail.
//!
//! If a test fails the checked loop runs instead, so an error comes at the same point, after the same
//! output.

use super::plan::Plan;
use super::shape::{Nest, Shape};
use crate::ir::Globals;
use crate::opt::Context;
use crate::opt::analysis::{Definitions, Effects};
use crate::ssa;
use crate::tac::{Block, BlockData, Function};

const MOST_INSTRS: usize = 250;

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    let Some(nest) = Nest::prepare(function) else { return false };
    let definitions = Definitions::new(function);
    let effects = Effects::of_loops(&context.effects.of_blocks(function), &nest.flow);
    let most = if context.options.small_code { MOST_INSTRS / 4 } else { MOST_INSTRS };
    let mut changed = false;
    for &shape in &nest.shapes {
        if nest.height(shape) > 0 || nest.size(function, shape) > most {
            continue;
        }
        let mut plan =
            Plan::new(function, (&nest, shape), (&definitions, &effects), globals, context);
        let bodies = plan.fast_bodies(function, &nest, shape);
        let wanted =
            plan.pays.then(|| (shape.entry.from, checked_copy(function, &nest, shape).into()));
        if plan.guards.finish(function, wanted).is_some() {
            bodies.into_iter().for_each(|(block, body)| function.blocks[block].instrs = body);
            changed = true;
        }
    }
    if changed {
        function.reorder();
        ssa::construct(function);
    }
    changed
}

/// Copies the loop, and returns a cold block that enters the copy.
fn checked_copy(function: &mut Function, nest: &Nest, shape: Shape) -> Block {
    let mut exit = function.blocks[shape.entry.from].exit.clone();
    exit.edges[0].to = nest.copy(function, shape, None);
    function.blocks.push(BlockData { exit, cold: true, ..BlockData::default() })
}
