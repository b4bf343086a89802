//! What is known of each value at one point in a function: its range, and bounds by other values.
//!
//! Tiger's `int` wraps, so `i < n` says nothing about `i + 2` until overflow is ruled out. A sum
//! is related to its base only while the base's range shows that it cannot have wrapped.

use super::{Definitions, Range, Slot, Summary};
use crate::ir::{BinOp, Callee, Globals, Kind, Name, Place, RelOp, Runtime, Temp};
use crate::tac::{Condition, Function, Op, Operand, Table};

/// How many bounds a proof may look at.
const EFFORT: u32 = 24;

pub struct Knowledge<'a> {
    pub function: &'a Function,
    pub definitions: &'a Definitions,
    pub globals: &'a Globals,
    summary: &'a Summary,
    values: Table<Temp, Value>,
    /// The temps that are another plus a constant.
    sums: Table<Temp, Option<(Temp, i32)>>,
    bounds: Vec<Bound>,
    /// The old state of each value that has changed, oldest first.
    history: Vec<(Temp, Value)>,
}

#[derive(Clone, Copy)]
struct Value {
    range: Range,
    /// The newest of its bounds.
    bound: Option<u32>,
}

/// A value is at most `limit + slack`, in exact arithmetic.
#[derive(Clone, Copy)]
struct Bound {
    limit: Temp,
    slack: i64,
    older: Option<u32>,
}

