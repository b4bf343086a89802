//! Semantic analysis (chapter 5) and escapes (chapter 6).
//!
//! One walk over the AST binds names, checks types and finds the variables that escape.

mod analysis;
mod checker;
mod declarations;
mod env;
mod expressions;
mod library;
mod name_errors;
mod session;
mod show;
mod type_errors;
mod types;

pub use analysis::{Analysis, Callee, Function, Variable};
pub use checker::MAX_FAR_LINKS;
pub use declarations::MAX_FIELDS;
pub use library::Builtin;
pub use session::{Entry, Rejection, Scope, Sequel, Session};
pub use show::{show_escapes, show_escapes_in};
pub use types::{Type, TypeId};

use bumpalo::Bump;

use crate::diagnostics::Diagnostics;
use crate::source::Source;
use crate::syntax::ast::Exp;
use crate::syntax::{Builder, Parsed};
use checker::Checker;

/// A program with no errors.
pub struct Checked<'a> {
    pub ast: &'a Exp<'a>,
    pub analysis: Analysis<'a>,
}

/// Runs the whole front end.
pub fn check<'a>(arena: &'a Bump, source: &'a Source) -> Result<Checked<'a>, Diagnostics> {
    let mut builder = Builder::new(arena);
    let Parsed { ast, errors, .. } = builder.program(source);
    let Some(ast) = ast else { return Err(errors) };
    let mut checker = Checker::new(&mut builder);
    checker.begin(builder.counts, errors);
    checker.exp(ast);
    checker.finish()?;
    Ok(Checked { ast, analysis: checker.analysis })
}
