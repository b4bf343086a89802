//! The interference graph (section 10.1): temps that cannot share a register, and moves between
//! those that would like to.
//!
//! Machine registers are not nodes. A temp that interferes with one has it struck from the set of
//! registers that it is allowed.

use super::adjacency::{Adjacency, Edges};
use super::split::region;
use super::{LiveSet, Liveness, Palette};
use crate::codegen::{Function, Instruction, Line, Reg, RegSet};
use crate::ir::{Kind, Temp};
use crate::tac::Table;

#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    pub allowed: RegSet,
    /// Whether any instruction names it. The rest are not part of the graph.
    pub mentioned: bool,
    /// The loads and stores that spilling it would add, weighted by how often they would run.
    pub cost: f32,
    /// Nothing is defined while it is live, so spilling it would free no register.
    pub brief: bool,
    /// It is spill code already, and must have a register.
    pub pinned: bool,
}

/// A copy, in either direction, between a temp and another temp or a machine register.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub temp: Temp,
    pub other: Reg,
    pub frequency: f32,
}

pub struct Graph {
    pub nodes: Table<Temp, Node>,
    /// The most frequent first.
    pub moves: Vec<Move>,
    adjacency: Adjacency,
}

impl Graph {
    pub fn new<I: Instruction>(
        function: &Function<I>,
        liveness: &Liveness,
        palette: &Palette,
        pinned: &[Temp],
    ) -> Self {
        let is_vector = |temp: Temp| function.temps[temp].kind == Kind::Vector;
        if function.temps.keys().any(is_vector) {
            Self::with_edges(function, liveness, palette, pinned, |a, b| {
                is_vector(a) == is_vector(b)
            })
        } else {
            Self::with_edges(function, liveness, palette, pinned, |_, _| true)
        }
    }

    /// Leaves out the edges between temps that are not `rivals`.
    pub(super) fn with_edges<I: Instruction>(
        function: &Function<I>,
        liveness: &Liveness,
        palette: &Palette,
        pinned: &[Temp],
        rivals: impl Fn(Temp, Temp) -> bool,
    ) -> Self {
        let node = |kind| Node { allowed: palette.class(kind), brief: true, ..Node::default() };
        let mut copied: Table<Temp, bool> = vec![false; function.temps.len()].into();
        for (dst, src) in function.lines().filter_map(|line| line.instr().as_copy()) {
            if let (Some(dst), Some(src)) = (dst.temp(), src.temp()) {
                (copied[dst], copied[src]) = (true, true);
            }
        }
        let mut builder = Builder {
            nodes: function.temps.values().map(|info| node(info.kind)).collect(),
            definitions: vec![Definitions::None; function.temps.len()].into(),
            copied,
            rivals,
            edges: Edges::new(function.temps.len()),
            moves: Vec::with_capacity(function.temps.len() / 2),
            live: LiveSet::new(function.temps.len()),
            reach: &liveness.reach,
            frequency: 0.0,
            most_reach: u32::MAX,
        };
        for (block, data) in function.blocks.iter() {
            builder.live.reset(&liveness.live_out[block]);
            builder.frequency = data.frequency;
            builder.most_reach = region(function, block)
                .filter(|_| palette.thorough)
                .map_or(u32::MAX, |id| function.loops.blocks(id).len() as u32 + 2);
            data.lines.iter().rev().for_each(|line| builder.add(line));
        }
        let Builder { mut nodes, definitions, edges, mut moves, .. } = builder;
        pinned.iter().for_each(|&temp| nodes[temp].pinned = true);
        for (node, &definitions) in nodes.values_mut().zip(definitions.values()) {
            if definitions == Definitions::OneConstant {
                node.cost *= REMATERIALISING;
            }
        }
        edges.crossing().iter().for_each(|&temp| nodes[temp].brief = false);
        moves.sort_by_key(|copy| std::cmp::Reverse(copy.frequency.to_bits()));
        Self { adjacency: Adjacency::new(edges, nodes.len()), nodes, moves }
    }

    pub fn temps(&self) -> impl Iterator<Item = Temp> {
        self.nodes.iter().filter(|(_, node)| node.mentioned).map(|(temp, _)| temp)
    }

