//! Rewrites a function so that some of its temps need no register (section 11.1).
//!
//! A constant is made again where it is used. Any other temp gets a slot, which instructions name
//! directly where they can, and otherwise reach through a new temp that lives for one instruction.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::split::split;
use super::{Graph, Liveness, Palette, runs};
use crate::codegen::{Function, Instruction, Line, Reg, Slot};
use crate::ir::{Temp, Temps};
use crate::tac::Table;

#[derive(Default)]
pub struct Spiller {
    pinned: Vec<Temp>,
    /// The slot that each piece stands in for.
    pieces: FxHashMap<Temp, Slot>,
}

#[derive(Clone, Copy, PartialEq)]
enum Home {
    Register,
    Slot(Slot),
    /// The position of the instruction that makes it, among the constants.
    Constant(u32),
}

impl Spiller {
    /// The temps that spilling has made.
    pub fn pinned(&self) -> &[Temp] {
        &self.pinned
    }

    /// Follows the temps to new numbers.
    pub fn renumber(&mut self, numbers: &Table<Temp, Option<Temp>>) {
        self.pinned = self.pinned.iter().filter_map(|&temp| numbers[temp]).collect();
        let piece = |(&temp, &slot): (&Temp, &Slot)| Some((numbers[temp]?, slot));
        self.pieces = self.pieces.iter().filter_map(piece).collect();
    }

    /// Spills temps, but for pieces of them in runs, and in loops if those are to be split. Says
    /// whether any loop was.
    pub fn spill<I: Instruction>(
        &mut self,
        function: &mut Function<I>,
        spilled: &[Temp],
        graph: &Graph,
        liveness: &Liveness,
        palette: &Palette,
        split_loops: bool,
    ) -> bool {
        let (mut homes, constants) = find_constants(function, spilled);
        let stored = spilled.iter().copied().filter(|&temp| homes[temp] == Home::Register);
        let (pieces, whole): (Vec<Temp>, _) =
            stored.partition(|temp| self.pieces.contains_key(temp));
        for group in group_by_moves(&whole, graph, &function.temps) {
            let slot = function.slots.push(function.temps[group[0]].kind);
            group.iter().for_each(|&temp| homes[temp] = Home::Slot(slot));
        }
        let slot_of =
            |temp| if let Some(&Home::Slot(slot)) = homes.get(temp) { Some(slot) } else { None };
        let in_loops =
            if split_loops { split(function, liveness, palette, slot_of) } else { Vec::new() };
        self.pieces.extend(in_loops.iter().copied());
        self.pieces.extend(runs::gather(function, liveness, palette, slot_of));
        pieces.iter().for_each(|&piece| homes[piece] = Home::Slot(self.pieces[&piece]));
        self.rewrite(function, homes, constants);
        !in_loops.is_empty()
    }

    /// Spills temps before there is a graph, each to a slot of its own.
    pub fn spill_everywhere<I: Instruction>(
        &mut self,
        function: &mut Function<I>,
        spilled: &[Temp],
    ) {
        let (mut homes, constants) = find_constants(function, spilled);
        for &temp in spilled {
            if homes[temp] == Home::Register {
                homes[temp] = Home::Slot(function.slots.push(function.temps[temp].kind));
            }
        }
        self.rewrite(function, homes, constants);
    }

    fn rewrite<I: Instruction>(
        &mut self,
        function: &mut Function<I>,
        homes: Table<Temp, Home>,
        constants: Vec<I>,
    ) {
        let mut rewriter = Rewriter {
            homes,
            constants,
            temps: &mut function.temps,
            pinned: &mut self.pinned,
            lines: Vec::new(),
        };
        for block in function.blocks.values_mut() {
            if let Some(first) = block.lines.iter().position(|line| rewriter.touches(line)) {
                block.lines.drain(first..).for_each(|line| rewriter.rewrite(line));
                block.lines.reserve_exact(rewriter.lines.len());
                block.lines.append(&mut rewriter.lines);
            }
        }
    }
}

/// Finds the spilled temps whose only definition is a constant.
fn find_constants<I: Instruction>(
    function: &Function<I>,
    spilled: &[Temp],
) -> (Table<Temp, Home>, Vec<I>) {
    let mut homes: Table<Temp, Home> = vec![Home::Register; function.temps.len()].into();
    let mut undefined: Table<Temp, bool> = vec![false; function.temps.len()].into();
    spilled.iter().for_each(|&temp| undefined[temp] = true);
    let mut constants = Vec::new();
    for line in function.lines() {
        for &temp in line.writes() {
            homes[temp] = Home::Register;
            if std::mem::take(&mut undefined[temp]) && line.instr().is_constant() {
                homes[temp] = Home::Constant(constants.len() as u32);
                constants.push(*line.instr());
            }
        }
    }
    (homes, constants)
}

