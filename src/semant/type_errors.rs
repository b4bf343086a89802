//! The words for type errors. A mismatch names both types and points at where each came from.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

use super::checker::Checker;
use super::library::LIBRARY;
use super::{Type, TypeId};
use crate::diagnostics::{Class, Diagnostic, closest};
use crate::source::Span;
use crate::syntax::ast::{Exp, ExpKind, Field, FunDec, Name, Oper, Ty, TypeDec, VarDec, VarId};

/// Why a place needs the type that it does.
#[derive(Clone, Copy)]
pub enum Reason<'a> {
    /// The language says so, in these words.
    Rule(&'static str),
    Annotation(&'a Name<'a>),
    Argument {
        callee: usize,
        position: usize,
    },
    Field {
        record: TypeId,
        position: usize,
    },
    Element {
        array: TypeId,
    },
    Assignment {
        target: &'a Exp<'a>,
    },
    Result(&'a FunDec<'a>),
}

impl Reason<'_> {
    pub const CONDITION: Self = Self::Rule("a condition is an `int`, true unless it is 0");
}

/// The most names that one message lists.
const MAX_LISTED: usize = 8;

fn type_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Class::Type, span, message)
}

/// The part of `exp` that gives it its value.
fn culprit<'a>(mut exp: &'a Exp<'a>) -> &'a Exp<'a> {
    while let ExpKind::Seq(&[.., last]) | ExpKind::Let { body: last, .. } = exp.kind {
        exp = last;
    }
    exp
}

fn list<'a>(mut names: impl Iterator<Item = &'a str>, separator: &str) -> String {
    let mut shown: Vec<_> =
        names.by_ref().take(MAX_LISTED).map(|name| format!("`{name}`")).collect();
    shown.extend(names.next().map(|_| "...".to_owned()));
    shown.join(separator)
}

/// Adds advice if `exp`, which should have no value, looks like an assignment written with `=`.
fn suspect_equals(error: Diagnostic, exp: &Exp) -> Diagnostic {
    use ExpKind::{Field, Op, Subscript, Var};
    match exp.kind {
        Op {
            left: Exp { kind: Var(_) | Field { .. } | Subscript { .. }, .. },
            oper: Oper::Eq,
            ..
        } => error.help("`=` compares; to assign, write `:=`"),
        _ => error,
    }
}

impl<'a> Checker<'a> {
    fn fail(&mut self, error: Diagnostic) -> TypeId {
        self.errors.report(error);
        TypeId::ERROR
    }

    fn describe(&self, ty: TypeId) -> String {
        match ty {
            TypeId::UNIT => "no value".to_owned(),
            _ => format!("`{}`", self.analysis.ty(ty).name()),
        }
    }

    fn this_has(&self, exp: &Exp) -> String {
        match self.analysis.type_of(exp) {
            TypeId::UNIT => "this has no value".to_owned(),
            ty => format!("this is {}", self.describe(ty)),
        }
    }

