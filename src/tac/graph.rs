//! The shape of a function's control-flow graph: block order, predecessors and edges.

use cranelift_entity::EntityRef;

use super::{Block, BlockData, Edge, Exit, Function, Table};
use crate::ir::Temp;
use crate::support::Groups;

/// One of the edges out of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeId {
    pub from: Block,
    pub index: u32,
}

/// The edges into each block, in the order of their sources.
pub type Predecessors = Groups<Block, EdgeId>;

impl Function {
    pub fn edge(&self, id: EdgeId) -> &Edge {
        &self.blocks[id.from].exit.edges[id.index as usize]
    }

    pub fn edge_mut(&mut self, id: EdgeId) -> &mut Edge {
        &mut self.blocks[id.from].exit.edges[id.index as usize]
    }

    pub fn edges_from(&self, from: Block) -> impl Iterator<Item = EdgeId> + use<> {
        (0..self.blocks[from].exit.edges.len() as u32).map(move |index| EdgeId { from, index })
    }

    pub fn predecessors(&self) -> Predecessors {
        let edges = self.blocks.values().as_slice().iter().enumerate().flat_map(|(from, data)| {
            let edges = data.exit.edges.iter().zip(0..);
            edges.map(move |(edge, index)| (edge.to, EdgeId { from: Block::new(from), index }))
        });
        Groups::of(self.blocks.len(), edges)
    }

    /// Puts a new, empty block on an edge. The edge's arguments move to the new block's exit.
    pub fn split_edge(&mut self, id: EdgeId) -> Block {
        let (middle, span) = (self.blocks.next_key(), self.blocks[id.from].exit.span);
        let edge = std::mem::replace(self.edge_mut(id), middle.into());
        self.blocks.push(BlockData { exit: Exit::jump(edge, span), ..BlockData::default() })
    }

    /// Deletes the φ-functions of a block that are not kept, and their arguments. Says if any went.
    pub fn retain_phis(
        &mut self,
        block: Block,
        predecessors: &Predecessors,
        keep: impl Fn(Temp) -> bool,
    ) -> bool {
        if self.blocks[block].phis.iter().all(|&phi| keep(phi)) {
            return false;
        }
        let mut phis = std::mem::take(&mut self.blocks[block].phis);
        for &edge in &predecessors[block] {
            let mut kept = phis.iter().map(|&phi| keep(phi));
            self.edge_mut(edge).args.retain(|_| kept.next() == Some(true));
        }
        phis.retain(|&phi| keep(phi));
        self.blocks[block].phis = phis;
        true
    }

    /// Drops the blocks that cannot be reached, and numbers the rest in reverse postorder.
    pub fn reorder(&mut self) {
        let mut postorder = Vec::with_capacity(self.blocks.len());
        let mut seen = self.per_block(false);
        let mut path = Vec::with_capacity(self.blocks.len());
        path.push((Block::ENTRY, self.blocks[Block::ENTRY].exit.edges.len()));
        while let Some((block, left)) = path.last_mut() {
            // Last edge first, so that the first edge's blocks end up first.
            let Some(index) = left.checked_sub(1) else {
                postorder.push(*block);
                path.pop();
                continue;
            };
            *left = index;
            let next = self.blocks[*block].exit.edges[index].to;
            if !std::mem::replace(&mut seen[next], true) {
                path.push((next, self.blocks[next].exit.edges.len()));
            }
        }
        if postorder.iter().rev().copied().eq(self.blocks.keys()) {
            return;
        }
        let mut numbers = self.per_block(Block::ENTRY);
        for (number, &block) in postorder.iter().rev().enumerate() {
            numbers[block] = Block::new(number);
        }
        // In place, since a block is large and most move only a little. `held` is the old number of
        // the block at each position, and `position` its inverse.
        let mut held: Vec<Block> = self.blocks.keys().collect();
        let mut position: Table<Block, usize> = (0..held.len()).collect();
        let mut blocks = Vec::from(std::mem::take(&mut self.blocks));
        for (to, &block) in postorder.iter().rev().enumerate() {
            let from = position[block];
            if from != to {
                blocks.swap(from, to);
                (held[from], position[held[to]]) = (held[to], from);
            }
            blocks[to].exit.edges.iter_mut().for_each(|edge| edge.to = numbers[edge.to]);
        }
        blocks.truncate(postorder.len());
        self.blocks = blocks.into();
    }
}
