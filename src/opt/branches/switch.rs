//! Turns a chain of tests of one value against constants into a jump through a table.

use smallvec::{SmallVec, smallvec};

use crate::ir::{BinOp, Globals, Kind, RelOp};
use crate::opt::Context;
use crate::tac::{Block, Edge, ExitKind, Function, Instr, Op, Operand, Predecessors};

/// Fewer tests than this are quicker one by one.
const FEWEST_CASES: usize = 5;
/// A long chain keeps its first tests: people put the common cases first, and a branch is cheaper
/// than a jump through a table.
const TESTS_KEPT: usize = 2;
/// A test for one of a small set has only two ways to go, which branches predict better.
const MOST_IN_SET: usize = 8;
const MOST_SLOTS_PER_CASE: i64 = 10;

/// A block that ends by comparing an int with a constant.
struct Case {
    block: Block,
    value: Operand,
    constant: i64,
    equal: Edge,
    different: Edge,
}

pub fn run(function: &mut Function, _: &Globals, context: &Context) -> bool {
    let predecessors = function.predecessors();
    let mut is_seen = function.per_block(false);
    let mut changed = false;
    for first in function.blocks.keys() {
        if is_seen[first] {
            continue;
        }
        let cases = chain(function, &predecessors, first);
        cases.iter().for_each(|case| is_seen[case.block] = true);
        let is_set =
            cases.len() <= MOST_IN_SET && cases.iter().all(|case| case.equal == cases[0].equal);
        if cases.len() >= FEWEST_CASES && !is_set {
            let cases = &cases[TESTS_KEPT.min(cases.len() - FEWEST_CASES)..];
            if tabulate(function, cases).is_some() {
                let span = function.blocks[cases[0].block].exit.span;
                context.remark(span, || "the tests from here on are now a jump table".into());
                changed = true;
            }
        }
    }
    if changed {
        function.reorder();
    }
    changed
}

fn chain(function: &Function, predecessors: &Predecessors, first: Block) -> Vec<Case> {
    let cases = std::iter::successors(case(function, first), |last| {
        let block = last.different.to;
        let data = &function.blocks[block];
        let only_tests =
            predecessors[block].len() == 1 && data.instrs.is_empty() && data.phis.is_empty();
        case(function, block).filter(|next| only_tests && next.value == last.value)
    });
    cases.collect()
}

fn case(function: &Function, block: Block) -> Option<Case> {
    let exit = &function.blocks[block].exit;
    let ExitKind::Branch(test) = exit.kind else { return None };
    let constant = test.b.constant().filter(|_| !function.compares_pointers(test))?.into();
    let equal = [RelOp::Eq, RelOp::Ne].iter().position(|&op| op == test.op)?;
    let (equal, different) = (exit.edges[equal].clone(), exit.edges[1 - equal].clone());
    Some(Case { block, value: test.a, constant, equal, different })
}

/// Gives the first case's block the table, if the constants are close enough together.
fn tabulate(function: &mut Function, cases: &[Case]) -> Option<()> {
    let constants = cases.iter().map(|case| case.constant);
    let (low, high) = (constants.clone().min()?, constants.max()?);
    (high - low < MOST_SLOTS_PER_CASE * cases.len() as i64).then_some(())?;
    // A few unused slots save a subtraction.
    let low = if (0..16).contains(&low) { 0 } else { low };
    let mut table = vec![0; (high - low + 1) as usize];
    let mut edges: SmallVec<_> = smallvec![cases.last()?.different.clone()];
    for case in cases {
        let slot = &mut table[(case.constant - low) as usize];
        if *slot == 0 {
            *slot = edges.len() as u32;
            edges.push(case.equal.clone());
        }
    }
    let index = function.new_temp(Kind::Int);
    let data = &mut function.blocks[cases[0].block];
    let distance = Op::Binary(BinOp::Minus, cases[0].value, (low as i32).into());
    data.instrs.push(Instr::new(index, distance, data.exit.span));
    (data.exit.kind, data.exit.edges) = (ExitKind::Switch(index.into(), table), edges);
    Some(())
}
