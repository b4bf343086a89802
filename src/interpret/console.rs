//! Standard output as the language has it: buffered, by line on a terminal, and flushed when the
//! program is interrupted.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::interrupt::on_interrupt;

#[derive(Clone)]
pub struct Output(Arc<Mutex<BufWriter<Stdout>>>);

impl Output {
    pub fn new() -> io::Result<Self> {
        // With no buffer of ours, what remains is the standard library's, which works by line.
        let capacity = if io::stdout().is_terminal() { 0 } else { 1 << 16 };
        let output = Self(Arc::new(Mutex::new(BufWriter::with_capacity(capacity, io::stdout()))));
        let mut twin = output.clone();
        on_interrupt(move || twin.flush())?;
        Ok(output)
    }

    fn buffer(&self) -> MutexGuard<'_, BufWriter<Stdout>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer().flush()
    }
}
