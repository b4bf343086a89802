//! What the passes that remove branches share: finding code that may run whichever way one goes.

use crate::ir::Globals;
use crate::opt::Context;
use crate::opt::analysis::{Flow, NonNil};
use crate::tac::{Block, BlockData, Edge, Function, Instr, Table};

pub struct Speculator<'a> {
    pub globals: &'a Globals,
    pub flow: Flow,
    non_nil: NonNil,
    /// The number of edges into each block, which the pass keeps up to date.
    pub ways_in: Table<Block, usize>,
}

impl<'a> Speculator<'a> {
    pub fn new(function: &Function, globals: &'a Globals, context: &Context) -> Self {
        let flow = Flow::new(function);
        let ways_in = function.blocks.keys().map(|block| flow.predecessors[block].len()).collect();
        Self { globals, non_nil: NonNil::new(function, &flow, &context.summary), flow, ways_in }
    }

    /// The block at the end of an edge, if nothing else leads there.
    pub fn arm<'f>(
        &self,
        blocks: &'f Table<Block, BlockData>,
        edge: &Edge,
    ) -> Option<&'f BlockData> {
        let data = &blocks[edge.to];
        (self.ways_in.get(edge.to) == Some(&1) && data.phis.is_empty() && !data.cold)
            .then_some(data)
    }

    /// Whether an instruction of an arm can run at the end of the block that branches to it.
    pub fn can_run(&self, instr: &Instr, block: Block) -> bool {
        instr.in_bounds && instr.dst.is_some()
            || self.non_nil.is_harmless(&instr.op, block, self.globals, &self.flow)
    }
}
