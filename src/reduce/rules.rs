//! The ways to make a program smaller, and what smaller means.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::edit::Edit;
use super::edit::Piece::{self, Old, Text};
use crate::semant::{Callee, Checked, Type, TypeId};
use crate::source::Span;
use crate::syntax::ast::{Dec, Exp, ExpKind, Field, FunDec, FunId, Ty, VarId};

/// Proposes edits at one expression.
pub type Rule = fn(&Program, &Exp, Library) -> Vec<Edit>;

/// Those that remove the most come first.
pub const RULES: &[Rule] =
    &[drop_items, print_directly, use_constant, use_part, inline, drop_members];

/// Ordered so that every kept edit lowers it, and so reducing ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    /// Declarations, parameters and fields count too.
    pub expressions: usize,
    /// Mentions of the program's own names, which keep declarations alive.
    mentions: usize,
    bytes: usize,
}

/// What an edit may call. Another compiler may have only the book's library.
#[derive(Clone, Copy)]
pub struct Library {
    printi: bool,
}

impl Library {
    pub fn of(original: &[u8]) -> Self {
        Self { printi: memchr::memmem::find(original, b"printi(").is_some() }
    }
}

pub struct Program<'p> {
    pub checked: &'p Checked<'p>,
    /// Every expression: each before its parts, and later code before the earlier code it may use.
    exps: Vec<&'p Exp<'p>>,
    uses: FxHashMap<VarId, Vec<Span>>,
    calls: FxHashMap<FunId, Vec<(Span, Vec<Span>)>>,
}

impl<'p> Program<'p> {
    pub fn new(checked: &'p Checked<'p>) -> Self {
        let mut program = Self {
            checked,
            exps: Vec::new(),
            uses: FxHashMap::default(),
            calls: FxHashMap::default(),
        };
        let mut waiting = vec![checked.ast];
        while let Some(exp) = waiting.pop() {
            program.exps.push(exp);
            waiting.extend(exp.children());
            match exp.kind {
                ExpKind::Var(_) => program
                    .uses
                    .entry(checked.analysis.variable_of(exp))
                    .or_default()
                    .push(exp.span),
                ExpKind::Call { args, .. } => {
                    if let Callee::Function(function) = checked.analysis.callee_of(exp) {
                        program.calls.entry(function).or_default().push((exp.span, spans(args)));
                    }
                }
                _ => {}
            }
        }
        program
    }

    pub fn size(&self, text: &[u8]) -> Size {
        let declared = |dec: &Dec| match *dec {
            Dec::Var(_) => 1,
            Dec::Types(group) => group.len(),
            Dec::Functions(group) => group.iter().map(|f| 2 + f.params.len()).sum(),
        };
        let weight = |exp: &&Exp| match exp.kind {
            // Edits add parentheses to be safe, which must not count against them.
            ExpKind::Seq([_]) => 0,
            ExpKind::Let { decs, .. } => 1 + decs.iter().map(declared).sum::<usize>(),
            ExpKind::For { .. } => 3,
            _ => 1,
        };
        Size {
            expressions: self.exps.iter().map(weight).sum(),
            mentions: self
                .uses
                .values()
                .map(Vec::len)
                .chain(self.calls.values().map(Vec::len))
                .sum(),
            bytes: text.iter().filter(|byte| !byte.is_ascii_whitespace()).count(),
        }
    }

    pub fn edits(&self, rule: Rule, library: Library) -> Vec<Edit> {
        self.exps.iter().flat_map(|exp| rule(self, exp, library)).collect()
    }

    fn type_of(&self, exp: &Exp) -> TypeId {
        self.checked.analysis.type_of(exp)
    }

    fn calls_of(&self, function: &FunDec) -> &[(Span, Vec<Span>)] {
        self.calls.get(&function.id).map_or(&[], Vec::as_slice)
    }
}

fn spans(exps: &[&Exp]) -> Vec<Span> {
    exps.iter().map(|exp| exp.span).collect()
}

