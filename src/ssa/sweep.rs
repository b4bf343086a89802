//! Deletes the definitions that nothing needs, even those that feed each other (section 19.5).
//!
//! A walk from the last block to the first meets each use before its definition, unless the use is
//! on an edge back. What only those edges need is found afterwards, from a worklist.

use crate::ir::Temp;
use crate::tac::{Block, Function, Instr, Op, Operand, Table};

#[derive(Clone, Copy)]
enum Source {
    Phi(Block, u32),
    Instr(Block, u32),
}

/// Deletes unneeded φ-functions, and unneeded instructions that are `optional`.
pub fn sweep(function: &mut Function, optional: impl Fn(&Op) -> bool) -> bool {
    let predecessors = function.predecessors();
    let mut live = function.per_temp(false);
    // The definitions that were not needed when the walk met them, and their blocks.
    let mut doubtful: Table<Temp, Option<Source>> = function.per_temp(None);
    let (mut doubtful_blocks, mut late) = (Vec::new(), Vec::new());
    let is_kept = |live: &Table<Temp, bool>, instr: &Instr| {
        instr.result().is_some_and(|dst| live[dst]) || !optional(&instr.op)
    };
    for (block, data) in function.blocks.iter().rev() {
        let need = |live: &mut Table<Temp, bool>, operand: Operand| {
            operand.temp().into_iter().for_each(|temp| live[temp] = true);
        };
        data.exit.kind.operands(|operand| need(&mut live, operand));
        for (index, instr) in data.instrs.iter().enumerate().rev() {
            if is_kept(&live, instr) {
                instr.op.operands(|operand| need(&mut live, operand));
                continue;
            }
            let source = Source::Instr(block, index as u32);
            instr.result().into_iter().for_each(|dst| doubtful[dst] = Some(source));
            doubtful_blocks.push(block);
        }
        for (index, &phi) in data.phis.iter().enumerate() {
            if !live[phi] {
                doubtful[phi] = Some(Source::Phi(block, index as u32));
                doubtful_blocks.push(block);
                continue;
            }
            for &edge in &predecessors[block] {
                let arg = function.edge(edge).args[index];
                if edge.from < block { need(&mut live, arg) } else { late.push(arg) }
            }
        }
    }
    while let Some(operand) = late.pop() {
        let Some(temp) = operand.temp() else { continue };
        live[temp] = true;
        match doubtful[temp].take() {
            None => {}
            Some(Source::Phi(block, index)) => {
                let edges = predecessors[block].iter();
                late.extend(edges.map(|&edge| function.edge(edge).args[index as usize]));
            }
            Some(Source::Instr(block, index)) => {
                function.blocks[block].instrs[index as usize].op.operands(|used| late.push(used));
            }
        }
    }
    doubtful_blocks.dedup();
    let mut changed = false;
    for block in doubtful_blocks {
        changed |= function.retain_phis(block, &predecessors, |phi| live[phi]);
        let instrs = &mut function.blocks[block].instrs;
        let before = instrs.len();
        instrs.retain(|instr| is_kept(&live, instr));
        changed |= instrs.len() < before;
    }
    changed
}
