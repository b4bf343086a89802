//! Textual LLVM IR, from SSA form.
//!
//! Each temp, block and φ-function keeps its name, so the text reads beside `tigerc show opt`.
//! Pointers are typed (`i8*`), the one spelling that both LLVM 14 and 19 take. Nothing in it
//! depends on the processor beyond 64-bit little-endian pointers.
//!
//! It promises LLVM only what Tiger guarantees: places do not overlap, lengths never change, and
//! nothing unwinds. Arithmetic wraps and loops may be endless, so there is no `nsw`, and Tiger's
//! functions are neither `mustprogress` nor `willreturn`.

mod anchors;
mod data;
mod function;
mod instructions;
mod memory;
mod syntax;

use cranelift_entity::SecondaryMap;

use crate::codegen::Options;
use crate::ir::{Callee, FuncId, Globals};
use crate::source::Source;
use crate::support::Groups;
use crate::tac::{ExitKind, Function, Op, Program};
use crate::{parallel, stage};

/// The module for a program in SSA form that has no vectors.
pub fn module(program: &Program, source: &Source, options: Options) -> String {
    let module = Module::new(program, source, options);
    let definitions = parallel::map(program.size(), &program.functions, |function| {
        let label = &program.globals.signatures[function.id].label;
        stage::run_on("LLVM IR", label, || function::define(&module, function))
    });
    let parts =
        [data::opening(&module)].into_iter().chain(definitions).chain([data::closing(&module)]);
    parts.collect::<Vec<_>>().concat()
}

/// What writing one function needs to know of the others.
struct Module<'a> {
    program: &'a Program,
    globals: &'a Globals,
    source: &'a Source,
    options: Options,
    functions: SecondaryMap<FuncId, Option<&'a Function>>,
    /// Whether a function makes or receives a tail call, and so needs a convention that allows any.
    in_tail_call: SecondaryMap<FuncId, bool>,
    /// Whether calling a function may start a collection.
    collects: SecondaryMap<FuncId, bool>,
}

impl<'a> Module<'a> {
    fn new(program: &'a Program, source: &'a Source, options: Options) -> Self {
        let mut module = Self {
            program,
            globals: &program.globals,
            source,
            options,
            functions: SecondaryMap::new(),
            in_tail_call: SecondaryMap::new(),
            collects: SecondaryMap::new(),
        };
        let (mut calls, mut collecting) = (Vec::new(), Vec::new());
        for function in &program.functions {
            module.functions[function.id] = Some(function);
            for block in function.blocks.values() {
                if let ExitKind::TailCall(callee, _) = block.exit.kind {
                    calls.push((callee, function.id));
                    // The runtime calls the program by the C convention, and only once.
                    if function.id != FuncId::MAIN {
                        module.in_tail_call[callee] = true;
                        module.in_tail_call[function.id] = true;
                    }
                }
            }
            for instr in function.instrs() {
                match instr.op {
                    Op::Call(Callee::Function(callee), _) => calls.push((callee, function.id)),
                    _ if module.may_collect(&instr.op) => collecting.push(function.id),
                    _ => {}
                }
            }
        }
        let callers = Groups::new(program.globals.signatures.len(), calls);
        while let Some(function) = collecting.pop() {
            if !std::mem::replace(&mut module.collects[function], true) {
                collecting.extend(&callers[function]);
            }
        }
        module
    }

    fn may_collect(&self, op: &Op) -> bool {
        match *op {
            Op::New(..) => true,
            Op::Call(Callee::Runtime(function), _) => function.allocates(),
            Op::Call(Callee::Function(function), _) => self.collects[function],
            _ => false,
        }
    }

    fn function(&self, id: FuncId) -> &'a Function {
        self.functions[id].expect("the optimiser keeps every function that is called")
    }

    /// The calling convention, with a space after it.
    fn convention(&self, id: FuncId) -> &'static str {
        if self.in_tail_call[id] { "tailcc " } else { "" }
    }
}
