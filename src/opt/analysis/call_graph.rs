//! Who calls whom, and which functions are recursive, by Tarjan's strongly connected components.

use cranelift_entity::EntityRef;

use crate::ir::FuncId;
use crate::parallel;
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
        let calls = parallel::map(program.size(), &program.functions, |function| {
            let callees = function.instrs().filter_map(|instr| instr.op.call());
            callees.map(|(callee, _)| (function.id, callee)).collect::<Vec<_>>()
        });
        let callees = Groups::of(count, calls.iter().flatten().copied());
        let mut graph =
            Self { callees, bottom_up: Vec::new(), component: vec![None; count].into() };
        graph.visit(FuncId::MAIN, &mut Vec::new(), &mut vec![None; count]);
        graph
    }

    pub fn is_recursive(&self, id: FuncId) -> bool {
        self.callees[id].iter().any(|&callee| self.component[callee] == self.component[id])
    }

    /// Each component's functions, callees first.
    pub fn components(&self) -> impl Iterator<Item = &[FuncId]> {
        self.bottom_up.chunk_by(|&a, &b| self.component[a] == self.component[b])
    }

    /// The reachable functions in layers. Each calls only earlier layers and its own component.
    pub fn layers(&self) -> Vec<Vec<FuncId>> {
        let mut layers = Vec::new();
        // One more than each finished function's layer.
        let mut heights: Table<FuncId, usize> = vec![0; self.component.len()].into();
        for members in self.components() {
            let callees = members.iter().flat_map(|&id| &self.callees[id]);
            let layer = callees.map(|&callee| heights[callee]).max().unwrap_or(0);
            members.iter().for_each(|&id| heights[id] = layer + 1);
            layers.resize_with(layers.len().max(layer + 1), Vec::new);
            layers[layer].extend_from_slice(members);
        }
        layers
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
