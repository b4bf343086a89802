//! Records one round of the register allocator: live ranges, the graph, and how it was coloured.

use super::model::{self, Action, GraphNode, Line, Round, Search};
use crate::codegen::{Function, Instruction, Reg};
use crate::ir::Temp;
use crate::regalloc::backtracking::{self, Colours, Outcome};
use crate::regalloc::exact::Instance;
use crate::regalloc::{Colouring, Graph, LiveSet, Liveness, Step};
use crate::tac::Table;

/// A search may take many more steps than anyone would watch.
const MOST_STEPS: usize = 3000;

/// What the allocator had, and what it did.
pub struct Seen<'a, I> {
    pub function: &'a Function<I>,
    pub graph: &'a Graph,
    pub instance: &'a Instance,
    pub steps: Vec<Step>,
    pub heuristic: &'a Colouring,
    /// The colouring that the compiler goes on with.
    pub chosen: &'a Colouring,
}

impl<I: Instruction> Seen<'_, I> {
    /// `lines` has each block's label and instructions. A graph of more than `most_nodes` is left out.
    pub fn record(
        self,
        lines: Vec<Line>,
        name: impl Fn(Temp) -> String,
        most_nodes: usize,
    ) -> Round {
        let Instance { temps, problem, .. } = self.instance;
        let mut numbers: Table<Temp, Option<usize>> = vec![None; self.graph.nodes.len()].into();
        temps.iter().enumerate().for_each(|(node, &temp)| numbers[temp] = Some(node));
        let mut spans = vec![None; temps.len()];
        for line in self.function.lines() {
            line.instr().regs(|reg, _| {
                let Some(node) = reg.temp().and_then(|temp| numbers[temp]) else { return };
                spans[node] = spans[node].or(model::known(line.span));
            });
        }
        let list =
            |set: Colours| (0..Colours::BITS as u8).filter(|bit| set >> bit & 1 == 1).collect();
        let nodes =
            temps.iter().zip(&problem.nodes).zip(spans).map(|((&temp, node), span)| GraphNode {
                name: name(temp),
                span,
                allowed: list(problem.palette & !node.forbidden),
                preferred: list(node.preferred),
                cost: self.graph.nodes[temp].cost,
                colour: self.chosen[temp].and_then(|reg| self.instance.colour_of(reg)),
            });
        let (graph, report) = (temps.len() <= most_nodes).then(|| self.graph(&numbers)).unzip();
        Round {
            live: self.live(&numbers),
            lines,
            nodes: nodes.collect(),
            graph,
            report: report.unwrap_or_default(),
        }
    }

    /// What is live after each label and each instruction.
    fn live(&self, numbers: &Table<Temp, Option<usize>>) -> Vec<Vec<usize>> {
        let liveness = Liveness::new(self.function);
        let mut live = LiveSet::new(self.function.temps.len());
        let snapshot = |live: &LiveSet| {
            let mut nodes: Vec<usize> =
                live.temps().iter().filter_map(|&temp| numbers[temp]).collect();
            nodes.sort_unstable();
            nodes
        };
        let mut rows = Vec::new();
        for &block in self.function.order.iter().rev() {
            live.reset(&liveness.live_out[block]);
            rows.push(snapshot(&live));
            for line in self.function.blocks[block].lines.iter().rev() {
                live.step_back(line);
                rows.push(snapshot(&live));
            }
        }
        rows.reverse();
        rows
    }

    fn graph(&self, numbers: &Table<Temp, Option<usize>>) -> (model::Graph, String) {
        let pairs = |others: fn(&backtracking::Constraints) -> &Vec<usize>| {
            let nodes = self.instance.problem.nodes.iter().enumerate();
            let pairs = nodes.flat_map(|(a, node)| others(node).iter().map(move |&b| (a, b)));
            let mut pairs: Vec<_> = pairs.filter(|(a, b)| a < b).collect();
            pairs.sort_unstable();
            pairs.dedup();
            pairs
        };
        let colour = |reg: Reg| self.instance.colour_of(reg).map(usize::from);
        let step = |step: &Step| {
            let (action, temp, operand) = match *step {
                Step::Simplify(temp) => (Action::Simplify, temp, None),
                Step::Coalesce(temp, into) => match into.temp() {
                    Some(into) => (Action::Coalesce, temp, numbers[into]),
                    None => (Action::Precolour, temp, colour(into)),
                },
                Step::Freeze(temp) => (Action::Freeze, temp, None),
                Step::PotentialSpill(temp) => (Action::Spill, temp, None),
                Step::Select(temp, reg) => (Action::Select, temp, reg.and_then(colour)),
            };
            Some((action, numbers[temp]?, operand))
        };
        let mut searches = Vec::new();
        let report = self.instance.compare(self.heuristic, |limit| {
            let (outcome, search) = search(self.instance, limit);
            searches.push(search);
            outcome
        });
        let (edges, moves) = (pairs(|node| &node.neighbours), pairs(|node| &node.partners));
        let steps = self.steps.iter().filter_map(step).collect();
        (model::Graph { edges, moves, steps, searches }, format!("Here {report}."))
    }
}

fn search(instance: &Instance, limit: u32) -> (Outcome, Search) {
    use backtracking::Step;
    let (mut steps, mut omitted) = (Vec::new(), 0);
    let outcome = instance.search(limit, &mut |step| match step {
        _ if steps.len() == MOST_STEPS => omitted += 1,
        Step::SetAside(node) => steps.push((Action::Aside, node, None)),
        Step::Try(node, colour) => steps.push((Action::Try, node, Some(colour.into()))),
        Step::DeadEnd(node) => steps.push((Action::Dead, node, None)),
        Step::Undo(node) => steps.push((Action::Undo, node, None)),
        Step::Finish(node, colour) => steps.push((Action::Finish, node, Some(colour.into()))),
    });
    let verdict = match outcome {
        Outcome::Coloured(_) => "coloured",
        Outcome::Impossible => "impossible",
        Outcome::OutOfSteps => "undecided",
    };
    (outcome, Search { limit, outcome: verdict, steps, omitted })
}
