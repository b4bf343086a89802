//! The grammar's semantic actions (chapter 4): they allocate nodes, intern names and hand out ids.

use std::hash::BuildHasher;

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::ast::{
    Dec, Exp, ExpId, ExpKind, Field, FunDec, FunId, Name, Oper, Symbol, Ty, TypeDec, VarDec, VarId,
};
use super::{MAX_DEPTH, lexer, strings};
use crate::source::Span;

const RECENT_NAMES: usize = 256;

/// What outlives one parse, so that the entries of a session share their symbols and ids.
pub struct Builder<'a> {
    pub(super) arena: &'a Bump,
    symbols: FxHashMap<&'a [u8], (&'a str, Symbol)>,
    /// A cache before `symbols` for names that fit in a word, which compare in one step.
    recent: Vec<(u64, &'a str, Symbol)>,
    pub counts: Counts,
    /// The finished expressions that have no parent yet, with their heights.
    orphans: Vec<(&'a Exp<'a>, usize)>,
    /// The first expression that was higher than the limit.
    pub(super) too_deep: Option<Span>,
}

/// How many ids of each kind are in use.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub expressions: u32,
    pub variables: u32,
    pub functions: u32,
}

/// One declaration, before it is grouped with its neighbours.
#[derive(Clone, Copy)]
pub enum Declaration<'a> {
    Type(&'a TypeDec<'a>),
    Var(&'a VarDec<'a>),
    Function(&'a FunDec<'a>),
}

fn next(count: &mut u32) -> u32 {
    *count += 1;
    *count - 1
}

