//! Makes sure that doing eight trips at once reads and writes what doing them in turn would.

use crate::ir::{BinOp, ELEMENTS_OFFSET, Globals, Kind, LANES, RelOp};
use crate::opt::loops::guards::Guards;
use crate::opt::loops::induction::Evolution::Fixed;
use crate::opt::loops::induction::Induction;
use crate::tac::{Address, BlockData, Condition, Op, Operand};

const MOST_OVERLAP_TESTS: usize = 24;

/// The vector loop does one access for eight trips before it does the next access for any. That is
/// wrong only if the second touches, on one trip, what the first touches up to seven trips later.
pub fn guard_overlaps(
    body: &BlockData,
    induction: &mut Induction,
    guards: &mut Guards,
    (direction, last_trip): (i32, Operand),
    globals: &Globals,
) -> Option<()> {
    let accesses =
        body.instrs.iter().filter_map(|instr| Some((instr.op.address()?, instr.dst.is_none())));
    let accesses: Vec<(Address, bool)> = accesses.collect();
    let pairs =
        (0..accesses.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    let pairs = pairs.map(|(first, second)| (accesses[first], accesses[second]));
    let pairs: Vec<_> = pairs.filter(|(a, b)| a.0.place == b.0.place && (a.1 || b.1)).collect();
    (pairs.len() <= MOST_OVERLAP_TESTS).then_some(())?;
    for ((first, _), (second, _)) in pairs {
        let stays_put = [first, second].map(|at| matches!(induction.of(at.index), Fixed(_)));
        let (first, second) = if stays_put[0] { (second, first) } else { (first, second) };
        let [from, to] = [first, second].map(|at| {
            let index = induction.on_trip(at.index, 0.into(), guards);
            guards.binary(
                BinOp::Plus,
                index,
                (at.offset - ELEMENTS_OFFSET) / globals.size_of(at.place),
            )
        });
        let elements = guards.binary(BinOp::Minus, to, from);
        let trips = guards.binary(BinOp::Mul, elements, direction);
        let apart = if stays_put.contains(&true) {
            Condition::new(trips, RelOp::UGt, last_trip)
        } else {
            Condition::new(guards.binary(BinOp::Minus, trips, 1), RelOp::UGe, LANES - 1)
        };
        let distinct = Op::truth(Condition::new(first.base, RelOp::Ne, second.base));
        let distinct = guards.compute(Kind::Int, distinct);
        let is_safe = guards.compute(Kind::Int, Op::Select(apart, 1.into(), distinct));
        guards.require(is_safe, RelOp::Ne, 0);
    }
    Some(())
}
