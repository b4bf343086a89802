//! Passes that make fewer and cheaper calls.

pub mod arguments;
pub mod inline;
pub mod recursion;
mod splice;
pub mod tail;
pub mod unfold;
