//! Maximal munch for x86-64 (chapter 9): the roots, and the tiles for operands and addresses.
//!
//! An int in a register has a zero upper half, which every 32-bit instruction sees to. A value of
//! 64 bits on its way to becoming an int lives in a temp of the pointer kind.

mod arithmetic;
mod calls;
mod conditions;
mod vectors;

use super::X86;
use super::frame::size;
use super::instr::*;
use super::pseudo::Abstract;
use crate::codegen::{Function, Instruction, Reg, Root, Symbol, Tiler};
use crate::ir::{Globals, Kind, Name, RecordId, Width};
use crate::tac::{self, Address, ExitKind, Op, Operand as Value};

/// Offsets below this are safe to add to any register or symbol.
const NEAR: i64 = 1 << 24;

pub fn munch(target: &X86, source: &tac::Function) -> Function<Abstract> {
    let globals = target.globals;
    let mut muncher = Muncher { target, globals, source, tiler: Tiler::new(source) };
    while let Some(root) = muncher.tiler.next_root() {
        match root {
            Root::Entry(params) => muncher.entry(params),
            Root::Instr(instr) => muncher.instr(instr),
            Root::Exit(exit) => muncher.exit(&exit.kind),
        }
    }
    muncher.tiler.finish()
}

struct Muncher<'a> {
    target: &'a X86<'a>,
    globals: &'a Globals,
    source: &'a tac::Function,
    tiler: Tiler<'a, Abstract>,
}

