//! Exact graph colouring by backtracking.
//!
//! Chapter 11's heuristic may spill although a colouring exists. This search finds one or proves
//! that there is none, unless its budget runs out first. It sets aside the nodes that can always be
//! coloured last, and takes the rest in Brélaz's order: the node with the fewest colours left next.
//!
//! It knows nothing of machines. A precoloured node appears only as a colour that its neighbours
//! may not take.

use crate::support::deep;

pub type Node = usize;
pub type Colour = u8;
/// A set of colours, one bit each.
pub type Colours = u64;

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub palette: Colours,
    pub nodes: Vec<Constraints>,
}

#[derive(Clone, Debug, Default)]
pub struct Constraints {
    /// Each edge is listed once at each end.
    pub neighbours: Vec<Node>,
    /// The colours of its precoloured neighbours.
    pub forbidden: Colours,
    /// The nodes and the colours that moves join it to. Their colours are tried first.
    pub partners: Vec<Node>,
    pub preferred: Colours,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Coloured(Vec<Colour>),
    Impossible,
    OutOfSteps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The node has fewer neighbours than colours, so it can wait until last.
    SetAside(Node),
    Try(Node, Colour),
    /// The node has no colour left.
    DeadEnd(Node),
    Undo(Node),
    /// A node that was set aside takes a free colour.
    Finish(Node, Colour),
}

/// The fewest colours that will do lie in `at_least..=at_most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub at_least: u32,
    pub at_most: u32,
}

impl Problem {
    /// Searches for a colouring with at most `limit` different colours of the palette, trying at
    /// most `budget` colours on the way.
    pub fn colour(&self, limit: u32, budget: usize, watch: &mut dyn FnMut(Step)) -> Outcome {
        let limit = limit.min(self.palette.count_ones());
        let (aside, is_core) = self.set_aside(limit);
        aside.iter().for_each(|&node| watch(Step::SetAside(node)));
        let mut search = Search {
            problem: self,
            limit,
            budget,
            watch,
            colours: vec![None; self.nodes.len()],
            free: self.nodes.iter().map(|node| self.palette & !node.forbidden).collect(),
            used: 0,
            twins: Vec::new(),
        };
        let mut parts = self.components(is_core);
        if limit < self.palette.count_ones() {
            // They must agree on which colours to leave out, so they are not independent.
            parts = vec![parts.concat()];
        }
        for mut part in parts {
            search.twins = self.twins(&part);
            match search.extend(&mut part, 0) {
                Ok(true) => {}
                Ok(false) => return Outcome::Impossible,
                Err(OutOfSteps) => return Outcome::OutOfSteps,
            }
        }
        for &node in aside.iter().rev() {
            let colour = search.favourite(node, search.options(node));
            search.assign(node, colour);
            (search.watch)(Step::Finish(node, colour));
        }
        Outcome::Coloured(search.colours.into_iter().flatten().collect())
    }

    /// Finds how few colours will do, given that `enough` do. `search` colours with a limit.
    pub fn fewest(&self, enough: u32, mut search: impl FnMut(u32) -> Outcome) -> Bounds {
        let mut at_most = enough;
        while at_most > 0 {
            match search(at_most - 1) {
                Outcome::Coloured(colours) => at_most = count_distinct(colours),
                Outcome::Impossible => break,
                Outcome::OutOfSteps => return Bounds { at_least: self.clique_size(), at_most },
            }
        }
        Bounds { at_least: at_most, at_most }
    }

    /// A budget that bounds the time of a search, each of whose steps looks at every node.
    pub fn budget(&self) -> usize {
        const NODE_VISITS: usize = 20_000_000;
        (NODE_VISITS / self.nodes.len().max(1)).min(100_000)
    }

    /// Kempe's rule, which is the book's simplify. Returns the nodes in the order of their removal,
    /// and whether each node remains.
    fn set_aside(&self, limit: u32) -> (Vec<Node>, Vec<bool>) {
        let degree = |node: &Constraints| {
            node.neighbours.len() as u32 + (node.forbidden & self.palette).count_ones()
        };
        let mut degrees: Vec<u32> = self.nodes.iter().map(degree).collect();
        let mut aside: Vec<Node> = (0..degrees.len()).filter(|&n| degrees[n] < limit).collect();
        let mut next = 0;
        while let Some(&node) = aside.get(next) {
            next += 1;
            for &neighbour in &self.nodes[node].neighbours {
                if degrees[neighbour] == limit {
                    aside.push(neighbour);
                }
                degrees[neighbour] -= 1;
            }
        }
        (aside, degrees.iter().map(|&degree| degree >= limit).collect())
    }

    fn components(&self, mut unseen: Vec<bool>) -> Vec<Vec<Node>> {
        let mut parts = Vec::new();
        for first in 0..unseen.len() {
            let (mut part, mut work) = (Vec::new(), vec![first]);
            while let Some(node) = work.pop() {
                if std::mem::take(&mut unseen[node]) {
                    part.push(node);
                    work.extend(&self.nodes[node].neighbours);
                }
            }
            parts.extend((!part.is_empty()).then_some(part));
        }
        parts
    }

