//! The calling convention and the layout of a frame (chapter 6).
//!
//! Tiger functions keep C's registers for arguments, results and saving, so they call the runtime
//! directly. They differ in three ways. Two more registers carry arguments. Further arguments go
//! through static data, which the callee reads before it does anything else, so any call can be a
//! tail call. And the stack is aligned only to eight bytes.
//!
//! ```text
//!         return address
//!         saved registers
//!         frame objects: static links and escaping variables
//! %rsp -> spill slots
//! ```

use super::instr::*;
use super::pseudo::Abstract;
use crate::codegen::{Function, Reg, RegSet, Registers, Slot, State, Symbol};
use crate::ir::{FrameId, FuncId, Kind};
use crate::tac::Table;

pub const ARGUMENTS: [Reg; 8] = [RDI, RSI, RDX, RCX, R8, R9, R10, R11];
pub const RESULT: Reg = RAX;
pub const HEAP: Reg = R15;

pub const CALLER_SAVED: RegSet = RegSet::of(&[RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11]);
pub const CALLEE_SAVED: RegSet = RegSet::of(&[RBX, RBP, R12, R13, R14, R15]);
pub const VECTORS: RegSet = RegSet::of(&VECTOR);

const GENERAL: [Reg; 15] =
    [RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11, RBX, RBP, R12, R13, R14, R15];
const VECTOR: [Reg; 16] = {
    let (mut regs, mut number) = ([RAX; 16], 0);
    while number < 16 {
        regs[number as usize] = Reg::machine(FIRST_VECTOR + number);
        number += 1;
    }
    regs
};

#[rustfmt::skip]
pub const NAMES: [&str; 32] = [
    "%rax", "%rcx", "%rdx", "%rbx", "%rsp", "%rbp", "%rsi", "%rdi",
    "%r8", "%r9", "%r10", "%r11", "%r12", "%r13", "%r14", "%r15",
    "%ymm0", "%ymm1", "%ymm2", "%ymm3", "%ymm4", "%ymm5", "%ymm6", "%ymm7",
    "%ymm8", "%ymm9", "%ymm10", "%ymm11", "%ymm12", "%ymm13", "%ymm14", "%ymm15",
];

/// The most that a frame may grow without touching the stack, lest it step over the guard.
const PROBE_INTERVAL: i32 = 64 << 10;

pub fn registers(heap_in_register: bool) -> Registers {
    let general = &GENERAL[..GENERAL.len() - usize::from(heap_in_register)];
    let callee_saved = CALLEE_SAVED & RegSet::of(general);
    Registers { general, vector: &VECTOR, callee_saved, names: &NAMES }
}

/// Where the argument at a position is passed.
pub fn argument(position: usize) -> Operand {
    match position.checked_sub(ARGUMENTS.len()) {
        None => ARGUMENTS[position].into(),
        Some(word) => Memory::symbol(Symbol::Arguments, 8 * word as i32).into(),
    }
}

pub fn state(word: State) -> Operand {
    Memory::symbol(Symbol::State, 8 * word as i32).into()
}

pub fn size(kind: Kind) -> Size {
    if kind == Kind::Int { Size::Long } else { Size::Quad }
}

pub struct Frame {
    pub saved: RegSet,
    /// The bytes below the saved registers.
    size: i32,
    slots: Table<Slot, i32>,
    objects: Table<FrameId, i32>,
}

impl Frame {
    pub fn new(function: &Function<Abstract>, registers: &Registers) -> Self {
        // The program's caller is C, which expects the heap register back too.
        let kept = if function.id == FuncId::MAIN { CALLEE_SAVED } else { registers.callee_saved };
        let mut size = 0;
        let mut slots: Table<Slot, i32> = vec![0; function.slots.len()].into();
        for (kind, bytes) in [(Kind::Vector, 32), (Kind::Pointer, 8), (Kind::Int, 4)] {
            for (slot, _) in function.slots.iter().filter(|slot| *slot.1 == kind) {
                slots[slot] = size;
                size += bytes;
            }
        }
        let named = function.named_frames(|instr| instr.frame());
        // The collector looks for pointers only in aligned words.
        let words = |bytes: i32| (bytes + 7) & !7;
        size = words(size);
        let place = |(id, object): (FrameId, &crate::tac::FrameObject)| {
            let offset = size;
            size += if named[id] { words(object.size) } else { 0 };
            offset
        };
        let objects = function.frames.iter().map(place).collect();
        Self { saved: function.written() & kept, size, slots, objects }
    }

    /// The bytes between `%rsp` and the return address, once the frame is built.
    pub fn depth(&self) -> i32 {
        8 * self.saved.len() as i32 + self.size
    }

    pub fn prologue(&self) -> impl Iterator<Item = Instr> + use<> {
        let grow = |bytes: i32| Instr::Alu(Alu::Sub, Size::Quad, RSP.into(), bytes.into());
        let probe =
            [grow(PROBE_INTERVAL), Instr::Mov(Size::Long, Memory::at(RSP, 0).into(), 0.into())];
        let rest = self.size % PROBE_INTERVAL;
        (self.saved.iter().map(|reg| Instr::Push(reg.into())))
            .chain((0..self.size / PROBE_INTERVAL).flat_map(move |_| probe))
            .chain((rest > 0).then(|| grow(rest)))
    }

    pub fn epilogue(&self) -> impl Iterator<Item = Instr> + use<> {
        let (saved, shrink) =
            (self.saved, Instr::Alu(Alu::Add, Size::Quad, RSP.into(), self.size.into()));
        let pops =
            GENERAL.into_iter().rev().filter(move |&reg| saved.contains(reg)).map(Instr::Pop);
        (self.size > 0).then_some(shrink).into_iter().chain(pops)
    }

    /// Turns a slot, or an address in a frame object, into an address on the stack.
    #[inline]
    pub fn resolve(&self, operand: &mut Operand) {
        match operand {
            Operand::Reg(reg) => {
                if let Some(slot) = reg.slot() {
                    *operand = Memory::at(RSP, self.slots[slot]).into();
                }
            }
            Operand::Memory(memory) => self.resolve_address(memory),
            Operand::Immediate(_) => {}
        }
    }

    pub fn resolve_address(&self, memory: &mut Memory) {
        if let Base::Frame(id) = memory.base {
            memory.base = Base::Reg(RSP);
            memory.offset += self.objects[id];
        }
    }
}
