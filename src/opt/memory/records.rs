//! Replaces a record by its fields, if the function that makes it only reads and writes those.

use crate::ir::Globals;
use crate::opt::Context;
use crate::tac::{Address, Function, Instr, Op};

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    if !function.instrs().any(|instr| matches!(instr.op, Op::New(..))) {
        return false;
    }
    let mut other_uses = function.use_counts();
    for base in function.instrs().filter_map(|instr| instr.op.address()?.base.temp()) {
        other_uses[base] -= 1;
    }
    let mut is_local = function.per_temp(false);
    for data in function.blocks.values_mut() {
        for instr in std::mem::take(&mut data.instrs) {
            match (instr.result(), &instr.op) {
                (Some(dst), Op::New(record, values)) if other_uses[dst] == 0 => {
                    is_local[dst] = true;
                    context.remark(instr.span, || "the record is kept in registers".into());
                    let fields = globals.records[*record].fields.iter().zip(values);
                    data.instrs.extend(fields.map(|(&(place, offset), &value)| {
                        Instr::effect(
                            Op::Store(Address::field(dst.into(), offset, place), value),
                            instr.span,
                        )
                    }));
                }
                _ => data.instrs.push(instr),
            }
        }
    }
    super::variables::promote(function, globals, |at| {
        at.base.temp().is_some_and(|base| is_local[base])
    })
}