fn field_span(field: &Field) -> Span {
    field.name.span.to(field.ty.span)
}

fn declarations<'a>(exp: &Exp<'a>) -> &'a [Dec<'a>] {
    if let ExpKind::Let { decs, .. } = exp.kind { decs } else { &[] }
}

fn declaration_spans(exp: &Exp) -> Vec<Span> {
    let each = |dec: &Dec| match *dec {
        Dec::Types(group) => group.iter().map(|ty| ty.span).collect(),
        Dec::Var(variable) => vec![variable.span],
        Dec::Functions(group) => group.iter().map(|function| function.span).collect(),
    };
    declarations(exp).iter().flat_map(each).collect()
}

/// All of `0..count`, then its halves, its quarters and so on down to single items, last first.
fn runs(count: usize) -> impl Iterator<Item = Range<usize>> {
    let lengths =
        std::iter::successors(Some(count), |&length| (length > 1).then(|| length.div_ceil(2)));
    lengths.filter(|&length| length > 0).flat_map(move |length| {
        (0..count).step_by(length).rev().map(move |start| start..count.min(start + length))
    })
}

/// Drops statements or declarations.
fn drop_items(_: &Program, exp: &Exp, _: Library) -> Vec<Edit> {
    let items =
        if let ExpKind::Seq(exps) = exp.kind { spans(exps) } else { declaration_spans(exp) };
    runs(items.len()).map(|run| Edit::default().without(&items, run)).collect()
}

/// Prints a value instead of passing it to a procedure, which frees all that sums and reports it.
fn print_directly(program: &Program, exp: &Exp, library: Library) -> Vec<Edit> {
    let (ExpKind::Call { args: &[value], .. } | ExpKind::Assign { value, .. }) = exp.kind else {
        return vec![];
    };
    let (open, close) = match program.checked.analysis.ty(program.type_of(value)) {
        Type::String => ("print(", ")"),
        Type::Int if library.printi => ("printi(", ")"),
        Type::Int => ("print(chr(", "))"),
        _ => return vec![],
    };
    vec![Edit::new(exp.span, [Text(open), Old(value.span), Text(close)])]
}

/// Replaces an expression with one of the simplest of its type.
fn use_constant(program: &Program, exp: &Exp, _: Library) -> Vec<Edit> {
    let constants: &[&str] = match program.checked.analysis.ty(program.type_of(exp)) {
        Type::Int => &["0", "1", "2"],
        Type::String => &["\"\"", "\"a\""],
        Type::Record { .. } => &["nil"],
        Type::Unit => &["()"],
        _ => &[],
    };
    constants.iter().map(|&constant| Edit::new(exp.span, [Text(constant)])).collect()
}

/// Replaces an expression with something inside it, and sheds layers that do nothing.
fn use_part(program: &Program, exp: &Exp, _: Library) -> Vec<Edit> {
    let children = exp.children();
    let grandchildren = children.iter().flat_map(|child| child.children());
    let mut edits = Vec::new();
    for part in grandchildren.chain(children.iter().copied()) {
        let part_text = Old(part.span);
        if program.type_of(part) == program.type_of(exp) {
            edits.push(Edit::new(exp.span, [part_text]));
            edits.push(Edit::new(exp.span, [Text("("), part_text, Text(")")]));
        } else if matches!(program.checked.analysis.ty(program.type_of(exp)), Type::Unit) {
            edits.push(Edit::new(exp.span, [part_text]));
            edits.push(Edit::new(exp.span, [Text("("), part_text, Text("; ())")]));
        }
    }
    match exp.kind {
        ExpKind::Seq([first, .., last]) => {
            edits.push(Edit::new(exp.span, [Old(first.span.to(last.span))]))
        }
        ExpKind::If { then, otherwise: Some(otherwise), .. } => {
            edits.push(Edit::new(Span { start: then.span.end, end: otherwise.span.end }, []));
        }
        ExpKind::For { index, body, .. } => {
            let declaration =
                [Text("let var"), Old(index.name.span), Text(":="), Old(index.init.span)];
            edits.push(Edit::new(
                exp.span,
                [&declaration[..], &[Text("in"), Old(body.span), Text("end")]].concat(),
            ));
        }
        ExpKind::Let { body, .. } => {
            // Two `let`s in a row become one.
            if let (ExpKind::Seq(&[inner]), Some(last)) = (body.kind, declaration_spans(exp).last())
                && let Some(first) = declaration_spans(inner).first()
            {
                let between = Span { start: last.end, end: first.start };
                edits.push(
                    Edit::new(between, [])
                        .and(Span { start: inner.span.end, end: exp.span.end }, []),
                );
            }
        }
        _ => {}
    }
    edits
}

