//! The slow paths: routines that call the runtime and change no register but `$v1` and `$ra`.
//!
//! `$v1` carries the first argument and the result. The saved registers lie on the stack, where the
//! collector finds the pointers among them.

use super::Mips;
use super::finish::restore_gp;
use super::frame::ARGUMENT_HOME;
use super::instr::{Alu, Code, Global, Instr, Item, Memory};
use super::registers::{A0, A1, CALLER_SAVED, RA, SCRATCH, SP, V0};
use crate::codegen::{SlowPath, State, Symbol};
use crate::source::Span;

pub fn routine(target: &Mips, path: SlowPath) -> Code {
    let saved = CALLER_SAVED | RA.into();
    let size = ARGUMENT_HOME + 4 * saved.len().next_multiple_of(2) as i32;
    let places = || saved.iter().zip((ARGUMENT_HOME..).step_by(4).map(|at| Memory::at(SP, at)));

    let mut instrs = vec![Instr::alu(Alu::Add, SP, SP, -size)];
    instrs.extend(places().map(|(reg, place)| Instr::store(reg, place)));
    instrs.extend(match path {
        // The caller has already moved the heap pointer past its record, which gives the size.
        SlowPath::Allocate => vec![
            Instr::load(A0, State::HeapNext),
            Instr::alu(Alu::Sub, A0, A0, SCRATCH),
            Instr::store(SCRATCH, State::HeapNext),
        ],
        SlowPath::Remember => vec![Instr::Move(A0, SCRATCH), Instr::load(A1, Global::SlowArgument)],
        SlowPath::PutByte => vec![Instr::Move(A0, SCRATCH)],
        SlowPath::GetByte => vec![],
    });
    instrs.push(Instr::Call(path.callee(), 2));
    instrs.extend(restore_gp(target));
    instrs.push(Instr::Move(SCRATCH, V0));
    instrs.extend(places().map(|(reg, place)| Instr::load(reg, place)));
    instrs.extend([Instr::alu(Alu::Add, SP, SP, size), Instr::Return(false)]);

    let items = instrs.into_iter().map(|instr| Item { instr, span: Span::default() }).collect();
    Code { symbol: Symbol::SlowPath(path), items, labels: 0, tables: Vec::new() }
}
