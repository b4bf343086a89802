//! Runs a counted loop [`LANES`] trips at a time, where the processor can. The loop may hold other
//! loops and branches, if they go the same way on neighbouring trips.
//!
//! The vector loop goes in front of the scalar one and always leaves it the last trip, so the code
//! after the loop sees no change. Its stores come last. So when one of its checks fails, it has done
//! nothing on those trips, and the scalar loop can take over from there.

mod lanes;
mod overlap;
mod widen;

use self::lanes::{Carried, Lanes};
use self::widen::Widener;
use super::plan::Plan;
use super::shape::{Nest, Shape};
use crate::ir::{BinOp, Globals, Kind, LANES, RelOp};
use crate::opt::Context;
use crate::opt::analysis::Definitions;
use crate::ssa;
use crate::tac::{Block, BlockData, ExitKind, Function, Op, Operand};

const MOST_INSTRS: usize = 120;

/// The blocks of a loop that are not cold, header first and latch last.
type Body = Vec<(Block, BlockData)>;

pub fn innermost(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    run(function, globals, context, 0..=0)
}

pub fn outer(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    run(function, globals, context, 1..=2)
}

fn run(
    function: &mut Function,
    globals: &Globals,
    context: &Context,
    heights: std::ops::RangeInclusive<u32>,
) -> bool {
    let Some(nest) = context.options.vectors.then(|| Nest::prepare(function)).flatten() else {
        return false;
    };
    let definitions = Definitions::new(function);
    let mut done: Vec<Block> = Vec::new();
    for &shape in nest.shapes.iter().filter(|&&shape| heights.contains(&nest.height(shape))) {
        let holds_one_done =
            done.last().is_some_and(|&header| nest.flow.loops.contains(shape.id, header));
        if holds_one_done || !is_candidate(function, &nest, shape) {
            continue;
        }
        let plan = Plan::new(function, (&nest, shape), &definitions, globals, context);
        if vectorise(function, &nest, shape, plan, globals) {
            let span = function.blocks[shape.back.from].exit.span;
            context.remark(span, || format!("this loop runs {LANES} trips at a time"));
            done.push(shape.header);
        }
    }
    if !done.is_empty() {
        function.reorder();
        ssa::construct(function);
    }
    !done.is_empty()
}

fn is_candidate(function: &Function, nest: &Nest, shape: Shape) -> bool {
    let mut size = 0;
    nest.blocks(shape).last() == Some(&shape.back.from)
        && nest.flow.loops.around(shape.back.from) == Some(shape.id)
        && nest.can_leave(function, shape, shape.back.from)
        && nest.blocks(shape).iter().filter(|&&block| !nest.is_cold[block]).all(|&block| {
            let data = &function.blocks[block];
            let mut has_stored = false;
            size += data.instrs.len() + 1;
            size <= MOST_INSTRS
                && matches!(data.exit.kind, ExitKind::Jump | ExitKind::Branch(_))
                && data.instrs.iter().all(|instr| match instr.op {
                    Op::Store(..) => (has_stored = true, block == shape.back.from).1,
                    Op::Check(..) => !has_stored,
                    Op::Copy(_) | Op::Binary(..) | Op::Select(..) | Op::Load(_) => true,
                    _ => false,
                })
        })
}

fn vectorise(
    function: &mut Function,
    nest: &Nest,
    shape: Shape,
    mut plan: Plan,
    globals: &Globals,
) -> bool {
    let bodies = plan.fast_bodies(function, nest, shape).into_iter();
    let warm = bodies.filter(|&(block, _)| !nest.is_cold[block]);
    let body: Body = warm
        .map(|(block, instrs)| (block, BlockData { instrs, ..function.blocks[block].clone() }))
        .collect();
    let start = function.edge(shape.entry).clone();
    let found =
        Lanes::new(&body, shape, &plan.induction, &plan.guards.temps, globals).and_then(|lanes| {
            let counter =
                lanes.carried.iter().position(|kind| matches!(kind, Carried::Counter(1 | -1)))?;
            let last_trip = plan.last_trip()?;
            let has_vectors = plan.guards.compute(Kind::Int, Op::HasVectors);
            plan.guards.require(last_trip, RelOp::UGe, LANES);
            plan.guards.require(has_vectors, RelOp::Ne, 0);
            let rivals = overlap::guard(&body, &mut plan, lanes.direction, globals)?;
            let trips = plan.guards.binary(BinOp::And, last_trip, -LANES);
            let end = plan.induction.on_trip(
                Operand::Temp(body[0].1.phis[counter]),
                trips,
                &mut plan.guards,
            );
            Some((lanes, rivals, (counter, end)))
        });
    let before =
        plan.guards.finish(function, found.as_ref().map(|_| (shape.entry.from, start.clone())));
    let Some((before, (lanes, rivals, end))) = before.zip(found) else { return false };
    Widener::new(function, globals, &lanes, &plan.induction, before)
        .widen(&body, shape, &start, &rivals, end);
    true
}
