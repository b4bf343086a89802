//! From text to abstract syntax (chapters 2 to 4).

pub mod ast;
