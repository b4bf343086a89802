//! A function of machine instructions, and all that shared code may ask of an instruction.

use smallvec::SmallVec;

use super::{Reg, RegSet, Slot};
use crate::ir::{FrameId, FuncId, Kind, Temp, Temps};
use crate::source::Span;
use crate::support::Groups;
use crate::tac::{Block, FrameObject, Loops, Table};

/// What an instruction does with one of its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Use,
    /// Written after every use is read, so it may share a register with one of them.
    Def,
    /// Read, then written.
    Modify,
    /// Written while uses are still to be read. Scratch registers have this role too.
    EarlyDef,
}

impl Role {
    pub fn reads(self) -> bool {
        matches!(self, Self::Use | Self::Modify)
    }

    pub fn writes(self) -> bool {
        self != Self::Use
    }
}

/// The machine registers that an instruction reads and writes without naming them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fixed {
    pub uses: RegSet,
    /// Written after every use is read: a call's result, and all that it may overwrite.
    pub defs: RegSet,
}

impl Fixed {
    /// Together with the machine registers among those that the instruction names.
    #[inline]
    pub fn with(mut self, named: &Named) -> Self {
        for &(reg, role) in named.iter().filter(|named| named.0.is_machine()) {
            self.uses |= if role.reads() { reg.into() } else { RegSet::EMPTY };
            self.defs |= if role.writes() { reg.into() } else { RegSet::EMPTY };
        }
        self
    }
}

/// A machine instruction, or a pseudo-instruction that the target expands after allocation.
///
/// A machine register holds a value only within a block, or from the function's start.
/// The allocator may put copies and constants between any two instructions.
pub trait Instruction: Copy + PartialEq + std::fmt::Debug + Send + Sync {
    /// Visits each register that it names, in a fixed order. The flag says that a slot may stand
    /// in that place; the allocator does so for one place at most.
    fn regs_mut(&mut self, visit: impl FnMut(&mut Reg, Role, bool));

    fn fixed(&self) -> Fixed;

    /// A move that coalescing may remove. With a slot on one side it is a load or a store.
    fn copy(kind: Kind, dst: Reg, src: Reg) -> Self;

    /// The destination and source of a [`Self::copy`].
    fn as_copy(&self) -> Option<(Reg, Reg)>;

    /// Whether it does nothing but give its one register a value that is fixed while the function
    /// runs, so that repeating it can stand in for a spill.
    fn is_constant(&self) -> bool;

    /// The registers that it names, in that same order.
    #[inline(always)]
    fn named(&self) -> Named {
        let mut named = Named { count: 0, regs: [(Reg::machine(0), Role::Use); MOST_NAMED] };
        named.fill(self);
        named
    }

    #[inline]
    fn regs(&self, mut visit: impl FnMut(Reg, Role)) {
        self.named().iter().for_each(|&(reg, role)| visit(reg, role));
    }
}

const MOST_NAMED: usize = 4;

/// The registers that one instruction names, as a slice.
pub struct Named {
    count: usize,
    regs: [(Reg, Role); MOST_NAMED],
}

impl Named {
    /// Every reader shares this one copy of the visit. Filling in place saves a stalled copy.
    #[inline(never)]
    fn fill(&mut self, instr: &impl Instruction) {
        { *instr }.regs_mut(
            #[inline(always)]
            |reg, role, _| {
                self.regs[self.count] = (*reg, role);
                self.count += 1;
            },
        );
    }

    pub fn read_temps(&self) -> impl Iterator<Item = Temp> {
        self.iter().filter(|named| named.1.reads()).filter_map(|named| named.0.temp())
    }

    pub fn written_temps(&self) -> impl Iterator<Item = Temp> {
        self.iter().filter(|named| named.1.writes()).filter_map(|named| named.0.temp())
    }
}

impl std::ops::Deref for Named {
    type Target = [(Reg, Role)];

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.regs[..self.count]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Line<I> {
    pub instr: I,
    pub span: Span,
    /// The index, in the block's three-address code, of the root of the tile that it is part of.
    pub root: u32,
}

#[derive(Clone, Debug)]
pub struct BlockData<I> {
    /// A block with one successor has no instruction for its jump. Any other ends in one that
    /// leaves it, and that refers to the successors by their positions.
    pub lines: Vec<Line<I>>,
    pub successors: SmallVec<[Block; 2]>,
    /// How often it is expected to run for each call.
    pub frequency: f32,
    pub cold: bool,
}

impl<I> BlockData<I> {
    /// The position of the instruction that leaves the block, or its length if there is none.
    pub fn end(&self) -> usize {
        self.lines.len() - usize::from(self.successors.len() != 1)
    }

