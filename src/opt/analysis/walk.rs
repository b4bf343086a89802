//! Walks the dominator tree, learning from the branches and checks on the way down.
//!
//! At a loop's header it guesses invariants, such as `i >= 0`, and checks each guess on the edges
//! back. If one fails, it walks again without it. So what the last walk knew is true by induction.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::knowledge::Mark;
use super::{Definitions, Flow, Knowledge, Range, Summary};
use crate::ir::{BinOp, Globals, Kind, RelOp, Temp};
use crate::tac::{Block, Condition, EdgeId, Function, Op, Operand, Table};

/// After this many walks with wrong guesses comes one with no guesses.
const ATTEMPTS: usize = 3;

/// Collects what it wants. Each walk starts with a new one.
pub trait Visitor: Default {
    /// Sees an instruction before it has run.
    fn instr(&mut self, _known: &Knowledge, _block: Block, _index: usize) {}
    /// Sees a temp once it has its value.
    fn defined(&mut self, _known: &Knowledge, _temp: Temp) {}
    fn exit(&mut self, _known: &Knowledge, _block: Block) {}
}

pub fn walk<V: Visitor>(function: &Function, globals: &Globals, summary: &Summary) -> V {
    let (flow, definitions) = (Flow::new(function), Definitions::new(function));
    let mut refuted = FxHashSet::default();
    for attempt in 0.. {
        let before = refuted.len();
        let walker = Walker {
            function,
            flow: &flow,
            known: Knowledge::new(function, &definitions, globals, summary),
            incoming: function.per_temp(Range::EMPTY),
            guesses: function.per_block(Vec::new()),
            may_guess: attempt < ATTEMPTS,
            refuted: &mut refuted,
        };
        let visitor = walker.walk();
        if refuted.len() == before {
            return visitor;
        }
    }
    unreachable!("a walk with no guesses refutes none")
}

struct Walker<'a> {
    function: &'a Function,
    flow: &'a Flow,
    known: Knowledge<'a>,
    /// The range of each φ-function's arguments on the forward edges.
    incoming: Table<Temp, Range>,
    /// For each header, conditions on its φ-functions, with their positions.
    guesses: Table<Block, Vec<(usize, Condition)>>,
    may_guess: bool,
    refuted: &'a mut FxHashSet<Condition>,
}

