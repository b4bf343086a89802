//! The rules for expressions (section 5.3, `transExp` and `transVar`).
//!
//! Every part of an expression is checked whatever is wrong with the rest, so that one run finds
//! all the independent errors.

use std::mem;

use cranelift_entity::EntityRef;

use super::checker::{Checker, Loop, Value};
use super::name_errors::Wanted;
use super::type_errors::Reason;
use super::{Type, TypeId};
use crate::source::Span;
use crate::support::deep;
use crate::syntax::ast::{Exp, ExpKind, Name, Oper};

/// The stack is looked at once in this many levels, which fit well within `deep`'s reserve.
const LEVELS_PER_STACK_CHECK: usize = 8;

impl<'a> Checker<'a> {
    /// Checks `exp`, and records and returns its type.
    #[inline]
    pub fn exp(&mut self, exp: &'a Exp<'a>) -> TypeId {
        // Half of all expressions are these leaves, which need no guard on the stack.
        let ty = match &exp.kind {
            ExpKind::Int(_) => TypeId::INT,
            ExpKind::Var(name) => self.variable(exp, name),
            _ => self.descend(exp),
        };
        self.analysis.facts[exp.id.index()].0 = ty;
        ty
    }

    fn descend(&mut self, exp: &'a Exp<'a>) -> TypeId {
        if self.errors.refused() {
            return TypeId::ERROR;
        }
        exp.look_ahead();
        self.depth += 1;
        let ty = if self.depth % LEVELS_PER_STACK_CHECK == 1 {
            deep(|| self.infer(exp))
        } else {
            self.infer(exp)
        };
        self.depth -= 1;
        ty
    }

    /// Checks that `exp` has a type that fits `expected`.
    #[inline]
    pub fn expect(&mut self, exp: &'a Exp<'a>, expected: TypeId, reason: Reason<'a>) {
        let found = self.exp(exp);
        if !self.fits(found, expected) {
            self.mismatch(exp, expected, reason);
        }
    }

    fn infer(&mut self, exp: &'a Exp<'a>) -> TypeId {
        match exp.kind {
            ExpKind::Nil => TypeId::NIL,
            ExpKind::String(_) => TypeId::STRING,
            ExpKind::Error => TypeId::ERROR,
            ExpKind::Int(_) | ExpKind::Var(_) => unreachable!("`exp` deals with these"),
            ExpKind::Field { record, field } => self.field(exp, record, field),
            ExpKind::Subscript { array, index } => self.subscript(array, index),
            ExpKind::Call { func, args } => self.call(exp, func, args),
            ExpKind::Record { ty, fields } => self.record(exp, ty, fields),
            ExpKind::Array { ty, size, init } => self.array(ty, size, init),
            ExpKind::Assign { target, value } => self.assign(target, value),
            ExpKind::If { test, then, otherwise } => self.conditional(test, then, otherwise),
            ExpKind::Seq(items) => items.iter().fold(TypeId::UNIT, |_, item| self.exp(item)),
            ExpKind::Negate(operand) => {
                self.expect(operand, TypeId::INT, Reason::Rule("unary `-` needs an `int`"));
                TypeId::INT
            }
            ExpKind::Op { left, oper, oper_span, right } if oper.is_comparison() => {
                self.comparison(left, oper, oper_span, right)
            }
            ExpKind::Op { left, oper, oper_span, right } => {
                self.arithmetic(left, oper, oper_span, right)
            }
            ExpKind::While { test, body } => {
                self.expect(test, TypeId::INT, Reason::CONDITION);
                self.loop_body(body)
            }
            ExpKind::For { index, high, body } => {
                for bound in [index.init, high] {
                    self.expect(bound, TypeId::INT, Reason::Rule("a loop's bounds are `int`s"));
                }
                let scope = self.venv.begin_scope();
                self.define_variable(index.id, index.name, TypeId::INT);
                self.venv.enter(index.name, Value::Index(index.id));
                self.loop_body(body);
                self.venv.end_scope(scope);
                TypeId::UNIT
            }
            ExpKind::Break => {
                if self.enclosing_loop != Loop::InThisFunction {
                    self.stray_break(exp.span);
                }
                TypeId::UNIT
            }
            ExpKind::Let { decs, body } => {
                let (values, types) = (self.venv.begin_scope(), self.tenv.begin_scope());
                self.declarations(decs);
                let ty = self.exp(body);
                self.venv.end_scope(values);
                self.tenv.end_scope(types);
                ty
            }
        }
    }

