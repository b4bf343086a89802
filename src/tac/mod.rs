//! Three-address code in a control-flow graph: what the optimiser rewrites and the back ends read.
//!
//! The same types hold the code in and out of SSA form. Between passes, every block can be
//! reached, blocks are numbered in reverse postorder, nothing jumps to the first one, and the
//! graph is reducible. So an edge goes back to a loop's header exactly when it does not go forward.

mod dominators;
mod graph;
mod instr;
mod loops;
mod print;
mod traces;
mod verify;

use cranelift_entity::PrimaryMap;
use smallvec::{SmallVec, smallvec};

pub use dominators::Dominators;
pub use graph::{EdgeId, Predecessors};
pub use instr::{Address, Args, Condition, Instr, Op, Operand};
pub use loops::{Loop, LoopId, Loops};
pub use print::Printer;
pub use traces::{frequencies, schedule_traces};
pub use verify::{Form, verify};

use crate::ir::{FrameId, FuncId, Globals, Kind, Temp, Temps};
use crate::source::Span;
use crate::support::id;

id!(
    /// A basic block.
    Block, "B"
);

impl Block {
    pub const ENTRY: Self = Self(0);
}

#[derive(Clone, Debug)]
pub struct Program {
    pub globals: Globals,
    /// In the order of their ids. The optimiser leaves out those that nothing calls.
    pub functions: Vec<Function>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub id: FuncId,
    pub params: Vec<Temp>,
    pub temps: Temps,
    pub frames: PrimaryMap<FrameId, FrameObject>,
    pub blocks: PrimaryMap<Block, BlockData>,
    /// The optimiser has cleaned it up since any pass changed it.
    pub is_tidy: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct FrameObject {
    /// The function whose variables it holds.
    pub owner: FuncId,
    pub size: i32,
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    /// The temps that φ-functions define here. Each edge into the block carries their arguments.
    pub phis: Vec<Temp>,
    pub instrs: Vec<Instr>,
    pub exit: Exit,
    /// Expected to run rarely, like everything that it dominates.
    pub cold: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Exit {
    pub kind: ExitKind,
    pub edges: SmallVec<[Edge; 2]>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub enum ExitKind {
    Jump,
    /// Takes the first edge if the condition holds, else the second.
    Branch(Condition),
    /// Takes the edge that the table gives for the value, or the first if it is outside the table.
    Switch(Operand, Vec<u32>),
    Return(Option<Operand>),
    TailCall(FuncId, Args),
    #[default]
    Unreachable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub to: Block,
    pub args: Vec<Operand>,
}

impl From<Block> for Edge {
    fn from(to: Block) -> Self {
        Self { to, args: Vec::new() }
    }
}

impl Exit {
    pub fn jump(edge: Edge, span: Span) -> Self {
        Self { kind: ExitKind::Jump, edges: smallvec![edge], span }
    }

    pub fn branch(condition: Condition, yes: Edge, no: Edge, span: Span) -> Self {
        Self { kind: ExitKind::Branch(condition), edges: smallvec![yes, no], span }
    }

    pub fn leave(kind: ExitKind, span: Span) -> Self {
        Self { kind, edges: SmallVec::new(), span }
    }

    /// Visits everything that it reads, the arguments on its edges too.
    pub fn operands(&self, mut visit: impl FnMut(Operand)) {
        self.kind.operands(&mut visit);
        self.edges.iter().flat_map(|edge| &edge.args).copied().for_each(visit);
    }

    pub fn operands_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        self.kind.operands_mut(&mut visit);
        self.edges.iter_mut().flat_map(|edge| &mut edge.args).for_each(visit);
    }
}

impl BlockData {
    pub fn successors(&self) -> impl DoubleEndedIterator<Item = Block> {
        self.exit.edges.iter().map(|edge| edge.to)
    }

    pub fn operands(&self, mut visit: impl FnMut(Operand)) {
        self.instrs.iter().for_each(|instr| instr.op.operands(&mut visit));
        self.exit.operands(visit);
    }

    pub fn operands_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        self.instrs.iter_mut().for_each(|instr| instr.op.operands_mut(&mut visit));
        self.exit.operands_mut(visit);
    }

    /// The temps that its φ-functions and instructions assign.
    pub fn definitions(&self) -> impl Iterator<Item = Temp> {
        self.phis.iter().copied().chain(self.instrs.iter().filter_map(Instr::result))
    }
}

impl Program {
    pub fn size(&self) -> usize {
        self.functions.iter().map(Function::size).sum()
    }

    /// Panics once the optimiser has left out functions.
    pub fn function(&self, id: FuncId) -> &Function {
        let function = &self.functions[id.as_u32() as usize];
        assert_eq!(function.id, id);
        function
    }
}

impl Function {
    pub fn new(id: FuncId, params: Vec<Temp>, temps: Temps) -> Self {
        Self {
            id,
            params,
            temps,
            frames: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            is_tidy: false,
        }
    }

    pub fn new_temp(&mut self, kind: Kind) -> Temp {
        self.temps.push(kind.into())
    }

    /// A new temp of the same kind and name.
    pub fn twin(&mut self, temp: Temp) -> Temp {
        self.temps.push(self.temps[temp])
    }

    /// The kind of an operand. Nil is the constant 0, so it passes for an int.
    pub fn kind(&self, operand: Operand) -> Kind {
        match operand {
            Operand::Temp(temp) => self.temps[temp].kind,
            Operand::Const(_) => Kind::Int,
            Operand::Name(_) => Kind::Pointer,
        }
    }

    pub fn compares_pointers(&self, condition: Condition) -> bool {
        self.kind(condition.a) == Kind::Pointer || self.kind(condition.b) == Kind::Pointer
    }

    pub fn instrs(&self) -> impl Iterator<Item = &Instr> {
        self.blocks.values().flat_map(|block| &block.instrs)
    }

    pub fn instrs_mut(&mut self) -> impl Iterator<Item = &mut Instr> {
        self.blocks.values_mut().flat_map(|block| &mut block.instrs)
    }

    pub fn operands(&self, mut visit: impl FnMut(Operand)) {
        self.blocks.values().for_each(|block| block.operands(&mut visit));
    }

    pub fn operands_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        self.blocks.values_mut().for_each(|block| block.operands_mut(&mut visit));
    }

    /// Replaces each temp that has a value in the table, and that value too if it has one.
    pub fn substitute(&mut self, values: &Table<Temp, Option<Operand>>) {
        self.operands_mut(|operand| {
            while let Some(value) = operand.temp().and_then(|temp| values[temp]) {
                *operand = value;
            }
        });
    }

    /// How often each temp is read, by the temp's number.
    pub fn use_counts(&self) -> Table<Temp, u32> {
        let mut counts = self.per_temp(0);
        self.operands(|operand| operand.temp().into_iter().for_each(|temp| counts[temp] += 1));
        counts
    }

    /// The number of instructions, counting each block's exit.
    pub fn size(&self) -> usize {
        self.blocks.values().map(|block| block.instrs.len() + 1).sum()
    }

    pub fn per_temp<T: Clone>(&self, value: T) -> Table<Temp, T> {
        vec![value; self.temps.len()].into()
    }

    pub fn per_block<T: Clone>(&self, value: T) -> Table<Block, T> {
        vec![value; self.blocks.len()].into()
    }
}

/// A side table with one entry for each id.
pub type Table<K, V> = PrimaryMap<K, V>;
