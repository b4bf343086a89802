//! The stack frame, and the code that makes and removes it (section 12.2).
//!
//! ```text
//!         the caller's frame
//!         frame objects: the static link and the variables that escape
//!         $ra and the callee-saved registers in use
//!         spill slots
//! $sp ->  16 bytes that a C function may overwrite, if one is called
//! ```

use super::instr::Instr;
use super::registers::{CALLEE_SAVED, RA};
use crate::codegen::{Function, Reg, RegSet, Slot, Symbol};
use crate::ir::FrameId;
use crate::tac::Table;

/// Where the o32 convention lets a C function store its four register arguments.
pub const ARGUMENT_HOME: i32 = 16;

pub struct Frame {
    pub size: i32,
    pub saved: RegSet,
    first_slot: i32,
    first_save: i32,
    objects: Table<FrameId, i32>,
}

impl Frame {
    pub fn new(function: &Function<Instr>) -> Self {
        let calls_c = function.lines().any(|line| match *line.instr() {
            Instr::Call(callee, _) => !matches!(callee, Symbol::Function(_)),
            _ => false,
        });
        let saved = function.written() & (CALLEE_SAVED | RA.into());
        let first_slot = if calls_c { ARGUMENT_HOME } else { 0 };
        let first_save = first_slot + 4 * function.slots.len() as i32;
        let mut end = first_save + 4 * saved.len() as i32;
        let named = function.named_frames(Instr::frame);
        let objects = function.frames.iter().map(|(id, object)| {
            let start = end;
            end += if named[id] { object.size } else { 0 };
            start
        });
        let objects = objects.collect();
        Self { size: (end + 7) & !7, saved, first_slot, first_save, objects }
    }

    pub fn slot(&self, slot: Slot) -> i32 {
        self.first_slot + 4 * slot.as_u32() as i32
    }

    pub fn object(&self, object: FrameId) -> i32 {
        self.objects[object]
    }

    /// Each register that is saved, with its offset.
    pub fn saves(&self) -> impl Iterator<Item = (Reg, i32)> + use<> {
        self.saved.iter().zip((self.first_save..).step_by(4))
    }

    pub fn saves_return_address(&self) -> bool {
        self.saved.contains(RA)
    }
}
