//! Tiles for entering, calling and leaving functions, and for the library's inline functions.

use super::Muncher;
use crate::codegen::{Instruction, Reg, State, Symbol};
use crate::ir::{Callee, ELEMENTS_OFFSET, FuncId, Kind, LENGTH_OFFSET, Name, Runtime, Temp};
use crate::tac::{Op, Operand as Value};
use crate::target::x86_64::frame::{self, ARGUMENTS, HEAP, RESULT, size};
use crate::target::x86_64::instr::*;
use crate::target::x86_64::pseudo::Abstract;

use Size::{Long, Quad};

impl Muncher<'_> {
    pub(super) fn entry(&mut self, params: &[Temp]) {
        if self.source.id == FuncId::MAIN {
            self.load_heap();
        }
        for (position, &param) in params.iter().enumerate() {
            let (dst, kind) = (Reg::from(param), self.source.temps[param].kind);
            match frame::argument(position) {
                _ if self.tiler.uses(param) == 0 => {}
                Operand::Reg(reg) => self.emit(Abstract::copy(kind, dst, reg)),
                memory => self.emit(Instr::Mov(size(kind), dst.into(), memory)),
            }
        }
    }

    pub(super) fn leave(&mut self, value: Option<Value>) {
        if self.source.id == FuncId::MAIN {
            self.store_heap();
        }
        if let Some(value) = value {
            self.move_into(self.source.kind(value), RESULT, value);
        }
        self.emit(Abstract::Return { value: value.is_some() });
    }

    pub(super) fn tail_call(&mut self, callee: FuncId, args: &[Value]) {
        // The program's own epilogue gives the heap register back to C.
        if self.source.id == FuncId::MAIN && self.target.heap_in_register {
            self.call(None, Callee::Function(callee), args);
            return self.leave(None);
        }
        let arguments = self.pass(args);
        self.emit(Abstract::TailCall { callee, arguments });
    }

    pub(super) fn call(&mut self, result: Option<Temp>, callee: Callee, args: &[Value]) {
        let dst = result.map(Reg::from);
        match callee {
            Callee::Function(_) => self.plain_call(result, callee, args),
            Callee::Runtime(Runtime::Chr) => dst.into_iter().for_each(|dst| self.chr(dst, args[0])),
            Callee::Runtime(Runtime::Ord) => dst.into_iter().for_each(|dst| self.ord(dst, args[0])),
            Callee::Runtime(Runtime::PutByte) => {
                let (byte, scratch) =
                    (self.reg_or_immediate(args[0]), self.tiler.fresh(Kind::Pointer));
                self.emit(Abstract::PutByte { byte, scratch });
            }
            Callee::Runtime(Runtime::GetByte) => {
                let byte = dst.unwrap_or_else(|| self.tiler.fresh(Kind::Int));
                let scratch = self.tiler.fresh(Kind::Pointer);
                self.emit(Abstract::GetByte { byte, scratch });
            }
            Callee::Runtime(function) => {
                if function.allocates() || function == Runtime::Exit {
                    self.store_heap();
                }
                self.plain_call(result, callee, args);
                if function.allocates() {
                    self.load_heap();
                }
            }
        }
    }

    fn plain_call(&mut self, result: Option<Temp>, callee: Callee, args: &[Value]) {
        let arguments = self.pass(args);
        self.emit(Abstract::Call { callee: callee.into(), arguments });
        let Some(temp) = result else { return };
        let (dst, kind) = (Reg::from(temp), self.source.temps[temp].kind);
        // C leaves anything in the upper half of an int.
        self.emit(match (callee, kind) {
            (Callee::Runtime(_), Kind::Int) => Instr::Mov(Long, dst.into(), RESULT.into()).into(),
            _ => Abstract::copy(kind, dst, RESULT),
        });
    }

    /// Puts arguments in their places, and says how many are in registers.
    fn pass(&mut self, args: &[Value]) -> u8 {
        for (position, &arg) in args.iter().enumerate().skip(ARGUMENTS.len()) {
            // A zero may be nil, so a constant fills its word.
            let kind = if arg.constant().is_some() { Kind::Pointer } else { self.source.kind(arg) };
            let value = self.reg_or_immediate(arg);
            self.emit(Instr::Mov(size(kind), frame::argument(position), value));
        }
        // Temps go first, since they may be in the registers that the constants will take.
        for is_temp in [true, false] {
            for (&arg, reg) in
                args.iter().zip(ARGUMENTS).filter(|arg| arg.0.temp().is_some() == is_temp)
            {
                self.move_into(self.source.kind(arg), reg, arg);
            }
        }
        args.len().min(ARGUMENTS.len()) as u8
    }

    fn load_heap(&mut self) {
        if self.target.heap_in_register {
            self.emit(Instr::Mov(Quad, HEAP.into(), frame::state(State::HeapNext)));
        }
    }

    fn store_heap(&mut self) {
        if self.target.heap_in_register {
            self.emit(Instr::Mov(Quad, frame::state(State::HeapNext), HEAP.into()));
        }
    }

    fn chr(&mut self, dst: Reg, code: Value) {
        const { assert!(Symbol::CHAR_SIZE == 2 * 8) };
        let (code, twice) = (self.reg(code), self.tiler.fresh(Kind::Int));
        self.emit(Instr::Lea(Long, twice, Memory::at(code, 2).indexed(code, 1)));
        let table = self.reg(Value::Name(Name::Char(-1)));
        self.emit(Instr::Lea(Quad, dst, Memory::at(table, 0).indexed(twice, 8)));
    }

    /// The first byte, with every bit set if the length is zero. Even `""` has a byte to read.
    fn ord(&mut self, dst: Reg, string: Value) {
        if let Some(Op::Call(Callee::Runtime(Runtime::Chr), code)) = self.tiler.subtree(string) {
            self.tiler.cover(string);
            return self.move_into(Kind::Int, dst, code[0]);
        }
        let (string, empty) = (self.reg_as(Kind::Pointer, string), self.tiler.fresh(Kind::Int));
        self.emit(Instr::Mov(Long, empty.into(), Memory::at(string, LENGTH_OFFSET).into()));
        self.emit(Instr::Alu(Alu::Sub, Long, empty.into(), 1.into()));
        self.emit(Instr::Shift(Shift::Sar, Long, empty.into(), 31));
        self.emit(Instr::ZeroExtend(dst, Memory::at(string, ELEMENTS_OFFSET).into()));
        self.emit(Instr::Alu(Alu::Or, Long, dst.into(), empty.into()));
    }
}
