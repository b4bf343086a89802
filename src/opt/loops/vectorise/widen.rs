//! Writes the instructions of the vector loop, and those just before and after it.

use rustc_hash::FxHashMap;

use super::Carried;
use crate::ir::{BinOp, Globals, Kind, LANES, Temp};
use crate::opt::loops::induction::Evolution::{Fixed, Linear, Other};
use crate::opt::loops::induction::Induction;
use crate::source::Span;
use crate::tac::{Address, Function, Instr, Op, Operand};

/// Where an instruction goes: before, in or after the vector loop.
#[derive(Clone, Copy)]
enum Part {
    Before,
    Body,
    After,
}

pub struct Widener<'a> {
    function: &'a mut Function,
    globals: &'a Globals,
    induction: Induction,
    direction: i32,
    /// For a linear temp, its value on the first of the eight trips.
    scalars: FxHashMap<Operand, Operand>,
    vectors: FxHashMap<Operand, Operand>,
    pub parts: [Vec<Instr>; 3],
    span: Span,
}

impl<'a> Widener<'a> {
    pub fn new(
        function: &'a mut Function,
        globals: &'a Globals,
        induction: Induction,
        direction: i32,
        span: Span,
    ) -> Self {
        let (scalars, vectors, parts) = Default::default();
        Self { function, globals, induction, direction, scalars, vectors, parts, span }
    }

    fn emit(&mut self, part: Part, kind: Kind, op: Op) -> Operand {
        let dst = self.function.new_temp(kind);
        self.parts[part as usize].push(Instr::new(dst, op, self.span));
        dst.into()
    }

    /// The new φ-functions and their first values.
    pub fn enter(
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
    pub fn leave(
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

    pub fn instr(&mut self, instr: &Instr) {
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
