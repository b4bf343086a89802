//! A rough, cheap view of liveness: one interval of the code, in trace order, for each value.
//!
//! It serves where the graph would cost too much or is not needed: to thin out a function with
//! hundreds of values live at once, and to share stack slots.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use cranelift_entity::EntityRef;

use crate::codegen::{Function, Instruction, Line, Slot};
use crate::ir::{Kind, Temp};
use crate::tac::{Block, Table};

/// The most temps that are left live at once, which bounds the graph's edges per instruction.
const MOST_LIVE: usize = 64;

/// Functions with fewer temps have a small graph however many are live.
const FEW_TEMPS: usize = 500;

/// Covers every point where a value is live, from its first mention on.
#[derive(Clone, Copy)]
struct Interval<K> {
    key: K,
    start: u32,
    end: u32,
    /// How often its mentions run.
    weight: f32,
}

/// The temps to spill before any graph is built: those least used for their length.
pub fn crowd<I: Instruction>(function: &Function<I>) -> Vec<Temp> {
    let mut crowd = Vec::new();
    if function.temps.len() < FEW_TEMPS {
        return crowd;
    }
    let (mut active, mut endings) = (BTreeSet::new(), BinaryHeap::<Reverse<(u32, _)>>::new());
    let temps = |line: &Line<I>, found: &mut Vec<Temp>| found.extend(line.temps().iter().copied());
    for Interval { key, start, end, weight } in intervals(function, function.temps.len(), temps) {
        if end - start < 8 {
            continue;
        }
        while let Some(&Reverse((_, entry))) = endings.peek().filter(|first| first.0.0 <= start) {
            active.remove(&entry);
            endings.pop();
        }
        let entry = ((weight / (end - start) as f32).to_bits(), key);
        active.insert(entry);
        endings.push(Reverse((end, entry)));
        if active.len() > MOST_LIVE {
            crowd.extend(active.pop_first().map(|entry| entry.1));
        }
    }
    crowd
}

/// Lets slots of one kind share memory if their intervals do not overlap. Gives each old slot's
/// new number, which the instructions have yet to take.
pub fn share_slots<I: Instruction>(function: &mut Function<I>) -> Table<Slot, Slot> {
    if function.slots.is_empty() {
        return Table::new();
    }
    let mut shared = Table::<Slot, Kind>::new();
    let mut renamed: Table<Slot, Slot> = function.slots.keys().collect();
    let mut endings = [const { BinaryHeap::<Reverse<(u32, Slot)>>::new() }; 3];
    let slots = |line: &Line<I>, found: &mut Vec<Slot>| {
        if line.has_slot() {
            line.instr().regs(|reg, _| found.extend(reg.slot()));
        }
    };
    for Interval { key, start, end, .. } in intervals(function, function.slots.len(), slots) {
        let kind = function.slots[key];
        let endings = &mut endings[kind as usize];
        let free = endings.peek().is_some_and(|first| first.0.0 < start);
        let reused = free.then(|| endings.pop()).flatten().map(|first| first.0.1);
        renamed[key] = reused.unwrap_or_else(|| shared.push(kind));
        endings.push(Reverse((end, renamed[key])));
    }
    function.slots = shared;
    renamed
}

/// In the order of their starts. A value that is older than a loop that mentions it lasts to the
/// loop's end. No other value is live around a loop, because every use follows a definition.
fn intervals<I: Instruction, K: EntityRef>(
    function: &Function<I>,
    keys: usize,
    keys_of: impl Fn(&Line<I>, &mut Vec<K>),
) -> Vec<Interval<K>> {
    let loop_ends = loop_ends(function);
    let mut intervals = Vec::<Interval<K>>::new();
    let mut indices: Table<K, Option<u32>> = vec![None; keys].into();
    // The first and last positions of the loops around the current one, outermost first.
    let mut open = Vec::<(u32, u32)>::new();
    let (mut position, mut mentioned) = (0, Vec::new());
    for &block in &function.order {
        let data = &function.blocks[block];
        while open.pop_if(|last| last.1 <= position).is_some() {}
        open.extend(loop_ends[block].map(|end| (position, end)));
        for line in &data.lines {
            keys_of(line, &mut mentioned);
            for key in mentioned.drain(..) {
                let index = *indices[key].get_or_insert_with(|| {
                    intervals.push(Interval { key, start: position, end: position, weight: 0.0 });
                    intervals.len() as u32 - 1
                });
                let interval = &mut intervals[index as usize];
                let younger = open.get(open.partition_point(|open| open.0 <= interval.start));
                interval.end = interval.end.max(younger.map_or(position, |open| open.1));
                interval.weight += data.frequency;
            }
            position += 1;
        }
        position += 1;
    }
    intervals
}

/// For each loop's header, the position just past the loop and any loop that starts inside it.
fn loop_ends<I: Instruction>(function: &Function<I>) -> Table<Block, Option<u32>> {
    let mut ends: Table<Block, Option<u32>> = vec![None; function.blocks.len()].into();
    let mut position: u32 = function.blocks.values().map(|data| data.lines.len() as u32 + 1).sum();
    let mut later = Vec::<(u32, u32)>::new();
    for &block in function.order.iter().rev() {
        let data = &function.blocks[block];
        for &header in data.successors.iter().filter(|&&next| next <= block) {
            ends[header].get_or_insert(position);
        }
        position -= data.lines.len() as u32 + 1;
        if let Some(end) = &mut ends[block] {
            while let Some(inner) = later.pop_if(|next| next.0 < *end) {
                *end = inner.1.max(*end);
            }
            later.push((position, *end));
        }
    }
    ends
}
