//! Who calls whom, and which functions are recursive, by Tarjan's strongly connected components.

use cranelift_entity::EntityRef;

use crate::ir::FuncId;
use crate::support::{Groups, deep};
use crate::tac::{Program, Table};

pub struct CallGraph {
    /// One entry for each call.
    pub callees: Groups<FuncId, FuncId>,
    /// The functions that the program can reach, with callees before their callers and each
    /// component together.
    pub bottom_up: Vec<FuncId>,
    /// One member of each reachable function's component, the same for all its members.
    pub component: Table<FuncId, Option<FuncId>>,
}

impl CallGraph {
    pub fn new(program: &Program) -> Self {
        let count = program.functions.len();
        let calls = program.functions.iter().flat_map(|function| {
            function.instrs().filter_map(|instr| Some((function.id, instr.op.call()?.0)))
        });
        let callees = Groups::new(count, calls.collect());
        let mut graph =
            Self { callees, bottom_up: Vec::new(), component: vec![None; count].into() };
        graph.visit(FuncId::MAIN, &mut Vec::new(), &mut vec![None; count]);
        graph
    }

    pub fn is_recursive(&self, id: FuncId) -> bool {
        self.callees[id].iter().any(|&callee| self.component[callee] == self.component[id])
    }

    /// Returns the least depth on the stack that `id` can reach.
    fn visit(
        &mut self,
        id: FuncId,
        stack: &mut Vec<FuncId>,
        depths: &mut [Option<usize>],
    ) -> usize {
        let depth = stack.len();
        depths[id.index()] = Some(depth);
        stack.push(id);
        let mut least = depth;
        for call in 0..self.callees[id].len() {
            let callee = self.callees[id][call];
            least = least.min(match depths[callee.index()] {
                None => deep(|| self.visit(callee, stack, depths)),
                Some(depth) if self.component[callee].is_none() => depth,
                Some(_) => least,
            });
        }
        if least == depth {
            for member in stack.drain(depth..).rev() {
                self.component[member] = Some(id);
                self.bottom_up.push(member);
            }
        }
        least
    }
}
