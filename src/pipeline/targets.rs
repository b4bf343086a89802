//! Where the pipeline forks: hands the result of [`middle`](super::middle) to the chosen back end.

use super::{Options, Target};
use crate::ir::Globals;
use crate::regalloc::Palette;
use crate::regalloc::show::Listing;
use crate::source::Source;
use crate::tac::{Function, Program};
use crate::target::llvm;
use crate::target::mips::{self, ForSpim, Mips, Platform, STANDARD_STREAMS};
use crate::target::x86_64::X86;
use crate::{codegen, parallel, stage};

/// The stages of a back end that can be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MachineStage {
    Instructions,
    Liveness,
    Interference,
    Colouring,
}

/// The text of the whole program: assembly, or LLVM IR.
pub fn assembly(program: Program, source: &Source, options: &Options) -> String {
    let text = stage::run("generate code", || {
        let (globals, functions) = (&program.globals, &program.functions);
        match options.target {
            Target::X86_64 => X86::new(globals, functions, source, options.for_back_end())
                .assembly(program.functions),
            Target::Spim => {
                let target = for_mips(globals, functions, source, options);
                mips::for_spim(&target, program.functions, STANDARD_STREAMS).text
            }
            Target::MipsLinux => {
                mips::for_linux(&for_mips(globals, functions, source, options), program.functions)
            }
            Target::Llvm => llvm::module(&program, source, options.for_back_end()),
        }
    });
    stage::left("generate code", "bytes", || text.len());
    text
}

/// The text for SPIM, with the limits that it needs. Output and errors go to these descriptors.
pub fn for_spim(
    program: Program,
    source: &Source,
    options: &Options,
    streams: [i32; 2],
) -> ForSpim {
    stage::run("generate code", || {
        let target = for_mips(&program.globals, &program.functions, source, options);
        mips::for_spim(&target, program.functions, streams)
    })
}

pub fn for_mips<'a>(
    globals: &'a Globals,
    functions: &[Function],
    source: &'a Source,
    options: &Options,
) -> Mips<'a> {
    let platform = if options.target == Target::Spim { Platform::Spim } else { Platform::Linux };
    Mips::new(platform, globals, functions, source, options.for_back_end())
}

/// What one stage of the back end makes of the functions at these positions in the program.
pub fn machine_listings(
    program: &Program,
    positions: &[usize],
    stage: MachineStage,
    source: &Source,
    options: &Options,
) -> Vec<String> {
    let Program { globals, functions } = program;
    match options.target {
        Target::X86_64 => {
            let target = X86::new(globals, functions, source, options.for_back_end());
            listings(&target, program, positions, stage, options)
        }
        Target::Spim | Target::MipsLinux => listings(
            &for_mips(globals, functions, source, options),
            program,
            positions,
            stage,
            options,
        ),
        Target::Llvm => unreachable!("LLVM has its own back end"),
    }
}

fn listings(
    target: &impl codegen::Target,
    program: &Program,
    positions: &[usize],
    stage: MachineStage,
    options: &Options,
) -> Vec<String> {
    let palette = Palette::new(target.registers(), &options.for_back_end());
    let listing = Listing { target, globals: &program.globals, palette };
    parallel::map(program.size(), positions, |&position| {
        let function = target.munch(&program.functions[position]);
        match stage {
            MachineStage::Instructions => listing.instructions(&function),
            MachineStage::Liveness => listing.liveness(function),
            MachineStage::Interference => listing.interference(function),
            MachineStage::Colouring => listing.colouring(function, options.allocator),
        }
    })
}
