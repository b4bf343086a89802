//! Fills delay slots. A real MIPS runs the instruction after a jump before the jump takes effect;
//! SPIM by default does not.
//!
//! The best filler is an earlier instruction, which had to run anyway. Failing that, it is one
//! from the path that is more likely, if it does no harm on the other. Every search is bounded.
//!
//! Needs: finished code without slots. Leaves: one instruction, perhaps `nop`, after each transfer.

use super::instr::{Base, Code, Instr, Item, Label, Memory};
use super::registers::{CALLEE_SAVED, GP, RA, SP};
use crate::codegen::{Instruction, RegSet, Symbol};

/// How far from its slot a filler is looked for.
const WINDOW: usize = 8;
/// How many instructions are read to show that a register is dead.
const PATIENCE: u32 = 48;
/// A distance in entries that any branch can cover.
const NEARBY: usize = 4000;

struct Entry {
    /// `None` once it has moved to a slot.
    item: Option<Item>,
    slot: Option<Item>,
}

struct Filler {
    entries: Vec<Entry>,
    /// The index of the first instruction after each label.
    places: Vec<usize>,
}

pub fn fill_delay_slots(code: &mut Code) {
    let entries = code.items.drain(..).map(|item| Entry { item: Some(item), slot: None }).collect();
    let mut filler = Filler { entries, places: vec![0; code.labels as usize] };
    for jump in 0..filler.entries.len() {
        if filler.is_unfilled(jump) {
            filler.take_earlier(jump);
        }
    }
    filler.find_places();
    for jump in 0..filler.entries.len() {
        if filler.is_unfilled(jump) {
            filler.take_later(jump);
        }
    }
    for Entry { item, slot } in filler.entries {
        code.items.extend(item);
        if let Some(jump) = item.filter(|item| item.instr.transfers()) {
            code.items.push(slot.unwrap_or(Item { instr: Instr::Nop, ..jump }));
        }
    }
}

/// What instructions read and write. Memory counts as one more register.
#[derive(Clone, Copy, Default)]
struct Effects {
    reads: RegSet,
    writes: RegSet,
}

const MEMORY: RegSet = RegSet::of(&[super::registers::MEMORY]);

impl Effects {
    /// Those of a transfer are only what happens before its slot runs.
    fn of(instr: &Instr) -> Self {
        let mut effects = Self::default();
        instr.regs(|reg, role| {
            let set = |holds| if holds { reg.into() } else { RegSet::EMPTY };
            effects.add(Self { reads: set(role.reads()), writes: set(role.writes()) });
        });
        let (reads, writes) = match instr {
            Instr::Call(..) => (RegSet::EMPTY, RA.into()),
            Instr::Return(_) => (RA.into(), RegSet::EMPTY),
            Instr::TailCall(..) => (RegSet::EMPTY, RegSet::EMPTY),
            Instr::Load(_, _, memory) => (MEMORY | hidden_base(memory), RegSet::EMPTY),
            Instr::Store(_, _, memory) => (hidden_base(memory), MEMORY),
            _ => (instr.fixed().uses, instr.fixed().defs),
        };
        effects.add(Self { reads, writes });
        effects
    }

    fn add(&mut self, other: Self) {
        self.reads |= other.reads;
        self.writes |= other.writes;
    }

    fn commutes_with(self, other: Self) -> bool {
        (self.writes & (other.reads | other.writes) | self.reads & other.writes).is_empty()
    }
}

fn hidden_base(memory: &Memory) -> RegSet {
    if matches!(memory.base, Base::Global(_)) { GP.into() } else { RegSet::EMPTY }
}

fn fits_a_slot(instr: &Instr) -> bool {
    instr.words() == 1 && !instr.transfers()
}

/// Whether it can run where it was not meant to, at no cost but the register that it writes.
fn is_harmless(instr: &Instr) -> bool {
    match *instr {
        Instr::Load(_, _, Memory { base, .. }) => {
            base == Base::Reg(SP) || matches!(base, Base::Global(_))
        }
        Instr::Store(..) | Instr::Wide(..) => false,
        _ => true,
    }
}

impl Filler {
    fn instr(&self, index: usize) -> Option<Instr> {
        self.entries[index].item.map(|item| item.instr)
    }

    fn is_unfilled(&self, index: usize) -> bool {
        self.entries[index].slot.is_none() && self.instr(index).is_some_and(|i| i.transfers())
    }

    fn find_places(&mut self) {
        let mut next = self.entries.len();
        for index in (0..next).rev() {
            match self.instr(index) {
                Some(Instr::Label(label)) => self.places[label.as_u32() as usize] = next,
                Some(_) => next = index,
                None => {}
            }
        }
    }

    fn place(&self, label: Label) -> usize {
        self.places[label.as_u32() as usize]
    }

