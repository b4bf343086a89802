//! Deletes computations whose results nothing needs. Checks, calls and loops all stay: one that
//! fails or never ends must still do so.

use crate::ir::{Callee, Globals, Temp};
use crate::opt::Context;
use crate::ssa;
use crate::tac::{Function, Op};

/// A small function keeps its numbers, so that a reader can follow a temp from pass to pass.
const SPARE_TEMPS: usize = 128;

pub fn run(function: &mut Function, _: &Globals, _: &Context) -> bool {
    let changed = ssa::sweep(function, |op| match op {
        Op::Call(Callee::Runtime(function), _) => function.is_pure(),
        Op::Call(..) | Op::Store(..) | Op::Check(..) | Op::Forget(_) | Op::EndVectors => false,
        _ => true,
    });
    if function.temps.len() > function.size() + SPARE_TEMPS {
        renumber(function);
    }
    changed
}

/// Forgets the temps that are gone, so that tables of temps stay small and dense.
fn renumber(function: &mut Function) {
    let (mut numbers, old) = (function.per_temp(Temp::FIRST), std::mem::take(&mut function.temps));
    let mut define = |temp: Temp| {
        numbers[temp] = function.temps.push(old[temp]);
        numbers[temp]
    };
    function.params.iter_mut().for_each(|param| *param = define(*param));
    for data in function.blocks.values_mut() {
        data.phis.iter_mut().for_each(|phi| *phi = define(*phi));
        data.instrs.iter_mut().for_each(|instr| instr.dst = instr.result().map(&mut define).into());
    }
    function.operands_mut(|operand| {
        *operand = operand.temp().map_or(*operand, |temp| numbers[temp].into())
    });
}
