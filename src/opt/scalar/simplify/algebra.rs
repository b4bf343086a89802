//! Identities of wrapping arithmetic. They leave constants on the right, and `a - 1` as `a + -1`.

use super::Outcome::{self, Becomes, Is};
use super::Simplifier;
use crate::ir::BinOp::{self, And, Div, Max, Min, Minus, Mul, Or, Plus, UDiv, Xor};
use crate::ir::RelOp;
use crate::tac::Operand::{self, Const};
use crate::tac::{Condition, Op};

impl Simplifier<'_> {
    pub(super) fn binary(&mut self, op: BinOp, a: Operand, b: Operand) -> Outcome {
        if let (Const(a), Const(b)) = (a, b)
            && let Some(result) = op.apply(a, b)
        {
            return Is(Const(result));
        }
        let (a, b) = if op.commutes() && a > b { (b, a) } else { (a, b) };
        match (op, b) {
            (Minus, Const(k)) => return self.binary(Plus, a, Const(k.wrapping_neg())),
            (Div | Mul, Const(-1)) => return self.binary(Minus, Const(0), a),
            (Div | UDiv, Const(1)) => return Is(a),
            (Mul | And, Const(0)) => return Is(b),
            (_, Const(k)) if op.identity() == Some(k) => return Is(a),
            (Minus | Xor, _) if a == b => return Is(Const(0)),
            (And | Or | Min | Max, _) if a == b => return Is(a),
            _ => {}
        }
        match (op, self.as_binary(a), b, self.as_binary(b)) {
            (_, Some((inner, x, k @ Const(_))), Const(_), _) if inner == op && op.commutes() => {
                let both = self.value(Op::Binary(op, k, b));
                self.binary(op, x, both)
            }
            (Plus, Some((Minus, Const(j), x)), Const(k), _) => {
                self.binary(Minus, Const(j.wrapping_add(k)), x)
            }
            (Plus, Some((Minus, x, y)), ..) if y == b => Is(x),
            (Plus, _, _, Some((Minus, x, y))) if y == a => Is(x),
            (Plus, _, _, Some((Minus, Const(0), x))) => self.binary(Minus, a, x),
            (Minus, Some((Plus, x, y)), ..) if x == b || y == b => Is(if x == b { y } else { x }),
            (Minus, _, _, Some((Minus, x, y))) if x == a => Is(y),
            (Minus, _, _, Some((Plus, x, y))) if x == a => self.binary(Minus, Const(0), y),
            (Minus, Some((Plus, x, j)), _, Some((Plus, y, k))) if x == y => {
                self.binary(Minus, j, k)
            }
            _ => Outcome::Binary(op, a, b),
        }
    }

    pub(super) fn select(&mut self, condition: Condition, yes: Operand, no: Operand) -> Outcome {
        let condition = match self.condition(condition) {
            Ok(condition) if yes != no => condition,
            Err(false) => return Is(no),
            _ => return Is(yes),
        };
        for (test, yes, no) in [(condition, yes, no), (condition.negated(), no, yes)] {
            match test.op {
                RelOp::Lt | RelOp::Le if (yes, no) == (test.a, test.b) => {
                    return self.binary(Min, yes, no);
                }
                RelOp::Gt | RelOp::Ge if (yes, no) == (test.a, test.b) => {
                    return self.binary(Max, yes, no);
                }
                _ if (yes, no) == (Const(1), Const(0)) => return Becomes(Op::truth(test)),
                // Counting needs no conditional move.
                _ if self.as_binary(yes) == Some((Plus, no, Const(1))) => {
                    let truth = self.value(Op::truth(test));
                    return self.binary(Plus, no, truth);
                }
                _ => {}
            }
        }
        Becomes(Op::Select(condition, yes, no))
    }
}
