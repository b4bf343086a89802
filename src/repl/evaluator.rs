//! Compiles each accepted entry by itself, links it to those before it, and runs it.

use std::io;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::console::Console;
use super::{NAME, value};
use crate::ir::Globals;
use crate::jit::{Ending, Machine, Stream, Surroundings, polls};
use crate::pipeline::{self, Options};
use crate::semant::{Analysis, Entry};
use crate::source::Source;
use crate::syntax::ast::{Dec, Exp, Symbol, VarId};
use crate::target::x86_64::X86;
use crate::translate::{TopLevel, Translation};
use crate::tree::Nodes;

pub struct Evaluator<'a> {
    options: &'a Options,
    top_level: TopLevel,
    globals: Globals,
    machine: Machine,
    /// The variable that each name at the top level stands for.
    variables: FxHashMap<Symbol, VarId>,
}

impl<'a> Evaluator<'a> {
    pub fn new(options: &'a Options, interactive: bool) -> Result<Self> {
        let (top_level, globals) = TopLevel::new(options.for_translation());
        let machine =
            Machine::open(NAME, &options.for_back_end(), top_level.interrupted, interactive)?;
        Ok(Self { options, top_level, globals, machine, variables: FxHashMap::default() })
    }

    pub fn run(
        &mut self,
        entry: Entry,
        analysis: &Analysis,
        source: &Source,
        console: &mut Console,
    ) -> Result<Ending> {
        // The globals travel with the entry and come back, since a copy would grow with the session.
        let stand_in = Globals::new(self.globals.word);
        let (nodes, globals) = (Nodes::default(), std::mem::replace(&mut self.globals, stand_in));
        let translation = self.top_level.translate(&nodes, entry, analysis, globals);
        let mut program = pipeline::canonicalise(translation, self.options);
        pipeline::refine(&mut program, self.options);
        for function in &mut program.functions {
            polls::insert(function, self.top_level.interrupted);
        }
        let target =
            X86::new(&program.globals, &program.functions, source, self.options.for_back_end());
        let ending =
            self.machine.run(&target, program.functions, &mut Around { console, source })?;
        self.globals = program.globals;
        self.release_unreachable(entry.decs, ending, analysis);
        Ok(ending)
    }

    /// An entry's trees, leaving no trace in the session.
    pub fn preview<'t>(
        &self,
        nodes: &'t Nodes<'t>,
        entry: Entry,
        analysis: &Analysis,
    ) -> Translation<'t> {
        self.top_level.clone().translate(nodes, entry, analysis, self.globals.clone())
    }

    /// The line that shows the value of the expression that has just run, if it has one.
    pub fn take_result(&mut self, exp: &Exp, analysis: &Analysis) -> Option<String> {
        let ty = analysis.type_of(exp);
        let place = self.top_level.result(ty)?;
        let text = value::show(self.machine.value(place, &self.globals), ty, analysis);
        self.machine.forget(place, &self.globals);
        Some(format!("{text} : {}\n", analysis.ty(ty).name()))
    }

    /// Clears the variables that nothing can read again, so that the collector frees what they
    /// held: those of an entry that was cut short, and hidden ones that no function uses.
    fn release_unreachable(&mut self, decs: &[Dec], ending: Ending, analysis: &Analysis) {
        let mut unreachable = Vec::new();
        for dec in decs {
            match dec {
                Dec::Var(var) if ending != Ending::Returned => unreachable.push(var.id),
                Dec::Var(var) => {
                    let hidden = self.variables.insert(var.name.symbol(), var.id);
                    unreachable.extend(hidden.filter(|&id| analysis.variable(id).escape.is_none()));
                }
                Dec::Types(_) | Dec::Functions(_) => {}
            }
        }
        for place in unreachable.into_iter().filter_map(|var| self.top_level.place(var)) {
            self.machine.forget(place, &self.globals);
        }
    }
}

struct Around<'a> {
    console: &'a mut Console,
    source: &'a Source,
}

impl Surroundings for Around<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.console.read_for_entry(bytes)
    }

    fn wrote(&mut self, stream: Stream, last: u8) {
        self.console.note(stream, last);
    }

    fn locate(&mut self, line: u32) -> (&str, u32) {
        // If this fails, so will the message, and there is nobody to tell.
        let _ = self.console.finish_line(Stream::Errors);
        self.source.origin(line)
    }
}
