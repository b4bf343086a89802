//! `tigerc reduce`: shrinks a program that a compiler gets wrong.
//!
//! It tries one edit after another, and keeps each that gives a smaller program which is still well
//! typed, still ends in the interpreter, and still fails in the same way. Edits know little of
//! types or scopes: the checker throws out the bad ones before any command runs.

mod edit;
mod rules;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use bumpalo::Bump;
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::interpret::{self, Ending, Limits, Outcome};
use crate::judge::{self, Compiler, Expectation, Failure, Symptom};
use crate::source::Source;
use crate::{semant, syntax};
use rules::{Program, RULES, Size};

#[derive(clap::Args, Debug)]
pub struct Arguments {
    /// The program that fails; its input is the .in file beside it, if there is one
    file: PathBuf,
    /// Write the result to this file, which must be new, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: judge::Options,
}

pub fn command(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { file, output, options } = arguments;
    if let Some(taken) = output.as_ref().filter(|path| path.exists()) {
        bail!("{} already exists; choose a new name for the result", taken.display());
    }
    let (source, input, threads) =
        (Source::read(file)?, judge::read_input(file)?, options.start()?);
    let arena = Bump::new();
    let program = match semant::check(&arena, &source) {
        Ok(program) => program,
        Err(_) => bail!(
            "only a valid program can be reduced; `tigerc check` shows the errors in {}",
            source.name()
        ),
    };
    let limits = Limits { steps: options.step_budget(), ..Limits::default() };
    let original = interpret::capture(&source, &program, &input, limits).outcome;

    let scratch = tempfile::tempdir()?;
    let mut found = None;
    for compiler in options.compilers(&[], &["0", "2"])? {
        let trial = Trial {
            compiler,
            input: &input,
            original: &original,
            has_checks: options.has_checks(),
            scratch: scratch.path(),
        };
        if let Some(failing) = trial.run(source.text().to_vec(), None)? {
            found = Some((trial, failing));
            break;
        }
    }
    let Some((trial, failing)) = found else {
        bail!("the compiler gets {} right, so there is nothing to reduce", source.name());
    };
    let smallest = threads.install(|| trial.shrink(failing))?;

    // Standard output comes in useful even if the file cannot be written.
    let written = output.as_ref().map(|path| {
        fs::write(path, &smallest.text).with_context(|| format!("cannot write {}", path.display()))
    });
    if !matches!(written, Some(Ok(()))) {
        io::stdout().write_all(&smallest.text)?;
    }
    written.transpose()?;
    let (before, after) = (lines(source.text()), lines(&smallest.text));
    eprintln!(
        "reduced from {before} lines to {after}{}: {}",
        trial.compiler.label(),
        smallest.failure
    );
    Ok(ExitCode::SUCCESS)
}

fn lines(text: &[u8]) -> usize {
    text.split_inclusive(|&byte| byte == b'\n').count()
}

/// A program that shows the bug.
struct Failing {
    text: Vec<u8>,
    size: Size,
    failure: Failure,
}

/// What a program must have to take the place of a failing one.
#[derive(Clone, Copy)]
struct Bar {
    symptom: Symptom,
    below: Option<Size>,
}

struct Trial<'t> {
    compiler: Compiler,
    input: &'t [u8],
    /// What the program that we started with does in the interpreter.
    original: &'t Outcome,
    has_checks: bool,
    scratch: &'t Path,
}

impl Trial<'_> {
    fn shrink(&self, mut best: Failing) -> Result<Failing> {
        let progress = ProgressBar::new_spinner();
        let library = rules::Library::of(&best.text);
        loop {
            let before = best.size;
            for rule in RULES {
                // After a success, the edits that failed before it are left for the next round.
                let mut tried = 0;
                while let Some((position, smaller)) = {
                    progress.set_message(format!("down to {} expressions", best.size.expressions));
                    self.first_success(&best, tried, |program| program.edits(*rule, library))?
                } {
                    (tried, best) = (tried + position, smaller);
                }
            }
            if best.size == before {
                break;
            }
        }
        progress.finish_and_clear();
        let tidy = with_program(&best.text, |program| syntax::unparse(program.checked.ast));
        let bar = Bar { symptom: best.failure.symptom, below: None };
        Ok(self.run(tidy.into(), Some(bar))?.unwrap_or(best))
    }

    /// The first of the edits, after `skipped` of them, that improves on `best`.
    fn first_success(
        &self,
        best: &Failing,
        skipped: usize,
        edits: impl FnOnce(&Program) -> Vec<edit::Edit>,
    ) -> Result<Option<(usize, Failing)>> {
        let edits = with_program(&best.text, edits);
        let bar = Bar { symptom: best.failure.symptom, below: Some(best.size) };
        let attempt = |(position, edit): (usize, &edit::Edit)| {
            let result = self.run(edit.apply(&best.text), Some(bar)).transpose()?;
            Some(result.map(|failing| (position, failing)))
        };
        let edits = edits.get(skipped..).unwrap_or_default().par_iter().enumerate();
        edits
            .by_uniform_blocks(4 * rayon::current_num_threads())
            .find_map_first(attempt)
            .transpose()
    }

    /// Tells how the compiler fails on `text`, if that is a fair program that clears the bar.
    fn run(&self, text: Vec<u8>, bar: Option<Bar>) -> Result<Option<Failing>> {
        let thread = rayon::current_thread_index().unwrap_or(0);
        let path = std::path::absolute(self.scratch.join(format!("reduced-{thread}.tig")))?;
        let (source, arena) = (Source::new(path.to_string_lossy(), text), Bump::new());
        let Ok(checked) = semant::check(&arena, &source) else { return Ok(None) };
        let size = Program::new(&checked).size(source.text());
        if bar.and_then(|bar| bar.below).is_some_and(|limit| size >= limit) {
            return Ok(None);
        }
        // A program that was not seen to end can only have failed to compile, so it need not run.
        let expected = if self.original.ending.status().is_some() {
            let limits = Limits { steps: 2 * self.original.steps + 10_000, ..Limits::default() };
            let transcript = interpret::capture(&source, &checked, self.input, limits);
            if !self.is_fair(&transcript.outcome) {
                return Ok(None);
            }
            transcript.into()
        } else {
            Expectation::Compiles
        };
        fs::write(&path, source.text())?;
        let failure = self.compiler.judge(&path, self.input, &expected)?;
        let failure =
            failure.filter(|failure| bar.is_none_or(|bar| bar.symptom == failure.symptom));
        Ok(failure.map(|failure| Failing { text: source.text().to_vec(), size, failure }))
    }

    /// Whether a run ends, and asks nothing new that the compiler may never have promised: another
    /// compiler need not wrap or check as ours does.
    fn is_fair(&self, outcome: &Outcome) -> bool {
        let is_error = |outcome: &Outcome| matches!(outcome.ending, Ending::Error { .. });
        let own = matches!(self.compiler, Compiler::Own(_));
        outcome.ending.status().is_some()
            && (!is_error(outcome) || is_error(self.original) || own && self.has_checks)
            && (!outcome.wrapped || self.original.wrapped || own)
    }
}

fn with_program<T>(text: &[u8], read: impl FnOnce(&Program) -> T) -> T {
    let (source, arena) = (Source::new("", text.to_vec()), Bump::new());
    let Ok(checked) = semant::check(&arena, &source) else { unreachable!("it passed before") };
    read(&Program::new(&checked))
}
