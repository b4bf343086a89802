//! The options that say which compiler to judge, shared by `tigerc test` and `tigerc reduce`.

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::compiler::{Compiler, Foreign, Mode, Tigerc};
use super::process;

/// About how many steps the interpreter takes in a second, on a slow machine.
const STEPS_PER_SECOND: f64 = 2e7;

#[derive(clap::Args, Debug)]
#[group(skip)]
pub struct Options {
    /// Stop each command after this long
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds)]
    timeout: Duration,
    /// How many programs to try at once [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten, next_help_heading = "Judging another compiler")]
    foreign: ForeignOptions,
    #[command(flatten, next_help_heading = "Judging tigerc")]
    own: OwnOptions,
}

#[derive(clap::Args, Debug)]
struct ForeignOptions {
    /// The shell command that compiles {source} to {output}; a non-zero status rejects the program
    #[arg(long, value_name = "COMMAND", conflicts_with = "OwnOptions")]
    compile: Option<String>,
    /// The shell command that runs {output}; without it, only verdicts are judged
    #[arg(long, value_name = "COMMAND", requires = "compile")]
    run: Option<String>,
    /// Compare only the output of each run, not its exit status
    #[arg(long, requires = "run")]
    ignore_status: bool,
}

#[derive(clap::Args, Debug)]
struct OwnOptions {
    /// The target to compile for; may be repeated
    #[arg(long, value_name = "TARGET")]
    target: Vec<String>,
    /// The optimisation level; may be repeated
    #[arg(short = 'O', value_name = "LEVEL", value_parser = ["0", "2"])]
    level: Vec<String>,
    /// Build an executable and run that, instead of using `tigerc run`
    #[arg(long, conflicts_with = "interpret")]
    executable: bool,
    /// Judge the reference interpreter
    #[arg(long)]
    interpret: bool,
    /// Run with TIGER_GC_STRESS=N
    #[arg(long, value_name = "N")]
    stress: Option<u32>,
    /// Passed on to `tigerc run`
    #[arg(long)]
    no_checks: bool,
    /// Passed on to `tigerc run`
    #[arg(long)]
    verify: bool,
    /// Passed on to `tigerc run`
    #[arg(long, value_name = "SIZE")]
    heap: Option<String>,
    /// Passed on to `tigerc run`
    #[arg(long, value_name = "SIZE")]
    stack: Option<String>,
    /// Passed on to `tigerc run`
    #[arg(long, value_name = "N")]
    registers: Option<String>,
    /// Passed on to `tigerc run`
    #[arg(long, value_name = "NAME")]
    allocator: Option<String>,
    /// Passed on to `tigerc run`; may be repeated
    #[arg(long, value_name = "PASS")]
    disable: Vec<String>,
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds: f64 = text.parse()?;
    ensure!(seconds > 0.0 && seconds <= 1e6, "it must be above 0 and at most 1000000");
    Ok(Duration::from_secs_f64(seconds))
}

impl Options {
    /// Gets ready to run commands, and gives the threads to run them from.
    pub fn start(&self) -> Result<ThreadPool> {
        process::stop_all_on_interrupt()?;
        Ok(ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, NonZeroUsize::get)).build()?)
    }

    /// How long the interpreter may work on a program that might never end.
    pub fn step_budget(&self) -> u64 {
        (self.timeout.as_secs_f64() * STEPS_PER_SECOND) as u64
    }

    pub fn is_foreign(&self) -> bool {
        self.foreign.compile.is_some()
    }

    pub fn has_checks(&self) -> bool {
        !self.own.no_checks
    }

    /// The compilers to judge: another one, or ours for each target and level. Where the options
    /// name none, the `levels` and those of the `targets` that are installed stand in.
    pub fn compilers(&self, targets: &[&str], levels: &[&str]) -> Result<Vec<Compiler>> {
        let (ForeignOptions { compile, run, ignore_status }, own) = (&self.foreign, &self.own);
        if let Some(compile) = compile {
            let foreign = Foreign {
                compile: compile.clone(),
                run: run.clone(),
                ignore_status: *ignore_status,
                timeout: self.timeout,
            };
            return Ok(vec![Compiler::Foreign(foreign)]);
        }
        let (targets, levels) = if own.interpret { (&[][..], &[][..]) } else { (targets, levels) };
        let mut compilers = Vec::new();
        for target in alternatives("--target=", &own.target, targets) {
            let variants: Vec<Tigerc> = alternatives("-O", &own.level, levels)
                .into_iter()
                .map(|level| self.tigerc(target.iter().cloned().chain(level)))
                .collect::<Result<_>>()?;
            match (variants[0].obstacle()?, &target) {
                (None, _) => compilers.extend(variants.into_iter().map(Compiler::Own)),
                (Some(obstacle), Some(target)) if own.target.is_empty() => {
                    eprintln!("skipping {target}: {obstacle}");
                }
                (Some(obstacle), _) => bail!("{obstacle}"),
            }
        }
        ensure!(!compilers.is_empty(), "no target can be run here");
        Ok(compilers)
    }

    fn tigerc(&self, chosen: impl Iterator<Item = String>) -> Result<Tigerc> {
        let own = &self.own;
        let flags = [("--no-checks", own.no_checks), ("--verify", own.verify)];
        let flags = flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.to_owned());
        let values = [
            ("heap", own.heap.as_slice()),
            ("stack", own.stack.as_slice()),
            ("registers", own.registers.as_slice()),
            ("allocator", own.allocator.as_slice()),
            ("disable", &own.disable),
        ];
        let values = values
            .iter()
            .flat_map(|(name, values)| values.iter().map(move |value| format!("--{name}={value}")));
        Ok(Tigerc {
            program: std::env::current_exe()?,
            mode: match (own.interpret, own.executable) {
                (true, _) => Mode::Interpret,
                (_, true) => Mode::Executable,
                _ => Mode::Run,
            },
            options: chosen.chain(flags).chain(values).collect(),
            stress: own.stress,
            timeout: self.timeout,
        })
    }
}

/// `option` with each value given, or else each default, or else left out.
fn alternatives(option: &str, given: &[String], defaults: &[&str]) -> Vec<Option<String>> {
    match (given, defaults) {
        ([], []) => vec![None],
        ([], _) => defaults.iter().map(|value| Some(format!("{option}{value}"))).collect(),
        _ => given.iter().map(|value| Some(format!("{option}{value}"))).collect(),
    }
}
