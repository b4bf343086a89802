//! The MIPS32 back end, for the SPIM simulator and for Linux.
//!
//! ```text
//! munch ─ reuse values (-O2) ─ allocate ─ finish ─ lengthen branches ─ fill slots (Linux) ─ print
//! ```

mod assembly;
mod delay;
mod finish;
mod frame;
mod instr;
mod munch;
mod print;
mod reach;
mod registers;
mod reuse;
mod slow_paths;
mod spim;
mod statics;

pub use assembly::{ForSpim, STANDARD_STREAMS, for_linux, for_spim};
pub use spim::Limits;

use super::native;
use crate::codegen::{Data, Function, Options, Printed, Reg, Registers, Target};
use crate::ir::Globals;
use crate::source::Source;
use crate::tac::{self, Block};
use instr::{Instr, Item};
use print::Printer;
use registers::{ARGUMENTS, REGISTERS};
use statics::Statics;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Spim,
    Linux,
}

pub struct Mips<'a> {
    platform: Platform,
    globals: &'a Globals,
    source: &'a Source,
    options: Options,
    /// The registers that carry the first arguments of a call.
    arguments: &'static [Reg],
    statics: Statics,
}

impl<'a> Mips<'a> {
    pub fn new(
        platform: Platform,
        globals: &'a Globals,
        functions: &[tac::Function],
        source: &'a Source,
        options: Options,
    ) -> Self {
        let arguments = if options.optimise { &ARGUMENTS[..] } else { &ARGUMENTS[..4] };
        let statics = Statics::new(Data::of(globals, functions), arguments.len());
        Self { platform, globals, source, options, arguments, statics }
    }
}

impl Target for Mips<'_> {
    type Instr = Instr;

    fn registers(&self) -> Registers {
        REGISTERS
    }

    fn munch(&self, function: &tac::Function) -> Function<Instr> {
        let mut code = munch::munch(self, function);
        if self.options.optimise {
            reuse::reuse_values(function, &mut code);
        }
        code
    }

    fn show(&self, function: &Function<Instr>, block: Block, instr: &Instr, out: &mut String) {
        let printer = Printer { target: self, function: function.id, temps: Some(&function.temps) };
        let mut line = String::new();
        printer.instr(instr, &function.blocks[block].successors, &mut line);
        out.push_str(&line.replace('\t', " "));
    }

    fn finished(&self, function: &tac::Function) -> Vec<Printed> {
        let allocated = native::lower(self, self.globals, function.clone(), &self.options);
        let mut code = finish::finish(self, &allocated);
        self.settle(&mut code);
        let printer = Printer { target: self, function: function.id, temps: None };
        let print = |item: &Item| {
            Printed::new(item.instr, item.span, |out| {
                printer.instr(&item.instr, &[], out);
                printer.remark(&item.instr, out);
            })
        };
        code.items.iter().map(print).collect()
    }
}
