//! Sends an edge straight to where a branch will take it, when the edge decides that branch.
//!
//! An inlined function that returns a truth leaves just this: blocks that set a φ-function to 0 or 1,
//! and then a test of it. The block with the branch is copied, so it must be small.

use crate::ir::Globals;
use crate::ir::RelOp;
use crate::opt::Context;
use crate::opt::analysis::Definitions;
use crate::ssa;
use crate::tac::{Condition, EdgeId, Exit, ExitKind, Function, Op, Operand, Predecessors};

const MOST_INSTRS: usize = 4;
/// How many blocks back to look for an earlier test of the same condition.
const LOOK_BACK: usize = 4;

pub fn run(function: &mut Function, _: &Globals, context: &Context) -> bool {
    let (predecessors, definitions) = (function.predecessors(), Definitions::new(function));
    let most = if context.options.small_code { 1 } else { MOST_INSTRS };
    let mut decided = Vec::new();
    for (block, data) in function.blocks.iter() {
        let (ExitKind::Branch(test), edges @ [_, .., last]) =
            (&data.exit.kind, &predecessors[block])
        else {
            continue;
        };
        // Copying a header would give its loop a second way in.
        let is_computed_here = |operand| {
            definitions.block(operand) == block && definitions.op(function, operand).is_some()
        };
        if last.from >= block
            || data.instrs.len() > most
            || is_computed_here(test.a)
            || is_computed_here(test.b)
        {
            continue;
        }
        for &edge in edges {
            let [a, b] = [test.a, test.b].map(|operand| {
                let phi = data.phis.iter().position(|&phi| operand == phi.into());
                phi.map_or(operand, |index| function.edge(edge).args[index])
            });
            let way = decide(
                function,
                &predecessors,
                &definitions,
                edge,
                Condition { op: test.op, a, b },
            );
            decided.extend(way.map(|way| (block, way, edge)));
        }
    }
    // Later blocks first, so that a copy inherits the edges that were threaded out of its original.
    decided.sort_by_key(|&(block, way, _)| (std::cmp::Reverse(block), way));
    for group in decided.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (block, way, _) = group[0];
        let mut copy = function.blocks[block].clone();
        copy.exit = Exit::jump(copy.exit.edges.swap_remove((!way).into()), copy.exit.span);
        let copy = function.blocks.push(copy);
        group.iter().for_each(|&(.., edge)| function.edge_mut(edge).to = copy);
    }
    if !decided.is_empty() {
        function.reorder();
        ssa::construct(function);
    }
    !decided.is_empty()
}

fn decide(
    function: &Function,
    predecessors: &Predecessors,
    definitions: &Definitions,
    mut edge: EdgeId,
    test: Condition,
) -> Option<bool> {
    match (test.a, test.b) {
        (Operand::Const(a), Operand::Const(b)) => return Some(test.op.holds(a, b)),
        (a, Operand::Const(0)) if matches!(definitions.op(function, a), Some(Op::New(..))) => {
            return Some(test.op == RelOp::Ne);
        }
        _ => {}
    }
    let agrees = |fact: Condition| {
        [fact, fact.swapped()]
            .into_iter()
            .find_map(|fact| (fact == test || fact == test.negated()).then_some(fact == test))
    };
    for _ in 0..LOOK_BACK {
        if let Some(way) = function.condition_on(edge).and_then(agrees) {
            return Some(way);
        }
        let [only] = predecessors[edge.from] else { return None };
        edge = only;
    }
    None
}
