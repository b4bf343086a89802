//! Turns division by a constant into a multiplication or a shift (Granlund and Montgomery), and
//! `a - a / b * b` into one instruction.

use crate::ir::BinOp::{self, ARShift, And, Div, LShift, Minus, Mul, Plus, RShift, UDiv, URem};
use crate::ir::{Globals, Kind, Temps};
use crate::opt::Context;
use crate::opt::analysis::Definitions;
use crate::tac::Operand::{self, Const};
use crate::tac::{Function, Instr, Op};

pub fn run(function: &mut Function, _: &Globals, context: &Context) -> bool {
    // A division is shorter than anything but a shift that could replace it.
    let keeps_divisions = context.options.small_code;
    let mut changed = remainders(function, keeps_divisions);
    for data in function.blocks.values_mut() {
        let is_candidate =
            |instr: &Instr| matches!(instr.op, Op::Binary(Div | UDiv | Mul, _, Const(_)));
        if !data.instrs.iter().any(is_candidate) {
            continue;
        }
        for mut instr in std::mem::take(&mut data.instrs) {
            if let Op::Binary(op, a, Const(k)) = instr.op
                && (!keeps_divisions || k.count_ones() == 1)
                && let Some(cheaper) = by_constant(op, a, k, &mut function.temps, &mut |dst, op| {
                    data.instrs.push(Instr::new(dst, op, instr.span));
                })
            {
                (instr.op, changed) = (cheaper, true);
            }
            data.instrs.push(instr);
        }
    }
    changed
}

fn remainders(function: &mut Function, keeps_divisions: bool) -> bool {
    if !function.instrs().any(|instr| matches!(instr.op, Op::Binary(Div | UDiv, ..))) {
        return false;
    }
    let (definitions, uses) = (Definitions::new(function), function.use_counts());
    let is_used_once = |operand: Operand| operand.temp().is_some_and(|temp| uses[temp] == 1);
    let mut changed = false;
    for block in function.blocks.keys() {
        for index in 0..function.blocks[block].instrs.len() {
            let op = &function.blocks[block].instrs[index].op;
            let Some(found) = definitions.remainder(function, op) else { continue };
            function.blocks[block].instrs[index].op = match found.divisor {
                Const(k) if found.op == URem && k.count_ones() == 1 => {
                    Op::Binary(And, found.dividend, Const(k.wrapping_sub(1)))
                }
                divisor
                    if (keeps_divisions || divisor.temp().is_some())
                        && is_used_once(found.quotient)
                        && is_used_once(found.product) =>
                {
                    Op::Binary(found.op, found.dividend, found.divisor)
                }
                _ => continue,
            };
            changed = true;
        }
    }
    changed
}

/// The last operation of a cheaper sequence, after emitting the others.
fn by_constant(
    op: BinOp,
    a: Operand,
    k: i32,
    temps: &mut Temps,
    emit: &mut dyn FnMut(crate::ir::Temp, Op),
) -> Option<Op> {
    let mut value = |op: Op| {
        let dst = temps.push(Kind::Int.into());
        emit(dst, op);
        Operand::Temp(dst)
    };
    let size = k.checked_abs().filter(|&size| size > 1 && (k > 0 || op == Div))?;
    let power = (size.count_ones() == 1).then_some(size.trailing_zeros() as i32);
    let quotient = match (op, power) {
        (Mul, Some(bits)) => Op::Binary(LShift, a, Const(bits)),
        (UDiv, Some(bits)) => Op::Binary(RShift, a, Const(bits)),
        // A shift rounds down, so a negative dividend first gets `size - 1` added.
        (Div, Some(bits)) => {
            let sign = if bits == 1 { a } else { value(Op::Binary(ARShift, a, Const(31))) };
            let bias = value(Op::Binary(RShift, sign, Const(32 - bits)));
            Op::Binary(ARShift, value(Op::Binary(Plus, a, bias)), Const(bits))
        }
        (UDiv, None) => {
            let (factor, shift) = reciprocal(size);
            Op::Binary(BinOp::UMulHigh(shift), a, Const(factor))
        }
        (Div, None) => {
            let (factor, shift) = reciprocal(size);
            let rounded_down = value(Op::Binary(BinOp::MulHigh(shift), a, Const(factor)));
            Op::Binary(Minus, rounded_down, value(Op::Binary(ARShift, a, Const(31))))
        }
        _ => return None,
    };
    Some(if k < 0 { Op::Binary(Minus, Const(0), value(quotient)) } else { quotient })
}

/// `2^(32 + shift) / divisor`, rounded up, with the least shift whose error no int can show.
fn reciprocal(divisor: i32) -> (i32, u8) {
    let divisor = divisor as u64;
    let factor = |shift: u8| (1u64 << (32 + shift)).div_ceil(divisor);
    let is_exact = |&shift: &u8| factor(shift) * divisor - (1 << (32 + shift)) < 2 << shift;
    let shift = (0..31).find(is_exact).expect("the divisor's own width is always enough");
    (factor(shift) as i32, shift)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn run_sequence(op: BinOp, a: i32, k: i32) -> Option<i32> {
        let mut ops = Vec::new();
        let last = by_constant(op, Const(a), k, &mut Temps::new(), &mut |_, op| ops.push(op))?;
        let mut values = Vec::new();
        for op in ops.into_iter().chain([last]) {
            let Op::Binary(op, x, y) = op else { panic!("{op:?}") };
            let [x, y] = [x, y].map(|v| {
                v.constant().unwrap_or_else(|| values[v.temp().unwrap().as_u32() as usize])
            });
            values.push(op.apply(x, y).unwrap());
        }
        values.pop()
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(5000))]

        #[test]
        fn agrees_with_division(
            k in prop_oneof![2..2000, 2..=i32::MAX, (1..31).prop_map(|bits| 1 << bits)],
            any in any::<i32>(),
        ) {
            let last_multiple = i32::MAX / k * k;
            for a in [any, 0, -1, k, k - 1, -k, i32::MAX, i32::MIN, last_multiple - 1, 1 - last_multiple] {
                prop_assert_eq!(run_sequence(Div, a, k), Some(a / k));
                prop_assert_eq!(run_sequence(Div, a, -k), Some(a / -k));
                prop_assert_eq!(run_sequence(UDiv, a & i32::MAX, k), Some((a & i32::MAX) / k));
            }
        }
    }
}
