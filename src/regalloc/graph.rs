//! The interference graph (section 10.1): temps that cannot share a register, and moves between
//! those that would like to.
//!
//! Machine registers are not nodes. A temp that interferes with one has it struck from the set of
//! registers that it is allowed.

use std::ops::Range;

use super::split::region;
use super::{LiveSet, Liveness, Palette};
use crate::codegen::{Function, Instruction, Reg, RegSet, Role};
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
    /// Each node's neighbours are sorted, and lie in its range.
    neighbours: Vec<Temp>,
    ranges: Table<Temp, Range<u32>>,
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
        for (dst, src) in function.lines().filter_map(|line| line.instr.as_copy()) {
            if let (Some(dst), Some(src)) = (dst.temp(), src.temp()) {
                (copied[dst], copied[src]) = (true, true);
            }
        }
        let mut builder = Builder {
            nodes: function.temps.values().map(|info| node(info.kind)).collect(),
            definitions: vec![Definitions::None; function.temps.len()].into(),
            copied,
            rivals,
            edges: Edges::default(),
            moves: Vec::new(),
            live: LiveSet::new(function.temps.len()),
            reach: &liveness.reach,
            frequency: 0.0,
            region_size: None,
        };
        for (block, data) in function.blocks.iter() {
            builder.live.reset(&liveness.live_out[block]);
            builder.frequency = data.frequency;
            builder.region_size = region(function, block)
                .filter(|_| palette.thorough)
                .map(|id| function.loops.blocks(id).len() as u32);
            data.lines.iter().rev().for_each(|line| builder.add(&line.instr));
        }
        let Builder { mut nodes, definitions, edges, mut moves, .. } = builder;
        pinned.iter().for_each(|&temp| nodes[temp].pinned = true);
        for (node, &definitions) in nodes.values_mut().zip(definitions.values()) {
            if definitions == Definitions::OneConstant {
                node.cost *= REMATERIALISING;
            }
        }
        edges.others.iter().for_each(|&temp| nodes[temp].brief = false);
        moves.sort_by_key(|copy| std::cmp::Reverse(copy.frequency.to_bits()));
        let (neighbours, ranges) = edges.into_lists(nodes.len());
        Self { nodes, moves, neighbours, ranges }
    }

    pub fn temps(&self) -> impl Iterator<Item = Temp> {
        self.nodes.iter().filter(|(_, node)| node.mentioned).map(|(temp, _)| temp)
    }

    #[inline]
    pub fn neighbours(&self, temp: Temp) -> &[Temp] {
        within(&self.neighbours, &self.ranges[temp])
    }

    pub fn interfere(&self, a: Temp, b: Temp) -> bool {
        let (of_a, of_b) = (self.neighbours(a), self.neighbours(b));
        if of_a.len() < of_b.len() { of_a.binary_search(&b) } else { of_b.binary_search(&a) }
            .is_ok()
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

/// Edges as they are found: from each definition to what is live there. Some come twice.
#[derive(Default)]
struct Edges {
    definitions: Vec<(Temp, Range<u32>)>,
    others: Vec<Temp>,
}

fn within<'a>(temps: &'a [Temp], range: &Range<u32>) -> &'a [Temp] {
    &temps[range.start as usize..range.end as usize]
}

impl Edges {
    #[inline]
    fn add(&mut self, temp: Temp, others: impl Iterator<Item = Temp>) {
        let start = self.others.len() as u32;
        self.others.extend(others);
        self.definitions.push((temp, start..self.others.len() as u32));
    }

    fn into_lists(self, nodes: usize) -> (Vec<Temp>, Table<Temp, Range<u32>>) {
        let mut counts: Table<Temp, u32> = vec![0; nodes].into();
        self.others.iter().for_each(|&temp| counts[temp] += 1);
        self.definitions.iter().for_each(|(temp, others)| counts[*temp] += others.len() as u32);
        let mut total = 0;
        let empty = |&count: &u32| {
            total += count;
            total - count..total - count
        };
        let mut ranges: Table<Temp, Range<u32>> = counts.values().map(empty).collect();

        let (mut unsorted, mut filled) = (vec![Temp::from_u32(0); total as usize], ranges.clone());
        for (temp, others) in &self.definitions {
            let others = within(&self.others, others);
            unsorted[filled[*temp].end as usize..][..others.len()].copy_from_slice(others);
            filled[*temp].end += others.len() as u32;
            for &other in others {
                unsorted[filled[other].end as usize] = *temp;
                filled[other].end += 1;
            }
        }
        drop(self);

        // Entering the nodes in order into their neighbours' lists sorts those lists.
        let mut sorted = vec![Temp::from_u32(0); total as usize];
        for (temp, others) in filled.iter() {
            for &other in within(&unsorted, others) {
                let Range { start, end } = &mut ranges[other];
                if start == end || sorted[*end as usize - 1] != temp {
                    sorted[*end as usize] = temp;
                    *end += 1;
                }
            }
        }
        (sorted, ranges)
    }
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
    /// Of the current block: how often it runs, and the number of blocks in its [`region`].
    frequency: f32,
    region_size: Option<u32>,
}

impl<R: Fn(Temp, Temp) -> bool> Builder<'_, R> {
    /// Adds the edges of one instruction, and steps back over it.
    #[inline]
    fn add<I: Instruction>(&mut self, instr: &I) {
        let named = instr.named();
        let fixed = instr.fixed().with(&named);
        if let Some((dst, src)) = instr.as_copy() {
            self.add_copy(dst, src);
        }
        for &(reg, role) in named.iter() {
            let Some(temp) = reg.temp() else { continue };
            let outlives_loop = self.region_size.is_some_and(|size| self.reach[temp] > size + 2);
            let node = &mut self.nodes[temp];
            node.mentioned = true;
            node.cost += self.frequency * if outlives_loop { SPLITTING } else { 1.0 };
            if role.writes() {
                self.live.insert(temp);
            }
        }
        if !fixed.defs.is_empty() {
            for &temp in self.live.temps() {
                let node = &mut self.nodes[temp];
                (node.allowed, node.brief) = (node.allowed - fixed.defs, false);
            }
        }

        for &(reg, role) in named.iter().filter(|named| named.1.writes()) {
            let Some(temp) = reg.temp() else { continue };
            self.define(temp, role, instr.is_constant());
            if role == Role::EarlyDef {
                self.nodes[temp].allowed = self.nodes[temp].allowed - fixed.uses;
                self.edges.add(
                    temp,
                    named.read_temps().filter(|&other| other != temp && (self.rivals)(temp, other)),
                );
            }
        }
        self.live.machine = (self.live.machine - fixed.defs) | fixed.uses;
        named.read_temps().for_each(|temp| self.live.insert(temp));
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

    fn define(&mut self, temp: Temp, role: Role, is_constant: bool) {
        let is_rival = |&other: &Temp| (self.rivals)(temp, other);
        if role != Role::Modify {
            self.live.remove(temp);
            self.edges.add(temp, self.live.temps().iter().copied().filter(is_rival));
        } else if self.copied[temp] {
            // It has its edges from where it was defined, but for those that a copy left out.
            let others = self
                .live
                .temps()
                .iter()
                .copied()
                .filter(|&other| other != temp && self.copied[other]);
            self.edges.add(temp, others.filter(is_rival));
        }
        self.nodes[temp].allowed = self.nodes[temp].allowed - self.live.machine;
        let first = is_constant && self.definitions[temp] == Definitions::None;
        self.definitions[temp] = if first { Definitions::OneConstant } else { Definitions::Other };
    }
}
