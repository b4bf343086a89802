//! The block of static data that `$gp` points at, so that one instruction reaches any word of it.
//!
//! It starts with the runtime's `tiger_state`, which on MIPS the program defines.

use super::instr::Global;
use crate::codegen::{Data, State};

const STATE_WORDS: usize = State::StackLimit as usize + 1;

/// The words up to the arguments, whose places never change.
pub const FIXED_WORDS: usize = STATE_WORDS + 2;

/// In order: the fixed words, the arguments, the variables that hold pointers, and the others.
pub struct Statics {
    pub arguments: usize,
    pub data: Data,
}

impl Statics {
    pub fn new(data: Data, argument_registers: usize) -> Self {
        Self { arguments: data.most_arguments.saturating_sub(argument_registers), data }
    }

    pub fn bytes(&self) -> usize {
        4 * (FIXED_WORDS + self.arguments + self.data.roots.len() + self.data.ints.len())
    }

    pub fn offset(&self, global: Global) -> i32 {
        let Data { roots, ints, .. } = &self.data;
        let word = match global {
            Global::State(word) => word as usize,
            Global::SlowArgument => STATE_WORDS,
            Global::SlowReturn => STATE_WORDS + 1,
            Global::Argument(position) => FIXED_WORDS + position as usize,
            Global::Static(place) => {
                let among_ints = |_| ints.binary_search(&place).map(|index| roots.len() + index);
                let index = roots.binary_search(&place).or_else(among_ints);
                FIXED_WORDS + self.arguments + index.expect("every static variable is listed")
            }
        };
        4 * word as i32
    }
}
