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

    let mut in_flags = None;
    code.instrs.retain(|(instr, _)| match *instr {
        Instr::Label(label) if !named.contains(label) => false,
        _ => !repeats_comparison(instr, &mut in_flags),
    });

    // Backward, so that it is known whether the flags are still to be read. They never are at a
    // label. What is kept gathers at the end of the vector.
    let instrs = &mut code.instrs;
    let (mut left, mut kept) = (instrs.len(), instrs.len());
    let mut flags_live = false;
    while left > 0 {
        left -= 1;
        if let [.., (before, _), (instr, _)] = &instrs[..=left] {
            if retests(before, instr, instrs.get(kept).map(|after| &after.0)) {
                continue;
            }
            if !flags_live && let Some(fused) = fuse(before, instr) {
                instrs[left - 1] = (fused, instrs[left].1);
                left -= 1;
            }
        }
        let instr = &mut instrs[left].0;
        shorten(instr, flags_live);
        flags_live = match instr {
            Instr::JumpIf(..) | Instr::Set(..) | Instr::Cmov(..) => true,
            Instr::Alu(..) => false,
            _ => flags_live,
        };
        kept -= 1;
        if kept > left {
            instrs[kept] = instrs[left];
        }
    }
    instrs.drain(..kept);
}

/// Several conditional moves often ask about the same two registers. `in_flags` is the comparison
/// that still holds before the instruction, and then after it.
fn repeats_comparison(instr: &Instr, in_flags: &mut Option<(Size, Operand, Operand)>) -> bool {
    let spares = |dst| in_flags.is_some_and(|(_, a, b)| !a.mentions(dst) && !b.mentions(dst));
    match *instr {
        // A comparison with zero may be dropped later, for flags that say less.
        Instr::Alu(Alu::Cmp, size, a @ Operand::Reg(_), b) if !b.is_memory() && b != 0.into() => {
            return in_flags.replace((size, a, b)) == Some((size, a, b));
        }
        Instr::Cmov(_, _, dst, _) | Instr::Mov(_, Operand::Reg(dst), _) if spares(dst) => {}
        Instr::Mov(_, Operand::Memory(_), _) => {}
        _ => *in_flags = None,
    }
    false
}

/// Whether `test` only asks what the instruction before it has already put in the flags.
fn retests(before: &Instr, test: &Instr, reader: Option<&Instr>) -> bool {
    let Instr::Alu(Alu::Cmp, size, value, Operand::Immediate(0)) = *test else { return false };
    let Some(Instr::JumpIf(RelOp::Eq | RelOp::Ne, _)) = reader else { return false };
    matches!(*before, Instr::Alu(op, same, result, _)
        if (same, result) == (size, value) && !matches!(op, Alu::Cmp | Alu::Test))
}

/// One `lea` for a copy and the operation on it.
fn fuse(copy: &Instr, instr: &Instr) -> Option<Instr> {
    let Instr::Mov(Size::Long, Operand::Reg(dst), Operand::Reg(src)) = *copy else { return None };
    let sum = match *instr {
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

fn shorten(instr: &mut Instr, flags_live: bool) {
    *instr = match *instr {
        Instr::Mov(_, reg @ Operand::Reg(_), Operand::Immediate(0)) if !flags_live => {
            Instr::Alu(Alu::Xor, Size::Long, reg, reg)
        }
        Instr::MovAbs(reg, [a, b, c, d, 0, 0, 0, 0]) => {
            Instr::Mov(Size::Long, reg.into(), i32::from_le_bytes([a, b, c, d]).into())
        }
        Instr::Alu(Alu::Cmp, size, reg @ Operand::Reg(_), Operand::Immediate(0)) => {
            Instr::Alu(Alu::Test, size, reg, reg)
        }
        _ => return,
    };
}
