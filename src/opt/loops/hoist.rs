//! Moves what is the same on every trip to the loop's preheader (section 18.2).
//!
//! An instruction that could fail, fault or never end moves only if it is the first such in the
//! loop, so that the program fails in the same way and after the same output.

use super::shape::Nest;
use crate::ir::{Callee, Globals};
use crate::opt::Context;
use crate::opt::analysis::{Effects, NonNil};
use crate::tac::{Block, Function, Op};

/// Nothing moves out through more loops than this, which keeps deep nests linear.
const MOST_HEIGHT: u32 = 4;

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    let Some(nest) = Nest::prepare(function) else { return false };
    let (flow, effects) = (&nest.flow, &context.effects);
    let loop_effects = Effects::of_loops(&effects.of_blocks(function), flow);
    let non_nil = NonNil::new(function, flow, &context.summary);
    let mut homes = function.per_temp(Block::ENTRY);
    for (block, data) in function.blocks.iter() {
        data.definitions().for_each(|temp| homes[temp] = block);
    }
    let (mut hoisted, mut changed) = (Vec::new(), false);
    for &shape in nest.shapes.iter().filter(|&&shape| nest.height(shape) <= MOST_HEIGHT) {
        let preheader = shape.entry.from;
        for &block in nest.blocks(shape) {
            let is_rare = nest.frequency[block] < nest.frequency[preheader] / 2.0;
            if is_rare || flow.loops.around(block) != Some(shape.id) {
                continue;
            }
            let mut is_first = block == shape.header;
            let instrs = &mut function.blocks[block].instrs;
            hoisted.extend(instrs.extract_if(.., |instr| {
                let effect = effects.of(&instr.op);
                let mut moves =
                    effect.is_repeatable() && !effect.reads.meets(loop_effects[shape.id].writes);
                instr.op.operands(|operand| {
                    moves &= operand
                        .temp()
                        .is_none_or(|temp| !flow.loops.contains(shape.id, homes[temp]));
                });
                moves =
                    moves && (is_first || non_nil.is_harmless(&instr.op, preheader, globals, flow));
                if moves {
                    instr.result().into_iter().for_each(|dst| homes[dst] = preheader);
                } else {
                    is_first &= !effect.talks
                        && !matches!(instr.op, Op::Check(..) | Op::Call(Callee::Function(_), _));
                }
                moves
            }));
        }
        changed |= !hoisted.is_empty();
        function.blocks[preheader].instrs.append(&mut hoisted);
    }
    changed
}