    fn resolve(&mut self, exp: &Exp, meaning: usize) {
        self.analysis.facts[exp.id.index()].1 = meaning as u32;
    }

    fn value(&self, name: &Name) -> Option<Value> {
        self.venv.look(name.symbol()).map(|binding| binding.meaning)
    }

    fn variable(&mut self, exp: &Exp, name: &Name<'a>) -> TypeId {
        let Some(Value::Variable(id) | Value::Index(id)) = self.value(name) else {
            return self.unbound(name, Wanted::Variable);
        };
        self.resolve(exp, id.index());
        let variable = &mut self.analysis.variables[id.index()];
        let (owner, ty) = (variable.owner, variable.ty);
        if owner != self.function {
            variable.escape.get_or_insert(name.span);
            self.reach(owner, name);
        }
        ty
    }

    fn field(&mut self, exp: &Exp, record: &'a Exp<'a>, field: &Name<'a>) -> TypeId {
        let ty = self.exp(record);
        match (self.analysis.ty(ty), self.fields.get(&(ty, field.symbol()))) {
            (Type::Record { fields, .. }, Some(&position)) => {
                let ty = fields[position as usize].1;
                self.resolve(exp, position as usize);
                ty
            }
            (Type::Record { .. }, None) => self.unknown_field(ty, field),
            _ => self.wrong_shape(record, "a record", "only a record has fields"),
        }
    }

    fn subscript(&mut self, array: &'a Exp<'a>, index: &'a Exp<'a>) -> TypeId {
        let ty = self.exp(array);
        self.expect(index, TypeId::INT, Reason::Rule("an index is an `int`"));
        match *self.analysis.ty(ty) {
            Type::Array { element, .. } => element,
            Type::String => {
                self.wrong_shape(array, "an array", "use `substring(s, i, 1)` on a string")
            }
            _ => self.wrong_shape(array, "an array", "only an array can be indexed"),
        }
    }

    fn call(&mut self, exp: &Exp, func: &Name<'a>, args: &[&'a Exp<'a>]) -> TypeId {
        let Some(Value::Function(callee)) = self.value(func) else {
            self.unconstrained(args.iter().copied());
            return self.unbound(func, Wanted::Function);
        };
        self.resolve(exp, callee);
        if let Some(dec) = self.signatures[callee].dec {
            self.reach(self.analysis.function(dec.id).parent, func);
        }
        if args.len() == self.signatures[callee].params.len() {
            for (position, arg) in args.iter().enumerate() {
                let expected = self.signatures[callee].params[position];
                self.expect(arg, expected, Reason::Argument { callee, position });
            }
        } else {
            self.wrong_argument_count(func, callee, args.len());
            self.unconstrained(args.iter().copied());
        }
        self.signatures[callee].result
    }

    /// Checks expressions whose expected types an error has hidden.
    fn unconstrained(&mut self, exps: impl Iterator<Item = &'a Exp<'a>>) {
        for exp in exps {
            self.exp(exp);
        }
    }

