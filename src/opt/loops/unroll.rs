//! Writes out every trip of a small loop whose few trips are known.
//!
//! The copies go in front of the loop and keep their tests. Constant folding then removes the tests,
//! and the loop with them.

use super::shape::{Nest, Shape};
use crate::ir::Globals;
use crate::opt::Context;
use crate::opt::analysis::Definitions;
use crate::ssa;
use crate::tac::Function;

const MOST_TRIPS: usize = 10;
const MOST_INSTRS: usize = 200;

pub fn run(function: &mut Function, _: &Globals, context: &Context) -> bool {
    let Some(nest) = Nest::prepare(function).filter(|_| !context.options.small_code) else {
        return false;
    };
    let definitions = Definitions::new(function);
    let mut room = MOST_INSTRS * 4 + function.size() / 4;
    let mut changed = false;
    for &shape in nest.shapes.iter().filter(|&&shape| nest.height(shape) == 0) {
        let Some(trips) = trips(function, shape, &definitions) else { continue };
        let size = trips * nest.size(function, shape);
        // A loop that runs once in the function's life gains nothing.
        if size > MOST_INSTRS.min(room)
            || nest.frequency[shape.entry.from] <= 1.0 && function.id == crate::ir::FuncId::MAIN
        {
            continue;
        }
        for _ in 0..trips {
            let next = function.edge(shape.entry).to;
            function.edge_mut(shape.entry).to = nest.copy(function, shape, Some(next));
        }
        context.remark(function.blocks[shape.back.from].exit.span, || {
            format!("this loop's {trips} trips are written out")
        });
        (room, changed) = (room - size, true);
    }
    if changed {
        function.reorder();
        ssa::construct(function);
    }
    changed
}

fn trips(function: &Function, shape: Shape, definitions: &Definitions) -> Option<usize> {
    let again = function.condition_on(shape.back)?;
    let ((counter, ahead), limit) = (definitions.linear(function, again.a), again.b.constant()?);
    let index = function.blocks[shape.header].phis.iter().position(|&phi| counter == phi.into())?;
    let first = function.edge(shape.entry).args[index].constant()?;
    let (base, step) = definitions.linear(function, function.edge(shape.back).args[index]);
    let tested =
        |trip: usize| first.wrapping_add(step.wrapping_mul(trip as i32)).wrapping_add(ahead);
    (1..=MOST_TRIPS).find(|&trips| base == counter && !again.op.holds(tested(trips - 1), limit))
}
