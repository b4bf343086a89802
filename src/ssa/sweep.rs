//! Deletes the definitions that nothing needs, even those that feed each other (section 19.5).

use crate::ir::Temp;
use crate::tac::{Block, Function, Op, Operand};

#[derive(Clone, Copy)]
enum Source {
    Needed,
    Phi(Block, u32),
    Instr(Block, u32),
}

/// Deletes unneeded φ-functions, and unneeded instructions that are `optional`.
pub fn sweep(function: &mut Function, optional: impl Fn(&Op) -> bool) -> bool {
    let mut sources = function.per_temp(Source::Needed);
    let mut live = function.per_temp(false);
    let mut work: Vec<Temp> = Vec::new();
    let mut need = |operand: Operand, work: &mut Vec<Temp>| {
        work.extend(operand.temp().filter(|&temp| !std::mem::replace(&mut live[temp], true)));
    };
    for (block, data) in function.blocks.iter() {
        for (index, &phi) in data.phis.iter().enumerate() {
            sources[phi] = Source::Phi(block, index as u32);
        }
        for (index, instr) in data.instrs.iter().enumerate() {
            if !optional(&instr.op) {
                instr.op.operands(|operand| need(operand, &mut work));
            } else if let Some(dst) = instr.result() {
                sources[dst] = Source::Instr(block, index as u32);
            }
        }
        data.exit.kind.operands(|operand| need(operand, &mut work));
    }
    let predecessors = function.predecessors();
    while let Some(temp) = work.pop() {
        match sources[temp] {
            Source::Needed => {}
            Source::Phi(block, index) => {
                for &edge in &predecessors[block] {
                    need(function.edge(edge).args[index as usize], &mut work);
                }
            }
            Source::Instr(block, index) => {
                let op = &function.blocks[block].instrs[index as usize].op;
                op.operands(|operand| need(operand, &mut work));
            }
        }
    }
    let mut changed = false;
    for block in function.blocks.keys() {
        changed |= function.retain_phis(block, &predecessors, |phi| live[phi]);
        let instrs = &mut function.blocks[block].instrs;
        let before = instrs.len();
        instrs.retain(|instr| instr.result().is_some_and(|dst| live[dst]) || !optional(&instr.op));
        changed |= instrs.len() < before;
    }
    changed
}
