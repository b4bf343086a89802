//! The words for errors in names: undeclared, of the wrong kind, declared twice, and `break`.

use super::TypeId;
use super::checker::{Checker, Loop, Value};
use crate::diagnostics::{Class, Diagnostic, closest};
use crate::source::Span;
use crate::syntax::ast::{Dec, Name};

/// What the place where a name stands calls for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Type,
    Variable,
    Function,
}

impl Wanted {
    fn noun(self) -> &'static str {
        match self {
            Self::Type => "type",
            Self::Variable => "variable",
            Self::Function => "function",
        }
    }

    fn declared_by(dec: &Dec) -> Self {
        match dec {
            Dec::Types(_) => Self::Type,
            Dec::Var(_) => Self::Variable,
            Dec::Functions(_) => Self::Function,
        }
    }

    /// Advice on names that other languages have.
    fn habit(self, name: &str) -> Option<&'static str> {
        Some(match (self, name) {
            (Self::Variable, "true" | "false") => "Tiger has no booleans: write 1 or 0",
            (Self::Variable, "null" | "NULL" | "None") => "Tiger spells it `nil`",
            (Self::Variable, "continue") => "Tiger has `break`, but no `continue`",
            (Self::Variable | Self::Function, "return") => {
                "Tiger has no `return`: a function's value is that of its body"
            }
            (Self::Type, "bool" | "boolean") => "Tiger has no booleans: use `int`",
            (Self::Type, "void" | "unit") => "a function with no value has no result type",
            (Self::Type, "char") => "a character is a `string` of size 1",
            _ => return None,
        })
    }
}

impl<'a> Checker<'a> {
    /// Reports that `name` is not the `wanted` kind of thing here.
    #[cold]
    pub fn unbound(&mut self, name: &Name<'a>, wanted: Wanted) -> TypeId {
        let value = self.venv.look(name.symbol()).filter(|_| wanted != Wanted::Type);
        let error = match value.map(|binding| (binding.meaning, binding.name.span)) {
            _ if self.errors.refused() => return TypeId::ERROR,
            Some((Value::Ambiguous, _)) => return TypeId::ERROR,
            Some((Value::Function(callee), declared)) => {
                let message = format!("`{}` is a function, not a variable", name.text());
                let mut error = Diagnostic::new(Class::Name, name.span, message);
                if self.signatures[callee].dec.is_some() {
                    error = error.related(declared, "declared here");
                }
                error.help("a function can only be called, with its arguments in parentheses")
            }
            Some((_, declared)) => {
                let message = format!("`{}` is a variable, not a function", name.text());
                Diagnostic::new(Class::Name, name.span, message)
                    .label("called here")
                    .related(declared, "declared here")
            }
            None if self
                .undeclared
                .insert((self.function, name.symbol()), (wanted, *name))
                .is_none() =>
            {
                self.undeclared_name(name, wanted)
            }
            None => return TypeId::ERROR,
        };
        self.errors.report(error);
        TypeId::ERROR
    }

    fn undeclared_name(&self, name: &Name, wanted: Wanted) -> Diagnostic {
        let (noun, text) = (wanted.noun(), name.text());
        let error = Diagnostic::new(Class::Name, name.span, format!("undeclared {noun} `{text}`"))
            .label("not in scope");
        if let Some((decs, declared)) = self.declared_later(name, wanted) {
            return too_early(error.related(declared, "declared here"), decs, wanted);
        }
        if let Some(advice) = wanted.habit(text) {
            return error.help(advice);
        }
        let (similar, other) = if wanted == Wanted::Type {
            let names = self.tenv.visible().map(|binding| binding.name.text());
            (closest(text, names), self.venv.look(name.symbol()).map(|_| "a variable or function"))
        } else {
            let names = self.venv.visible().filter(|binding| {
                matches!(binding.meaning, Value::Function(_)) == (wanted == Wanted::Function)
            });
            let similar = closest(text, names.map(|binding| binding.name.text()));
            (similar, self.tenv.look(name.symbol()).map(|_| "a type"))
        };
        match (other, similar) {
            (Some(other), _) => error.help(format!("`{text}` is {other}, not a {noun}")),
            (None, Some(similar)) => error.help(format!("did you mean `{similar}`?")),
            (None, None) => error,
        }
    }

    /// Finds `name` further down an enclosing `let`. Returns the declarations from the current one
    /// to that one, and where the name stands.
    fn declared_later(&self, name: &Name, wanted: Wanted) -> Option<(&'a [Dec<'a>], Span)> {
        let find = |dec: &Dec| {
            let is_it = |declared: &Name| declared.symbol() == name.symbol();
            match (dec, wanted) {
                (Dec::Var(dec), Wanted::Variable) => Some(dec.name).filter(is_it),
                (Dec::Types(group), Wanted::Type) => group.iter().map(|dec| dec.name).find(is_it),
                (Dec::Functions(group), Wanted::Function) => {
                    group.iter().map(|dec| dec.name).find(is_it)
                }
                _ => None,
            }
            .map(|declared| declared.span)
        };
        self.pending.iter().rev().find_map(|decs| {
            decs.iter().enumerate().find_map(|(last, dec)| Some((&decs[..=last], find(dec)?)))
        })
    }

    #[cold]
    pub fn duplicate(&mut self, noun: &str, name: &Name, first: Span, place: &str) {
        let message = format!("the {noun} `{}` is declared twice in one {place}", name.text());
        let error = Diagnostic::new(Class::Name, name.span, message).label("declared again here");
        self.errors.report(error.related(first, "first declared here"));
    }

    #[cold]
    pub fn stray_break(&mut self, span: Span) {
        let mut error = Diagnostic::new(Class::Name, span, "`break` outside a loop");
        if self.enclosing_loop == Loop::InOuterFunction {
            error = error.help("`break` cannot leave a function to end a loop around it");
        }
        self.errors.report(error);
    }
}

/// Explains a use in the first of `decs` of a name that the last declares.
fn too_early(error: Diagnostic, decs: &[Dec], wanted: Wanted) -> Diagnostic {
    let noun = wanted.noun();
    if wanted == Wanted::Variable {
        return error.help("a variable's scope starts after its declaration");
    }
    match decs {
        [user, splitter, ..] if Wanted::declared_by(user) == wanted => {
            let (keyword, span) = match *splitter {
                Dec::Var(dec) => ("var", dec.span),
                Dec::Types(group) => ("type", group[0].span),
                Dec::Functions(group) => ("function", group[0].span),
            };
            let rule = format!("only adjacent {noun}s can refer to each other");
            error
                .related(span, format!("this `{keyword}` splits the group"))
                .help(format!("{rule}: move the `{keyword}` before or after them"))
        }
        _ => error.help(format!("declare the {noun} before this use")),
    }
}
