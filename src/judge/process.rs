//! Runs a command that may hang, flood or leave children behind.
//!
//! Each command gets a process group of its own, and the whole group is killed when the command
//! ends, passes a limit, or this process is interrupted.

use std::io::{self, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use crate::interrupt::on_interrupt;

/// How much more than expected a command may write to either stream.
const SPARE_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Exit(u8),
    Signal(i32),
    TimedOut,
    Flooded,
}

pub struct Run {
    pub end: End,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

enum Event {
    Output(Vec<u8>),
    Errors(Vec<u8>),
    Exited,
}

/// The groups that are running. Their leaders are not yet reaped, so the ids are still theirs.
fn groups() -> MutexGuard<'static, Vec<Pid>> {
    static GROUPS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
    GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn kill(group: Pid) {
    // It fails only if nothing is left to kill.
    kill_process_group(group, Signal::KILL).ok();
}

/// Passes Ctrl-C on to the commands, which in their own groups would not hear it.
pub fn stop_all_on_interrupt() -> io::Result<()> {
    on_interrupt(|| {
        let groups = groups();
        groups.iter().copied().for_each(kill);
        groups
    })
}

/// Runs `command` on `input`. It is expected to write about `expected_bytes`.
pub fn run(
    command: &mut Command,
    input: &[u8],
    timeout: Duration,
    expected_bytes: usize,
) -> io::Result<Run> {
    command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (mut child, group) = {
        let mut groups = groups();
        let child = command.spawn()?;
        let group = Pid::from_child(&child);
        groups.push(group);
        (child, group)
    };
    let deadline = Instant::now() + timeout;

    // These threads are never joined: a process that left the group could keep a pipe open.
    let (sender, events) = mpsc::channel();
    let limit = expected_bytes + SPARE_BYTES;
    collect(child.stdout.take().expect("it is piped"), limit, Event::Output, sender.clone());
    collect(child.stderr.take().expect("it is piped"), limit, Event::Errors, sender.clone());
    if let Some(mut pipe) = child.stdin.take().filter(|_| !input.is_empty()) {
        let input = input.to_vec();
        // A program need not read all its input.
        thread::spawn(move || pipe.write_all(&input).ok());
    }
    thread::spawn(move || {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        rustix::io::retry_on_intr(|| waitid(WaitId::Pid(group), options)).ok();
        sender.send(Event::Exited).ok()
    });

    let (mut output, mut errors, mut stopped) = (Vec::new(), Vec::new(), None);
    for _ in 0..3 {
        match events.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(Event::Output(bytes)) => output = bytes,
            Ok(Event::Errors(bytes)) => errors = bytes,
            Ok(Event::Exited) => kill(group),
            Err(_) => stopped = Some(End::TimedOut),
        }
        if output.len().max(errors.len()) > limit {
            stopped = Some(End::Flooded);
        }
        if stopped.is_some() {
            break;
        }
    }
    kill(group);
    groups().retain(|&other| other != group);
    let status = child.wait()?;
    let ended = status.signal().map_or(End::Exit(status.code().unwrap_or(0) as u8), End::Signal);
    Ok(Run { end: stopped.unwrap_or(ended), output, errors })
}

/// Sends what comes through `pipe`, at its end or once it is more than `limit` bytes.
fn collect(
    pipe: impl Read + Send + 'static,
    limit: usize,
    event: fn(Vec<u8>) -> Event,
    sender: Sender<Event>,
) {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.take(limit as u64 + 1).read_to_end(&mut bytes).ok();
        sender.send(event(bytes)).ok()
    });
}
