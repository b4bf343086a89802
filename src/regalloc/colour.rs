//! Iterated register coalescing (section 11.4; George and Appel, 1996).
//!
//! The book's K is different for each node here: it is the number of registers that the node is
//! allowed. A node is *significant* if it has at least that many neighbours left.
//!
//! The worklists are lazy: a node stays on one when its state changes, and is skipped later.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::{EntityList, EntityRef, ListPool};
use rustc_hash::FxHashSet;

use super::{Colouring, Graph, Move, Palette};
use crate::codegen::{Reg, RegSet};
use crate::ir::Temp;
use crate::support::{Groups, id};
use crate::tac::Table;

id!(
    /// A move of the graph. More frequent ones come first.
    MoveId, "move"
);

/// Tests that would look at more neighbours than this fail, and a move is tried only so often.
/// Both keep huge functions linear.
const MOST_NEIGHBOURS: usize = 400;
const MOST_TRIES: u8 = 6;

/// One thing that the algorithm does, for those who watch it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Simplify(Temp),
    /// Merges the temp into another, or into a machine register.
    Coalesce(Temp, Reg),
    Freeze(Temp),
    PotentialSpill(Temp),
    /// Gives it a register, or finds that it is an actual spill.
    Select(Temp, Option<Reg>),
}

pub fn colour(graph: &Graph, palette: &Palette, watch: impl FnMut(Step)) -> Colouring {
    let mut colourer = Colourer::new(graph, watch);
    loop {
        if let Some(temp) = colourer.simplify_list.pop() {
            (colourer.watch)(Step::Simplify(temp));
            colourer.simplify(temp);
        } else if let Some(index) = colourer.next_move() {
            colourer.coalesce(index);
        } else if let Some(temp) = colourer.freeze_list.pop() {
            if colourer.status[temp].state == State::MoveRelated {
                (colourer.watch)(Step::Freeze(temp));
                colourer.freeze_moves(temp);
            }
        } else if let Some(temp) = colourer.select_spill() {
            (colourer.watch)(Step::PotentialSpill(temp));
            colourer.simplify(temp);
            colourer.freeze_moves(temp);
        } else {
            return colourer.assign_colours(palette);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Simplifiable,
    /// Not significant, but kept in the graph for its moves.
    MoveRelated,
    Significant,
    /// On the stack, or merged into another node or a register.
    Removed,
}

/// What is read of a node for each of its edges, kept apart so that it stays in the cache.
#[derive(Clone, Copy)]
struct Status {
    state: State,
    degree: u32,
    /// How many registers it is allowed.
    room: u16,
}

struct Node {
    pinned: bool,
    brief: bool,
    allowed: RegSet,
    cost: f32,
    /// Itself, or what it was merged into.
    alias: Reg,
    /// Its moves, how many of them are undecided, and those that wait for the graph to shrink.
    moves: EntityList<MoveId>,
    undecided: u32,
    waiting: EntityList<MoveId>,
    /// The neighbours that it has gained by coalescing.
    gained: EntityList<Temp>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum MoveState {
    Ready,
    Waiting,
    Decided,
}

struct Colourer<'a, W> {
    graph: &'a Graph,
    watch: W,
    nodes: Table<Temp, Node>,
    status: Table<Temp, Status>,
    /// Where the nodes' lists lie.
    move_lists: ListPool<MoveId>,
    temp_lists: ListPool<Temp>,
    /// How many moves are waiting.
    waiting: u32,
    gained_edges: FxHashSet<(Temp, Temp)>,
    /// The state of each move of the graph, and how often it has been tried.
    moves: Table<MoveId, (MoveState, u8)>,
    /// Moves from this one on have not been tried. The heap has earlier ones to try again.
    untried: usize,
    retries: BinaryHeap<Reverse<MoveId>>,
    simplify_list: Vec<Temp>,
    freeze_list: Vec<Temp>,
    /// Significant nodes that the heap has yet to take in.
    spill_list: Vec<Temp>,
    spill_heap: BinaryHeap<Reverse<(u64, Temp)>>,
    stack: Vec<Temp>,
}

impl<'a, W: FnMut(Step)> Colourer<'a, W> {
    fn new(graph: &'a Graph, watch: W) -> Self {
        let nodes = graph.nodes.iter().map(|(temp, node)| Node {
            pinned: node.pinned,
            brief: node.brief,
            allowed: node.allowed,
            cost: node.cost,
            alias: temp.into(),
            moves: EntityList::new(),
            undecided: 0,
            waiting: EntityList::new(),
            gained: EntityList::new(),
        });
        let mut nodes: Table<Temp, Node> = nodes.collect();
        let mut moves: Table<MoveId, _> = vec![(MoveState::Ready, 0); graph.moves.len()].into();
        let mut move_lists = ListPool::with_capacity(8 * moves.len());
        for (&Move { temp, other, .. }, index) in graph.moves.iter().zip(moves.keys()) {
            // Many a move is constrained from the start, like that before a two-address instruction.
            if other
                .temp()
                .map_or(!nodes[temp].allowed.contains(other), |t| graph.interfere(temp, t))
            {
                moves[index].0 = MoveState::Decided;
                continue;
            }
            for side in [Some(temp), other.temp()].into_iter().flatten() {
                nodes[side].moves.push(index, &mut move_lists);
                nodes[side].undecided += 1;
            }
        }
        let status = graph.nodes.iter().map(|(temp, node)| Status {
            state: State::Removed,
            degree: graph.neighbours(temp).len() as u32,
            room: node.allowed.len() as u16,
        });
        let mut colourer = Self {
            graph,
            watch,
            status: status.collect(),
            move_lists,
            temp_lists: ListPool::with_capacity(4 * moves.len()),
            waiting: 0,
            gained_edges: FxHashSet::default(),
            moves,
            untried: 0,
            retries: BinaryHeap::new(),
            simplify_list: Vec::with_capacity(nodes.len()),
            freeze_list: Vec::with_capacity(nodes.len()),
            spill_list: Vec::new(),
            spill_heap: BinaryHeap::new(),
            stack: Vec::with_capacity(nodes.len()),
            nodes,
        };
        graph.temps().for_each(|temp| colourer.enlist(temp));
        colourer
    }

    fn due_state(&self, temp: Temp) -> State {
        let Status { degree, room, .. } = self.status[temp];
        match self.nodes[temp].undecided {
            _ if degree >= u32::from(room) => State::Significant,
            0 => State::Simplifiable,
            _ => State::MoveRelated,
        }
    }

    fn enlist(&mut self, temp: Temp) {
        self.status[temp].state = self.due_state(temp);
        match self.status[temp].state {
            State::Simplifiable => self.simplify_list.push(temp),
            State::MoveRelated => self.freeze_list.push(temp),
            _ => self.spill_list.push(temp),
        }
    }

    /// Moves a node to another worklist, if a change to it calls for that.
    #[inline]
    fn review(&mut self, temp: Temp) {
        let state = self.status[temp].state;
        if matches!(state, State::Simplifiable | State::Removed) || state == self.due_state(temp) {
            return;
        }
        self.enlist(temp);
        if state == State::Significant && self.waiting > 0 {
            self.enable_moves(temp);
            self.each_adjacent(temp, Self::enable_moves);
        }
    }

    fn gained(&self, temp: Temp) -> &[Temp] {
        self.nodes[temp].gained.as_slice(&self.temp_lists)
    }

    /// Every neighbour that it has had, whether still in the graph or not.
    fn neighbours(&self, temp: Temp) -> impl Iterator<Item = Temp> {
        self.graph.neighbours(temp).iter().chain(self.gained(temp)).copied()
    }

    fn neighbour_count(&self, temp: Temp) -> usize {
        self.graph.neighbours(temp).len() + self.gained(temp).len()
    }

    fn significant_neighbours(&self, temp: Temp) -> impl Iterator<Item = Temp> {
        self.neighbours(temp).filter(|&other| self.status[other].state == State::Significant)
    }

    #[inline]
    fn each_neighbour(&mut self, temp: Temp, mut visit: impl FnMut(&mut Self, Temp)) {
        self.graph.neighbours(temp).iter().for_each(|&other| visit(self, other));
        for index in 0..self.gained(temp).len() {
            visit(self, self.gained(temp)[index]);
        }
    }

    /// Visits the neighbours that are still in the graph.
    #[inline]
    fn each_adjacent(&mut self, temp: Temp, mut visit: impl FnMut(&mut Self, Temp)) {
        self.each_neighbour(temp, |this, other| {
            if this.status[other].state != State::Removed {
                visit(this, other);
            }
        });
    }

    #[inline]
    fn interfere(&self, a: Temp, b: Temp) -> bool {
        let both_gained = || !self.nodes[a].gained.is_empty() && !self.nodes[b].gained.is_empty();
        self.graph.interfere(a, b)
            || both_gained() && self.gained_edges.contains(&(a.min(b), a.max(b)))
    }

    fn alias(&self, mut reg: Reg) -> Reg {
        while let Some(next) = reg.temp().map(|t| self.nodes[t].alias).filter(|&next| next != reg) {
            reg = next;
        }
        reg
    }

    fn sides(&self, index: MoveId) -> (Reg, Reg) {
        let Move { temp, other, .. } = self.graph.moves[index.index()];
        (self.alias(temp.into()), self.alias(other))
    }

    fn simplify(&mut self, temp: Temp) {
        self.status[temp].state = State::Removed;
        self.stack.push(temp);
        // A removed node's degree is never read, and to skip it would cost more than to count it.
        self.each_neighbour(temp, Self::decrement_degree);
    }

    #[inline]
    fn decrement_degree(&mut self, temp: Temp) {
        let status = &mut self.status[temp];
        let was_at_limit = status.degree == u32::from(status.room);
        status.degree = status.degree.wrapping_sub(1);
        if was_at_limit & (status.state == State::Significant) {
            self.review(temp);
        }
    }

    fn restrict(&mut self, temp: Temp, allowed: RegSet) {
        let allowed = self.nodes[temp].allowed & allowed;
        (self.nodes[temp].allowed, self.status[temp].room) = (allowed, allowed.len() as u16);
    }

    fn enable_moves(&mut self, temp: Temp) {
        for &index in self.nodes[temp].waiting.take().as_slice(&self.move_lists) {
            if let (state @ MoveState::Waiting, _) = &mut self.moves[index] {
                *state = MoveState::Ready;
                self.waiting -= 1;
                self.retries.push(Reverse(index));
            }
        }
    }

    /// The most frequent move that is worth trying.
    fn next_move(&mut self) -> Option<MoveId> {
        self.retries.pop().map(|retry| retry.0).or_else(|| {
            let index = self.untried;
            (index < self.moves.len()).then(|| self.untried += 1).map(|()| MoveId::new(index))
        })
    }

    fn coalesce(&mut self, index: MoveId) {
        if self.moves[index].0 == MoveState::Decided {
            return;
        }
        let (a, b) = self.sides(index);
        let (temp, other) = match (a.temp(), b.temp()) {
            (Some(a), Some(b)) if self.neighbour_count(a) > self.neighbour_count(b) => {
                (b, a.into())
            }
            (Some(a), _) => (a, b),
            (None, Some(b)) => (b, a),
            (None, None) => return self.decide(index),
        };
        let allowed = self.nodes[temp].allowed;
        let constrained = match other.temp() {
            Some(other) => other == temp || self.interfere(temp, other),
            None => !allowed.contains(other),
        };
        let safe = !constrained
            && match other.temp() {
                Some(other) => {
                    self.fit_together(temp, other)
                        || self.george(temp, other)
                        || self.george(other, temp)
                        || self.briggs(temp, other)
                }
                None => (self.significant_neighbours(temp))
                    .all(|neighbour| !self.nodes[neighbour].allowed.contains(other)),
            };
        let (state, tries) = &mut self.moves[index];
        *tries += 1;
        if safe {
            (self.watch)(Step::Coalesce(temp, other));
            self.combine(temp, other);
        } else if !constrained && *tries < MOST_TRIES {
            *state = MoveState::Waiting;
            self.waiting += 1;
            for side in [Some(temp), other.temp()].into_iter().flatten() {
                self.nodes[side].waiting.push(index, &mut self.move_lists);
            }
            return;
        }
        self.decide(index);
    }

    /// Whether the two have so few neighbours that it does not matter who they are.
    fn fit_together(&self, a: Temp, b: Temp) -> bool {
        let degree = self.status[a].degree + self.status[b].degree;
        (degree as usize) < (self.nodes[a].allowed & self.nodes[b].allowed).len()
    }

    /// George's test: whatever stands in the way of `temp` stands in the way of `into` already.
    fn george(&self, temp: Temp, into: Temp) -> bool {
        (self.nodes[into].allowed - self.nodes[temp].allowed).is_empty()
            && self.neighbour_count(temp) <= MOST_NEIGHBOURS
            && self.significant_neighbours(temp).all(|other| self.interfere(other, into))
    }

    /// Briggs's test: the merged node has fewer significant neighbours than registers.
    fn briggs(&self, a: Temp, b: Temp) -> bool {
        let registers = (self.nodes[a].allowed & self.nodes[b].allowed).len();
        let only_of_a = self.significant_neighbours(a).filter(|&other| !self.interfere(other, b));
        registers > 0
            && self.neighbour_count(a) + self.neighbour_count(b) <= MOST_NEIGHBOURS
            && self.significant_neighbours(b).chain(only_of_a).nth(registers - 1).is_none()
    }

    fn combine(&mut self, temp: Temp, into: Reg) {
        self.enable_moves(temp);
        let node = &mut self.nodes[temp];
        (self.status[temp].state, node.alias) = (State::Removed, into);
        let Some(into) = into.temp() else {
            return self.each_adjacent(temp, |this, other| {
                this.status[other].degree -= 1;
                this.restrict(other, this.nodes[other].allowed - into.into());
                this.review(other);
            });
        };
        let mut moves = node.moves.take();
        let Node { allowed, cost, pinned, brief, undecided, .. } = *node;
        let merged = &mut self.nodes[into];
        let lists = &mut self.move_lists;
        if moves.len(lists) > merged.moves.len(lists) {
            std::mem::swap(&mut moves, &mut merged.moves);
        }
        merged.moves.copy_from(&moves, .., merged.moves.len(lists), lists);
        moves.clear(lists);
        merged.cost += cost;
        merged.pinned &= pinned;
        merged.brief &= brief;
        merged.undecided += undecided;
        self.restrict(into, allowed);
        self.each_adjacent(temp, |this, other| {
            if this.interfere(other, into) {
                return this.decrement_degree(other);
            }
            this.gained_edges.insert((other.min(into), other.max(into)));
            this.nodes[other].gained.push(into, &mut this.temp_lists);
            this.nodes[into].gained.push(other, &mut this.temp_lists);
            this.status[into].degree += 1;
        });
        if self.status[into].state == State::Significant {
            self.spill_list.push(into);
        }
    }

    /// Stops considering a move, whether it was coalesced or not.
    fn decide(&mut self, index: MoveId) {
        let old = std::mem::replace(&mut self.moves[index].0, MoveState::Decided);
        self.waiting -= u32::from(old == MoveState::Waiting);
        let (a, b) = self.sides(index);
        for temp in [a.temp(), b.temp()].into_iter().flatten() {
            self.nodes[temp].undecided -= 1;
            self.review(temp);
        }
    }

    fn freeze_moves(&mut self, temp: Temp) {
        let moves = self.nodes[temp].moves.take();
        for position in 0..moves.len(&self.move_lists) {
            let index = moves.as_slice(&self.move_lists)[position];
            if self.moves[index].0 != MoveState::Decided {
                self.decide(index);
            }
        }
    }

    /// Lower is better to spill: little cost for the neighbours that it would relieve. The degree
    /// counts twice, so that a long range goes before the many short ones that it crowds.
    fn spill_priority(&self, temp: Temp) -> u64 {
        let (&Node { pinned, brief, cost, .. }, degree) =
            (&self.nodes[temp], self.status[temp].degree);
        let rank = if pinned { 2 } else { u64::from(brief) };
        rank << 32 | u64::from((cost / ((degree + 1) as f32).powi(2)).to_bits())
    }

    fn select_spill(&mut self) -> Option<Temp> {
        loop {
            while let Some(temp) = self.spill_list.pop() {
                if self.status[temp].state == State::Significant {
                    self.spill_heap.push(Reverse((self.spill_priority(temp), temp)));
                }
            }
            let Reverse((priority, temp)) = self.spill_heap.pop()?;
            // Priorities rise as degrees fall. One that is still within an eighth is good enough.
            let current = self.spill_priority(temp) <= priority + (1 << 20);
            if current && self.status[temp].state == State::Significant {
                return Some(temp);
            }
            self.spill_list.push(temp);
        }
    }

    /// For each node, the other sides of the moves that one colour could still make vanish, the most
    /// frequent first.
    fn partners(&self) -> Groups<Temp, Reg> {
        let mut pairs = Vec::new();
        for (a, b) in self.moves.keys().map(|index| self.sides(index)).filter(|(a, b)| a != b) {
            if !a.temp().zip(b.temp()).is_some_and(|(a, b)| self.interfere(a, b)) {
                pairs.extend(a.temp().zip(Some(b)).into_iter().chain(b.temp().zip(Some(a))));
            }
        }
        Groups::new(self.nodes.len(), pairs)
    }

    /// Of the free colours, that of its most frequent partner, or those that its partners may get.
    fn favoured(&self, partners: &[Reg], free: RegSet, colours: &Table<Temp, RegSet>) -> RegSet {
        let mut favoured = free;
        for &other in partners {
            let colour = other.temp().map_or(other.into(), |other| colours[other]);
            if !(free & colour).is_empty() {
                return colour;
            }
            if let Some(other) = other.temp().filter(|_| colour.is_empty()) {
                let shared = favoured & self.nodes[other].allowed;
                favoured = if shared.is_empty() { favoured } else { shared };
            }
        }
        favoured
    }

    fn assign_colours(mut self, palette: &Palette) -> Colouring {
        for temp in self.nodes.keys() {
            self.nodes[temp].alias = self.alias(temp.into());
        }
        // Each node's colour as a set, empty until it has one. Merged nodes read their leader's.
        let leaders: Table<Temp, Temp> =
            self.nodes.iter().map(|(temp, node)| node.alias.temp().unwrap_or(temp)).collect();
        let mut colours: Table<Temp, RegSet> =
            self.nodes.values().map(|node| node.alias.into()).collect();
        // A move that was not coalesced still vanishes if both its sides get one colour. So a node
        // wishes for the colour of its most frequent partner that has one.
        let partners = self.partners();
        let wish = |(temp, node): (Temp, &Node)| {
            let first = partners[temp].iter().find(|partner| partner.is_machine());
            first.map_or(RegSet::EMPTY, |&reg| node.allowed & reg.into())
        };
        let mut wishes: Table<Temp, RegSet> = self.nodes.iter().map(wish).collect();
        let mut unused_saved = palette.registers.callee_saved;
        while let Some(temp) = self.stack.pop() {
            let (mut free, mut wished) = (self.nodes[temp].allowed, RegSet::EMPTY);
            self.neighbours(temp).map(|other| leaders[other]).for_each(|other| {
                (free, wished) = (free - colours[other], wished | wishes[other]);
            });
            let favoured = self.favoured(&partners[temp], free, &colours);
            // It leaves its neighbours their wishes, unless that costs one more saved register.
            let choices = [
                favoured - wished - unused_saved,
                favoured - unused_saved,
                favoured - wished,
                favoured,
            ];
            let colour =
                choices.into_iter().find(|set| !set.is_empty()).and_then(|set| palette.best(set));
            colours[temp] = colour.into_iter().collect();
            (wishes[temp], unused_saved) = (RegSet::EMPTY, unused_saved - colours[temp]);
            for partner in partners[temp].iter().filter_map(|partner| partner.temp()) {
                if colours[partner].is_empty() && wishes[partner].is_empty() {
                    wishes[partner] = colours[temp] & self.nodes[partner].allowed;
                }
            }
            (self.watch)(Step::Select(temp, colour));
        }
        leaders.values().map(|&leader| colours[leader].iter().next()).collect()
    }
}
