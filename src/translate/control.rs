//! Conditionals and loops.

use super::Translator;
use super::forms::Conditional;
use super::forms::Form::{self, Cx, Ex, Nx};
use crate::ir::{BinOp, Kind, RelOp};
use crate::support::deep;
use crate::syntax::ast::{self, Oper};
use crate::tree::{Builder, Exp, Label, Stm};

impl<'a, 't> Translator<'a, 't> {
    pub(super) fn conditional(
        &mut self,
        exp: &'a ast::Exp<'a>,
        test: &'a ast::Exp<'a>,
        then: &'a ast::Exp<'a>,
        otherwise: Option<&'a ast::Exp<'a>>,
    ) -> Form<'t> {
        let at = self.nodes.at(exp.span);
        let test = self.condition(test);
        match (otherwise, self.kind_of(self.analysis.type_of(exp))) {
            (None, _) => {
                let [yes, join] = self.new_labels();
                Nx(at.seq(&[test(yes, join), at.label(yes), self.effect(then), at.label(join)]))
            }
            (Some(otherwise), None) => {
                let arms = [self.effect(then), self.effect(otherwise)];
                Nx(self.diamond(test, arms, at))
            }
            (Some(otherwise), Some(kind)) => {
                let arms = [self.value(then), self.value(otherwise)];
                Ex(self.choice(test, arms, kind, at))
            }
        }
    }

    fn diamond(&mut self, test: Conditional<'t>, arms: [Stm<'t>; 2], at: Builder<'t>) -> Stm<'t> {
        let [yes, no, join] = self.new_labels();
        let [then, otherwise] = arms;
        let leave = self.nodes.at(then.span).jump(join);
        at.seq(&[
            test(yes, no),
            at.label(yes),
            then,
            leave,
            at.label(no),
            otherwise,
            at.label(join),
        ])
    }

    fn choice(
        &mut self,
        test: Conditional<'t>,
        arms: [Exp<'t>; 2],
        kind: Kind,
        at: Builder<'t>,
    ) -> Exp<'t> {
        let result = at.temp(self.new_temp(kind));
        let arms = arms.map(|arm| self.nodes.at(arm.span).assign(result, arm));
        at.eseq(&[self.diamond(test, arms, at)], result)
    }

    /// `&` or `|` as a value, which is the right operand's own unless the left one decides.
    pub(super) fn logical(
        &mut self,
        oper: Oper,
        left: &'a ast::Exp<'a>,
        right: &'a ast::Exp<'a>,
        at: Builder<'t>,
    ) -> Form<'t> {
        let left = self.condition(left);
        match self.exp(right) {
            Cx(right) => Cx(self.short_circuit(oper, left, right, at)),
            right => {
                let right = self.un_ex(right, at);
                let arms = match oper {
                    Oper::And => [right, at.constant(0)],
                    _ => [at.constant(1), right],
                };
                Ex(self.choice(left, arms, Kind::Int, at))
            }
        }
    }

    pub(super) fn short_circuit(
        &mut self,
        oper: Oper,
        left: Conditional<'t>,
        right: Conditional<'t>,
        at: Builder<'t>,
    ) -> Conditional<'t> {
        let [undecided] = self.new_labels();
        Box::new(move |yes, no| {
            deep(|| {
                let left =
                    if oper == Oper::And { left(undecided, no) } else { left(yes, undecided) };
                at.seq(&[left, at.label(undecided), right(yes, no)])
            })
        })
    }

    pub(super) fn while_loop(
        &mut self,
        test: &'a ast::Exp<'a>,
        body: &'a ast::Exp<'a>,
        at: Builder<'t>,
    ) -> Stm<'t> {
        let [again, start, done] = self.new_labels();
        let test = self.condition(test)(start, done);
        let body = self.loop_body(body, done);
        at.seq(&[at.label(again), test, at.label(start), body, at.jump(again), at.label(done)])
    }

    /// Tests before it increments, so that the index cannot wrap past the greatest int.
    pub(super) fn for_loop(
        &mut self,
        index: &'a ast::VarDec<'a>,
        high: &'a ast::Exp<'a>,
        body: &'a ast::Exp<'a>,
        at: Builder<'t>,
    ) -> Stm<'t> {
        let mut stms = vec![self.variable_declaration(index)];
        let limit = self.once(high, &mut stms);
        let i = self.simple_var(index.id, at);
        let [start, next, done] = self.new_labels();
        stms.extend([
            at.cjump(RelOp::Le, i, limit, start, done),
            at.label(start),
            self.loop_body(body, done),
            at.cjump(RelOp::Lt, i, limit, next, done),
            at.label(next),
            at.assign(i, at.binop(BinOp::Plus, i, at.constant(1))),
            at.jump(start),
            at.label(done),
        ]);
        at.seq(&stms)
    }

    fn loop_body(&mut self, body: &'a ast::Exp<'a>, done: Label) -> Stm<'t> {
        let outer = self.level().done.replace(done);
        let body = self.effect(body);
        self.level().done = outer;
        body
    }
}