    #[inline]
    pub fn neighbours(&self, temp: Temp) -> &[Temp] {
        self.adjacency.neighbours(temp)
    }

    #[inline]
    pub fn interfere(&self, a: Temp, b: Temp) -> bool {
        self.adjacency.are_joined(a, b)
    }
}

/// What making a constant again costs, beside a load.
const REMATERIALISING: f32 = 0.3;

/// What a mention costs in a loop where a piece would take the spilled temp's place.
const SPLITTING: f32 = 0.15;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Definitions {
    None,
    OneConstant,
    Other,
}

struct Builder<'a, R> {
    nodes: Table<Temp, Node>,
    definitions: Table<Temp, Definitions>,
    /// Whether each temp is copied to or from another.
    copied: Table<Temp, bool>,
    rivals: R,
    edges: Edges,
    moves: Vec<Move>,
    live: LiveSet,
    reach: &'a Table<Temp, u32>,
    /// Of the current block: how often it runs, and the reach past which a temp outlives its
    /// [`region`].
    frequency: f32,
    most_reach: u32,
}

impl<R: Fn(Temp, Temp) -> bool> Builder<'_, R> {
    /// Adds the edges of one instruction, and steps back over it.
    #[inline]
    fn add<I: Instruction>(&mut self, line: &Line<I>) {
        let machine = line.machine();
        if let Some((dst, src)) = line.instr().as_copy() {
            self.add_copy(dst, src);
        }
        for &temp in line.temps() {
            let outlives_loop = self.reach[temp] > self.most_reach;
            let node = &mut self.nodes[temp];
            node.mentioned = true;
            node.cost += self.frequency * if outlives_loop { SPLITTING } else { 1.0 };
        }
        // Results that nothing reads still take a register each.
        if !machine.defs.is_empty() || line.writes().len() > 1 {
            line.writes().iter().for_each(|&temp| self.live.insert(temp));
        }
        if !machine.defs.is_empty() {
            for &temp in self.live.temps() {
                let node = &mut self.nodes[temp];
                (node.allowed, node.brief) = (node.allowed - machine.defs, false);
            }
        }

        for &temp in line.modifies() {
            // It has its edges from where it was defined, but for those that a copy left out.
            if self.copied[temp] {
                let is_rival = |&other: &Temp| {
                    other != temp && self.copied[other] && (self.rivals)(temp, other)
                };
                self.edges.add(temp, self.live.temps().iter().copied().filter(is_rival));
            }
            self.define(temp, false);
        }
        for &temp in line.defines() {
            let is_rival = |&other: &Temp| (self.rivals)(temp, other);
            self.live.remove(temp);
            self.edges.add(temp, self.live.temps().iter().copied().filter(is_rival));
            if line.writes_early() {
                self.nodes[temp].allowed = self.nodes[temp].allowed - machine.uses;
                let others = line.reads().iter().copied().filter(|&other| other != temp);
                self.edges.add(temp, others.filter(is_rival));
            }
            self.define(temp, line.temps().len() == 1 && line.instr().is_constant());
        }
        self.live.machine = (self.live.machine - machine.defs) | machine.uses;
        line.reads().iter().for_each(|&temp| self.live.insert(temp));
    }

    /// A copy's two sides hold the same value, so it does not make them interfere.
    fn add_copy(&mut self, dst: Reg, src: Reg) {
        if dst.slot().is_some() || src.slot().is_some() || dst == src {
            return;
        }
        self.live.machine = self.live.machine - src.into();
        src.temp().into_iter().for_each(|temp| self.live.remove(temp));
        if let Some((temp, other)) = dst.temp().zip(Some(src)).or(src.temp().zip(Some(dst))) {
            self.moves.push(Move { temp, other, frequency: self.frequency });
        }
    }

    fn define(&mut self, temp: Temp, is_constant: bool) {
        self.nodes[temp].allowed = self.nodes[temp].allowed - self.live.machine;
        let first = is_constant && self.definitions[temp] == Definitions::None;
        self.definitions[temp] = if first { Definitions::OneConstant } else { Definitions::Other };
    }
}
