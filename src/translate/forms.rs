//! The three forms of a translated expression, and the conversions between them (section 7.2).

use super::Translator;
use crate::ir::{Kind, RelOp};
use crate::support::deep;
use crate::tree::{Builder, Exp, ExpKind, Label, Stm};

/// Given a true and a false label, makes a statement that jumps to one of them.
pub(super) type Conditional<'t> = Box<dyn FnOnce(Label, Label) -> Stm<'t> + 't>;

pub(super) enum Form<'t> {
    /// Has a value.
    Ex(Exp<'t>),
    /// Has no result.
    Nx(Stm<'t>),
    /// Is 1 or 0, but would rather jump than say so.
    Cx(Conditional<'t>),
}

pub(super) fn compare<'t>(op: RelOp, a: Exp<'t>, b: Exp<'t>, at: Builder<'t>) -> Conditional<'t> {
    Box::new(move |yes, no| at.cjump(op, a, b, yes, no))
}

pub(super) fn negate(condition: Conditional<'_>) -> Conditional<'_> {
    Box::new(move |yes, no| deep(|| condition(no, yes)))
}

impl<'t> Translator<'_, 't> {
    pub(super) fn un_ex(&mut self, form: Form<'t>, at: Builder<'t>) -> Exp<'t> {
        match form {
            Form::Ex(exp) => exp,
            Form::Nx(stm) => at.eseq(&[stm], at.constant(0)),
            Form::Cx(condition) => {
                let result = at.temp(self.new_temp(Kind::Int));
                let [yes, no] = self.new_labels();
                let stms = [
                    at.assign(result, at.constant(1)),
                    condition(yes, no),
                    at.label(no),
                    at.assign(result, at.constant(0)),
                    at.label(yes),
                ];
                at.eseq(&stms, result)
            }
        }
    }

    pub(super) fn un_nx(&mut self, form: Form<'t>, at: Builder<'t>) -> Stm<'t> {
        match form {
            Form::Ex(exp) => at.discard(exp),
            Form::Nx(stm) => stm,
            Form::Cx(condition) => {
                let [next] = self.new_labels();
                at.seq(&[condition(next, next), at.label(next)])
            }
        }
    }

    pub(super) fn un_cx(&mut self, form: Form<'t>, at: Builder<'t>) -> Conditional<'t> {
        match form {
            Form::Ex(Exp { kind: ExpKind::Const(value), .. }) => {
                Box::new(move |yes, no| at.jump(if value == 0 { no } else { yes }))
            }
            Form::Ex(exp) => compare(RelOp::Ne, exp, at.constant(0), at),
            Form::Nx(_) => unreachable!("the type checker makes every condition an int"),
            Form::Cx(condition) => condition,
        }
    }
}
