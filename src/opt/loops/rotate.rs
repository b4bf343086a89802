//! Moves a loop's test to its bottom, so that each trip takes one branch, and the body has run
//! at least once wherever the preheader has.

use super::shape::{Nest, Shape};
use crate::ir::{BinOp, Globals, RelOp};
use crate::opt::Context;
use crate::ssa;
use crate::tac::{Condition, EdgeId, Function, Op, Operand};

/// The most instructions to copy from a `while` loop's condition.
const MOST_COPIED: usize = 16;

pub fn run(function: &mut Function, _: &Globals, context: &Context) -> bool {
    let Some(nest) = Nest::prepare(function) else { return false };
    let most = if context.options.small_code { MOST_COPIED / 2 } else { MOST_COPIED };
    let (mut moved, mut copied) = (false, false);
    for &shape in &nest.shapes {
        if nest.can_leave(function, shape, shape.back.from) {
            continue;
        }
        if step_early(function, &nest, shape) {
            moved = true;
        } else if nest.can_leave(function, shape, shape.header)
            && function.blocks[shape.header].exit.edges.len() == 2
            && function.blocks[shape.header].instrs.len() <= most
        {
            let first_test = function.blocks.push(function.blocks[shape.header].clone());
            function.edge_mut(shape.entry).to = first_test;
            copied = true;
        }
    }
    if moved || copied {
        function.reorder();
    }
    if copied {
        ssa::construct(function);
    }
    moved || copied
}

/// A `for` loop already tests at the bottom, but steps after the test. This steps before it.
fn step_early(function: &mut Function, nest: &Nest, shape: Shape) -> bool {
    let latch = shape.back.from;
    let data = &function.blocks[latch];
    let (&[test], [step], []) = (&nest.flow.predecessors[latch], &data.instrs[..], &data.phis[..])
    else {
        return false;
    };
    let Some(Condition { op: RelOp::Lt, a, .. }) = function.condition_on(test) else {
        return false;
    };
    if step.op != Op::Binary(BinOp::Plus, a, Operand::Const(1))
        || data.exit.edges.len() > 1
        || nest.flow.loops.around(test.from) != Some(shape.id)
        || !nest.can_leave(function, shape, test.from)
    {
        return false;
    }
    let (step, back) = (step.clone(), function.edge(EdgeId { from: latch, index: 0 }).clone());
    function.blocks[test.from].instrs.push(step);
    *function.edge_mut(test) = back;
    true
}
