//! Finishes a colouring without another round, when spilling has added only temps that live for a
//! few instructions. Each takes a register that is free just there.
//!
//! In a huge function, where a round is dear, a temp that finds none *borrows* one: its value waits
//! in a slot meanwhile.

use super::{Colouring, LiveSet, Liveness, Palette};
use crate::codegen::{Function, Instruction, Reg, RegSet};
use crate::ir::{Kind, Temp};
use crate::tac::{Block, Table};

/// A register that is borrowed from just before one instruction to just after another.
struct Loan {
    block: Block,
    first: usize,
    last: usize,
    reg: Reg,
    kind: Kind,
}

/// Colours the temps that are newer than the colouring and the liveness, if it can.
pub fn patch<I: Instruction>(
    function: &mut Function<I>,
    liveness: &Liveness,
    palette: &Palette,
    mut colours: Colouring,
    may_borrow: bool,
) -> Option<Colouring> {
    let oldest_new = colours.next_key();
    colours.extend(function.temps.keys().skip(colours.len()).map(|_| None));
    let colours_of = |colours: &Colouring, temps: &[Temp]| -> RegSet {
        temps.iter().filter_map(|&temp| colours[temp]).collect()
    };
    let mut firsts: Table<Temp, Option<usize>> = vec![None; function.temps.len()].into();
    let (mut live, mut loans) = (LiveSet::new(function.temps.len()), Vec::new());
    for (block, data) in function.blocks.iter() {
        let mut has_new = false;
        for (position, line) in data.lines.iter().enumerate() {
            for &temp in line.temps().iter().filter(|&&temp| temp >= oldest_new) {
                firsts[temp].get_or_insert(position);
                has_new = true;
            }
        }
        if !has_new {
            continue;
        }
        live.reset(&liveness.live_out[block]);
        // The registers of new temps whose ranges may reach back to here, with where each starts.
        let mut open = Vec::<(usize, Reg)>::new();
        for (last, line) in data.lines.iter().enumerate().rev() {
            for &temp in line.temps() {
                let Some(first) = firsts[temp].take() else { continue };
                open.retain(|&(first, _)| first <= last);
                let mut named: RegSet = open.iter().map(|&(_, reg)| reg).collect();
                for line in &data.lines[first..=last] {
                    named |= line.machine().uses | line.machine().defs;
                    named |= colours_of(&colours, line.temps());
                }
                let held = live.machine | colours_of(&colours, live.temps());
                let kind = function.temps[temp].kind;
                let unnamed = palette.class(kind) - named;
                let reg = palette.best(unnamed - held).or_else(|| {
                    let reg = palette.best(unnamed).filter(|_| may_borrow && last < data.end())?;
                    let kind = if kind == Kind::Vector { kind } else { Kind::Pointer };
                    loans.push(Loan { block, first, last, reg, kind });
                    Some(reg)
                })?;
                colours[temp] = Some(reg);
                open.push((first, reg));
            }
            live.step_back(line);
        }
    }
    for loans in loans.chunk_by(|a, b| a.block == b.block) {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for &Loan { first, last, reg, kind, .. } in loans {
            let slot = function.slots.push(kind).into();
            before.push((first, I::copy(kind, slot, reg)));
            after.push((last, I::copy(kind, reg, slot)));
        }
        function.blocks[loans[0].block].surround(&before, &after);
    }
    Some(colours)
}
