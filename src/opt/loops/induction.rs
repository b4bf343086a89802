//! Induction variables (section 18.3): values that change by the same amount on every trip.

use rustc_hash::FxHashMap;

use super::guards::Guards;
use super::shape::{Nest, Shape};
use crate::ir::{BinOp, RelOp, Temp};
use crate::opt::analysis::Definitions;
use crate::tac::{Condition, Function, Op, Operand};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evolution {
    /// The same on every trip, and known before the loop as this operand.
    Fixed(Operand),
    /// Goes up by a fixed stride, which is given if it is a constant.
    Linear(Option<i32>),
    Other,
}

use Evolution::{Fixed, Linear, Other};

#[derive(Clone, Copy)]
enum Rule {
    Fixed(Operand),
    Basic { first: Operand, step: Operand },
    Derived(BinOp, Operand, Operand, Option<i32>),
    Other,
}

/// The rule for each temp that the loop defines, filled in as a pass goes through its body.
pub struct Induction {
    rules: FxHashMap<Temp, Rule>,
    /// Values on given trips that have been computed already.
    values: FxHashMap<(Temp, Operand), Operand>,
}

impl Induction {
    pub fn new(function: &Function, nest: &Nest, shape: Shape, definitions: &Definitions) -> Self {
        let defined =
            nest.blocks(shape).iter().flat_map(|&block| function.blocks[block].definitions());
        let mut rules: FxHashMap<Temp, Rule> = defined.map(|temp| (temp, Rule::Other)).collect();
        let (firsts, nexts) = (&function.edge(shape.entry).args, &function.edge(shape.back).args);
        for ((&phi, &first), &next) in
            function.blocks[shape.header].phis.iter().zip(firsts).zip(nexts)
        {
            if !nest.flow.loops.contains(shape.id, definitions.block(next)) {
                continue;
            }
            let Some((a, b)) = definitions.binary(function, BinOp::Plus, next) else { continue };
            let step = if a == phi.into() { b } else { a };
            if [a, b].contains(&phi.into())
                && step.temp().is_none_or(|temp| !rules.contains_key(&temp))
            {
                rules.insert(phi, Rule::Basic { first, step });
            }
        }
        Self { rules, values: FxHashMap::default() }
    }

    pub fn of(&self, operand: Operand) -> Evolution {
        match operand.temp().and_then(|temp| self.rules.get(&temp)) {
            None => Fixed(operand),
            Some(&Rule::Fixed(value)) => Fixed(value),
            Some(Rule::Basic { step, .. }) => Linear(step.constant()),
            Some(&Rule::Derived(.., stride)) => Linear(stride),
            Some(Rule::Other) => Other,
        }
    }

    /// The first value and the step of a header's φ-function.
    pub fn basic(&self, operand: Operand) -> Option<(Operand, Operand)> {
        let &Rule::Basic { first, step } = self.rules.get(&operand.temp()?)? else { return None };
        Some((first, step))
    }

    /// The header's φ-function with this step, if the operand is its next value.
    pub fn stepped(&self, next: Operand, step: impl Into<Operand>) -> Option<Operand> {
        let step = step.into();
        let &Rule::Derived(BinOp::Plus, a, b, _) = self.rules.get(&next.temp()?)? else {
            return None;
        };
        let counter = if b == step { a } else { Some(b).filter(|_| a == step)? };
        (self.basic(counter)?.1 == step).then_some(counter)
    }

    pub fn fix(&mut self, temp: Temp, value: Operand) {
        self.rules.insert(temp, Rule::Fixed(value));
    }

    /// Looks at the next instruction of the body.
    pub fn note(&mut self, dst: Temp, op: &Op) {
        let Op::Binary(op, a, b) = *op else { return };
        let stride = |evolution| if let Linear(stride) = evolution { stride } else { Some(0) };
        let (x, y) = (self.of(a), self.of(b));
        let apply = |p: Option<i32>, q: Option<i32>| op.apply(p?, q?);
        let stride = match (op, x, y) {
            (_, Other, _) | (_, _, Other) | (_, Fixed(_), Fixed(_)) => return,
            (BinOp::Plus | BinOp::Minus, ..) => apply(stride(x), stride(y)),
            (BinOp::Mul | BinOp::LShift, Linear(stride), Fixed(factor))
            | (BinOp::Mul, Fixed(factor), Linear(stride)) => apply(stride, factor.constant()),
            _ => return,
        };
        self.rules.insert(dst, Rule::Derived(op, a, b, stride));
    }

    /// Computes a fixed or linear operand's value on a trip. The first trip is number 0.
    pub fn on_trip(&mut self, operand: Operand, trip: Operand, guards: &mut Guards) -> Operand {
        let Some((temp, &rule)) =
            operand.temp().and_then(|temp| Some((temp, self.rules.get(&temp)?)))
        else {
            return operand;
        };
        if let Some(&value) = self.values.get(&(temp, trip)) {
            return value;
        }
        let value = match rule {
            Rule::Fixed(value) => value,
            Rule::Basic { first, step } => {
                let distance = guards.binary(BinOp::Mul, trip, step);
                guards.binary(BinOp::Plus, first, distance)
            }
            Rule::Derived(op, a, b, _) => {
                let (a, b) = (self.on_trip(a, trip, guards), self.on_trip(b, trip, guards));
                guards.binary(op, a, b)
            }
            Rule::Other => unreachable!("{temp} follows no rule"),
        };
        self.values.insert((temp, trip), value);
        value
    }

    /// The number of the last trip, unsigned, of a loop that goes round again while `test` holds.
    /// The guards make sure that the counter does not wrap on its way to the limit.
    pub fn last_trip(&mut self, test: Condition, guards: &mut Guards) -> Option<Operand> {
        let test = if matches!(self.of(test.a), Fixed(_)) { test.swapped() } else { test };
        let (Linear(Some(stride @ -0xffff..=0xffff)), Fixed(limit)) =
            (self.of(test.a), self.of(test.b))
        else {
            return None;
        };
        let (toward, includes_limit) = match test.op {
            RelOp::Ne if stride.abs() == 1 => (None, false),
            RelOp::Lt | RelOp::Le if stride > 0 => (Some(RelOp::Le), test.op == RelOp::Le),
            RelOp::Gt | RelOp::Ge if stride < 0 => (Some(RelOp::Ge), test.op == RelOp::Ge),
            _ => return None,
        };
        // How far past the limit the counter may stop.
        let overshoot = stride - if includes_limit { 0 } else { stride.signum() };
        let first = self.on_trip(test.a, 0.into(), guards);
        let end = guards.binary(BinOp::Plus, limit, overshoot);
        if let Some(toward) = toward {
            if overshoot != 0 {
                guards.require(
                    limit,
                    toward,
                    if stride > 0 { i32::MAX } else { i32::MIN } - overshoot,
                );
            }
            guards.require(first, toward, end);
        }
        let (from, to) = if stride > 0 { (first, end) } else { (end, first) };
        let distance = guards.binary(BinOp::Minus, to, from);
        if stride.abs() > 1 {
            guards.require(distance, RelOp::Ge, 0);
        }
        Some(guards.binary(BinOp::UDiv, distance, stride.abs()))
    }
}
