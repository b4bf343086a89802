//! Tokens and abstract syntax as text, in the book's notation.

use std::fmt::Write;

use super::ast::{Dec, Exp, ExpKind, Field, FunDec, Name, Ty};
use super::lexer::{Token, lexer};
use super::lines::Lines;
use super::{quote, slips};
use crate::diagnostics::Diagnostics;
use crate::source::{Position, Source, Span};
use crate::support::deep;

/// One token a line: its place, its name in chapter 2, and its spelling if that varies.
pub fn show_tokens(source: &Source) -> Result<String, Diagnostics> {
    show_tokens_in(source, source.span())
}

/// The same, for a part of the source that starts and ends between tokens.
pub fn show_tokens_in(source: &Source, part: Span) -> Result<String, Diagnostics> {
    let mut shown = String::new();
    for (token, at) in lexer(&source.text()[..part.end as usize], part.start as usize).spanned() {
        let token = token.map_err(|()| slips::tokenize(source.text(), 0).errors)?;
        let Position { line, column } = source.position(at.start as u32);
        let name = format!("{token:?}").to_ascii_uppercase();
        let spelling = &source.text()[at];
        let value = match token {
            Token::Id | Token::Int => format!("({})", String::from_utf8_lossy(spelling)),
            Token::String => {
                let mut bytes = Vec::new();
                super::strings::scan(&spelling[1..], |byte| bytes.push(byte), |_| ());
                format!("({})", quote(&bytes))
            }
            _ => String::new(),
        };
        let place = format!("{line}:{column}");
        writeln!(shown, "{place:<7} {name}{value}").expect("a String takes any text");
    }
    Ok(shown)
}

/// The constructors of chapter 4, with each inner expression on a line of its own.
pub fn show_ast(ast: &Exp) -> String {
    let mut printer = Printer(Lines::default());
    printer.exp(ast);
    printer.0.finish()
}

/// The same, for one function.
pub fn show_function(dec: &FunDec) -> String {
    show_declarations(&[Dec::Functions(std::slice::from_ref(dec))])
}

pub fn show_declarations(decs: &[Dec]) -> String {
    let show = |dec| {
        let mut printer = Printer(Lines::default());
        printer.dec(dec);
        printer.0.finish()
    };
    decs.iter().map(show).collect()
}

struct Printer(Lines);

fn optional(name: Option<Name>) -> String {
    name.map_or("NONE".to_owned(), |name| format!("SOME({})", name.text()))
}

fn fields<'a>(fields: impl Iterator<Item = &'a Field<'a>>) -> String {
    let pairs = fields.map(|field| format!("({}, {})", field.name.text(), field.ty.text()));
    format!("[{}]", pairs.collect::<Vec<_>>().join(", "))
}

impl Printer {
    /// Writes `head`, each of `items` on a deeper line, and `tail`.
    fn node<T>(&mut self, head: &[&str], items: &[T], each: impl Fn(&mut Self, &T), tail: &str) {
        self.0.write(head);
        self.0.depth += 1;
        for (position, item) in items.iter().enumerate() {
            self.0.write(&[if position > 0 { "," } else { "" }]);
            self.0.next();
            each(self, item);
        }
        self.0.depth -= 1;
        self.0.write(&[tail]);
    }

    fn exps(&mut self, head: &[&str], exps: &[&Exp], tail: &str) {
        self.node(head, exps, |printer, exp| printer.exp(exp), tail);
    }

