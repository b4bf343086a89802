//! The machines that code is generated for.

pub mod x86_64;
