//! Makes a call in tail position reuse its caller's stack (section 15.6).

use crate::ir::{FuncId, Globals};
use crate::opt::Context;
use crate::tac::{Block, Exit, ExitKind, Function, Operand};

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    let mut changed = false;
    for block in function.blocks.keys().filter({
        let id = function.id;
        move |_| id != FuncId::MAIN
    }) {
        let Some(callee) = tail_callee(function, block, globals) else { continue };
        let data = &mut function.blocks[block];
        let call = data.instrs.pop().expect("the block ends with a call");
        let args = call.op.call().expect("the block ends with a call").1.clone();
        context.remark(call.span, || "this tail call takes no stack".into());
        data.exit = Exit::leave(ExitKind::TailCall(callee, args), call.span);
        changed = true;
    }
    if changed {
        function.reorder();
    }
    changed
}

/// The function that a block calls last of all, if the caller then has nothing left to do.
pub fn tail_callee(function: &Function, block: Block, globals: &Globals) -> Option<FuncId> {
    let call = function.blocks[block].instrs.last()?;
    let (callee, args) = call.op.call()?;
    let result = returned(function, block)?;
    let is_same_kind = globals.signatures[callee].result == globals.signatures[function.id].result;
    let passes_result = result.is_none() || result == call.result().map(Operand::Temp);
    (is_same_kind && passes_result && !needs_frame(function, callee, args, globals))
        .then_some(callee)
}

/// Whether the callee's static link may point to one of the caller's frames.
pub fn needs_frame(caller: &Function, callee: FuncId, args: &[Operand], globals: &Globals) -> bool {
    globals.signatures[callee].parent.is_some_and(|parent| {
        caller.frames.values().any(|frame| frame.owner == parent)
            && !caller.params.iter().any(|&param| args[0] == param.into())
    })
}

/// What the function returns, if it does nothing else after this block.
pub fn returned(function: &Function, block: Block) -> Option<Option<Operand>> {
    let mut path = Vec::new();
    let mut exit = &function.blocks[block].exit;
    let mut at = block;
    while let ExitKind::Jump = exit.kind {
        let edge = &exit.edges[0];
        let next = Some(&function.blocks[edge.to])
            .filter(|next| next.instrs.is_empty() && edge.to > at)?;
        path.push((&next.phis, &edge.args));
        (at, exit) = (edge.to, &next.exit);
    }
    let ExitKind::Return(value) = exit.kind else { return None };
    Some(value.map(|value| {
        path.iter().rev().fold(value, |value, (phis, args)| {
            phis.iter().position(|&phi| value == phi.into()).map_or(value, |index| args[index])
        })
    }))
}
