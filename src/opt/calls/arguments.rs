//! Drops the parameters that a function never uses, or only passes on to others that it drops.
//! That takes most static links, and the arguments that `prove` found to be constant.

use cranelift_entity::EntityRef;

use crate::ir::{Callee, FuncId};
use crate::opt::Context;
use crate::opt::analysis::Slot;
use crate::support::{Groups, id};
use crate::tac::{Op, Operand, Program, Table};

id!(
    /// A parameter, numbered across the whole program.
    Param, "param"
);

pub fn run(program: &mut Program, context: &mut Context) {
    let mut count = 0;
    let counts = program.functions.iter().map(|function| function.params.len());
    let first: Table<FuncId, usize> = counts.map(|own| (count, count += own).0).collect();
    let needed = needed(program, &first, count);
    let is_kept = |id: FuncId| (first[id]..).map(|param| needed[param]);
    for function in &mut program.functions {
        let id = function.id;
        for instr in function.blocks.values_mut().flat_map(|data| &mut data.instrs) {
            if let Op::Call(Callee::Function(callee), args) = &mut instr.op {
                let mut kept = is_kept(*callee);
                args.retain(|arg| {
                    let is_kept = kept.next() == Some(true);
                    function.is_tidy &= is_kept || arg.temp().is_none();
                    is_kept
                });
            }
        }
        let old = std::mem::take(&mut function.params);
        for (index, (param, is_kept)) in old.into_iter().zip(is_kept(id)).enumerate() {
            let range = context.summary.take(Slot::Param(id, index as u32));
            if is_kept {
                let slot = Slot::Param(id, function.params.len() as u32);
                range.into_iter().for_each(|range| context.summary.admit(slot, range));
                function.params.push(param);
            } else if index == 0 {
                program.globals.signatures[id].parent = None;
            }
        }
    }
}

fn needed(program: &Program, first: &Table<FuncId, usize>, count: usize) -> Vec<bool> {
    let (mut work, mut passed_from) = (Vec::new(), Vec::new());
    for function in &program.functions {
        let mut params = function.per_temp(None);
        for (index, &temp) in function.params.iter().enumerate() {
            params[temp] = Some(Param::new(first[function.id] + index));
        }
        let param = |operand: Operand| params[operand.temp()?];
        for data in function.blocks.values() {
            for instr in &data.instrs {
                match instr.op.call() {
                    Some((callee, args)) => passed_from.extend(
                        (first[callee]..)
                            .zip(args)
                            .filter_map(|(to, &arg)| Some((Param::new(to), param(arg)?))),
                    ),
                    None => instr.op.operands(|operand| work.extend(param(operand))),
                }
            }
            data.exit.operands(|operand| work.extend(param(operand)));
        }
    }
    let passed_from = Groups::new(count, passed_from);
    let mut needed = vec![false; count];
    while let Some(param) = work.pop() {
        if !std::mem::replace(&mut needed[param.index()], true) {
            work.extend(&passed_from[param]);
        }
    }
    needed
}
