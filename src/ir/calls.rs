//! What compiled code can call. `runtime/tiger.h` declares the other side.

use super::{FuncId, Globals, Kind, Place, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Function(FuncId),
    Runtime(Runtime),
}

impl Callee {
    pub fn result(self, globals: &Globals) -> Option<Kind> {
        match self {
            Self::Function(id) => globals.signatures[id].result,
            Self::Runtime(function) => function.result(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runtime {
    /// An array with these elements, from a length and a fill value.
    NewArray(Place),
    /// The least length among some rows of an array with these elements. It cannot fail.
    Shortest(Place),
    Print,
    PrintInt,
    PrintErr,
    Flush,
    Getline,
    Exit,
    Concat,
    Substring,
    StringEqual,
    StringCompare,
    /// Targets expand this and the next in line, calling only to empty or fill the buffer.
    PutByte,
    GetByte,
    /// [`Name::Char`](super::Name::Char) of a code from -1 to 255. Always expanded in line.
    Chr,
    /// The first byte of a string, or -1. Always expanded in line.
    Ord,
}

impl Runtime {
    pub fn symbol(self, globals: &Globals) -> &'static str {
        match self {
            Self::NewArray(elements) => match globals.width(elements) {
                Width::Byte => "tiger_new_bytes",
                Width::Int => "tiger_new_ints",
                Width::Pointer => "tiger_new_pointers",
            },
            Self::Shortest(_) => "tiger_shortest",
            Self::Print => "tiger_print",
            Self::PrintInt => "tiger_print_int",
            Self::PrintErr => "tiger_print_err",
            Self::Flush => "tiger_flush",
            Self::Getline => "tiger_getline",
            Self::Exit => "tiger_exit",
            Self::Concat => "tiger_concat",
            Self::Substring => "tiger_substring",
            Self::StringEqual => "tiger_string_equal",
            Self::StringCompare => "tiger_string_compare",
            Self::PutByte => "tiger_put_byte",
            Self::GetByte => "tiger_get_byte",
            Self::Chr => "chr",
            Self::Ord => "ord",
        }
    }

    pub fn result(self) -> Option<Kind> {
        use Runtime::*;
        match self {
            NewArray(_) | Getline | Concat | Substring | Chr => Some(Kind::Pointer),
            Shortest(_) | StringEqual | StringCompare | GetByte | Ord => Some(Kind::Int),
            Print | PrintInt | PrintErr | Flush | Exit | PutByte => None,
        }
    }

    /// Whether it may move the heap pointer or start a collection.
    pub fn allocates(self) -> bool {
        matches!(self, Self::NewArray(_) | Self::Getline | Self::Concat | Self::Substring)
    }

    /// Whether it does input or output, or exits.
    pub fn talks(self) -> bool {
        !self.is_pure() && !matches!(self, Self::NewArray(_) | Self::Shortest(_))
    }

    /// Whether its result depends on its arguments alone, and it does nothing else.
    pub fn is_pure(self) -> bool {
        use Runtime::*;
        matches!(self, Concat | Substring | StringEqual | StringCompare | Chr | Ord)
    }
}

/// The run-time error that a failed check reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    Nil,
    Index,
    Size,
    Division,
    Chr,
    Substring,
    /// Recursion that the optimiser turned into a loop went deeper than any stack.
    Stack,
    /// A signal has asked an interactive entry to stop.
    Interrupt,
}

impl Fault {
    /// The function that reports it. It takes a line, a column and [`Self::operands`] more.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Nil => "tiger_nil_error",
            Self::Index => "tiger_index_error",
            Self::Size => "tiger_size_error",
            Self::Division => "tiger_division_error",
            Self::Chr => "tiger_chr_error",
            Self::Substring => "tiger_substring_error",
            Self::Stack => "tiger_stack_error",
            Self::Interrupt => "tiger_interrupt_error",
        }
    }

    /// How many of the check's two operands the message shows.
    pub fn operands(self) -> usize {
        match self {
            Self::Index => 2,
            Self::Size | Self::Chr => 1,
            Self::Nil | Self::Division | Self::Substring | Self::Stack | Self::Interrupt => 0,
        }
    }

    pub fn name(self) -> &'static str {
        self.symbol().trim_start_matches("tiger_").trim_end_matches("_error")
    }
}
