//! What semantic analysis learns about a program: all that later stages need beside the AST.

use cranelift_entity::{EntityRef, PrimaryMap};

use super::library::LIBRARY;
use super::types::PREDEFINED;
use super::{Builtin, Type, TypeId};
use crate::source::Span;
use crate::syntax::Counts;
use crate::syntax::ast::{Exp, FunDec, FunId, VarId};

pub struct Analysis<'a> {
    pub(super) types: PrimaryMap<TypeId, Type<'a>>,
    pub(super) variables: Vec<Variable<'a>>,
    pub(super) functions: Vec<Function<'a>>,
    /// For each expression its type and, where it has a name in it, what that name resolved to:
    /// a variable, a field's position or a signature (see [`signature_of`]).
    pub(super) facts: Vec<(TypeId, u32)>,
}

/// Signatures are numbered: the library's first, then the program's.
pub(super) fn signature_of(id: FunId) -> usize {
    LIBRARY.len() + id.index()
}

#[derive(Clone, Debug)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub ty: TypeId,
    /// The function that declares it; `None` for the program itself.
    pub owner: Option<FunId>,
    /// Its first use from a nested function, if it has one.
    pub escape: Option<Span>,
    /// Whether any `:=` has it as its target.
    pub assigned: bool,
    /// Its name in its declaration.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Function<'a> {
    pub name: &'a str,
    pub result: TypeId,
    /// The function that declares it; `None` for the program itself.
    pub parent: Option<FunId>,
    /// How many functions its body is inside, counting itself.
    pub level: u32,
    /// `None` only until its group has been checked.
    pub dec: Option<&'a FunDec<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Function(FunId),
    Library(Builtin),
}

impl<'a> Analysis<'a> {
    pub(super) fn new() -> Self {
        let types = PREDEFINED.into_iter().collect();
        Self { types, variables: Vec::new(), functions: Vec::new(), facts: Vec::new() }
    }

    /// Makes the tables fit the ids that the parser has handed out. Checking fills them in.
    pub(super) fn resize(&mut self, counts: Counts) {
        let (name, ty, span) = ("", TypeId::ERROR, Span::default());
        let variable = Variable { name, ty, owner: None, escape: None, assigned: false, span };
        self.variables.resize(counts.variables as usize, variable);
        self.functions.resize(
            counts.functions as usize,
            Function { name, result: ty, parent: None, level: 0, dec: None },
        );
        self.facts.resize(counts.expressions as usize, (ty, 0));
    }

    /// Every type, the predefined ones first. In an accepted program nothing has `Type::Error`.
    pub fn types(&self) -> impl ExactSizeIterator<Item = (TypeId, &Type<'a>)> {
        self.types.iter()
    }

    /// Every variable, parameter and `for` index.
    pub fn variables(&self) -> impl ExactSizeIterator<Item = (VarId, &Variable<'a>)> {
        self.variables.iter().enumerate().map(|(index, variable)| (VarId::new(index), variable))
    }

    /// Every declared function. A nested function comes before its parent.
    pub fn functions(&self) -> impl ExactSizeIterator<Item = (FunId, &Function<'a>)> {
        self.functions.iter().enumerate().map(|(index, function)| (FunId::new(index), function))
    }

    pub fn ty(&self, id: TypeId) -> &Type<'a> {
        &self.types[id]
    }

    pub fn variable(&self, id: VarId) -> &Variable<'a> {
        &self.variables[id.index()]
    }

    pub fn function(&self, id: FunId) -> &Function<'a> {
        &self.functions[id.index()]
    }

    pub fn type_of(&self, exp: &Exp) -> TypeId {
        self.facts[exp.id.index()].0
    }

    /// The variable that a `Var` expression names.
    pub fn variable_of(&self, exp: &Exp) -> VarId {
        VarId::from_u32(self.facts[exp.id.index()].1)
    }

    /// The position, in its record type, of the field that a `Field` expression selects.
    pub fn field_of(&self, exp: &Exp) -> usize {
        self.facts[exp.id.index()].1 as usize
    }

    /// The function that a `Call` expression calls.
    pub fn callee_of(&self, exp: &Exp) -> Callee {
        let signature = self.facts[exp.id.index()].1 as usize;
        match LIBRARY.get(signature) {
            Some(&(_, builtin, ..)) => Callee::Library(builtin),
            None => Callee::Function(FunId::new(signature - LIBRARY.len())),
        }
    }
}
