//! Tiles for arithmetic on ints.
//!
//! A two-address instruction is a copy and then an operation. If coalescing leaves the copy before
//! an addition, the peephole pass makes the pair a `lea`.

use super::{Muncher, NEAR};
use crate::codegen::{Instruction, Reg};
use crate::ir::{BinOp, Kind, RelOp};
use crate::tac::{Address, Op, Operand as Value};
use crate::target::x86_64::instr::*;
use crate::target::x86_64::pseudo::Abstract;

use Size::{Long, Quad};

fn alu(op: BinOp) -> Option<Alu> {
    Some(match op {
        BinOp::Plus => Alu::Add,
        BinOp::Minus => Alu::Sub,
        BinOp::And => Alu::And,
        BinOp::Or => Alu::Or,
        BinOp::Xor => Alu::Xor,
        _ => return None,
    })
}

impl Muncher<'_> {
    pub(super) fn binary(&mut self, dst: Reg, op: BinOp, a: Value, b: Value) {
        let (a, b) = if op.commutes() { self.overwritten_first(dst, a, b) } else { (a, b) };
        if op == BinOp::Plus && self.sum_as_address(dst, a, b)
            || op == BinOp::Minus && self.corrected_high(dst, a, b)
        {
            return;
        }
        match (op, b.constant()) {
            (BinOp::Minus, Some(value)) => {
                self.binary(dst, BinOp::Plus, a, value.wrapping_neg().into())
            }
            (BinOp::Minus, _) if a == Value::Const(0) => {
                self.move_into(Kind::Int, dst, b);
                self.emit(Instr::Neg(dst.into()));
            }
            (BinOp::Mul, Some(factor)) => self.multiply_by(dst, a, factor),
            (BinOp::LShift, Some(count)) => self.shift(dst, Shift::Shl, a, count),
            (BinOp::RShift, Some(count)) => self.shift(dst, Shift::Shr, a, count),
            (BinOp::ARShift, Some(count)) => self.shift(dst, Shift::Sar, a, count),
            (BinOp::MulHigh(shift), Some(factor)) => {
                self.multiply_high(dst, a, factor, shift, true)
            }
            (BinOp::UMulHigh(shift), Some(factor)) => {
                self.multiply_high(dst, a, factor, shift, false)
            }
            (BinOp::Div | BinOp::Rem | BinOp::UDiv | BinOp::URem, _) => self.divide(dst, op, a, b),
            (BinOp::Min | BinOp::Max, _) => {
                let b = self.reg(b).into();
                let result = self.workspace(Kind::Int, dst, b);
                let a = self.reg(a);
                self.emit(Instr::Alu(Alu::Cmp, Long, a.into(), b));
                self.deliver(Kind::Int, result, a);
                let worse = if op == BinOp::Min { RelOp::Gt } else { RelOp::Lt };
                self.emit(Instr::Cmov(worse, Long, result, b));
                self.deliver(Kind::Int, dst, result);
            }
            _ => {
                let b = self.operand(b);
                let result = self.workspace(Kind::Int, dst, b);
                self.move_into(Kind::Int, result, a);
                self.emit(match alu(op) {
                    Some(op) => Instr::Alu(op, Long, result.into(), b),
                    None if op == BinOp::Mul => Instr::Mul(Long, result, b),
                    None => unreachable!("{op:?} takes a constant"),
                });
                self.deliver(Kind::Int, dst, result);
            }
        }
    }

    /// Orders two operands so that the first is the better one to overwrite with the result.
    pub(super) fn overwritten_first(&mut self, dst: Reg, a: Value, b: Value) -> (Value, Value) {
        let mut merit = |value: Value| {
            let Some(temp) = value.temp() else { return 0 };
            let accumulates =
                dst.temp().is_some_and(|result| self.tiler.accumulates(value, result));
            let last_use = self.tiler.is_last_use(temp);
            match self.load_of(value) {
                Some(_) => 1,
                None => 2 + u8::from(last_use) + 2 * u8::from(accumulates),
            }
        };
        if merit(b) > merit(a) { (b, a) } else { (a, b) }
    }

    fn shift(&mut self, dst: Reg, op: Shift, value: Value, count: i32) {
        self.move_into(Kind::Int, dst, value);
        self.emit(Instr::Shift(op, Long, dst.into(), count as u8));
    }

    /// `imul` takes three cycles, so one or two simple instructions are quicker.
    fn multiply_by(&mut self, dst: Reg, value: Value, factor: i32) {
        let zeros = factor.trailing_zeros() % 32;
        let is_power = |number: i32| number > 1 && number.count_ones() == 1;
        match factor >> zeros {
            1 if zeros > 0 => self.shift(dst, Shift::Shl, value, zeros as i32),
            odd @ (3 | 5 | 9) => {
                let value = self.reg(value);
                self.emit(Instr::Lea(
                    Long,
                    dst,
                    Memory::at(value, 0).indexed(value, odd as u8 - 1),
                ));
                if zeros > 0 {
                    self.emit(Instr::Shift(Shift::Shl, Long, dst.into(), zeros as u8));
                }
            }
            odd @ 7..0xffff if zeros == 0 && (is_power(odd + 1) || is_power(odd - 1)) => {
                let (op, power) =
                    if is_power(odd + 1) { (Alu::Sub, odd + 1) } else { (Alu::Add, odd - 1) };
                let (once, result) = (self.reg(value), self.tiler.fresh(Kind::Int));
                self.shift(result, Shift::Shl, value, power.ilog2() as i32);
                self.emit(Instr::Alu(op, Long, result.into(), once.into()));
                self.deliver(Kind::Int, dst, result);
            }
            _ => {
                let value = self.reg_or_memory(Kind::Int, value);
                self.emit(Instr::MulImmediate(Long, dst, value, factor));
            }
        }
    }

    /// The 64-bit product of an int and an unsigned constant.
    fn product(&mut self, value: Value, factor: i32, signed: bool) -> Reg {
        let (mut value, product) = (self.reg(value), self.tiler.fresh(Kind::Pointer));
        if signed {
            let wide = self.tiler.fresh(Kind::Pointer);
            self.emit(Instr::SignExtend(wide, value.into()));
            value = wide;
        }
        if factor >= 0 {
            self.emit(Instr::MulImmediate(Quad, product, value.into(), factor));
        } else {
            self.emit(Instr::MovAbs(product, u64::from(factor as u32).to_le_bytes()));
            self.emit(Instr::Mul(Quad, product, value.into()));
        }
        product
    }

    fn multiply_high(&mut self, dst: Reg, value: Value, factor: i32, shift: u8, signed: bool) {
        let product = self.product(value, factor, signed);
        // A logical shift first, which leaves the upper half zero.
        self.emit(Instr::Shift(
            Shift::Shr,
            Quad,
            product.into(),
            32 + if signed { 0 } else { shift },
        ));
        self.deliver(Kind::Int, dst, product);
        if signed && shift > 0 {
            self.emit(Instr::Shift(Shift::Sar, Long, dst.into(), shift));
        }
    }

    /// Covers the heart of a signed division by a constant. One shift is enough here, because the
    /// subtraction clears the upper half.
    fn corrected_high(&mut self, dst: Reg, high: Value, correction: Value) -> bool {
        let Some(&Op::Binary(BinOp::MulHigh(shift), value, Value::Const(factor))) =
            self.tiler.subtree(high)
        else {
            return false;
        };
        self.tiler.cover(high);
        let (product, correction) =
            (self.product(value, factor, true), self.reg(correction).into());
        let result = self.workspace(Kind::Int, dst, correction);
        self.emit(Instr::Shift(Shift::Sar, Quad, product.into(), 32 + shift));
        self.deliver(Kind::Int, result, product);
        self.emit(Instr::Alu(Alu::Sub, Long, result.into(), correction));
        self.deliver(Kind::Int, dst, result);
        true
    }

    fn divide(&mut self, dst: Reg, op: BinOp, a: Value, b: Value) {
        let divisor = self.reg(b).into();
        self.move_into(Kind::Int, RAX, a);
        if matches!(op, BinOp::UDiv | BinOp::URem) {
            self.move_into(Kind::Int, RDX, 0.into());
            self.emit(Instr::Div(divisor));
        } else {
            self.emit(Instr::Cltd);
            let safe = b.constant().is_some_and(|value| value != -1);
            self.emit(if safe { Instr::Idiv(divisor).into() } else { Abstract::Divide(divisor) });
        }
        let result = if matches!(op, BinOp::Div | BinOp::UDiv) { RAX } else { RDX };
        self.emit(Abstract::copy(Kind::Int, dst, result));
    }

    /// The temp and scale of a subtree that an address could compute as its index.
    fn scaled(&self, value: Value) -> Option<(Reg, u8)> {
        match *self.tiler.subtree(value)? {
            Op::Binary(BinOp::Mul, Value::Temp(a), Value::Const(scale @ (2 | 4 | 8)))
            | Op::Binary(BinOp::Mul, Value::Const(scale @ (2 | 4 | 8)), Value::Temp(a)) => {
                Some((a.into(), scale as u8))
            }
            Op::Binary(BinOp::LShift, Value::Temp(a), Value::Const(count @ 1..=3)) => {
                Some((a.into(), 1 << count))
            }
            _ => None,
        }
    }

    /// Covers two or three operations with one `lea`, if the sum has that shape.
    fn sum_as_address(&mut self, dst: Reg, a: Value, b: Value) -> bool {
        let (mut terms, mut offset, mut inner) = ((a, b), 0, None);
        if let Some(value) = b.constant().filter(|&value| i64::from(value).abs() < NEAR) {
            match (self.tiler.subtree(a), self.scaled(a)) {
                (Some(&Op::Binary(BinOp::Plus, x, y)), _) => (terms, inner) = ((x, y), Some(a)),
                (_, Some((half, 2))) => {
                    self.tiler.cover(a);
                    self.emit(Instr::Lea(Long, dst, Memory::at(half, value).indexed(half, 1)));
                    return true;
                }
                _ => return false,
            }
            offset = value;
        }
        let (base, index) = if self.scaled(terms.0).is_some() { (terms.1, terms.0) } else { terms };
        let (Some(base), Some(plain)) = (base.temp(), index.temp()) else { return false };
        let (index, scale) = match self.scaled(index) {
            Some(scaled) => {
                self.tiler.cover(index);
                scaled
            }
            None if inner.is_some() => (plain.into(), 1),
            None => return false,
        };
        inner.into_iter().for_each(|inner| self.tiler.cover(inner));
        self.emit(Instr::Lea(Long, dst, Memory::at(base.into(), offset).indexed(index, scale)));
        true
    }

    /// Covers a load, an operation and a store back to the same place with one instruction.
    pub(super) fn modify_in_place(&mut self, address: Address, value: Value) -> bool {
        let Some(&Op::Binary(op, a, b)) = self.tiler.subtree(value) else { return false };
        let (old, other) =
            if op.commutes() && self.load_of(a) != Some(address) { (b, a) } else { (a, b) };
        let Some(op) = alu(op).filter(|_| self.load_of(old) == Some(address)) else { return false };
        self.tiler.cover(value);
        self.tiler.cover(old);
        let (other, memory) = (self.reg_or_immediate(other), self.address(address));
        self.emit(Instr::Alu(op, Long, memory.into(), other));
        true
    }
}
