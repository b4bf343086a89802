//! Keeps arrays visible to the collector, whatever LLVM does to their addresses.
//!
//! The collector pins an object that any register or stack word points into. But for `a[i - k]` in
//! a loop, LLVM may keep only `a - 4k`, which points elsewhere. An *anchor* is an empty `asm` that
//! uses `a` itself, so `a` stays live up to it. Each indexed access needs one before it, with no
//! collection in between. Anchors hinder vectorising, so they move out of loops that never collect.
//!
//! An array that was just loaded needs one too: LLVM may replace the load by a value stored earlier.

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;

use super::Module;
use crate::ir::{FuncId, Temp};
use crate::support::Groups;
use crate::tac::{Address, Block, Function, LoopId, Loops, Op, Operand, Predecessors, Table};

/// For each block in order, the temps to anchor and the position of the instruction that each goes
/// before. The position after the last instruction is the exit's.
pub(super) type Anchors = Groups<Block, (usize, Temp)>;

pub(super) fn place(module: &Module, function: &Function, predecessors: &Predecessors) -> Anchors {
    let never_collects = !module.collects[FuncId::MAIN];
    let mut anchors =
        if never_collects { Vec::new() } else { find(module, function, predecessors) };
    anchors.sort_unstable();
    anchors.dedup();
    Groups::new(function.blocks.len(), anchors)
}

fn find(
    module: &Module,
    function: &Function,
    predecessors: &Predecessors,
) -> Vec<(Block, (usize, Temp))> {
    let loops = Loops::new(function, predecessors);
    let (calm, origins) = (calm_loops(module, function, &loops), origins(function));
    let is_calm_throughout = !module.collects[function.id];
    let (mut anchors, mut before_loops) = (Vec::new(), BTreeSet::new());
    for (block, data) in function.blocks.iter() {
        let calm_loop = loops.around(block).and_then(|id| calm[id]);
        let mut anchored = BTreeSet::new();
        for (position, instr) in data.instrs.iter().enumerate() {
            if module.may_collect(&instr.op) {
                anchored.clear();
            }
            let Some(array) = indexed_array(&instr.op) else { continue };
            let origin = origins[array];
            if is_calm_throughout && origin.is_param {
                anchors.push((Block::ENTRY, (0, array)));
            } else if let Some(id) = calm_loop.filter(|&id| !loops.contains(id, origin.block)) {
                before_loops.insert((loops.all[id].header, array));
            } else if anchored.insert(array) {
                anchors.push((block, (position, array)));
            }
        }
    }
    for (header, array) in before_loops {
        let entries =
            predecessors[header].iter().map(|edge| edge.from).filter(|&from| from < header);
        anchors.extend(entries.map(|from| (from, (function.blocks[from].instrs.len(), array))));
    }
    anchors
}

/// The array or string, if this reads or writes it at an index that is not constant.
fn indexed_array(op: &Op) -> Option<Temp> {
    match *op {
        Op::Load(Address { base, index: Operand::Temp(_), .. })
        | Op::Store(Address { base, index: Operand::Temp(_), .. }, _) => base.temp(),
        _ => None,
    }
}

/// For each loop that never collects, the outermost such loop around it.
fn calm_loops(
    module: &Module,
    function: &Function,
    loops: &Loops,
) -> SecondaryMap<LoopId, Option<LoopId>> {
    let mut collects = SecondaryMap::<LoopId, bool>::new();
    for (block, data) in function.blocks.iter() {
        if let Some(id) = loops.around(block) {
            collects[id] |= data.instrs.iter().any(|instr| module.may_collect(&instr.op));
        }
    }
    for (id, inner) in loops.all.iter() {
        if let Some(parent) = inner.parent {
            collects[parent] |= collects[id];
        }
    }
    let mut calm = SecondaryMap::new();
    for (id, inner) in loops.all.iter().rev().filter(|&(id, _)| !collects[id]) {
        calm[id] = inner.parent.and_then(|parent| calm[parent]).or(Some(id));
    }
    calm
}

/// Where a temp gets its value.
#[derive(Clone, Copy)]
struct Origin {
    block: Block,
    is_param: bool,
}

fn origins(function: &Function) -> Table<Temp, Origin> {
    let mut origins = function.per_temp(Origin { block: Block::ENTRY, is_param: true });
    for (block, data) in function.blocks.iter() {
        data.definitions().for_each(|temp| origins[temp] = Origin { block, is_param: false });
    }
    origins
}
