//! Numbers the temps of a huge function afresh, in the order of the code.
//!
//! After merging and the first spills, more than half of them are gone, but each would still take
//! room in every table of every round.

use crate::codegen::{Function, Instruction};
use crate::ir::Temp;
use crate::tac::Table;

/// Gives the new number of each temp that is still mentioned.
pub fn compact<I: Instruction>(function: &mut Function<I>) -> Table<Temp, Option<Temp>> {
    let old = std::mem::take(&mut function.temps);
    let mut numbers: Table<Temp, Option<Temp>> = vec![None; old.len()].into();
    for line in function.blocks.values_mut().flat_map(|data| &mut data.lines) {
        line.rename(|reg| {
            let Some(temp) = reg.temp() else { return reg };
            (*numbers[temp].get_or_insert_with(|| function.temps.push(old[temp]))).into()
        });
    }
    numbers
}
