//! Runs a counted loop of one block [`LANES`] trips at a time, where the processor can.
//!
//! The vector loop goes in front of the scalar one and always leaves it the last trip, so the code
//! after the loop sees no change. Guards send arrays that overlap too closely to the scalar loop.

use rustc_hash::FxHashMap;

use super::guards::Guards;
use super::induction::Evolution::{Fixed, Linear, Other};
use super::induction::Induction;
use super::shape::{Nest, Shape};
use crate::ir::{BinOp, ELEMENTS_OFFSET, Globals, Home, Kind, LANES, RelOp, Temp};
use crate::opt::Context;
use crate::opt::analysis::Definitions;
use crate::source::Span;
use crate::tac::{Address, BlockData, Condition, Edge, Exit, Function, Instr, Op, Operand};

const MOST_INSTRS: usize = 80;
const MOST_OVERLAP_TESTS: usize = 24;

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
        if shape.back.from == shape.header && is_candidate(&function.blocks[shape.header]) {
            let mut induction = Induction::new(function, &nest, shape, &definitions);
            for instr in &function.blocks[shape.header].instrs {
                instr.result().into_iter().for_each(|dst| induction.note(dst, &instr.op));
            }
            let span = function.blocks[shape.header].exit.span;
            if vectorise(function, shape, induction, globals).is_some() {
                context.remark(span, || format!("this loop runs {LANES} trips at a time"));
            }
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

fn vectorise(
    function: &mut Function,
    shape: Shape,
    mut induction: Induction,
    globals: &Globals,
) -> Option<()> {
    let body = function.blocks[shape.header].clone();
    let (start, nexts) =
        (function.edge(shape.entry).clone(), function.edge(shape.back).args.clone());
    let is_int = |operand| function.kind(operand) == Kind::Int;
    let all_ints = body.definitions().all(|temp| is_int(temp.into()))
        && body.instrs.iter().all(|instr| match instr.op {
            Op::Select(test, ..) => !function.compares_pointers(test),
            Op::Store(address, _) => globals.width(address.place).kind() == Kind::Int,
            _ => true,
        });
    let direction = direction(&body, &induction, globals).filter(|_| all_ints)?;
    let carried =
        body.phis.iter().zip(&nexts).map(|(&phi, &next)| match induction.of(phi.into()) {
            Linear(stride) => stride.map(Carried::Counter),
            _ => reduction(&body, phi, next).map(Carried::Total),
        });
    let carried: Vec<Carried> = carried.collect::<Option<_>>()?;
    let counter = carried.iter().position(|kind| matches!(kind, Carried::Counter(1 | -1)))?;
    let again = function.condition_on(shape.back)?;

    let span = body.exit.span;
    let mut guards = Guards::new(std::mem::take(&mut function.temps), span);
    let has_vectors = guards.compute(Kind::Int, Op::HasVectors);
    let end = induction.last_trip(again, &mut guards).and_then(|last_trip| {
        guards.require(last_trip, RelOp::UGe, LANES);
        guards.require(has_vectors, RelOp::Ne, 0);
        guard_overlaps(&body, &mut induction, &mut guards, (direction, last_trip), globals)?;
        let trips = guards.binary(BinOp::And, last_trip, -LANES);
        Some(induction.on_trip(body.phis[counter].into(), trips, &mut guards))
    });
    let before = guards.finish(function, end.map(|_| (shape.entry.from, start.clone())))?;

    let mut widener = Widener {
        function,
        globals,
        induction,
        direction,
        scalars: FxHashMap::default(),
        vectors: FxHashMap::default(),
        parts: Default::default(),
        span,
    };
    let (phis, firsts) = widener.enter(&body.phis, &carried, &start.args);
    body.instrs.iter().for_each(|instr| widener.instr(instr));
    let (nexts, results) = widener.leave(&phis, &carried, &start.args, &nexts);
    let [set_up, instrs, wind_up] = widener.parts;
    let exit = Exit::jump(Edge { to: shape.header, args: results }, span);
    let after = function.blocks.push(BlockData { instrs: wind_up, exit, ..BlockData::default() });
    let (header, again) =
        (function.blocks.next_key(), Condition::new(nexts[counter], RelOp::Ne, end?));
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
fn reduction(body: &BlockData, phi: Temp, next: Operand) -> Option<BinOp> {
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
    operator.filter(|_| partials.contains(&next))
}

/// The vector loop does one access for eight trips before it does the next access for any. That is
/// wrong only if the second touches, on one trip, what the first touches up to seven trips later.
fn guard_overlaps(
    body: &BlockData,
    induction: &mut Induction,
    guards: &mut Guards,
    (direction, last_trip): (i32, Operand),
    globals: &Globals,
) -> Option<()> {
    let accesses =
        body.instrs.iter().filter_map(|instr| Some((instr.op.address()?, instr.dst.is_none())));
    let accesses: Vec<(Address, bool)> = accesses.collect();
    let pairs =
        (0..accesses.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    let pairs = pairs.map(|(first, second)| (accesses[first], accesses[second]));
    let pairs: Vec<_> = pairs.filter(|(a, b)| a.0.place == b.0.place && (a.1 || b.1)).collect();
    (pairs.len() <= MOST_OVERLAP_TESTS).then_some(())?;
    for ((first, _), (second, _)) in pairs {
        let stays_put = [first, second].map(|at| matches!(induction.of(at.index), Fixed(_)));
        let (first, second) = if stays_put[0] { (second, first) } else { (first, second) };
        let [from, to] = [first, second].map(|at| {
            let index = induction.on_trip(at.index, 0.into(), guards);
            guards.binary(
                BinOp::Plus,
                index,
                (at.offset - ELEMENTS_OFFSET) / globals.size_of(at.place),
            )
        });
        let elements = guards.binary(BinOp::Minus, to, from);
        let trips = guards.binary(BinOp::Mul, elements, direction);
        let apart = if stays_put.contains(&true) {
            Condition::new(trips, RelOp::UGt, last_trip)
        } else {
            Condition::new(guards.binary(BinOp::Minus, trips, 1), RelOp::UGe, LANES - 1)
        };
        let tests = [apart, Condition::new(first.base, RelOp::Ne, second.base)];
        let [apart, distinct] = tests.map(|test| guards.compute(Kind::Int, Op::truth(test)));
        let is_safe = guards.compute(
            Kind::Int,
            Op::Select(Condition::new(apart, RelOp::Ne, 0), 1.into(), distinct),
        );
        guards.require(is_safe, RelOp::Ne, 0);
    }
    Some(())
}

/// Where an instruction goes: before, in or after the vector loop.
#[derive(Clone, Copy)]
enum Part {
    Before,
    Body,
    After,
}

struct Widener<'a> {
    function: &'a mut Function,
    globals: &'a Globals,
    induction: Induction,
    direction: i32,
    /// For a linear temp, its value on the first of the eight trips.
    scalars: FxHashMap<Operand, Operand>,
    vectors: FxHashMap<Operand, Operand>,
    parts: [Vec<Instr>; 3],
    span: Span,
}

impl Widener<'_> {
    fn emit(&mut self, part: Part, kind: Kind, op: Op) -> Operand {
        let dst = self.function.new_temp(kind);
        self.parts[part as usize].push(Instr::new(dst, op, self.span));
        dst.into()
    }

    /// The new φ-functions and their first values.
    fn enter(
        &mut self,
        phis: &[Temp],
        carried: &[Carried],
        firsts: &[Operand],
    ) -> (Vec<Temp>, Vec<Operand>) {
        let each = phis.iter().zip(carried).zip(firsts).map(|((&phi, &kind), &first)| match kind {
            Carried::Counter(_) => {
                let counter = self.function.twin(phi);
                self.scalars.insert(phi.into(), counter.into());
                (counter, first)
            }
            Carried::Total(op) => {
                let totals = self.function.new_temp(Kind::Vector);
                self.vectors.insert(phi.into(), totals.into());
                (totals, self.vector(op.identity().expect("it commutes").into()))
            }
        });
        each.unzip()
    }

    /// The values for the next eight trips, and those that the scalar loop starts with.
    fn leave(
        &mut self,
        phis: &[Temp],
        carried: &[Carried],
        firsts: &[Operand],
        nexts: &[Operand],
    ) -> (Vec<Operand>, Vec<Operand>) {
        let each = (0..phis.len()).map(|k| match carried[k] {
            Carried::Counter(stride) => {
                let step =
                    Op::Binary(BinOp::Plus, phis[k].into(), stride.wrapping_mul(LANES).into());
                let next = self.emit(Part::Body, Kind::Int, step);
                (next, next)
            }
            Carried::Total(op) => {
                let totals = self.vector(nexts[k]);
                let total = self.emit(Part::After, Kind::Int, Op::Reduce(op, totals));
                (totals, self.emit(Part::After, Kind::Int, Op::Binary(op, firsts[k], total)))
            }
        });
        let values = each.unzip();
        self.parts[Part::After as usize].push(Instr::effect(Op::EndVectors, self.span));
        values
    }

    fn scalar(&self, operand: Operand) -> Operand {
        *self.scalars.get(&operand).unwrap_or(&operand)
    }

    /// Lanes are in the order of addresses, so in a loop that walks down, lane 0 is the last trip.
    fn vector(&mut self, operand: Operand) -> Operand {
        if let Some(&vector) = self.vectors.get(&operand) {
            return vector;
        }
        let vector = match self.induction.of(operand) {
            Linear(Some(stride)) => {
                let ahead = if self.direction < 0 { stride.wrapping_mul(LANES - 1) } else { 0 };
                let first = self.emit(
                    Part::Body,
                    Kind::Int,
                    Op::Binary(BinOp::Plus, self.scalar(operand), ahead.into()),
                );
                self.emit(
                    Part::Body,
                    Kind::Vector,
                    Op::Spread(first, stride.wrapping_mul(self.direction)),
                )
            }
            _ => self.emit(Part::Before, Kind::Vector, Op::Spread(operand, 0)),
        };
        self.vectors.insert(operand, vector);
        vector
    }

    fn address(&self, address: Address) -> Address {
        let behind =
            if self.direction < 0 { (LANES - 1) * self.globals.size_of(address.place) } else { 0 };
        Address { index: self.scalar(address.index), offset: address.offset - behind, ..address }
    }

    fn instr(&mut self, instr: &Instr) {
        self.span = instr.span;
        let mut op = instr.op.clone();
        let dst = instr.result().map(Operand::Temp);
        if let Some(dst) = dst.filter(|&dst| self.induction.of(dst) != Other) {
            op.operands_mut(|operand| *operand = self.scalar(*operand));
            let scalar = self.emit(Part::Body, Kind::Int, op.clone());
            self.scalars.insert(dst, scalar);
            if self.induction.of(dst) != Linear(None) {
                return;
            }
            op = instr.op.clone();
        }
        let op = match op {
            Op::Store(address, value) => Op::Store(self.address(address), self.vector(value)),
            Op::Load(address) if matches!(self.induction.of(address.index), Fixed(_)) => {
                Op::Spread(self.emit(Part::Body, Kind::Int, op), 0)
            }
            Op::Load(address) => Op::Load(self.address(address)),
            Op::Binary(op, a, b) if op.takes_constant() => Op::Binary(op, self.vector(a), b),
            _ => {
                op.operands_mut(|operand| *operand = self.vector(*operand));
                op
            }
        };
        match dst {
            Some(dst) => {
                let vector = self.emit(Part::Body, Kind::Vector, op);
                self.vectors.insert(dst, vector);
            }
            None => self.parts[Part::Body as usize].push(Instr::effect(op, self.span)),
        }
    }
}
