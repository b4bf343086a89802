//! From abstract syntax back to Tiger.
//!
//! The parser keeps every pair of parentheses as a `Seq`, so a tree that it made needs no others:
//! parsing the text gives the same tree again. Comments and layout are lost.

use super::ast::{Dec, Exp, ExpKind, Field, Name, Ty};
use super::lines::Lines;
use super::quote;
use crate::support::deep;

pub fn unparse(ast: &Exp) -> String {
    let mut printer = Printer(Lines::default());
    printer.exp(ast);
    printer.0.finish()
}

struct Printer(Lines);

/// Whether `exp` reads well on the line of the keyword before it.
fn is_simple(exp: &Exp) -> bool {
    !matches!(
        exp.kind,
        ExpKind::If { .. } | ExpKind::While { .. } | ExpKind::For { .. } | ExpKind::Let { .. }
    )
}

/// Whether `exp` is in parentheses that stand on lines of their own.
fn is_block(exp: &Exp) -> bool {
    match exp.kind {
        ExpKind::Seq([]) => false,
        ExpKind::Seq([Exp { kind: ExpKind::If { then, otherwise: Some(otherwise), .. }, .. }]) => {
            [then, otherwise]
                .iter()
                .any(|arm| !is_simple(arm) || matches!(arm.kind, ExpKind::Seq([_, _, ..])))
        }
        ExpKind::Seq([only]) => !is_simple(only),
        ExpKind::Seq(_) => true,
        _ => false,
    }
}

impl Printer {
    fn exp(&mut self, exp: &Exp) {
        deep(|| match exp.kind {
            ExpKind::Nil => self.0.write(&["nil"]),
            ExpKind::Break => self.0.write(&["break"]),
            ExpKind::Error => self.0.write(&["()"]),
            ExpKind::Int(value) => self.0.write(&[itoa::Buffer::new().format(value)]),
            ExpKind::String(bytes) => self.0.write(&[&quote(bytes)]),
            ExpKind::Var(name) => self.0.write(&[name.text()]),
            ExpKind::Field { record, field } => self.between(&[], record, &[".", field.text()]),
            ExpKind::Subscript { array, index } => {
                self.exp(array);
                self.between(&["["], index, &["]"]);
            }
            ExpKind::Call { func, args } => {
                self.commas(&[func.text(), "("], args, |printer, arg| printer.exp(arg), ")");
            }
            ExpKind::Negate(operand) => self.between(&["-"], operand, &[]),
            ExpKind::Op { left, oper, right, .. } => {
                self.between(&[], left, &[" ", oper.spelling(), " "]);
                self.exp(right);
            }
            ExpKind::Record { ty, fields } => {
                let field = |printer: &mut Self, (name, value): &(Name, &Exp)| {
                    printer.between(&[name.text(), " = "], value, &[]);
                };
                self.commas(&[ty.text(), "{"], fields, field, "}");
            }
            ExpKind::Array { ty, size, init } => {
                self.between(&[ty.text(), "["], size, &["] of "]);
                self.exp(init);
            }
            ExpKind::Seq(items) if is_block(exp) => self.block("(", items, ")"),
            ExpKind::Seq(items) => {
                self.commas(&["("], items, |printer, item| printer.exp(item), ")")
            }
            ExpKind::Assign { target, value } => {
                self.between(&[], target, &[" :="]);
                self.body(value);
            }
            ExpKind::If { test, then, otherwise } => self.conditional(test, then, otherwise),
            ExpKind::While { test, body } => {
                self.between(&["while "], test, &[" do"]);
                self.body(body);
            }
            ExpKind::For { index, high, body } => {
                self.between(&["for ", index.name.text(), " := "], index.init, &[" to "]);
                self.between(&[], high, &[" do"]);
                self.body(body);
            }
            ExpKind::Let { decs, body } => {
                self.0.write(&["let"]);
                self.indented(|printer| decs.iter().for_each(|dec| printer.dec(dec)));
                self.0.next();
                match body.kind {
                    ExpKind::Seq(items) => self.block("in", items, "end"),
                    _ => self.block("in", &[body], "end"),
                }
            }
        });
    }

    fn between(&mut self, before: &[&str], exp: &Exp, after: &[&str]) {
        self.0.write(before);
        self.exp(exp);
        self.0.write(after);
    }

    fn commas<T>(&mut self, open: &[&str], items: &[T], each: impl Fn(&mut Self, &T), close: &str) {
        self.0.write(open);
        for (position, item) in items.iter().enumerate() {
            self.0.write(&[if position > 0 { ", " } else { "" }]);
            each(self, item);
        }
        self.0.write(&[close]);
    }

    fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.0.depth += 1;
        print(self);
        self.0.depth -= 1;
    }

    fn block(&mut self, open: &str, items: &[&Exp], close: &str) {
        self.0.write(&[open]);
        self.indented(|printer| {
            for (position, item) in items.iter().enumerate() {
                printer.0.next();
                printer.between(&[], item, &[if position + 1 < items.len() { ";" } else { "" }]);
            }
        });
        self.0.next();
        self.0.write(&[close]);
    }

    /// What follows `then`, `do`, `=` and the like.
    fn body(&mut self, exp: &Exp) {
        if is_simple(exp) {
            self.between(&[" "], exp, &[]);
        } else {
            self.indented(|printer| {
                printer.0.next();
                printer.exp(exp);
            });
        }
    }

    fn conditional(&mut self, test: &Exp, then: &Exp, otherwise: Option<&Exp>) {
        self.between(&["if "], test, &[" then"]);
        self.body(then);
        let Some(otherwise) = otherwise else { return };
        if is_block(then) || (is_simple(then) && is_simple(otherwise)) {
            self.0.write(&[" "]);
        } else {
            self.0.next();
        }
        self.0.write(&["else"]);
        match otherwise.kind {
            ExpKind::If { .. } => self.between(&[" "], otherwise, &[]),
            _ => self.body(otherwise),
        }
    }

    fn field(&mut self, field: &Field) {
        self.0.write(&[field.name.text()]);
        self.annotation(Some(field.ty));
    }

    fn annotation(&mut self, ty: Option<Name>) {
        if let Some(ty) = ty {
            self.0.write(&[": ", ty.text()]);
        }
    }

    fn header(&mut self, keyword: &str, name: Name) {
        self.0.next();
        self.0.write(&[keyword, " ", name.text()]);
    }

    fn dec(&mut self, dec: &Dec) {
        match *dec {
            Dec::Var(dec) => {
                self.header("var", dec.name);
                self.annotation(dec.ty);
                self.0.write(&[" :="]);
                self.body(dec.init);
            }
            Dec::Types(group) => {
                for dec in group {
                    self.header("type", dec.name);
                    match dec.ty {
                        Ty::Name(name) => self.0.write(&[" = ", name.text()]),
                        Ty::Array(name) => self.0.write(&[" = array of ", name.text()]),
                        Ty::Record(fields) => self.commas(&[" = {"], fields, Self::field, "}"),
                    }
                }
            }
            Dec::Functions(group) => {
                for dec in group {
                    self.header("function", dec.name);
                    self.commas(
                        &["("],
                        dec.params,
                        |printer, (_, param)| printer.field(param),
                        ")",
                    );
                    self.annotation(dec.result);
                    self.0.write(&[" ="]);
                    self.body(dec.body);
                }
            }
        }
    }
}
