//! The machines that code is generated for.

pub mod llvm;
pub mod x86_64;
