//! Tiles for vectors of eight ints, in AVX2.

use super::Muncher;
use crate::codegen::Reg;
use crate::ir::{BinOp, Kind, RelOp, Width};
use crate::tac::{Address, Condition, Op, Operand as Value};
use crate::target::x86_64::instr::*;

fn lanewise(op: BinOp) -> Packed {
    match op {
        BinOp::Plus => Packed::Addd,
        BinOp::Minus => Packed::Subd,
        BinOp::Mul => Packed::Mulld,
        BinOp::And => Packed::And,
        BinOp::Or => Packed::Or,
        BinOp::Xor => Packed::Xor,
        BinOp::Min => Packed::Minsd,
        BinOp::Max => Packed::Maxsd,
        _ => unreachable!("{op:?} has no vector form"),
    }
}

impl Muncher<'_> {
    pub(super) fn vector(&mut self, dst: Reg, op: &Op) {
        let result = match *op {
            Op::Load(address) => {
                let memory = self.address(address).into();
                return self.emit(match self.globals.width(address.place) {
                    Width::Byte => Instr::WidenBytes(dst, memory),
                    _ => Instr::VectorMov(dst.into(), memory),
                });
            }
            Op::Binary(op, a, b) => self.vector_binary(op, a, b),
            Op::Select(condition, yes, no) => self.vector_select(condition, yes, no),
            Op::Spread(first, step) => self.spread(first, step),
            _ => unreachable!("{op:?} gives no vector"),
        };
        self.deliver(Kind::Vector, dst, result);
    }

    /// Emits an instruction that makes a new vector.
    fn make(&mut self, instr: impl FnOnce(Reg) -> Instr) -> Reg {
        let result = self.tiler.fresh(Kind::Vector);
        self.emit(instr(result));
        result
    }

    fn packed(&mut self, op: Packed, a: Reg, b: impl Into<Operand>) -> Reg {
        self.make(|result| Instr::Packed(op, result, a, b.into()))
    }

    fn packed_by(&mut self, op: PackedImmediate, a: Reg, immediate: u8) -> Reg {
        self.make(|result| Instr::PackedImmediate(op, result, a, immediate))
    }

    /// The value as a vector. An int fills every lane.
    fn lanes(&mut self, value: Value) -> Reg {
        if self.source.kind(value) == Kind::Vector {
            return self.reg(value);
        }
        let source = match self.reg_or_memory(Kind::Int, value) {
            Operand::Reg(reg) => {
                self.make(|result| Instr::ToVector(Size::Long, result, reg)).into()
            }
            memory => memory,
        };
        self.make(|result| Instr::Broadcast(result, source))
    }

    fn lanes_or_memory(&mut self, value: Value) -> Operand {
        if self.source.kind(value) == Kind::Vector {
            self.operand(value)
        } else {
            self.lanes(value).into()
        }
    }

    fn vector_binary(&mut self, op: BinOp, a: Value, b: Value) -> Reg {
        let (a, b) = if op.commutes() && self.load_of(a).is_some() { (b, a) } else { (a, b) };
        let a = self.lanes(a);
        match (op, b) {
            (BinOp::LShift, Value::Const(by)) => self.packed_by(PackedImmediate::Slld, a, by as u8),
            (BinOp::RShift, Value::Const(by)) => self.packed_by(PackedImmediate::Srld, a, by as u8),
            (BinOp::ARShift, Value::Const(by)) => {
                self.packed_by(PackedImmediate::Srad, a, by as u8)
            }
            (BinOp::UMulHigh(shift), _) => {
                let factor = self.lanes(b);
                let high = self.high_halves(a, factor);
                self.packed_by(PackedImmediate::Srld, high, shift)
            }
            (BinOp::MulHigh(shift), _) => {
                // Read as unsigned, a negative lane is 2^32 too large.
                let factor = self.lanes(b);
                let high = self.high_halves(a, factor);
                let negative = self.packed_by(PackedImmediate::Srad, a, 31);
                let excess = self.packed(Packed::And, negative, factor);
                let high = self.packed(Packed::Subd, high, excess);
                self.packed_by(PackedImmediate::Srad, high, shift)
            }
            _ => {
                let b = self.lanes_or_memory(b);
                self.packed(lanewise(op), a, b)
            }
        }
    }

    /// The upper halves of the unsigned products with a factor that is the same in every lane.
    fn high_halves(&mut self, a: Reg, factor: Reg) -> Reg {
        let even = self.packed(Packed::Muludq, a, factor);
        let even = self.packed_by(PackedImmediate::Srlq, even, 32);
        let odd = self.packed_by(PackedImmediate::Srlq, a, 32);
        let odd = self.packed(Packed::Muludq, odd, factor);
        self.make(|result| Instr::BlendOdd(result, even, odd))
    }

    fn vector_select(&mut self, condition: Condition, yes: Value, no: Value) -> Reg {
        let test = match condition.op {
            RelOp::Eq => Packed::Cmpeqd,
            RelOp::Gt => Packed::Cmpgtd,
            RelOp::Lt => return self.vector_select(condition.swapped(), yes, no),
            RelOp::Ne | RelOp::Le | RelOp::Ge => {
                return self.vector_select(condition.negated(), no, yes);
            }
            _ => unreachable!("vectors are compared as signed"),
        };
        let (a, b) = (self.lanes(condition.a), self.lanes_or_memory(condition.b));
        let (mask, yes, no) = (self.packed(test, a, b), self.lanes(yes), self.lanes(no));
        self.make(|result| Instr::Blend(result, no, yes, mask))
    }

    fn spread(&mut self, first: Value, step: i32) -> Reg {
        let first = self.lanes(first);
        if step == 0 {
            return first;
        }
        let bytes = self.tiler.fresh(Kind::Pointer);
        self.emit(Instr::MovAbs(bytes, [0, 1, 2, 3, 4, 5, 6, 7]));
        let bytes = self.make(|result| Instr::ToVector(Size::Quad, result, bytes));
        let mut steps = self.make(|result| Instr::WidenBytes(result, bytes.into()));
        if step != 1 {
            let step = self.lanes(step.into());
            steps = self.packed(Packed::Mulld, steps, step);
        }
        self.packed(Packed::Addd, first, steps)
    }

    /// Folds the vector in half three times.
    pub(super) fn reduce(&mut self, dst: Reg, op: BinOp, vector: Value) {
        let whole = self.lanes(vector);
        let upper = self.make(|result| Instr::UpperHalf(result, whole));
        let mut folded = self.packed(lanewise(op), whole, upper);
        for exchange in [0b01_00_11_10, 0b10_11_00_01] {
            let other = self.packed_by(PackedImmediate::Shufd, folded, exchange);
            folded = self.packed(lanewise(op), folded, other);
        }
        self.emit(Instr::FromVector(Size::Long, dst.into(), folded));
    }

    pub(super) fn store_vector(&mut self, address: Address, value: Value) {
        let (whole, memory) = (self.lanes(value), self.address(address).into());
        if self.globals.width(address.place) != Width::Byte {
            return self.emit(Instr::VectorMov(memory, whole.into()));
        }
        let upper = self.make(|result| Instr::UpperHalf(result, whole));
        let words = self.packed(Packed::Packusdw, whole, upper);
        let bytes = self.packed(Packed::Packuswb, words, words);
        self.emit(Instr::FromVector(Size::Quad, memory, bytes));
    }
}
