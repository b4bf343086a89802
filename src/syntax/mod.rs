//! From text to abstract syntax (chapters 2 to 4).

pub mod ast;
mod builder;
mod lexer;
mod lines;
mod outline;
mod parser;
mod repair;
mod show;
mod slips;
mod strings;
mod syntax_errors;
mod unparse;

pub use builder::{Builder, Counts};
pub use lexer::{Token, lexer};
pub use outline::{Opening, Outline, keywords};
pub use parser::{MAX_DEPTH, Parsed, parse, starts_with_declaration};
pub use show::{show_ast, show_declarations, show_function, show_tokens, show_tokens_in};
pub use strings::quote;
pub use unparse::unparse;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, clippy::pedantic)]
    grammar,
    "/syntax/grammar.rs"
);
