//! Keeps arrays visible to the collector, whatever LLVM does to their addresses.
//!
//! The collector pins an object that any register or stack word points into. But for `a[i - k]` in
//! a loop, LLVM may keep only `a - 4k`, which points elsewhere. An *anchor* is an empty `asm` that
//! uses `a` itself, so `a` stays live up to it. Each indexed access needs one before it, with no
//! collection in between. Anchors hinder vectorising, so they move out of loops that never collect.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::Module;
use crate::ir::{Home, Name, Temp};
use crate::support::Groups;
use crate::tac::{Address, Block, Function, LoopId, Loops, Op, Operand, Predecessors, Table};

/// For each block in order, the temps to anchor and the position of the instruction that each goes
/// before. The position after the last instruction is the exit's.
pub(super) type Anchors = Groups<Block, (usize, Temp)>;

pub(super) fn place(module: &Module, function: &Function, predecessors: &Predecessors) -> Anchors {
    let mut anchors = Vec::new();
    // A program that never collects needs none.
    if module.collects[crate::ir::FuncId::MAIN] {
        let loops = Loops::new(function, predecessors);
        let calm = calm_loops(module, function, &loops);
        let origins = origins(module, function);
        let mut hoisted = FxHashSet::default();
        for (block, data) in function.blocks.iter() {
            let mut anchored = FxHashSet::default();
            for (position, instr) in data.instrs.iter().enumerate() {
                if module.may_collect(&instr.op) && !anchored.is_empty() {
                    anchored = FxHashSet::default();
                }
                let Some(array) = indexed_array(&instr.op) else { continue };
                let origin = origins[array];
                let region = loops.around(block).and_then(|id| calm[id]);
                match region {
                    _ if !module.collects[function.id] && origin.is_loaded => {}
                    _ if !module.collects[function.id] && origin.is_param => {
                        anchors.push((Block::ENTRY, (0, array)));
                    }
                    Some(id) if !loops.contains(id, origin.block) => {
                        if hoisted.insert((id, array)) {
                            let header = loops.all[id].header;
                            let entries = predecessors[header].iter().map(|edge| edge.from);
                            anchors.extend(
                                entries.filter(|&from| from < header).map(|from| {
                                    (from, (function.blocks[from].instrs.len(), array))
                                }),
                            );
                        }
                    }
                    Some(_) if origin.is_loaded => {}
                    _ => {
                        anchors.extend(anchored.insert(array).then_some((block, (position, array))))
                    }
                }
            }
        }
    }
    anchors.sort_unstable();
    anchors.dedup();
    Groups::new(function.blocks.len(), anchors)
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
    /// Read from the heap or a root. LLVM cannot move that above a collection, which may write
    /// there. A frame does not count, since LLVM may turn it into values.
    is_loaded: bool,
}

fn origins(module: &Module, function: &Function) -> Table<Temp, Origin> {
    let mut origins =
        function.per_temp(Origin { block: Block::ENTRY, is_param: true, is_loaded: false });
    for (block, data) in function.blocks.iter() {
        let computed = Origin { block, is_param: false, is_loaded: false };
        data.phis.iter().for_each(|&phi| origins[phi] = computed);
        for instr in &data.instrs {
            let Some(dst) = instr.result() else { continue };
            let is_loaded = matches!(instr.op, Op::Load(Address { base, place, .. })
                if matches!(base, Operand::Name(Name::Static(_)))
                    || !matches!(module.globals.places[place].home, Home::Frame(_)));
            origins[dst] = Origin { is_loaded, ..computed };
        }
    }
    origins
}
