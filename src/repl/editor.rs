//! The line editor for a terminal: its history, and what Tab completes.

use std::collections::BTreeSet;
use std::env;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use rustyline::completion::{Completer, FilenameCompleter};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Cmd, CompletionType, Config, Context, KeyCode, KeyEvent, Modifiers};

use super::commands::Command;
use super::console::Input;
use crate::syntax::ast::{Dec, Ty};
use crate::syntax::keywords;

pub struct Editor {
    lines: rustyline::Editor<Words, FileHistory>,
    history: Option<PathBuf>,
}

/// What can be completed. A name is only ever hidden by the same name, so none is taken out.
#[derive(Default)]
pub struct Words {
    pub names: BTreeSet<String>,
    fields: BTreeSet<String>,
    pub stages: BTreeSet<String>,
}

impl Editor {
    pub fn new() -> Result<Self> {
        let config =
            Config::builder().completion_type(CompletionType::List).max_history_size(1000)?;
        let mut lines = rustyline::Editor::with_config(config.build())?;
        let names = keywords().map(str::to_owned).collect();
        lines.set_helper(Some(Words { names, ..Words::default() }));
        lines.bind_sequence(KeyEvent(KeyCode::Enter, Modifiers::ALT), Cmd::Newline);
        let history = history_file();
        // History is a convenience: a session goes on without a file for it.
        history.iter().for_each(|file| drop(lines.load_history(file)));
        Ok(Self { lines, history })
    }

    /// A paste gives several lines at once.
    pub fn read(&mut self, prompt: &str) -> Result<Input> {
        match self.lines.readline(prompt) {
            Ok(text) => {
                self.lines.add_history_entry(&text)?;
                self.history.iter().for_each(|file| drop(self.lines.append_history(file)));
                Ok(Input::Line(text.into_bytes()))
            }
            Err(ReadlineError::Eof) => Ok(Input::End),
            Err(ReadlineError::Interrupted) => Ok(Input::Cancelled),
            // Bytes that are not UTF-8 cost the line, not the session.
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                Ok(Input::Cancelled)
            }
            Err(error) => Err(error).context("cannot read the terminal"),
        }
    }

    pub fn words(&mut self) -> &mut Words {
        self.lines.helper_mut().expect("it was set at the start")
    }
}

impl Words {
    pub fn learn(&mut self, decs: &[Dec]) {
        for dec in decs {
            match *dec {
                Dec::Var(var) => self.names.extend([var.name.text().into()]),
                Dec::Functions(group) => {
                    self.names.extend(group.iter().map(|dec| dec.name.text().into()))
                }
                Dec::Types(group) => {
                    for dec in group {
                        self.names.insert(dec.name.text().into());
                        if let Ty::Record(fields) = dec.ty {
                            self.fields.extend(fields.iter().map(|field| field.name.text().into()));
                        }
                    }
                }
            }
        }
    }
}

fn history_file() -> Option<PathBuf> {
    match env::var_os("TIGER_HISTORY") {
        Some(file) => (!file.is_empty()).then(|| file.into()),
        None => Some(env::home_dir()?.join(".tiger_history")),
    }
}

impl Completer for Words {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let before = line[..at].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let word = &line[before.len()..at];
        let commands = Command::names().map(str::to_owned).collect();
        let words = match Command::parse(before.as_bytes()) {
            _ if before.trim_start() == ":" => &commands,
            Some((Ok(Command::Load), _)) => {
                let (start, files) = FilenameCompleter::new().complete_path(line, at)?;
                return Ok((start, files.into_iter().map(|file| file.replacement).collect()));
            }
            Some((Ok(Command::Show), [])) => &self.stages,
            _ if before.ends_with('.') => &self.fields,
            _ => &self.names,
        };
        let matches = words.range(word.to_owned()..).take_while(|name| name.starts_with(word));
        Ok((before.len(), matches.cloned().collect()))
    }
}

impl rustyline::hint::Hinter for Words {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Words {}
impl rustyline::validate::Validator for Words {}
impl rustyline::Helper for Words {}
