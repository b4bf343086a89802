//! How each value of a loop differs between neighbouring trips, and whether that suits vectors.

use rustc_hash::FxHashMap;

use super::Body;
use crate::ir::{BinOp, Globals, Kind, RelOp, Temp, Temps};
use crate::opt::loops::induction::Evolution::Linear;
use crate::opt::loops::induction::Induction;
use crate::opt::loops::shape::Shape;
use crate::tac::{ExitKind, Instr, Op, Operand};

pub struct Lanes {
    /// How much more a value is on the next trip, at the same point; `None` if that varies, so that
    /// it needs a vector. A value that is not listed is the same on every trip.
    strides: FxHashMap<Temp, Option<i32>>,
    /// For each φ-function of the header.
    pub carried: Vec<Carried>,
    /// 1 if the loop walks up its arrays, and -1 if down.
    pub direction: i32,
}

/// What a φ-function carries from one trip to the next.
#[derive(Clone, Copy)]
pub enum Carried {
    Counter(i32),
    /// Each lane keeps a total of its own, and they are combined afterwards.
    Total(BinOp),
}

impl Lanes {
    pub fn new(
        body: &Body,
        shape: Shape,
        induction: &Induction,
        temps: &Temps,
        globals: &Globals,
    ) -> Option<Self> {
        let (header, latch) = (&body[0].1, &body.last()?.1);
        let nexts = &latch.exit.edges.get(shape.back.index as usize)?.args;
        let mut lanes = Self { strides: FxHashMap::default(), carried: Vec::new(), direction: 0 };
        for (&phi, &next) in header.phis.iter().zip(nexts) {
            let stride = if let Linear(stride) = induction.of(phi.into()) { stride } else { None };
            lanes.carried.push(
                stride
                    .map(Carried::Counter)
                    .or_else(|| reduction(body, phi, next).map(Carried::Total))?,
            );
            lanes.strides.insert(phi, stride);
        }
        while lanes.spread(body) {}
        let mut walks_inside = body.len() == 1;
        for (block, data) in body {
            for instr in &data.instrs {
                let walks = lanes.admit(instr, globals)?;
                walks_inside |= walks && ![shape.header, shape.back.from].contains(block);
            }
            let is_plain =
                |temp| lanes.is_uniform(Operand::Temp(temp)) || temps[temp].kind == Kind::Int;
            let goes_one_way = match data.exit.kind {
                ExitKind::Branch(test) => lanes.is_uniform(test.a) && lanes.is_uniform(test.b),
                _ => true,
            };
            let compares_ints = |instr: &Instr| match instr.op {
                Op::Select(test, ..)
                    if instr.result().is_some_and(|dst| !lanes.is_uniform(dst.into())) =>
                {
                    [test.a, test.b].iter().all(|side| match *side {
                        Operand::Temp(temp) => temps[temp].kind == Kind::Int,
                        side => side.constant().is_some(),
                    })
                }
                _ => true,
            };
            let is_fit = data.definitions().all(is_plain) && data.instrs.iter().all(compares_ints);
            (is_fit && (goes_one_way || *block == shape.back.from)).then_some(())?;
        }
        lanes.direction = if lanes.direction < 0 { -1 } else { 1 };
        walks_inside.then_some(lanes)
    }

    pub fn stride(&self, operand: Operand) -> Option<i32> {
        operand.temp().and_then(|temp| self.strides.get(&temp)).map_or(Some(0), |&stride| stride)
    }

    pub fn is_uniform(&self, operand: Operand) -> bool {
        self.stride(operand) == Some(0)
    }

    /// One round of working out strides from the header's. Says if an inner φ-function changed.
    fn spread(&mut self, body: &Body) -> bool {
        let mut changed = false;
        for (_, data) in body {
            for instr in &data.instrs {
                let stride = self.of_result(&instr.op);
                self.strides.extend(instr.result().map(|dst| (dst, stride)));
            }
            for edge in &data.exit.edges {
                let Some((_, next)) = body[1..].iter().find(|(block, _)| *block == edge.to) else {
                    continue;
                };
                for (&phi, &arg) in next.phis.iter().zip(&edge.args) {
                    let stride = self.stride(arg);
                    let known = self.strides.entry(phi).or_insert(stride);
                    changed |= *known != stride && known.take().is_some();
                }
            }
        }
        changed
    }

    fn of_result(&self, op: &Op) -> Option<i32> {
        match *op {
            Op::Copy(a) => self.stride(a),
            Op::Binary(op @ (BinOp::Plus | BinOp::Minus), a, b) => {
                op.apply(self.stride(a)?, self.stride(b)?)
            }
            Op::Binary(op @ (BinOp::Mul | BinOp::LShift), a, Operand::Const(k)) => {
                op.apply(self.stride(a)?, k)
            }
            _ => {
                let mut is_uniform = true;
                op.operands(|operand| is_uniform &= self.is_uniform(operand));
                is_uniform.then_some(0)
            }
        }
    }

    /// `None` if the instruction has no vector form, else whether it walks through an array.
    fn admit(&mut self, instr: &Instr, globals: &Globals) -> Option<bool> {
        use RelOp::*;
        let is_step = |stride| matches!(stride, Some(1 | -1));
        let has_form = match instr.op {
            Op::Load(_) if self.of_result(&instr.op).is_some() => true,
            Op::Load(address) | Op::Store(address, _) => {
                let stride = self.stride(address.index).filter(|&stride| is_step(Some(stride)))?;
                let agrees = std::mem::replace(&mut self.direction, stride) != -stride;
                let holds_ints = globals.width(address.place).kind() == Kind::Int;
                return (agrees && holds_ints && self.is_uniform(address.base)).then_some(true);
            }
            _ if self.of_result(&instr.op).is_some() => true,
            Op::Check(_, test) => {
                test.op == ULt && is_step(self.stride(test.a)) && self.is_uniform(test.b)
            }
            Op::Binary(op, ..) => !op.divides(),
            Op::Select(test, ..) => matches!(test.op, Eq | Ne | Lt | Le | Gt | Ge),
            _ => true,
        };
        has_form.then_some(false)
    }
}

/// The operator, if the body uses a φ-function only to fold other values into it.
fn reduction(body: &Body, phi: Temp, next: Operand) -> Option<BinOp> {
    let (mut partials, mut operator) = (vec![Operand::Temp(phi)], None);
    for instr in body.iter().flat_map(|(_, data)| &data.instrs) {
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
    let mut is_private = partials.contains(&next);
    for (_, data) in &body[..body.len() - 1] {
        data.exit.operands(|operand| is_private &= !partials.contains(&operand));
    }
    operator.filter(|_| is_private)
}
