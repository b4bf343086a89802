//! Tiles for entering and calling functions, and for the library's inline functions.

use super::{Muncher, set};
use crate::codegen::{Reg, Symbol};
use crate::ir::{Callee, ELEMENTS_OFFSET, LENGTH_OFFSET, Name, Runtime, Temp, Width};
use crate::tac;
use crate::target::mips::Platform;
use crate::target::mips::instr::{Alu, Global, Instr, Memory, Pseudo};
use crate::target::mips::registers::V0;

impl Muncher<'_> {
    pub(super) fn call(&mut self, result: Option<Reg>, callee: Callee, args: &[tac::Operand]) {
        // SPIM has no output buffer, and little room for code.
        let in_line = self.target.options.optimise && self.target.platform == Platform::Linux;
        match (callee, result) {
            (Callee::Runtime(Runtime::Chr | Runtime::Ord), None) => {}
            (Callee::Runtime(Runtime::Chr), Some(dst)) => {
                let first = self.reg(tac::Operand::Name(Name::Char(0)));
                let code = self.reg(args[0]);
                let offset = self.alu(Alu::ShiftLeft, code, Symbol::CHAR_SIZE.ilog2() as i32);
                self.emit(Instr::alu(Alu::Add, dst, first, offset));
            }
            (Callee::Runtime(Runtime::Ord), Some(dst)) => {
                // The empty string is followed by a zero.
                let string = self.reg(args[0]);
                let length = self.fresh(|dst| Instr::load(dst, Memory::at(string, LENGTH_OFFSET)));
                let first = Memory::at(string, ELEMENTS_OFFSET);
                let byte = self.fresh(|dst| Instr::Load(Width::Byte, dst, first));
                let empty = self.alu(Alu::LessUnsigned, length, 1);
                self.emit(Instr::alu(Alu::Sub, dst, byte, empty));
            }
            (Callee::Runtime(Runtime::PutByte), _) if in_line => {
                let (byte, scratch) = (self.reg(args[0]), self.temporary());
                self.emit(Pseudo::PutByte { byte, scratch });
            }
            (Callee::Runtime(Runtime::GetByte), Some(dst)) if in_line => {
                self.emit(Pseudo::GetByte(dst));
            }
            _ => self.plain_call(result, callee.into(), args),
        }
    }

    pub(super) fn plain_call(
        &mut self,
        result: Option<Reg>,
        callee: Symbol,
        args: &[tac::Operand],
    ) {
        let count = self.pass_arguments(args);
        self.emit(Instr::Call(callee, count));
        if let Some(dst) = result {
            self.emit(Instr::Move(dst, V0));
        }
    }

    /// Gives the number that went in registers. The rest go through static data, not the stack, so
    /// a tail call may pass more than its function was given.
    pub(super) fn pass_arguments(&mut self, args: &[tac::Operand]) -> u8 {
        let registers = self.target.arguments;
        for (&arg, position) in args.iter().skip(registers.len()).zip(0..) {
            let value = self.reg(arg);
            self.emit(Instr::store(value, Global::Argument(position)));
        }
        registers.iter().zip(args).for_each(|(&reg, &arg)| self.emit(set(reg, arg)));
        args.len().min(registers.len()) as u8
    }

    pub(super) fn take_arguments(&mut self, params: &[Temp]) {
        let registers = self.target.arguments;
        for (position, &param) in params.iter().enumerate() {
            match position.checked_sub(registers.len()) {
                _ if self.tiler.uses(param) == 0 => {}
                None => self.emit(Instr::Move(param.into(), registers[position])),
                Some(word) => self.emit(Instr::load(param.into(), Global::Argument(word as u32))),
            }
        }
    }
}
