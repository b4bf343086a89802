//! The registers and their jobs, which are those of the o32 convention.

use crate::codegen::{Reg, RegSet, Registers};

const fn r(number: u8) -> Reg {
    Reg::machine(number)
}

pub const ZERO: Reg = r(0);
pub const V0: Reg = r(2);
/// `$v1` is kept from the allocator, for the short sequences that are made after it has run. The
/// register meant for that, `$at`, belongs to the simulators.
pub const SCRATCH: Reg = r(3);
pub const A0: Reg = r(4);
pub const A1: Reg = r(5);
pub const A2: Reg = r(6);
pub const A3: Reg = r(7);
pub const GP: Reg = r(28);
pub const SP: Reg = r(29);
pub const RA: Reg = r(31);
/// The numbers of `$k0` and `$k1`, which are the kernel's, stand for both registers that
/// multiplication and division write, and for all of memory.
pub const HI_LO: Reg = r(26);
pub const MEMORY: Reg = r(27);

/// `$a0-$a3`. Optimised Tiger functions go on to `$t0-$t3`.
pub const ARGUMENTS: [Reg; 8] = [A0, A1, A2, A3, r(8), r(9), r(10), r(11)];

/// `$t0-$t9`, `$a3-$a0` and `$v0`, then `$s0-$s7` and `$fp`: every frame has a fixed size, so
/// `$sp` is enough to reach it.
#[rustfmt::skip]
const GENERAL: [Reg; 24] = [
    r(8), r(9), r(10), r(11), r(12), r(13), r(14), r(15), r(24), r(25), A3, A2, A1, A0, V0,
    r(16), r(17), r(18), r(19), r(20), r(21), r(22), r(23), r(30),
];

pub const CALLER_SAVED: RegSet = RegSet::of(GENERAL.split_at(15).0);
pub const CALLEE_SAVED: RegSet = RegSet::of(GENERAL.split_at(15).1);

#[rustfmt::skip]
pub const REGISTERS: Registers = Registers {
    general: &GENERAL,
    vector: &[],
    callee_saved: CALLEE_SAVED,
    names: &[
        "$zero", "$at", "$v0", "$v1", "$a0", "$a1", "$a2", "$a3",
        "$t0", "$t1", "$t2", "$t3", "$t4", "$t5", "$t6", "$t7",
        "$s0", "$s1", "$s2", "$s3", "$s4", "$s5", "$s6", "$s7",
        "$t8", "$t9", "hi/lo", "memory", "$gp", "$sp", "$fp", "$ra",
    ],
};
