//! The session's input and output, which it shares with the entries that it runs.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::os::fd::AsFd;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use clap::builder::styling::AnsiColor;

use super::editor::{Editor, Words};
use crate::jit::Stream;

pub enum Input {
    Line(Vec<u8>),
    /// Ctrl-C at the prompt.
    Cancelled,
    End,
}

pub struct Console {
    editor: Option<Editor>,
    /// The rest of a paste.
    pasted: VecDeque<Vec<u8>>,
    input: BufReader<File>,
    /// Whether the last line on each [`Stream`] lacks its end. A terminal has one line for both.
    unfinished: [bool; 2],
}

impl Console {
    pub fn new() -> Result<Self> {
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        let input =
            io::stdin().as_fd().try_clone_to_owned().context("cannot read standard input")?;
        Ok(Self {
            editor: is_terminal.then(Editor::new).transpose()?,
            pasted: VecDeque::new(),
            input: BufReader::new(input.into()),
            unfinished: [false; 2],
        })
    }

    pub fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    /// Whether a person is about to type the next line, and will see what is printed first.
    pub fn is_watched(&self) -> bool {
        self.is_terminal() && self.pasted.is_empty()
    }

    pub fn words(&mut self) -> Option<&mut Words> {
        self.editor.as_mut().map(Editor::words)
    }

    /// Every line ends with LF. Only a terminal shows the prompt.
    pub fn read_line(&mut self, prompt: &str) -> Result<Input> {
        if self.is_watched() {
            self.finish_line(Stream::Output)?;
        }
        let mut line = Vec::new();
        if let Some(editor) = &mut self.editor {
            if self.pasted.is_empty() {
                let text = match editor.read(prompt)? {
                    Input::Line(text) => text,
                    other => return Ok(other),
                };
                self.pasted.extend(text.split(|&byte| byte == b'\n').map(<[u8]>::to_vec));
            }
            line.extend(self.pasted.pop_front().into_iter().flatten());
        } else if self.input.read_until(b'\n', &mut line).context("cannot read standard input")?
            == 0
        {
            return Ok(Input::End);
        }
        line.extend((!line.ends_with(b"\n")).then_some(b'\n'));
        Ok(Input::Line(line))
    }

    /// The lines that have come already, and can be read without waiting.
    pub fn waiting_lines(&self) -> impl Iterator<Item = &[u8]> {
        let piped = self.input.buffer().split_inclusive(|&byte| byte == b'\n');
        let piped = piped.filter(|line| line.ends_with(b"\n") && !self.is_terminal());
        self.pasted.iter().map(Vec::as_slice).chain(piped)
    }

    /// Says that Ctrl-C has stopped an entry, and drops whatever was pasted after it.
    pub fn interrupted(&mut self) -> io::Result<()> {
        self.pasted.clear();
        if self.is_terminal() {
            self.note(Stream::Output, b'C'); // the terminal's echo
        }
        self.say(Stream::Errors, "interrupted\n")
    }

    /// Reports an error that is not in Tiger text.
    pub fn complain(&mut self, error: &anyhow::Error) -> Result<()> {
        self.finish_line(Stream::Errors)?;
        let red = AnsiColor::BrightRed.on_default().bold();
        Ok(writeln!(anstream::stderr(), "{red}error{red:#}: {error:#}")?)
    }

    pub fn has_colour(&self) -> bool {
        AutoStream::choice(&io::stderr()) != ColorChoice::Never
    }

    /// Input for a running entry: at most the next line.
    pub fn read_for_entry(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let ready = self.input.fill_buf()?;
        let line = memchr::memchr(b'\n', ready).map_or(ready.len(), |end| end + 1);
        let count = line.min(bytes.len());
        bytes[..count].copy_from_slice(&ready[..count]);
        self.input.consume(count);
        if self.is_terminal() && count > 0 {
            self.note(Stream::Output, bytes[count - 1]);
        }
        Ok(count)
    }

    /// Records the last byte that went to a stream.
    pub fn note(&mut self, stream: Stream, last: u8) {
        *self.is_unfinished(stream) = last != b'\n';
    }

    /// Writes whole lines, starting on a fresh one.
    pub fn say(&mut self, stream: Stream, lines: &str) -> io::Result<()> {
        let start = if std::mem::take(self.is_unfinished(stream)) { "\n" } else { "" };
        let text = [start, lines].concat();
        match stream {
            Stream::Output => io::stdout().write_all(text.as_bytes()),
            Stream::Errors => io::stderr().write_all(text.as_bytes()),
        }
    }

    pub fn finish_line(&mut self, stream: Stream) -> io::Result<()> {
        self.say(stream, "")
    }

    fn is_unfinished(&mut self, stream: Stream) -> &mut bool {
        let line = if self.is_terminal() { Stream::Output } else { stream };
        &mut self.unfinished[line as usize]
    }
}
