//! What code refers to by name, and the static data that a program needs.

use super::text::put;
use crate::ir::{Callee, Fault, FuncId, Globals, Name, Place, Runtime, StringId, Width};
use crate::tac::{ExitKind, Function, Op, Operand};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Function(FuncId),
    /// A routine of the target's own that saves registers around a rare call of the runtime.
    SlowPath(SlowPath),
    String(StringId),
    Static(Place),
    /// The words that carry the arguments for which there are no registers.
    Arguments,
    // The runtime defines the rest.
    Library(Runtime),
    Fault(Fault),
    Allocate,
    Remember,
    Chars,
    State,
    HasVectors,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SlowPath {
    Allocate,
    Remember,
    PutByte,
    GetByte,
}

/// The words of `tiger_state`, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    HeapNext,
    HeapLimit,
    OutputNext,
    OutputLimit,
    InputNext,
    InputLimit,
    StackLimit,
}

/// The bit of an object's header that asks for the write barrier.
pub const WATCHED: i32 = 2;

impl State {
    pub fn name(self) -> &'static str {
        [
            "heap_next",
            "heap_limit",
            "output_next",
            "output_limit",
            "input_next",
            "input_limit",
            "stack_limit",
        ][self as usize]
    }
}

impl SlowPath {
    pub const ALL: [Self; 4] = [Self::Allocate, Self::Remember, Self::PutByte, Self::GetByte];

    /// The runtime's function that does the work.
    pub fn callee(self) -> Symbol {
        match self {
            Self::Allocate => Symbol::Allocate,
            Self::Remember => Symbol::Remember,
            Self::PutByte => Symbol::Library(Runtime::PutByte),
            Self::GetByte => Symbol::Library(Runtime::GetByte),
        }
    }
}

impl Symbol {
    /// The size of an entry of [`Self::Chars`].
    pub const CHAR_SIZE: i32 = 16;

    /// The symbol and offset that a name stands for, unless it is a frame.
    pub fn of(name: Name) -> Option<(Self, i32)> {
        match name {
            Name::String(id) => Some((Self::String(id), 0)),
            Name::Char(code) => Some((Self::Chars, (code + 1) * Self::CHAR_SIZE)),
            Name::Static(place) => Some((Self::Static(place), 0)),
            Name::Frame(_) => None,
        }
    }

    /// Its name in C, if the runtime defines it.
    pub fn in_runtime(self, globals: &Globals) -> Option<&'static str> {
        match self {
            Self::Library(function) => Some(function.symbol(globals)),
            Self::Fault(fault) => Some(fault.symbol()),
            Self::Allocate => Some("tiger_allocate"),
            Self::Remember => Some("tiger_remember"),
            Self::Chars => Some("tiger_chars"),
            Self::State => Some("tiger_state"),
            Self::HasVectors => Some("tiger_has_vectors"),
            _ => None,
        }
    }

    /// Appends its name in assembly. A function's name has only digits after a dot.
    pub fn write(self, globals: &Globals, out: &mut String) {
        match self {
            Self::Function(id) => put!(out, *globals.signatures[id].label),
            Self::SlowPath(path) => {
                path.callee().write(globals, out);
                put!(out, ".saving");
            }
            Self::String(id) => put!(out, "string.s", id.as_u32()),
            Self::Static(place) => put!(out, *globals.places[place].name, ".v", place.as_u32()),
            Self::Arguments => put!(out, "tiger.arguments"),
            _ => put!(out, self.in_runtime(globals).expect("the runtime defines the rest")),
        }
    }
}

impl From<Callee> for Symbol {
    fn from(callee: Callee) -> Self {
        match callee {
            Callee::Function(id) => Self::Function(id),
            Callee::Runtime(function) => Self::Library(function),
        }
    }
}

/// What a program's code names. Each list is sorted.
#[derive(Clone, Debug, Default)]
pub struct Data {
    pub strings: Vec<StringId>,
    /// Static variables that hold pointers. They lie side by side, as the collector's roots.
    pub roots: Vec<Place>,
    /// The other static variables. All start as zero.
    pub ints: Vec<Place>,
    /// The most arguments that any function takes or is given.
    pub most_arguments: usize,
    pub slow_paths: Vec<SlowPath>,
}

impl Data {
    pub fn of(globals: &Globals, functions: &[Function]) -> Self {
        let mut data = Self::default();
        let mut slow = [false; SlowPath::ALL.len()];
        for function in functions {
            data.most_arguments = data.most_arguments.max(function.params.len());
            for block in function.blocks.values() {
                block.operands(|operand| match operand {
                    Operand::Name(Name::String(id)) => data.strings.push(id),
                    Operand::Name(Name::Static(place)) => data.ints.push(place),
                    _ => {}
                });
                if let ExitKind::TailCall(_, args) = &block.exit.kind {
                    data.most_arguments = data.most_arguments.max(args.len());
                }
                for instr in &block.instrs {
                    if let Some(path) = data.note(&instr.op, globals) {
                        slow[path as usize] = true;
                    }
                }
            }
        }
        data.strings.sort_unstable();
        data.strings.dedup();
        data.ints.sort_unstable();
        data.ints.dedup();
        let is_root = |place: &mut Place| globals.width(*place) == Width::Pointer;
        data.roots = data.ints.extract_if(.., is_root).collect();
        data.slow_paths = SlowPath::ALL.into_iter().filter(|&path| slow[path as usize]).collect();
        data
    }

    /// Records what an operation needs besides its operands, and gives its slow path.
    fn note(&mut self, op: &Op, globals: &Globals) -> Option<SlowPath> {
        match op {
            Op::New(..) => return Some(SlowPath::Allocate),
            Op::Call(Callee::Runtime(Runtime::PutByte), _) => return Some(SlowPath::PutByte),
            Op::Call(Callee::Runtime(Runtime::GetByte), _) => return Some(SlowPath::GetByte),
            Op::Store(address, value) if address.needs_barrier(*value, globals) => {
                return Some(SlowPath::Remember);
            }
            Op::Call(_, args) => self.most_arguments = self.most_arguments.max(args.len()),
            Op::Forget(place) => self.ints.push(*place),
            _ => {}
        }
        None
    }
}
