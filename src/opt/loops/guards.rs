//! Code that runs before a loop, and decides whether a faster version of it applies.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{BinOp, Kind, RelOp, Temps};
use crate::source::Span;
use crate::tac::{Block, BlockData, Condition, Edge, Exit, Function, Instr, Op, Operand};

/// It stays apart from the function, so that a pass can still give up.
pub struct Guards {
    /// The function's temps, until [`Self::finish`] gives them back.
    pub temps: Temps,
    steps: Vec<Step>,
    results: FxHashMap<Op, Operand>,
    required: FxHashSet<Condition>,
    span: Span,
}

enum Step {
    Compute(Instr),
    Require(Condition),
}

impl Guards {
    pub fn new(temps: Temps, span: Span) -> Self {
        Self {
            temps,
            steps: Vec::new(),
            results: FxHashMap::default(),
            required: FxHashSet::default(),
            span,
        }
    }

    pub fn compute(&mut self, kind: Kind, op: Op) -> Operand {
        *self.results.entry(op).or_insert_with_key(|op| {
            let dst = self.temps.push(kind.into());
            self.steps.push(Step::Compute(Instr::new(dst, op.clone(), self.span)));
            dst.into()
        })
    }

    pub fn binary(&mut self, op: BinOp, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        self.compute(Kind::Int, Op::Binary(op, a.into(), b.into()))
    }

    pub fn require(&mut self, a: impl Into<Operand>, op: RelOp, b: impl Into<Operand>) {
        let condition = Condition::new(a, op, b);
        if self.required.insert(condition) {
            self.steps.push(Step::Require(condition));
        }
    }

    /// Adds the code to the end of `block`, if it is wanted. A failed test takes the edge `fail`.
    /// Returns the block where all have passed, which takes over the exit.
    pub fn finish(self, function: &mut Function, wanted: Option<(Block, Edge)>) -> Option<Block> {
        function.temps = self.temps;
        let (mut block, fail) = wanted?;
        for step in self.steps {
            match step {
                Step::Compute(instr) => function.blocks[block].instrs.push(instr),
                Step::Require(condition) => {
                    let passed = function.blocks.next_key();
                    let test = Exit::branch(condition, passed.into(), fail.clone(), self.span);
                    let exit = std::mem::replace(&mut function.blocks[block].exit, test);
                    block = function.blocks.push(BlockData { exit, ..BlockData::default() });
                }
            }
        }
        Some(block)
    }
}
