//! Runs a program in SPIM, and gives only the program's own bytes and status.
//!
//! SPIM prints a banner on standard output, and reports its own failures only in words: it then
//! exits with status 0, or carries on for ever. So the program writes to copies of our streams,
//! and SPIM's own go to a pipe, where anything after the banner is an error.

use std::io::{self, BufRead, BufReader, Read};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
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

/// The text of a file to run by hand. Says so if plain `spim -file` is not enough for it.
pub fn assembly(program: &Program, source: &Source, options: &Options) -> Vec<u8> {
    let ForSpim { text, limits } = pipeline::for_spim(program, source, options, STANDARD_STREAMS);
    if !limits.flags().is_empty() {
        let command = limits.command();
        say(format_args!("note: this passes SPIM's default limits, so run it with `{command}`\n"));
    }
    text.into_bytes()
}

pub fn run(program: &Program, source: &Source, options: &Options) -> Result<ExitCode> {
    let (heap, stack) = (options.heap.or(Some(ROOMY_HEAP)), options.stack.or(Some(ROOMY_STACK)));
    let options = Options { heap, stack, ..options.clone() };
    let streams = [dup(io::stdout())?, dup(io::stderr())?];
    let descriptors = streams.each_ref().map(AsRawFd::as_raw_fd);
    let assembly = pipeline::for_spim(program, source, &options, descriptors);
    let file = tools::nameless_file(assembly.text.as_bytes())?;
    print_timings();

    let (messages, writer) = io::pipe()?;
    let mut spim = SPIM
        .command()
        .args(assembly.limits.flags())
        .arg("-file")
        .arg(file)
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()
        .map_err(|error| SPIM.cannot_start(error))?;
    let id = Pid::from_child(&spim);
    on_interrupt(move || kill_process(id, Signal::KILL))?;

    let mut messages = BufReader::new(messages.take(4096));
    let mut complaint = first_complaint(&mut messages)?;
    if !complaint.is_empty() {
        spim.kill()?;
        messages.read_to_end(&mut complaint)?;
    }
    let status = spim.wait()?;
    let complaint = String::from_utf8_lossy(&complaint);
    if complaint.starts_with("Execution interrupted") {
        return Ok(died_of(Signal::INT.as_raw()));
    }
    if !complaint.is_empty() {
        let lines: Vec<&str> = complaint.lines().take(3).collect();
        bail!("SPIM failed: {}", lines.join("\n"));
    }
    let code = status.code().map(|code| ExitCode::from(code as u8));
    code.or(status.signal().map(died_of)).context("SPIM ended with no status")
}

/// The status by which a shell reports a signal.
fn died_of(signal: i32) -> ExitCode {
    ExitCode::from(128 + signal as u8)
}

/// Waits for a line after the banner, and is empty if SPIM ends without one.
fn first_complaint(messages: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let (mut banner, mut loaded) = (Vec::new(), false);
    for line in messages.split(b'\n') {
        let mut line = line?;
        line.push(b'\n');
        if loaded && line.len() > 1 {
            return Ok(line);
        }
        loaded |= line.starts_with(b"Loaded: ");
        banner.extend(line);
    }
    Ok(if loaded { Vec::new() } else { banner })
}
