//! The front end for interactive use: each entry sees what earlier ones declared.

use bumpalo::Bump;

use super::Analysis;
use super::checker::Checker;
use crate::diagnostics::Diagnostics;
use crate::source::Source;
use crate::syntax::ast::{Dec, Exp, ExpKind};
use crate::syntax::{Builder, Parsed, starts_with_declaration};

pub struct Session<'a> {
    builder: Builder<'a>,
    checker: Checker<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Entry<'a> {
    Declarations(&'a [Dec<'a>]),
    Expression(&'a Exp<'a>),
}

#[derive(Debug)]
pub struct Rejection {
    pub errors: Diagnostics,
    /// More text could make the entry right.
    pub is_unfinished: bool,
}

/// The names that were in scope at some moment.
#[derive(Clone, Copy)]
pub struct Scope(super::env::Mark, super::env::Mark);

impl<'a> Session<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        let mut builder = Builder::new(arena);
        Self { checker: Checker::new(&mut builder), builder }
    }

    /// Covers every accepted entry so far.
    pub fn analysis(&self) -> &Analysis<'a> {
        &self.checker.analysis
    }

    /// Checks the text of `source` from `start` on; earlier entries stand before it (see
    /// [`Source::append`]). A rejected entry declares nothing, and its ids are used again.
    pub fn enter(&mut self, source: &Source, start: u32) -> Result<Entry<'a>, Rejection> {
        let (counts, scope) = (self.builder.counts, self.scope());
        let Parsed { ast, errors, is_unfinished } = self.builder.entry(source, start);
        let checked = match ast {
            None => Err(errors),
            Some(ast) => {
                self.checker.begin(self.builder.counts, errors);
                let entry = match ast.kind {
                    ExpKind::Let { decs, .. } if starts_with_declaration(source, start) => {
                        self.checker.declarations(decs);
                        Entry::Declarations(decs)
                    }
                    _ => {
                        self.checker.exp(ast);
                        Entry::Expression(ast)
                    }
                };
                self.checker.finish().map(|()| entry)
            }
        };
        checked.map_err(|errors| {
            self.restore(scope);
            self.builder.counts = counts;
            self.checker.analysis.resize(counts);
            Rejection { errors, is_unfinished }
        })
    }

    pub fn scope(&self) -> Scope {
        Scope(self.checker.venv.begin_scope(), self.checker.tenv.begin_scope())
    }

    /// Forgets the names declared since `scope`, as after an entry that failed while it ran.
    pub fn restore(&mut self, Scope(values, types): Scope) {
        self.checker.venv.end_scope(values);
        self.checker.tenv.end_scope(types);
    }

    /// The variables, functions and types in scope.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let values = self.checker.venv.visible().map(|binding| binding.name.text);
        values.chain(self.checker.tenv.visible().map(|binding| binding.name.text))
    }
}
