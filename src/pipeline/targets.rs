//! Where the pipeline forks: hands the result of [`middle`](super::middle) to the chosen back end.

use anyhow::{Result, bail};

use super::{Options, Target};
use crate::source::Source;
use crate::stage;
use crate::tac::Program;

/// The stages of a back end that can be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MachineStage {
    Instructions,
    Liveness,
    Interference,
    Colouring,
}

/// The text of the whole program: assembly, or LLVM IR.
pub fn assembly(_program: &Program, _source: &Source, options: &Options) -> Result<Vec<u8>> {
    let text: Vec<u8> = stage::run("generate code", || match options.target {
        Target::X86_64 => bail!("this build has no x86-64 back end"),

        Target::Spim | Target::MipsLinux => bail!("this build has no MIPS back end"),

        Target::Llvm => bail!("this build has no LLVM back end"),
    })?;
    stage::left("generate code", "bytes", || text.len());
    Ok(text)
}

/// What one stage of the back end makes of the function at `position` in the program.
pub fn machine_listing(
    _program: &Program,
    _position: usize,
    _stage: MachineStage,
    _source: &Source,
    options: &Options,
) -> Result<String> {
    match options.target {
        Target::X86_64 => bail!("this build has no x86-64 back end"),

        Target::Spim | Target::MipsLinux => bail!("this build has no MIPS back end"),

        Target::Llvm => {
            bail!("LLVM selects its own instructions; `-S --target llvm` prints its input")
        }
    }
}
