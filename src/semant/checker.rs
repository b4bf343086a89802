//! The checker's state. `expressions` and `declarations` hold the rules, and `name_errors` and
//! `type_errors` the words for a broken one.
//!
//! Whatever has been reported gets the type `ERROR`, which fits everywhere, and the walk goes on.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::env::Env;
use super::library::LIBRARY;
use super::name_errors::Wanted;
use super::{Analysis, Type, TypeId};
use crate::diagnostics::{Class, Diagnostic, Diagnostics};
use crate::source::Span;
use crate::syntax::ast::{Dec, FunDec, FunId, Name, Symbol, TypeDec, VarId};
use crate::syntax::{Builder, Counts};

/// Each use of an outer name becomes a load for every static link on the way to it, so code can grow
/// with the square of the nesting. This bounds the links past the first `NEAR_LINKS` of each use.
pub const MAX_FAR_LINKS: usize = 1_000_000;
const NEAR_LINKS: u32 = 16;

pub struct Checker<'a> {
    pub analysis: Analysis<'a>,
    pub errors: Diagnostics,
    pub venv: Env<'a, Value>,
    pub tenv: Env<'a, TypeId>,
    /// Numbered as [`super::analysis::signature_of`] says.
    pub signatures: Vec<Signature<'a>>,
    pub type_decs: SecondaryMap<TypeId, Option<&'a TypeDec<'a>>>,
    /// The position of each field of each record type.
    pub fields: FxHashMap<(TypeId, Symbol), u32>,
    /// The function being checked; `None` for the program itself.
    pub function: Option<FunId>,
    pub enclosing_loop: Loop,
    pub depth: usize,
    far_links: usize,
    /// For each `let` whose declarations are being checked, the current one and those after it.
    pub pending: Vec<&'a [Dec<'a>]>,
    /// Undeclared names, each reported once in a function.
    pub undeclared: FxHashMap<(Option<FunId>, Symbol), (Wanted, Name<'a>)>,
}

/// What a name in the value environment stands for.
#[derive(Clone, Copy)]
pub enum Value {
    Variable(VarId),
    /// The index of a `for` loop, which cannot be assigned.
    Index(VarId),
    /// A function, by the number of its signature.
    Function(usize),
    /// A name declared twice at once. Nobody can tell which is meant, so any use passes.
    Ambiguous,
}

#[derive(Clone)]
pub struct Signature<'a> {
    pub params: Vec<TypeId>,
    pub result: TypeId,
    /// `None` in the library.
    pub dec: Option<&'a FunDec<'a>>,
}

/// The nearest loop whose body holds the expression being checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loop {
    None,
    InThisFunction,
    InOuterFunction,
}

impl<'a> Checker<'a> {
    /// A checker with the base environments: `int`, `string` and the library.
    pub fn new(builder: &mut Builder<'a>) -> Self {
        let mut name = |text: &str| builder.name(text.as_bytes(), Span::new(0..text.len()));
        let (mut venv, mut tenv, mut signatures) = (Env::new(), Env::new(), Vec::new());
        tenv.enter(name("int"), TypeId::INT);
        tenv.enter(name("string"), TypeId::STRING);
        for &(text, _, params, result) in LIBRARY {
            venv.enter(name(text), Value::Function(signatures.len()));
            signatures.push(Signature { params: params.to_vec(), result, dec: None });
        }
        Self {
            analysis: Analysis::new(),
            errors: Diagnostics::default(),
            venv,
            tenv,
            signatures,
            type_decs: SecondaryMap::new(),
            fields: FxHashMap::default(),
            function: None,
            enclosing_loop: Loop::None,
            depth: 0,
            far_links: 0,
            pending: Vec::new(),
            undeclared: FxHashMap::default(),
        }
    }

    /// Gets ready for newly parsed text, with the errors that the parser recovered from.
    pub fn begin(&mut self, counts: Counts, errors: Diagnostics) {
        self.analysis.resize(counts);
        let unchecked = Signature { params: Vec::new(), result: TypeId::ERROR, dec: None };
        self.signatures.resize(LIBRARY.len() + counts.functions as usize, unchecked);
        (self.errors, self.far_links) = (errors, 0);
    }

    pub fn finish(&mut self) -> Result<(), Diagnostics> {
        self.undeclared.clear();
        if self.errors.is_empty() { Ok(()) } else { Err(std::mem::take(&mut self.errors)) }
    }

    pub fn level(&self, function: Option<FunId>) -> u32 {
        function.map_or(0, |id| self.analysis.function(id).level)
    }

    /// Counts the static links from here to the frame of `owner`.
    pub fn reach(&mut self, owner: Option<FunId>, name: &Name) {
        let links = self.level(self.function).saturating_sub(self.level(owner));
        self.far_links += links.saturating_sub(NEAR_LINKS) as usize;
        if self.far_links > MAX_FAR_LINKS {
            let message = format!(
                "functions nest so deeply that reaching outer names takes more static links than \
                 the limit of {MAX_FAR_LINKS}"
            );
            self.errors.report(Diagnostic::new(Class::Limit, name.span, message));
        }
    }

    pub fn is_record(&self, ty: TypeId) -> bool {
        matches!(self.analysis.ty(ty), Type::Record { .. })
    }

    /// Whether a value of type `found` may stand where one of type `expected` is needed.
    #[inline]
    pub fn fits(&self, found: TypeId, expected: TypeId) -> bool {
        found == expected
            || found == TypeId::ERROR
            || expected == TypeId::ERROR
            || (found == TypeId::NIL && self.is_record(expected))
    }

    /// The type that values of both `one` and `other` fit, if there is one.
    pub fn common_type(&self, one: TypeId, other: TypeId) -> Option<TypeId> {
        if one == TypeId::ERROR || other == TypeId::ERROR {
            Some(TypeId::ERROR)
        } else if self.fits(one, other) {
            Some(other)
        } else {
            self.fits(other, one).then_some(one)
        }
    }
}