    fn declared_fields(&self, record: TypeId) -> &'a [Field<'a>] {
        match self.type_decs[record] {
            Some(&TypeDec { ty: Ty::Record(fields), .. }) => fields,
            _ => &[],
        }
    }

    /// Where the declaration is that gives `exp` its type, if one does.
    fn origin(&self, exp: &Exp) -> Option<Span> {
        let analysis = &self.analysis;
        match exp.kind {
            _ if analysis.type_of(exp) == TypeId::ERROR => None,
            ExpKind::Var(_) => Some(analysis.variable(analysis.variable_of(exp)).span),
            ExpKind::Field { record, .. } => {
                Some(self.declared_fields(analysis.type_of(record))[analysis.field_of(exp)].ty.span)
            }
            ExpKind::Subscript { array, .. } => self.element_origin(analysis.type_of(array)),
            ExpKind::Call { .. } => {
                let dec = self.signatures[analysis.facts[exp.id.index()].1 as usize].dec?;
                Some(dec.result.unwrap_or(dec.name).span)
            }
            _ => None,
        }
    }

    fn element_origin(&self, array: TypeId) -> Option<Span> {
        match self.type_decs[array]?.ty {
            Ty::Array(element) => Some(element.span),
            _ => None,
        }
    }

    fn with_origin(&self, error: Diagnostic, exp: &Exp) -> Diagnostic {
        let Some(span) = self.origin(exp) else { return error };
        match self.analysis.type_of(exp) {
            TypeId::UNIT => error.related(span, "declared here with no value"),
            ty => error.related(span, format!("{} comes from here", self.describe(ty))),
        }
    }

    /// Explains why two types that look alike are not the same.
    fn tell_apart(&self, mut error: Diagnostic, one: TypeId, other: TypeId) -> Diagnostic {
        let types = [one, other].map(|ty| self.analysis.ty(ty));
        let alike = match types {
            _ if one == other => false,
            [one, other] if one.name() == other.name() => true,
            [Type::Array { element: a, .. }, Type::Array { element: b, .. }] => a == b,
            [Type::Record { fields: a, .. }, Type::Record { fields: b, .. }] => a == b,
            _ => false,
        };
        if !alike {
            return error;
        }
        let decs = [one, other].into_iter().filter_map(|ty| self.type_decs[ty]);
        let mut spans: Vec<Span> = decs.map(|dec| dec.name.span).collect();
        spans.sort();
        for (span, label) in
            spans.into_iter().zip(["one type is declared here", "and another here"])
        {
            error = error.related(span, label);
        }
        error.help("each record or array declaration makes a new type, however alike they look")
    }

    /// A library function's name and types, as in `size(string): int`.
    fn library_signature(&self, callee: usize) -> String {
        let (name, _, params, result) = LIBRARY[callee];
        let name_of = |&ty: &TypeId| self.analysis.ty(ty).name();
        let params = params.iter().map(name_of).collect::<Vec<_>>().join(", ");
        let result =
            if result == TypeId::UNIT { String::new() } else { format!(": {}", name_of(&result)) };
        format!("the library declares `{name}({params}){result}`")
    }

    #[cold]
    pub fn mismatch(&mut self, exp: &'a Exp<'a>, expected: TypeId, reason: Reason<'a>) {
        let (found, exp) = (self.analysis.type_of(exp), culprit(exp));
        let (wanted, got) = (self.describe(expected), self.describe(found));
        let message = format!("mismatched types: expected {wanted}, found {got}");
        let error = type_error(exp.span, message).label(self.this_has(exp));
        let because = |error: Diagnostic, span: Option<Span>| match span {
            Some(span) => error.related(span, format!("expected {wanted} because of this")),
            None => error,
        };
        let mut error = match reason {
            Reason::Rule(rule) => error.help(rule),
            Reason::Annotation(name) => because(error, Some(name.span)),
            Reason::Element { array } => because(error, self.element_origin(array)),
            Reason::Assignment { target } => because(error, self.origin(target)),
            Reason::Field { record, position } => {
                because(error, Some(self.declared_fields(record)[position].ty.span))
            }
            Reason::Argument { callee, position } => match self.signatures[callee].dec {
                Some(dec) => because(error, Some(dec.params[position].1.ty.span)),
                None if LIBRARY[callee].0 == "print" && found == TypeId::INT => {
                    error.help("`print` takes a `string`; `printi` prints an `int`")
                }
                None => error.help(self.library_signature(callee)),
            },
            Reason::Result(FunDec { result: Some(name), .. }) => because(error, Some(name.span)),
            Reason::Result(dec) => error
                .related(dec.name.span, "declared with no result type")
                .help("to return a value, write `:` and its type after the parameters"),
        };
        if expected == TypeId::UNIT {
            error = suspect_equals(error, exp);
        } else if found == TypeId::NIL {
            error = error.help("`nil` fits only record types");
        } else if let ExpKind::Assign { .. } = exp.kind {
            error = error.help("`:=` assigns and has no value; to compare, write `=`");
        } else if let ExpKind::If { otherwise: None, .. } = exp.kind {
            error = error.help("an `if` without `else` has no value");
        }
        self.fail(self.tell_apart(self.with_origin(error, exp), found, expected));
    }

    /// Labels two expressions whose types do not go together.
    fn pair(&self, mut error: Diagnostic, exps: [&'a Exp<'a>; 2]) -> Diagnostic {
        for exp in exps.map(culprit) {
            error = if exp.span == error.span {
                error.label(self.this_has(exp))
            } else {
                error.related(exp.span, self.this_has(exp))
            };
        }
        let [one, other] = exps.map(|exp| self.analysis.type_of(exp));
        if one != other {
            error =
                exps.into_iter().fold(error, |error, exp| self.with_origin(error, culprit(exp)));
        }
        self.tell_apart(error, one, other)
    }

    #[cold]
    pub fn different_arms(&mut self, then: &'a Exp<'a>, otherwise: &'a Exp<'a>) -> TypeId {
        let [one, other] = [then, otherwise].map(|arm| self.describe(self.analysis.type_of(arm)));
        let message = format!("`then` and `else` have different types: {one} and {other}");
        let mut error = self.pair(type_error(culprit(otherwise).span, message), [then, otherwise]);
        for (arm, opposite) in [(then, otherwise), (otherwise, then)] {
            if self.analysis.type_of(opposite) == TypeId::UNIT {
                error = suspect_equals(error, culprit(arm));
            }
        }
        self.fail(error)
    }

    #[cold]
    pub fn wrong_operands(
        &mut self,
        left: &'a Exp<'a>,
        oper: Oper,
        at: Span,
        right: &'a Exp<'a>,
    ) -> TypeId {
        let is_wrong = |exp| !self.fits(self.analysis.type_of(exp), TypeId::INT);
        let first = culprit(if is_wrong(left) { left } else { right });
        let found = self.analysis.type_of(first);
        let message = format!("mismatched types: expected `int`, found {}", self.describe(found));
        let mut error = type_error(first.span, message)
            .label(self.this_has(first))
            .related(at, format!("`{}` needs two `int`s", oper.spelling()));
        if is_wrong(left) && is_wrong(right) {
            error = error.related(culprit(right).span, self.this_has(right));
        }
        if oper == Oper::Plus && found == TypeId::STRING {
            error = error.help("`concat(a, b)` joins two strings");
        }
        self.fail(self.with_origin(error, first))
    }

    #[cold]
    pub fn incomparable(&mut self, left: &'a Exp<'a>, oper: Oper, at: Span, right: &'a Exp<'a>) {
        let [one, other] = [left, right].map(|exp| self.analysis.type_of(exp));
        let (a, b, oper) = (self.describe(one), self.describe(other), oper.spelling());
        let error = type_error(at, format!("`{oper}` cannot compare {a} with {b}"));
        let error = error.help(match self.common_type(one, other) {
            Some(TypeId::UNIT) => "both operands need a value",
            Some(TypeId::NIL) => "`nil` needs a record type from the other operand",
            Some(_) => "only `int`s and `string`s have an order",
            None if one == TypeId::NIL || other == TypeId::NIL => "`nil` fits only record types",
            None => "both operands need the same type",
        });
        self.fail(self.pair(error, [left, right]));
    }

    /// Reports that `exp` is not of the `shape` that a selection needs.
    #[cold]
    pub fn wrong_shape(&mut self, exp: &Exp, shape: &str, help: &str) -> TypeId {
        let ty = self.analysis.type_of(exp);
        if ty == TypeId::ERROR {
            return ty;
        }
        let error = type_error(exp.span, format!("expected {shape}, found {}", self.describe(ty)));
        self.fail(self.with_origin(error.label(self.this_has(exp)).help(help), exp))
    }

    /// Reports that `name`, which stands for `ty`, cannot make a value of that `shape`.
    #[cold]
    pub fn wrong_constructor(&mut self, name: &Name, ty: TypeId, shape: &str) -> TypeId {
        let text = name.text();
        let error = type_error(name.span, format!("`{text}` is not {shape} type"));
        let error = match self.analysis.ty(ty) {
            Type::Error => return TypeId::ERROR,
            Type::Array { .. } => error.help(format!("make an array with `{text}[size] of value`")),
            Type::Record { .. } => {
                error.help(format!("make a record with `{text}{{field = value}}`"))
            }
            _ => error.help(format!("name {shape} type that a `type` declaration has made")),
        };
        self.fail(self.with_declaration(error, ty))
    }

    fn with_declaration(&self, error: Diagnostic, ty: TypeId) -> Diagnostic {
        match self.type_decs[ty] {
            Some(dec) => error.related(dec.name.span, "declared here"),
            None => error,
        }
    }

    #[cold]
    pub fn unknown_field(&mut self, record: TypeId, field: &Name) -> TypeId {
        let names = || self.declared_fields(record).iter().map(|field| field.name.text());
        let help = match closest(field.text(), names()) {
            Some(similar) => format!("did you mean `{similar}`?"),
            None if names().len() == 0 => "it has no fields".to_owned(),
            None => format!("its fields are {}", list(names(), ", ")),
        };
        let message = format!("{} has no field `{}`", self.describe(record), field.text());
        let error = type_error(field.span, message).label("unknown field").help(help);
        self.fail(self.with_declaration(error, record))
    }

    /// Reports the first way in which `given` is not the fields of `record` in their order.
    #[cold]
    pub fn wrong_fields(&mut self, exp: &Exp, record: TypeId, given: &[(Name<'a>, &Exp)]) {
        let declared = self.declared_fields(record);
        let position =
            |name: &Name| self.fields.get(&(record, name.symbol())).map(|&at| at as usize);
        let declared_twice = |(at, field): (usize, &Field)| position(&field.name) != Some(at);
        if self.errors.refused() || declared.iter().enumerate().any(declared_twice) {
            return;
        }
        let names = || given.iter().map(|(name, _)| name);
        if let Some(unknown) = names().find(|name| position(name).is_none()) {
            self.unknown_field(record, unknown);
            return;
        }
        let mut seen = FxHashSet::default();
        let error = if let Some(again) = names().find(|name| !seen.insert(name.symbol())) {
            type_error(again.span, format!("the field `{}` is given twice", again.text()))
        } else if given.len() < declared.len() {
            let missing = declared.iter().filter(|field| !seen.contains(&field.name.symbol()));
            let missing = list(missing.map(|field| field.name.text()), ", ");
            type_error(exp.span, format!("this {} lacks {missing}", self.describe(record)))
        } else {
            let mut pairs = names().zip(declared);
            let (found, expected) = pairs
                .find(|(name, field)| name.symbol() != field.name.symbol())
                .expect("they differ");
            let (wanted, text) = (expected.name.text(), found.text());
            type_error(found.span, format!("expected the field `{wanted}`, found `{text}`"))
        };
        let error = error.help("a record expression names every field once, in declared order");
        self.fail(self.with_declaration(error, record));
    }

    #[cold]
    pub fn wrong_argument_count(&mut self, func: &Name, callee: usize, given: usize) {
        let signature = &self.signatures[callee];
        let count = signature.params.len();
        let plural = if count == 1 { "" } else { "s" };
        let message = format!("`{}` takes {count} argument{plural}, not {given}", func.text());
        let error = type_error(func.span, message).label(format!("called with {given}"));
        self.fail(match signature.dec {
            Some(dec) => error.related(dec.name.span, format!("declared with {count}")),
            None => error.help(self.library_signature(callee)),
        });
    }

    #[cold]
    pub fn assigned_index(&mut self, name: &Name, id: VarId) {
        let error =
            type_error(name.span, format!("cannot assign to the loop index `{}`", name.text()))
                .related(self.analysis.variable(id).span, "declared by this `for`")
                .help("use `while` to step by hand, or `break` to stop early");
        self.fail(error);
    }

    #[cold]
    pub fn untyped_nil(&mut self, dec: &VarDec<'a>) -> TypeId {
        let name = dec.name.text();
        let message = format!("`nil` does not say which record type `{name}` has");
        let help = format!("name the type: `var {name}: TYPE := nil`");
        self.fail(type_error(culprit(dec.init).span, message).help(help))
    }

    /// Reports that the declarations at the positions `cycle` in `group` only name each other.
    #[cold]
    pub fn alias_cycle(&mut self, group: &[TypeDec], cycle: &[usize]) -> TypeId {
        let names = || cycle.iter().map(|&position| group[position].name);
        let path = list(names().chain(names().take(1)).map(|name| name.text()), " = ");
        let error =
            type_error(group[cycle[0]].name.span, format!("a cycle of type aliases: {path}"))
                .help("a recursive type must pass through a record or an array");
        let others = names().take(MAX_LISTED).skip(1);
        self.fail(others.fold(error, |error, name| error.related(name.span, "part of the cycle")))
    }
}
