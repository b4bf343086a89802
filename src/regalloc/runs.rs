//! Keeps a spilled value in a register across a run of nearby mentions in one block, with at most
//! one load before the run and one store in it. The temp is a piece, like those in loops.

use rustc_hash::FxHashMap;

use super::{Liveness, Palette};
use crate::codegen::{Function, Instruction, Line, Location, Reg, Slot};
use crate::ir::Temp;

/// The most instructions from one mention in a run to the next.
const LONGEST_GAP: usize = 4;

struct Run {
    slot: Slot,
    like: Temp,
    /// The positions of its first and last mentions, and of the last write if the slot needs it.
    first: usize,
    last: usize,
    store: Option<usize>,
    /// Whether anything after the run reads the slot.
    live_after: bool,
    /// Whether its first mention reads it.
    live_before: bool,
    /// The slot is named outright, as by a piece in a loop, so this is no run at all.
    direct: bool,
}

/// Makes pieces of the temps that `slot_of` gives a slot, and lists each with its slot.
pub fn gather<I: Instruction>(
    function: &mut Function<I>,
    liveness: &Liveness,
    palette: &Palette,
    slot_of: impl Fn(Temp) -> Option<Slot>,
) -> Vec<(Temp, Slot)> {
    let slot_for = |reg: Reg| reg.temp().and_then(&slot_of);
    let mut made = Vec::new();
    let (mut runs, mut earliest) = (Vec::<Run>::new(), FxHashMap::<Slot, usize>::default());
    for (block, data) in function.blocks.iter_mut() {
        let place = |reg| slot_for(reg).map_or(reg, Reg::from);
        let is_concerned = |line: &Line<I>| {
            line.has_slot() || line.temps().iter().any(|&temp| slot_of(temp).is_some())
        };
        if !data.lines.iter().any(is_concerned) {
            continue;
        }
        data.lines.retain(|line| {
            line.instr().as_copy().is_none_or(|(dst, src)| place(dst) != place(src))
        });
        let live_out =
            |slot| liveness.live_out[block].iter().any(|&temp| slot_of(temp) == Some(slot));
        let mut next_call = usize::MAX;
        for (position, line) in data.lines.iter().enumerate().rev() {
            next_call = if palette.is_call(line) { position } else { next_call };
            if !is_concerned(line) {
                continue;
            }
            line.instr().regs(|reg, role| {
                let (slot, like, direct) = match (reg.location(), slot_for(reg)) {
                    (Location::Temp(temp), Some(slot)) => (slot, temp, false),
                    (Location::Slot(slot), _) => (slot, Temp::FIRST, true),
                    _ => return,
                };
                let later = earliest.get(&slot).map(|&index| (index, &runs[index]));
                let near = |run: &Run| run.first - position <= LONGEST_GAP && run.first < next_call;
                let index = match later {
                    Some((index, run)) if !direct && !run.direct && near(run) => index,
                    _ => {
                        let live_after =
                            later.map_or_else(|| live_out(slot), |later| later.1.live_before);
                        let (first, last) = (position, position);
                        runs.push(Run {
                            slot,
                            like,
                            first,
                            last,
                            store: None,
                            live_after,
                            live_before: false,
                            direct,
                        });
                        earliest.insert(slot, runs.len() - 1);
                        runs.len() - 1
                    }
                };
                let run = &mut runs[index];
                run.live_before = role.reads() || run.live_before && run.first == position;
                run.first = position;
                run.store = run.store.or((role.writes() && run.live_after).then_some(position));
            });
        }
        earliest.clear();
        runs.retain(|run| run.first < run.last);
        if runs.is_empty() {
            continue;
        }
        let (mut loads, mut stores) = (Vec::new(), Vec::new());
        for Run { slot, like, first, last, store, live_before, .. } in runs.drain(..) {
            let (piece, kind) = (function.temps.push(function.temps[like]), function.slots[slot]);
            made.push((piece, slot));
            for line in &mut data.lines[first..=last] {
                line.rename(|reg| if slot_for(reg) == Some(slot) { piece.into() } else { reg });
            }
            loads.extend(live_before.then(|| (first, I::copy(kind, piece.into(), slot.into()))));
            stores.extend(store.map(|at| (at, I::copy(kind, slot.into(), piece.into()))));
        }
        data.surround(&loads, &stores);
    }
    made
}
