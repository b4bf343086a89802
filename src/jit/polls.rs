//! Makes a session's code stop when a signal asks it to.
//!
//! Code can run for long only by going round a loop or by calling, so a check of one static flag
//! goes at each loop's header and at the start of each function that calls another. This comes
//! after the optimiser, which would take the flag for a constant.

use crate::ir::{Callee, Fault, Kind, Place, RelOp};
use crate::tac::{Address, Block, Condition, ExitKind, Function, Instr, Op};

pub fn insert(function: &mut Function, flag: Place) {
    let mut polls = function.per_block(false);
    for (block, data) in function.blocks.iter() {
        data.successors().filter(|&to| to <= block).for_each(|header| polls[header] = true);
        polls[Block::ENTRY] |= matches!(data.exit.kind, ExitKind::TailCall(..))
            || data.instrs.iter().any(|instr| matches!(instr.op, Op::Call(Callee::Function(_), _)));
    }
    for block in polls.keys().filter(|&block| polls[block]) {
        let pending = function.new_temp(Kind::Int);
        let data = &mut function.blocks[block];
        let span = data.exit.span;
        let load = Instr::new(pending, Op::Load(Address::of_static(flag)), span);
        let check = Op::Check(Fault::Interrupt, Condition::new(pending, RelOp::Eq, 0));
        data.instrs.splice(0..0, [load, Instr::effect(check, span)]);
    }
}
