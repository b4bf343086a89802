//! The machines that code is generated for.

pub mod llvm;
pub mod mips;
pub mod native;
pub mod x86_64;
