//! What semantic analysis learns about a program: all that later stages need beside the AST.

use cranelift_entity::{PrimaryMap, SecondaryMap};

use super::{Builtin, Type, TypeId};
use crate::source::Span;
use crate::syntax::ast::{Exp, ExpId, FunId, VarId};

pub struct Analysis<'a> {
    types: PrimaryMap<TypeId, Type<'a>>,
    variables: PrimaryMap<VarId, Variable<'a>>,
    functions: PrimaryMap<FunId, Function<'a>>,
    facts: SecondaryMap<ExpId, (TypeId, u32)>,
    callees: SecondaryMap<ExpId, Callee>,
}

#[derive(Clone, Debug)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub ty: TypeId,
    /// The function that declares it; `None` for the program itself.
    pub owner: Option<FunId>,
    /// Its first use from a nested function, if it has one.
    pub escape: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Function<'a> {
    pub name: &'a str,
    pub result: TypeId,
    /// The function that declares it; `None` for the program itself.
    pub parent: Option<FunId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Function(FunId),
    Library(Builtin),
}

impl<'a> Analysis<'a> {
    pub fn ty(&self, id: TypeId) -> &Type<'a> {
        &self.types[id]
    }

    pub fn variable(&self, id: VarId) -> &Variable<'a> {
        &self.variables[id]
    }

    pub fn function(&self, id: FunId) -> &Function<'a> {
        &self.functions[id]
    }

    pub fn type_of(&self, exp: &Exp) -> TypeId {
        self.facts[exp.id].0
    }

    /// The variable that a `Var` expression names.
    pub fn variable_of(&self, exp: &Exp) -> VarId {
        VarId::from_u32(self.facts[exp.id].1)
    }

    /// The position, in its record type, of the field that a `Field` expression selects.
    pub fn field_of(&self, exp: &Exp) -> usize {
        self.facts[exp.id].1 as usize
    }

    /// The function that a `Call` expression calls.
    pub fn callee_of(&self, exp: &Exp) -> Callee {
        self.callees[exp.id]
    }
}
