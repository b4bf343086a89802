//! Listings of the stages from instruction selection to colouring, for one function.

use std::fmt::Write;

use super::exact::Instance;
use super::{Graph, LiveSet, Liveness, Palette, Spiller, allocate_with, colour, spill_crowd};
use crate::codegen::{Allocator, Function, Location, Reg, RegSet, Target};
use crate::ir::{Globals, Temp, Temps};
use crate::tac::Block;

pub struct Listing<'a, T> {
    pub target: &'a T,
    pub globals: &'a Globals,
    pub palette: Palette,
}

impl<T: Target> Listing<'_, T> {
    pub fn instructions(&self, function: &Function<T::Instr>) -> String {
        let mut out = self.heading(function);
        self.blocks(function, |_| Vec::new(), &mut out);
        out
    }

    /// Each label and instruction, with what is live after it.
    pub fn liveness(&self, mut function: Function<T::Instr>) -> String {
        let (mut out, function) = (self.uncrowded(&mut function), &function);
        let liveness = Liveness::new(function);
        let mut live = LiveSet::new(function.temps.len());
        let note = |live: &LiveSet| {
            let mut temps = live.temps().to_vec();
            temps.sort_unstable();
            let regs = temps.into_iter().map(Reg::from).chain(live.machine.iter());
            format!("live:{}", self.list(&function.temps, regs))
        };
        let notes = |block| {
            live.reset(&liveness.live_out[block]);
            let mut notes = vec![note(&live)];
            for line in function.blocks[block].lines.iter().rev() {
                live.step_back(line);
                notes.push(note(&live));
            }
            notes
        };
        self.blocks(function, notes, &mut out);
        out
    }

    pub fn interference(&self, mut function: Function<T::Instr>) -> String {
        let (mut out, function) = (self.uncrowded(&mut function), &function);
        let graph = Graph::new(function, &Liveness::new(function), &self.palette, &[]);
        let temps = &function.temps;
        for temp in graph.temps() {
            let machine: RegSet = self.palette.class(temps[temp].kind) - graph.nodes[temp].allowed;
            let others = graph.neighbours(temp).iter().map(|&other| other.into());
            let others = self.list(temps, others.chain(machine.iter()));
            let _ = writeln!(out, "    {}:{others}", self.name(temps, temp.into()));
        }
        out += if graph.moves.is_empty() { "" } else { "moves\n" };
        for copy in &graph.moves {
            let (a, b) = (self.name(temps, copy.temp.into()), self.name(temps, copy.other));
            let _ = writeln!(out, "    {a} <-> {b}");
        }
        out
    }

    /// What each round spills, the register of each temp in the last, and the code that results.
    /// Each round opens with how the heuristic compares with an exact search.
    pub fn colouring(&self, mut function: Function<T::Instr>, allocator: Allocator) -> String {
        let (mut out, mut round) = (self.heading(&function), 0);
        allocate_with(&mut function, &self.palette, |function, graph| {
            let mut colouring = colour(graph, &self.palette, |_| {});
            let temps = &function.temps;
            let instance = Instance::new(graph, temps, &self.palette);
            let report = instance.compare(&colouring, |limit| instance.search(limit, &mut |_| ()));
            if allocator == Allocator::Backtracking {
                instance.improve(&mut colouring);
            }
            let spilled: Vec<Temp> =
                graph.temps().filter(|&temp| colouring[temp].is_none()).collect();
            round += 1;
            let _ = writeln!(out, "round {round}: {report}");
            if !spilled.is_empty() {
                let spilled = self.list(temps, spilled.into_iter().map(Reg::from));
                let _ = writeln!(out, "round {round} spills{spilled}");
                return colouring;
            }
            let used: RegSet = graph.temps().filter_map(|temp| colouring[temp]).collect();
            let _ = writeln!(out, "round {round} colours with {} of the registers", used.len());
            for reg in used.iter() {
                let holds =
                    graph.temps().filter(|&temp| colouring[temp] == Some(reg)).map(Reg::from);
                let _ = writeln!(out, "    {}:{}", self.name(temps, reg), self.list(temps, holds));
            }
            colouring
        });
        self.blocks(&function, |_| Vec::new(), &mut out);
        out
    }

    fn heading(&self, function: &Function<T::Instr>) -> String {
        format!("function {}\n", self.globals.signatures[function.id].label)
    }

    /// Spills what the allocator spills before its first round, and gives a heading that says so.
    fn uncrowded(&self, function: &mut Function<T::Instr>) -> String {
        let mut heading = self.heading(function);
        let spilled = spill_crowd(function, &mut Spiller::default());
        if spilled > 0 {
            let _ = writeln!(
                heading,
                "# too much is live at once, so {spilled} temps are spilled first"
            );
        }
        heading
    }

    /// `notes` gives a block's comments from its last instruction back to its label, or none.
    fn blocks(
        &self,
        function: &Function<T::Instr>,
        mut notes: impl FnMut(Block) -> Vec<String>,
        out: &mut String,
    ) {
        for (position, &block) in function.order.iter().enumerate() {
            let (data, mut notes) = (&function.blocks[block], notes(block));
            let instrs = data.lines.iter().map(|line| {
                let mut text = String::from("    ");
                self.target.show(function, block, line.instr(), &mut text);
                text.replace('\t', " ")
            });
            for text in [format!("{block}:")].into_iter().chain(instrs) {
                let _ = match notes.pop() {
                    Some(note) => writeln!(out, "{text:40} # {note}"),
                    None => writeln!(out, "{text}"),
                };
            }
            match data.successors[..] {
                [next] if function.order.get(position + 1) != Some(&next) => {
                    let _ = writeln!(out, "    goto {next}");
                }
                _ => {}
            }
        }
    }

    pub fn name(&self, temps: &Temps, reg: Reg) -> String {
        match reg.location() {
            Location::Machine(number) => self.palette.registers.names[usize::from(number)].into(),
            Location::Temp(temp) => self.globals.show_temp(temps, temp),
            Location::Slot(slot) => slot.to_string(),
        }
    }

    /// Each name with a space before it.
    fn list(&self, temps: &Temps, regs: impl Iterator<Item = Reg>) -> String {
        let mut list = String::new();
        for reg in regs {
            let _ = match reg.temp() {
                Some(temp) => write!(list, " {}", self.globals.temp_name(temps, temp)),
                None => write!(list, " {}", self.name(temps, reg)),
            };
        }
        list
    }
}
