//! Says, for `--remarks`, which checks are still in the code and what stopped their proof.

use crate::ir::{Fault, Globals};
use crate::opt::Context;
use crate::opt::analysis::{Knowledge, Visitor, walk};
use crate::tac::{Block, Function, Loops, Op, frequencies};

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    if context.options.remarks {
        let Reasons(reasons) = walk(function, globals, &context.summary);
        let guesses = frequencies(function, &Loops::new(function, &function.predecessors()));
        for (block, index, reason) in reasons {
            let instr = &function.blocks[block].instrs[index];
            let Op::Check(fault, _) = instr.op else { continue };
            context.remark(instr.span, || match guesses[block] {
                (_, true) => format!("the {} check remains off the fast path only", fault.name()),
                _ => format!("the {} check remains: {reason}", fault.name()),
            });
        }
    }
    false
}

#[derive(Default)]
struct Reasons(Vec<(Block, usize, String)>);

impl Visitor for Reasons {
    fn instr(&mut self, known: &Knowledge, block: Block, index: usize) {
        let Op::Check(fault, test) = known.function.blocks[block].instrs[index].op else { return };
        let (a, b) = (known.range(test.a), known.range(test.b));
        let reason = match fault {
            Fault::Nil => "the record may be nil".into(),
            Fault::Division => "the divisor may be 0".into(),
            Fault::Index | Fault::Substring => format!("the index is {a}, and the length {b}"),
            Fault::Size => format!("the size is {a}"),
            Fault::Chr => format!("the code is {a}"),
            Fault::Stack | Fault::Interrupt => "the recursion is not known to end".into(),
        };
        self.0.push((block, index, reason));
    }
}
