//! The shared half of maximal munch (section 9.1): regrows trees from three-address code.
//!
//! A value that is computed once and used once, in one block, is a subtree of its user, provided
//! that computing it there gives the same result. The tiler hands out roots from the end of each
//! block. The target covers each with its largest tile, and what it leaves becomes a root in turn.

use rustc_hash::FxHashMap;

use super::{BlockData, Function, Instruction, Line, Reg};
use crate::ir::{Callee, Kind, Place, Runtime, Temp, Temps};
use crate::source::Span;
use crate::tac::{self, Block, Exit, ExitKind, Instr, Loops, Op, Operand, Table};

pub enum Root<'a> {
    /// The start of the function, where these temps take the arguments.
    Entry(&'a [Temp]),
    Instr(&'a Instr),
    /// Never a plain jump, which needs no instruction.
    Exit(&'a Exit),
}

#[derive(Clone, Copy, Default)]
struct Mentions {
    defs: u32,
    uses: u32,
    /// Its last definition.
    block: u32,
    index: u32,
    /// The temp that it is copied to, or that something made from it is.
    destiny: Option<Temp>,
    /// The block and index of its last use, in the order of the blocks.
    last_use: (u32, u32),
}

pub struct Tiler<'a, I> {
    source: &'a tac::Function,
    temps: Temps,
    mentions: Table<Temp, Mentions>,
    done: Table<Block, Vec<Line<I>>>,
    block: Block,
    /// The index of the current root, which is the number of instructions for the exit.
    root: u32,
    entered: bool,
    span: Span,
    /// For each instruction of the block, the last root at which it still computes the same value.
    good_until: Vec<u32>,
    covered: Vec<bool>,
    /// While a block is scanned backward: the next assignment to each temp, and store to each place.
    next_def: Table<Temp, (Block, u32)>,
    next_store: FxHashMap<Place, u32>,
    /// The block's finished tiles, last instruction first, then the current tile from `tile` on.
    lines: Vec<Line<I>>,
    tile: usize,
}

impl<'a, I: Instruction> Tiler<'a, I> {
    pub fn new(source: &'a tac::Function) -> Self {
        let mut mentions = source.per_temp(Mentions::default());
        source.params.iter().for_each(|&param| mentions[param].defs = 2);
        for (block, data) in source.blocks.iter() {
            let read = |mentions: &mut Table<Temp, Mentions>, operand: Operand, index: u32| {
                if let Some(own) = operand.temp().map(|temp| &mut mentions[temp]) {
                    (own.uses, own.last_use) = (own.uses + 1, (block.as_u32(), index));
                }
            };
            for (instr, index) in data.instrs.iter().zip(0..) {
                instr.op.operands(|operand| read(&mut mentions, operand, index));
                if let Some(dst) = instr.result() {
                    let own = &mut mentions[dst];
                    (own.defs, own.block, own.index) = (own.defs + 1, block.as_u32(), index);
                    if let Op::Copy(Operand::Temp(source)) = instr.op {
                        mentions[source].destiny = Some(dst);
                    }
                }
            }
            data.exit.operands(|operand| read(&mut mentions, operand, data.instrs.len() as u32));
        }
        let mut tiler = Self {
            source,
            temps: source.temps.clone(),
            mentions,
            done: Table::with_capacity(source.blocks.len()),
            block: Block::ENTRY,
            root: 0,
            entered: false,
            span: Span::default(),
            good_until: Vec::new(),
            covered: Vec::new(),
            next_def: source.per_temp((Block::ENTRY, u32::MAX)),
            next_store: FxHashMap::default(),
            lines: Vec::new(),
            tile: 0,
        };
        tiler.start_block();
        tiler
    }

    /// The next tree to cover. Its tile is whatever is emitted until this is called again.
    pub fn next_root(&mut self) -> Option<Root<'a>> {
        self.lines[self.tile..].reverse();
        loop {
            self.tile = self.lines.len();
            let data = &self.source.blocks[self.block];
            while self.root > 0 {
                self.root -= 1;
                match data.instrs.get(self.root as usize) {
                    None if data.exit.edges.len() == 1 => {}
                    None => {
                        self.span = data.exit.span;
                        return Some(Root::Exit(&data.exit));
                    }
                    Some(_) if self.covered[self.root as usize] => {}
                    Some(instr) => {
                        self.span = instr.span;
                        return Some(Root::Instr(instr));
                    }
                }
            }
            if !std::mem::replace(&mut self.entered, true) {
                self.span = Span::default();
                return Some(Root::Entry(&self.source.params));
            }
            self.done.push(self.lines.drain(..).rev().collect());
            if self.done.len() == self.source.blocks.len() {
                return None;
            }
            self.block = self.done.next_key();
            self.start_block();
        }
    }

    fn start_block(&mut self) {
        let (block, instrs) = (self.block, &self.source.blocks[self.block].instrs);
        self.root = instrs.len() as u32 + 1;
        self.covered.clear();
        self.covered.resize(instrs.len(), false);
        self.good_until.resize(instrs.len(), 0);
        self.next_store.clear();
        // Nothing moves past a call: its operands would have to survive the call instead.
        let mut next_call = u32::MAX;
        for (index, instr) in instrs.iter().enumerate().rev() {
            let mut until = next_call;
            instr.op.operands(|operand| match operand.temp().map(|temp| self.next_def[temp]) {
                Some((at, index)) if at == block => until = until.min(index),
                _ => {}
            });
            match instr.op {
                Op::Load(address) => {
                    until = self.next_store.get(&address.place).map_or(until, |&at| at.min(until));
                }
                Op::Store(tac::Address { place, .. }, _) | Op::Forget(place) => {
                    self.next_store.insert(place, index as u32);
                }
                Op::Call(Callee::Runtime(Runtime::Chr | Runtime::Ord), _) => {}
                Op::Call(..) | Op::New(..) => (until, next_call) = (0, index as u32),
                _ => {}
            }
            self.good_until[index] = until;
            if let Some(dst) = instr.result() {
                self.next_def[dst] = (block, index as u32);
            }
        }
    }

    /// The operation that computes an operand, if the current tile may take it in.
    #[inline]
    pub fn subtree(&self, operand: Operand) -> Option<&'a Op> {
        let index = self.local_definition(operand)?;
        let movable =
            self.mentions[operand.temp()?].uses == 1 && self.good_until[index] >= self.root;
        movable.then(|| &self.source.blocks[self.block].instrs[index].op)
    }

    /// Says that the current tile computes this [`Self::subtree`], so nothing else should.
    pub fn cover(&mut self, operand: Operand) {
        let index = self.local_definition(operand).expect("only a subtree can be covered");
        self.covered[index] = true;
    }

    fn local_definition(&self, operand: Operand) -> Option<usize> {
        let Mentions { defs, block, index, .. } = self.mentions[operand.temp()?];
        (defs == 1 && block == self.block.as_u32() && index < self.root).then_some(index as usize)
    }

    /// Whether `operand` is an earlier value of the variable that `result` is on its way to, as in
    /// a running sum. If so, the two would like to share a register.
    pub fn accumulates(&mut self, operand: Operand, result: Temp) -> bool {
        const DEEPEST: u32 = 3;
        let variable = self.mentions[result].destiny.unwrap_or(result);
        let accumulates = operand == result.into() || self.grows_from(operand, variable, DEEPEST);
        if let Some(temp) = operand.temp().filter(|_| accumulates) {
            self.mentions[temp].destiny.get_or_insert(variable);
        }
        accumulates
    }

    fn grows_from(&self, operand: Operand, variable: Temp, depth: u32) -> bool {
        let index = self.local_definition(operand).filter(|_| depth > 0);
        match index.map(|index| &self.source.blocks[self.block].instrs[index].op) {
            _ if operand == variable.into() => true,
            Some(&(Op::Binary(_, a, b) | Op::Select(_, a, b))) => {
                self.grows_from(a, variable, depth - 1) || self.grows_from(b, variable, depth - 1)
            }
            _ => false,
        }
    }

    /// Whether nothing reads a temp after the current root, as far as its own block can tell.
    pub fn is_last_use(&self, temp: Temp) -> bool {
        let Mentions { last_use, .. } = self.mentions[temp];
        self.local_definition(temp.into()).is_some() && last_use == (self.block.as_u32(), self.root)
    }

    /// How often the function reads a temp of its three-address code.
    pub fn uses(&self, temp: Temp) -> u32 {
        self.mentions[temp].uses
    }

    pub fn block(&self) -> Block {
        self.block
    }

    /// Where the current root stands in the source.
    pub fn span(&self) -> Span {
        self.span
    }

    pub fn fresh(&mut self, kind: Kind) -> Reg {
        self.temps.push(kind.into()).into()
    }

    #[inline]
    pub fn emit(&mut self, instr: I) {
        self.lines.push(Line::new(instr, self.span, self.root));
    }

    /// The function, once every root is covered. What takes the arguments has an empty span.
    pub fn finish(self) -> Function<I> {
        let source = self.source;
        let loops = Loops::new(source, &source.predecessors());
        let frequencies = tac::frequencies(source, &loops);
        let blocks = self.done.into_iter().map(|(block, lines)| {
            let (frequency, cold) = frequencies[block];
            BlockData {
                lines,
                successors: source.blocks[block].successors().collect(),
                frequency,
                cold,
            }
        });
        let tables = source.blocks.iter().filter_map(|(block, data)| match &data.exit.kind {
            ExitKind::Switch(_, table) => Some((block, table.clone())),
            _ => None,
        });
        Function {
            id: source.id,
            temps: self.temps,
            frames: source.frames.clone(),
            slots: Table::new(),
            blocks: blocks.collect(),
            order: tac::schedule_traces(source, &loops),
            loops,
            tables: tables.collect(),
        }
    }
}
