//! Runs a counted loop of one block [`LANES`] trips at a time, where the processor can.
//!
//! Guards send arrays that overlap too closely to the scalar loop.

mod overlap;
mod widen;

use self::overlap::guard_overlaps;
use self::widen::Widener;
use super::counted::Counted;
use super::induction::Evolution::{Fixed, Linear};
use super::induction::Induction;
use super::shape::Nest;
use crate::ir::{BinOp, Globals, Home, Kind, LANES, RelOp, Temp};
use crate::opt::Context;
use crate::opt::analysis::Definitions;
use crate::tac::{Address, BlockData, Condition, Edge, Exit, Function, Instr, Op, Operand};

const MOST_INSTRS: usize = 80;

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    let is_candidate = |data: &BlockData| {
        data.instrs.len() <= MOST_INSTRS && data.instrs.iter().all(has_vector_form)
    };
    let mut blocks = function.blocks.iter();
    if !context.options.vectors
        || !blocks
            .any(|(block, data)| data.successors().any(|next| next == block) && is_candidate(data))
    {
        return false;
    }
    let Some(nest) = Nest::prepare(function) else { return false };
    let definitions = Definitions::new(function);
    for &shape in &nest.shapes {
        if is_candidate(&function.blocks[shape.header])
            && let Some(counted) = Counted::new(function, &nest, shape, &definitions)
            && vectorise(function, counted, globals).is_some()
        {
            let span = function.blocks[shape.header].exit.span;
            context.remark(span, || format!("this loop runs {LANES} trips at a time"));
        }
    }
    function.reorder();
    true
}

fn has_vector_form(instr: &Instr) -> bool {
    use RelOp::*;
    match instr.op {
        Op::Binary(op, ..) => !op.divides(),
        Op::Select(test, ..) => matches!(test.op, Eq | Ne | Lt | Le | Gt | Ge),
        Op::Load(_) | Op::Store(..) => true,
        _ => false,
    }
}

fn vectorise(function: &mut Function, mut counted: Counted, globals: &Globals) -> Option<()> {
    let Counted { body, nexts, induction, .. } = &counted;
    let is_int = |operand| function.kind(operand) == Kind::Int;
    let all_ints = body.definitions().all(|temp| is_int(temp.into()))
        && body.instrs.iter().all(|instr| match instr.op {
            Op::Select(test, ..) => !function.compares_pointers(test),
            Op::Store(address, _) => globals.width(address.place).kind() == Kind::Int,
            _ => true,
        });
    let direction = direction(body, induction, globals).filter(|_| all_ints)?;
    let carried = body.phis.iter().zip(nexts).map(|(&phi, &next)| match induction.of(phi.into()) {
        Linear(stride) => stride.map(Carried::Counter),
        _ => reduction(body, phi, next, nexts).map(Carried::Total),
    });
    let carried: Vec<Carried> = carried.collect::<Option<_>>()?;
    let (before, end) = counted.guard(function, LANES, |counted, guards, last_trip| {
        let has_vectors = guards.compute(Kind::Int, Op::HasVectors);
        guards.require(has_vectors, RelOp::Ne, 0);
        guard_overlaps(
            &counted.body,
            &mut counted.induction,
            guards,
            (direction, last_trip),
            globals,
        )
    })?;

    let (span, Counted { body, start, nexts, induction, counter, .. }) =
        (counted.body.exit.span, counted);
    let mut widener = Widener::new(function, globals, induction, direction, span);
    let (phis, firsts) = widener.enter(&body.phis, &carried, &start.args);
    body.instrs.iter().for_each(|instr| widener.instr(instr));
    let (nexts, results) = widener.leave(&phis, &carried, &start.args, &nexts);
    let [set_up, instrs, wind_up] = widener.parts;
    let exit = Exit::jump(Edge { to: start.to, args: results }, span);
    let after = function.blocks.push(BlockData { instrs: wind_up, exit, ..BlockData::default() });
    let (header, again) =
        (function.blocks.next_key(), Condition::new(nexts[counter], RelOp::Ne, end));
    let exit = Exit::branch(again, Edge { to: header, args: nexts }, after.into(), span);
    function.blocks.push(BlockData { phis, instrs, exit, cold: false });
    function.blocks[before].instrs.extend(set_up);
    function.blocks[before].exit = Exit::jump(Edge { to: header, args: firsts }, span);
    Some(())
}

/// What a φ-function carries from one trip to the next.
#[derive(Clone, Copy)]
enum Carried {
    Counter(i32),
    /// Each lane keeps a total of its own, and they are combined afterwards.
    Total(BinOp),
}

/// 1 or -1, if every access either walks through its array that way or is a load that stays put.
fn direction(body: &BlockData, induction: &Induction, globals: &Globals) -> Option<i32> {
    let mut direction = None;
    for instr in &body.instrs {
        let Some(Address { base, index, place, .. }) = instr.op.address() else { continue };
        match (induction.of(base), induction.of(index)) {
            (Fixed(_), Linear(Some(stride @ (1 | -1))))
                if *direction.get_or_insert(stride) == stride => {}
            (Fixed(_), Fixed(_))
                if instr.dst.is_some() && globals.places[place].home == Home::Element => {}
            _ => return None,
        }
    }
    Some(direction.unwrap_or(1))
}

/// The operator, if the body uses a φ-function only to fold other values into it.
fn reduction(body: &BlockData, phi: Temp, next: Operand, nexts: &[Operand]) -> Option<BinOp> {
    let (mut partials, mut operator) = (vec![Operand::Temp(phi)], None);
    for instr in &body.instrs {
        let is_partial = |operand: Operand| partials.contains(&operand);
        let mut reads = 0;
        instr.op.operands(|operand| reads += usize::from(is_partial(operand)));
        let op = match instr.op {
            _ if reads == 0 => continue,
            Op::Binary(BinOp::Minus, a, _) if reads == 1 && is_partial(a) => Some(BinOp::Plus),
            Op::Binary(op, ..) if reads == 1 && op.commutes() && op != BinOp::Mul => Some(op),
            Op::Select(_, yes, no) if reads == 2 && is_partial(yes) && is_partial(no) => None,
            _ => return None,
        };
        if op.is_some_and(|op| *operator.get_or_insert(op) != op) {
            return None;
        }
        partials.push(instr.result()?.into());
    }
    // A lane holds only part of the running total, so no other total may be fed from it.
    let carried = nexts.iter().filter(|next| partials.contains(next)).count();
    operator.filter(|_| partials.contains(&next) && carried == 1)
}