/// A moment to go back to.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl<'a> Knowledge<'a> {
    pub fn new(
        function: &'a Function,
        definitions: &'a Definitions,
        globals: &'a Globals,
        summary: &'a Summary,
    ) -> Self {
        let values = function.temps.values().map(|temp| {
            let range = if temp.kind == Kind::Pointer { Range::NATURAL } else { Range::ANY };
            Value { range, bound: None }
        });
        let (values, bounds, history) =
            (values.collect(), Vec::new(), Vec::with_capacity(function.temps.len()));
        let sums = function.per_temp(None);
        let mut known =
            Self { function, definitions, globals, summary, values, sums, bounds, history };
        for (index, &param) in function.params.iter().enumerate() {
            let range = summary.get(Slot::Param(function.id, index as u32));
            known.narrow(param.into(), range.unwrap_or(Range::ANY));
        }
        known
    }

    pub fn mark(&self) -> Mark {
        Mark(self.history.len())
    }

    pub fn forget_since(&mut self, mark: Mark) {
        self.history.drain(mark.0..).rev().for_each(|(temp, old)| self.values[temp] = old);
    }

    #[inline]
    pub fn range(&self, operand: Operand) -> Range {
        match operand {
            Operand::Const(value) => Range::exactly(value),
            Operand::Name(Name::String(id)) => {
                Range::exactly(self.globals.strings[id].len() as i64)
            }
            Operand::Name(name) => Range::exactly(name != Name::Char(-1)),
            // More may have been learnt about a sum's base since the sum was computed.
            Operand::Temp(temp) => match self.exact_sum(temp) {
                (base, offset) if base != temp => {
                    let Range { low, high } = self.values[base].range;
                    self.values[temp].range.intersection(Range::new(low + offset, high + offset))
                }
                _ => self.values[temp].range,
            },
        }
    }

    /// Writes a temp as `base + constant` in exact arithmetic.
    #[inline]
    fn exact_sum(&self, temp: Temp) -> (Temp, i64) {
        let Some((base, offset)) = self.sums[temp] else { return (temp, 0) };
        let offset = i64::from(offset);
        // A sum that has wrapped is far from its base, so either one's range can rule that out.
        let is_exact = self.values[base].range.shifted(offset).is_some()
            || self.values[temp].range.shifted(-offset).is_some();
        if is_exact { (base, offset) } else { (temp, 0) }
    }

    #[inline]
    pub fn narrow(&mut self, operand: Operand, range: Range) {
        let Operand::Temp(temp) = operand else { return };
        let old = self.values[temp];
        let range = old.range.intersection(range);
        if range != old.range {
            self.history.push((temp, old));
            self.values[temp].range = range;
        }
    }

    /// Learns what an instruction says of its result.
    pub fn define(&mut self, dst: Temp, op: &Op) {
        if self.function.temps[dst].kind == Kind::Vector {
            return;
        }
        if let Op::Binary(BinOp::Plus, Operand::Temp(base), Operand::Const(offset)) = *op {
            self.sums[dst] = Some((base, offset));
        }
        let remainder = self.definitions.remainder(self.function, op);
        let (op, a, b) = match (remainder, op) {
            (Some(found), _) => (found.op, found.dividend, found.divisor),
            (None, &Op::Binary(op, a, b)) => (op, a, b),
            (None, _) => {
                let range = self.result(op);
                return self.narrow(dst.into(), range);
            }
        };
        let (left, right) = (self.range(a), self.range(b));
        self.narrow(dst.into(), Range::apply(op, left, right));
        let mut at_most = |limit, slack| self.bound(dst.into(), limit, slack);
        match op {
            BinOp::Rem | BinOp::URem if right.low >= 0 && (op == BinOp::Rem || left.low >= 0) => {
                at_most(b, -1);
            }
            BinOp::Div | BinOp::UDiv if left.low >= 0 && right.low >= 0 => at_most(a, 0),
            BinOp::Minus if left.low >= 0 && right.low >= 0 => {
                at_most(a, -right.low);
                if self.at_most(b, a, 0) {
                    self.narrow(dst.into(), Range::NATURAL);
                }
            }
            BinOp::Min => [a, b].into_iter().for_each(|limit| at_most(limit, 0)),
            _ => {}
        }
    }

    /// The range of any operation but a binary one.
    fn result(&mut self, op: &Op) -> Range {
        match *op {
            Op::Copy(a) => self.range(a),
            Op::Select(test, yes, no) => {
                self.range_if(Some(test), yes).union(self.range_if(Some(test.negated()), no))
            }
            Op::Load(address) if address.place == Place::LENGTH => self.range(address.base),
            Op::Load(address) if address.place == Place::BYTES => Range::BYTE,
            Op::New(..) => Range::exactly(1),
            Op::Call(Callee::Runtime(function), ref args) => match function {
                Runtime::NewArray(_) => self.range(args[0]),
                Runtime::Substring => self.range(args[2]),
                Runtime::Concat => {
                    Range::apply(BinOp::Plus, self.range(args[0]), self.range(args[1]))
                }
                Runtime::Chr => Range::new((self.range(args[0]).low >= 0).into(), 1),
                Runtime::Ord if self.range(args[0]).low > 0 => Range::BYTE,
                Runtime::Ord | Runtime::GetByte => Range::new(-1, 255),
                Runtime::StringEqual => Range::new(0, 1),
                Runtime::StringCompare => Range::new(-1, 1),
                _ => Range::ANY,
            },
            _ => Slot::read_by(op).and_then(|slot| self.summary.get(slot)).unwrap_or(Range::ANY),
        }
    }

    fn range_if(&mut self, condition: Option<Condition>, operand: Operand) -> Range {
        self.supposing(condition.filter(|_| operand.temp().is_some()), |known| known.range(operand))
    }

    pub fn supposing<R>(&mut self, fact: Option<Condition>, ask: impl FnOnce(&Self) -> R) -> R {
        let mark = self.mark();
        fact.into_iter().for_each(|fact| self.assume(fact));
        let answer = ask(self);
        self.forget_since(mark);
        answer
    }

    pub fn assume(&mut self, condition: Condition) {
        let Condition { op, a, b } = condition;
        if op == RelOp::Ne && self.function.compares_pointers(condition) && b != Operand::Const(0) {
            return;
        }
        for Condition { op, a, b } in [condition, condition.swapped()] {
            let range = self.range(a).such_that(op, self.range(b));
            self.narrow(a, range);
            if let Some((base, offset)) = a.temp().map(|temp| self.exact_sum(temp)) {
                self.narrow(base.into(), Range::new(range.low - offset, range.high - offset));
            }
        }
        if self.function.compares_pointers(condition) {
            return;
        }
        match op {
            RelOp::Lt => self.bound(a, b, -1),
            RelOp::Le => self.bound(a, b, 0),
            RelOp::Gt | RelOp::Ge | RelOp::UGt | RelOp::UGe => self.assume(condition.swapped()),
            RelOp::ULt | RelOp::ULe if self.range(b).low >= 0 => {
                self.assume(Condition {
                    op: if op == RelOp::ULt { RelOp::Lt } else { RelOp::Le },
                    a,
                    b,
                });
            }
            RelOp::Ne if b.temp().is_some() && self.at_most(a, b, 0) => {
                self.assume(Condition::new(a, RelOp::Lt, b))
            }
            _ => {}
        }
    }

    /// Records that `a <= limit + slack`.
    fn bound(&mut self, a: Operand, limit: Operand, slack: i64) {
        let (Some(a), Some(limit)) = (a.temp(), limit.temp()) else { return };
        let ((a, above), (limit, further)) = (self.exact_sum(a), self.exact_sum(limit));
        let old = self.values[a];
        self.history.push((a, old));
        self.values[a].bound = Some(self.bounds.len() as u32);
        self.bounds.push(Bound { limit, slack: slack + further - above, older: old.bound });
    }

    /// Whether `a <= b + slack`.
    fn at_most(&self, a: Operand, b: Operand, slack: i64) -> bool {
        self.search(a, b, slack, &mut { EFFORT })
    }

    fn search(&self, a: Operand, b: Operand, slack: i64, effort: &mut u32) -> bool {
        if self.range(a).high <= self.range(b).low + slack {
            return true;
        }
        let Some(a) = a.temp() else { return false };
        let (base, above) = self.exact_sum(a);
        if let Some((other, further)) = b.temp().map(|b| self.exact_sum(b))
            && other == base
        {
            return above <= further + slack;
        }
        let starts = [Some((base, above)), (a != base).then_some((a, 0))];
        starts.into_iter().flatten().any(|(temp, above)| {
            let mut next = self.values[temp].bound;
            while let Some(bound) = next.filter(|_| *effort > 0).map(|at| self.bounds[at as usize])
            {
                *effort -= 1;
                if self.search(bound.limit.into(), b, slack - above - bound.slack, effort) {
                    return true;
                }
                next = bound.older;
            }
            false
        })
    }

    pub fn proves(&self, condition: Condition) -> bool {
        let Condition { op, a, b } = condition;
        let (left, right) = (self.range(a), self.range(b));
        match op {
            RelOp::Ne if left.high < right.low || right.high < left.low => true,
            // Two pointers of one range need not be the same, unless both are nil.
            _ if self.function.compares_pointers(condition) => {
                op == RelOp::Eq && b == Operand::Const(0) && left.high == 0
            }
            RelOp::Eq => left.constant().is_some() && left == right,
            RelOp::Ne => self.at_most(a, b, -1) || self.at_most(b, a, -1),
            RelOp::Lt => self.at_most(a, b, -1),
            RelOp::Le => self.at_most(a, b, 0),
            RelOp::ULt => left.low >= 0 && self.at_most(a, b, -1),
            RelOp::ULe => left.low >= 0 && self.at_most(a, b, 0),
            RelOp::Gt | RelOp::Ge | RelOp::UGt | RelOp::UGe => self.proves(condition.swapped()),
        }
    }

    pub fn decides(&self, condition: Condition) -> Option<bool> {
        if self.proves(condition) {
            Some(true)
        } else {
            self.proves(condition.negated()).then_some(false)
        }
    }
}
