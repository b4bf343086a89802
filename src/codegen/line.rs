//! An instruction in a function, with what it reads and writes at hand.
//!
//! The allocator asks that of every instruction a dozen times, and to find out takes a jump that
//! the processor cannot predict. So a line finds out once, whenever its instruction changes.

use super::{Fixed, Instruction, Reg, RegSet, Role};
use crate::ir::Temp;
use crate::source::Span;

/// The most registers that an instruction may name.
const MOST_NAMED: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Line<I> {
    instr: I,
    mentions: Mentions,
    pub span: Span,
    /// The index, in the block's three-address code, of the root of the tile that it is part of.
    pub root: u32,
}

#[derive(Clone, Copy, Debug)]
struct Mentions {
    /// Those only read, then those modified, then those only written. The counts say where each
    /// group ends.
    temps: [Temp; MOST_NAMED],
    used: u8,
    read: u8,
    all: u8,
    writes_early: bool,
    has_slot: bool,
    machine: Fixed,
}

impl Mentions {
    const NONE: Self = Self {
        temps: [Temp::FIRST; MOST_NAMED],
        used: 0,
        read: 0,
        all: 0,
        writes_early: false,
        has_slot: false,
        machine: Fixed { uses: RegSet::EMPTY, defs: RegSet::EMPTY },
    };

    #[inline(always)]
    fn add(&mut self, reg: Reg, role: Role) {
        if let Some(temp) = reg.temp() {
            self.temps[usize::from(self.all)] = temp;
            self.all += 1;
            self.read += u8::from(role.reads());
            self.used += u8::from(role == Role::Use);
            self.writes_early |= role == Role::EarlyDef;
            debug_assert!(role != Role::Use || self.used == self.all, "uses come first");
            debug_assert!(!role.reads() || self.read == self.all, "definitions come last");
        } else {
            self.has_slot |= !reg.is_machine();
            self.machine.uses |= if role.reads() { reg.into() } else { RegSet::EMPTY };
            self.machine.defs |= if role.writes() { reg.into() } else { RegSet::EMPTY };
        }
    }
}

impl<I: Instruction> Line<I> {
    #[inline]
    pub fn new(instr: I, span: Span, root: u32) -> Self {
        let mut line = Self { instr, mentions: Mentions::NONE, span, root };
        line.find_mentions();
        line
    }

    /// Another instruction from the same place in the source.
    #[inline]
    pub fn with(&self, instr: I) -> Self {
        Self::new(instr, self.span, self.root)
    }

    /// Changes the instruction.
    #[inline]
    pub fn edit<R>(&mut self, change: impl FnOnce(&mut I) -> R) -> R {
        let result = change(&mut self.instr);
        self.find_mentions();
        result
    }

    /// Replaces each register that it names.
    #[inline]
    pub fn rename(&mut self, mut new: impl FnMut(Reg) -> Reg) {
        self.edit(|instr| instr.regs_mut(|reg, _, _| *reg = new(*reg)));
    }

    #[inline(never)]
    fn find_mentions(&mut self) {
        let Self { instr, mentions, .. } = self;
        *mentions = Mentions { machine: instr.fixed(), ..Mentions::NONE };
        instr.regs_mut(
            #[inline(always)]
            |reg, role, _| mentions.add(*reg, role),
        );
    }
}

impl<I> Line<I> {
    pub fn instr(&self) -> &I {
        &self.instr
    }

    /// One for each mention, so some may come twice.
    pub fn temps(&self) -> &[Temp] {
        &self.mentions.temps[..self.mentions.all.into()]
    }

    pub fn reads(&self) -> &[Temp] {
        &self.mentions.temps[..self.mentions.read.into()]
    }

    pub fn writes(&self) -> &[Temp] {
        &self.temps()[self.mentions.used.into()..]
    }

    /// The temps that it reads and then writes.
    pub fn modifies(&self) -> &[Temp] {
        &self.reads()[self.mentions.used.into()..]
    }

    /// The temps that it gives a wholly new value.
    pub fn defines(&self) -> &[Temp] {
        &self.temps()[self.mentions.read.into()..]
    }

    /// Whether what it [defines](Self::defines) is a [`Role::EarlyDef`].
    pub fn writes_early(&self) -> bool {
        self.mentions.writes_early
    }

    pub fn has_slot(&self) -> bool {
        self.mentions.has_slot
    }

    /// The machine registers that it reads and writes, whether it names them or not.
    pub fn machine(&self) -> Fixed {
        self.mentions.machine
    }
}
