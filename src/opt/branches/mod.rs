//! Passes that take fewer jumps and branches.

pub mod chains;
pub mod clean;
mod merge;
pub mod select;
mod speculate;
pub mod switch;
pub mod thread;
