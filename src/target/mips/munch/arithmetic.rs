//! Tiles for arithmetic. Only the forms that wrap are used: `add`, `addi`, `sub` and `neg` trap.

use super::Muncher;
use crate::codegen::Reg;
use crate::ir::{BinOp, RelOp};
use crate::tac::Operand::Const;
use crate::tac::{self, Condition};
use crate::target::mips::instr::{Alu, Half, Instr, Operand, Pseudo, Wide};

impl Muncher<'_> {
    pub(super) fn operand(&mut self, operand: tac::Operand) -> Operand {
        operand.constant().map_or_else(|| self.reg(operand).into(), Operand::Immediate)
    }

    /// A constant that is too large for the instruction goes through a register.
    fn alu_into(&mut self, dst: Reg, op: Alu, a: Reg, b: impl Into<Operand>) {
        let b = match b.into() {
            Operand::Immediate(value) if !op.takes(value) => self.reg(value).into(),
            b => b,
        };
        self.emit(Instr::Alu(op, dst, a, b));
    }

    pub(super) fn alu(&mut self, op: Alu, a: Reg, b: impl Into<Operand>) -> Reg {
        let dst = self.temporary();
        self.alu_into(dst, op, a, b);
        dst
    }

    pub(super) fn binary(&mut self, dst: Reg, op: BinOp, a: tac::Operand, b: tac::Operand) {
        let (a, b) = if op.commutes() && a.constant().is_some() { (b, a) } else { (a, b) };
        let (alu, b) = match (op, b) {
            (BinOp::Minus, Const(b)) => (Alu::Add, Const(b.wrapping_neg())),
            (BinOp::Mul, Const(b @ 2..)) if b.count_ones() == 1 => {
                (Alu::ShiftLeft, Const(b.ilog2() as i32))
            }
            (BinOp::Xor, Const(-1)) => (Alu::Nor, Const(0)),
            (BinOp::Plus, _) => (Alu::Add, b),
            (BinOp::Minus, _) => (Alu::Sub, b),
            (BinOp::Mul, _) => (Alu::Mul, b),
            (BinOp::And, _) => (Alu::And, b),
            (BinOp::Or, _) => (Alu::Or, b),
            (BinOp::Xor, _) => (Alu::Xor, b),
            (BinOp::LShift, _) => (Alu::ShiftLeft, b),
            (BinOp::RShift, _) => (Alu::ShiftRight, b),
            (BinOp::ARShift, _) => (Alu::ShiftRightSigned, b),
            (BinOp::Min, _) => return self.select(dst, Condition::new(a, RelOp::Lt, b), a, b),
            (BinOp::Max, _) => return self.select(dst, Condition::new(a, RelOp::Lt, b), b, a),
            (BinOp::Div, _) => return self.wide(dst, Wide::Div, Half::Lo, a, b),
            (BinOp::Rem, _) => return self.wide(dst, Wide::Div, Half::Hi, a, b),
            (BinOp::UDiv, _) => return self.wide(dst, Wide::Divu, Half::Lo, a, b),
            (BinOp::URem, _) => return self.wide(dst, Wide::Divu, Half::Hi, a, b),
            (BinOp::MulHigh(shift), _) => return self.high_product(dst, Wide::Mult, shift, a, b),
            (BinOp::UMulHigh(shift), _) => return self.high_product(dst, Wide::Multu, shift, a, b),
        };
        let (a, b) = (self.reg(a), self.operand(b));
        self.alu_into(dst, alu, a, b);
    }

    fn wide(&mut self, dst: Reg, op: Wide, half: Half, a: tac::Operand, b: tac::Operand) {
        let may_overflow = op == Wide::Div && b.constant().is_none_or(|divisor| divisor == -1);
        let (a, b) = (self.reg(a), self.reg(b));
        self.emit(Pseudo::Wide { op, half, dst, a, b, may_overflow });
    }

    fn high_product(&mut self, dst: Reg, op: Wide, shift: u8, a: tac::Operand, b: tac::Operand) {
        let mut high = self.temporary();
        self.wide(high, op, Half::Hi, a, b);
        // `mult` took a factor with its top bit set for one that is less by 2^32.
        if op == Wide::Mult && b.constant().expect("the factor is a constant") < 0 {
            let a = self.reg(a);
            high = self.alu(Alu::Add, high, a);
        }
        let right = if op == Wide::Mult { Alu::ShiftRightSigned } else { Alu::ShiftRight };
        self.emit(match shift {
            0 => Instr::Move(dst, high),
            _ => Instr::alu(right, dst, high, i32::from(shift)),
        });
    }
}