    /// Moves to the slot the first of these instructions that is `welcome` and can pass the ones
    /// before it, and whatever `passed` stands for. The search ends with the straight-line code.
    fn take(
        &mut self,
        jump: usize,
        candidates: impl Iterator<Item = usize>,
        mut passed: Effects,
        welcome: impl Fn(&Self, &Instr) -> bool,
    ) -> bool {
        for index in candidates.take(WINDOW) {
            let Some(instr) = self.instr(index) else { continue };
            if instr.transfers() || matches!(instr, Instr::Label(_)) {
                break;
            }
            let effects = Effects::of(&instr);
            if fits_a_slot(&instr) && effects.commutes_with(passed) && welcome(self, &instr) {
                self.entries[jump].slot = self.entries[index].item.take();
                return true;
            }
            passed.add(effects);
        }
        false
    }

    fn take_earlier(&mut self, jump: usize) {
        let effects = Effects::of(&self.instr(jump).expect("a transfer never moves"));
        self.take(jump, (0..jump).rev(), effects, |_, _| true);
    }

    fn take_later(&mut self, jump: usize) {
        match self.instr(jump) {
            Some(Instr::Jump(label, _)) => _ = self.copy_target(jump, label, |_, _| true),
            Some(Instr::Branch(_, label, _)) => {
                let target = self.place(label);
                let from_target = |filler: &mut Self| {
                    filler.copy_target(jump, label, |filler, instr| filler.spares(instr, jump + 1))
                };
                let from_next = |filler: &mut Self| {
                    let next = jump + 1..filler.entries.len();
                    filler.take(jump, next, Effects::default(), |filler, instr| {
                        filler.spares(instr, target)
                    })
                };
                if self.absorb_jump(jump, target) {
                    return;
                }
                // A branch back is likely to be taken, and one forward is not.
                _ = (target <= jump && from_target(self)) || from_next(self) || from_target(self);
            }
            _ => {}
        }
    }

    /// Turns a branch over a jump into the opposite branch, with the jump's label and slot. This is
    /// how a loop ends when its way back has a copy to make.
    fn absorb_jump(&mut self, branch: usize, target: usize) -> bool {
        let jump = branch + 2;
        if let Some(Instr::Branch(test, ..)) = self.instr(branch)
            && let Some(&Entry { item: Some(item), slot: Some(slot) }) = self.entries.get(jump)
            && let Instr::Jump(label, false) = item.instr
            && self.instr(branch + 1).is_none()
            && self.is_next(jump, target)
            && self.place(label).abs_diff(branch) < NEARBY
            && self.spares(&slot.instr, target)
        {
            let instr = Instr::Branch(test.negated(), label, false);
            self.entries[branch] = Entry { item: Some(Item { instr, ..item }), slot: Some(slot) };
            self.entries[jump] = Entry { item: None, slot: None };
            return true;
        }
        false
    }

    /// Whether no instruction lies between two entries.
    fn is_next(&self, from: usize, to: usize) -> bool {
        from < to
            && (from + 1..to).all(|index| matches!(self.instr(index), None | Some(Instr::Label(_))))
    }

    /// Copies the instruction at the label to the slot, and aims the jump past it.
    fn copy_target(
        &mut self,
        jump: usize,
        label: Label,
        welcome: impl Fn(&Self, &Instr) -> bool,
    ) -> bool {
        let first = self.entries.get(self.place(label)).and_then(|entry| entry.item);
        let first = first.filter(|first| fits_a_slot(&first.instr) && welcome(self, &first.instr));
        if let (Some(_), Some(item)) = (first, &mut self.entries[jump].item)
            && let Instr::Jump(_, skips) | Instr::Branch(_, _, skips) = &mut item.instr
        {
            *skips = true;
        }
        self.entries[jump].slot = first;
        first.is_some()
    }

    /// Whether the code from `index` on would not notice that the instruction had run.
    fn spares(&self, instr: &Instr, index: usize) -> bool {
        is_harmless(instr) && self.are_dead(Effects::of(instr).writes, index, &mut { PATIENCE })
    }

    /// Whether every path from `index` writes these registers before it reads them.
    fn are_dead(&self, mut regs: RegSet, mut index: usize, patience: &mut u32) -> bool {
        while !regs.is_empty() {
            if *patience == 0 || index == self.entries.len() {
                return false;
            }
            *patience -= 1;
            let Entry { item, slot } = &self.entries[index];
            for item in item.iter().chain(slot) {
                let effects = Effects::of(&item.instr);
                if !(regs & effects.reads).is_empty() {
                    return false;
                }
                regs = regs - effects.writes;
            }
            index += 1;
            let Some(Item { instr, .. }) = *item else { continue };
            let kept = match instr {
                Instr::Jump(label, skips) => {
                    index = self.place(label) + usize::from(skips);
                    continue;
                }
                Instr::Branch(_, label, skips) => {
                    if !self.are_dead(regs, self.place(label) + usize::from(skips), patience) {
                        return false;
                    }
                    continue;
                }
                Instr::JumpThrough(_) | Instr::Call(Symbol::SlowPath(_), _) => {
                    return regs.is_empty();
                }
                Instr::Call(Symbol::Fault(_), _) => SP.into(),
                Instr::Call(..) | Instr::TailCall(..) | Instr::Return(_) => {
                    CALLEE_SAVED | RegSet::of(&[SP, GP, RA])
                }
                _ => continue,
            };
            return (regs & (kept | instr.fixed().uses)).is_empty();
        }
        true
    }
}
