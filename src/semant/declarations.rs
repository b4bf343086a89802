//! The rules for declarations (section 5.4, `transDec`).
//!
//! A recursive group takes two passes: the first enters its headers, the second checks its bodies.

use cranelift_entity::EntityRef;

use super::analysis::signature_of;
use super::checker::{Checker, Loop, Signature, Value};
use super::env::Mark;
use super::name_errors::Wanted;
use super::type_errors::Reason;
use super::{Function, Type, TypeId, Variable};
use crate::diagnostics::{Class, Diagnostic};
use crate::syntax::ast::{Dec, Field, FunDec, Name, Ty, TypeDec, VarDec, VarId};

/// The most fields that a record type may have.
pub const MAX_FIELDS: usize = 16_000;

/// How far a type declaration has got towards the type that it stands for.
#[derive(Clone, Copy)]
enum Header<'a> {
    Alias(&'a Name<'a>),
    /// On the chain of aliases being followed, this far along.
    Following(usize),
    Known(TypeId),
}

impl<'a> Checker<'a> {
    /// Checks `decs` and leaves their names in scope.
    pub fn declarations(&mut self, decs: &'a [Dec<'a>]) {
        for (position, dec) in decs.iter().enumerate() {
            self.pending.push(&decs[position..]);
            match *dec {
                Dec::Var(dec) => self.var_dec(dec),
                Dec::Types(group) => self.type_group(group),
                Dec::Functions(group) => self.function_group(group),
            }
            self.pending.pop();
        }
    }

    pub fn named_type(&mut self, name: &Name<'a>) -> TypeId {
        match self.tenv.look(name.symbol()) {
            Some(binding) => binding.meaning,
            None => self.unbound(name, Wanted::Type),
        }
    }

    pub fn define_variable(&mut self, id: VarId, name: Name<'a>, ty: TypeId) {
        let (name, span) = (name.text(), name.span);
        self.analysis.variables[id.index()] =
            Variable { name, ty, owner: self.function, escape: None, assigned: false, span };
    }

    fn var_dec(&mut self, dec: &'a VarDec<'a>) {
        let ty = match &dec.ty {
            Some(annotation) => {
                let ty = self.named_type(annotation);
                self.expect(dec.init, ty, Reason::Annotation(annotation));
                ty
            }
            None => match self.exp(dec.init) {
                TypeId::NIL => self.untyped_nil(dec),
                ty => ty,
            },
        };
        self.define_variable(dec.id, dec.name, ty);
        self.venv.enter(dec.name, Value::Variable(dec.id));
    }

    fn type_group(&mut self, group: &'a [TypeDec<'a>]) {
        let scope = self.tenv.begin_scope();
        let mut headers = Vec::with_capacity(group.len());
        let mut created = Vec::new();
        for dec in group {
            let mut header = match &dec.ty {
                Ty::Name(target) => Header::Alias(target),
                Ty::Record(_) | Ty::Array(_) => {
                    let ty = self.analysis.types.push(Type::Error);
                    self.type_decs[ty] = Some(dec);
                    created.push((ty, dec));
                    Header::Known(ty)
                }
            };
            if let Some(first) = self.tenv.position_since(scope, dec.name.symbol()) {
                self.duplicate("type", &dec.name, group[first].name.span, "group of types");
                header = Header::Known(TypeId::ERROR);
            }
            headers.push(header);
            self.tenv.enter(dec.name, TypeId::ERROR);
        }
        for position in 0..group.len() {
            let ty = self.follow_aliases(group, scope, &mut headers, position);
            self.tenv.redefine(scope, position, ty);
        }
        for (ty, dec) in created {
            let name = dec.name.text();
            self.analysis.types[ty] = match &dec.ty {
                Ty::Record(fields) => Type::Record { name, fields: self.record_fields(ty, fields) },
                Ty::Array(element) => Type::Array { name, element: self.named_type(element) },
                Ty::Name(_) => unreachable!("an alias makes no type"),
            };
        }
    }

    /// The type that the declaration at `position` stands for. Settles every alias on the way, so
    /// that each is followed once.
    fn follow_aliases(
        &mut self,
        group: &'a [TypeDec<'a>],
        scope: Mark,
        headers: &mut [Header<'a>],
        mut position: usize,
    ) -> TypeId {
        let mut chain = Vec::new();
        let ty = loop {
            match headers[position] {
                Header::Known(ty) => break ty,
                Header::Following(start) => break self.alias_cycle(group, &chain[start..]),
                Header::Alias(target) => {
                    headers[position] = Header::Following(chain.len());
                    chain.push(position);
                    match self.tenv.position_since(scope, target.symbol()) {
                        Some(next) => position = next,
                        None => break self.named_type(target),
                    }
                }
            }
        };
        for position in chain {
            headers[position] = Header::Known(ty);
        }
        ty
    }

    fn record_fields(&mut self, record: TypeId, fields: &[Field<'a>]) -> Vec<(&'a str, TypeId)> {
        if let Some(excess) = fields.get(MAX_FIELDS) {
            let message = format!("this record has more fields than the limit of {MAX_FIELDS}");
            self.errors.report(Diagnostic::new(Class::Limit, excess.name.span, message));
        }
        let check = |(field, position): (&Field<'a>, u32)| {
            let ty = self.named_type(&field.ty);
            let Some(first) = self.fields.insert((record, field.name.symbol()), position) else {
                return (field.name.text(), ty);
            };
            self.duplicate("field", &field.name, fields[first as usize].name.span, "record");
            (field.name.text(), TypeId::ERROR)
        };
        fields.iter().zip(0..).map(check).collect()
    }

    fn function_group(&mut self, group: &'a [FunDec<'a>]) {
        let (scope, level) = (self.venv.begin_scope(), self.level(self.function) + 1);
        for dec in group {
            let params = dec.params.iter().map(|(_, param)| self.named_type(&param.ty)).collect();
            let result = dec.result.map_or(TypeId::UNIT, |name| self.named_type(&name));
            self.signatures[signature_of(dec.id)] = Signature { params, result, dec: Some(dec) };
            self.analysis.functions[dec.id.index()] = Function {
                name: dec.name.text(),
                result,
                parent: self.function,
                level,
                dec: Some(dec),
            };
            let mut meaning = Value::Function(signature_of(dec.id));
            if let Some(first) = self.venv.position_since(scope, dec.name.symbol()) {
                self.duplicate("function", &dec.name, group[first].name.span, "group of functions");
                meaning = Value::Ambiguous;
            }
            self.venv.enter(dec.name, meaning);
        }

        let outer = (self.function, self.enclosing_loop);
        if self.enclosing_loop == Loop::InThisFunction {
            self.enclosing_loop = Loop::InOuterFunction;
        }
        for dec in group {
            self.function = Some(dec.id);
            self.function_body(dec);
        }
        (self.function, self.enclosing_loop) = outer;
    }

    fn function_body(&mut self, dec: &'a FunDec<'a>) {
        let scope = self.venv.begin_scope();
        let signature = signature_of(dec.id);
        for (position, &(id, Field { name, .. })) in dec.params.iter().enumerate() {
            self.define_variable(id, name, self.signatures[signature].params[position]);
            let mut meaning = Value::Variable(id);
            if let Some(first) = self.venv.position_since(scope, name.symbol()) {
                self.duplicate("parameter", &name, dec.params[first].1.name.span, "function");
                meaning = Value::Ambiguous;
            }
            self.venv.enter(name, meaning);
        }
        self.expect(dec.body, self.signatures[signature].result, Reason::Result(dec));
        self.venv.end_scope(scope);
    }
}
