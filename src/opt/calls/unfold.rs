//! Inlines a small recursive function into itself, and tests base cases where they are called.
//! Most calls in a recursion are leaves of its tree, and these then cost no call at all.

use super::splice::{Depth, inline_calls};
use crate::ir::{Callee, FuncId, Globals};
use crate::opt::analysis::CallGraph;
use crate::opt::{Context, each_function};
use crate::tac::{Block, BlockData, EdgeId, Exit, ExitKind, Function, Instr, Op, Program, Table};

/// A function unfolds for as long as it stays within this many instructions.
const MOST_UNFOLDED: usize = 130;
const MOST_UNFOLDINGS: usize = 3;
/// In a function bigger than this, the calls are a small part of the cost.
const MOST_BODY: usize = 30;
/// The most instructions in a base case and its test.
const MOST_BASE: usize = 10;
/// A function takes no more copies of base cases than this.
const MOST_COPIES: usize = 32;

pub fn into_itself(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    let id = function.id;
    let calls = |function: &Function| {
        function.instrs().filter(|instr| instr.op.call().is_some_and(|call| call.0 == id)).count()
    };
    let fits = |function: &Function, body: usize| {
        (1..=MOST_UNFOLDED.saturating_sub(function.size()) / body).contains(&calls(function))
    };
    if context.options.small_code || function.size() > MOST_BODY || !fits(function, function.size())
    {
        return false;
    }
    let body = function.clone();
    for _ in 0..MOST_UNFOLDINGS {
        if fits(function, body.size()) {
            inline_calls(function, globals, context, Depth::Once, |_, to, _| {
                (to == id).then_some(&body)
            });
        }
    }
    true
}

pub fn base_cases(program: &mut Program, context: &mut Context) {
    let graph = CallGraph::new(program);
    let stub = |function: &Function| {
        graph.is_recursive(function.id).then(|| stub(function, &program.globals))?
    };
    let stubs: Table<FuncId, Option<Function>> = program.functions.iter().map(stub).collect();
    let Program { globals, functions } = program;
    each_function(functions, |caller| {
        let (id, mut room) = (caller.id, if context.options.small_code { 4 } else { MOST_COPIES });
        inline_calls(caller, globals, context, Depth::Once, |_, callee, _| {
            let stub = stubs[callee]
                .as_ref()
                .filter(|_| graph.component[callee] == graph.component[id])?;
            room = room.checked_sub(1)?;
            Some(stub)
        });
    });
}

/// A function that does the same as this one: its base case in line, and the rest by calling it.
fn stub(function: &Function, globals: &Globals) -> Option<Function> {
    let entry = function.blocks.get(Block::ENTRY)?;
    let is_repeatable = |instr: &Instr| {
        matches!(instr.op, Op::Binary(..) | Op::Select(..) | Op::Load(_) | Op::Check(..))
    };
    if !matches!(entry.exit.kind, ExitKind::Branch(_)) || !entry.instrs.iter().all(is_repeatable) {
        return None;
    }
    [0, 1].into_iter().find_map(|index| {
        let (mut stub, span) = (function.clone(), entry.exit.span);
        let result = globals.signatures[stub.id].result.map(|kind| stub.new_temp(kind));
        let call =
            Op::Call(Callee::Function(stub.id), stub.params.iter().map(|&p| p.into()).collect());
        let rest = stub.blocks.push(BlockData {
            instrs: vec![Instr { dst: result.into(), ..Instr::effect(call, span) }],
            exit: Exit::leave(ExitKind::Return(result.map(Into::into)), span),
            ..BlockData::default()
        });
        *stub.edge_mut(EdgeId { from: Block::ENTRY, index }) = rest.into();
        stub.reorder();
        let calls = stub.instrs().filter(|instr| instr.op.call().is_some()).count();
        (calls == 1 && stub.size() <= MOST_BASE + 2).then_some(stub)
    })
}
