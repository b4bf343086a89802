//! Writes the vector loop. A value with a stride keeps its temp, which holds it for the first of the
//! eight trips. Any other gets a vector, whose lanes are in the order of addresses: in a loop that
//! walks down, lane 0 is the last trip.

use rustc_hash::FxHashMap;

use super::Body;
use super::lanes::{Carried, Lanes};
use super::overlap::Rivals;
use crate::ir::{BinOp, Globals, Kind, LANES, RelOp, Temp};
use crate::opt::loops::induction::Evolution::Fixed;
use crate::opt::loops::induction::Induction;
use crate::opt::loops::shape::Shape;
use crate::source::Span;
use crate::tac::{Address, Block, BlockData, Condition, Edge, Exit, Function, Instr, Op, Operand};

pub struct Widener<'a> {
    function: &'a mut Function,
    globals: &'a Globals,
    lanes: &'a Lanes,
    induction: &'a Induction,
    vectors: FxHashMap<Operand, Temp>,
    /// The vector loop's preheader, and the block being written.
    before: Block,
    current: Block,
    span: Span,
}

impl<'a> Widener<'a> {
    pub fn new(
        function: &'a mut Function,
        globals: &'a Globals,
        lanes: &'a Lanes,
        induction: &'a Induction,
        before: Block,
    ) -> Self {
        let span = function.blocks[before].exit.span;
        Self {
            function,
            globals,
            lanes,
            induction,
            vectors: FxHashMap::default(),
            before,
            current: before,
            span,
        }
    }

    /// `end` is the position of a counter among the header's φ-functions, and its value at the end.
    pub fn widen(
        mut self,
        body: &Body,
        shape: Shape,
        start: &Edge,
        rivals: &Rivals,
        end: (usize, Operand),
    ) {
        let copies: FxHashMap<Block, Block> =
            body.iter().map(|(block, data)| (*block, self.block_with(&data.phis))).collect();
        let (header, phis) = (copies[&shape.header], &body[0].1.phis);
        let firsts = self.lanes.carried.iter().zip(&start.args).map(|(&kind, &first)| match kind {
            Carried::Counter(_) => first,
            Carried::Total(op) => self.vector(op.identity().expect("it commutes").into()),
        });
        let firsts = Edge { to: header, args: firsts.collect() };
        self.function.blocks[self.before].exit = Exit::jump(firsts, self.span);
        let after = self.wind_up(phis, start);
        let give_up = Edge {
            to: after,
            args: self.function.blocks[header].phis.iter().map(|&phi| phi.into()).collect(),
        };
        for (block, data) in body {
            self.current = copies[block];
            data.instrs.iter().for_each(|instr| self.instr(instr, rivals, &give_up));
            let mut exit = data.exit.clone();
            if *block == shape.back.from {
                let args = self.next_values(header, &exit.edges[shape.back.index as usize].args);
                let again = Condition::new(args[end.0], RelOp::Ne, end.1);
                exit = Exit::branch(
                    again,
                    Edge { to: header, args: args.clone() },
                    Edge { to: after, args },
                    exit.span,
                );
            } else {
                for edge in &mut exit.edges {
                    *edge = copies
                        .get(&edge.to)
                        .map_or(give_up.clone(), |&to| self.edge(to, &edge.args));
                }
            }
            self.function.blocks[self.current].exit = exit;
        }
    }

    fn block_with(&mut self, phis: &[Temp]) -> Block {
        let phis = phis.iter().map(|&phi| self.home(phi)).collect();
        self.function.blocks.push(BlockData { phis, ..BlockData::default() })
    }

    /// The temp that stands for this one in the vector loop.
    fn home(&mut self, temp: Temp) -> Temp {
        if self.lanes.stride(temp.into()).is_some() {
            return temp;
        }
        *self.vectors.entry(temp.into()).or_insert_with(|| self.function.new_temp(Kind::Vector))
    }

