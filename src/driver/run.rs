//! `tigerc run`: compiles a program and runs it, adding nothing to its output or its exit status.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bumpalo::Bump;

use super::cli::{Compile, Run};
use super::front::print_timings;
use super::{build, spim, tools};
use crate::interpret::{self, Limits};
use crate::pipeline::{self, Target};
use crate::runtime;
use crate::source::Source;

pub fn command(Run { file, interpret, compile }: &Run) -> Result<ExitCode> {
    let source = compile.read(file)?;
    if *interpret {
        return interpreted(&source, compile);
    }
    let options = &compile.options;
    let program = compile.program(&source)?;
    match options.target {
        #[cfg(jit)]
        Target::X86_64 => {
            let target = crate::target::x86_64::X86::new(
                &program.globals,
                &program.functions,
                &source,
                options.for_back_end(),
            );
            match crate::jit::run(&target, program.functions, print_timings)? {}
        }
        #[cfg(not(jit))]
        Target::X86_64 => {
            anyhow::bail!(
                "x86-64 code runs only on x86-64 Linux; try `--target llvm` or `--interpret`"
            )
        }
        Target::Spim => spim::run(program, &source, options),
        Target::MipsLinux => {
            let executable = build::link(&pipeline::assembly(program, &source, options), options)?;
            print_timings();
            Err(tools::QEMU.exec([tools::nameless_file(&executable)?]))
        }
        Target::Llvm => {
            let module =
                tools::nameless_file(pipeline::assembly(program, &source, options).as_bytes())?;
            let runtime = tools::nameless_file(runtime::portable_object())?;
            let flags = ["-jit-kind=orc", options.level.flag(), "-extra-object"].map(PathBuf::from);
            print_timings();
            tools::allow_deep_recursion();
            Err(tools::LLI.exec(flags.into_iter().chain([runtime, module])))
        }
    }
}

fn interpreted(source: &Source, Compile { options, reporting }: &Compile) -> Result<ExitCode> {
    /// What `--stack` allows for each expression that the interpreter has open.
    const BYTES_PER_LEVEL: u64 = 16;
    let arena = Bump::new();
    let checked = reporting.check(&arena, source)?;
    let mut limits = Limits::default();
    limits.heap = options.heap.map_or(limits.heap, |bytes| bytes as usize);
    let depth = options.stack.map(|bytes| (bytes / BYTES_PER_LEVEL) as usize);
    limits.depth = depth.map_or(limits.depth, |depth| depth.min(limits.depth));
    print_timings();
    Ok(interpret::command(source, &checked, limits)?)
}
