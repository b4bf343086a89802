//! Gives an `&` or `|` of cheap tests one branch. In a search, each test is hard to predict while
//! the whole nearly always comes out one way.

use super::speculate::Speculator;
use crate::ir::{BinOp, Globals, Kind, RelOp};
use crate::opt::Context;
use crate::tac::{Block, Condition, EdgeId, Exit, Function, Instr, Op, Operand};

/// The most instructions that may now run for nothing.
const MOST_WASTED: usize = 9;

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    if globals.word < 8 || !function.has_loops() {
        return false;
    }
    let mut speculator = Speculator::new(function, globals, context);
    let mut changed = false;
    for block in function.blocks.keys().rev() {
        changed |= [0, 1]
            .into_iter()
            .any(|index| merge(function, &mut speculator, EdgeId { from: block, index }).is_some());
    }
    if changed {
        function.reorder();
    }
    changed
}

/// Merges the test at the end of `onward` into the one at its start.
fn merge(function: &mut Function, speculator: &mut Speculator, onward: EdgeId) -> Option<()> {
    let (block, first) = (onward.from, function.condition_on(onward)?);
    let (next, fail) = (
        function.edge(onward).to,
        function.edge(EdgeId { index: 1 - onward.index, ..onward }).clone(),
    );
    let arm = speculator.arm(&function.blocks, function.edge(onward))?;
    let index = 1 - arm.exit.edges.iter().take(2).position(|edge| *edge == fail)? as u32;
    let second = function.condition_on(EdgeId { from: next, index })?;
    let pass = arm.exit.edges[index as usize].clone();
    // A test that ends a loop is easy to predict already, and one of pointers guards a load.
    let loops = &speculator.flow.loops;
    let id = loops.around(block)?;
    let is_wanted =
        [fail.to, pass.to].iter().all(|&to| loops.contains(id, to) && !function.blocks[to].cold)
            && !function.compares_pointers(first)
            && !function.compares_pointers(second)
            && arm.instrs.iter().filter(|instr| !matches!(instr.op, Op::Copy(_))).count()
                <= MOST_WASTED
            && arm.instrs.iter().all(|instr| speculator.can_run(instr, block));
    is_wanted.then_some(())?;

    let mut instrs = std::mem::take(&mut function.blocks[next].instrs);
    function.blocks[block].instrs.append(&mut instrs);
    let [a, b] = [first, second].map(|test| zero_if(function, block, test));
    let either = append(function, block, Op::Binary(BinOp::Or, a, b));
    speculator.ways_in[fail.to] -= 1;
    let exit = &mut function.blocks[block].exit;
    *exit = Exit::branch(Condition::new(either, RelOp::Eq, 0), pass, fail, exit.span);
    Some(())
}

/// A value that is zero exactly when the condition holds.
fn zero_if(function: &mut Function, block: Block, test: Condition) -> Operand {
    match test {
        Condition { op: RelOp::Eq, a, b: Operand::Const(0) } => a,
        Condition { op: RelOp::Eq, a, b } => append(function, block, Op::Binary(BinOp::Xor, a, b)),
        _ => append(function, block, Op::truth(test.negated())),
    }
}

fn append(function: &mut Function, block: Block, op: Op) -> Operand {
    let dst = function.new_temp(Kind::Int);
    let data = &mut function.blocks[block];
    data.instrs.push(Instr::new(dst, op, data.exit.span));
    dst.into()
}