impl Walker<'_> {
    fn walk<V: Visitor>(mut self) -> V {
        let (function, flow, mut visitor) = (self.function, self.flow, V::default());
        let mut path: Vec<(Block, Mark)> = Vec::new();
        function.params.iter().for_each(|&param| visitor.defined(&self.known, param));
        for &block in flow.dominators.preorder() {
            while let Some((_, mark)) = path.pop_if(|top| !flow.dominators.dominates(top.0, block))
            {
                self.known.forget_since(mark);
            }
            path.push((block, self.known.mark()));
            self.enter(block);
            let data = &function.blocks[block];
            data.phis.iter().for_each(|&phi| visitor.defined(&self.known, phi));
            for (index, instr) in data.instrs.iter().enumerate() {
                visitor.instr(&self.known, block, index);
                if let Op::Check(_, condition) = instr.op {
                    self.known.assume(condition);
                } else if let Some(dst) = instr.result() {
                    self.known.define(dst, &instr.op);
                    visitor.defined(&self.known, dst);
                }
            }
            visitor.exit(&self.known, block);
            function.edges_from(block).for_each(|edge| self.leave(edge));
        }
        visitor
    }

    fn enter(&mut self, block: Block) {
        let way_in = self.flow.only_way_in(block);
        if let Some(condition) = way_in.and_then(|edge| self.function.condition_on(edge)) {
            self.known.assume(condition);
        }
        let is_header = self.flow.loops.headed_by(block).is_some();
        for (index, &phi) in self.function.blocks[block].phis.iter().enumerate() {
            if !is_header {
                self.known.narrow(phi.into(), self.incoming[phi]);
            } else if let Some(entry) = way_in.filter(|_| self.may_guess) {
                let first = self.function.edge(entry).args[index];
                for (op, b) in self.candidates(block, index, first) {
                    let guess = Condition::new(phi, op, b);
                    if !self.refuted.contains(&guess) && holds(&self.known, guess, first) {
                        self.guesses[block].push((index, guess));
                        self.suppose(guess);
                    }
                }
            }
        }
    }

    fn suppose(&mut self, guess: Condition) {
        match (self.function.kind(guess.a), guess.b) {
            (Kind::Pointer, Operand::Const(bound)) => {
                self.known
                    .narrow(guess.a, Range::NATURAL.such_that(guess.op, Range::exactly(bound)));
            }
            _ => self.known.assume(guess),
        }
    }

    /// Bounds that a header's φ-function is likely to keep to.
    fn candidates(
        &self,
        header: Block,
        index: usize,
        first: Operand,
    ) -> SmallVec<[(RelOp, Operand); 6]> {
        let (function, definitions) = (self.function, self.known.definitions);
        let phi = Operand::Temp(function.blocks[header].phis[index]);
        let back = *self.flow.predecessors[header].last().expect("a loop has an edge back");
        let next = function.edge(back).args[index];
        let start = self.known.range(first);
        let mut found = SmallVec::new();
        match function.kind(phi) {
            Kind::Vector => return found,
            Kind::Pointer => {
                return [(RelOp::Ge, 1.into()), (RelOp::Le, 1.into())].into_iter().collect();
            }
            Kind::Int => {}
        }
        let is_invariant = |operand| definitions.block(operand) < header;
        let (base, step) = definitions.linear(function, next);
        if let Some(test) = function.condition_on(back) {
            for Condition { op, a, b } in [test, test.swapped()] {
                match op {
                    _ if !is_invariant(b) || !(a == next || a == phi && base == phi) => {}
                    RelOp::Lt | RelOp::Le | RelOp::Gt | RelOp::Ge if a == next => {
                        found.push((op, b))
                    }
                    RelOp::Lt if step == 1 => found.push((RelOp::Le, b)),
                    RelOp::Gt if step == -1 => found.push((RelOp::Ge, b)),
                    _ => {}
                }
            }
        }
        let definition = definitions.op(function, next);
        if base == phi {
            found.push((if step < 0 { RelOp::Le } else { RelOp::Ge }, first));
        } else if let Some(remainder) =
            definition.and_then(|op| definitions.remainder(function, op))
            && is_invariant(remainder.divisor)
        {
            found.push((RelOp::Lt, remainder.divisor));
        } else if start.is_within(Range::new(0, 1))
            && matches!(definition, None | Some(Op::Select(..)))
        {
            found.push((RelOp::Le, 1.into()));
        }
        // A total nearly always may wrap, and a wrong guess costs a walk.
        let is_total =
            matches!(definition, Some(&Op::Binary(BinOp::Plus, a, b)) if a == phi || b == phi);
        if !is_total || step < 0 {
            found.push((RelOp::Ge, 0.into()));
        }
        found
    }

    fn leave(&mut self, id: EdgeId) {
        let edge = self.function.edge(id);
        if edge.args.is_empty() {
            return;
        }
        let phis = &self.function.blocks[edge.to].phis;
        self.known.supposing(self.function.condition_on(id), |known| {
            if edge.to > id.from {
                for (&phi, &arg) in phis.iter().zip(&edge.args) {
                    self.incoming[phi] = self.incoming[phi].union(known.range(arg));
                }
            } else {
                let guesses = self.guesses[edge.to].iter();
                let wrong =
                    guesses.filter(|&&(index, guess)| !holds(known, guess, edge.args[index]));
                self.refuted.extend(wrong.map(|&(_, guess)| guess));
            }
        });
    }
}

/// Whether a guess about a φ-function is true of one of its arguments.
fn holds(known: &Knowledge, guess: Condition, arg: Operand) -> bool {
    match (known.function.kind(guess.a), guess.b) {
        (Kind::Pointer, Operand::Const(bound)) => {
            known.range(arg).is_within(Range::NATURAL.such_that(guess.op, Range::exactly(bound)))
        }
        _ => known.proves(Condition { a: arg, ..guess }),
    }
}
