//! Turns a chain of tests of one value against constants into a jump through a table.

use smallvec::smallvec;

use crate::ir::{BinOp, Globals, Kind, RelOp};
use crate::opt::Context;
use crate::tac::{Block, Edge, ExitKind, Function, Instr, Op, Operand};

/// Fewer tests than this are quicker one by one.
const FEWEST_CASES: usize = 5;
const MOST_IN_SET: usize = 8;
const MOST_SLOTS_PER_CASE: i64 = 10;

pub fn run(function: &mut Function, _: &Globals, context: &Context) -> bool {
    let predecessors = function.predecessors();
    let mut is_seen = function.per_block(false);
    let mut changed = false;
    for first in function.blocks.keys() {
        let Some((value, ..)) = case(function, first).filter(|_| !is_seen[first]) else { continue };
        let (mut cases, mut block, mut default) = (Vec::new(), first, None);
        while let Some((_, constant, equal, other)) =
            case(function, block).filter(|case| case.0 == value)
        {
            is_seen[block] = true;
            cases.push((i64::from(constant), equal));
            (block, default) = (other.to, Some(other));
            let next = &function.blocks[block];
            if predecessors[block].len() > 1 || !next.instrs.is_empty() || !next.phis.is_empty() {
                break;
            }
        }
        let (low, high) = cases
            .iter()
            .fold((i64::MAX, i64::MIN), |ends, case| (ends.0.min(case.0), ends.1.max(case.0)));
        let Some(default) = default.filter(|_| cases.len() >= FEWEST_CASES) else { continue };
        // A test for one of a set has only two ways to go, which a branch predicts better.
        let is_one_of = cases.iter().all(|case| case.1 == cases[0].1);
        if is_one_of && cases.len() <= MOST_IN_SET
            || high - low >= MOST_SLOTS_PER_CASE * cases.len() as i64
        {
            continue;
        }
        let low = if (0..16).contains(&low) { 0 } else { low };
        let (mut table, mut edges) =
            (vec![0; (high - low + 1) as usize], smallvec![default.clone()]);
        for (constant, edge) in cases {
            let edges: &mut smallvec::SmallVec<_> = &mut edges;
            let slot = &mut table[(constant - low) as usize];
            if *slot == 0 {
                *slot = edges.len() as u32;
                edges.push(edge.clone());
            }
        }
        let index = function.new_temp(Kind::Int);
        let data = &mut function.blocks[first];
        data.instrs.push(Instr::new(
            index,
            Op::Binary(BinOp::Minus, value, (low as i32).into()),
            data.exit.span,
        ));
        context.remark(data.exit.span, || "this chain of tests is now a jump table".into());
        (data.exit.kind, data.exit.edges) = (ExitKind::Switch(index.into(), table), edges);
        changed = true;
    }
    if changed {
        function.reorder();
    }
    changed
}

/// The int that a block tests, the constant, and the edges for equal and for different.
fn case(function: &Function, block: Block) -> Option<(Operand, i32, &Edge, &Edge)> {
    let exit = &function.blocks[block].exit;
    let ExitKind::Branch(test) = exit.kind else { return None };
    let constant = test.b.constant().filter(|_| !function.compares_pointers(test))?;
    let equal = [RelOp::Eq, RelOp::Ne].iter().position(|&op| op == test.op)?;
    Some((test.a, constant, &exit.edges[equal], &exit.edges[1 - equal]))
}
