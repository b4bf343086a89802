//! Intermediate representation trees (chapter 7).
//!
//! These are the book's trees with three additions, which let the optimiser see what a program
//! means: `MEM` says which place it touches, and `CHECK` and `NEW` stay single operations.

mod print;

use typed_arena::Arena;

pub use print::{Caption, Node, Printer};

use crate::ir::{BinOp, Callee, Fault, Name, Place, RecordId, RelOp, Temp};
use crate::source::Span;
use crate::support::id;

id!(
    /// A position in a function's code.
    Label, "L"
);

#[derive(Clone, Copy, Debug)]
pub struct Exp<'t> {
    pub kind: ExpKind<'t>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExpKind<'t> {
    Const(i32),
    Name(Name),
    Temp(Temp),
    Binop(BinOp, &'t Exp<'t>, &'t Exp<'t>),
    /// The address is `base + offset` or `base + index * size + offset`.
    Mem(&'t Exp<'t>, Place),
    Call(Callee, &'t [Exp<'t>]),
    /// Evaluates the fields and only then allocates, so the collector never sees half a record.
    New(RecordId, &'t [Exp<'t>]),
    Eseq(&'t Stm<'t>, &'t Exp<'t>),
}

#[derive(Clone, Copy, Debug)]
pub struct Stm<'t> {
    pub kind: StmKind<'t>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmKind<'t> {
    /// Into a `TEMP` or a `MEM`. Evaluating the source never changes the destination's address.
    Move(&'t Exp<'t>, &'t Exp<'t>),
    Exp(&'t Exp<'t>),
    Jump(Label),
    Cjump(RelOp, &'t Exp<'t>, &'t Exp<'t>, Label, Label),
    Seq(&'t [Stm<'t>]),
    Label(Label),
    /// Stops the program unless the comparison holds.
    Check(Fault, RelOp, &'t Exp<'t>, &'t Exp<'t>),
}

/// Owns the nodes of some trees.
#[derive(Default)]
pub struct Nodes<'t> {
    exps: Arena<Exp<'t>>,
    stms: Arena<Stm<'t>>,
}

/// Makes nodes that all come from one piece of the source.
#[derive(Clone, Copy)]
pub struct Builder<'t> {
    nodes: &'t Nodes<'t>,
    pub span: Span,
}

impl<'t> Nodes<'t> {
    pub fn at(&'t self, span: Span) -> Builder<'t> {
        Builder { nodes: self, span }
    }
}

impl<'t> Builder<'t> {
    fn exp(self, kind: ExpKind<'t>) -> Exp<'t> {
        Exp { kind, span: self.span }
    }

    fn stm(self, kind: StmKind<'t>) -> Stm<'t> {
        Stm { kind, span: self.span }
    }

    fn child(self, exp: Exp<'t>) -> &'t Exp<'t> {
        self.nodes.exps.alloc(exp)
    }

    fn children(self, exps: &[Exp<'t>]) -> &'t [Exp<'t>] {
        self.nodes.exps.alloc_extend(exps.iter().copied())
    }

    pub fn constant(self, value: i32) -> Exp<'t> {
        self.exp(ExpKind::Const(value))
    }

    pub fn name(self, name: Name) -> Exp<'t> {
        self.exp(ExpKind::Name(name))
    }

    pub fn temp(self, temp: Temp) -> Exp<'t> {
        self.exp(ExpKind::Temp(temp))
    }

    pub fn binop(self, op: BinOp, left: Exp<'t>, right: Exp<'t>) -> Exp<'t> {
        self.exp(ExpKind::Binop(op, self.child(left), self.child(right)))
    }

    pub fn mem(self, address: Exp<'t>, place: Place) -> Exp<'t> {
        self.exp(ExpKind::Mem(self.child(address), place))
    }

    /// The memory `offset` bytes past `base`.
    pub fn field(self, base: Exp<'t>, offset: i32, place: Place) -> Exp<'t> {
        self.mem(self.binop(BinOp::Plus, base, self.constant(offset)), place)
    }

    pub fn call(self, callee: Callee, args: &[Exp<'t>]) -> Exp<'t> {
        self.exp(ExpKind::Call(callee, self.children(args)))
    }

    pub fn record(self, record: RecordId, fields: &[Exp<'t>]) -> Exp<'t> {
        self.exp(ExpKind::New(record, self.children(fields)))
    }

    pub fn eseq(self, stms: &[Stm<'t>], exp: Exp<'t>) -> Exp<'t> {
        if stms.is_empty() {
            return exp;
        }
        self.exp(ExpKind::Eseq(self.nodes.stms.alloc(self.seq(stms)), self.child(exp)))
    }

    pub fn assign(self, destination: Exp<'t>, source: Exp<'t>) -> Stm<'t> {
        self.stm(StmKind::Move(self.child(destination), self.child(source)))
    }

    pub fn discard(self, exp: Exp<'t>) -> Stm<'t> {
        self.stm(StmKind::Exp(self.child(exp)))
    }

    pub fn jump(self, label: Label) -> Stm<'t> {
        self.stm(StmKind::Jump(label))
    }

    pub fn cjump(self, op: RelOp, a: Exp<'t>, b: Exp<'t>, yes: Label, no: Label) -> Stm<'t> {
        self.stm(StmKind::Cjump(op, self.child(a), self.child(b), yes, no))
    }

    pub fn seq(self, stms: &[Stm<'t>]) -> Stm<'t> {
        match stms {
            [only] => *only,
            _ => self.stm(StmKind::Seq(self.nodes.stms.alloc_extend(stms.iter().copied()))),
        }
    }

    pub fn label(self, label: Label) -> Stm<'t> {
        self.stm(StmKind::Label(label))
    }

    pub fn check(self, fault: Fault, op: RelOp, a: Exp<'t>, b: Exp<'t>) -> Stm<'t> {
        self.stm(StmKind::Check(fault, op, self.child(a), self.child(b)))
    }
}
