//! The first steps of every command that takes a program: reading it, checking it, and printing
//! what the compiler has to say about it. `tigerc check` stops there.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Error, Result};
use bumpalo::Bump;

use super::cli::{Check, Compile, Reporting};
use super::failure::{self, Rejected, misuse, say};
use crate::codegen::FEWEST_REGISTERS;
use crate::diagnostics::{Diagnostics, closest};
use crate::opt::{self, Remark};
use crate::pipeline::{self, Options};
use crate::semant::Checked;
use crate::source::{Position, Source};
use crate::stage;
use crate::tac::Program;

/// Checks every file, and gives the lowest status of those that fail.
pub fn check_command(Check { files, reporting }: &Check) -> Result<ExitCode> {
    let check = |file| reporting.check(&Bump::new(), &reporting.read(file)?).map(drop);
    let errors = files.iter().filter_map(|file| check(file).err());
    Ok(errors.map(|error| failure::explain(&error)).min().unwrap_or(0).into())
}

impl Reporting {
    pub fn read(&self, file: &Path) -> Result<Source> {
        if self.timings {
            stage::start_timing();
        }
        let source = stage::run("read", || Source::read(file))?;
        stage::left("read", "bytes", || source.text().len());
        Ok(source)
    }

    pub fn check<'a>(&self, arena: &'a Bump, source: &'a Source) -> Result<Checked<'a>> {
        pipeline::check(arena, source).map_err(|errors| self.reject(&errors, source))
    }

    /// Prints a program's errors.
    pub fn reject(&self, errors: &Diagnostics, source: &Source) -> Error {
        let colour = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
        say(errors.render(source, self.error_format, colour));
        Rejected(errors.status()).into()
    }
}

impl Compile {
    /// Reads a program, unless the options do not fit together.
    pub fn read(&self, file: &Path) -> Result<Source> {
        validate(&self.options)?;
        self.reporting.read(file)
    }

    /// Takes a program as far as the code that its target reads.
    pub fn program(&self, source: &Source) -> Result<Program> {
        let arena = Bump::new();
        let checked = self.reporting.check(&arena, source)?;
        let (program, remarks) = pipeline::middle(&checked, &self.options);
        print_remarks(&remarks, source);
        Ok(program)
    }
}

pub fn validate(options: &Options) -> Result<()> {
    let target = options.target;
    for (option, size) in [("--heap", options.heap), ("--stack", options.stack)] {
        if target.word() == 4 && size > Some(1 << 30) {
            return Err(misuse(format!("{option} can be at most 1G on {target}")));
        }
    }
    if options.registers.is_some_and(|count| count < FEWEST_REGISTERS) {
        return Err(misuse(format!("--registers must be at least {FEWEST_REGISTERS}")));
    }
    let passes = || opt::passes().into_iter().map(|pass| pass.name);
    if let Some(name) = options.disable.iter().find(|&name| passes().all(|pass| pass != name)) {
        let guess = closest(name, passes()).map(|guess| format!(" (did you mean `{guess}`?)"));
        let guess = guess.unwrap_or_default();
        return Err(misuse(format!(
            "there is no pass `{name}`{guess}; `tigerc passes` lists them"
        )));
    }
    Ok(())
}

pub fn print_remarks(remarks: &[Remark], source: &Source) {
    let line = |Remark { span, message }: &Remark| {
        let Position { line, column } = source.position(span.start);
        format!("{}:{line}:{column}: remark: {message}\n", source.name())
    };
    say(remarks.iter().map(line).collect::<String>());
}

/// Prints the table that `--timings` asks for, once.
pub fn print_timings() {
    stage::take_timings().into_iter().for_each(say);
}