impl<'a> Builder<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        let (symbols, counts) = Default::default();
        let recent = vec![(0, "", Symbol::from_u32(0)); RECENT_NAMES];
        Self { arena, symbols, recent, counts, orphans: Vec::new(), too_deep: None }
    }

    pub(super) fn begin(&mut self) {
        self.orphans.clear();
        self.too_deep = None;
    }

    /// The identifier that stands at `span` in `text`.
    #[inline]
    pub fn name(&mut self, text: &[u8], span: Span) -> Name<'a> {
        let spelling = &text[span.range()];
        let (text, symbol) = match text[span.start as usize..].first_chunk() {
            Some(&word) if (1..=word.len()).contains(&spelling.len()) => {
                let key = u64::from_le_bytes(word) & u64::MAX >> (64 - 8 * spelling.len());
                let slot = FxBuildHasher.hash_one(key) as usize % RECENT_NAMES;
                if self.recent[slot].0 != key {
                    let (text, symbol) = self.intern(spelling);
                    self.recent[slot] = (key, text, symbol);
                }
                (self.recent[slot].1, self.recent[slot].2)
            }
            _ => self.intern(spelling),
        };
        Name { text, symbol, span }
    }

    #[inline(never)]
    fn intern(&mut self, spelling: &[u8]) -> (&'a str, Symbol) {
        if let Some(&known) = self.symbols.get(spelling) {
            return known;
        }
        let text = &*self.arena.alloc_str(&String::from_utf8_lossy(spelling));
        let symbol = Symbol::from_u32(self.symbols.len() as u32);
        self.symbols.insert(self.arena.alloc_slice_copy(spelling), (text, symbol));
        (text, symbol)
    }

    #[inline(always)]
    pub(super) fn exp(&mut self, start: u32, kind: ExpKind<'a>, end: u32) -> &'a Exp<'a> {
        let id = ExpId::from_u32(next(&mut self.counts.expressions));
        let exp = self.arena.alloc(Exp { id, span: Span { start, end }, kind });
        self.adopt(exp);
        exp
    }

    /// Nodes are made children first, so the orphans that start within `exp` are its own.
    #[inline]
    fn adopt(&mut self, exp: &'a Exp<'a>) {
        let mut height = 0;
        while let Some((_, below)) =
            self.orphans.pop_if(|orphan| orphan.0.span.start >= exp.span.start)
        {
            height = height.max(below + 1);
        }
        self.orphans.push((exp, height));
        if height > MAX_DEPTH {
            self.too_deep.get_or_insert(exp.span);
        }
    }

    /// The last `count` expressions that were finished and have no parent yet.
    pub(super) fn latest(&self, count: usize) -> &'a [&'a Exp<'a>] {
        let latest = &self.orphans[self.orphans.len() - count..];
        self.arena.alloc_slice_fill_iter(latest.iter().map(|&(exp, _)| exp))
    }

    pub(super) fn var(&mut self, text: &[u8], span: Span) -> &'a Exp<'a> {
        let name = self.name(text, span);
        self.exp(span.start, ExpKind::Var(name), span.end)
    }

    pub(super) fn int(&mut self, text: &[u8], span: Span) -> &'a Exp<'a> {
        let value = lexer::integer(&text[span.range()]).expect("the lexer checked the range");
        self.exp(span.start, ExpKind::Int(value), span.end)
    }

    pub(super) fn string(&mut self, text: &[u8], span: Span) -> &'a Exp<'a> {
        let after_quote = &text[span.range()][1..];
        let mut bytes = ArenaVec::with_capacity_in(after_quote.len(), self.arena);
        strings::scan(after_quote, |byte| bytes.push(byte), |_| ());
        self.exp(span.start, ExpKind::String(bytes.into_bump_slice()), span.end)
    }

    pub(super) fn binary(
        &mut self,
        left: &'a Exp<'a>,
        oper: Oper,
        oper_span: Span,
        right: &'a Exp<'a>,
    ) -> &'a Exp<'a> {
        self.exp(left.span.start, ExpKind::Op { left, oper, oper_span, right }, right.span.end)
    }

    /// Adjacent types make one recursive group, and so do adjacent functions.
    pub(super) fn let_in(
        &mut self,
        start: u32,
        declarations: &[Declaration<'a>],
        body: &'a Exp<'a>,
        end: u32,
    ) -> &'a Exp<'a> {
        use Declaration::{Function, Type, Var};
        let arena = self.arena;
        let mut decs = Vec::new();
        let (mut types, mut functions) = (Vec::new(), Vec::new());
        for (index, &declaration) in declarations.iter().enumerate() {
            match declaration {
                Var(var) => decs.push(Dec::Var(var)),
                Type(ty) => types.push(ty),
                Function(function) => functions.push(function),
            }
            match (declaration, declarations.get(index + 1)) {
                (Var(_), _) | (Type(_), Some(Type(_))) | (Function(_), Some(Function(_))) => {}
                (Type(_), _) => {
                    decs.push(Dec::Types(arena.alloc_slice_fill_iter(types.drain(..).copied())));
                }
                (Function(_), _) => {
                    let group = arena.alloc_slice_fill_iter(functions.drain(..).copied());
                    decs.push(Dec::Functions(group));
                }
            }
        }
        self.exp(start, ExpKind::Let { decs: arena.alloc_slice_copy(&decs), body }, end)
    }

    pub(super) fn type_dec(
        &self,
        start: u32,
        name: Name<'a>,
        ty: Ty<'a>,
        end: u32,
    ) -> Declaration<'a> {
        Declaration::Type(self.arena.alloc(TypeDec { span: Span { start, end }, name, ty }))
    }

    pub(super) fn var_dec(
        &mut self,
        start: u32,
        name: Name<'a>,
        ty: Option<Name<'a>>,
        init: &'a Exp<'a>,
    ) -> &'a VarDec<'a> {
        let (id, span) = (self.variable(), Span { start, end: init.span.end });
        self.arena.alloc(VarDec { id, span, name, ty, init })
    }

    pub(super) fn fun_dec(
        &mut self,
        start: u32,
        name: Name<'a>,
        params: &[Field<'a>],
        result: Option<Name<'a>>,
        body: &'a Exp<'a>,
    ) -> Declaration<'a> {
        let arena = self.arena;
        let params =
            arena.alloc_slice_fill_iter(params.iter().map(|&param| (self.variable(), param)));
        let id = FunId::from_u32(next(&mut self.counts.functions));
        let span = Span { start, end: body.span.end };
        Declaration::Function(arena.alloc(FunDec { id, span, name, params, result, body }))
    }

    fn variable(&mut self) -> VarId {
        VarId::from_u32(next(&mut self.counts.variables))
    }
}
