//! A function of machine instructions, and all that shared code may ask of an instruction.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Line, Reg, RegSet, Slot};
use crate::ir::{FrameId, FuncId, Kind, Temps};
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

/// A machine instruction, or a pseudo-instruction that the target expands after allocation.
///
/// A machine register holds a value only within a block, or from the function's start.
/// The allocator may put copies and constants between any two instructions.
pub trait Instruction: Copy + PartialEq + std::fmt::Debug + Send + Sync {
    /// Visits each register that it names, uses first and definitions last. The flag says that a
    /// slot may stand in that place; the allocator does so for one place at most.
    fn regs_mut(&mut self, visit: impl FnMut(&mut Reg, Role, bool));

    fn fixed(&self) -> Fixed;

    /// A move that coalescing may remove. With a slot on one side it is a load or a store.
    fn copy(kind: Kind, dst: Reg, src: Reg) -> Self;

    /// The destination and source of a [`Self::copy`].
    fn as_copy(&self) -> Option<(Reg, Reg)>;

    /// Whether it does nothing but give its one register a value that is fixed while the function
    /// runs, so that repeating it can stand in for a spill.
    fn is_constant(&self) -> bool;

    #[inline]
    fn regs(&self, mut visit: impl FnMut(Reg, Role)) {
        { *self }.regs_mut(|reg, role, _| visit(*reg, role));
    }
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

impl<I: Instruction> BlockData<I> {
    /// The position of the instruction that leaves the block, or its length if there is none.
    pub fn end(&self) -> usize {
        self.lines.len() - usize::from(self.successors.len() != 1)
    }

    /// Whether it leaves the function, in so few instructions that it is cheap to copy.
    pub fn is_short_ending(&self) -> bool {
        self.successors.is_empty() && self.lines.len() <= 5
    }

    /// Adds instructions just before and just after those at the positions given.
    pub fn surround(&mut self, before: &[(usize, I)], after: &[(usize, I)]) {
        // The position that each goes in front of, and the line that it belongs to.
        let after = after.iter().map(|&(at, instr)| (at + 1, at, instr));
        let before = before.iter().map(|&(at, instr)| (at, at, instr));
        let mut added: Vec<_> = after.chain(before).collect();
        added.sort_by_key(|&(position, near, _)| (position, near));
        let (mut lines, mut copied) = (Vec::with_capacity(self.lines.len() + added.len()), 0);
        for (position, near, instr) in added {
            lines.extend_from_slice(&self.lines[copied..position]);
            lines.push(self.lines[near].with(instr));
            copied = position;
        }
        lines.extend_from_slice(&self.lines[copied..]);
        self.lines = lines;
    }

    /// Adds instructions, which take the source position of those around them.
    pub fn insert(&mut self, at: usize, instrs: impl Iterator<Item = I>) {
        let near = self.lines.get(at).or(self.lines.last());
        let (span, root) = near.map(|line| (line.span, line.root)).unwrap_or_default();
        self.lines.splice(at..at, instrs.map(|instr| Line::new(instr, span, root)));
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
    /// For each block that ends in a switch, the position of each value's successor.
    pub tables: FxHashMap<Block, Vec<u32>>,
}

impl<I: Instruction> Function<I> {
    pub fn lines(&self) -> impl Iterator<Item = &Line<I>> {
        self.order.iter().flat_map(|&block| &self.blocks[block].lines)
    }

    pub fn predecessors(&self) -> Groups<Block, Block> {
        let edges = |&from: &Block| self.blocks[from].successors.iter().map(move |&to| (to, from));
        Groups::of(self.blocks.len(), self.order.iter().flat_map(edges))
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

    pub fn has_frame_objects(&self) -> bool {
        !self.frames.is_empty()
    }

    /// The frame objects that some instruction names. The others need no room.
    pub fn named_frames(&self, frame: impl Fn(&I) -> Option<FrameId>) -> Table<FrameId, bool> {
        let mut named: Table<FrameId, bool> = vec![false; self.frames.len()].into();
        if self.has_frame_objects() {
            self.lines().filter_map(|line| frame(line.instr())).for_each(|id| named[id] = true);
        }
        named
    }

    /// The machine registers that it may change.
    pub fn written(&self) -> RegSet {
        let defs = self.lines().map(|line| line.machine().defs);
        defs.fold(RegSet::EMPTY, |written, defs| written | defs)
    }
}
