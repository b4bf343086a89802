//! Makes a counted loop need only one register for its counter, and folds `a[i + 1]` into an address.
//!
//! A `for` loop tests `i < limit` and then goes on with `i + 1`. Where `i <= limit` is known, that is
//! `i + 1 <> limit + 1`, even if the limit is the greatest int.

use crate::ir::{BinOp, Globals, Home, Kind, RelOp};
use crate::opt::Context;
use crate::opt::analysis::{Knowledge, Visitor, walk};
use crate::tac::{Block, Condition, Edge, ExitKind, Function, Instr, Op, Operand};

/// Offsets stay within what any target's displacement holds.
const MOST_ELEMENTS: i32 = 1000;

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    if !function.has_loops() {
        return false;
    }
    let Findings { tests, sums } = walk(function, globals, &context.summary);
    let mut other_uses = function.use_counts();
    sums.iter().for_each(|sum| other_uses[sum.whole] -= 1);
    for Sum { block, index, base, offset, .. } in
        sums.into_iter().filter(|sum| sum.is_step || other_uses[sum.whole] == 0)
    {
        if let Op::Load(address) | Op::Store(address, _) =
            &mut function.blocks[block].instrs[index].op
        {
            address.index = base;
            address.offset += offset * globals.size_of(address.place);
        }
    }
    for Test { latch, way_back, next, limit } in tests {
        let end = function.new_temp(Kind::Int);
        let data = &mut function.blocks[latch];
        // Hoisting takes it from here.
        data.instrs.push(Instr::new(end, Op::Binary(BinOp::Plus, limit, 1.into()), data.exit.span));
        let again = Condition::new(next, RelOp::Ne, end);
        data.exit.kind = ExitKind::Branch(if way_back == 0 { again } else { again.negated() });
    }
    function.blocks.keys().for_each(|block| step_last(function, block));
    true
}

/// Moves each `i + 1` that only the exit needs to the end of a latch, where `i` is dead.
fn step_last(function: &mut Function, block: Block) {
    let data = &mut function.blocks[block];
    let Some(back) = data.exit.edges.iter().find(|edge| edge.to <= block && edge.args.len() < 32)
    else {
        return;
    };
    let mut steps = back.args.clone();
    for instr in &data.instrs {
        instr.op.operands(|operand| steps.retain(|&step| step != operand));
    }
    data.instrs.sort_by_key(|instr| {
        matches!(instr.op, Op::Binary(BinOp::Plus, _, Operand::Const(_)))
            && instr.result().is_some_and(|dst| steps.contains(&dst.into()))
    });
}

#[derive(Default)]
struct Findings {
    tests: Vec<Test>,
    sums: Vec<Sum>,
}

struct Test {
    latch: Block,
    way_back: u32,
    next: Operand,
    limit: Operand,
}

/// An index `whole = base + offset`, whose base is not negative.
struct Sum {
    block: Block,
    index: usize,
    whole: crate::ir::Temp,
    base: Operand,
    offset: i32,
    /// It is the next value of a counter, which is best computed last.
    is_step: bool,
}

impl Visitor for Findings {
    fn instr(&mut self, known: &Knowledge, block: Block, index: usize) {
        let data = &known.function.blocks[block];
        let Some(address) = data.instrs[index].op.address() else { return };
        let (base, offset) = known.definitions.linear(known.function, address.index);
        if let Operand::Temp(whole) = address.index
            && known.globals.places[address.place].home == Home::Element
            && offset != 0
            && offset.unsigned_abs() <= MOST_ELEMENTS as u32
            && known.range(base).low >= 0
        {
            let goes_round = |edge: &Edge| edge.to == block && edge.args.contains(&whole.into());
            let is_checked =
                |instr: &Instr| matches!(instr.op, Op::Check(_, test) if test.a == whole.into());
            let is_step = data.exit.edges.iter().any(goes_round)
                && !data.instrs[..index].iter().rev().take(8).any(is_checked);
            self.sums.push(Sum { block, index, whole, base, offset, is_step });
        }
    }

    fn exit(&mut self, known: &Knowledge, latch: Block) {
        let (function, definitions) = (known.function, known.definitions);
        for back in function.edges_from(latch).filter(|&edge| function.edge(edge).to <= latch) {
            let Some(Condition { op: RelOp::Lt, a, b: limit }) = function.condition_on(back) else {
                continue;
            };
            let edge = function.edge(back);
            if let Some(&next) =
                edge.args.iter().find(|&&next| definitions.linear(function, next) == (a, 1))
                && definitions.block(limit) < edge.to
                && known.proves(Condition::new(a, RelOp::Le, limit))
            {
                return self.tests.push(Test { latch, way_back: back.index, next, limit });
            }
        }
    }
}
