//! Semantic analysis (chapter 5) and escapes (chapter 6).

mod analysis;
mod library;
mod types;

pub use analysis::{Analysis, Callee, Function, Variable};
pub use library::Builtin;
pub use types::{Type, TypeId};
