//! What munch produces and the allocator rewrites: real instructions, and pseudo-instructions that
//! stand for control flow and for sequences with a rare path.

use super::frame::{ARGUMENTS, CALLER_SAVED, RESULT, VECTORS};
use super::instr::*;
use crate::codegen::{Fixed, Instruction, Reg, RegSet, Role, Slot, Symbol};
use crate::ir::{Fault, FrameId, FuncId, Kind, RelOp};
use crate::tac::Table;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abstract {
    Real(Instr),
    /// A move that coalescing may remove.
    Copy(Kind, Operand, Operand),
    /// Reports the fault, with these operands, unless the comparison holds.
    Check(Fault, RelOp, Size, Operand, Operand),
    /// `idivl`, but for a divisor of -1, which could trap.
    Divide(Operand),
    Allocate {
        object: Reg,
        size: i32,
    },
    /// The write barrier for a store to this slot, whose base is the object.
    Barrier(Memory),
    PutByte {
        byte: Operand,
        scratch: Reg,
    },
    GetByte {
        byte: Reg,
        scratch: Reg,
    },
    Call {
        callee: Symbol,
        arguments: u8,
    },

    /// To the first successor if the last comparison came out so, else to the second.
    Branch(RelOp),
    /// By the block's table.
    Switch {
        value: Reg,
        scratch: Reg,
    },
    Return {
        value: bool,
    },
    TailCall {
        callee: FuncId,
        arguments: u8,
    },
}

