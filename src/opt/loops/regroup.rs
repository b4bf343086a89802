//! Regroups a sum so that its invariant terms come together, where hoisting can take them:
//! `row - col + n` becomes `(row + n) - col`. Wrapping sums may be added up in any order.

use crate::ir::{BinOp, Globals, Kind};
use crate::opt::Context;
use crate::opt::analysis::Definitions;
use crate::tac::{Function, Instr, Loops, Op, Operand};

/// `fixed + varying`, or `fixed - varying`.
#[derive(Clone, Copy)]
struct Sum {
    fixed: Operand,
    varying: Operand,
    is_subtracted: bool,
}

pub fn run(function: &mut Function, _: &Globals, _: &Context) -> bool {
    if !function.has_loops() {
        return false;
    }
    let loops = Loops::new(function, &function.predecessors());
    let (definitions, uses) = (Definitions::new(function), function.use_counts());
    let mut sums = function.per_temp(None);
    let mut changed = false;
    for (block, data) in function.blocks.iter_mut() {
        let Some(id) = loops.around(block).filter(|&id| loops.all[id].height == 0) else {
            continue;
        };
        let is_fixed = |operand| !loops.contains(id, definitions.block(operand));
        for mut instr in std::mem::take(&mut data.instrs) {
            if let (Some(dst), Op::Binary(op @ (BinOp::Plus | BinOp::Minus), a, b)) =
                (instr.result(), instr.op.clone())
                && is_fixed(a) != is_fixed(b)
            {
                let (term, rest) = if is_fixed(a) { (a, b) } else { (b, a) };
                let negates_rest = op == BinOp::Minus && is_fixed(a);
                let inner: Option<Sum> =
                    rest.temp().filter(|&temp| uses[temp] == 1).and_then(|temp| sums[temp]);
                sums[dst] = match inner {
                    // A constant is better left for an address to absorb.
                    Some(inner) if term.temp().is_some() || inner.is_subtracted => {
                        let fixed = function.temps.push(Kind::Int.into());
                        let (x, y) =
                            if is_fixed(a) { (term, inner.fixed) } else { (inner.fixed, term) };
                        data.instrs.push(Instr::new(fixed, Op::Binary(op, x, y), instr.span));
                        let sum = Sum {
                            fixed: fixed.into(),
                            is_subtracted: inner.is_subtracted != negates_rest,
                            ..inner
                        };
                        let op = if sum.is_subtracted { BinOp::Minus } else { BinOp::Plus };
                        (instr.op, changed) = (Op::Binary(op, sum.fixed, sum.varying), true);
                        Some(sum)
                    }
                    _ if op == BinOp::Minus && !negates_rest => None,
                    _ => Some(Sum { fixed: term, varying: rest, is_subtracted: negates_rest }),
                };
            }
            data.instrs.push(instr);
        }
    }
    changed
}
