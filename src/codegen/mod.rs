//! What the x86-64 and MIPS back ends share before and after register allocation (chapter 9).
//!
//! A target munches three-address code into its own [`Instruction`]s with a [`Tiler`]. The
//! allocator sees those only through that trait, and leaves machine registers and stack slots
//! where the temps were. The target then adds the frame and expands its pseudo-instructions.

mod data;
mod framing;
mod function;
mod layout;
mod line;
mod reg;
pub mod text;
mod tiler;

pub use data::{Data, SlowPath, State, Symbol, WATCHED};
pub use framing::{Framing, separate_early_returns};
pub use function::{BlockData, Fixed, Function, Instruction, Role};
pub use layout::{lay_out, rotate_loops};
pub use line::Line;
pub use reg::{Location, Reg, RegSet, Registers, Slot};
pub use tiler::{Root, Tiler};

use crate::source::Span;
use crate::tac;

/// The fewest general registers that every target can work with.
pub const FEWEST_REGISTERS: usize = 6;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Spend effort on fast code, at some cost to how plainly it reads.
    pub optimise: bool,
    /// Index checks were left out, so an index may be negative.
    pub unchecked: bool,
    /// Colour with only this many general registers.
    pub registers: Option<usize>,
    pub allocator: Allocator,
    /// Check each allocation by independent means.
    pub verify: bool,
    /// The program is one entry of an interactive session. Code compiled at other times calls it
    /// and is called by it, and it may be stopped at any point, so all state stays in memory.
    pub interactive: bool,
    /// Limits in bytes, or 0 for the runtime's defaults.
    pub heap_size: u64,
    pub stack_size: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Allocator {
    /// The book's iterated register coalescing
    #[default]
    Heuristic,
    /// The same, but before it spills, search for a colouring by backtracking
    Backtracking,
}

/// A processor, set up for one program.
pub trait Target: Sync {
    type Instr: Instruction;

    fn registers(&self) -> Registers;

    /// Selects instructions, with a temp for every value that has no fixed register.
    fn munch(&self, function: &tac::Function) -> Function<Self::Instr>;

    /// A last chance to improve allocated code while its blocks are still those of the optimiser.
    fn improve(&self, _function: &mut Function<Self::Instr>) {}

    /// Appends an instruction of `block` as assembly, on one line, before or after allocation.
    fn show(
        &self,
        function: &Function<Self::Instr>,
        block: tac::Block,
        instr: &Self::Instr,
        out: &mut String,
    );

    /// Compiles a function all the way, for those who want its lines one by one.
    fn finished(&self, function: &tac::Function) -> Vec<Printed>;
}

/// A label or an instruction of a finished function.
pub struct Printed {
    pub text: String,
    pub span: Span,
    /// The registers that it names.
    pub registers: RegSet,
}

impl Printed {
    pub fn new(instr: impl Instruction, span: Span, print: impl FnOnce(&mut String)) -> Self {
        let mut line = Self { text: String::new(), span, registers: RegSet::EMPTY };
        print(&mut line.text);
        instr.regs(|reg, _| line.registers |= reg.into());
        line
    }
}
