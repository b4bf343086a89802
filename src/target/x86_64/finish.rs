//! Turns an allocated function into real instructions: the book's `procEntryExit3`.
//!
//! It builds the frame where it is first needed, and expands each pseudo-instruction. What a
//! pseudo-instruction rarely does goes after the function's end, out of the common path's way.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::frame::{self, Frame, HEAP, state};
use super::instr::*;
use super::pseudo::{Abstract, Part};
use super::{X86, peephole};
use crate::codegen::{Framing, Function, Line, Reg, SlowPath, State, Symbol, Target, WATCHED};
use crate::ir::{Fault, Kind, RelOp};
use crate::source::Span;
use crate::tac::{Block, LoopId};

use Size::{Byte, Long, Quad};

/// The most instructions that are worth copying for the jump through a table at their end.
const SHORT_DISPATCH: usize = 24;

pub fn finish(target: &X86, function: &Function<Abstract>) -> Code {
    if target.options.verify {
        for instr in function.lines().map(Line::instr) {
            assert!(!instr.overruns_slot(&function.slots), "{instr:?} overruns a slot");
        }
    }
    let frame = Frame::new(function, &target.registers());
    let framing = match target.options.optimise && frame.depth() > 0 {
        true => Framing::where_needed(function, frame.saved, |instr| instr.frame().is_some()),
        false => Framing::throughout(function),
    };
    let start = target.globals.signatures[function.id].span.start;
    let lines: usize = function.blocks.values().map(|block| block.lines.len() + 2).sum();
    let mut finisher = Finisher {
        target,
        function,
        frame,
        framing,
        block: Block::ENTRY,
        span: Span { start, end: start + 1 },
        depth: 0,
        opened: EntitySet::new(),
        switches: FxHashMap::default(),
        code: Stream { instrs: Vec::with_capacity(lines + lines / 4), depth: 0 },
        rare: Stream { instrs: Vec::new(), depth: -1 },
        labels: function.blocks.len() as u32,
        tables: Vec::new(),
    };
    for (position, &block) in function.order.iter().enumerate() {
        finisher.block(block, function.order.get(position + 1).copied());
    }
    let Finisher { code: Stream { mut instrs, .. }, rare, labels, tables, .. } = finisher;
    instrs.extend(rare.instrs);
    let mut code = Code { symbol: Symbol::Function(function.id), instrs, labels, tables };
    peephole::improve(&mut code);
    code
}

struct Stream {
    instrs: Vec<(Instr, Span)>,
    /// What a debugger was last told of the stack's depth.
    depth: i32,
}

impl Stream {
    #[inline]
    fn push(&mut self, instr: Instr, span: Span, depth: i32) {
        if std::mem::replace(&mut self.depth, depth) != depth {
            self.instrs.push((Instr::Depth(depth), span));
        }
        self.instrs.push((instr, span));
    }
}

struct Finisher<'a> {
    target: &'a X86<'a>,
    function: &'a Function<Abstract>,
    frame: Frame,
    framing: Framing,
    block: Block,
    span: Span,
    /// The depth of the stack at the end of `code`.
    depth: i32,
    code: Stream,
    rare: Stream,
    labels: u32,
    tables: Vec<(Label, Vec<Label>)>,
    /// The loops whose code has begun.
    opened: EntitySet<LoopId>,
    /// The table and the default label of each switch that has been emitted.
    switches: FxHashMap<Block, (Label, Label)>,
}

fn label_of(block: Block) -> Label {
    Label::from_u32(block.as_u32())
}

fn cmp(size: Size, a: impl Into<Operand>, b: impl Into<Operand>) -> Instr {
    Instr::Alu(Alu::Cmp, size, a.into(), b.into())
}

fn mov(size: Size, dst: impl Into<Operand>, src: impl Into<Operand>) -> Instr {
    Instr::Mov(size, dst.into(), src.into())
}

fn add(dst: Reg, amount: i32) -> Instr {
    Instr::Alu(Alu::Add, Quad, dst.into(), amount.into())
}