/// One of an instruction's operands, as it is stored.
pub enum Part<'a> {
    Reg(&'a mut Reg),
    /// The flag says that it may be in memory, if no other operand is.
    Operand(&'a mut Operand, bool),
    Memory(&'a mut Memory),
}

impl Instr {
    /// Visits each operand. Registers in an address are only read, whatever the operand's role.
    #[inline]
    pub fn parts(&mut self, mut visit: impl FnMut(Part, Role)) {
        use Part::{Memory as M, Operand as O, Reg as R};
        use Role::{Def, Modify, Use};
        macro_rules! parts {
            ($($role:ident $part:expr),*) => {{ $(visit($part, $role);)* }};
        }
        match self {
            Self::Mov(size, dst, src) => {
                let fits = *size != Size::Byte && !dst.is_memory() && !src.is_memory();
                parts!(Use O(src, fits), Def O(dst, fits));
            }
            Self::MovAbs(dst, _) | Self::Pop(dst) => parts!(Def R(dst)),
            Self::ZeroExtend(dst, src) | Self::SignExtend(dst, src) => {
                parts!(Use O(src, true), Def R(dst))
            }
            Self::Lea(_, dst, address) => parts!(Use M(address), Def R(dst)),
            Self::Alu(op, _, dst, src) => {
                let fits = !dst.is_memory() && !src.is_memory();
                visit(O(src, fits && *op != Alu::Test), Use);
                visit(O(dst, fits), if matches!(op, Alu::Cmp | Alu::Test) { Use } else { Modify });
            }
            // A 64-bit product may be of an int, whose slot has no upper half.
            Self::Mul(size, dst, src) => parts!(Use O(src, *size == Size::Long), Modify R(dst)),
            Self::MulImmediate(size, dst, src, _) => {
                parts!(Use O(src, *size == Size::Long), Def R(dst))
            }
            Self::Neg(dst) | Self::Shift(_, _, dst, _) => parts!(Modify O(dst, true)),
            Self::Idiv(src) | Self::Div(src) => parts!(Use O(src, true)),
            Self::Set(_, dst) => parts!(Modify R(dst)),
            Self::Cmov(_, _, dst, src) => parts!(Use O(src, true), Modify R(dst)),
            Self::Push(src) => parts!(Use O(src, false)),
            Self::JumpThrough(address) => parts!(Use M(address)),
            Self::VectorMov(dst, src) => parts!(Use O(src, false), Def O(dst, false)),
            Self::Packed(_, dst, a, b) => parts!(Use R(a), Use O(b, true), Def R(dst)),
            Self::Blend(dst, no, yes, mask) => {
                parts!(Use R(no), Use R(yes), Use R(mask), Def R(dst))
            }
            Self::BlendOdd(dst, even, odd) => parts!(Use R(even), Use R(odd), Def R(dst)),
            Self::PackedImmediate(_, dst, src, _)
            | Self::ToVector(_, dst, src)
            | Self::UpperHalf(dst, src) => parts!(Use R(src), Def R(dst)),
            Self::FromVector(_, dst, src) => parts!(Use R(src), Def O(dst, false)),
            Self::Broadcast(dst, src) | Self::WidenBytes(dst, src) => {
                parts!(Use O(src, false), Def R(dst))
            }
            Self::Label(_) | Self::Align(_) | Self::Depth(_) | Self::Cltd | Self::ZeroUpper => {}
            Self::Jump(_) | Self::JumpIf(..) | Self::JumpTo(_) => {}
            Self::Call(_) | Self::Ret | Self::Trap => {}
        }
    }
}

impl Abstract {
    #[inline]
    pub fn parts(&mut self, mut visit: impl FnMut(Part, Role)) {
        match self {
            Self::Real(instr) => instr.parts(visit),
            Self::Copy(_, dst, src) => {
                visit(Part::Operand(src, true), Role::Use);
                visit(Part::Operand(dst, true), Role::Def);
            }
            Self::Check(.., a, b) => {
                let fits = !a.is_memory() && !b.is_memory();
                visit(Part::Operand(a, fits), Role::Use);
                visit(Part::Operand(b, fits), Role::Use);
            }
            Self::Divide(divisor) => visit(Part::Operand(divisor, true), Role::Use),
            Self::Allocate { object, .. } => visit(Part::Reg(object), Role::Def),
            Self::Barrier(slot) => visit(Part::Memory(slot), Role::Use),
            Self::PutByte { byte, scratch } => {
                visit(Part::Operand(byte, false), Role::Use);
                visit(Part::Reg(scratch), Role::EarlyDef);
            }
            Self::GetByte { byte, scratch } => {
                visit(Part::Reg(scratch), Role::Def);
                visit(Part::Reg(byte), Role::Def);
            }
            Self::Switch { value, scratch } => {
                visit(Part::Reg(value), Role::Use);
                visit(Part::Reg(scratch), Role::EarlyDef);
            }
            Self::Call { .. } | Self::Branch(_) | Self::Return { .. } | Self::TailCall { .. } => {}
        }
    }

    /// Whether it touches more than the four bytes of an int's slot.
    pub fn overruns_slot(self, slots: &Table<Slot, Kind>) -> bool {
        use Instr::{Alu, Cmov, Mov, Mul, MulImmediate, Shift};
        let is_wide = match self {
            Self::Copy(kind, ..) => kind != Kind::Int,
            Self::Check(_, _, size, ..)
            | Self::Real(
                Mov(size, ..)
                | Mul(size, ..)
                | MulImmediate(size, ..)
                | Alu(_, size, ..)
                | Shift(_, size, ..)
                | Cmov(_, size, ..),
            ) => size == Size::Quad,
            _ => false,
        };
        let mut has_int_slot = false;
        self.regs(|reg, _| has_int_slot |= reg.slot().is_some_and(|slot| slots[slot] == Kind::Int));
        is_wide && has_int_slot
    }

    /// The frame object that it names.
    pub fn frame(mut self) -> Option<FrameId> {
        let mut frame = None;
        self.parts(|part, _| {
            if let Part::Memory(memory) | Part::Operand(Operand::Memory(memory), _) = part
                && let Base::Frame(id) = memory.base
            {
                frame = Some(id);
            }
        });
        frame
    }
}

impl From<Instr> for Abstract {
    fn from(instr: Instr) -> Self {
        Self::Real(instr)
    }
}

impl Instruction for Abstract {
    #[inline]
    fn regs_mut(&mut self, mut visit: impl FnMut(&mut Reg, Role, bool)) {
        self.parts(
            #[inline(always)]
            |part, role| match part {
                Part::Reg(reg) => visit(reg, role, false),
                Part::Operand(Operand::Reg(reg), may_be_slot) => visit(reg, role, may_be_slot),
                Part::Operand(Operand::Immediate(_), _) => {}
                Part::Memory(memory) | Part::Operand(Operand::Memory(memory), _) => {
                    if let Base::Reg(base) = &mut memory.base {
                        visit(base, Role::Use, false);
                    }
                    if let Some(index) = &mut memory.index {
                        visit(index, Role::Use, false);
                    }
                }
            },
        );
    }

    #[inline]
    fn fixed(&self) -> Fixed {
        const DIVIDEND: RegSet = RegSet::of(&[RAX, RDX]);
        let passed = |count: u8| ARGUMENTS[..count.into()].iter().copied().collect();
        let (uses, defs) = match *self {
            Self::Real(Instr::Cltd) => (RAX.into(), RDX.into()),
            Self::Real(Instr::Idiv(_) | Instr::Div(_)) | Self::Divide(_) => (DIVIDEND, DIVIDEND),
            Self::Call { arguments, .. } => (passed(arguments), CALLER_SAVED | VECTORS),
            Self::TailCall { arguments, .. } => (passed(arguments), RegSet::EMPTY),
            Self::Return { value: true } => (RESULT.into(), RegSet::EMPTY),
            Self::Real(Instr::ZeroUpper)
            | Self::Allocate { .. }
            | Self::Barrier(_)
            | Self::PutByte { .. }
            | Self::GetByte { .. } => (RegSet::EMPTY, VECTORS),
            _ => return Fixed::default(),
        };
        Fixed { uses, defs }
    }

    fn copy(kind: Kind, dst: Reg, src: Reg) -> Self {
        Self::Copy(kind, dst.into(), src.into())
    }

    #[inline]
    fn as_copy(&self) -> Option<(Reg, Reg)> {
        match *self {
            Self::Copy(_, Operand::Reg(dst), Operand::Reg(src)) => Some((dst, src)),
            _ => None,
        }
    }

    fn is_constant(&self) -> bool {
        match *self {
            Self::Real(
                Instr::Mov(_, Operand::Reg(_), Operand::Immediate(_)) | Instr::MovAbs(..),
            ) => true,
            Self::Real(Instr::Lea(_, _, Memory { base, index: None, .. })) => {
                !matches!(base, Base::Reg(_))
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_wide_access_overruns_the_slot_of_an_int() {
        let mut slots = Table::<Slot, Kind>::new();
        let [int, pointer] = [Kind::Int, Kind::Pointer].map(|kind| Reg::from(slots.push(kind)));
        let overruns = |kind, slot| Abstract::copy(kind, slot, RAX).overruns_slot(&slots);
        assert!(overruns(Kind::Pointer, int));
        assert!(!overruns(Kind::Int, int) && !overruns(Kind::Pointer, pointer));
        let shift = Instr::Shift(Shift::Shr, Size::Quad, int.into(), 32);
        assert!(Abstract::Real(shift).overruns_slot(&slots));
    }
}
