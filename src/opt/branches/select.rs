//! Replaces a branch around a little work by doing both arms and choosing between their results.
//!
//! A branch on an array's contents, as in sorting, is often a coin toss, so it is worth more work.
//! Its arms may even have checks: those become guards, and the branch stays behind them as the slow way.

use rustc_hash::FxHashSet;

use super::merge::{Merged, Trust};
use super::speculate::Speculator;
use crate::ir::{Globals, Home};
use crate::opt::Context;
use crate::ssa;
use crate::tac::{Block, BlockData, Condition, Edge, Exit, ExitKind, Function, Instr, LoopId, Op};

/// The most work that is better done always than risked on a branch.
const BUDGET: usize = 8;
const BUDGET_FOR_DATA: usize = 14;

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    if function.blocks.len() == 1 {
        return false;
    }
    let mut speculator = Speculator::new(function, globals, context);
    // In an interpreter's loop, the branches taken are what predict the jump through the table.
    let loops = &speculator.flow.loops;
    let switches =
        function.blocks.iter().filter(|(_, data)| matches!(data.exit.kind, ExitKind::Switch(..)));
    let dispatchers: FxHashSet<LoopId> =
        switches.filter_map(|(block, _)| loops.around(block)).collect();
    let (count, mut changed) = (function.blocks.len(), false);
    for block in function.blocks.keys().rev() {
        let ExitKind::Branch(condition) = function.blocks[block].exit.kind else { continue };
        let (budget, trust) = match speculator.flow.loops.around(block) {
            Some(id) if dispatchers.contains(&id) => (1, Trust::Nothing),
            _ if globals.word < 8 => (BUDGET / 2, Trust::Nothing),
            Some(_) if tests_elements(&function.blocks[block], condition, globals) => {
                (BUDGET_FOR_DATA, Trust::Guards)
            }
            Some(_) => (BUDGET, Trust::Stores),
            None => (BUDGET, Trust::Nothing),
        };
        changed |= [[true, true], [true, false], [false, true], [false, false]].into_iter().any(
            |through| convert(function, &mut speculator, block, through, budget, trust).is_some(),
        );
    }
    // Only guards add blocks, and they leave the arms' temps with two definitions.
    let has_guards = function.blocks.len() > count;
    if changed {
        function.reorder();
    }
    if has_guards {
        ssa::construct(function);
    }
    changed
}

/// Whether a condition compares an element that the block loads with something that is not a constant.
fn tests_elements(data: &BlockData, Condition { a, b, .. }: Condition, globals: &Globals) -> bool {
    let is_tested = |instr: &&Instr| instr.result().is_some_and(|dst| [a, b].contains(&dst.into()));
    b.temp().is_some()
        && data.instrs.iter().rev().take(16).filter(is_tested).any(|instr| {
            matches!(instr.op, Op::Load(at) if globals.places[at.place].home == Home::Element)
        })
}

/// `through` says which of the branch's edges reach the join through a block of their own.
fn convert(
    function: &mut Function,
    speculator: &mut Speculator,
    block: Block,
    through: [bool; 2],
    budget: usize,
    trust: Trust,
) -> Option<()> {
    let Function { blocks, temps, .. } = function;
    let data = &blocks[block];
    let side = |index: usize| {
        let edge = &data.exit.edges[index];
        if !through[index] {
            return Some((&[][..], edge));
        }
        let arm = speculator.arm(blocks, edge).filter(|arm| arm.instrs.len() <= 3 * budget)?;
        matches!(arm.exit.kind, ExitKind::Jump).then(|| (&arm.instrs[..], &arm.exit.edges[0]))
    };
    let ((yes, yes_edge), (no, no_edge)) = (side(0)?, side(1)?);
    let join = Some(yes_edge.to).filter(|&join| join == no_edge.to)?;
    let mut merged = Merged::new(speculator, temps, (block, data), trust);
    merged.arms(yes, no)?;
    let args = blocks[join].phis.iter().zip(&yes_edge.args).zip(&no_edge.args);
    let args = args.map(|((&phi, &yes), &no)| merged.choose_for(phi, yes, no)).collect();
    let instrs = (merged.cost() <= budget).then_some(merged.instrs)?;

    let onward = Exit::jump(Edge { to: join, args }, data.exit.span);
    if instrs.iter().any(|instr| matches!(instr.op, Op::Check(..))) {
        speculator.ways_in[join] += 1;
        behind_guards(function, block, instrs, onward);
        return Some(());
    }
    blocks[block].instrs.extend(instrs);
    blocks[block].exit = onward;
    speculator.ways_in[join] -= 1;
    // The block may now be an arm of the branch before it.
    if speculator.ways_in[join] == 1 && join > block {
        let mut rest = std::mem::take(&mut blocks[join]);
        let data = &mut blocks[block];
        let copies = rest.phis.iter().zip(&data.exit.edges[0].args);
        data.instrs
            .extend(copies.map(|(&phi, &arg)| Instr::new(phi, Op::Copy(arg), data.exit.span)));
        data.instrs.append(&mut rest.instrs);
        data.exit = rest.exit;
    }
    Some(())
}

/// Appends merged code whose checks, if they do not hold, go to the block's old branch.
fn behind_guards(function: &mut Function, mut block: Block, instrs: Vec<Instr>, onward: Exit) {
    let exit = std::mem::take(&mut function.blocks[block].exit);
    let slow = function.blocks.push(BlockData { exit, cold: true, ..BlockData::default() });
    for instr in instrs {
        if let Op::Check(_, test) = instr.op {
            let passed = function.blocks.push(BlockData::default());
            function.blocks[block].exit =
                Exit::branch(test, passed.into(), slow.into(), instr.span);
            block = passed;
        } else {
            function.blocks[block].instrs.push(instr);
        }
    }
    function.blocks[block].exit = onward;
}
