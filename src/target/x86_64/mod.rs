//! The x86-64 back end.

pub mod instr;
pub mod assemble;
mod encode;
