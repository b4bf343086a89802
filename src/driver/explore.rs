//! `tigerc explore`: writes the page that shows every stage of a program.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bumpalo::Bump;

use super::cli::Compile;
use super::failure::misuse;
use super::output::Output;
use crate::explore;
use crate::pipeline::{self, Target};

#[derive(clap::Args)]
pub struct Arguments {
    /// The program, or - for standard input
    file: PathBuf,
    /// Where to write, or - for standard output [default: STEM.html]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    compile: Compile,
}

pub fn command(Arguments { file, output, compile }: &Arguments) -> Result<ExitCode> {
    if compile.options.target == Target::Llvm {
        return Err(misuse("LLVM has its own back end; the page shows x86-64 and MIPS"));
    }
    let (source, arena) = (compile.read(file)?, Bump::new());
    let output = Output::new(output.as_deref(), file, Some("html"))?;
    match pipeline::check(&arena, &source) {
        Ok(checked) => output.write(explore::page(&source, &checked, &compile.options).as_bytes()),
        Err(errors) => {
            let rejection = compile.reporting.reject(&errors, &source);
            output.write(explore::page_of_errors(&source, &errors).as_bytes())?;
            Err(rejection)
        }
    }
}
