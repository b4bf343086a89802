//! The walk over expressions, and the operators.

use super::Translator;
use super::forms::Form::{self, Cx, Ex, Nx};
use super::forms::{Conditional, compare};
use crate::ir::{BinOp, Callee, Fault, Kind, RelOp};
use crate::semant::{self, Type};
use crate::support::deep;
use crate::syntax::ast::{self, ExpKind as Ast, Oper};
use crate::tree::{Builder, Exp, ExpKind, Stm};

impl<'a, 't> Translator<'a, 't> {
    pub(super) fn value(&mut self, exp: &'a ast::Exp<'a>) -> Exp<'t> {
        let form = self.exp(exp);
        self.un_ex(form, self.nodes.at(exp.span))
    }

    pub(super) fn effect(&mut self, exp: &'a ast::Exp<'a>) -> Stm<'t> {
        let form = self.exp(exp);
        self.un_nx(form, self.nodes.at(exp.span))
    }

    /// Translates an expression of which only the truth matters.
    pub(super) fn condition(&mut self, exp: &'a ast::Exp<'a>) -> Conditional<'t> {
        let at = self.nodes.at(exp.span);
        deep(|| match exp.kind {
            Ast::Seq([only]) => self.condition(only),
            Ast::Op { left, oper: oper @ (Oper::And | Oper::Or), right, .. } => {
                let (left, right) = (self.condition(left), self.condition(right));
                let both = self.short_circuit(oper, left, right, at);
                self.watched_condition(both)
            }
            _ => {
                let form = self.exp(exp);
                self.un_cx(form, at)
            }
        })
    }

    pub(super) fn exp(&mut self, exp: &'a ast::Exp<'a>) -> Form<'t> {
        exp.look_ahead();
        let at = self.nodes.at(exp.span);
        let form = deep(|| match exp.kind {
            Ast::Nil => Ex(at.constant(0)),
            Ast::Int(value) => Ex(at.constant(value)),
            Ast::String(bytes) => Ex(at.name(self.literal(bytes))),
            Ast::Var(_) | Ast::Field { .. } | Ast::Subscript { .. } => {
                let mut before = Vec::new();
                let location = self.lvalue(exp, &mut before);
                Ex(at.eseq(&before, location))
            }
            Ast::Assign { target, value } => {
                let mut stms = Vec::new();
                let location = self.lvalue(target, &mut stms);
                stms.push(at.assign(location, self.value(value)));
                Nx(at.seq(&stms))
            }
            Ast::Call { args, .. } => match self.analysis.callee_of(exp) {
                semant::Callee::Library(builtin) => self.library_call(builtin, args, at),
                semant::Callee::Function(function) => {
                    let (id, link) = self.closure(function, at);
                    let mut values = Vec::from_iter(link);
                    values.extend(args.iter().map(|arg| self.value(arg)));
                    Ex(at.call(Callee::Function(id), &values))
                }
            },
            Ast::Negate(operand) => Ex(match self.value(operand) {
                Exp { kind: ExpKind::Const(value), .. } => at.constant(value.wrapping_neg()),
                operand => at.binop(BinOp::Minus, at.constant(0), operand),
            }),
            Ast::Op { left, oper, right, .. } => self.operation(exp, left, oper, right),
            Ast::Record { fields, .. } => Ex(self.new_record(exp, fields)),
            Ast::Array { size, init, .. } => Ex(self.new_array(exp, size, init)),
            Ast::Seq([]) => Nx(at.seq(&[])),
            Ast::Seq([first @ .., last]) => {
                let mut stms = Vec::with_capacity(first.len() + 1);
                for exp in first {
                    stms.push(self.effect(exp));
                    self.end_scopes(exp, &mut stms);
                }
                self.after(stms, last, at)
            }
            Ast::Let { decs, body } => {
                let mut stms = Vec::new();
                self.declarations(decs, &mut stms);
                self.after(stms, body, at)
            }
            Ast::If { test, then, otherwise } => self.conditional(exp, test, then, otherwise),
            Ast::While { test, body } => Nx(self.while_loop(test, body, at)),
            Ast::For { index, high, body } => Nx(self.for_loop(index, high, body, at)),
            Ast::Break => Nx(at.jump(self.level().done.expect("`break` is inside a loop"))),
            Ast::Error => unreachable!("a program with errors is not translated"),
        });
        self.watched(form)
    }

    /// Runs `stms`, then `last`, whose form the whole keeps.
    fn after(
        &mut self,
        mut stms: Vec<Stm<'t>>,
        last: &'a ast::Exp<'a>,
        at: Builder<'t>,
    ) -> Form<'t> {
        let followed_by = move |stms: &mut Vec<Stm<'t>>, stm| {
            stms.push(stm);
            at.seq(stms)
        };
        match self.exp(last) {
            Ex(exp) => Ex(at.eseq(&stms, exp)),
            Nx(stm) => Nx(followed_by(&mut stms, stm)),
            Cx(condition) => {
                Cx(Box::new(move |yes, no| followed_by(&mut stms, deep(|| condition(yes, no)))))
            }
        }
    }

    /// Evaluates `exp` at the end of `before`, and gives a leaf that keeps its value.
    pub(super) fn once(&mut self, exp: &'a ast::Exp<'a>, before: &mut Vec<Stm<'t>>) -> Exp<'t> {
        let value = self.value(exp);
        match value.kind {
            ExpKind::Const(_) | ExpKind::Name(_) => value,
            ExpKind::Temp(temp) if !self.level().assigned[temp] => value,
            _ => {
                let at = self.nodes.at(exp.span);
                let kind = self.kind_of(self.analysis.type_of(exp)).unwrap_or(Kind::Int);
                let temp = at.temp(self.new_temp(kind));
                before.push(at.assign(temp, value));
                temp
            }
        }
    }

    fn operation(
        &mut self,
        exp: &'a ast::Exp<'a>,
        left: &'a ast::Exp<'a>,
        oper: Oper,
        right: &'a ast::Exp<'a>,
    ) -> Form<'t> {
        let at = self.nodes.at(exp.span);
        let relation = match oper {
            Oper::Plus => return Ex(at.binop(BinOp::Plus, self.value(left), self.value(right))),
            Oper::Minus => return Ex(at.binop(BinOp::Minus, self.value(left), self.value(right))),
            Oper::Times => return Ex(at.binop(BinOp::Mul, self.value(left), self.value(right))),
            Oper::Divide => return Ex(self.division(exp, left, right)),
            Oper::And | Oper::Or => return self.logical(oper, left, right, at),
            Oper::Eq => RelOp::Eq,
            Oper::Neq => RelOp::Ne,
            Oper::Lt => RelOp::Lt,
            Oper::Le => RelOp::Le,
            Oper::Gt => RelOp::Gt,
            Oper::Ge => RelOp::Ge,
        };
        let (a, b) = (self.value(left), self.value(right));
        Cx(match self.analysis.ty(self.analysis.type_of(left)) {
            Type::String => super::library::compare_strings(relation, a, b, at),
            _ => compare(relation, a, b, at),
        })
    }

    fn division(
        &mut self,
        exp: &'a ast::Exp<'a>,
        left: &'a ast::Exp<'a>,
        right: &'a ast::Exp<'a>,
    ) -> Exp<'t> {
        let at = self.nodes.at(exp.span);
        let (dividend, mut before) = (self.value(left), Vec::new());
        let divisor = self.once(right, &mut before);
        if !matches!(divisor.kind, ExpKind::Const(value) if value != 0) {
            let fault = self.nodes.at(exp.fault_span());
            before.push(fault.check(Fault::Division, RelOp::Ne, divisor, at.constant(0)));
        }
        at.binop(BinOp::Div, dividend, at.eseq(&before, divisor))
    }
}
