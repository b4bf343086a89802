//! Turns every way that a command can fail into a message and an exit status.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::{self, Write};
use std::panic::{self, PanicHookInfo, UnwindSafe};
use std::process::ExitCode;
use std::{error, fmt};

use anyhow::{Error, Result};
use clap::builder::styling::AnsiColor;
use clap::error::ErrorKind;

use crate::stage::Crash;

const MISUSE: u8 = 64;
/// What a shell reports of a command that SIGPIPE stopped.
const CLOSED_PIPE: u8 = 128 + 13;

/// A program has errors, which have been printed. Holds the exit status.
#[derive(Debug)]
pub struct Rejected(pub u8);

impl fmt::Display for Rejected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the program has errors")
    }
}

impl error::Error for Rejected {}

/// A wrong use of the command line that its parser cannot see.
pub fn misuse(message: impl fmt::Display) -> Error {
    clap::Error::raw(ErrorKind::ValueValidation, format!("{message}\n")).into()
}

/// Runs a command, and gives the process's exit status.
pub fn report(command: impl FnOnce() -> Result<ExitCode> + UnwindSafe) -> ExitCode {
    panic::set_hook(Box::new(announce_crash));
    match panic::catch_unwind(command) {
        Ok(result) => result.unwrap_or_else(|error| explain(&error).into()),
        Err(payload) => {
            if let Some(Crash { stage, function }) = payload.downcast_ref() {
                let function = function.as_ref().map(|name| format!(", in function `{name}`"));
                say(format_args!("note: during `{stage}`{}\n", function.unwrap_or_default()));
            }
            say(
                "note: this is a bug in tigerc, not in your program; `tigerc reduce FILE` shrinks \
                 the program for a report\n",
            );
            ExitCode::FAILURE
        }
    }
}

/// Prints an error unless that is already done or pointless, and gives its exit status.
pub fn explain(error: &Error) -> u8 {
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    if let Some(Rejected(status)) = error.downcast_ref() {
        *status
    } else if let Some(usage) = error.downcast_ref::<clap::Error>() {
        let _ = usage.print();
        if usage.use_stderr() { MISUSE } else { 0 }
    } else if error.downcast_ref().is_some_and(is_closed_pipe) {
        CLOSED_PIPE
    } else {
        let red = AnsiColor::BrightRed.on_default().bold();
        let _ = writeln!(anstream::stderr(), "{red}error{red:#}: {error:#}");
        1
    }
}

/// Writes to standard error. If that is closed, there is nobody left to tell.
pub fn say(text: impl fmt::Display) {
    let _ = io::stderr().write_all(text.to_string().as_bytes());
}

fn announce_crash(panic: &PanicHookInfo) {
    let place = panic.location().map(|place| format!(" ({place})")).unwrap_or_default();
    let message = panic.payload_as_str().unwrap_or("no message");
    say(format_args!("internal compiler error: {message}{place}\n"));
    let backtrace = Backtrace::capture();
    if backtrace.status() == BacktraceStatus::Captured {
        say(backtrace);
    }
}