impl Muncher<'_> {
    #[inline]
    fn emit(&mut self, instr: impl Into<Abstract>) {
        self.tiler.emit(instr.into());
    }

    fn instr(&mut self, instr: &tac::Instr) {
        let (dst, kind) = match (instr.result(), &instr.op) {
            (result, Op::Call(callee, args)) => return self.call(result, *callee, args),
            (Some(temp), _) => (Reg::from(temp), self.source.temps[temp].kind),
            (None, op) => return self.effect(op),
        };
        match instr.op {
            Op::Copy(value) => self.move_into(kind, dst, value),
            ref op if kind == Kind::Vector => self.vector(dst, op),
            Op::Binary(op, a, b) => self.binary(dst, op, a, b),
            Op::Select(condition, yes, no) => self.select(kind, dst, condition, yes, no),
            Op::Load(address) => {
                let memory = self.address(address).into();
                self.emit(match self.globals.width(address.place) {
                    Width::Byte => Instr::ZeroExtend(dst, memory),
                    _ => Instr::Mov(size(kind), dst.into(), memory),
                });
            }
            Op::New(record, ref fields) => self.new_record(dst, record, fields),
            Op::HasVectors => {
                let flag = Memory::symbol(Symbol::HasVectors, 0);
                self.emit(Instr::Mov(Size::Long, dst.into(), flag.into()));
            }
            Op::Reduce(op, vector) => self.reduce(dst, op, vector),
            _ => unreachable!("{:?} gives no {kind:?}", instr.op),
        }
    }

    fn effect(&mut self, op: &Op) {
        match *op {
            Op::Store(address, value) => self.store(address, value),
            Op::Forget(place) => self.store(Address::of_static(place), Value::Const(0)),
            Op::Check(fault, condition) => self.check(fault, condition),
            Op::EndVectors => self.emit(Instr::ZeroUpper),
            // The rest do nothing but compute the value that is being dropped.
            _ => {}
        }
    }

    fn exit(&mut self, exit: &ExitKind) {
        match *exit {
            ExitKind::Jump => {}
            ExitKind::Branch(condition) => {
                let op = self.compare(condition);
                self.emit(Abstract::Branch(op));
            }
            ExitKind::Switch(value, _) => {
                let (value, scratch) = (self.reg(value), self.tiler.fresh(Kind::Pointer));
                self.emit(Abstract::Switch { value, scratch });
            }
            ExitKind::Return(value) => self.leave(value),
            ExitKind::TailCall(callee, ref args) => self.tail_call(callee, args),
            ExitKind::Unreachable => self.emit(Instr::Trap),
        }
    }

    fn move_into(&mut self, kind: Kind, dst: Reg, value: Value) {
        match value {
            Value::Temp(temp) => self.deliver(kind, dst, temp.into()),
            Value::Const(value) => self.emit(Instr::Mov(size(kind), dst.into(), value.into())),
            Value::Name(name) => self.emit(Instr::Lea(Size::Quad, dst, named(name))),
        }
    }

    fn reg(&mut self, value: Value) -> Reg {
        self.reg_as(self.source.kind(value), value)
    }

    /// As [`Self::reg`], for a place where a constant may be nil.
    fn reg_as(&mut self, kind: Kind, value: Value) -> Reg {
        value.temp().map_or_else(
            || {
                let fresh = self.tiler.fresh(kind);
                self.move_into(kind, fresh, value);
                fresh
            },
            Reg::from,
        )
    }

    fn reg_or_immediate(&mut self, value: Value) -> Operand {
        value.constant().map_or_else(|| self.reg(value).into(), Operand::Immediate)
    }

    /// The address that a value is loaded from, if an instruction can read it there instead.
    fn load_of(&self, value: Value) -> Option<Address> {
        match self.tiler.subtree(value) {
            Some(&Op::Load(address)) if self.globals.width(address.place) != Width::Byte => {
                Some(address)
            }
            _ => None,
        }
    }

    /// The value as a register, an immediate or a place in memory.
    fn operand(&mut self, value: Value) -> Operand {
        let Some(address) = self.load_of(value) else { return self.reg_or_immediate(value) };
        self.tiler.cover(value);
        self.address(address).into()
    }

    fn reg_or_memory(&mut self, kind: Kind, value: Value) -> Operand {
        if value.constant().is_some() {
            self.reg_as(kind, value).into()
        } else {
            self.operand(value)
        }
    }

    fn address(&mut self, Address { base, index, offset, place }: Address) -> Memory {
        let scale = self.globals.size_of(place);
        let fixed = index.constant().map(|index| i64::from(index) * i64::from(scale));
        let fixed = fixed.map(|bytes| bytes + i64::from(offset)).filter(|bytes| bytes.abs() < NEAR);
        if let Some(offset) = fixed {
            let start = match base {
                Value::Name(name) => named(name),
                _ => Memory::at(self.reg_as(Kind::Pointer, base), 0),
            };
            return Memory { offset: start.offset + offset as i32, ..start };
        }
        let (base, mut index) = (self.reg_as(Kind::Pointer, base), self.reg(index));
        if self.target.options.unchecked {
            let wide = self.tiler.fresh(Kind::Pointer);
            self.emit(Instr::SignExtend(wide, index.into()));
            index = wide;
        }
        Memory::at(base, offset).indexed(index, scale as u8)
    }

    fn store(&mut self, address: Address, value: Value) {
        let width = self.globals.width(address.place);
        if self.source.kind(value) == Kind::Vector {
            return self.store_vector(address, value);
        }
        if width == Width::Int && self.modify_in_place(address, value) {
            return;
        }
        let (source, memory) = (self.reg_or_immediate(value), self.address(address));
        self.put(width, memory, source);
        if address.needs_barrier(value, self.globals) {
            self.emit(Abstract::Barrier(memory));
        }
    }

    fn put(&mut self, width: Width, memory: Memory, value: Operand) {
        self.emit(match (width, value) {
            (Width::Byte, Operand::Immediate(byte)) => {
                Instr::Mov(Size::Byte, memory.into(), i32::from(byte as i8).into())
            }
            (Width::Byte, _) => Instr::Mov(Size::Byte, memory.into(), value),
            _ => Instr::Mov(size(width.kind()), memory.into(), value),
        });
    }

    fn new_record(&mut self, dst: Reg, record: RecordId, values: &[Value]) {
        let layout = &self.globals.records[record];
        let reused = values.iter().any(|value| value.temp().map(Reg::from) == Some(dst));
        let object = if reused { self.tiler.fresh(Kind::Pointer) } else { dst };
        self.emit(Abstract::Allocate { object, size: layout.size });
        self.put(Width::Int, Memory::at(object, 0), layout.header.into());
        for (&(place, offset), &value) in layout.fields.iter().zip(values) {
            let value = self.reg_or_immediate(value);
            self.put(self.globals.width(place), Memory::at(object, offset), value);
        }
        self.deliver(Kind::Pointer, dst, object);
    }

    /// Copies a result to its destination, if it had to be built elsewhere.
    fn deliver(&mut self, kind: Kind, dst: Reg, result: Reg) {
        if result != dst {
            self.emit(Abstract::copy(kind, dst, result));
        }
    }

    /// Where to build a result in several steps: its destination, unless a later step reads that.
    fn workspace(&mut self, kind: Kind, dst: Reg, read_later: Operand) -> Reg {
        if read_later.mentions(dst) { self.tiler.fresh(kind) } else { dst }
    }
}

fn named(name: Name) -> Memory {
    match (name, Symbol::of(name)) {
        (_, Some((symbol, offset))) => Memory::symbol(symbol, offset),
        (Name::Frame(frame), None) => Memory::new(Base::Frame(frame), 0),
        _ => unreachable!("every other name is a symbol"),
    }
}
