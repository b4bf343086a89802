//! Puts the backtracking search to work on an interference graph.
//!
//! The search sees the graph before any coalescing, and only its general registers.

use std::fmt;

use super::backtracking::{self, Bounds, Colour, Colours, Constraints, Outcome, Problem};
use super::{Colouring, Graph, Palette, allocate_with, colour};
use crate::codegen::{Function, Instruction, Reg, RegSet};
use crate::ir::{Kind, Temp, Temps};
use crate::tac::Table;

/// Allocates as the heuristic does, but searches for a colouring before each spill.
pub fn allocate<I: Instruction>(function: &mut Function<I>, palette: &Palette) {
    allocate_with(function, palette, |function, graph| {
        let mut colouring = colour(graph, palette, |_| {});
        Instance::new(graph, &function.temps, palette).improve(&mut colouring);
        colouring
    });
}

/// A graph as the search takes it.
pub struct Instance {
    /// The temp of each node, and the register of each colour, the cheapest to use first.
    pub temps: Vec<Temp>,
    pub registers: Vec<Reg>,
    pub problem: Problem,
}

impl Instance {
    pub fn new(graph: &Graph, all_temps: &Temps, palette: &Palette) -> Self {
        let general = palette.class(Kind::Int);
        let registers = palette.registers.general.iter().copied();
        let registers: Vec<Reg> = registers.filter(|&reg| general.contains(reg)).collect();
        let colours = |set: RegSet| -> Colours {
            registers
                .iter()
                .zip(0..)
                .map(|(&reg, colour)| Colours::from(set.contains(reg)) << colour)
                .sum()
        };
        let temps: Vec<Temp> =
            graph.temps().filter(|&t| all_temps[t].kind != Kind::Vector).collect();
        let mut numbers: Table<Temp, Option<usize>> = vec![None; graph.nodes.len()].into();
        temps.iter().enumerate().for_each(|(node, &temp)| numbers[temp] = Some(node));
        let constraints = |&temp: &Temp| Constraints {
            neighbours: graph.neighbours(temp).iter().filter_map(|&other| numbers[other]).collect(),
            forbidden: colours(general - graph.nodes[temp].allowed),
            ..Constraints::default()
        };
        let mut nodes: Vec<Constraints> = temps.iter().map(constraints).collect();
        for copy in &graph.moves {
            let Some(node) = numbers[copy.temp] else { continue };
            nodes[node].preferred |= colours(copy.other.into());
            if let Some(other) = copy.other.temp().and_then(|other| numbers[other]) {
                nodes[node].partners.push(other);
                nodes[other].partners.push(node);
            }
        }
        let problem = Problem { palette: colours(general), nodes };
        Self { temps, registers, problem }
    }

    /// Replaces a colouring that spills by one that does not, if the search finds one.
    pub fn improve(&self, colouring: &mut Colouring) {
        if self.used(colouring).is_none()
            && let Outcome::Coloured(colours) = self.search(u32::MAX, &mut |_| ())
        {
            for (&temp, colour) in self.temps.iter().zip(colours) {
                colouring[temp] = Some(self.registers[usize::from(colour)]);
            }
        }
    }

    pub fn search(&self, limit: u32, watch: &mut dyn FnMut(backtracking::Step)) -> Outcome {
        self.problem.colour(limit, self.problem.budget(), watch)
    }

    pub fn colour_of(&self, reg: Reg) -> Option<Colour> {
        self.registers.iter().position(|&other| other == reg).map(|colour| colour as Colour)
    }

    /// How many registers a colouring uses, unless it spills.
    fn used(&self, colouring: &Colouring) -> Option<u32> {
        let used: Option<RegSet> = self.temps.iter().map(|&temp| colouring[temp]).collect();
        used.map(|used| used.len() as u32)
    }

    /// Sets the heuristic's colouring against the best. `search` is [`Self::search`] with a limit.
    pub fn compare(&self, heuristic: &Colouring, mut search: impl FnMut(u32) -> Outcome) -> Report {
        let (available, used) = (self.registers.len() as u32, self.used(heuristic));
        let enough = match used {
            Some(used) => Ok(used),
            None => match search(available) {
                Outcome::Coloured(colours) => Ok(backtracking::count_distinct(colours)),
                Outcome::Impossible => Err(Fewest::TooMany),
                Outcome::OutOfSteps => Err(Fewest::Unknown),
            },
        };
        let fewest = enough.map(|enough| Fewest::Within(self.problem.fewest(enough, search)));
        Report { available, used, fewest: fewest.unwrap_or_else(|failure| failure) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report {
    pub available: u32,
    /// By the heuristic, unless it spills.
    pub used: Option<u32>,
    pub fewest: Fewest,
}

/// How few registers would do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fewest {
    Within(Bounds),
    TooMany,
    /// The search could not tell whether there are enough.
    Unknown,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let available = self.available;
        match self.used {
            Some(used) => write!(out, "the heuristic uses {used} of {available} registers; ")?,
            None => write!(out, "the heuristic spills with {available} registers; ")?,
        }
        match self.fewest {
            Fewest::Within(Bounds { at_least, at_most }) if at_least == at_most => {
                write!(out, "the fewest possible is {at_most}")
            }
            Fewest::Within(Bounds { at_least, at_most }) => {
                write!(out, "the fewest possible is from {at_least} to {at_most}")
            }
            Fewest::TooMany => write!(out, "no colouring exists"),
            Fewest::Unknown => write!(out, "the search ran out of steps"),
        }
    }
}
