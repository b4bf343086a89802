//! `tigerc FILE`: writes a program's assembly, or links it with the runtime.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::cli::Build;
use super::output::Output;
use super::{mips_linux, spim, tools};
use crate::pipeline::{self, Options, Target};
use crate::{runtime, stage};

pub fn command(file: &Path, Build { output, assembly, compile }: &Build) -> Result<ExitCode> {
    let options = &compile.options;
    let source = compile.read(file)?;
    let program = compile.program(&source)?;
    // SPIM runs assembly as it is.
    let as_text = *assembly || options.target == Target::Spim;
    let output = Output::new(output.as_deref(), file, as_text.then(|| options.target.extension()))?;
    let text = match options.target {
        Target::Spim => spim::assembly(program, &source, options),
        _ => pipeline::assembly(program, &source, options),
    };
    let bytes = if as_text { text.into_bytes() } else { link(&text, options)? };
    stage::run("write", || output.write(&bytes))
}

/// The executable for a program's assembly.
pub fn link(assembly: &str, options: &Options) -> Result<Vec<u8>> {
    let assembly = assembly.as_bytes();
    stage::run("link", || match options.target {
        Target::X86_64 => {
            let runtime = runtime::object().context(
                "x86-64 programs need Linux on x86-64; here, use --target llvm, or -S for assembly",
            )?;
            let inputs = [("program.s", assembly), ("runtime.o", runtime)];
            tools::GCC.link(&["-nostdlib", "-static"], &inputs)
        }
        Target::Spim => unreachable!("SPIM runs assembly as it is"),
        Target::MipsLinux => mips_linux::link(assembly),
        Target::Llvm => {
            let inputs = [("program.ll", assembly), ("runtime.o", runtime::portable_object())];
            tools::allow_deep_recursion();
            tools::CLANG.link(&[options.level.flag(), "-Wno-override-module", "-pthread"], &inputs)
        }
    })
}
