//! Records a back end's work on one function, from traces to finished assembly.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::model::{Line, Machine};
use super::rounds::Seen;
use super::{code, tiles};
use crate::codegen::{self, Allocator, Function, Instruction, Printed, Target};
use crate::ir::Globals;
use crate::pipeline::Options;
use crate::regalloc::exact::Instance;
use crate::regalloc::{self, Palette};
use crate::tac::{self, Block, Program};

/// One record for each function of the program.
pub fn record(
    target: &impl Target,
    program: &Program,
    options: &Options,
    most_nodes: usize,
) -> Vec<Machine> {
    let recorder = Recorder { target, globals: &program.globals, options, most_nodes };
    program.functions.iter().map(|function| recorder.record(function)).collect()
}

struct Recorder<'a, T> {
    target: &'a T,
    globals: &'a Globals,
    options: &'a Options,
    most_nodes: usize,
}

impl<T: Target> Recorder<'_, T> {
    fn record(&self, function: &tac::Function) -> Machine {
        let mut code = self.target.munch(function);
        let selected = code.order.iter().map(|&block| {
            let roots = code.blocks[block].lines.iter().map(|line| line.root);
            (block, roots.zip(self.instructions(&code, block)).collect())
        });
        let mut machine = Machine {
            traces: code::lines(self.globals, function, code.order.iter().copied()),
            tiles: tiles::record(self.globals, function, selected.collect()),
            ..Machine::default()
        };
        self.allocate(&mut code, &mut machine);
        machine.assembly = self.assembly(function, &machine);
        machine
    }

    fn instructions(&self, code: &Function<T::Instr>, block: Block) -> impl Iterator<Item = Line> {
        code.blocks[block].lines.iter().map(move |selected| {
            let mut text = String::new();
            self.target.show(code, block, selected.instr(), &mut text);
            let mut line = Line::new(text, selected.span);
            selected.instr().regs(|reg, role| {
                let name = reg.temp().map(|temp| self.globals.show_temp(&code.temps, temp));
                line.defines = line.defines.take().or(name.clone().filter(|_| role.writes()));
                line.values.extend(name);
            });
            line
        })
    }

    fn allocate(&self, code: &mut Function<T::Instr>, machine: &mut Machine) {
        let palette = Palette::new(self.target.registers(), &self.options.for_back_end());
        let register = |reg: codegen::Reg| palette.registers.names[usize::from(reg.number())];
        regalloc::allocate_with(code, &palette, |function, graph| {
            let mut steps = Vec::new();
            let heuristic = &regalloc::colour(graph, &palette, |step| steps.push(step));
            let instance = &Instance::new(graph, &function.temps, &palette);
            let mut chosen = heuristic.clone();
            if self.options.allocator == Allocator::Backtracking {
                instance.improve(&mut chosen);
            }
            let name = |temp| self.globals.show_temp(&function.temps, temp);
            let home = |temp| (name(temp), chosen[temp].map(register));
            machine.homes.extend(graph.temps().map(home));
            machine.registers = instance.registers.iter().copied().map(register).collect();
            let lines = function.order.iter().flat_map(|&block| {
                [Line::label(block)].into_iter().chain(self.instructions(function, block))
            });
            let seen = Seen { function, graph, instance, steps, heuristic, chosen: &chosen };
            machine.rounds.push(seen.record(lines.collect(), name, self.most_nodes));
            chosen
        });
    }

    /// Finished code has no temps. An instruction is given those of its piece of the source that
    /// live in registers that it names.
    fn assembly(&self, function: &tac::Function, machine: &Machine) -> Vec<Line> {
        let mut mentioned: FxHashMap<_, BTreeMap<&str, &str>> = FxHashMap::default();
        for line in machine.rounds.last().into_iter().flat_map(|round| &round.lines) {
            let homes = line.values.iter().filter_map(|name| Some((&**name, machine.homes[name]?)));
            mentioned.entry(line.span).or_default().extend(homes);
        }
        let names = self.target.registers().names;
        let line = |Printed { text, span, registers }| {
            if let Some(label) = text.strip_suffix(':') {
                return Line::label(label);
            }
            let line = Line::new(text.replace('\t', " "), span);
            let is_named =
                |home| registers.iter().any(|reg| names[usize::from(reg.number())] == home);
            let candidates = mentioned.get(&line.span).into_iter().flatten();
            let values =
                candidates.filter(|&(_, &home)| is_named(home)).map(|(&name, _)| name.into());
            Line { values: values.collect(), ..line }
        };
        self.target.finished(function).into_iter().map(line).collect()
    }
}
