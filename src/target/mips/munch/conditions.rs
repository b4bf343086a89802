//! Tiles for comparisons. A branch can test equality or a sign, so any other comparison first sets
//! a register with `slt`.

use super::{Muncher, set};
use crate::codegen::Reg;
use crate::ir::RelOp;
use crate::tac::Operand::Const;
use crate::tac::{self, Condition};
use crate::target::mips::instr::{Alu, Instr, Operand, Test};
use crate::target::mips::registers::ZERO;

/// A register that is not zero exactly when a condition holds, or exactly when it does not.
struct Flag {
    reg: Reg,
    when: bool,
}

impl Muncher<'_> {
    pub(super) fn select(
        &mut self,
        dst: Reg,
        condition: Condition,
        yes: tac::Operand,
        no: tac::Operand,
    ) {
        match (yes, no) {
            (Const(1), Const(0)) => return self.truth(dst, condition),
            (Const(0), Const(1)) => return self.truth(dst, condition.negated()),
            _ => {}
        }
        let Flag { reg: flag, when } = self.flag(condition);
        // Start from whichever costs nothing to start from: the destination, or a constant that
        // has to be loaded anyway.
        let keenness = |operand: tac::Operand| match operand {
            tac::Operand::Temp(temp) => 1 + 2 * u8::from(dst == temp.into()),
            Const(0) => 0,
            _ => 2,
        };
        let (first, other, when) =
            if keenness(yes) > keenness(no) { (yes, no, !when) } else { (no, yes, when) };
        let other = self.reg(other);
        let result = self.fresh(|result| set(result, first));
        self.emit(Instr::MoveIf(when, result, other, flag));
        self.emit(Instr::Move(dst, result));
    }

    /// 1 if the condition holds, else 0.
    fn truth(&mut self, dst: Reg, condition: Condition) {
        let is_bit = !matches!(condition.op, RelOp::Eq | RelOp::Ne);
        let instr = match self.flag(condition) {
            Flag { reg, when: false } => Instr::alu(Alu::LessUnsigned, dst, reg, 1),
            Flag { reg, when: true } if is_bit => Instr::Move(dst, reg),
            Flag { reg, when: true } => Instr::alu(Alu::LessUnsigned, dst, ZERO, reg),
        };
        self.emit(instr);
    }

    /// The test that holds exactly when the condition does.
    pub(super) fn test(&mut self, condition: Condition) -> Test {
        use RelOp::*;
        let Condition { op, a, b } = constant_last(condition);
        let op = match (op, b) {
            (Eq | Ne, _) => return Test { op, a: self.reg(a), b: self.reg(b) },
            (Lt | Le | Gt | Ge, Const(0)) => op,
            (Lt, Const(1)) => Le,
            (Ge, Const(1)) => Gt,
            (Le, Const(-1)) => Lt,
            (Gt, Const(-1)) => Ge,
            (ULe, Const(0)) | (ULt, Const(1)) => Eq,
            (UGt, Const(0)) | (UGe, Const(1)) => Ne,
            _ => {
                let Flag { reg, when } = self.flag(condition);
                return Test::sign(reg, if when { Ne } else { Eq });
            }
        };
        Test::sign(self.reg(a), op)
    }

    /// For an order, the register holds 0 or 1.
    fn flag(&mut self, condition: Condition) -> Flag {
        use RelOp::*;
        let Condition { op, a, b } = constant_last(condition);
        let less = if matches!(op, Lt | Le | Gt | Ge) { Alu::Less } else { Alu::LessUnsigned };
        let a = self.reg(a);
        let b = self.operand(b);
        let (reg, when) = match (op, b) {
            (Eq | Ne, Operand::Immediate(0)) => (a, op == Ne),
            (Eq | Ne, Operand::Immediate(b @ -0x7fff..0)) => (self.alu(Alu::Add, a, -b), op == Ne),
            (Eq | Ne, b) => (self.alu(Alu::Xor, a, b), op == Ne),
            (Lt | ULt | Ge | UGe, b) => (self.alu(less, a, b), matches!(op, Lt | ULt)),
            // `a <= b` is `a < b + 1`, as long as that does not wrap.
            (_, Operand::Immediate(b)) if less.takes(b) && less.takes(b + 1) => {
                (self.alu(less, a, b + 1), matches!(op, Le | ULe))
            }
            (_, Operand::Immediate(b)) => {
                let b = self.reg(b);
                (self.alu(less, b, a), matches!(op, Gt | UGt))
            }
            (_, Operand::Reg(b)) => (self.alu(less, b, a), matches!(op, Gt | UGt)),
        };
        Flag { reg, when }
    }
}

fn constant_last(condition: Condition) -> Condition {
    if condition.a.constant().is_some() { condition.swapped() } else { condition }
}
