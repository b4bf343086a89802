//! Maximal munch for MIPS (chapter 9): the roots, and the tiles for operands and addresses.
//!
//! A destination may also be an operand, so only a tile's last instruction writes it.

mod arithmetic;
mod calls;
mod conditions;

use super::Mips;
use super::instr::{Address, Alu, Base, Global, Instr, Memory, Operand, Pseudo};
use super::registers::{V0, ZERO};
use crate::codegen::{Function, Reg, Root, State, Symbol, Tiler};
use crate::ir::{BinOp, Fault, Kind, Name, RecordId};
use crate::tac::{self, Condition, ExitKind, Op};

struct Muncher<'a> {
    target: &'a Mips<'a>,
    tiler: Tiler<'a, Instr>,
}

pub fn munch(target: &Mips, function: &tac::Function) -> Function<Instr> {
    let mut muncher = Muncher { target, tiler: Tiler::new(function) };
    while let Some(root) = muncher.tiler.next_root() {
        match root {
            Root::Entry(params) => muncher.take_arguments(params),
            Root::Instr(instr) => muncher.instr(instr),
            Root::Exit(exit) => muncher.exit(&exit.kind),
        }
    }
    muncher.tiler.finish()
}

impl Muncher<'_> {
    fn emit(&mut self, instr: impl Into<Instr>) {
        self.tiler.emit(instr.into());
    }

    /// Ints and pointers are both words here, so a temp's kind does not matter.
    fn temporary(&mut self) -> Reg {
        self.tiler.fresh(Kind::Int)
    }

    /// Emits an instruction that computes into a new temp, and gives the temp.
    fn fresh(&mut self, instr: impl FnOnce(Reg) -> Instr) -> Reg {
        let dst = self.temporary();
        self.emit(instr(dst));
        dst
    }

    /// A register that holds the operand.
    fn reg(&mut self, operand: impl Into<tac::Operand>) -> Reg {
        match operand.into() {
            tac::Operand::Temp(temp) => temp.into(),
            tac::Operand::Const(0) => ZERO,
            fixed => self.fresh(|dst| set(dst, fixed)),
        }
    }

    fn instr(&mut self, instr: &tac::Instr) {
        let result = instr.result().map(Reg::from);
        match instr.op {
            Op::Store(address, value) => self.store(address, value),
            Op::Forget(place) => self.emit(Instr::store(ZERO, Global::Static(place))),
            Op::Check(fault, condition) => self.check(fault, condition),
            Op::Call(callee, ref args) => self.call(result, callee, args),
            Op::EndVectors => {}
            ref op => {
                let dst = result.unwrap_or_else(|| self.temporary());
                self.value(dst, op);
            }
        }
    }

    fn value(&mut self, dst: Reg, op: &Op) {
        match *op {
            Op::Copy(value) => self.emit(set(dst, value)),
            Op::Binary(op, a, b) => self.binary(dst, op, a, b),
            Op::Select(condition, yes, no) => self.select(dst, condition, yes, no),
            Op::Load(address) => {
                let memory = self.memory(address);
                self.emit(Instr::Load(self.target.globals.width(address.place), dst, memory));
            }
            Op::New(record, ref fields) => self.new_record(dst, record, fields),
            Op::HasVectors => self.emit(Instr::Li(dst, 0)),
            _ => unreachable!("the optimiser makes no vectors for MIPS"),
        }
    }

    /// Covers `x + constant`, and gives the two. Anything else is itself plus zero.
    fn split_sum(&mut self, operand: tac::Operand, limit: i32) -> (tac::Operand, i32) {
        let sum = match self.tiler.subtree(operand) {
            Some(&Op::Binary(BinOp::Plus, x, tac::Operand::Const(c))) => (x, c),
            Some(&Op::Binary(BinOp::Minus, x, tac::Operand::Const(c))) => (x, c.wrapping_neg()),
            _ => return (operand, 0),
        };
        if !(-limit..limit).contains(&sum.1) {
            return (operand, 0);
        }
        self.tiler.cover(operand);
        sum
    }

    /// The only addressing mode is a register plus a constant.
    fn memory(&mut self, address: tac::Address) -> Memory {
        let size = self.target.globals.size_of(address.place);
        let (index, step) = match address.index {
            tac::Operand::Const(index) => (None, index),
            index => {
                let (index, step) = self.split_sum(index, 1 << 12);
                (Some(index), step)
            }
        };
        let offset = address.offset.wrapping_add(step.wrapping_mul(size));
        let base = match (address.base, index) {
            (tac::Operand::Name(name), None) if let Some(base) = fixed_base(name) => base,
            (base, None) => Base::Reg(self.reg(base)),
            (base, Some(index)) => {
                let (base, mut index) = (self.reg(base), self.reg(index));
                if size > 1 {
                    index = self.alu(Alu::ShiftLeft, index, size.ilog2() as i32);
                }
                Base::Reg(self.alu(Alu::Add, base, index))
            }
        };
        Memory { base, offset }
    }

    fn store(&mut self, address: tac::Address, value: tac::Operand) {
        let globals = self.target.globals;
        let (memory, reg) = (self.memory(address), self.reg(value));
        self.emit(Instr::Store(globals.width(address.place), reg, memory));
        if address.needs_barrier(value, globals)
            && let Memory { base: Base::Reg(slot), offset } = memory
        {
            let object = self.reg(address.base);
            self.emit(Pseudo::Barrier { object, slot, offset });
        }
    }

    fn check(&mut self, fault: Fault, condition: Condition) {
        let mut shown = [Operand::Immediate(0); 2];
        for (position, operand) in [condition.a, condition.b].into_iter().enumerate() {
            if position < fault.operands() {
                shown[position] = self.operand(operand);
            }
        }
        let test = self.test(condition);
        self.emit(Pseudo::Check(test, fault, shown));
    }

    fn new_record(&mut self, dst: Reg, layout: RecordId, fields: &[tac::Operand]) {
        let layout = &self.target.globals.records[layout];
        let record = self.temporary();
        if self.target.options.optimise {
            self.emit(Instr::load(record, State::HeapNext));
            let limit = self.fresh(|dst| Instr::load(dst, State::HeapLimit));
            let next = self.alu(Alu::Add, record, layout.size);
            let overflowed = self.alu(Alu::LessUnsigned, limit, next);
            self.emit(Instr::store(next, State::HeapNext));
            self.emit(Pseudo::Allocated { record, overflowed });
        } else {
            self.plain_call(Some(record), Symbol::Allocate, &[layout.size.into()]);
        }
        let offsets = layout.fields.iter().map(|field| field.1);
        for (value, offset) in
            [(layout.header.into(), 0)].into_iter().chain(fields.iter().copied().zip(offsets))
        {
            let value = self.reg(value);
            self.emit(Instr::store(value, Memory::at(record, offset)));
        }
        self.emit(Instr::Move(dst, record));
    }

    fn exit(&mut self, exit: &ExitKind) {
        match *exit {
            ExitKind::Jump => {}
            ExitKind::Branch(condition) => {
                let test = self.test(condition);
                self.emit(Pseudo::Fork(test));
            }
            ExitKind::Switch(value, ref table) => {
                let (value, block) = (self.reg(value), self.tiler.block());
                let inside = self.alu(Alu::LessUnsigned, value, table.len() as i32);
                let first = self.fresh(|dst| Instr::La(dst, Address::Table(block)));
                let offset = self.alu(Alu::ShiftLeft, value, 2);
                let entry = self.alu(Alu::Add, first, offset);
                self.emit(Pseudo::Switch { inside, entry });
            }
            ExitKind::Return(value) => {
                value.into_iter().for_each(|value| self.emit(set(V0, value)));
                self.emit(Instr::Return(value.is_some()));
            }
            ExitKind::TailCall(function, ref args) => {
                let count = self.pass_arguments(args);
                self.emit(Instr::TailCall(function, count));
            }
            ExitKind::Unreachable => self.emit(Pseudo::Unreachable),
        }
    }
}

/// The base of an address that `$sp` or `$gp` reaches.
fn fixed_base(name: Name) -> Option<Base> {
    match name {
        Name::Frame(frame) => Some(Base::Frame(frame)),
        Name::Static(place) => Some(Base::Global(Global::Static(place))),
        Name::String(_) | Name::Char(_) => None,
    }
}

/// The instruction that gives a register the value of an operand.
fn set(dst: Reg, value: tac::Operand) -> Instr {
    match value {
        tac::Operand::Temp(temp) => Instr::Move(dst, temp.into()),
        tac::Operand::Const(value) => Instr::Li(dst, value),
        tac::Operand::Name(name) => match (fixed_base(name), Symbol::of(name)) {
            (Some(base), _) => Pseudo::Point(dst, Memory { base, offset: 0 }).into(),
            (_, Some((symbol, offset))) => Instr::La(dst, Address::Symbol(symbol, offset)),
            _ => unreachable!("a name is a frame or a symbol"),
        },
    }
}
