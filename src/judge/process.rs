//! Runs a command that may hang, flood or leave children behind.
//!
//! Each command gets a process group of its own, and the whole group is killed when the command
//! ends, passes a limit, or this process is interrupted.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use crate::interrupt::on_interrupt;

/// How much more than expected a command may write to either stream.
const SPARE_BYTES: usize = 16 << 20;

/// The longest wait between two looks at whether a silent command has exited.
const PATIENCE: Duration = Duration::from_millis(20);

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

/// What a command has written to a pipe, and the pipe until it is closed.
struct Stream {
    pipe: Option<File>,
    bytes: Vec<u8>,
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
    if let Some(mut pipe) = child.stdin.take().filter(|_| !input.is_empty()) {
        if input.len() <= libc::PIPE_BUF {
            // It fits in the pipe. A program need not read all its input, so this may fail.
            pipe.write_all(input).ok();
        } else {
            let input = input.to_vec();
            thread::spawn(move || pipe.write_all(&input).ok());
        }
    }
    let mut streams = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(Into::into)]
        .map(|pipe| Stream { pipe: pipe.map(File::from), bytes: Vec::new() });
    let stopped = watch(group, &mut streams, timeout, expected_bytes + SPARE_BYTES);

    kill(group);
    groups().retain(|&other| other != group);
    let status = child.wait()?;
    let ended = status.signal().map_or(End::Exit(status.code().unwrap_or(0) as u8), End::Signal);
    let [output, errors] = streams.map(|stream| stream.bytes);
    Ok(Run { end: stopped?.unwrap_or(ended), output, errors })
}

/// Reads `streams` until they are closed and the group's leader has exited, or else tells which
/// limit came first.
fn watch(
    group: Pid,
    streams: &mut [Stream; 2],
    timeout: Duration,
    most_bytes: usize,
) -> io::Result<Option<End>> {
    let started = Instant::now();
    loop {
        let is_open = streams.iter().any(|stream| stream.pipe.is_some());
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT | WaitIdOptions::NOHANG;
        if waitid(WaitId::Pid(group), options)?.is_some() {
            if !is_open {
                return Ok(None);
            }
            kill(group); // Its children may be what holds the pipes open.
        }
        if streams.iter().any(|stream| stream.bytes.len() > most_bytes) {
            return Ok(Some(End::Flooded));
        }
        if started.elapsed() > timeout {
            return Ok(Some(End::TimedOut));
        }
        if is_open {
            read_ready(streams)?;
        } else {
            // The exit nearly always follows within microseconds.
            thread::sleep(PATIENCE.min(started.elapsed() / 64));
        }
    }
}

/// Reads once from each open stream that has something within [`PATIENCE`].
fn read_ready(streams: &mut [Stream; 2]) -> io::Result<()> {
    let pipes = streams.iter().filter_map(|stream| stream.pipe.as_ref());
    let mut polled = Vec::from_iter(pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)));
    let patience = PATIENCE.try_into().expect("it is short");
    rustix::io::retry_on_intr(|| poll(&mut polled, Some(&patience)))?;
    let ready = Vec::from_iter(polled.iter().map(|pipe| !pipe.revents().is_empty()));
    for (stream, is_ready) in streams.iter_mut().filter(|stream| stream.pipe.is_some()).zip(ready) {
        let mut buffer = [0; 16 << 10];
        if is_ready && let Some(pipe) = &mut stream.pipe {
            match pipe.read(&mut buffer)? {
                0 => stream.pipe = None,
                count => stream.bytes.extend(&buffer[..count]),
            }
        }
    }
    Ok(())
}
