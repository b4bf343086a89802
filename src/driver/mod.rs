//! The `tigerc` command: reads the command line, runs the pipeline, and deals with files and tools.

mod build;
mod cli;
mod explore;
mod failure;
mod front;
mod manual;
mod mips_linux;
mod output;
mod repl;
mod run;
mod show;
mod spim;
mod tools;

use std::process::ExitCode;

use anyhow::Result;

use self::cli::{Cli, Command};
use crate::{generate, judge, reduce, runtime};

pub fn main() -> ExitCode {
    failure::report(|| {
        let status = dispatch(Cli::read()?);
        front::print_timings();
        status
    })
}

fn dispatch(cli: Cli) -> Result<ExitCode> {
    let Some(command) = cli.command else {
        return build::command(&cli.file.expect("clap requires a file or a command"), &cli.build);
    };
    match command {
        Command::Run(arguments) => run::command(&arguments),
        Command::Repl(arguments) => repl::command(&arguments),
        Command::Check(arguments) => front::check_command(&arguments),
        Command::Show(arguments) => show::command(&arguments),
        Command::Explore(arguments) => explore::command(&arguments),
        Command::Test(arguments) => judge::command(&arguments),
        Command::Generate(arguments) => generate::command(&arguments),
        Command::Reduce(arguments) => reduce::command(&arguments),
        Command::Runtime => output::print(runtime::source()),
        Command::Passes => output::print(manual::passes()),
        Command::Completions { shell } => output::print(manual::completions(shell)),
        Command::Man => output::print(manual::page()?),
    }
}
