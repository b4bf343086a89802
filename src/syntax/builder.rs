//! The grammar's semantic actions (chapter 4): they allocate nodes, intern names and hand out ids.

use std::hash::BuildHasher;

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::ast::{
    Dec, Exp, ExpId, ExpKind, Field, FunDec, FunId, Identifier, Name, Oper, Symbol, Ty, TypeDec,
    VarDec, VarId,
};
use super::{lexer, strings};
use crate::source::Span;

const RECENT_NAMES: usize = 512;

/// What outlives one parse, so that the entries of a session share their symbols and ids.
pub struct Builder<'a> {
    pub(super) arena: &'a Bump,
    symbols: FxHashMap<&'a [u8], &'a Identifier<'a>>,
    /// A cache before `symbols` for names that fit in a word, which compare in one step.
    recent: Vec<Option<(u64, &'a Identifier<'a>)>>,
    pub counts: Counts,
    /// The items so far of the lists of expressions that are still open.
    pub(super) items: Vec<&'a Exp<'a>>,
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

pub fn with<'v, 'a, T>(list: &'v mut ArenaVec<'a, T>, item: T) -> &'v mut ArenaVec<'a, T> {
    list.push(item);
    list
}

fn next(count: &mut u32) -> u32 {
    *count += 1;
    *count - 1
}

impl<'a> Builder<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        let (symbols, counts, items) = Default::default();
        Self { arena, symbols, recent: vec![None; RECENT_NAMES], counts, items }
    }

    /// Makes room for the tree of this much text. Many growing chunks would touch far more pages.
    pub(super) fn reserve(&self, text_bytes: usize) {
        const TREE_PER_TEXT: usize = 16;
        let bytes = TREE_PER_TEXT * text_bytes.min(4 << 20);
        // Only a guess, so it may fail.
        let _ = ArenaVec::<u8>::new_in(self.arena).try_reserve_exact(bytes);
    }

    /// The identifier that stands at `span` in `text`.
    #[inline]
    pub fn name(&mut self, text: &[u8], span: Span) -> Name<'a> {
        let length = span.range().len();
        let identifier = match text[span.start as usize..].first_chunk() {
            Some(&word) if (1..=word.len()).contains(&length) => {
                let key = u64::from_le_bytes(word) & u64::MAX >> (64 - 8 * length);
                let slot = FxBuildHasher.hash_one(key) as usize % RECENT_NAMES;
                match self.recent[slot] {
                    Some((known, identifier)) if known == key => identifier,
                    _ => {
                        let identifier = self.intern(&text[span.range()]);
                        self.recent[slot] = Some((key, identifier));
                        identifier
                    }
                }
            }
            _ => self.intern(&text[span.range()]),
        };
        Name { identifier, span }
    }

    #[inline(never)]
    fn intern(&mut self, spelling: &[u8]) -> &'a Identifier<'a> {
        if let Some(&known) = self.symbols.get(spelling) {
            return known;
        }
        let text = &*self.arena.alloc_str(&String::from_utf8_lossy(spelling));
        let symbol = Symbol::from_u32(self.symbols.len() as u32);
        let identifier = self.arena.alloc(Identifier { text, symbol });
        self.symbols.insert(self.arena.alloc_slice_copy(spelling), identifier);
        identifier
    }

    #[inline(always)]
    pub(super) fn exp(&mut self, start: u32, kind: ExpKind<'a>, end: u32) -> &'a Exp<'a> {
        let id = ExpId::from_u32(next(&mut self.counts.expressions));
        self.arena.alloc(Exp { id, span: Span { start, end }, kind })
    }

    /// Adds to the innermost open list, which has `count` items, and gives its new count.
    #[inline]
    pub(super) fn append<const N: usize>(
        &mut self,
        count: usize,
        items: [&'a Exp<'a>; N],
    ) -> usize {
        self.items.extend(items);
        count + N
    }

    /// Closes the innermost open list.
    #[inline]
    pub(super) fn list(&mut self, count: usize) -> &'a [&'a Exp<'a>] {
        self.arena.alloc_slice_fill_iter(self.items.drain(self.items.len() - count..))
    }

    pub(super) fn sequence(&mut self, start: u32, count: usize, end: u32) -> &'a Exp<'a> {
        let items = self.list(count);
        self.exp(start, ExpKind::Seq(items), end)
    }

    pub(super) fn empty<T>(&self) -> &'a mut ArenaVec<'a, T> {
        self.arena.alloc(ArenaVec::new_in(self.arena))
    }

    pub(super) fn gather<T: Copy>(&self, items: &[&T]) -> &'a [T] {
        self.arena.alloc_slice_fill_iter(items.iter().map(|&&item| item))
    }

    #[inline]
    pub(super) fn var(&mut self, text: &[u8], span: Span) -> &'a Exp<'a> {
        let name = self.name(text, span);
        self.exp(span.start, ExpKind::Var(name), span.end)
    }

    #[inline]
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

    #[inline]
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
        declarations: &[&Declaration<'a>],
        body: &'a Exp<'a>,
        end: u32,
    ) -> &'a Exp<'a> {
        use Declaration::{Function, Type, Var};
        let arena = self.arena;
        let mut decs = Vec::new();
        let (mut types, mut functions) = (Vec::new(), Vec::new());
        for (index, &&declaration) in declarations.iter().enumerate() {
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
    ) -> &'a Declaration<'a> {
        let dec = self.arena.alloc(TypeDec { span: Span { start, end }, name, ty });
        self.arena.alloc(Declaration::Type(dec))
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
        params: &[&Field<'a>],
        result: Option<Name<'a>>,
        body: &'a Exp<'a>,
    ) -> &'a Declaration<'a> {
        let arena = self.arena;
        let params =
            arena.alloc_slice_fill_iter(params.iter().map(|&&param| (self.variable(), param)));
        let id = FunId::from_u32(next(&mut self.counts.functions));
        let span = Span { start, end: body.span.end };
        let dec = arena.alloc(FunDec { id, span, name, params, result, body });
        arena.alloc(Declaration::Function(dec))
    }

    fn variable(&mut self) -> VarId {
        VarId::from_u32(next(&mut self.counts.variables))
    }
}
