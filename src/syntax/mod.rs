//! From text to abstract syntax (chapters 2 to 4).

pub mod ast;
mod builder;
mod lexer;
mod parser;
mod strings;

pub use builder::{Builder, Counts};
pub use parser::{MAX_DEPTH, Parsed, parse, too_deep};
pub use strings::quote;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, clippy::pedantic)]
    grammar,
    "/syntax/grammar.rs"
);
