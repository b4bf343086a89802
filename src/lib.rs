//! A compiler for Tiger, the language of Appel's *Modern Compiler Implementation*.
//!
//! `docs/architecture.md` maps the book's chapters to these modules.

pub mod canon;
pub mod codegen;
pub mod diagnostics;
pub mod driver;
pub mod explore;
pub mod generate;
pub mod interpret;
pub mod interrupt;
pub mod ir;
#[cfg(jit)]
pub mod jit;
pub mod judge;
pub mod opt;
pub mod parallel;
pub mod pipeline;
pub mod reduce;
pub mod regalloc;
#[cfg(jit)]
pub mod repl;
pub mod runtime;
pub mod semant;
pub mod source;
pub mod ssa;
pub mod stage;
pub mod support;
pub mod syntax;
pub mod tac;
pub mod target;
pub mod translate;
pub mod tree;
