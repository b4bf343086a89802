//! The interference graph (section 10.1): temps that cannot share a register, and moves between
//! those that would like to.
//!
//! Machine registers are not nodes. A temp that interferes with one has it struck from the set of
//! registers that it is allowed.

use smallvec::SmallVec;

use super::split::region;
use super::{LiveSet, Liveness, Palette};
use crate::codegen::{Function, Instruction, Reg, RegSet, Role};
use crate::ir::{Kind, Temp};
use crate::support::Groups;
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
    /// Each node's neighbours are sorted, and lie from `starts[node]` to `ends[node]`.
    neighbours: Vec<Temp>,
    starts: Table<Temp, u32>,
    ends: Table<Temp, u32>,
}

impl Graph {
    pub fn new<I: Instruction>(
        function: &Function<I>,
        liveness: &Liveness,
        palette: &Palette,
        pinned: &[Temp],
    ) -> Self {
        let node = |kind| Node { allowed: palette.class(kind), brief: true, ..Node::default() };
        let mut builder = Builder {
            nodes: function.temps.values().map(|info| node(info.kind)).collect(),
            definitions: vec![Definitions::None; function.temps.len()].into(),
            edges: Vec::new(),
            moves: Vec::new(),
            live: LiveSet::new(function.temps.len()),
            reach: &liveness.reach,
            frequency: 0.0,
            region_size: None,
        };
        for (block, data) in function.blocks.iter() {
            builder.live.reset(&liveness.live_out[block]);
            builder.frequency = data.frequency;
            builder.region_size =
                region(function, block).map(|id| function.loops.blocks(id).len() as u32);
            data.lines.iter().rev().for_each(|line| builder.add(&line.instr));
        }
        let Builder { mut nodes, definitions, mut edges, moves, .. } = builder;
        pinned.iter().for_each(|&temp| nodes[temp].pinned = true);
        for (node, &definitions) in nodes.values_mut().zip(definitions.values()) {
            if definitions == Definitions::OneConstant {
                node.cost *= REMATERIALISING;
            }
        }
        let is_vector = |temp: Temp| function.temps[temp].kind == Kind::Vector;
        if function.temps.keys().any(is_vector) {
            edges.retain(|&(a, b)| is_vector(a) == is_vector(b));
        }
        Self::from_edges(nodes, edges, moves)
    }

    /// An edge may be given more than once, either way round.
    pub fn from_edges(
        nodes: Table<Temp, Node>,
        mut edges: Vec<(Temp, Temp)>,
        mut moves: Vec<Move>,
    ) -> Self {
        moves.sort_by(|a, b| b.frequency.total_cmp(&a.frequency));
        let count = edges.len();
        edges.extend_from_within(..);
        edges[count..].iter_mut().for_each(|edge| *edge = (edge.1, edge.0));
        let unsorted = Groups::new(nodes.len(), edges);
        let mut next = 0;
        let room = |temp| {
            let start = next;
            next += unsorted[temp].len() as u32;
            start
        };
        let starts: Table<Temp, u32> = nodes.keys().map(room).collect();
        let mut ends = starts.clone();
        // Entering the nodes in order into their neighbours' lists sorts those lists.
        let mut neighbours = vec![Temp::from_u32(0); 2 * count];
        for temp in nodes.keys() {
            for &other in &unsorted[temp] {
                let end = ends[other] as usize;
                if ends[other] == starts[other] || neighbours[end - 1] != temp {
                    neighbours[end] = temp;
                    ends[other] += 1;
                }
            }
        }
        Self { nodes, moves, neighbours, starts, ends }
    }

    pub fn temps(&self) -> impl Iterator<Item = Temp> {
        self.nodes.iter().filter(|(_, node)| node.mentioned).map(|(temp, _)| temp)
    }

    #[inline]
    pub fn neighbours(&self, temp: Temp) -> &[Temp] {
        &self.neighbours[self.starts[temp] as usize..self.ends[temp] as usize]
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

struct Builder<'a> {
    nodes: Table<Temp, Node>,
    definitions: Table<Temp, Definitions>,
    edges: Vec<(Temp, Temp)>,
    moves: Vec<Move>,
    live: LiveSet,
    reach: &'a Table<Temp, u32>,
    /// Of the current block: how often it runs, and the number of blocks in its [`region`].
    frequency: f32,
    region_size: Option<u32>,
}

impl Builder<'_> {
    /// Adds the edges of one instruction, and steps back over it.
    #[inline]
    fn add<I: Instruction>(&mut self, instr: &I) {
        let frequency = self.frequency;
        let mut temps = SmallVec::<[(Temp, Role); 6]>::new();
        let mut fixed = instr.fixed();
        instr.regs(|reg, role| match reg.temp() {
            Some(temp) => temps.push((temp, role)),
            None if role == Role::Use => fixed.uses |= reg.into(),
            None => {
                fixed.defs |= reg.into();
                fixed.uses |= if role.reads() { reg.into() } else { RegSet::EMPTY };
            }
        });
        // A copy's two sides hold the same value, so it does not make them interfere.
        if let Some((dst, src)) = instr.as_copy() {
            match src.temp() {
                Some(temp) if dst.slot().is_none() => self.live.remove(temp),
                _ => self.live.machine = self.live.machine - src.into(),
            }
            let sides = dst.temp().map(|temp| (temp, src)).or(src.temp().map(|temp| (temp, dst)));
            if let Some((temp, other)) = sides.filter(|side| side.1.slot().is_none() && dst != src)
            {
                self.moves.push(Move { temp, other, frequency });
            }
        }
        for &(temp, role) in &temps {
            let node = &mut self.nodes[temp];
            node.mentioned = true;
            let outlives_loop = self.region_size.is_some_and(|size| self.reach[temp] > size + 2);
            node.cost += frequency * if outlives_loop { SPLITTING } else { 1.0 };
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
        for &(temp, role) in temps.iter().filter(|(_, role)| role.writes()) {
            self.live.remove(temp);
            for &other in self.live.temps() {
                self.nodes[other].brief = false;
                self.edges.push((temp, other));
            }
            let mut taken = self.live.machine;
            if role == Role::EarlyDef {
                taken |= fixed.uses;
                let read = temps.iter().filter(|(other, role)| role.reads() && *other != temp);
                self.edges.extend(read.map(|&(other, _)| (temp, other)));
            }
            self.nodes[temp].allowed = self.nodes[temp].allowed - taken;
            let first = self.definitions[temp] == Definitions::None && instr.is_constant();
            self.definitions[temp] =
                if first { Definitions::OneConstant } else { Definitions::Other };
        }
        self.live.machine = (self.live.machine - fixed.defs) | fixed.uses;
        for &(temp, _) in temps.iter().filter(|(_, role)| role.reads()) {
            self.live.insert(temp);
        }
    }
}
