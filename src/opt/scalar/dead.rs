//! Deletes computations whose results nothing needs. Checks, calls and loops all stay: one that
//! fails or never ends must still do so.

use crate::ir::{Callee, Globals};
use crate::opt::Context;
use crate::ssa;
use crate::tac::{Function, Op};

pub fn run(function: &mut Function, _: &Globals, _: &Context) -> bool {
    ssa::sweep(function, |op| match op {
        Op::Call(Callee::Runtime(function), _) => function.is_pure(),
        Op::Call(..) | Op::Store(..) | Op::Check(..) | Op::Forget(_) | Op::EndVectors => false,
        _ => true,
    })
}
