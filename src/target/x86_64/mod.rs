//! The x86-64 back end: munch, allocate, finish, then print or encode.

pub mod assemble;
mod encode;
mod finish;
mod frame;
mod hoist;
pub mod instr;
mod munch;
mod peephole;
mod print;
mod pseudo;
mod slow_paths;

pub use print::Printer;
pub use pseudo::Abstract;

use super::native;
use crate::codegen::{Data, Function, Options, Printed, Registers, SlowPath, Target};
use crate::ir::{Globals, Temps};
use crate::source::Source;
use crate::{stage, tac};
use instr::{Code, Instr};

pub struct X86<'a> {
    pub globals: &'a Globals,
    pub source: &'a Source,
    pub options: Options,
    pub data: Data,
    /// Whether [`frame::HEAP`] stands in for `heap_next` while Tiger code runs.
    heap_in_register: bool,
}

impl<'a> X86<'a> {
    pub fn new(
        globals: &'a Globals,
        functions: &[tac::Function],
        source: &'a Source,
        options: Options,
    ) -> Self {
        let data = Data::of(globals, functions);
        let allocates = data.slow_paths.contains(&SlowPath::Allocate);
        let heap_in_register = allocates && options.optimise && !options.interactive;
        Self { globals, source, options, data, heap_in_register }
    }

    /// The size in bytes of [`Symbol::Arguments`](crate::codegen::Symbol::Arguments).
    pub fn argument_bytes(&self) -> usize {
        8 * self.data.most_arguments.saturating_sub(frame::ARGUMENTS.len())
    }

    /// Every function in the program's order, then the slow paths that they call.
    pub fn code(&self, functions: Vec<tac::Function>) -> Vec<Code> {
        self.compile(functions, |code| code)
    }

    /// The whole program for the GNU assembler.
    pub fn assembly(&self, functions: Vec<tac::Function>) -> String {
        let print = |code| Printer::function(self.globals, self.source, &code);
        print::file(self, &self.compile(functions, print))
    }

    fn compile<R: Send>(
        &self,
        functions: Vec<tac::Function>,
        deliver: impl Fn(Code) -> R + Sync,
    ) -> Vec<R> {
        let globals = self.globals;
        let mut all = native::each_function(functions, |function| {
            let name = &globals.signatures[function.id].label;
            let allocated = native::lower(self, globals, function, &self.options);
            let code = stage::run_on("finish", name, move || finish::finish(self, &allocated));
            stage::run_on("emit", name, || deliver(code))
        });
        let slow_path = |&path| deliver(slow_paths::routine(path, self.heap_in_register));
        all.extend(self.data.slow_paths.iter().map(slow_path));
        all
    }
}

impl Target for X86<'_> {
    type Instr = Abstract;

    fn registers(&self) -> Registers {
        frame::registers(self.heap_in_register)
    }

    fn munch(&self, function: &tac::Function) -> Function<Abstract> {
        munch::munch(self, function)
    }

    fn improve(&self, function: &mut Function<Abstract>) {
        hoist::hoist_short_arms(function);
    }

    fn show(
        &self,
        function: &Function<Abstract>,
        block: tac::Block,
        instr: &Abstract,
        out: &mut String,
    ) {
        let printer = Printer { globals: self.globals, temps: &function.temps, labels: "" };
        printer.abstract_instr(instr, &function.blocks[block].successors, out);
    }

    fn finished(&self, function: &tac::Function) -> Vec<Printed> {
        let globals = self.globals;
        let allocated = native::lower(self, globals, function.clone(), &self.options);
        let printer = Printer { globals, temps: &Temps::new(), labels: ".L" };
        let instrs = finish::finish(self, &allocated).instrs.into_iter();
        let print = |(instr, span)| {
            Printed::new(Abstract::Real(instr), span, |out| printer.instr(&instr, out))
        };
        instrs.filter(|(instr, _)| !matches!(instr, Instr::Depth(_))).map(print).collect()
    }
}
