//! Deletes a store that a later one in its block overwrites unread. A check may come between them,
//! because a program that fails never looks at its memory again.

use crate::ir::Globals;
use crate::opt::Context;
use crate::tac::{Address, Function, Op};

/// How many later stores are kept in mind.
const WINDOW: usize = 8;

pub fn run(function: &mut Function, _: &Globals, context: &Context) -> bool {
    let mut overwritten: Vec<Address> = Vec::new();
    let (mut dead, mut changed) = (Vec::new(), false);
    for data in function.blocks.values_mut() {
        overwritten.clear();
        for (index, instr) in data.instrs.iter().enumerate().rev() {
            let effect = context.effects.of(&instr.op);
            match instr.op {
                Op::Store(address, _) if overwritten.contains(&address) => dead.push(index),
                Op::Store(address, _) if overwritten.len() < WINDOW => overwritten.push(address),
                // The collector should not keep what the first store let go of.
                _ if effect.allocates => overwritten.clear(),
                _ => overwritten.retain(|at| !context.effects.set_of(at.place).meets(effect.reads)),
            }
        }
        changed |= !dead.is_empty();
        let mut indices = 0..;
        data.instrs.retain(|_| {
            let index = indices.next();
            dead.pop_if(|next| Some(*next) == index).is_none()
        });
    }
    changed
}
