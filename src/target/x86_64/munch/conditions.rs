//! Tiles that compare: for branches, checks and choices between two values.

use super::Muncher;
use crate::codegen::Reg;
use crate::ir::{BinOp, Fault, Kind, RelOp, Width};
use crate::tac::{Condition, Op, Operand as Value};
use crate::target::x86_64::frame::size;
use crate::target::x86_64::instr::*;
use crate::target::x86_64::pseudo::Abstract;

impl Muncher<'_> {
    /// Sets the flags, and gives the condition on them that stands for this one.
    pub(super) fn compare(&mut self, condition: Condition) -> RelOp {
        let condition = if condition.a.temp().is_none() { condition.swapped() } else { condition };
        let Condition { op, a, b } = condition;
        let is_equality = matches!(op, RelOp::Eq | RelOp::Ne);
        match (self.tiler.subtree(a), b) {
            (Some(&Op::Binary(BinOp::And, x, y)), Value::Const(0)) if is_equality => {
                self.tiler.cover(a);
                let (x, y) = if x.temp().is_none() { (y, x) } else { (x, y) };
                let (x, y) = (self.reg_or_memory(Kind::Int, x), self.reg_or_immediate(y));
                self.emit(Instr::Alu(Alu::Test, Size::Long, x, y));
                op
            }
            (Some(&Op::Load(address)), Value::Const(byte @ 0..=255))
                if self.globals.width(address.place) == Width::Byte =>
            {
                self.tiler.cover(a);
                let memory = self.address(address).into();
                self.emit(Instr::Alu(Alu::Cmp, Size::Byte, memory, i32::from(byte as i8).into()));
                unsigned(op)
            }
            _ => {
                let (size, a, b) = self.comparands(condition);
                self.emit(Instr::Alu(Alu::Cmp, size, a, b));
                op
            }
        }
    }

    /// The operands of a `cmp`, of which one may be in memory.
    fn comparands(&mut self, condition: Condition) -> (Size, Operand, Operand) {
        let kind = if self.source.compares_pointers(condition) { Kind::Pointer } else { Kind::Int };
        let b = self.operand(condition.b);
        let a = if b.is_memory() {
            self.reg_as(kind, condition.a).into()
        } else {
            self.reg_or_memory(kind, condition.a)
        };
        (size(kind), a, b)
    }

    pub(super) fn check(&mut self, fault: Fault, condition: Condition) {
        let (size, a, b) = match (condition.a, condition.b) {
            // The comparison will be turned round, but the message needs the operands in order.
            (Value::Const(a), b @ Value::Temp(_)) => {
                (size(self.source.kind(b)), a.into(), self.operand(b))
            }
            _ => self.comparands(condition),
        };
        self.emit(Abstract::Check(fault, condition.op, size, a, b));
    }

    pub(super) fn select(
        &mut self,
        kind: Kind,
        dst: Reg,
        condition: Condition,
        yes: Value,
        no: Value,
    ) {
        let result = self.tiler.fresh(kind);
        match (yes, no) {
            (Value::Const(0), Value::Const(1)) => {
                return self.select(kind, dst, condition.negated(), no, yes);
            }
            (Value::Const(1), Value::Const(0)) => {
                self.move_into(kind, result, no);
                let op = self.compare(condition);
                self.emit(Instr::Set(op, result));
            }
            _ => {
                let (kept, chosen) = self.overwritten_first(dst, no, yes);
                let condition = if kept == no { condition } else { condition.negated() };
                let chosen = self.reg_or_memory(kind, chosen);
                let op = self.compare(condition);
                self.move_into(kind, result, kept);
                self.emit(Instr::Cmov(op, size(kind), result, chosen));
            }
        }
        self.deliver(kind, dst, result);
    }
}

fn unsigned(op: RelOp) -> RelOp {
    match op {
        RelOp::Lt => RelOp::ULt,
        RelOp::Le => RelOp::ULe,
        RelOp::Gt => RelOp::UGt,
        RelOp::Ge => RelOp::UGe,
        _ => op,
    }
}
