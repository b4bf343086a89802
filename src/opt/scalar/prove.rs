//! Removes checks that cannot fail and branches that go one way, by the ranges of values.
//!
//! Also finds constants, and divisions that need not mind the sign. As it goes, it gathers the
//! range of every variable, field, element, parameter and result, which its next run starts from.

use std::sync::Mutex;

use crate::ir::{
    BinOp, Callee, ELEMENTS_OFFSET, FuncId, Globals, Kind, Place, RelOp, Runtime, Temp,
};
use crate::opt::analysis::{Knowledge, Range, Slot, Summary, Visitor, walk};
use crate::opt::{Context, each_function};
use crate::tac::{Address, Block, Condition, Exit, ExitKind, Function, Op, Operand, Program};

pub fn run(program: &mut Program, context: &mut Context) {
    let Program { globals, functions } = program;
    let next = Mutex::new(Summary::default());
    each_function(functions, |function| {
        let findings: Findings = walk(function, globals, &context.summary);
        let mut next = next.lock().expect("a union does not panic");
        findings.flows.iter().for_each(|&(slot, range)| next.admit(slot, range));
        drop(next);
        function.is_tidy &= !findings.apply(function);
    });
    context.summary = next.into_inner().expect("a union does not panic");
}

/// The same for one function, with no new facts for the others.
pub fn run_within(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    walk::<Findings>(function, globals, &context.summary).apply(function)
}

#[derive(Default)]
struct Findings {
    constants: Vec<(Temp, i32)>,
    /// New operations for instructions; `None` deletes one.
    rewrites: Vec<(Block, usize, Option<Op>)>,
    branches: Vec<(Block, bool)>,
    flows: Vec<(Slot, Range)>,
}

impl Visitor for Findings {
    fn instr(&mut self, known: &Knowledge, block: Block, index: usize) {
        let op = &known.function.blocks[block].instrs[index].op;
        match *op {
            Op::Check(_, condition) if known.proves(condition) => {
                self.rewrites.push((block, index, None))
            }
            _ => self.rewrites.extend(cheaper(known, op).map(|op| (block, index, Some(op)))),
        }
        match *op {
            Op::Store(address, value) => self.flow(known, value, Slot::Place(address.place)),
            // An empty array often stands in for rows that are yet to be made.
            Op::Call(Callee::Runtime(Runtime::NewArray(place)), ref args)
                if args[0] != 0.into() =>
            {
                self.flow(known, args[1], Slot::Place(place));
            }
            Op::Call(Callee::Function(id), ref args) => self.arguments(known, id, args),
            Op::New(record, ref values) => {
                for (&(place, _), &value) in known.globals.records[record].fields.iter().zip(values)
                {
                    self.flow(known, value, Slot::Place(place));
                }
            }
            _ => {}
        }
    }

    fn defined(&mut self, known: &Knowledge, temp: Temp) {
        if known.function.temps[temp].kind == Kind::Int {
            self.constants.extend(known.range(temp.into()).constant().map(|value| (temp, value)));
        }
    }

    fn exit(&mut self, known: &Knowledge, block: Block) {
        match known.function.blocks[block].exit.kind {
            ExitKind::Branch(test) => {
                self.branches.extend(known.decides(test).map(|way| (block, way)))
            }
            ExitKind::Return(Some(value)) => {
                self.flow(known, value, Slot::Result(known.function.id))
            }
            _ => {}
        }
    }
}

fn cheaper(known: &Knowledge, op: &Op) -> Option<Op> {
    let is_natural = |operand| known.range(operand).low >= 0;
    let at_most = |a, b| known.proves(Condition::new(a, RelOp::Le, b));
    Some(match *op {
        Op::Binary(BinOp::Div, a, b) if is_natural(a) && is_natural(b) => {
            Op::Binary(BinOp::UDiv, a, b)
        }
        Op::Binary(op @ (BinOp::Min | BinOp::Max), a, b) if at_most(a, b) || at_most(b, a) => {
            Op::Copy(if at_most(a, b) == (op == BinOp::Min) { a } else { b })
        }
        Op::Select(test, yes, no) if known.function.kind(test.a) != Kind::Vector => {
            Op::Copy(if known.decides(test)? { yes } else { no })
        }
        Op::Call(Callee::Runtime(function), ref args) => match (function, &args[..]) {
            (Runtime::Print, &[string]) => match known.definitions.op(known.function, string)? {
                Op::Call(Callee::Runtime(Runtime::Chr), code) if is_natural(code[0]) => {
                    Op::runtime(Runtime::PutByte, code)
                }
                _ => return None,
            },
            (Runtime::Ord, &[string]) if known.range(string).low > 0 => {
                Op::Load(Address::field(string, ELEMENTS_OFFSET, Place::BYTES))
            }
            // There is one copy of each string under two bytes.
            (Runtime::StringEqual, &[a, b]) if known.range(a).high.min(known.range(b).high) < 2 => {
                Op::truth(Condition::new(a, RelOp::Eq, b))
            }
            _ => return None,
        },
        _ => return None,
    })
}

impl Findings {
    fn arguments(&mut self, known: &Knowledge, callee: FuncId, args: &[Operand]) {
        for (index, &arg) in args.iter().enumerate() {
            let function = known.function;
            if callee != function.id || arg != function.params[index].into() {
                self.flow(known, arg, Slot::Param(callee, index as u32));
            }
        }
    }

    fn flow(&mut self, known: &Knowledge, value: Operand, slot: Slot) {
        // What comes out of a slot and goes back in adds nothing to it.
        if known.definitions.op(known.function, value).and_then(Slot::read_by) != Some(slot) {
            self.flows.push((slot, known.range(value)));
        }
    }

    fn apply(self, function: &mut Function) -> bool {
        let Self { constants, rewrites, branches, .. } = self;
        let changed = !(constants.is_empty() && rewrites.is_empty() && branches.is_empty());
        let mut thinned: Vec<Block> = Vec::new();
        for (block, index, op) in rewrites {
            thinned.extend(op.is_none().then_some(block));
            function.blocks[block].instrs[index].op = op.unwrap_or(Op::Copy(Operand::Const(0)));
        }
        thinned.dedup();
        for block in thinned {
            let instrs = &mut function.blocks[block].instrs;
            instrs.retain(|instr| instr.dst.is_some() || !matches!(instr.op, Op::Copy(_)));
        }
        if !constants.is_empty() {
            let mut values = function.per_temp(None);
            constants
                .into_iter()
                .for_each(|(temp, value)| values[temp] = Some(Operand::Const(value)));
            function.substitute(&values);
        }
        for &(block, holds) in &branches {
            let exit = &mut function.blocks[block].exit;
            *exit = Exit::jump(exit.edges.swap_remove((!holds).into()), exit.span);
        }
        if !branches.is_empty() {
            function.reorder();
        }
        changed
    }
}
