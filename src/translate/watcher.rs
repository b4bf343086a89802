//! Tells an onlooker what translation decides and its trees no longer show.

use super::Translator;
use super::forms::{Conditional, Form};
use crate::ir::Place;
use crate::support::deep;
use crate::syntax::ast::VarId;
use crate::tree::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormName {
    Ex,
    Nx,
    Cx,
}

pub trait Watcher {
    /// An expression of the source became this tree. A Cx has no tree until it is given its labels.
    fn form(&self, form: FormName, root: Node);

    fn variable(&self, variable: VarId, place: Place);
}

impl<'t> Translator<'_, 't> {
    #[inline]
    pub(super) fn watched(&self, form: Form<'t>) -> Form<'t> {
        let Some(watcher) = self.watcher else { return form };
        match form {
            Form::Ex(ref exp) => watcher.form(FormName::Ex, Node::Exp(exp)),
            Form::Nx(ref stm) => watcher.form(FormName::Nx, Node::Stm(stm)),
            Form::Cx(condition) => return Form::Cx(self.watched_condition(condition)),
        }
        form
    }

    pub(super) fn watched_condition(&self, condition: Conditional<'t>) -> Conditional<'t> {
        let Some(watcher) = self.watcher else { return condition };
        Box::new(move |yes, no| {
            let stm = deep(|| condition(yes, no));
            watcher.form(FormName::Cx, Node::Stm(&stm));
            stm
        })
    }
}
