//! From allocated instructions to finished code: adds the frame, expands pseudo-instructions, and
//! puts what rarely runs after the function's end.

use rustc_hash::FxHashMap;

use super::frame::Frame;
use super::instr::{
    Address, Alu, Base, Code, Global, Half, Instr, Item, Label, Memory, Operand, Pseudo, Test, fits,
};
use super::registers::{A0, A1, A2, A3, GP, RA, SCRATCH, SP, ZERO};
use super::{Mips, Platform};
use crate::codegen::{Framing, Function, Reg, SlowPath, State, Symbol, WATCHED};
use crate::ir::{Fault, RelOp, Width};
use crate::source::{Position, Span};
use crate::tac::Block;

/// The largest frame that cannot step over Linux's guard pages.
const GUARDED_FRAME: i32 = 64 << 10;
/// The largest frame that fits in the margin which the SPIM runtime keeps below its stack limit.
const MARGINAL_FRAME: i32 = 1 << 10;

struct Finisher<'a> {
    target: &'a Mips<'a>,
    function: &'a Function<Instr>,
    frame: Frame,
    /// The blocks that run with the frame built.
    framing: Framing,
    block: Block,
    code: Code,
    /// What goes after the function's end.
    cold: Vec<Item>,
    span: Span,
    /// Checks that report the same thing share the code that does so.
    reports: FxHashMap<(Fault, u32, [Operand; 2]), Label>,
}

pub fn finish(target: &Mips, function: &Function<Instr>) -> Code {
    let symbol = Symbol::Function(function.id);
    let labels = function.blocks.len() as u32;
    let frame = Frame::new(function);
    let framing = match target.options.optimise && frame.size > 0 {
        true => Framing::where_needed(function, frame.saved, |instr| instr.frame().is_some()),
        false => Framing::throughout(function),
    };
    let mut finisher = Finisher {
        target,
        function,
        frame,
        framing,
        block: Block::ENTRY,
        code: Code { symbol, items: Vec::new(), labels, tables: Vec::new() },
        cold: Vec::new(),
        span: Span::at(target.globals.signatures[function.id].span.start),
        reports: FxHashMap::default(),
    };

    for (position, &block) in function.order.iter().enumerate() {
        let next = function.order.get(position + 1).copied();
        finisher.block(block, next);
    }
    let Finisher { mut code, cold, .. } = finisher;
    code.items.extend(cold);
    drop_unused_labels(&mut code);
    code
}

fn drop_unused_labels(code: &mut Code) {
    let mut used = vec![false; code.labels as usize];
    let jumps = code.items.iter().filter_map(|item| match item.instr {
        Instr::Branch(_, label, _) | Instr::Jump(label, _) => Some(label),
        _ => None,
    });
    for label in jumps.chain(code.tables.iter().flat_map(|table| table.1.iter().copied())) {
        used[label.as_u32() as usize] = true;
    }
    code.items.retain(|item| !matches!(item.instr, Instr::Label(l) if !used[l.as_u32() as usize]));
}

