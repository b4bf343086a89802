//! Runs a program in SPIM, and gives only the program's own bytes and status.
//!
//! SPIM prints a banner on standard output, and reports its own failures only in words: it then
//! exits with status 0, or carries on for ever. So the program writes to copies of our streams,
//! and SPIM's own go to a pipe, where anything but the banner and the runtime's farewell is an error.

use std::io::{self, BufRead, BufReader, Read};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, bail};
use rustix::io::dup;
use rustix::process::{Pid, Signal, kill_process};

use super::failure::say;
use super::front::print_timings;
use super::tools::{self, SPIM};
use crate::interrupt::on_interrupt;
use crate::pipeline::{self, Options};
use crate::source::Source;
use crate::tac::Program;
use crate::target::mips::{ForSpim, STANDARD_STREAMS};

/// More than SPIM's defaults, and about as much as it can fill in a minute.
const ROOMY_HEAP: u64 = 64 << 20;
const ROOMY_STACK: u64 = 32 << 20;

/// What the runtime writes to SPIM's own output just before it exits.
const PROPER_END: &[u8] = b"\x04";

/// The text of a file to run by hand. Says so if plain `spim -file` is not enough for it.
pub fn assembly(program: Program, source: &Source, options: &Options) -> String {
    let ForSpim { text, limits } = pipeline::for_spim(program, source, options, STANDARD_STREAMS);
    if !limits.flags().is_empty() {
        let command = limits.command();
        say(format_args!("note: this passes SPIM's default limits, so run it with `{command}`\n"));
    }
    text
}

pub fn run(program: Program, source: &Source, options: &Options) -> Result<ExitCode> {
    let (heap, stack) = (options.heap.or(Some(ROOMY_HEAP)), options.stack.or(Some(ROOMY_STACK)));
    let options = Options { heap, stack, ..options.clone() };
    let streams = [dup(io::stdout())?, dup(io::stderr())?];
    let descriptors = streams.each_ref().map(AsRawFd::as_raw_fd);
    let assembly = pipeline::for_spim(program, source, &options, descriptors);
    let file = tools::nameless_file(assembly.text.as_bytes())?;
    print_timings();

    // The lock keeps a signal waiting until there is a process to stop.
    static RUNNING: Mutex<Option<Pid>> = Mutex::new(None);
    let running = || RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
    on_interrupt(move || {
        let running = running();
        running.map(|id| kill_process(id, Signal::KILL));
        running
    })?;
    let (messages, writer) = io::pipe()?;
    let mut spim = {
        let (mut command, mut running) = (SPIM.command(), running());
        command.args(assembly.limits.flags()).arg("-file").arg(file);
        command.stdout(writer.try_clone()?).stderr(writer);
        let spim = command.spawn().map_err(|error| SPIM.cannot_start(error))?;
        *running = Some(Pid::from_child(&spim));
        spim
    };

    let mut messages = BufReader::new(messages.take(4096));
    let mut said = after_banner(&mut messages)?;
    if !said.is_empty() && said != PROPER_END {
        spim.kill()?;
        messages.read_to_end(&mut said)?;
    }
    *running() = None;
    let status = spim.wait()?;
    let died_of = |signal| Ok(ExitCode::from(128 + signal as u8));
    match (&said[..], status.code(), status.signal()) {
        (PROPER_END, Some(code), _) => Ok(ExitCode::from(code as u8)),
        ([], _, Some(signal)) => died_of(signal),
        // Ctrl-C reaches SPIM too, and perhaps first.
        _ if said.starts_with(b"Execution interrupted") => died_of(Signal::INT.as_raw()),
        ([], ..) => bail!(
            "SPIM failed: it stopped before the program's end, as it does after 2^31 instructions"
        ),
        _ => {
            let said = String::from_utf8_lossy(&said);
            bail!("SPIM failed: {}", said.lines().take(3).collect::<Vec<_>>().join("\n"))
        }
    }
}

/// Waits for the first line with text after the banner. With no banner, gives all that was said.
fn after_banner(messages: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let (mut said, mut loaded) = (Vec::new(), false);
    loop {
        let start = said.len();
        if messages.read_until(b'\n', &mut said)? == 0 || loaded && said != b"\n" {
            return Ok(said);
        }
        if loaded || said[start..].starts_with(b"Loaded: ") {
            said.clear();
            loaded = true;
        }
    }
}