    fn exp(&mut self, exp: &Exp) {
        deep(|| match exp.kind {
            ExpKind::Nil => self.0.write(&["NilExp"]),
            ExpKind::Break => self.0.write(&["BreakExp"]),
            ExpKind::Error => self.0.write(&["ErrorExp"]),
            ExpKind::Int(value) => {
                self.0.write(&["IntExp(", itoa::Buffer::new().format(value), ")"])
            }
            ExpKind::String(bytes) => self.0.write(&["StringExp(", &quote(bytes), ")"]),
            ExpKind::Var(_) | ExpKind::Field { .. } | ExpKind::Subscript { .. } => {
                self.0.write(&["VarExp("]);
                self.var(exp);
                self.0.write(&[")"]);
            }
            ExpKind::Call { func, args } => {
                self.exps(&["CallExp(", func.text(), ", ["], args, "])")
            }
            ExpKind::Negate(operand) => self.exps(&["NegateExp("], &[operand], ")"),
            ExpKind::Op { left, oper, right, .. } => {
                self.exps(&[&format!("OpExp({oper:?}Op,")], &[left, right], ")");
            }
            ExpKind::Record { ty, fields } => {
                let field = |printer: &mut Self, &(name, value): &(Name, &Exp)| {
                    printer.exps(&["(", name.text(), ","], &[value], ")");
                };
                self.node(&["RecordExp(", ty.text(), ", ["], fields, field, "])");
            }
            ExpKind::Array { ty, size, init } => {
                self.exps(&["ArrayExp(", ty.text(), ","], &[size, init], ")")
            }
            ExpKind::Seq(items) => self.exps(&["SeqExp(["], items, "])"),
            ExpKind::Assign { target, value } => self.var_and_exp("AssignExp(", target, value),
            ExpKind::If { test, then, otherwise: None } => {
                self.exps(&["IfExp("], &[test, then], ")")
            }
            ExpKind::If { test, then, otherwise: Some(otherwise) } => {
                self.exps(&["IfExp("], &[test, then, otherwise], ")");
            }
            ExpKind::While { test, body } => self.exps(&["WhileExp("], &[test, body], ")"),
            ExpKind::For { index, high, body } => {
                self.exps(&["ForExp(", index.name.text(), ","], &[index.init, high, body], ")");
            }
            ExpKind::Let { decs, body } => {
                self.node(&["LetExp(["], decs, Self::dec, "],");
                self.exps(&[], &[body], ")");
            }
        });
    }

    fn var_and_exp(&mut self, head: &str, var: &Exp, exp: &Exp) {
        self.node(&[head], &[var], |printer, var| printer.var(var), ",");
        self.exps(&[], &[exp], ")");
    }

    fn var(&mut self, exp: &Exp) {
        deep(|| match exp.kind {
            ExpKind::Var(name) => self.0.write(&["SimpleVar(", name.text(), ")"]),
            ExpKind::Field { record, field } => {
                self.0.write(&["FieldVar("]);
                self.var(record);
                self.0.write(&[", ", field.text(), ")"]);
            }
            ExpKind::Subscript { array, index } => self.var_and_exp("SubscriptVar(", array, index),
            _ => unreachable!("the grammar selects only from variables"),
        });
    }

    fn dec(&mut self, dec: &Dec) {
        match *dec {
            Dec::Var(dec) => {
                self.exps(
                    &["VarDec(", dec.name.text(), ", ", &optional(dec.ty), ","],
                    &[dec.init],
                    ")",
                );
            }
            Dec::Types(group) => self.node(
                &["TypeDec(["],
                group,
                |printer, dec| {
                    let (constructor, inside) = match dec.ty {
                        Ty::Name(name) => ("NameTy(", name.text().to_owned()),
                        Ty::Array(name) => ("ArrayTy(", name.text().to_owned()),
                        Ty::Record(list) => ("RecordTy(", fields(list.iter())),
                    };
                    printer.0.write(&["(", dec.name.text(), ", ", constructor, &inside, "))"]);
                },
                "])",
            ),
            Dec::Functions(group) => self.node(
                &["FunctionDec(["],
                group,
                |printer, dec| {
                    let params = fields(dec.params.iter().map(|(_, param)| param));
                    let head =
                        ["(", dec.name.text(), ", ", &params, ", ", &optional(dec.result), ","];
                    printer.exps(&head, &[dec.body], ")");
                },
                "])",
            ),
        }
    }
}
