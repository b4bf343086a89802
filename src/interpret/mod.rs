//! The reference interpreter: what a program means, said as plainly as possible.
//!
//! It walks the checked AST and shares nothing with translation, the back ends or the runtime, so
//! a compiled program that disagrees with it shows a bug in one of the two.

mod console;
mod eval;
mod heap;
mod library;

use std::io::{self, BufReader, Read, Write};
use std::process::ExitCode;

use rustix::process::{Resource, getrlimit};

use crate::semant::Checked;
use crate::source::Source;

/// The exit status of a program that fails at run time.
pub const ERROR_STATUS: u8 = 120;

/// How much a run may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Expressions evaluated, plus words allocated or printed.
    pub steps: u64,
    /// Expressions under evaluation at once.
    pub depth: usize,
    /// Bytes of reachable strings, records and arrays.
    pub heap: usize,
}

impl Default for Limits {
    fn default() -> Self {
        // Under `ulimit -v`, these leave room for large frames and for tables that double.
        let memory = getrlimit(Resource::As).current.map_or(usize::MAX, |bytes| bytes as usize);
        Self {
            steps: u64::MAX,
            depth: 5_000_000.min(memory >> 12),
            heap: (2 << 30).min(memory / 12),
        }
    }
}

/// Why a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It reached its end or called `exit`.
    Exit(u8),
    /// A check failed at this offset in the source.
    Error {
        at: u32,
        what: String,
    },
    StackOverflow,
    OutOfMemory,
    OutOfSteps,
}

impl Ending {
    /// The exit status that the program has under every compiler, unless a limit ended the run.
    pub fn status(&self) -> Option<u8> {
        match *self {
            Self::Exit(status) => Some(status),
            Self::Error { .. } => Some(ERROR_STATUS),
            Self::StackOverflow | Self::OutOfMemory | Self::OutOfSteps => None,
        }
    }

    fn message(&self, source: &Source) -> Option<String> {
        let (place, what) = match self {
            Self::Exit(_) => return None,
            Self::Error { at, what } => {
                let position = source.position(*at);
                (format!(":{}:{}", position.line, position.column), what.as_str())
            }
            Self::StackOverflow => (String::new(), "stack overflow"),
            Self::OutOfMemory => (String::new(), "out of memory"),
            Self::OutOfSteps => (String::new(), "out of steps"),
        };
        Some(format!("{}{place}: runtime error: {what}\n", source.name()))
    }
}

/// What a run did, beside its output.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub ending: Ending,
    pub steps: u64,
    /// Whether any arithmetic overflowed, which the book leaves undefined.
    pub wrapped: bool,
}

/// A run, with all that it wrote.
#[derive(Clone, Debug)]
pub struct Transcript {
    pub outcome: Outcome,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

struct Streams<'s> {
    input: BufReader<Box<dyn Read + 's>>,
    output: &'s mut dyn Write,
    errors: &'s mut dyn Write,
}

/// Runs a program on the given input, and keeps what it writes.
pub fn capture(source: &Source, program: &Checked, input: &[u8], limits: Limits) -> Transcript {
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let streams = Streams {
        input: BufReader::new(Box::new(input)),
        output: &mut output,
        errors: &mut errors,
    };
    let outcome = run(source, program, streams, limits).expect("memory can be read and written");
    Transcript { outcome, output, errors }
}

/// Runs a program on this process's standard streams, for `tigerc run --interpret`.
pub fn command(source: &Source, program: &Checked, limits: Limits) -> io::Result<ExitCode> {
    let streams = Streams {
        input: BufReader::new(Box::new(io::stdin())),
        output: &mut console::Output::new()?,
        errors: &mut io::stderr(),
    };
    let outcome = run(source, program, streams, limits)?;
    Ok(outcome.ending.status().unwrap_or(ERROR_STATUS).into())
}

fn run(
    source: &Source,
    program: &Checked,
    streams: Streams,
    limits: Limits,
) -> io::Result<Outcome> {
    let mut machine = eval::Machine::new(&program.analysis, streams, limits);
    let outcome = machine.run(program.ast)?;
    machine.streams.output.flush()?;
    if let Some(message) = outcome.ending.message(source) {
        machine.streams.errors.write_all(message.as_bytes())?;
    }
    Ok(outcome)
}
