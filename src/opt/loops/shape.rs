//! Gives each loop the shape that the loop passes expect: one edge in, from a block that goes
//! nowhere else, and one edge back.

use rustc_hash::FxHashMap;

use crate::ir::Temp;
use crate::opt::analysis::Flow;
use crate::tac::{
    Block, BlockData, Edge, EdgeId, Exit, Function, LoopId, Operand, Table, frequencies,
};

#[derive(Clone, Copy)]
pub struct Shape {
    pub id: LoopId,
    pub header: Block,
    /// The edge from the preheader.
    pub entry: EdgeId,
    /// The edge from the latch.
    pub back: EdgeId,
}

pub struct Nest {
    pub flow: Flow,
    /// The loops that are not cold, inner ones first.
    pub shapes: Vec<Shape>,
    pub frequency: Table<Block, f32>,
}

impl Nest {
    /// `None` if there are no loops.
    pub fn prepare(function: &mut Function) -> Option<Self> {
        if !function.has_loops() {
            return None;
        }
        let (predecessors, count) = (function.predecessors(), function.blocks.len());
        for header in function.blocks.keys() {
            let edges = &predecessors[header];
            let (entries, backs) = edges.split_at(edges.partition_point(|edge| edge.from < header));
            if backs.len() > 1 {
                gather(function, header, backs);
            }
            if !backs.is_empty()
                && (entries.len() > 1 || function.blocks[entries[0].from].exit.edges.len() > 1)
            {
                gather(function, header, entries);
            }
        }
        if function.blocks.len() > count {
            function.reorder();
        }
        let flow = Flow::new(function);
        let guesses = frequencies(function, &flow.loops);
        let warm = flow.loops.all.iter().filter(|(_, found)| !guesses[found.header].1);
        let shapes = warm.map(|(id, found)| {
            let edges = &flow.predecessors[found.header];
            Shape { id, header: found.header, entry: edges[0], back: edges[1] }
        });
        let frequency = guesses.values().map(|guess| guess.0).collect();
        Some(Self { shapes: shapes.collect(), frequency, flow })
    }

    pub fn blocks(&self, shape: Shape) -> &[Block] {
        self.flow.loops.blocks(shape.id)
    }

    pub fn height(&self, shape: Shape) -> u32 {
        self.flow.loops.all[shape.id].height
    }

    pub fn size(&self, function: &Function, shape: Shape) -> usize {
        self.blocks(shape).iter().map(|&block| function.blocks[block].instrs.len() + 1).sum()
    }

    /// Copies a loop, temps and all, and returns the copy's header. Its edge back goes to `next`
    /// instead, if that is given.
    pub fn copy(&self, function: &mut Function, shape: Shape, next: Option<Block>) -> Block {
        let header = function.blocks.next_key();
        let numbers = (header.as_u32()..).map(Block::from_u32);
        let mut copies: FxHashMap<Block, Block> =
            self.blocks(shape).iter().copied().zip(numbers).collect();
        copies.extend(next.map(|next| (shape.header, next)));
        for &block in self.blocks(shape) {
            let mut copy = function.blocks[block].clone();
            copy.exit
                .edges
                .iter_mut()
                .for_each(|edge| edge.to = *copies.get(&edge.to).unwrap_or(&edge.to));
            function.blocks.push(copy);
        }
        header
    }

    pub fn can_leave(&self, function: &Function, shape: Shape, block: Block) -> bool {
        function.blocks[block].successors().any(|next| !self.flow.loops.contains(shape.id, next))
    }
}

/// Sends some edges into a header through one new block.
fn gather(function: &mut Function, header: Block, edges: &[EdgeId]) {
    if let &[only] = edges {
        function.split_edge(only);
        return;
    }
    let originals = function.blocks[header].phis.clone();
    let phis: Vec<Temp> = originals.into_iter().map(|phi| function.twin(phi)).collect();
    let onward = Edge { to: header, args: phis.iter().copied().map(Operand::Temp).collect() };
    let exit = Exit::jump(onward, function.blocks[edges[0].from].exit.span);
    let middle = function.blocks.push(BlockData { phis, exit, ..BlockData::default() });
    edges.iter().for_each(|&edge| function.edge_mut(edge).to = middle);
}
