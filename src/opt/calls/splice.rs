//! Puts a copy of a function's body in place of a call of it.

use cranelift_entity::EntityRef;

use crate::ir::{FrameId, FuncId, Globals, Name, Temp};
use crate::opt::Context;
use crate::tac::{Block, BlockData, Edge, Exit, ExitKind, Function, Instr, Op, Operand};

/// Whether the calls in an inlined body are offered for inlining in their turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Once,
    Nested,
}

/// Offers each call to `choose`, with its block, and inlines the bodies that it returns.
pub fn inline_calls<'b>(
    caller: &mut Function,
    globals: &Globals,
    context: &Context,
    depth: Depth,
    mut choose: impl FnMut(Block, FuncId, &[Operand]) -> Option<&'b Function>,
) -> bool {
    let (original, mut changed) = (caller.blocks.len(), false);
    let mut block = Block::ENTRY;
    while block.index() < if depth == Depth::Once { original } else { caller.blocks.len() } {
        let mut current = block;
        let has_calls = caller.blocks[block].instrs.iter().any(|instr| instr.op.call().is_some());
        let instrs = has_calls.then(|| std::mem::take(&mut caller.blocks[block].instrs));
        for instr in instrs.unwrap_or_default() {
            let Some(body) = instr.op.call().and_then(|(id, args)| choose(block, id, args)) else {
                caller.blocks[current].instrs.push(instr);
                continue;
            };
            context.remark(instr.span, || {
                format!("`{}` is inlined", globals.signatures[body.id].label)
            });
            (current, changed) = (splice(caller, current, &instr, body, depth), true);
        }
        block = Block::new(block.index() + 1);
    }
    if changed {
        caller.reorder();
        caller.is_tidy = false;
    }
    changed
}

/// Ends `block` with the body. Returns the block that carries on, which has the exit.
fn splice(
    caller: &mut Function,
    block: Block,
    call: &Instr,
    body: &Function,
    depth: Depth,
) -> Block {
    let (temps, frames) = (caller.temps.len(), caller.frames.len());
    caller.temps.extend(body.temps.values().copied());
    caller.frames.extend(body.frames.values().copied());
    let rename = |temp: Temp| Temp::new(temps + temp.index());
    let adopt = |operand: &mut Operand| match operand {
        Operand::Temp(temp) => *temp = rename(*temp),
        Operand::Name(Name::Frame(frame)) => *frame = FrameId::new(frames + frame.index()),
        _ => {}
    };
    let adopt_all = |instrs: &mut [Instr]| {
        for instr in instrs {
            instr.dst = instr.result().map(rename).into();
            instr.op.operands_mut(adopt);
        }
    };
    let (_, args) = call.op.call().expect("only calls are inlined");
    let copy = |dst: Temp, value: Operand| Instr::new(dst, Op::Copy(value), call.span);
    let instrs = &mut caller.blocks[block].instrs;
    instrs.extend(body.params.iter().zip(args).map(|(&param, &arg)| copy(rename(param), arg)));

    // Most small bodies are one block, which can go straight in if its calls need no second look.
    let first = &body.blocks[Block::ENTRY];
    if let (&ExitKind::Return(mut value), Depth::Once) = (&first.exit.kind, depth) {
        let start = instrs.len();
        instrs.extend_from_slice(&first.instrs);
        adopt_all(&mut instrs[start..]);
        value.iter_mut().for_each(adopt);
        instrs.extend(call.result().zip(value).map(|(dst, value)| copy(dst, value)));
        return block;
    }

    let entry = caller.blocks.next_key();
    let after = Block::new(entry.index() + body.blocks.len());
    let exit =
        std::mem::replace(&mut caller.blocks[block].exit, Exit::jump(entry.into(), call.span));
    for data in body.blocks.values() {
        let mut data = data.clone();
        data.phis.iter_mut().for_each(|phi| *phi = rename(*phi));
        adopt_all(&mut data.instrs);
        data.exit.operands_mut(adopt);
        data.exit
            .edges
            .iter_mut()
            .for_each(|edge| edge.to = Block::new(entry.index() + edge.to.index()));
        if let ExitKind::Return(value) = data.exit.kind {
            let args = value.filter(|_| call.dst.is_some()).into_iter().collect();
            data.exit = Exit::jump(Edge { to: after, args }, call.span);
        }
        caller.blocks.push(data);
    }
    caller.blocks.push(BlockData {
        phis: call.result().into_iter().collect(),
        exit,
        ..BlockData::default()
    })
}
