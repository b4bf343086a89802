//! Abstract syntax (chapter 4). Nodes live in an arena and never change: later stages keep what
//! they learn in tables indexed by the ids that the parser hands out.

use crate::source::Span;
use crate::support::{id, prefetch};

id!(
    /// An expression.
    ExpId, "exp"
);
id!(
    /// A declared variable, parameter or `for` index.
    VarId, "var"
);
id!(
    /// A declared function.
    FunId, "fun"
);
id!(
    /// An interned identifier: equal spellings have equal symbols.
    Symbol, "symbol"
);

/// What all the names with one spelling share.
#[derive(Debug)]
pub(super) struct Identifier<'a> {
    pub text: &'a str,
    pub symbol: Symbol,
}

/// An identifier where it stands in the source.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub(super) identifier: &'a Identifier<'a>,
    pub span: Span,
}

impl<'a> Name<'a> {
    pub fn text(&self) -> &'a str {
        self.identifier.text
    }

    pub fn symbol(&self) -> Symbol {
        self.identifier.symbol
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Exp<'a> {
    pub id: ExpId,
    pub span: Span,
    pub kind: ExpKind<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum ExpKind<'a> {
    Nil,
    Int(i32),
    /// The bytes of a literal, with its escapes decoded.
    String(&'a [u8]),
    Var(Name<'a>),
    Field {
        record: &'a Exp<'a>,
        field: &'a Name<'a>,
    },
    Subscript {
        array: &'a Exp<'a>,
        index: &'a Exp<'a>,
    },
    Call {
        func: &'a Name<'a>,
        args: &'a [&'a Exp<'a>],
    },
    Negate(&'a Exp<'a>),
    Op {
        left: &'a Exp<'a>,
        oper: Oper,
        oper_span: Span,
        right: &'a Exp<'a>,
    },
    Record {
        ty: &'a Name<'a>,
        fields: &'a [(Name<'a>, &'a Exp<'a>)],
    },
    Array {
        ty: &'a Name<'a>,
        size: &'a Exp<'a>,
        init: &'a Exp<'a>,
    },
    /// Anything in parentheses, and the body of a `let`: zero, one or more expressions.
    Seq(&'a [&'a Exp<'a>]),
    /// The target is a `Var`, a `Field` or a `Subscript`.
    Assign {
        target: &'a Exp<'a>,
        value: &'a Exp<'a>,
    },
    If {
        test: &'a Exp<'a>,
        then: &'a Exp<'a>,
        otherwise: Option<&'a Exp<'a>>,
    },
    While {
        test: &'a Exp<'a>,
        body: &'a Exp<'a>,
    },
    /// The index is declared with the lower bound as its first value.
    For {
        index: &'a VarDec<'a>,
        high: &'a Exp<'a>,
        body: &'a Exp<'a>,
    },
    Break,
    Let {
        decs: &'a [Dec<'a>],
        body: &'a Exp<'a>,
    },
    /// Stands for text that did not parse. No accepted program has one.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Oper {
    Plus,
    Minus,
    Times,
    Divide,
    Eq,
    Neq,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
}

/// A variable, or a recursive group of adjacent types or functions.
#[derive(Clone, Copy, Debug)]
pub enum Dec<'a> {
    Types(&'a [TypeDec<'a>]),
    Var(&'a VarDec<'a>),
    Functions(&'a [FunDec<'a>]),
}

#[derive(Clone, Copy, Debug)]
pub struct TypeDec<'a> {
    pub span: Span,
    pub name: Name<'a>,
    pub ty: Ty<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Ty<'a> {
    Name(Name<'a>),
    Record(&'a [Field<'a>]),
    Array(Name<'a>),
}

/// `name: ty`, in a record type or a parameter list.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub name: Name<'a>,
    pub ty: Name<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct VarDec<'a> {
    pub id: VarId,
    pub span: Span,
    pub name: Name<'a>,
    pub ty: Option<Name<'a>>,
    pub init: &'a Exp<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct FunDec<'a> {
    pub id: FunId,
    pub span: Span,
    pub name: Name<'a>,
    pub params: &'a [(VarId, Field<'a>)],
    pub result: Option<Name<'a>>,
    pub body: &'a Exp<'a>,
}

impl Oper {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Minus => "-",
            Self::Times => "*",
            Self::Divide => "/",
            Self::Eq => "=",
            Self::Neq => "<>",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
            Self::And => "&",
            Self::Or => "|",
        }
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Neq | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }
}

impl<'a> Exp<'a> {
    /// The expressions directly inside this one, in the order of the source.
    pub fn children(&self) -> Vec<&'a Exp<'a>> {
        match self.kind {
            ExpKind::Nil
            | ExpKind::Int(_)
            | ExpKind::String(_)
            | ExpKind::Var(_)
            | ExpKind::Break
            | ExpKind::Error => vec![],
            ExpKind::Field { record: only, .. } | ExpKind::Negate(only) => vec![only],
            ExpKind::Subscript { array: a, index: b }
            | ExpKind::Op { left: a, right: b, .. }
            | ExpKind::Array { size: a, init: b, .. }
            | ExpKind::Assign { target: a, value: b }
            | ExpKind::While { test: a, body: b } => vec![a, b],
            ExpKind::Call { args: all, .. } | ExpKind::Seq(all) => all.to_vec(),
            ExpKind::Record { fields, .. } => fields.iter().map(|field| field.1).collect(),
            ExpKind::If { test, then, otherwise } => {
                [test, then].into_iter().chain(otherwise).collect()
            }
            ExpKind::For { index, high, body } => vec![index.init, high, body],
            ExpKind::Let { decs, body } => {
                let within = |dec: &Dec<'a>| match *dec {
                    Dec::Types(_) => vec![],
                    Dec::Var(variable) => vec![variable.init],
                    Dec::Functions(group) => group.iter().map(|function| function.body).collect(),
                };
                decs.iter().flat_map(within).chain([body]).collect()
            }
        }
    }

    /// Fetches the nodes that a walk will reach soon, which the arena put just below this one. A
    /// walk of a large tree otherwise spends half its time waiting for memory.
    #[inline]
    pub fn look_ahead(&self) {
        for line in 128..132 {
            prefetch(std::ptr::from_ref(self).cast::<u8>().wrapping_sub(64 * line));
        }
    }

    /// The part of this expression that a run-time error in it points at.
    pub fn fault_span(&self) -> Span {
        match self.kind {
            ExpKind::Field { field, .. } => field.span,
            ExpKind::Subscript { index, .. } => index.span,
            ExpKind::Op { oper_span, .. } => oper_span,
            ExpKind::Array { size, .. } => size.span,
            _ => self.span,
        }
    }
}
