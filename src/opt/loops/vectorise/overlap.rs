//! Makes sure that doing eight trips at once reads and writes what doing them in turn would.
//!
//! The vector loop does one access for all eight before it does the next for any. That is wrong only
//! if the second touches, on one trip, what the first touches up to seven trips later.

use super::Body;
use crate::ir::{BinOp, ELEMENTS_OFFSET, Globals, Kind, LANES, RelOp};
use crate::opt::loops::induction::Evolution::{Fixed, Linear};
use crate::opt::loops::plan::Plan;
use crate::tac::{Address, Condition, Op, Operand};

const MOST_PAIRS: usize = 24;

/// Loads from arrays that are found inside the loop, each with a stored array that it must not be.
pub type Rivals = Vec<(Address, Operand)>;

pub fn guard(body: &Body, plan: &mut Plan, direction: i32, globals: &Globals) -> Option<Rivals> {
    let instrs = body.iter().flat_map(|(_, data)| &data.instrs);
    let accesses: Vec<(Address, bool)> =
        instrs.filter_map(|instr| Some((instr.op.address()?, instr.dst.is_none()))).collect();
    let pairs =
        (0..accesses.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    let pairs = pairs.map(|(first, second)| (accesses[first], accesses[second]));
    let pairs: Vec<_> = pairs.filter(|(a, b)| a.0.place == b.0.place && (a.1 || b.1)).collect();
    let first_store = accesses.iter().position(|access| access.1).unwrap_or(accesses.len());
    (pairs.len() <= MOST_PAIRS).then_some(())?;
    let mut rivals = Rivals::new();
    for ((first, _), (second, _)) in pairs {
        let induction = &plan.induction;
        let is_fixed = |operand| induction.of(operand) == Fixed(operand);
        let walks = |at: Address| induction.of(at.index) == Linear(Some(direction));
        if walks(first) && (first.index, first.offset) == (second.index, second.offset) {
            continue;
        }
        match (is_fixed(first.base), is_fixed(second.base)) {
            (true, true) if walks(first) && (walks(second) || is_fixed(second.index)) => {
                guard_distance(first, second, plan, direction, globals)?;
            }
            (true, true) if walks(second) && is_fixed(first.index) => {
                guard_distance(second, first, plan, direction, globals)?;
            }
            (true, true) => plan.guards.require(first.base, RelOp::Ne, second.base),
            (false, true) if !accesses[first_store..].iter().any(|access| access.0 == first) => {
                rivals.push((first, second.base));
            }
            _ => return None,
        }
    }
    Some(rivals)
}

/// `first` walks through its array. `second` does too, or stays put and must never be reached.
fn guard_distance(
    first: Address,
    second: Address,
    plan: &mut Plan,
    direction: i32,
    globals: &Globals,
) -> Option<()> {
    let last_trip = plan.last_trip()?;
    let Plan { induction, guards, .. } = plan;
    let [from, to] = [first, second].map(|at| {
        let index = induction.on_trip(at.index, 0.into(), guards);
        guards.binary(BinOp::Plus, index, (at.offset - ELEMENTS_OFFSET) / globals.size_of(at.place))
    });
    let elements = guards.binary(BinOp::Minus, to, from);
    let trips = guards.binary(BinOp::Mul, elements, direction);
    let apart = match induction.of(second.index) {
        Fixed(_) => Condition::new(trips, RelOp::UGt, last_trip),
        _ => Condition::new(guards.binary(BinOp::Minus, trips, 1), RelOp::UGe, LANES - 1),
    };
    let distinct =
        guards.compute(Kind::Int, Op::truth(Condition::new(first.base, RelOp::Ne, second.base)));
    let is_safe = guards.compute(Kind::Int, Op::Select(apart, 1.into(), distinct));
    guards.require(is_safe, RelOp::Ne, 0);
    Some(())
}
