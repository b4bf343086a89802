//! The front end for interactive use: each entry sees what earlier ones declared.

use bumpalo::Bump;

use super::checker::{Checker, Signature, Value};
use super::name_errors::Wanted;
use super::{Analysis, TypeId};
use crate::diagnostics::Diagnostics;
use crate::source::{Source, Span};
use crate::syntax::ast::{Dec, Exp, ExpKind, FunDec};
use crate::syntax::{Builder, Parsed, starts_with_declaration};

pub struct Session<'a> {
    builder: Builder<'a>,
    checker: Checker<'a>,
}

/// Declarations that stay in scope, and then an expression. Either may be missing.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub span: Span,
    pub decs: &'a [Dec<'a>],
    pub value: Option<&'a Exp<'a>>,
}

#[derive(Debug)]
pub struct Rejection<'a> {
    pub errors: Diagnostics,
    pub awaits: Option<Sequel<'a>>,
}

/// The further text that could make a rejected entry right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequel<'a> {
    /// It stops in mid-phrase.
    Anything,
    /// It ends with an `if` that has a value but no `else`.
    Else,
    /// It ends with a group of functions, which calls this undeclared one.
    Function(&'a str),
    /// It ends with a group of types, which mentions this undeclared one.
    Type(&'a str),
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
    pub fn enter(&mut self, source: &Source, start: u32) -> Result<Entry<'a>, Rejection<'a>> {
        self.check(source, start, starts_with_declaration(source, start))
    }

    /// As [`Self::enter`], but a program that is a `let` leaves its declarations in scope too.
    pub fn load(&mut self, source: &Source, start: u32) -> Result<Entry<'a>, Rejection<'a>> {
        self.check(source, start, true)
    }

    fn check(
        &mut self,
        source: &Source,
        start: u32,
        opens_let: bool,
    ) -> Result<Entry<'a>, Rejection<'a>> {
        let (counts, scope) = (self.builder.counts, self.scope());
        let Parsed { ast, mut errors, is_unfinished } = self.builder.entry(source, start);
        let mut awaits = is_unfinished.then_some(Sequel::Anything);
        if let Some(ast @ &Exp { span, kind, .. }) = ast {
            let entry = match kind {
                ExpKind::Let { decs, body } if opens_let => {
                    let value = Some(body).filter(|body| !matches!(body.kind, ExpKind::Seq([])));
                    Entry { span, decs, value }
                }
                _ => Entry { span, decs: &[], value: Some(ast) },
            };
            self.checker.begin(self.builder.counts, errors);
            self.checker.declarations(entry.decs);
            if let Some(value) = entry.value {
                self.checker.exp(value);
            }
            if !self.checker.errors.is_empty() && !self.checker.errors.refused() {
                awaits = awaits.or_else(|| self.sequel(entry));
            }
            match self.checker.finish() {
                Ok(()) => return Ok(entry),
                Err(found) => errors = found,
            }
        }
        self.restore(scope);
        self.builder.counts = counts;
        self.checker.analysis.resize(counts);
        Err(Rejection { errors, awaits })
    }

    /// What could mend an entry that has just been checked.
    fn sequel(&self, entry: Entry<'a>) -> Option<Sequel<'a>> {
        let missing = |kind: Wanted, group: Span| {
            let uses = self.checker.undeclared.values();
            let inside = uses.filter(|(wanted, name)| *wanted == kind && name.span > group);
            inside.map(|(_, name)| name).min_by_key(|name| name.span).map(|name| name.text())
        };
        let lacks_else = |exp| self.lacks_else(exp).then_some(Sequel::Else);
        match (entry.value, entry.decs.last()) {
            (Some(value), _) => lacks_else(value),
            (None, Some(Dec::Var(var))) => lacks_else(var.init),
            (None, Some(Dec::Types(group))) => {
                missing(Wanted::Type, group[0].span).map(Sequel::Type)
            }
            (None, Some(Dec::Functions(group))) => lacks_else(group.last()?.body)
                .or_else(|| missing(Wanted::Function, group[0].span).map(Sequel::Function)),
            (None, None) => None,
        }
    }

    fn lacks_else(&self, mut exp: &Exp) -> bool {
        loop {
            exp = match exp.kind {
                ExpKind::If { then, otherwise: None, .. } => {
                    if self.analysis().type_of(then) != TypeId::UNIT {
                        return true;
                    }
                    then
                }
                ExpKind::If { otherwise: Some(last), .. }
                | ExpKind::While { body: last, .. }
                | ExpKind::For { body: last, .. }
                | ExpKind::Assign { value: last, .. }
                | ExpKind::Array { init: last, .. }
                | ExpKind::Op { right: last, .. }
                | ExpKind::Negate(last) => last,
                _ => return false,
            }
        }
    }

    pub fn scope(&self) -> Scope {
        Scope(self.checker.venv.begin_scope(), self.checker.tenv.begin_scope())
    }

    /// Forgets the names declared since `scope`, as after an entry that failed while it ran.
    pub fn restore(&mut self, Scope(values, types): Scope) {
        self.checker.venv.end_scope(values);
        self.checker.tenv.end_scope(types);
    }

    /// The function that `name` stands for, if it is one: its type, and its declaration unless it
    /// is the library's.
    pub fn function(&mut self, name: &[u8]) -> Option<(String, Option<&'a FunDec<'a>>)> {
        let symbol = self.builder.name(name, Span::new(0..name.len())).symbol();
        let Value::Function(number) = self.checker.venv.look(symbol)?.meaning else { return None };
        let Signature { params, result, dec } = &self.checker.signatures[number];
        let name_of = |&ty| self.analysis().ty(ty).name();
        let params: Vec<&str> = params.iter().map(name_of).collect();
        Some((format!("({}) -> {}", params.join(", "), name_of(result)), *dec))
    }

    /// The variables, functions and types in scope.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let values = self.checker.venv.visible().map(|binding| binding.name.text());
        values.chain(self.checker.tenv.visible().map(|binding| binding.name.text()))
    }
}
