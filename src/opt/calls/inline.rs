//! Inline expansion (section 15.4) of small functions, and of those that have only one call.
//!
//! Small ones go bottom-up, each tidied before it is measured. The others go top-down, so that
//! each body is copied once. A recursive function goes only into its one caller, if that is another.

use cranelift_entity::EntityRef;

use super::splice::{Depth, inline_calls};
use crate::ir::FuncId;
use crate::opt::analysis::CallGraph;
use crate::opt::{Context, each_function, passes};
use crate::tac::{Function, Loops, Operand, Program, Table};

/// Sizes in instructions.
struct Limits {
    /// A callee this small is inlined anywhere.
    anywhere: usize,
    /// One this small is inlined in a loop or a recursive function.
    when_hot: usize,
    /// A caller stops growing here, or at twice its own size, except by callees no bigger than a call.
    caller: usize,
}

const FAST: Limits = Limits { anywhere: 14, when_hot: 70, caller: 1200 };
const SMALL: Limits = Limits { anywhere: 5, when_hot: 24, caller: 300 };

pub fn run(program: &mut Program, context: &mut Context) {
    small_functions(program, context);
    single_calls(program, context);
    drop_unreachable(program);
}

pub fn drop_unreachable(program: &mut Program) -> CallGraph {
    let graph = CallGraph::new(program);
    let unreachable = program.functions.iter_mut().filter(|f| graph.component[f.id].is_none());
    unreachable.for_each(|function| function.blocks.clear());
    graph
}

fn take(program: &mut Program, id: FuncId) -> Function {
    let empty = Function::new(id, Vec::new(), Default::default());
    std::mem::replace(&mut program.functions[id.index()], empty)
}

fn put_back(program: &mut Program, function: Function) {
    let position = function.id.index();
    program.functions[position] = function;
}

fn small_functions(program: &mut Program, context: &Context) {
    let limits = if context.options.small_code { SMALL } else { FAST };
    let graph = CallGraph::new(program);
    let is_called_often = called_often(program, &graph);
    let mut sizes: Table<FuncId, usize> = vec![usize::MAX; program.functions.len()].into();
    for layer in graph.layers() {
        let calls_small =
            |&id: &FuncId| graph.callees[id].iter().any(|&to| sizes[to] <= limits.when_hot);
        let callers = layer.iter().copied().filter(calls_small);
        let mut callers: Vec<Function> = callers.map(|id| take(program, id)).collect();
        each_function(&mut callers, |caller| {
            let loops = Loops::new(caller, &caller.predecessors());
            let (mut size, is_called_often) = (caller.size(), is_called_often[caller.id]);
            let most = limits.caller.max(2 * size);
            let choose = |block, callee: FuncId, args: &[Operand]| {
                let is_hot = loops.depth(block) > 0 || is_called_often;
                let limit = if is_hot { limits.when_hot } else { limits.anywhere };
                let is_free = sizes[callee] <= args.len() + 2;
                (is_free || sizes[callee] <= limit && size + sizes[callee] <= most).then(|| {
                    size += sizes[callee];
                    program.function(callee)
                })
            };
            let changed = inline_calls(caller, &program.globals, context, Depth::Once, choose);
            if changed && size <= 3 * limits.when_hot {
                passes::tidy(caller, &program.globals, context);
            }
        });
        callers.into_iter().for_each(|caller| put_back(program, caller));
        for id in layer.into_iter().filter(|&id| !graph.is_recursive(id)) {
            sizes[id] = program.function(id).size();
        }
    }
}

/// Whether each function is recursive, or has a chain of calls to it from a loop or from one that is.
fn called_often(program: &Program, graph: &CallGraph) -> Table<FuncId, bool> {
    let mut often: Table<FuncId, bool> = vec![false; program.functions.len()].into();
    for &id in graph.bottom_up.iter().rev().filter(|&&id| !graph.callees[id].is_empty()) {
        let function = program.function(id);
        if often[id] || graph.is_recursive(id) {
            graph.callees[id].iter().chain([&id]).for_each(|&callee| often[callee] = true);
        } else if function.has_loops() {
            let loops = Loops::new(function, &function.predecessors());
            let hot = function.blocks.iter().filter(|&(block, _)| loops.depth(block) > 0);
            let calls = hot.flat_map(|(_, data)| &data.instrs).filter_map(|instr| instr.op.call());
            calls.for_each(|(callee, _)| often[callee] = true);
        }
    }
    often
}

fn single_calls(program: &mut Program, context: &Context) {
    let graph = drop_unreachable(program);
    let mut calls: Table<FuncId, u32> = vec![0; program.functions.len()].into();
    graph
        .bottom_up
        .iter()
        .flat_map(|&id| &graph.callees[id])
        .for_each(|&callee| calls[callee] += 1);
    for &id in graph.bottom_up.iter().rev() {
        if calls[id] == 0 && id != FuncId::MAIN {
            continue;
        }
        let mut caller = take(program, id);
        let mut size = caller.size();
        let choose = |_, callee: FuncId, _: &[Operand]| {
            let body =
                Some(program.function(callee)).filter(|_| calls[callee] == 1 && callee != id)?;
            // Many middling functions compile faster, and get better registers, than one huge one.
            (size + body.size() <= FAST.caller).then(|| {
                (size, calls[callee]) = (size + body.size(), 0);
                body
            })
        };
        inline_calls(&mut caller, &program.globals, context, Depth::Nested, choose);
        put_back(program, caller);
    }
}
