//! Prints trees in the book's notation.

use smallvec::{SmallVec, smallvec};

use super::{Exp, ExpKind, Stm, StmKind};
use crate::ir::{Globals, Name, Temps};
use crate::source::Span;
use crate::support::deep;

/// Past this depth lines stop moving right, which keeps the text linear in the tree's size.
const MOST_INDENTATION: usize = 40;
/// A subtree of at most this many nodes stays on one line.
const NODES_PER_LINE: usize = 7;

/// Either kind of tree.
#[derive(Clone, Copy)]
pub enum Node<'t> {
    Exp(&'t Exp<'t>),
    Stm(&'t Stm<'t>),
}

impl<'t> Node<'t> {
    pub fn span(self) -> Span {
        match self {
            Self::Exp(exp) => exp.span,
            Self::Stm(stm) => stm.span,
        }
    }

    pub fn children(self) -> SmallVec<[Node<'t>; 4]> {
        use Node::{Exp as E, Stm as S};
        match self {
            E(exp) => match exp.kind {
                ExpKind::Const(_) | ExpKind::Name(_) | ExpKind::Temp(_) => smallvec![],
                ExpKind::Binop(_, a, b) => smallvec![E(a), E(b)],
                ExpKind::Mem(address, _) => smallvec![E(address)],
                ExpKind::Call(_, exps) | ExpKind::New(_, exps) => exps.iter().map(E).collect(),
                ExpKind::Eseq(stm, exp) => smallvec![S(stm), E(exp)],
            },
            S(stm) => match stm.kind {
                StmKind::Jump(_) | StmKind::Label(_) => smallvec![],
                StmKind::Exp(exp) => smallvec![E(exp)],
                StmKind::Move(a, b) | StmKind::Cjump(_, a, b, ..) | StmKind::Check(.., a, b) => {
                    smallvec![E(a), E(b)]
                }
                StmKind::Seq(stms) => stms.iter().map(S).collect(),
            },
        }
    }

    fn fits(self, room: &mut usize) -> bool {
        let Some(left) = room.checked_sub(1) else { return false };
        *room = left;
        self.children().into_iter().all(|child| child.fits(room))
    }
}

/// What a node says apart from its children: `NAME(before, children, after)`.
pub struct Caption {
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

pub struct Printer<'a> {
    pub globals: &'a Globals,
    pub temps: &'a Temps,
}

impl Printer<'_> {
    /// Appends a statement and a line end.
    pub fn print<'t>(&self, stm: &'t Stm<'t>, out: &mut String) {
        out.push_str("  ");
        self.node(Node::Stm(stm), 1, out);
        out.push('\n');
    }

    pub fn caption(&self, node: Node) -> Caption {
        let globals = self.globals;
        let capitals = |op: &dyn std::fmt::Debug| Some(format!("{op:?}").to_uppercase());
        let (name, before, after) = match node {
            Node::Exp(exp) => match exp.kind {
                ExpKind::Const(value) => (format!("CONST {value}"), None, None),
                ExpKind::Name(Name::Frame(_)) => ("TEMP fp".into(), None, None),
                ExpKind::Name(name) => (format!("NAME {}", globals.show_name(name)), None, None),
                ExpKind::Temp(temp) => {
                    (format!("TEMP {}", globals.temp_name(self.temps, temp)), None, None)
                }
                ExpKind::Binop(op, ..) => ("BINOP".into(), capitals(&op), None),
                ExpKind::Mem(_, place) => {
                    (format!("MEM<{}>", globals.places[place].name), None, None)
                }
                ExpKind::Call(callee, _) => {
                    ("CALL".into(), Some(format!("NAME {}", globals.show_callee(callee))), None)
                }
                ExpKind::New(record, _) => {
                    ("NEW".into(), Some(globals.records[record].name.to_string()), None)
                }
                ExpKind::Eseq(..) => ("ESEQ".into(), None, None),
            },
            Node::Stm(stm) => match stm.kind {
                StmKind::Move(..) => ("MOVE".into(), None, None),
                StmKind::Exp(_) => ("EXP".into(), None, None),
                StmKind::Jump(label) => ("JUMP".into(), Some(format!("NAME {label}")), None),
                StmKind::Cjump(op, _, _, yes, no) => {
                    ("CJUMP".into(), capitals(&op), Some(format!("{yes}, {no}")))
                }
                StmKind::Seq(_) => ("SEQ".into(), None, None),
                StmKind::Label(label) => (format!("LABEL {label}"), None, None),
                StmKind::Check(fault, op, ..) => {
                    (format!("CHECK<{}>", fault.name()), capitals(&op), None)
                }
            },
        };
        Caption { name, before, after }
    }

    fn node(&self, node: Node, depth: usize, out: &mut String) {
        let Caption { name, before, after } = self.caption(node);
        let children = node.children();
        out.push_str(&name);
        if children.is_empty() && before.is_none() {
            return;
        }
        out.push('(');
        out.extend(before.as_deref());
        let one_line = node.fits(&mut { NODES_PER_LINE });
        for (position, child) in children.into_iter().enumerate() {
            if position > 0 || before.is_some() {
                out.push_str(if one_line { ", " } else { "," });
            }
            if !one_line {
                out.push('\n');
                out.extend(std::iter::repeat_n("  ", (depth + 1).min(MOST_INDENTATION)));
            }
            deep(|| self.node(child, depth + 1, out));
        }
        out.extend(after.map(|after| format!(", {after}")));
        out.push(')');
    }
}
