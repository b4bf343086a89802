//! Tries one compiler on one program, and says what it got wrong.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::case::Expectation;
use super::process::{self, End, Run};
use super::{diff, shell};

#[derive(Clone, Debug)]
pub enum Compiler {
    Own(Tigerc),
    Foreign(Foreign),
}

/// Our own compiler, in one configuration. Its statuses and messages must be exact.
#[derive(Clone, Debug)]
pub struct Tigerc {
    pub program: PathBuf,
    pub mode: Mode,
    pub options: Vec<String>,
    /// The value of `TIGER_GC_STRESS`.
    pub stress: Option<u32>,
    pub timeout: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Run,
    Executable,
    Interpret,
}

/// Someone else's compiler, as shell commands. It may reject with any status and any message.
#[derive(Clone, Debug)]
pub struct Foreign {
    pub compile: String,
    pub run: Option<String>,
    pub ignore_status: bool,
    pub timeout: Duration,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub symptom: Symptom,
    summary: String,
    details: String,
}

/// What two failures must share to be taken for the same bug.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    /// Compiling should not have ended this way.
    Compiling(End),
    /// The run was cut short.
    Running(End),
    Output,
    Status,
    Errors,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.summary)?;
        self.details.lines().try_for_each(|line| write!(f, "\n    {line}"))
    }
}

impl Compiler {
    /// Compiles `source`, runs it on `input` if that is called for, and compares.
    pub fn judge(
        &self,
        source: &Path,
        input: &[u8],
        expected: &Expectation,
    ) -> Result<Option<Failure>> {
        // An absolute path cannot be taken for an option.
        let source = std::path::absolute(source)?;
        // Making a folder costs a good part of a short run, and `tigerc run` writes no file.
        let only_runs = matches!(expected, Expectation::Runs { .. })
            && matches!(self, Self::Own(tigerc) if tigerc.mode != Mode::Executable);
        let scratch = (!only_runs).then(tempfile::tempdir).transpose()?;
        let output = scratch.as_ref().map_or_else(PathBuf::new, |at| at.path().join("program"));
        let (compile, run, timeout) = match self {
            Self::Own(tigerc) => {
                let (compile, run) = tigerc.commands(&source, &output, expected);
                (compile, Some(run), tigerc.timeout)
            }
            Self::Foreign(Foreign { compile, run, timeout, .. }) => {
                let command = |template: &String| shell::command(template, &source, &output);
                (Some(command(compile)), run.as_ref().map(command), *timeout)
            }
        };
        let execute = |mut command: Command, input, expected_bytes| {
            process::run(&mut command, input, timeout, expected_bytes)
                .with_context(|| format!("cannot run {}", command.get_program().display()))
        };
        if let Some(compile) = compile
            && let Some(failure) = self.judge_compiling(&execute(compile, &[], 0)?, expected)
        {
            return Ok(Some(failure));
        }
        let (Some(run), Expectation::Runs { output, status, errors }) = (run, expected) else {
            return Ok(None);
        };
        let run = execute(run, input, output.len())?;
        Ok(self.judge_running(&run, output, *status, errors.as_deref()))
    }

    fn judge_compiling(&self, run: &Run, expected: &Expectation) -> Option<Failure> {
        let exact = matches!(self, Self::Own(_));
        let end = self.true_end(run.end);
        let summary = match (end, expected) {
            (End::Exit(0), Expectation::Rejected(None)) if exact => {
                "accepted, but its opening comment announces an error".to_owned()
            }
            (End::Exit(0), Expectation::Rejected(_)) => "accepted, but it is not valid".to_owned(),
            (End::Exit(0), _) => return None,
            // The shell's ways of saying that it found nothing to run.
            (End::Exit(126 | 127), _) => "the compiler could not be started".to_owned(),
            (End::Exit(found), &Expectation::Rejected(wanted)) => match wanted {
                Some(wanted) if exact && found != wanted => {
                    format!("rejected with status {found}, not {wanted}")
                }
                None if exact && !(2..=5).contains(&found) => format!("failed with status {found}"),
                _ => return None,
            },
            (End::Exit(found), _) => format!("rejected with status {found}, but it is valid"),
            (end, _) => format!("the compiler {}", mishap(end)),
        };
        let said = if run.errors.is_empty() { &run.output } else { &run.errors };
        Some(Failure { symptom: Symptom::Compiling(end), summary, details: diff::excerpt(said) })
    }

    fn judge_running(
        &self,
        run: &Run,
        output: &[u8],
        status: u8,
        errors: Option<&[u8]>,
    ) -> Option<Failure> {
        let (printed, errors, any_status) = match self {
            Self::Own(_) => (&run.output[..], errors, false),
            Self::Foreign(foreign) if run.output == output => (output, None, foreign.ignore_status),
            Self::Foreign(foreign) => {
                (without_spim_banner(&run.output), None, foreign.ignore_status)
            }
        };
        let end = if run.end == End::Exit(status) { run.end } else { self.true_end(run.end) };
        let said = diff::excerpt(&run.errors);
        let (symptom, summary, details) = match (end, errors) {
            (End::Exit(found), _) if printed != output => {
                let wrong_status = found != status && !any_status;
                // With no output at all, the likely cause is that the program never started.
                let symptom = if wrong_status && printed.is_empty() {
                    Symptom::Running(end)
                } else {
                    Symptom::Output
                };
                let also = if wrong_status {
                    format!(", and status {found}, not {status}")
                } else {
                    String::new()
                };
                (
                    symptom,
                    format!("wrong output{also}"),
                    diff::describe(output, printed) + "\n" + &said,
                )
            }
            (End::Exit(found), _) if found != status && !any_status => {
                (Symptom::Status, format!("status {found}, not {status}"), said)
            }
            (End::Exit(_), Some(errors)) if run.errors != errors => (
                Symptom::Errors,
                "wrong standard error".to_owned(),
                diff::describe(errors, &run.errors),
            ),
            (End::Exit(_), _) => return None,
            (end, _) => (Symptom::Running(end), format!("the run {}", mishap(end)), said),
        };
        Some(Failure { symptom, summary, details })
    }

