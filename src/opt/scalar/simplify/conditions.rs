//! Simplifies comparisons, and remembers those that have been tested.

use super::Simplifier;
use crate::ir::{BinOp, RelOp};
use crate::support::deep;
use crate::tac::Operand::{self, Const, Name};
use crate::tac::{Condition, Op};

/// One key for a condition and its negation, and whether it is the condition.
fn canonical(condition: Condition) -> (Condition, bool) {
    use RelOp::*;
    let condition = if condition.a > condition.b { condition.swapped() } else { condition };
    match condition.op {
        Eq | Lt | Le | ULt | ULe => (condition, true),
        Ne | Ge | Gt | UGe | UGt => (condition.negated(), false),
    }
}

impl Simplifier<'_> {
    /// A simpler condition, or else whether this one holds.
    pub(super) fn condition(&mut self, condition: Condition) -> Result<Condition, bool> {
        let is_backwards = condition.a.temp().is_none() && condition.a > condition.b;
        let condition = if is_backwards { condition.swapped() } else { condition };
        let Condition { op, a, b } = condition;
        match (a, b) {
            (Const(a), Const(b)) => return Err(op.holds(a, b)),
            _ if a == b => return Err(op.holds(0, 0)),
            (Name(_), _) => return Err(op == RelOp::Ne),
            _ => {}
        }
        if let (Some(&Op::Select(test, Const(yes), Const(no))), Const(k)) = (self.shape(a), b) {
            return match (op.holds(yes, k), op.holds(no, k)) {
                (true, false) => deep(|| self.condition(test)),
                (false, true) => deep(|| self.condition(test.negated())),
                (both, _) => Err(both),
            };
        }
        if let Some(simpler) = self.string_condition(condition).or_else(|| self.parity(condition)) {
            return self.condition(simpler);
        }
        let (key, sense) = canonical(condition);
        match self.truths.get(&key, self.block) {
            Some(truth) => Err(truth == sense),
            None => Ok(condition),
        }
    }

    pub(super) fn learn(&mut self, condition: Condition) {
        let (key, sense) = canonical(condition);
        self.truths.insert(key, sense, self.block);
    }

    /// `x - x / 2 * 2 = 0` and `x / 2 * 2 = x` test low bits, whatever the sign of `x`.
    fn parity(&mut self, Condition { op, a, b }: Condition) -> Option<Condition> {
        let (x, multiple) = match (op, self.as_binary(a), b) {
            (RelOp::Eq | RelOp::Ne, Some((BinOp::Minus, x, multiple)), Const(0)) => (x, multiple),
            (RelOp::Eq | RelOp::Ne, Some((BinOp::Mul, ..)), Operand::Temp(_)) => (b, a),
            (RelOp::Eq | RelOp::Ne, _, Operand::Temp(_)) => (a, b),
            _ => return None,
        };
        let (BinOp::Mul, quotient, Const(k)) = self.as_binary(multiple)? else { return None };
        let (BinOp::Div | BinOp::UDiv, dividend, divisor) = self.as_binary(quotient)? else {
            return None;
        };
        (k > 0 && k.count_ones() == 1 && (dividend, divisor) == (x, Const(k)))
            .then(|| Condition::new(self.value(Op::Binary(BinOp::And, x, Const(k - 1))), op, 0))
    }
}