/// Puts a variable's first value, or the body of a function that is called once, where it is used.
fn inline(program: &Program, exp: &Exp, _: Library) -> Vec<Edit> {
    let mut edits = Vec::new();
    for dec in declarations(exp).iter().rev() {
        match *dec {
            Dec::Var(variable) => {
                let uses = program.uses.get(&variable.id).into_iter().flatten();
                let value = Old(variable.init.span);
                for pieces in [&[value][..], &[Text("("), value, Text(")")]] {
                    edits.push(
                        uses.clone().fold(Edit::new(variable.span, []), |edit, &span| {
                            edit.and(span, pieces)
                        }),
                    );
                }
                if let Some(ty) = variable.ty {
                    edits
                        .push(Edit::new(variable.name.span.to(ty.span), [Old(variable.name.span)]));
                }
            }
            Dec::Functions(group) => {
                for function in group {
                    let [(call, arguments)] = program.calls_of(function) else { continue };
                    let mut pieces: Vec<Piece> = vec![Text("let")];
                    for ((_, parameter), &argument) in function.params.iter().zip(arguments) {
                        pieces.extend([
                            Text("var"),
                            Old(field_span(parameter)),
                            Text(":="),
                            Old(argument),
                        ]);
                    }
                    pieces.extend([Text("in"), Old(function.body.span), Text("end")]);
                    edits.push(Edit::new(function.span, []).and(*call, pieces));
                }
            }
            Dec::Types(_) => {}
        }
    }
    edits
}

/// Drops a parameter with its arguments, or a field with its first values.
fn drop_members(program: &Program, exp: &Exp, _: Library) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut drop_each = |lists: Vec<Vec<Span>>| {
        let count = lists[0].len();
        for member in (0..count).rev() {
            let lists = lists.iter().filter(|list| list.len() == count);
            edits.push(
                lists.fold(Edit::default(), |edit, list| edit.without(list, member..member + 1)),
            );
        }
    };
    for dec in declarations(exp) {
        match *dec {
            Dec::Functions(group) => {
                for function in group {
                    let parameters =
                        function.params.iter().map(|(_, field)| field_span(field)).collect();
                    let arguments = program.calls_of(function).iter().map(|call| call.1.clone());
                    drop_each([parameters].into_iter().chain(arguments).collect());
                }
            }
            Dec::Types(group) => {
                for dec in group {
                    let Ty::Record(fields) = dec.ty else { continue };
                    let values = program.exps.iter().filter_map(|exp| match exp.kind {
                        ExpKind::Record { fields, .. }
                            if matches!(program.checked.analysis.ty(program.type_of(exp)), Type::Record { name, .. } if *name == dec.name.text()) =>
                        {
                            Some(fields.iter().map(|(name, value)| name.span.to(value.span)).collect())
                        }
                        _ => None,
                    });
                    drop_each(
                        [fields.iter().map(field_span).collect()]
                            .into_iter()
                            .chain(values)
                            .collect(),
                    );
                }
            }
            Dec::Var(_) => {}
        }
    }
    edits
}
