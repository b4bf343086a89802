//! Replaces φ-functions by copies on the edges into their blocks (section 19.6). The register
//! allocator coalesces most of the copies away.

use crate::ir::Temp;
use crate::tac::{Function, Instr, Op, Operand, Table};

pub fn destruct(function: &mut Function) {
    let mut sequencer =
        Sequencer { readers: function.per_temp(0), pending: function.per_temp(None) };
    for from in function.blocks.keys() {
        for id in function.edges_from(from) {
            let edge = function.edge_mut(id);
            let (args, to) = (std::mem::take(&mut edge.args), edge.to);
            let phis = function.blocks[to].phis.iter().copied();
            let copies: Vec<_> = phis.zip(args).filter(|&(phi, arg)| arg != phi.into()).collect();
            if copies.is_empty() {
                continue;
            }
            let is_only_edge = function.blocks[from].exit.edges.len() == 1;
            let block = if is_only_edge { from } else { function.split_edge(id) };
            function.blocks[block].cold |= !is_only_edge && function.blocks[to].cold;
            let (span, mut instrs) = (function.blocks[block].exit.span, Vec::new());
            sequencer.order(function, &copies, |dst, source| {
                instrs.push(Instr::new(dst, Op::Copy(source), span));
            });
            function.blocks[block].instrs.reserve_exact(instrs.len());
            function.blocks[block].instrs.append(&mut instrs);
        }
    }
    function.blocks.values_mut().for_each(|data| data.phis.clear());
    function.reorder();
}

/// Turns copies that happen all at once into copies that happen in turn.
struct Sequencer {
    /// How many pending copies read each temp.
    readers: Table<Temp, u32>,
    /// What each temp is yet to receive.
    pending: Table<Temp, Option<Operand>>,
}

impl Sequencer {
    fn order(
        &mut self,
        function: &mut Function,
        copies: &[(Temp, Operand)],
        mut emit: impl FnMut(Temp, Operand),
    ) {
        for &(dst, source) in copies {
            self.pending[dst] = Some(source);
            source.temp().into_iter().for_each(|source| self.readers[source] += 1);
        }
        // A temp may be overwritten once nothing waits to read it, which may free its source.
        for &(mut dst, _) in copies {
            while self.readers[dst] == 0
                && let Some(source) = self.pending[dst].take()
            {
                emit(dst, source);
                let Operand::Temp(source) = source else { break };
                self.readers[source] -= 1;
                dst = source;
            }
        }
        // Only cycles are left, and each needs one spare temp.
        for &(first, _) in copies {
            if self.pending[first].is_none() {
                continue;
            }
            let (spare, mut dst) = (function.twin(first), first);
            emit(spare, first.into());
            while let Some(Operand::Temp(source)) = self.pending[dst].take() {
                emit(dst, if source == first { spare } else { source }.into());
                self.readers[source] -= 1;
                dst = source;
            }
        }
    }
}