/// Puts temps that are copied to each other in one group, unless they interfere. A group shares a
/// slot, so those copies vanish.
pub fn group_by_moves(temps: &[Temp], graph: &Graph, info: &Temps) -> Vec<SmallVec<[Temp; 4]>> {
    let mut groups: Vec<SmallVec<_>> =
        temps.iter().map(|&temp| SmallVec::from_elem(temp, 1)).collect();

    let mut group_of: Table<Temp, Option<usize>> = vec![None; graph.nodes.len()].into();
    temps.iter().enumerate().for_each(|(group, &temp)| group_of[temp] = Some(group));
    let mut enemies = FxHashSet::default();
    for copy in &graph.moves {
        let other = copy
            .other
            .temp()
            .filter(|&other| info[other].kind == info[copy.temp].kind)
            .and_then(|other| group_of[other]);
        let (Some(a), Some(b)) = (group_of[copy.temp], other) else { continue };
        let (small, large) = if groups[a].len() < groups[b].len() { (a, b) } else { (b, a) };
        if a == b || enemies.contains(&(small, large)) {
            continue;
        }
        let mut neighbours = groups[small].iter().flat_map(|&temp| graph.neighbours(temp));
        if neighbours.any(|&other| group_of[other] == Some(large)) {
            enemies.insert((small, large));
            continue;
        }
        drop(neighbours);
        for temp in std::mem::take(&mut groups[small]) {
            group_of[temp] = Some(large);
            groups[large].push(temp);
        }
    }
    groups.retain(|group| !group.is_empty());
    groups
}

struct Rewriter<'a, I> {
    homes: Table<Temp, Home>,
    constants: Vec<I>,
    temps: &'a mut Temps,
    pinned: &'a mut Vec<Temp>,
    lines: Vec<Line<I>>,
}

/// How one instruction mentions a spilled temp.
struct Mentions {
    temp: Temp,
    read: bool,
    written: bool,
    /// It is mentioned once, in a place where a slot may stand.
    may_be_slot: bool,
}

impl<I: Instruction> Rewriter<'_, I> {
    fn home(&self, reg: Reg) -> Home {
        reg.temp().and_then(|temp| self.homes.get(temp).copied()).unwrap_or(Home::Register)
    }

    fn touches(&self, line: &Line<I>) -> bool {
        line.temps().iter().any(|&temp| self.home(temp.into()) != Home::Register)
    }

    fn fresh(&mut self, like: Temp) -> Reg {
        let temp = self.temps.push(self.temps[like]);
        self.pinned.push(temp);
        temp.into()
    }

    /// The instruction that gives `dst` the value of a spilled temp.
    fn fetch(&self, dst: Reg, temp: Temp) -> I {
        match self.homes[temp] {
            Home::Register => unreachable!("only spilled temps are fetched"),
            Home::Slot(slot) => I::copy(self.temps[temp].kind, dst, slot.into()),
            Home::Constant(index) => {
                let mut instr = self.constants[index as usize];
                instr.regs_mut(|reg, _, _| *reg = dst);
                instr
            }
        }
    }

    fn rewrite(&mut self, line: Line<I>) {
        if !self.touches(&line) {
            return self.lines.push(line);
        }
        if let Some((dst, src)) = line.instr().as_copy() {
            return self.rewrite_copy(line, dst, src);
        }
        let mut all = SmallVec::<[Mentions; 4]>::new();
        let (mut instr, mut has_slot) = (*line.instr(), line.has_slot());
        instr.regs_mut(|reg, role, may_be_slot| {
            let Some(temp) = reg.temp().filter(|_| self.home(*reg) != Home::Register) else {
                return;
            };
            let (read, written) = (role.reads(), role.writes());
            match all.iter_mut().find(|earlier| earlier.temp == temp) {
                Some(earlier) => {
                    let (read, written) = (read | earlier.read, written | earlier.written);
                    *earlier = Mentions { temp, read, written, may_be_slot: false };
                }
                None => all.push(Mentions { temp, read, written, may_be_slot }),
            }
        });
        let mut stores = SmallVec::<[I; 2]>::new();
        for Mentions { temp, read, written, may_be_slot } in all {
            let (home, kind) = (self.homes[temp], self.temps[temp].kind);
            let stand_in = match home {
                Home::Constant(_) if written => return,
                Home::Slot(slot) if may_be_slot && !std::mem::replace(&mut has_slot, true) => {
                    slot.into()
                }
                _ => {
                    let fresh = self.fresh(temp);
                    if read {
                        self.lines.push(line.with(self.fetch(fresh, temp)));
                    }
                    if let (Home::Slot(slot), true) = (home, written) {
                        stores.push(I::copy(kind, slot.into(), fresh));
                    }
                    fresh
                }
            };
            instr.regs_mut(|reg, _, _| *reg = if *reg == temp.into() { stand_in } else { *reg });
        }
        self.lines.push(line.with(instr));
        self.lines.extend(stores.into_iter().map(|store| line.with(store)));
    }

    fn rewrite_copy(&mut self, line: Line<I>, dst: Reg, src: Reg) {
        let in_memory = |reg| if let Home::Slot(slot) = self.home(reg) { slot.into() } else { reg };
        let (to, mut from): (Reg, Reg) = (in_memory(dst), in_memory(src));
        if to == from {
            return;
        }
        // The copy keeps its own width, which may be less than its source's.
        let mut copy = *line.instr();
        let mut between = |dst: Reg, src: Reg| {
            copy.regs_mut(|reg, role, _| *reg = if role.writes() { dst } else { src });
            copy
        };
        let constant = src.temp().filter(|_| matches!(self.home(src), Home::Constant(_)));
        if let Some(temp) = constant.filter(|_| to.slot().is_none()) {
            return self.lines.push(line.with(self.fetch(to, temp)));
        }
        if to.slot().is_some() && (from.slot().is_some() || constant.is_some()) {
            let via = self.fresh(line.temps()[0]);
            let load = constant.map_or_else(|| between(via, from), |temp| self.fetch(via, temp));
            self.lines.push(line.with(load));
            from = via;
        }
        self.lines.push(line.with(between(to, from)));
    }
}
