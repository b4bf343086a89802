//! Small improvements that are only possible once registers are known.

use cranelift_entity::EntitySet;

use super::instr::*;
use crate::ir::RelOp;

pub fn improve(code: &mut Code) {
    let mut named = EntitySet::with_capacity(code.labels as usize);
    for (instr, _) in &code.instrs {
        if let Instr::Jump(label) | Instr::JumpIf(_, label) = *instr {
            named.insert(label);
        }
    }
    code.tables.iter().flat_map(|table| &table.1).for_each(|&label| _ = named.insert(label));

    code.instrs
        .retain(|(instr, _)| !matches!(*instr, Instr::Label(label) if !named.contains(label)));
    drop_repeated_comparisons(code);

    // Backward, so that it is known whether the flags are still to be read. They never are at a
    // label. What is kept gathers at the end of the vector.
    let instrs = &mut code.instrs;
    let (mut left, mut kept) = (instrs.len(), instrs.len());
    let mut flags_live = false;
    while left > 0 {
        left -= 1;
        let (mut instr, span) = instrs[left];
        let before = left.checked_sub(1).map(|before| instrs[before].0);
        let after = instrs.get(kept).map(|after| after.0);
        match (before, instr) {
            (Some(before), _) if retests(before, instr, after) => continue,
            (Some(before), _) if !flags_live => {
                if let Some(fused) = fuse(before, instr) {
                    (instr, left) = (fused, left - 1);
                }
            }
            _ => {}
        }
        instr = shorten(instr, flags_live);
        flags_live = match instr {
            Instr::JumpIf(..) | Instr::Set(..) | Instr::Cmov(..) => true,
            Instr::Alu(..) => false,
            _ => flags_live,
        };
        kept -= 1;
        instrs[kept] = (instr, span);
    }
    instrs.drain(..kept);
}

/// Several conditional moves often ask about the same two registers.
fn drop_repeated_comparisons(code: &mut Code) {
    let mut in_flags = None;
    code.instrs.retain(|&(instr, _)| {
        match (instr, in_flags) {
            // A comparison with zero may be dropped later, for flags that say less.
            (Instr::Alu(Alu::Cmp, size, a @ Operand::Reg(_), b), _)
                if !b.is_memory() && b != 0.into() =>
            {
                return in_flags.replace((size, a, b)) != Some((size, a, b));
            }
            (Instr::Cmov(_, _, dst, _) | Instr::Mov(_, Operand::Reg(dst), _), Some((_, a, b)))
                if !a.mentions(dst) && !b.mentions(dst) => {}
            (Instr::Mov(_, Operand::Memory(_), _), _) => {}
            _ => in_flags = None,
        }
        true
    });
}

/// Whether `test` only asks what the instruction before it has already put in the flags.
fn retests(before: Instr, test: Instr, reader: Option<Instr>) -> bool {
    let Instr::Alu(Alu::Cmp, size, value, Operand::Immediate(0)) = test else { return false };
    let Some(Instr::JumpIf(RelOp::Eq | RelOp::Ne, _)) = reader else { return false };
    matches!(before, Instr::Alu(op, same, result, _)
        if (same, result) == (size, value) && !matches!(op, Alu::Cmp | Alu::Test))
}

/// One `lea` for a copy and the operation on it.
fn fuse(copy: Instr, instr: Instr) -> Option<Instr> {
    let Instr::Mov(Size::Long, Operand::Reg(dst), Operand::Reg(src)) = copy else { return None };
    let sum = match instr {
        Instr::Alu(Alu::Add, Size::Long, result, addend) if result == dst.into() => match addend {
            Operand::Immediate(value) => Memory::at(src, value),
            Operand::Reg(other) if other != dst => Memory::at(src, 0).indexed(other, 1),
            _ => return None,
        },
        Instr::Shift(Shift::Shl, Size::Long, result, 1) if result == dst.into() => {
            Memory::at(src, 0).indexed(src, 1)
        }
        _ => return None,
    };
    Some(Instr::Lea(Size::Long, dst, sum))
}

fn shorten(instr: Instr, flags_live: bool) -> Instr {
    match instr {
        Instr::Mov(_, reg @ Operand::Reg(_), Operand::Immediate(0)) if !flags_live => {
            Instr::Alu(Alu::Xor, Size::Long, reg, reg)
        }
        Instr::MovAbs(reg, [a, b, c, d, 0, 0, 0, 0]) => {
            Instr::Mov(Size::Long, reg.into(), i32::from_le_bytes([a, b, c, d]).into())
        }
        Instr::Alu(Alu::Cmp, size, reg @ Operand::Reg(_), Operand::Immediate(0)) => {
            Instr::Alu(Alu::Test, size, reg, reg)
        }
        _ => instr,
    }
}
