//! Routines that call the runtime and leave every general register as it was, so that inline
//! allocation, barriers, input and output cost the allocator nothing.
//!
//! The caller pushes the arguments, or one word if there are none, and pops as many. The result
//! replaces the last word pushed. The saved registers are on the stack for the collector to see.

use super::frame::{ARGUMENTS, CALLER_SAVED, HEAP, state};
use super::instr::*;
use crate::codegen::{Reg, SlowPath, State, Symbol};
use crate::source::Span;

use Size::{Long, Quad};

pub fn routine(path: SlowPath, heap_in_register: bool) -> Code {
    let saved: Vec<Reg> = CALLER_SAVED.iter().collect();
    let depth = 8 * saved.len() as i32;
    let pushed = |words_ago: i32| Operand::from(Memory::at(RSP, depth + 8 + 8 * words_ago));
    let argument = |position: usize, words_ago| {
        Instr::Mov(Quad, ARGUMENTS[position].into(), pushed(words_ago))
    };
    let (call, result) = (Instr::Call(path.callee()), Instr::Mov(Quad, pushed(0), RAX.into()));
    let body = match path {
        // The inline code has already added the size to the heap register.
        SlowPath::Allocate if heap_in_register => vec![
            argument(0, 0),
            Instr::Alu(Alu::Sub, Quad, HEAP.into(), ARGUMENTS[0].into()),
            Instr::Mov(Quad, state(State::HeapNext), HEAP.into()),
            call,
            Instr::Mov(Quad, HEAP.into(), state(State::HeapNext)),
            result,
        ],
        SlowPath::Allocate => vec![argument(0, 0), call, result],
        SlowPath::Remember => vec![argument(0, 1), argument(1, 0), call],
        SlowPath::PutByte => vec![argument(0, 0), call],
        SlowPath::GetByte => vec![call, Instr::Mov(Long, RAX.into(), RAX.into()), result],
    };
    let instrs = (saved.iter().map(|&reg| Instr::Push(reg.into())))
        .chain([Instr::Depth(depth)])
        .chain(body)
        .chain(saved.iter().rev().map(|&reg| Instr::Pop(reg)))
        .chain([Instr::Depth(0), Instr::Ret]);
    let instrs = instrs.map(|instr| (instr, Span::default())).collect();
    Code { symbol: Symbol::SlowPath(path), instrs, labels: 0, tables: Vec::new() }
}
