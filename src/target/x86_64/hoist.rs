//! Moves an arm that only sets a register or two in front of its branch, where the other arm has
//! no use for those registers. A move costs less than the jump that this saves.

use super::frame::CALLEE_SAVED;
use super::instr::{Alu, Instr};
use super::pseudo::Abstract;
use crate::codegen::{Fixed, Function, Instruction, Line, RegSet};
use crate::support::Groups;
use crate::tac::{Block, Table};

const LONGEST_ARM: usize = 2;

pub fn hoist_short_arms(function: &mut Function<Abstract>) {
    let predecessors = function.predecessors();
    let live_in = live_registers(function, &predecessors);
    // Before these, a saved register would bring the prologue forward.
    let late = function.reached_from(|block| {
        function.blocks[block]
            .lines
            .iter()
            .any(|line| !(line.machine().defs & CALLEE_SAVED).is_empty())
    });
    for block in function.blocks.keys() {
        let data = &function.blocks[block];
        let [.., compare, branch] = &data.lines[..] else { continue };
        let (Abstract::Real(Instr::Alu(Alu::Cmp | Alu::Test, ..)), Abstract::Branch(_), &[yes, no]) =
            (compare.instr(), branch.instr(), &data.successors[..])
        else {
            continue;
        };
        let taken = compare.machine().uses | if late[block] { RegSet::EMPTY } else { CALLEE_SAVED };
        let fits = |&(arm, other): &(Block, Block)| {
            let lines = &function.blocks[arm].lines;
            (1..=LONGEST_ARM).contains(&lines.len())
                && predecessors[arm].len() == 1
                && function.blocks[arm].frequency >= data.frequency / 3.0
                && lines.iter().all(sets_register)
                && lines
                    .iter()
                    .all(|line| (line.machine().defs & (taken | live_in[other])).is_empty())
        };
        if let Some((arm, other)) = [(yes, no), (no, yes)].into_iter().find(fits) {
            let moves = std::mem::take(&mut function.blocks[arm].lines);
            // The other arm often starts with the very same moves.
            let rest = &mut function.blocks[other].lines;
            let start = rest.iter().take(moves.len()).map(Line::instr);
            if predecessors[other].len() == 1 && start.eq(moves.iter().map(Line::instr)) {
                rest.drain(..moves.len());
            }
            let lines = &mut function.blocks[block].lines;
            lines.splice(lines.len() - 2..lines.len() - 2, moves);
        }
    }
}

fn sets_register(line: &Line<Abstract>) -> bool {
    let instr = line.instr();
    let simple = instr.as_copy().is_some() || instr.is_constant() && instr.frame().is_none();
    simple && !line.has_slot()
}

/// Those that hold something of use at the start of each block.
fn live_registers(
    function: &Function<Abstract>,
    predecessors: &Groups<Block, Block>,
) -> Table<Block, RegSet> {
    let (mut live_in, mut written) = (Table::<Block, RegSet>::new(), Table::<Block, RegSet>::new());
    for data in function.blocks.values() {
        let effects = data.lines.iter().map(|line| line.machine());
        let (reads, writes) = effects
            .fold((RegSet::EMPTY, RegSet::EMPTY), |(reads, writes), Fixed { uses, defs }| {
                (reads | (uses - writes), writes | defs)
            });
        live_in.push(reads);
        written.push(writes);
    }
    let mut work: Vec<Block> = function.blocks.keys().collect();
    while let Some(block) = work.pop() {
        for &before in &predecessors[block] {
            let live = live_in[before] | (live_in[block] - written[before]);
            work.extend((std::mem::replace(&mut live_in[before], live) != live).then_some(before));
        }
    }
    live_in
}