    /// Whether it leaves the function, in so few instructions that it is cheap to copy.
    pub fn is_short_ending(&self) -> bool {
        self.successors.is_empty() && self.lines.len() <= 5
    }

    /// Adds instructions just before and just after those at the positions given.
    pub fn surround(&mut self, before: &[(usize, I)], after: &[(usize, I)])
    where
        I: Copy,
    {
        let added = |turn, &(position, instr): &(usize, I)| {
            ((position, turn), Line { instr, ..self.lines[position] })
        };
        let old = self.lines.iter().enumerate().map(|(position, &line)| ((position, 1), line));
        let mut all: Vec<_> = old.chain(before.iter().map(|new| added(0, new))).collect();
        all.extend(after.iter().map(|new| added(2, new)));
        all.sort_by_key(|line| line.0);
        self.lines = all.into_iter().map(|line| line.1).collect();
    }

    /// Adds instructions, which take the source position of those around them.
    pub fn insert(&mut self, at: usize, instrs: impl Iterator<Item = I>) {
        let near = self.lines.get(at).or(self.lines.last());
        let (span, root) = near.map(|line| (line.span, line.root)).unwrap_or_default();
        self.lines.splice(at..at, instrs.map(|instr| Line { instr, span, root }));
    }
}

/// Its blocks and first temps have the numbers that they had in three-address code.
pub struct Function<I> {
    pub id: FuncId,
    pub temps: Temps,
    pub frames: Table<FrameId, FrameObject>,
    /// What each slot holds. The allocator makes them.
    pub slots: Table<Slot, Kind>,
    pub blocks: Table<Block, BlockData<I>>,
    /// The blocks in traces. After [`lay_out`](super::lay_out), those to emit, in their order.
    pub order: Vec<Block>,
    pub loops: Loops,
}

impl<I: Instruction> Function<I> {
    pub fn lines(&self) -> impl Iterator<Item = &Line<I>> {
        self.order.iter().flat_map(|&block| &self.blocks[block].lines)
    }

    pub fn predecessors(&self) -> Groups<Block, Block> {
        let edges = |&from: &Block| self.blocks[from].successors.iter().map(move |&to| (to, from));
        Groups::new(self.blocks.len(), self.order.iter().flat_map(edges).collect())
    }

    /// The blocks that `is_source`, and all that can run after one of them.
    pub fn reached_from(&self, is_source: impl Fn(Block) -> bool) -> Table<Block, bool> {
        let mut reached: Table<Block, bool> = vec![false; self.blocks.len()].into();
        let mut work = Vec::new();
        for &block in &self.order {
            work.extend((!reached[block] && is_source(block)).then_some(block));
            while let Some(block) = work.pop() {
                if !std::mem::replace(&mut reached[block], true) {
                    work.extend(&self.blocks[block].successors);
                }
            }
        }
        reached
    }

    /// How a block with two successors ends when `next` follows it: whether to negate its condition,
    /// where to branch, and where to go otherwise. The likelier way gets the branch.
    pub fn fork(&self, block: Block, next: Option<Block>) -> (bool, Block, Block) {
        let [yes, no] = [0, 1].map(|edge| self.blocks[block].successors[edge]);
        let likelihood = |to: Block| {
            let stays = self.loops.around(block).is_some_and(|id| self.loops.contains(id, to));
            (!self.blocks[to].cold, stays)
        };
        let negate = Some(yes) == next || Some(no) != next && likelihood(no) > likelihood(yes);
        if negate { (true, no, yes) } else { (false, yes, no) }
    }

    /// The frame objects that some instruction names. The others need no room.
    pub fn named_frames(&self, frame: impl Fn(&I) -> Option<FrameId>) -> Table<FrameId, bool> {
        let mut named: Table<FrameId, bool> = vec![false; self.frames.len()].into();
        self.lines().filter_map(|line| frame(&line.instr)).for_each(|id| named[id] = true);
        named
    }

    /// The machine registers that it may change.
    pub fn written(&self) -> RegSet {
        let defs = self.lines().map(|line| line.instr.fixed().with(&line.instr.named()).defs);
        defs.fold(RegSet::EMPTY, |written, defs| written | defs)
    }
}
