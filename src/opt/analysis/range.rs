//! Intervals of ints, and what each operator does to them. An operation that may wrap gives
//! the whole range.
//!
//! A pointer has a range too: that of its length if it is a string or an array, and otherwise
//! 0 for nil and 1 for a record.

use std::fmt;

use crate::ir::{BinOp, RelOp};

/// Both ends are included. They are wide so that sums and products of them are exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

const LEAST: i64 = i32::MIN as i64;
const GREATEST: i64 = i32::MAX as i64;

impl Range {
    pub const ANY: Self = Self::new(LEAST, GREATEST);
    pub const NATURAL: Self = Self::new(0, GREATEST);
    pub const BYTE: Self = Self::new(0, 255);
    pub const EMPTY: Self = Self::new(GREATEST, LEAST);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub fn exactly(value: impl Into<i64>) -> Self {
        let value = value.into();
        Self::new(value, value)
    }

    pub fn constant(self) -> Option<i32> {
        (self.low == self.high).then_some(self.low as i32)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Code that can never run may be told that a value is in two disjoint ranges. Either will do.
    pub fn intersection(self, other: Self) -> Self {
        let both = Self::new(self.low.max(other.low), self.high.min(other.high));
        if both.is_empty() { self } else { both }
    }

    /// Every value plus a constant, unless that may wrap.
    pub fn shifted(self, by: i64) -> Option<Self> {
        Some(Self::new(self.low + by, self.high + by)).filter(|sum| sum.is_within(Self::ANY))
    }

    /// The values in this range that compare so with some value in the other.
    pub fn such_that(self, op: RelOp, other: Self) -> Self {
        let Self { low, high } = other;
        self.intersection(match op {
            RelOp::Eq => other,
            RelOp::Ne if low == high && low == self.low => Self::new(low + 1, GREATEST),
            RelOp::Ne if low == high && low == self.high => Self::new(LEAST, high - 1),
            RelOp::Lt => Self::new(LEAST, high - 1),
            RelOp::Le => Self::new(LEAST, high),
            RelOp::Gt => Self::new(low + 1, GREATEST),
            RelOp::Ge => Self::new(low, GREATEST),
            RelOp::ULt if low >= 0 => Self::new(0, high - 1),
            RelOp::ULe if low >= 0 => Self::new(0, high),
            _ => self,
        })
    }

    pub fn apply(op: BinOp, a: Self, b: Self) -> Self {
        let corners = |f: fn(i64, i64) -> i64| {
            let values = [f(a.low, b.low), f(a.low, b.high), f(a.high, b.low), f(a.high, b.high)];
            values.into_iter().map(Self::exactly).fold(Self::EMPTY, Self::union)
        };
        let natural = a.low >= 0 && b.low >= 0;
        let largest = |range: Self| range.high.max(-range.low);
        let exact = match op {
            BinOp::Plus => Self::new(a.low + b.low, a.high + b.high),
            BinOp::Minus => Self::new(a.low - b.high, a.high - b.low),
            BinOp::Mul => corners(|a, b| a * b),
            BinOp::UDiv | BinOp::URem if !natural => Self::ANY,
            BinOp::Div | BinOp::UDiv if b.low >= 0 => corners(|a, b| a / b.max(1)),
            BinOp::Div | BinOp::UDiv => Self::new(-largest(a), largest(a)),
            BinOp::Rem | BinOp::URem => {
                let most = (largest(b) - 1).max(0);
                Self::new(a.low.clamp(-most, 0), a.high.clamp(0, most))
            }
            BinOp::And if natural => Self::new(0, a.high.min(b.high)),
            BinOp::And if b.low >= 0 => Self::new(0, b.high),
            BinOp::Or | BinOp::Xor if natural => {
                Self::new(0, (a.high.max(b.high) as u64 + 1).next_power_of_two() as i64 - 1)
            }
            BinOp::Min => corners(i64::min),
            BinOp::Max => corners(i64::max),
            _ => Self::ANY,
        };
        if exact.is_within(Self::ANY) { exact } else { Self::ANY }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.low, self.high) {
            (LEAST, GREATEST) => write!(f, "any int"),
            (low, GREATEST) => write!(f, "{low} or more"),
            (LEAST, high) => write!(f, "{high} or less"),
            (low, high) if low == high => write!(f, "{low}"),
            (low, high) => write!(f, "{low} to {high}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn member() -> impl Strategy<Value = (Range, i32)> {
        let int =
            || prop_oneof![-9..9, any::<i32>(), i32::MAX - 3..=i32::MAX, i32::MIN..i32::MIN + 3];
        [int(), int(), int()].prop_map(|mut ints: [i32; 3]| {
            ints.sort();
            (Range::new(ints[0].into(), ints[2].into()), ints[1])
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(5000))]

        #[test]
        fn a_result_lies_in_its_range((left, a) in member(), (right, b) in member()) {
            use BinOp::*;
            for op in [Plus, Minus, Mul, Div, Rem, UDiv, URem, And, Or, Xor, Min, Max] {
                if let Some(result) = op.apply(a, b) {
                    let range = Range::apply(op, left, right);
                    prop_assert!(Range::exactly(result).is_within(range), "{op:?}");
                }
            }
        }

        #[test]
        fn a_true_comparison_keeps_the_value((left, a) in member(), (right, b) in member()) {
            use RelOp::*;
            for op in [Eq, Ne, Lt, Le, Gt, Ge, ULt, ULe, UGt, UGe] {
                let kept = Range::exactly(a).is_within(left.such_that(op, right));
                prop_assert!(kept || !op.holds(a, b), "{op:?}");
            }
        }
    }
}