    /// A shell reports that its command died of a signal by exiting with 128 more than its number.
    fn true_end(&self, end: End) -> End {
        match (self, end) {
            (Self::Foreign(_), End::Exit(status @ 129..160)) => {
                End::Signal(i32::from(status) - 128)
            }
            _ => end,
        }
    }

    /// The options of `tigerc test` that choose this compiler, each after a space.
    pub fn options(&self) -> String {
        let mut words = Vec::new();
        match self {
            Self::Own(tigerc) => {
                words.extend(tigerc.options.iter().cloned());
                words.extend(tigerc.stress.map(|stress| format!("--stress={stress}")));
                words.extend((tigerc.mode == Mode::Executable).then(|| "--executable".to_owned()));
                words.extend((tigerc.mode == Mode::Interpret).then(|| "--interpret".to_owned()));
            }
            Self::Foreign(foreign) => {
                words.extend(["--compile".to_owned(), foreign.compile.clone()]);
                words.extend(foreign.run.iter().flat_map(|run| ["--run".to_owned(), run.clone()]));
                words.extend(foreign.ignore_status.then(|| "--ignore-status".to_owned()));
            }
        }
        words.iter().map(|word| format!(" {}", shell::quote(word))).collect()
    }

    /// What tells this compiler from the others in the same test, to follow a program's name.
    pub fn label(&self) -> String {
        if matches!(self, Self::Own(_)) { self.options() } else { String::new() }
    }
}

impl Tigerc {
    /// The command that compiles, unless running does that too, and the command that runs.
    fn commands(
        &self,
        source: &Path,
        output: &Path,
        expected: &Expectation,
    ) -> (Option<Command>, Command) {
        let tigerc = |words: &[&str]| {
            let mut command = Command::new(&self.program);
            command.args(words).arg(source).args(&self.options);
            command
        };
        let build = |words| {
            let mut command = tigerc(words);
            command.arg("-o").arg(output);
            command
        };
        let compile = match (self.mode, expected) {
            (Mode::Executable, _) => Some(build(&[])),
            (_, Expectation::Runs { .. }) => None,
            _ => Some(build(&["-S"])),
        };
        let mut run = match self.mode {
            Mode::Run => tigerc(&["run"]),
            Mode::Executable => Command::new(output),
            Mode::Interpret => tigerc(&["run", "--interpret"]),
        };
        run.envs(self.stress.map(|stress| ("TIGER_GC_STRESS", stress.to_string())));
        (compile, run)
    }

    /// Why this configuration cannot run any program here: a missing tool or a wrong option.
    pub fn obstacle(&self) -> Result<Option<String>> {
        let source = tempfile::Builder::new().suffix(".tig").tempfile()?;
        std::fs::write(&source, "print(\"ready\")")?;
        let expected = Expectation::Runs { output: b"ready".to_vec(), status: 0, errors: None };
        let failure = Compiler::Own(self.clone()).judge(source.path(), &[], &expected)?;
        Ok(failure.and_then(|failure| match failure.symptom {
            Symptom::Compiling(End::Exit(1 | 64)) | Symptom::Running(End::Exit(1 | 64)) => {
                let message = failure.details.lines().find_map(|line| line.strip_prefix("error: "));
                message.map(str::to_owned)
            }
            _ => None,
        }))
    }
}

fn mishap(end: End) -> String {
    match end {
        End::Exit(status) => format!("exited with status {status}"),
        End::Signal(signal) => match signal_hook::low_level::signal_name(signal) {
            Some(name) => format!("was killed by signal {signal} ({name})"),
            None => format!("was killed by signal {signal}"),
        },
        End::TimedOut => "timed out".to_owned(),
        End::Flooded => "wrote far too much output, and was stopped".to_owned(),
    }
}

/// SPIM 8 prints five lines before the program starts, and SPIM 9 only the last of them.
fn without_spim_banner(output: &[u8]) -> &[u8] {
    const BANNER: [&str; 5] =
        ["SPIM Version ", "Copyright ", "All Rights Reserved", "See the file README", "Loaded: "];
    let first = output.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if !first.starts_with(BANNER[0].as_bytes()) && !first.ends_with(b"/exceptions.s") {
        return output;
    }
    BANNER.iter().fold(output, |rest, start| match memchr::memchr(b'\n', rest) {
        Some(end) if rest.starts_with(start.as_bytes()) => &rest[end + 1..],
        _ => rest,
    })
}
