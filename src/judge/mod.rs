//! `tigerc test`: judges a compiler, ours or anyone's, on folders of cases or on random programs.

mod case;
mod compiler;
mod diff;
mod options;
mod process;
mod random;
mod shell;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

pub use case::{Case, Expectation, find_cases, read_input};
pub use compiler::{Compiler, Failure, Mode, Symptom, Tigerc};
pub use options::Options;

use crate::interpret::Limits;

#[derive(clap::Args, Debug)]
pub struct Arguments {
    /// Programs, or folders to search for them
    #[arg(value_name = "PATH", required_unless_present = "random", conflicts_with = "random")]
    paths: Vec<PathBuf>,
    /// First write the missing .out and .status files, from what the interpreter does
    #[arg(long, conflicts_with = "random")]
    bless: bool,
    #[command(flatten)]
    random: random::Arguments,
    #[command(flatten)]
    options: Options,
}

pub fn command(arguments: &Arguments) -> Result<ExitCode> {
    let options = &arguments.options;
    let tally = options.start()?.install(|| match arguments.random.random {
        Some(count) => random::judge(count, &arguments.random, options),
        None => judge_paths(arguments),
    })?;
    writeln!(io::stdout(), "{} passed, {} failed", tally.passed, tally.failed)?;
    Ok(if tally.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn judge_paths(arguments: &Arguments) -> Result<Tally> {
    let options = &arguments.options;
    let compilers = options.compilers(&[], &[])?;
    let limits = Limits { steps: options.step_budget(), ..Limits::default() };
    if arguments.bless {
        let cases = find_cases(&arguments.paths)?;
        let written =
            cases.par_iter().map(|case| case.bless(limits)).collect::<Result<Vec<_>>>()?;
        for path in written.concat() {
            writeln!(io::stdout(), "wrote {}", path.display())?;
        }
    }
    let cases = find_cases(&arguments.paths)?;
    ensure!(!cases.is_empty(), "found no .tig files to test");
    let is_unrun =
        |case: &&Case| !case.is_bare() && matches!(case.expected(), Ok(Expectation::Compiles));
    if let unrun @ 1.. = cases.iter().filter(is_unrun).count() {
        writeln!(io::stdout(), "{unrun} with no .out file will only be compiled; see --bless")?;
    }
    judge_all(cases.len(), |number| {
        let case = &cases[number];
        let verdict = || {
            let expected = match &compilers[..] {
                [Compiler::Foreign(_)] if case.is_bare() => case.interpreted(limits)?,
                _ => case.expected()?,
            };
            let failure = first_failure(&compilers, case.source(), &case.input()?, &expected)?;
            Ok(failure.map(|(compiler, failure)| format!("{}: {failure}", compiler.label())))
        };
        // One unreadable case should not hide the results of the rest.
        let report = verdict().unwrap_or_else(|error: anyhow::Error| Some(format!(": {error:#}")));
        Ok(report.map(|report| format!("{}{report}", case.source().display())))
    })
}

/// The first of `compilers` that gets a program wrong, and how.
pub fn first_failure<'c>(
    compilers: &'c [Compiler],
    source: &std::path::Path,
    input: &[u8],
    expected: &Expectation,
) -> Result<Option<(&'c Compiler, Failure)>> {
    for compiler in compilers {
        if let Some(failure) = compiler.judge(source, input, expected)? {
            return Ok(Some((compiler, failure)));
        }
    }
    Ok(None)
}

struct Tally {
    passed: usize,
    failed: usize,
}

/// Runs `judge` on each number below `count`, in parallel but roughly in order, and prints the
/// reports of failures as they come.
fn judge_all(
    count: usize,
    judge: impl Fn(usize) -> Result<Option<String>> + Sync,
) -> Result<Tally> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new(count as u64).with_style(style);
    let failed = (0..count)
        .par_bridge()
        .map(|number| {
            let report = judge(number)?;
            if let Some(report) = &report {
                progress.suspend(|| writeln!(io::stdout(), "FAILED {report}\n"))?;
            }
            progress.inc(1);
            Ok(usize::from(report.is_some()))
        })
        .sum::<Result<usize>>();
    progress.finish_and_clear();
    failed.map(|failed| Tally { passed: count - failed, failed })
}