impl Finisher<'_> {
    fn emit(&mut self, instr: Instr) {
        self.code.items.push(Item { instr, span: self.span });
    }

    fn new_label(&mut self) -> Label {
        self.code.labels += 1;
        Label::from_u32(self.code.labels - 1)
    }

    fn branch(&mut self, test: Test, to: Label) {
        self.emit(Instr::Branch(test, to, false));
    }

    /// Puts what `body` emits after the function's end, and gives its label.
    fn aside(&mut self, body: impl FnOnce(&mut Self)) -> Label {
        let (label, outer) = (self.new_label(), std::mem::take(&mut self.code.items));
        self.emit(Instr::Label(label));
        body(self);
        self.cold.extend(std::mem::replace(&mut self.code.items, outer));
        label
    }

    fn go_to(&mut self, to: Block, next: Option<Block>) {
        if self.framing.is_built_between(self.block, to) {
            self.prologue();
        }
        if Some(to) != next {
            self.emit(Instr::Jump(Label::of(to), false));
        }
    }

    /// What a branch from this block to another should name.
    fn way_to(&mut self, to: Block) -> Label {
        if self.framing.is_built_between(self.block, to) {
            self.aside(|cold| cold.go_to(to, None))
        } else {
            Label::of(to)
        }
    }

    fn block(&mut self, block: Block, next: Option<Block>) {
        let data = &self.function.blocks[block];
        self.block = block;
        self.emit(Instr::Label(Label::of(block)));
        if self.framing.is_built_at_start_of(block) {
            self.prologue();
        }
        for line in &data.lines {
            self.span = line.span;
            match *line.instr() {
                Instr::Pseudo(Pseudo::Fork(test)) => {
                    let (negate, taken, other) = self.function.fork(block, next);
                    let taken = self.way_to(taken);
                    self.branch(if negate { test.negated() } else { test }, taken);
                    self.go_to(other, next);
                }
                Instr::Pseudo(Pseudo::Switch { inside, entry }) => {
                    let edges = &self.function.tables[&block];
                    let ways: Vec<Label> =
                        data.successors.iter().map(|&to| self.way_to(to)).collect();
                    let table = edges.iter().map(|&edge| ways[edge as usize]).collect();
                    self.code.tables.push((block, table));
                    self.branch(Test::sign(inside, RelOp::Eq), ways[0]);
                    self.emit(Instr::load(SCRATCH, Memory::at(entry, 0)));
                    self.emit(Instr::JumpThrough(SCRATCH));
                }
                instr => self.instr(instr),
            }
        }
        if let [only] = data.successors[..] {
            self.go_to(only, next);
        }
    }

    fn prologue(&mut self) {
        let size = self.frame.size;
        self.add(SP, SP, -size);
        let checks = match self.target.platform {
            Platform::Linux => size > GUARDED_FRAME,
            Platform::Spim => size > MARGINAL_FRAME || self.frame.saves_return_address(),
        };
        if checks {
            let overflow = self.aside(|cold| {
                // The frame may end far below the stack, and the report needs a little room.
                cold.emit(Instr::load(SP, State::StackLimit));
                cold.emit(Instr::alu(Alu::Add, SP, SP, MARGINAL_FRAME));
                cold.emit(Instr::Call(Symbol::Fault(Fault::Stack), 0));
            });
            self.emit(Instr::load(SCRATCH, State::StackLimit));
            self.emit(Instr::alu(Alu::LessUnsigned, SCRATCH, SP, SCRATCH));
            self.branch(Test::sign(SCRATCH, RelOp::Ne), overflow);
        }
        for (reg, offset) in self.frame.saves() {
            self.instr(Instr::store(reg, Memory::at(SP, offset)));
        }
    }

    fn epilogue(&mut self) {
        for (reg, offset) in self.frame.saves() {
            self.instr(Instr::load(reg, Memory::at(SP, offset)));
        }
        self.add(SP, SP, self.frame.size);
    }

    fn add(&mut self, dst: Reg, base: Reg, amount: i32) {
        if !fits(amount) {
            self.emit(Instr::Li(SCRATCH, amount));
            self.emit(Instr::alu(Alu::Add, dst, base, SCRATCH));
        } else if amount != 0 || dst != base {
            self.emit(Instr::alu(Alu::Add, dst, base, amount));
        }
    }

    /// An address as a register and a number of any size.
    fn resolve(&self, Memory { base, offset }: Memory) -> (Reg, i32) {
        let (reg, start) = match base {
            Base::Reg(reg) => (reg, 0),
            Base::Frame(object) => (SP, self.frame.object(object)),
            Base::Global(global) => (GP, self.target.statics.offset(global)),
        };
        (reg, start.wrapping_add(offset))
    }

    /// The same address with an offset of 16 bits. SPIM silently mistakes a larger one.
    fn within_reach(&mut self, memory: Memory) -> Memory {
        let (base, offset) = self.resolve(memory);
        if !fits(offset) {
            let low = i32::from(offset as i16);
            self.emit(Instr::Li(SCRATCH, offset.wrapping_sub(low)));
            self.emit(Instr::alu(Alu::Add, SCRATCH, SCRATCH, base));
            return Memory::at(SCRATCH, low);
        }
        // A static word keeps its name for the listing.
        if let Base::Global(_) = memory.base { memory } else { Memory::at(base, offset) }
    }

    fn instr(&mut self, instr: Instr) {
        let in_frame = |reg: Reg| reg.slot().map(|slot| Memory::at(SP, self.frame.slot(slot)));
        match instr {
            Instr::Move(dst, src) if let Some(slot) = in_frame(dst) => {
                self.instr(Instr::store(src, slot))
            }
            Instr::Move(dst, src) if let Some(slot) = in_frame(src) => {
                self.instr(Instr::load(dst, slot))
            }
            Instr::Load(width, dst, memory) => {
                let memory = self.within_reach(memory);
                self.emit(Instr::Load(width, dst, memory));
            }
            Instr::Store(width, value, memory) => {
                let memory = self.within_reach(memory);
                self.emit(Instr::Store(width, value, memory));
            }
            Instr::Call(callee, _) => {
                self.emit(instr);
                if !matches!(callee, Symbol::Function(_)) {
                    self.code.items.extend(
                        restore_gp(self.target).map(|instr| Item { instr, span: self.span }),
                    );
                }
            }
            Instr::Return(_) | Instr::TailCall(..) => {
                if self.framing.stands_in(self.block) {
                    self.epilogue();
                }
                self.emit(instr);
            }
            Instr::Pseudo(pseudo) => self.expand(pseudo),
            _ => self.emit(instr),
        }
    }

    fn expand(&mut self, pseudo: Pseudo) {
        match pseudo {
            Pseudo::Point(dst, memory) => {
                let (base, offset) = self.resolve(memory);
                self.add(dst, base, offset);
            }
            Pseudo::Wide { op, half, dst, a, b, may_overflow } => {
                // SPIM skips that division, so its answer is put in place beforehand.
                if may_overflow && self.target.platform == Platform::Spim {
                    self.emit(Instr::MoveTo(half, if half == Half::Lo { a } else { ZERO }));
                }
                self.emit(Instr::Wide(op, a, b));
                self.emit(Instr::MoveFrom(half, dst));
            }
            Pseudo::Check(test, fault, shown) => {
                let report = self.report(fault, shown);
                self.branch(test.negated(), report);
            }
            Pseudo::Allocated { record, overflowed } => {
                let slow = [Instr::Move(SCRATCH, record)];
                self.fast_or_slow(
                    Test::sign(overflowed, RelOp::Ne),
                    &[],
                    &slow,
                    SlowPath::Allocate,
                    Some(record),
                );
            }
            Pseudo::Barrier { object, slot, offset } => {
                self.emit(Instr::load(SCRATCH, Memory::at(object, 0)));
                self.emit(Instr::alu(Alu::And, SCRATCH, SCRATCH, WATCHED));
                let slow = [
                    Pseudo::Point(SCRATCH, Memory::at(slot, offset)).into(),
                    Instr::store(SCRATCH, Global::SlowArgument),
                    Instr::Move(SCRATCH, object),
                ];
                self.fast_or_slow(
                    Test::sign(SCRATCH, RelOp::Ne),
                    &[],
                    &slow,
                    SlowPath::Remember,
                    None,
                );
            }
            Pseudo::PutByte { byte, scratch: next } => {
                let full = self.is_used_up(next, State::OutputNext, State::OutputLimit);
                let fast = [
                    Instr::alu(Alu::Add, SCRATCH, next, 1),
                    Instr::Store(Width::Byte, byte, Memory::at(next, 0)),
                    Instr::store(SCRATCH, State::OutputNext),
                ];
                self.fast_or_slow(
                    full,
                    &fast,
                    &[Instr::Move(SCRATCH, byte)],
                    SlowPath::PutByte,
                    None,
                );
            }
            Pseudo::GetByte(dst) => {
                let empty = self.is_used_up(dst, State::InputNext, State::InputLimit);
                let fast = [
                    Instr::alu(Alu::Add, SCRATCH, dst, 1),
                    Instr::Load(Width::Byte, dst, Memory::at(dst, 0)),
                    Instr::store(SCRATCH, State::InputNext),
                ];
                self.fast_or_slow(
                    empty,
                    &fast,
                    &[Instr::Li(SCRATCH, 0)],
                    SlowPath::GetByte,
                    Some(dst),
                );
            }
            // Only a check that always fails, or a call that never returns, comes before it.
            Pseudo::Unreachable => {}
            Pseudo::Fork(_) | Pseudo::Switch { .. } => unreachable!("these need their block"),
        }
    }

    /// Loads a buffer's pointer, and gives the test of whether it has reached its limit.
    fn is_used_up(&mut self, pointer: Reg, next: State, limit: State) -> Test {
        self.emit(Instr::load(pointer, next));
        self.emit(Instr::load(SCRATCH, limit));
        self.emit(Instr::alu(Alu::LessUnsigned, SCRATCH, pointer, SCRATCH));
        Test::sign(SCRATCH, RelOp::Eq)
    }

    /// Runs `fast`, unless the test holds: then `slow`, which loads the arguments, and a slow path.
    fn fast_or_slow(
        &mut self,
        test: Test,
        fast: &[Instr],
        slow: &[Instr],
        path: SlowPath,
        result: Option<Reg>,
    ) {
        let done = self.new_label();
        let stub = self.aside(|cold| {
            let keeps_ra =
                !(cold.framing.stands_in(cold.block) && cold.frame.saves_return_address());
            let before = keeps_ra.then(|| Instr::store(RA, Global::SlowReturn));
            let after = keeps_ra.then(|| Instr::load(RA, Global::SlowReturn));
            slow.iter().copied().chain(before).for_each(|instr| cold.instr(instr));
            cold.emit(Instr::Call(Symbol::SlowPath(path), 0));
            let result = result.map(|dst| Instr::Move(dst, SCRATCH));
            after.into_iter().chain(result).for_each(|instr| cold.emit(instr));
            cold.emit(Instr::Jump(done, false));
        });
        self.branch(test, stub);
        fast.iter().for_each(|&instr| self.emit(instr));
        self.emit(Instr::Label(done));
    }

    /// The label of code that reports a fault at the current place in the source.
    fn report(&mut self, fault: Fault, shown: [Operand; 2]) -> Label {
        let key = (fault, self.span.start, shown);
        if let Some(&label) = self.reports.get(&key) {
            return label;
        }
        let Position { line, column } = self.target.source.position(self.span.start);
        let label = self.aside(|cold| {
            let [first, mut second] = shown;
            if second == A2.into() {
                cold.emit(Instr::Move(SCRATCH, A2));
                second = SCRATCH.into();
            }
            let values = [(A2, first), (A3, second)].into_iter().take(fault.operands());
            let position = [(A0, (line as i32).into()), (A1, (column as i32).into())];
            let position = position.into_iter().filter(|_| fault != Fault::Stack);
            for (reg, value) in values.chain(position).filter(|&(reg, value)| value != reg.into()) {
                cold.emit(Instr::set(reg, value));
            }
            cold.emit(Instr::Call(Symbol::Fault(fault), 2 + fault.operands() as u8));
        });
        self.reports.insert(key, label);
        label
    }
}

/// Points `$gp` at the static data.
pub const SET_GP: Instr = Instr::La(GP, Address::Symbol(Symbol::State, 0));

/// What must follow a call of C. On Linux the library has its own use for `$gp`.
pub fn restore_gp(target: &Mips) -> Option<Instr> {
    (target.platform == Platform::Linux).then_some(SET_GP)
}
