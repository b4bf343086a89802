//! Tiger has no characters, only strings of one byte. These rules work on the byte instead.

use super::Outcome::{self, Becomes, Is, Stays};
use super::Simplifier;
use crate::ir::{BinOp, Callee, ELEMENTS_OFFSET, Name, Place, RelOp, Runtime};
use crate::tac::Operand::{self, Const};
use crate::tac::{Address, Condition, Op};

const EMPTY: Name = Name::Char(-1);

/// Simplifies an operation with no result, and says whether anything is left of it.
pub fn simplify_effect(op: &mut Op) -> bool {
    if let Op::Call(Callee::Runtime(Runtime::Print), args) = op
        && let Operand::Name(name @ Name::Char(code)) = args[0]
    {
        *op = Op::runtime(Runtime::PutByte, &[Const(code)]);
        return name != EMPTY;
    }
    true
}

impl Simplifier<'_> {
    /// The byte of a string that is known to have at most one, or -1 for `""`.
    fn code(&self, string: Operand) -> Option<Operand> {
        match (string, self.shape(string)) {
            (Operand::Name(Name::Char(code)), _) => Some(Const(code)),
            (_, Some(Op::Call(Callee::Runtime(Runtime::Chr), args))) => Some(args[0]),
            _ => None,
        }
    }

    pub(super) fn string_value(&mut self, op: &Op) -> Outcome {
        match *op {
            Op::Load(Address { base: Operand::Name(name), place: Place::LENGTH, .. }) => {
                Is(Const(match name {
                    Name::String(id) => self.globals.strings[id].len() as i32,
                    _ => (name != EMPTY).into(),
                }))
            }
            Op::Call(Callee::Runtime(function), ref args) => match (function, &args[..]) {
                (Runtime::Chr, &[Const(code @ -1..=255)]) => Is(Operand::Name(Name::Char(code))),
                (Runtime::Ord, &[string]) => match (self.code(string), string) {
                    (Some(code), _) => Is(code),
                    (_, Operand::Name(Name::String(id))) => {
                        Is(Const(self.globals.strings[id][0].into()))
                    }
                    _ => Stays,
                },
                (
                    Runtime::Concat,
                    &[Operand::Name(EMPTY), other] | &[other, Operand::Name(EMPTY)],
                ) => Is(other),
                (Runtime::Substring, &[base, index, Const(1)]) => {
                    let address =
                        Address { base, index, offset: ELEMENTS_OFFSET, place: Place::BYTES };
                    Becomes(Op::runtime(Runtime::Chr, &[self.value(Op::Load(address))]))
                }
                // There is one copy of each string under two bytes.
                (Runtime::StringEqual, &[a, b]) if self.code(a).or(self.code(b)).is_some() => {
                    self.select(Condition::new(a, RelOp::Eq, b), Const(1), Const(0))
                }
                _ => Stays,
            },
            _ => Stays,
        }
    }

    pub(super) fn string_condition(
        &mut self,
        Condition { op, a, b }: Condition,
    ) -> Option<Condition> {
        if let (Some(a), Some(b)) = (self.code(a), self.code(b)) {
            return Some(Condition { op, a, b });
        }
        let (Op::Call(Callee::Runtime(Runtime::StringCompare), args), Const(0)) =
            (self.shape(a)?, b)
        else {
            return None;
        };
        let (a, b) = (args[0], args[1]);
        match (self.code(a), self.code(b)) {
            _ if !matches!(op, RelOp::Lt | RelOp::Le | RelOp::Gt | RelOp::Ge) => None,
            (Some(a), Some(b)) => Some(Condition { op, a, b }),
            (None, Some(code)) => Some(self.against_byte(a, op, code)),
            (Some(code), None) => Some(self.against_byte(b, op.swapped(), code)),
            (None, None) => None,
        }
    }

    /// A longer string sorts between its first byte and the next.
    fn against_byte(&mut self, string: Operand, op: RelOp, code: Operand) -> Condition {
        let first = self.value(Op::runtime(Runtime::Ord, &[string]));
        if matches!(op, RelOp::Lt | RelOp::Ge) {
            return Condition::new(first, op, code);
        }
        let length = self.value(Op::Load(Address::length(string)));
        let is_longer = self.value(Op::truth(Condition::new(length, RelOp::Gt, 1)));
        Condition::new(self.value(Op::Binary(BinOp::Plus, first, is_longer)), op, code)
    }
}