    /// For each colour, those that no precoloured neighbour of these nodes tells from it.
    fn twins(&self, part: &[Node]) -> Vec<Colours> {
        let mut twins = vec![self.palette; Colours::BITS as usize];
        for &node in part {
            let forbidden = self.nodes[node].forbidden;
            for (colour, alike) in twins.iter_mut().enumerate() {
                *alike &= if forbidden >> colour & 1 == 1 { forbidden } else { !forbidden };
            }
        }
        twins
    }

    /// The size of a clique found greedily around one of the nodes of highest degree.
    fn clique_size(&self) -> u32 {
        const STARTS: usize = 32;
        let degree = |&node: &Node| self.nodes[node].neighbours.len();
        let mut starts: Vec<Node> = (0..self.nodes.len()).collect();
        starts.sort_by_key(degree);
        let grow = |&start: &Node| {
            let mut candidates = vec![start];
            let mut adjacent = vec![0; self.nodes.len()];
            let mut size = 0;
            while let Some(member) = candidates.iter().copied().max_by_key(degree) {
                size += 1;
                let neighbours = &self.nodes[member].neighbours;
                neighbours.iter().for_each(|&node| adjacent[node] += 1);
                candidates = neighbours.iter().copied().filter(|&n| adjacent[n] == size).collect();
            }
            size
        };
        starts.iter().rev().take(STARTS).map(grow).max().unwrap_or(0)
    }
}

pub fn count_distinct(colours: impl IntoIterator<Item = Colour>) -> u32 {
    colours.into_iter().fold(0, |set: Colours, colour| set | 1 << colour).count_ones()
}

struct OutOfSteps;

struct Search<'a> {
    problem: &'a Problem,
    limit: u32,
    budget: usize,
    watch: &'a mut dyn FnMut(Step),
    colours: Vec<Option<Colour>>,
    /// For each node, the colours that none of its neighbours has.
    free: Vec<Colours>,
    used: Colours,
    twins: Vec<Colours>,
}

impl Search<'_> {
    /// Colours `waiting`, or leaves all as it was. The rest of its component has `in_part`.
    fn extend(&mut self, waiting: &mut [Node], in_part: Colours) -> Result<bool, OutOfSteps> {
        // A node with no colour left comes first, so a conflict prunes the very next step.
        let urgency = |&position: &usize| {
            let node = waiting[position];
            let degree = self.problem.nodes[node].neighbours.len();
            (self.options(node).count_ones(), std::cmp::Reverse(degree), node)
        };
        let Some(position) = (0..waiting.len()).min_by_key(urgency) else { return Ok(true) };
        waiting.swap(0, position);
        let node = waiting[0];
        let mut options = self.options(node);
        if options == 0 {
            (self.watch)(Step::DeadEnd(node));
        }
        while options != 0 {
            self.budget = self.budget.checked_sub(1).ok_or(OutOfSteps)?;
            let (colour, used) = (self.favourite(node, options), self.used);
            let bit = 1 << colour;
            let narrowed = self.assign(node, colour);
            (self.watch)(Step::Try(node, colour));
            if deep(|| self.extend(&mut waiting[1..], in_part | bit))? {
                return Ok(true);
            }
            narrowed.into_iter().for_each(|neighbour| self.free[neighbour] |= bit);
            (self.colours[node], self.used) = (None, used);
            (self.watch)(Step::Undo(node));
            // An unused colour failed, so its unused twins would fail in the same way.
            let symmetric = self.twins[colour as usize] & !in_part;
            options &= !(if in_part & bit == 0 { symmetric } else { bit });
        }
        Ok(false)
    }

    fn options(&self, node: Node) -> Colours {
        let may_add_one = self.used.count_ones() < self.limit;
        self.free[node] & if may_add_one { Colours::MAX } else { self.used }
    }

    /// The option that saves a move or, failing that, a register.
    fn favourite(&self, node: Node, options: Colours) -> Colour {
        let Constraints { partners, preferred, .. } = &self.problem.nodes[node];
        let coloured = partners.iter().filter_map(|&partner| self.colours[partner]);
        let saves_move = coloured.fold(*preferred, |set, colour| set | 1 << colour);
        let mut choices = [saves_move & options, self.used & options, options].into_iter();
        let best = choices.find(|&set| set != 0).expect("the node has an option");
        best.trailing_zeros() as Colour
    }

    /// Returns the neighbours that lose the colour.
    fn assign(&mut self, node: Node, colour: Colour) -> Vec<Node> {
        let bit = 1 << colour;
        self.colours[node] = Some(colour);
        self.used |= bit;
        let neighbours = self.problem.nodes[node].neighbours.iter().copied();
        let narrowed: Vec<Node> = neighbours.filter(|&other| self.free[other] & bit != 0).collect();
        narrowed.iter().for_each(|&other| self.free[other] &= !bit);
        narrowed
    }
}
