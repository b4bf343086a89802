//! A counted loop of one block, in front of which goes a faster loop that does its trips in groups.
//!
//! The faster loop always leaves it the last trip, so the code after the loop sees no change.

use super::guards::Guards;
use super::induction::Evolution::Linear;
use super::induction::Induction;
use super::shape::{Nest, Shape};
use crate::ir::{BinOp, RelOp};
use crate::opt::analysis::Definitions;
use crate::tac::{Block, BlockData, Condition, Edge, Function, Operand};

pub struct Counted {
    pub body: BlockData,
    /// The edge into the loop, and the arguments on the edge back.
    pub start: Edge,
    pub nexts: Vec<Operand>,
    pub induction: Induction,
    /// The position of a φ-function that steps by 1 or -1.
    pub counter: usize,
    again: Condition,
    preheader: Block,
}

impl Counted {
    pub fn new(
        function: &Function,
        nest: &Nest,
        shape: Shape,
        definitions: &Definitions,
    ) -> Option<Self> {
        let again =
            function.condition_on(shape.back).filter(|_| shape.back.from == shape.header)?;
        let body = function.blocks[shape.header].clone();
        let mut induction = Induction::new(function, nest, shape, definitions);
        for instr in &body.instrs {
            instr.result().into_iter().for_each(|dst| induction.note(dst, &instr.op));
        }
        let counter = body
            .phis
            .iter()
            .position(|&phi| matches!(induction.of(phi.into()), Linear(Some(1 | -1))))?;
        let (start, nexts) =
            (function.edge(shape.entry).clone(), function.edge(shape.back).args.clone());
        Some(Self { body, start, nexts, induction, counter, again, preheader: shape.entry.from })
    }

    /// Adds guards that a whole group of trips is to come, and any `more`, given the last trip.
    /// Returns the block where all have passed, and the counter's value after the last whole group.
    pub fn guard(
        &mut self,
        function: &mut Function,
        group: i32,
        more: impl FnOnce(&mut Self, &mut Guards, Operand) -> Option<()>,
    ) -> Option<(Block, Operand)> {
        let mut guards = Guards::new(std::mem::take(&mut function.temps), self.body.exit.span);
        let end = self.induction.last_trip(self.again, &mut guards).and_then(|last_trip| {
            guards.require(last_trip, RelOp::UGe, group);
            more(self, &mut guards, last_trip)?;
            let trips = guards.binary(BinOp::And, last_trip, -group);
            Some(self.induction.on_trip(self.body.phis[self.counter].into(), trips, &mut guards))
        });
        guards.finish(function, end.map(|_| (self.preheader, self.start.clone()))).zip(end)
    }
}