    /// The block that combines each total's lanes, and goes on to the scalar loop.
    fn wind_up(&mut self, phis: &[Temp], start: &Edge) -> Block {
        self.current = self.block_with(phis);
        let mut args = Vec::new();
        for (index, &kind) in self.lanes.carried.iter().enumerate() {
            let value = self.function.blocks[self.current].phis[index].into();
            args.push(match kind {
                Carried::Counter(_) => value,
                Carried::Total(op) => {
                    let total = self.emit(Kind::Int, Op::Reduce(op, value));
                    self.emit(Kind::Int, Op::Binary(op, start.args[index], total))
                }
            });
        }
        let data = &mut self.function.blocks[self.current];
        data.instrs.push(Instr::effect(Op::EndVectors, self.span));
        data.exit = Exit::jump(Edge { to: start.to, args }, self.span);
        self.current
    }

    fn next_values(&mut self, header: Block, nexts: &[Operand]) -> Vec<Operand> {
        let values = self.lanes.carried.iter().enumerate().map(|(index, &kind)| match kind {
            Carried::Counter(stride) => self
                .plus(self.function.blocks[header].phis[index].into(), stride.wrapping_mul(LANES)),
            Carried::Total(_) => self.vector(nexts[index]),
        });
        values.collect()
    }

    fn edge(&mut self, to: Block, args: &[Operand]) -> Edge {
        let args = args.iter().enumerate().map(|(index, &arg)| {
            let phi = self.function.blocks[to].phis[index];
            if self.function.temps[phi].kind == Kind::Vector { self.vector(arg) } else { arg }
        });
        Edge { to, args: args.collect() }
    }

    fn emit(&mut self, kind: Kind, op: Op) -> Operand {
        let dst = self.function.new_temp(kind);
        self.function.blocks[self.current].instrs.push(Instr::new(dst, op, self.span));
        dst.into()
    }

    fn plus(&mut self, value: Operand, constant: i32) -> Operand {
        self.emit(Kind::Int, Op::Binary(BinOp::Plus, value, constant.into()))
    }

    fn require(&mut self, condition: Condition, give_up: &Edge) {
        let passed = self.block_with(&[]);
        self.function.blocks[self.current].exit =
            Exit::branch(condition, passed.into(), give_up.clone(), self.span);
        self.current = passed;
    }

    fn vector(&mut self, operand: Operand) -> Operand {
        match (self.lanes.stride(operand), self.induction.of(operand)) {
            (None, _) => self.vectors[&operand].into(),
            (_, Fixed(value)) => Operand::Temp(*self.vectors.entry(value).or_insert_with(|| {
                let dst = self.function.new_temp(Kind::Vector);
                self.function.blocks[self.before].instrs.push(Instr::new(
                    dst,
                    Op::Spread(value, 0),
                    self.span,
                ));
                dst
            })),
            (Some(stride), _) => {
                let direction = self.lanes.direction;
                let first = self
                    .plus(operand, if direction < 0 { stride.wrapping_mul(LANES - 1) } else { 0 });
                self.emit(Kind::Vector, Op::Spread(first, stride.wrapping_mul(direction)))
            }
        }
    }

    fn address(&self, address: Address) -> Address {
        let behind = if self.lanes.direction < 0 { LANES - 1 } else { 0 };
        Address { offset: address.offset - behind * self.globals.size_of(address.place), ..address }
    }

    fn instr(&mut self, instr: &Instr, rivals: &Rivals, give_up: &Edge) {
        self.span = instr.span;
        for &(address, other) in rivals.iter().filter(|rival| instr.op.address() == Some(rival.0)) {
            self.require(Condition::new(address.base, RelOp::Ne, other), give_up);
        }
        let dst = instr.result().map(|dst| self.home(dst));
        let op = match instr.op {
            Op::Check(_, test) => {
                self.require(test, give_up);
                if let Some(stride @ (1 | -1)) = self.lanes.stride(test.a) {
                    let last = self.plus(test.a, stride * (LANES - 1));
                    self.require(Condition { a: last, ..test }, give_up);
                }
                return;
            }
            Op::Store(address, value) => Op::Store(self.address(address), self.vector(value)),
            _ if dst == instr.result() => instr.op.clone(),
            Op::Load(address) => Op::Load(self.address(address)),
            Op::Binary(op, a, b) if op.takes_constant() => Op::Binary(op, self.vector(a), b),
            _ => {
                let mut op = instr.op.clone();
                op.operands_mut(|operand| *operand = self.vector(*operand));
                op
            }
        };
        self.function.blocks[self.current]
            .instrs
            .push(Instr { dst: dst.into(), ..Instr::effect(op, self.span) });
    }
}
