//! Does four trips of a tiny counted loop between one test and the next (section 18.5).

use rustc_hash::FxHashMap;

use super::counted::Counted;
use super::induction::Evolution::Linear;
use super::shape::{Nest, Shape};
use crate::ir::{Globals, Kind, RelOp, Temp};
use crate::opt::Context;
use crate::opt::analysis::Definitions;
use crate::tac::{Block, BlockData, Condition, Edge, Exit, Function, Instr, Op, Operand};

const TRIPS: i32 = 4;
/// In a longer body, the step and the test cost next to nothing.
const MOST_INSTRS: usize = 8;

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    let is_tiny = |(block, data): (Block, &BlockData)| {
        data.instrs.len() <= MOST_INSTRS
            && data.successors().any(|next| next == block)
            && data.instrs.iter().all(|instr| !matches!(instr.op, Op::Call(..) | Op::New(..)))
    };
    if context.options.small_code || !function.blocks.iter().any(is_tiny) {
        return false;
    }
    let Some(nest) = Nest::prepare(function) else { return false };
    let definitions = Definitions::new(function);
    for &shape in &nest.shapes {
        let data = &function.blocks[shape.header];
        let has_vectors = data.definitions().any(|temp| function.temps[temp].kind == Kind::Vector);
        if is_tiny((shape.header, data)) && !has_vectors && !is_remainder(function, &nest, shape) {
            let counted = Counted::new(function, &nest, shape, &definitions);
            counted.and_then(|counted| stretch(function, counted, globals));
        }
    }
    function.reorder();
    true
}

/// Whether it only finishes the work of a vector loop.
fn is_remainder(function: &Function, nest: &Nest, shape: Shape) -> bool {
    let mut before = nest.flow.predecessors[shape.entry.from].iter();
    before.any(|edge| {
        function.blocks[edge.from].instrs.iter().any(|instr| instr.op == Op::EndVectors)
    })
}

fn stretch(function: &mut Function, mut counted: Counted, globals: &Globals) -> Option<()> {
    let (before, end) = counted.guard(function, TRIPS, |_, _, _| Some(()))?;
    let (span, Counted { body, start, nexts, induction, counter, .. }) =
        (counted.body.exit.span, counted);
    let phis: Vec<Temp> = body.phis.iter().map(|&phi| function.twin(phi)).collect();
    let mut carried: Vec<Operand> = phis.iter().map(|&phi| phi.into()).collect();
    let mut first_trip: FxHashMap<Operand, Operand> = FxHashMap::default();
    let mut instrs = Vec::new();
    for trip in 0..TRIPS {
        let mut values: FxHashMap<Operand, Operand> =
            body.phis.iter().map(|&phi| phi.into()).zip(carried).collect();
        for instr in &body.instrs {
            let (mut op, dst) = (instr.op.clone(), instr.result().map(|dst| function.twin(dst)));
            op.operands_mut(|operand| *operand = *values.get(operand).unwrap_or(operand));
            // A neighbouring element is the first trip's, at another offset.
            if let (Op::Load(copy) | Op::Store(copy, _), Some(address)) =
                (&mut op, instr.op.address())
                && let Linear(Some(stride @ (1 | -1))) = induction.of(address.index)
            {
                copy.index = *first_trip.entry(address.index).or_insert(copy.index);
                copy.offset += trip * stride * globals.size_of(address.place);
            }
            values.extend(
                instr.result().zip(dst).map(|(old, new)| (Operand::Temp(old), Operand::Temp(new))),
            );
            instrs.push(Instr { dst: dst.into(), ..Instr::effect(op, instr.span) });
        }
        carried = nexts.iter().map(|next| *values.get(next).unwrap_or(next)).collect();
    }
    let (header, again) =
        (function.blocks.next_key(), Condition::new(carried[counter], RelOp::Ne, end));
    let [round, on] = [header, start.to].map(|to| Edge { to, args: carried.clone() });
    function.blocks.push(BlockData {
        phis,
        instrs,
        exit: Exit::branch(again, round, on, span),
        cold: false,
    });
    function.blocks[before].exit = Exit::jump(Edge { to: header, ..start }, span);
    Some(())
}