impl Finisher<'_> {
    fn emit(&mut self, instr: Instr) {
        self.code.push(instr, self.span, self.depth);
        self.depth += instr.stack_growth();
    }

    /// Puts instructions after the function's end, and gives their label.
    fn aside(&mut self, instrs: impl IntoIterator<Item = Instr>) -> Label {
        let (label, mut depth) = (self.new_label(), self.depth);
        for instr in [Instr::Label(label)].into_iter().chain(instrs) {
            self.rare.push(instr, self.span, depth);
            depth += instr.stack_growth();
        }
        label
    }

    /// Runs `common` unless the flags say `op`, in which case it runs `rare` instead.
    fn fork(&mut self, op: RelOp, rare: &[Instr], common: &[Instr]) {
        let done = self.new_label();
        let rare = self.aside(rare.iter().copied().chain([Instr::Jump(done)]));
        self.emit(Instr::JumpIf(op, rare));
        common.iter().for_each(|&instr| self.emit(instr));
        self.emit(Instr::Label(done));
    }

    fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label::from_u32(self.labels - 1)
    }

    fn block(&mut self, block: Block, next: Option<Block>) {
        let builds = self.framing.is_built_at_start_of(block);
        self.depth = if self.framing.stands_in(block) && !builds { self.frame.depth() } else { 0 };
        if self.target.options.optimise && self.opens_hot_loop(block) {
            self.emit(Instr::Align(16));
        }
        self.emit(Instr::Label(label_of(block)));
        if builds {
            self.frame.prologue().for_each(|instr| self.emit(instr));
        }
        self.body(block, next);
    }

    /// Whether it is the first block so far of an innermost loop that is not cold.
    fn opens_hot_loop(&mut self, block: Block) -> bool {
        let Function { loops, blocks, .. } = self.function;
        let innermost = loops.around(block).filter(|&id| loops.all[id].height == 0);
        innermost.is_some_and(|id| !blocks[block].cold && self.opened.insert(id))
    }

    fn body(&mut self, block: Block, next: Option<Block>) {
        let data = &self.function.blocks[block];
        self.block = block;
        for line in &data.lines {
            self.span = line.span;
            self.expand(line, next);
        }
        if let [only] = data.successors[..] {
            self.go_to(only, next);
        }
    }

    fn go_to(&mut self, to: Block, next: Option<Block>) {
        if self.framing.is_built_between(self.block, to) {
            self.frame.prologue().for_each(|instr| self.emit(instr));
        }
        if Some(to) == next {
            return;
        }
        // An interpreter's dispatch is copied to the end of each case, which saves a jump and lets
        // the processor learn which case follows which.
        match self.dispatch_from(to, SHORT_DISPATCH).filter(|_| to < self.block) {
            Some(path) => {
                for (position, &block) in path.iter().enumerate().rev() {
                    self.body(block, position.checked_sub(1).map(|after| path[after]).or(next));
                }
            }
            None => self.emit(Instr::Jump(label_of(to))),
        }
    }

    /// The blocks, last first, of a way forward from this one to a jump through a table.
    fn dispatch_from(&self, block: Block, room: usize) -> Option<Vec<Block>> {
        let data = &self.function.blocks[block];
        let room = room.checked_sub(data.lines.len() + 1)?;
        let is_framed = |block| self.framing.stands_in(block);
        if self.framing.is_built_at_start_of(block) {
            return None;
        }
        if let Some(Abstract::Switch { .. }) = data.lines.last().map(Line::instr) {
            return Some(vec![block]);
        }
        let mut onward =
            data.successors.iter().filter(|&&to| to > block && is_framed(to) == is_framed(block));
        let mut path = onward.find_map(|&to| self.dispatch_from(to, room))?;
        path.push(block);
        Some(path)
    }

    /// What a conditional jump from this block to another should name.
    fn way_to(&mut self, to: Block) -> Label {
        if !self.framing.is_built_between(self.block, to) {
            return label_of(to);
        }
        self.aside(self.frame.prologue().chain([Instr::Jump(label_of(to))]))
    }

    fn leave(&mut self, last: Instr) {
        if self.framing.stands_in(self.block) {
            self.frame.epilogue().for_each(|instr| self.emit(instr));
        }
        self.emit(last);
    }

    fn expand(&mut self, line: &Line<Abstract>, next: Option<Block>) {
        let mut instr = *line.instr();
        if line.has_slot() || self.function.has_frame_objects() {
            instr.parts(|part, _| match part {
                Part::Reg(_) => {}
                Part::Operand(operand, _) => self.frame.resolve(operand),
                Part::Memory(memory) => self.frame.resolve_address(memory),
            });
        }
        match instr {
            Abstract::Real(instr) => self.emit(instr),
            Abstract::Copy(Kind::Vector, dst, src) => self.emit(Instr::VectorMov(dst, src)),
            Abstract::Copy(kind, dst, src) => self.emit(mov(frame::size(kind), dst, src)),
            Abstract::Check(fault, op, size, a, b) => self.check(fault, op, size, a, b),
            Abstract::Divide(divisor) => {
                self.emit(cmp(Long, divisor, -1));
                self.fork(
                    RelOp::Eq,
                    &[Instr::Neg(RAX.into()), mov(Long, RDX, 0)],
                    &[Instr::Idiv(divisor)],
                );
            }
            Abstract::Allocate { object, size } => self.allocate(object, size),
            Abstract::Barrier(slot) => self.barrier(slot),
            Abstract::PutByte { byte, scratch } => {
                let rare = [Instr::Push(byte), slow(SlowPath::PutByte), Instr::Pop(scratch)];
                let byte = if let Operand::Immediate(code) = byte {
                    i32::from(code as i8).into()
                } else {
                    byte
                };
                let put = mov(Byte, Memory::at(scratch, 0), byte);
                self.through_buffer([State::OutputNext, State::OutputLimit], scratch, put, &rare);
            }
            Abstract::GetByte { byte, scratch } => {
                let rare = [Instr::Push(0.into()), slow(SlowPath::GetByte), Instr::Pop(byte)];
                let get = Instr::ZeroExtend(byte, Memory::at(scratch, 0).into());
                self.through_buffer([State::InputNext, State::InputLimit], scratch, get, &rare);
            }
            Abstract::Call { callee, .. } => self.emit(Instr::Call(callee)),
            Abstract::Branch(op) => {
                let (negate, taken, other) = self.function.fork(self.block, next);
                let taken = self.way_to(taken);
                self.emit(Instr::JumpIf(if negate { op.negated() } else { op }, taken));
                self.go_to(other, next);
            }
            Abstract::Switch { value, scratch } => self.switch(value, scratch),
            Abstract::Return { .. } => self.leave(Instr::Ret),
            Abstract::TailCall { callee, .. } => {
                self.leave(Instr::JumpTo(Symbol::Function(callee)))
            }
        }
    }

    fn check(&mut self, fault: Fault, op: RelOp, size: Size, a: Operand, b: Operand) {
        // The message's operands go in `%edx` and `%ecx`, and the second must survive the first.
        let free = [RDX, RSI, RDI]
            .into_iter()
            .find(|&reg| !b.mentions(reg))
            .expect("it names two at most");
        let shown = match fault.operands() {
            0 => &[][..],
            1 => &[mov(Long, RDX, a)],
            _ => &[mov(Long, free, a), mov(Long, RCX, b), mov(Long, RDX, free)],
        };
        let shown =
            shown.iter().copied().filter(|instr| !matches!(instr, Instr::Mov(_, a, b) if a == b));
        let position = self.target.source.position(self.span.start);
        let (line, column) =
            (mov(Long, RDI, position.line as i32), mov(Long, RSI, position.column as i32));
        let failure = self.aside(shown.chain([line, column, Instr::Call(Symbol::Fault(fault))]));
        let (op, a, b) =
            if let Operand::Immediate(_) = a { (op.swapped(), b, a) } else { (op, a, b) };
        self.emit(cmp(size, a, b));
        self.emit(Instr::JumpIf(op.negated(), failure));
    }

    fn allocate(&mut self, object: Reg, size: i32) {
        let rare = [Instr::Push(size.into()), slow(SlowPath::Allocate), Instr::Pop(object)];
        if self.target.heap_in_register {
            self.emit(mov(Quad, object, HEAP));
            self.emit(add(HEAP, size));
            self.emit(cmp(Quad, HEAP, state(State::HeapLimit)));
            self.fork(RelOp::UGt, &rare, &[]);
        } else {
            self.emit(mov(Quad, object, state(State::HeapNext)));
            self.emit(add(object, size));
            self.emit(cmp(Quad, object, state(State::HeapLimit)));
            self.fork(
                RelOp::UGt,
                &rare,
                &[mov(Quad, state(State::HeapNext), object), add(object, -size)],
            );
        }
    }

    fn barrier(&mut self, slot: Memory) {
        let Base::Reg(object) = slot.base else { unreachable!("only the heap has a barrier") };
        let (push, pop) = (Instr::Push(object.into()), Instr::Pop(object));
        self.emit(Instr::Alu(Alu::Test, Byte, Memory::at(object, 0).into(), WATCHED.into()));
        self.fork(
            RelOp::Ne,
            &[push, Instr::Lea(Quad, object, slot), push, slow(SlowPath::Remember), pop, pop],
            &[],
        );
    }

    /// Moves one byte through `cursor`, unless the buffer is at its limit.
    fn through_buffer(
        &mut self,
        [next, limit]: [State; 2],
        cursor: Reg,
        transfer: Instr,
        rare: &[Instr],
    ) {
        self.emit(mov(Quad, cursor, state(next)));
        self.emit(cmp(Quad, cursor, state(limit)));
        self.fork(RelOp::UGe, rare, &[transfer, add(cursor, 1), mov(Quad, state(next), cursor)]);
    }

    fn switch(&mut self, value: Reg, scratch: Reg) {
        let owner = self.block;
        let edges = &self.function.tables[&owner];
        if !self.switches.contains_key(&owner) {
            let successors = self.function.blocks[owner].successors.iter();
            let ways: Vec<Label> = successors.map(|&to| self.way_to(to)).collect();
            let table = self.new_label();
            self.tables.push((table, edges.iter().map(|&edge| ways[edge as usize]).collect()));
            self.switches.insert(owner, (table, ways[0]));
        }
        let (table, default) = self.switches[&owner];
        self.emit(cmp(Long, value, edges.len() as i32));
        self.emit(Instr::JumpIf(RelOp::UGe, default));
        self.emit(Instr::Lea(Quad, scratch, Memory::new(Base::Table(table), 0)));
        self.emit(Instr::JumpThrough(Memory::at(scratch, 0).indexed(value, 8)));
    }
}

fn slow(path: SlowPath) -> Instr {
    Instr::Call(Symbol::SlowPath(path))
}
