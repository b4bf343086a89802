//! Abstract syntax (chapter 4). Nodes live in an arena and never change: later stages keep what
//! they learn in tables indexed by the ids that the parser hands out.

use crate::source::Span;
use crate::support::id;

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

/// An identifier where it stands in the source.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub symbol: Symbol,
    pub span: Span,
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

impl Exp<'_> {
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
