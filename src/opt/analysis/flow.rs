//! The analyses of a control-flow graph that are nearly always wanted together.

use crate::tac::{Block, Condition, Dominators, EdgeId, ExitKind, Function, Loops, Predecessors};

pub struct Flow {
    pub predecessors: Predecessors,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl Flow {
    pub fn new(function: &Function) -> Self {
        let predecessors = function.predecessors();
        let dominators = Dominators::new(function, &predecessors);
        Self { loops: Loops::new(function, &predecessors), dominators, predecessors }
    }

    /// The one edge into a block that is not a loop's way back to it, if there is just one.
    pub fn only_way_in(&self, block: Block) -> Option<EdgeId> {
        match self.predecessors[block] {
            [first] => Some(first),
            [first, second, ..] if second.from >= block => Some(first),
            _ => None,
        }
    }
}

impl Function {
    /// What is true whenever this edge is taken.
    pub(in crate::opt) fn condition_on(&self, edge: EdgeId) -> Option<Condition> {
        let ExitKind::Branch(condition) = self.blocks[edge.from].exit.kind else { return None };
        Some(if edge.index == 0 { condition } else { condition.negated() })
    }

    pub(in crate::opt) fn has_loops(&self) -> bool {
        self.blocks.iter().any(|(block, data)| data.successors().any(|next| next <= block))
    }
}
