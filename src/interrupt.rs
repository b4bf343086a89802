//! Last words for a process that is told to stop.

use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// When SIGINT or SIGTERM comes, runs `finish` on another thread and then dies of the signal. What
/// `finish` returns, such as a lock, is held to the end.
pub fn on_interrupt<T>(finish: impl FnOnce() -> T + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    thread::spawn(move || {
        let signal = signals.forever().next()?;
        let _held = finish();
        emulate_default_handler(signal).ok()
    });
    Ok(())
}
