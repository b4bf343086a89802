//! The command line. `--help`, the manual page and the shell completions all come from here.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use clap::error::{ContextKind, ErrorKind};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueHint};

use super::failure::misuse;
use super::{explore, repl, show};
use crate::diagnostics::{ErrorFormat, closest};
use crate::pipeline::{INSIDE, Options};
use crate::{generate, judge, reduce};

const EXAMPLES: &str = "\
Examples:
  tigerc run queens.tig                compile and run
  tigerc merge.tig -o merge            build an executable
  tigerc merge.tig -S --target spim    write merge.s
  tigerc show tree -O0 queens.tig      print the IR trees";

/// An optimising compiler for Appel's Tiger language
#[derive(Parser)]
#[command(name = "tigerc", version, after_help = EXAMPLES)]
#[command(override_usage = "tigerc [OPTIONS] <FILE>\n       tigerc <COMMAND> ...")]
#[command(args_conflicts_with_subcommands = true, arg_required_else_help = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The program to build, or - for standard input
    #[arg(required = true, value_hint = ValueHint::FilePath)]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub build: Build,
}

impl Cli {
    /// Reads the process's arguments.
    pub fn read() -> Result<Self> {
        match Self::try_parse() {
            Ok(cli) if cli.file.as_ref().is_none_or(|file| file.exists()) => Ok(cli),
            parsed => match misplaced_command() {
                Some(advice) => Err(misuse(advice)),
                None => parsed.map_err(reword),
            },
        }
    }
}

/// The parser takes a second file for a command.
fn reword(error: clap::Error) -> Error {
    match error.get(ContextKind::InvalidSubcommand) {
        Some(word) if error.kind() == ErrorKind::ArgumentConflict => {
            misuse(format!("unexpected argument `{word}`; tigerc builds one file at a time"))
        }
        _ => error.into(),
    }
}

/// What is wrong, if a command was taken for a file because it is misspelt or comes late.
fn misplaced_command() -> Option<String> {
    let definition = Cli::command();
    let commands = || definition.get_subcommands().map(clap::Command::get_name);
    let words: Vec<_> = env::args_os().skip(1).map(|word| word.display().to_string()).collect();
    let (first, rest) = words.split_first()?;
    if commands().any(|command| command == first) || first == "help" {
        None
    } else if let Some(late) = commands().find(|command| rest.iter().any(|word| word == command)) {
        (!Path::new(late).exists() && !words.iter().any(|word| word == "-o"))
            .then(|| format!("the command comes first, as in `tigerc {late} {first} ...`"))
    } else if ["build", "compile"].contains(&first.as_str()) && !rest.is_empty() {
        Some(format!("there is no command `{first}`; `tigerc {}` builds", rest.join(" ")))
    } else {
        let meant = closest(first, commands()).filter(|_| !Path::new(first).exists())?;
        Some(format!("there is no command or file `{first}`; did you mean `tigerc {meant}`?"))
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile a program and run it
    Run(Run),
    /// Compile and run declarations and expressions as they are typed
    Repl(repl::Arguments),
    /// Report the errors in programs, and write nothing
    Check(Check),
    /// Print one stage of the compiler
    Show(show::Arguments),
    /// Write a web page on which to click through every stage
    Explore(explore::Arguments),
    /// Judge tigerc, or your own compiler, on folders of cases or on random programs
    Test(judge::Arguments),
    /// Print a random program that is well typed and ends
    Generate(generate::Arguments),
    /// Shrink a program that a compiler gets wrong
    Reduce(reduce::Arguments),
    /// Print the runtime as one C file, for `gcc prog.s runtime.c`
    Runtime,
    /// List the optimiser's passes
    Passes,
    /// Print a script that completes tigerc's arguments in a shell
    Completions {
        /// Whose syntax to use
        shell: clap_complete::Shell,
    },
    /// Print the manual page, for `tigerc man | man -l -`
    Man,
}

#[derive(Args)]
pub struct Build {
    /// Where to write, or - for standard output [default: the file's name without .tig]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Write assembly (STEM.s) or LLVM IR (STEM.ll) instead of an executable
    #[arg(short = 'S')]
    pub assembly: bool,
    #[command(flatten)]
    pub compile: Compile,
}

#[derive(Args)]
pub struct Run {
    /// The program, or - for standard input
    pub file: PathBuf,
    /// Use the reference interpreter, which needs no tools and works on any processor
    #[arg(long, conflicts_with_all = ["target", "no_checks", "registers", "allocator", "disable", "remarks"])]
    pub interpret: bool,
    #[command(flatten)]
    pub compile: Compile,
}

#[derive(Args)]
pub struct Check {
    /// The programs, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub reporting: Reporting,
}

/// The options of every command that compiles.
#[derive(Args)]
pub struct Compile {
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Args)]
pub struct Reporting {
    /// How to print errors
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t)]
    pub error_format: ErrorFormat,
    /// Print the time and size of each stage and pass on standard error
    #[arg(long, help_heading = INSIDE)]
    pub timings: bool,
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_definition_is_consistent() {
        <super::Cli as clap::CommandFactory>::command().debug_assert();
    }
}