    fn record(&mut self, exp: &Exp, name: &Name<'a>, given: &[(Name<'a>, &'a Exp<'a>)]) -> TypeId {
        let ty = self.named_type(name);
        let Type::Record { fields, .. } = self.analysis.ty(ty) else {
            self.unconstrained(given.iter().map(|field| field.1));
            return self.wrong_constructor(name, ty, "a record");
        };
        if !fields.iter().map(|field| field.0).eq(given.iter().map(|field| field.0.text())) {
            self.wrong_fields(exp, ty, given);
        }
        for &(field, value) in given {
            let position =
                self.fields.get(&(ty, field.symbol())).map(|&position| position as usize);
            if let (Type::Record { fields, .. }, Some(position)) = (self.analysis.ty(ty), position)
            {
                self.expect(value, fields[position].1, Reason::Field { record: ty, position });
            } else {
                self.exp(value);
            }
        }
        ty
    }

    fn array(&mut self, name: &Name<'a>, size: &'a Exp<'a>, init: &'a Exp<'a>) -> TypeId {
        let ty = self.named_type(name);
        self.expect(size, TypeId::INT, Reason::Rule("an array's size is an `int`"));
        let Type::Array { element, .. } = *self.analysis.ty(ty) else {
            self.exp(init);
            return self.wrong_constructor(name, ty, "an array");
        };
        self.expect(init, element, Reason::Element { array: ty });
        ty
    }

    fn assign(&mut self, target: &'a Exp<'a>, value: &'a Exp<'a>) -> TypeId {
        let ty = self.exp(target);
        if let ExpKind::Var(name) = &target.kind {
            match self.value(name) {
                Some(Value::Variable(id)) => self.analysis.variables[id.index()].assigned = true,
                Some(Value::Index(id)) => self.assigned_index(name, id),
                _ => {}
            }
        }
        self.expect(value, ty, Reason::Assignment { target });
        TypeId::UNIT
    }

    fn arithmetic(
        &mut self,
        left: &'a Exp<'a>,
        oper: Oper,
        at: Span,
        right: &'a Exp<'a>,
    ) -> TypeId {
        let types = [self.exp(left), self.exp(right)];
        if types.iter().all(|&ty| self.fits(ty, TypeId::INT)) {
            // With an operand already wrong, what the writer meant by the whole is unknown.
            return if types.contains(&TypeId::ERROR) { TypeId::ERROR } else { TypeId::INT };
        }
        self.wrong_operands(left, oper, at, right)
    }

    fn comparison(
        &mut self,
        left: &'a Exp<'a>,
        oper: Oper,
        at: Span,
        right: &'a Exp<'a>,
    ) -> TypeId {
        let (one, other) = (self.exp(left), self.exp(right));
        let comparable = match self.common_type(one, other) {
            Some(TypeId::INT | TypeId::STRING | TypeId::ERROR) => true,
            Some(TypeId::NIL | TypeId::UNIT) | None => false,
            Some(_) => matches!(oper, Oper::Eq | Oper::Neq),
        };
        if !comparable {
            self.incomparable(left, oper, at, right);
        }
        TypeId::INT
    }

    fn conditional(
        &mut self,
        test: &'a Exp<'a>,
        then: &'a Exp<'a>,
        otherwise: Option<&'a Exp<'a>>,
    ) -> TypeId {
        self.expect(test, TypeId::INT, Reason::CONDITION);
        let one = self.exp(then);
        let Some(otherwise) = otherwise else {
            if one == TypeId::UNIT || one == TypeId::ERROR {
                return one;
            }
            self.mismatch(then, TypeId::UNIT, Reason::Rule("an `if` without `else` has no value"));
            return TypeId::ERROR;
        };
        let other = self.exp(otherwise);
        self.common_type(one, other).unwrap_or_else(|| self.different_arms(then, otherwise))
    }

    fn loop_body(&mut self, body: &'a Exp<'a>) -> TypeId {
        let outer = mem::replace(&mut self.enclosing_loop, Loop::InThisFunction);
        self.expect(body, TypeId::UNIT, Reason::Rule("the body of a loop has no value"));
        self.enclosing_loop = outer;
        TypeId::UNIT
    }
}
