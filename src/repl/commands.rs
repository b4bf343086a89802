//! The lines that start with a colon.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{NAME, Repl};
use crate::jit::{Ending, Stream};
use crate::semant::{Analysis, Entry};
use crate::source::Source;
use crate::syntax::Opening;
use crate::syntax::ast::Dec;
use crate::translate::Translation;
use crate::tree::Nodes;

const HELP: &str = "\
Type an expression to see its value, or declarations to keep them.

  :type EXPRESSION     its type, without running it; or the type of a function
  :show STAGE ENTRY    one stage of compiling an entry, or a function by name
  :load FILE           run a file, and keep what it declares
  :help                this text
  :quit                leave, as Ctrl-D does

Tab completes names. Ctrl-C stops an entry. Alt-Enter starts a new line in the same entry.
";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Type,
    Show,
    Load,
    Help,
    Quit,
}

/// The command that a word is the start of, or else the word.
type Asked<'a> = Result<Command, &'a [u8]>;

const COMMANDS: [(&str, Command); 5] = [
    ("type", Command::Type),
    ("show", Command::Show),
    ("load", Command::Load),
    ("help", Command::Help),
    ("quit", Command::Quit),
];

/// Prints the stages of the compiler, as `tigerc show` does.
pub trait Listings {
    fn stages(&self) -> Vec<String>;
    fn show(&self, stage: &str, subject: Subject) -> Result<String>;
}

/// The entry or the function that `:show` was asked about.
pub struct Subject<'a, 't> {
    pub source: &'a Source,
    pub entry: Entry<'a>,
    pub analysis: &'a Analysis<'a>,
    pub translation: Translation<'t>,
}

impl Command {
    pub fn names() -> impl Iterator<Item = &'static str> {
        COMMANDS.into_iter().map(|(name, _)| name)
    }

    /// If a line is a colon and a word: what it asks for, and the rest of the line.
    pub fn parse(line: &[u8]) -> Option<(Asked<'_>, &[u8])> {
        let text = line.trim_ascii_start().strip_prefix(b":")?;
        text.first().filter(|first| first.is_ascii_alphabetic())?;
        let (word, rest) = split_word(text);
        let known = COMMANDS.iter().find(|(name, _)| name.as_bytes().starts_with(word));
        Some((known.map(|&(_, command)| command).ok_or(word), rest))
    }
}

/// The first word, and all that follows the white space after it.
fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) =
        text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

impl<'a> Repl<'a> {
    /// `argument` is the end of the source.
    pub(super) fn command(&mut self, command: Asked, argument: &[u8]) -> Result<()> {
        let answer = match command {
            Ok(Command::Type) => self.type_of(argument),
            Ok(Command::Show) => self.show(argument),
            Ok(Command::Load) if argument.is_empty() => Err(anyhow!("`:load` needs a file")),
            Ok(Command::Load) => {
                return self.load(Path::new(OsStr::from_bytes(argument.trim_ascii())));
            }
            Ok(Command::Help) => {
                Ok(format!("{HELP}The stages: {}.\n", self.listings.stages().join(" ")))
            }
            Ok(Command::Quit) => {
                self.status = Some(0);
                return Ok(());
            }
            Err(word) => {
                Err(anyhow!("there is no command `:{}`; `:help` lists them", word.escape_ascii()))
            }
        };
        match answer {
            Ok(text) if text.is_empty() => Ok(()),
            Ok(text) => Ok(self.console.say(Stream::Output, &text)?),
            Err(error) => self.console.complain(&error),
        }
    }

    /// Checks the end of the source as an entry, which declares nothing. Reports its errors.
    fn examine(&mut self, text: &[u8]) -> Result<Option<Entry<'a>>> {
        let (scope, start) = (self.session.scope(), self.source.text().len() - text.len());
        let checked = self.session.enter(&self.source, start as u32);
        self.session.restore(scope);
        checked.map(Some).or_else(|rejection| self.report(&rejection.errors).map(|()| None))
    }

    fn type_of(&mut self, text: &[u8]) -> Result<String> {
        const NEEDS: &str = "`:type` needs an expression, or the name of a function";
        ensure!(!text.is_empty(), NEEDS);
        if let Some((ty, _)) = self.session.function(text.trim_ascii()) {
            return Ok(ty + "\n");
        }
        let Some(entry) = self.examine(text)? else { return Ok(String::new()) };
        let analysis = self.session.analysis();
        Ok(format!("{}\n", analysis.ty(analysis.type_of(entry.value.context(NEEDS)?)).name()))
    }

    fn show(&mut self, argument: &[u8]) -> Result<String> {
        let (stage, text) = split_word(argument);
        ensure!(!text.is_empty(), "`:show` needs a stage and an entry, as in `:show tree 1 + 2`");
        let entry = match self.session.function(text.trim_ascii()) {
            Some((_, Some(dec))) => {
                let group = Dec::Functions(std::slice::from_ref(dec));
                Entry { span: dec.span, decs: self.arena.alloc([group]), value: None }
            }
            Some((_, None)) => {
                bail!("`{}` is part of the library", text.trim_ascii().escape_ascii())
            }
            None => {
                let Some(entry) = self.examine(text)? else { return Ok(String::new()) };
                entry
            }
        };
        let (nodes, analysis) = (Nodes::default(), self.session.analysis());
        let mut translation = self.evaluator.preview(&nodes, entry, analysis);
        if let ([Dec::Functions(_)], None) = (entry.decs, entry.value) {
            translation.fragments.remove(0); // the entry's own body, which does nothing
        }
        let subject = Subject { source: &self.source, entry, analysis, translation };
        self.listings.show(&String::from_utf8_lossy(stage), subject)
    }

    pub(super) fn load(&mut self, path: &Path) -> Result<()> {
        // Standard input is the session's own.
        let file = match Source::read(if path == "-" { Path::new("./-") } else { path }) {
            Ok(file) => file,
            Err(error) => return self.console.complain(&error),
        };
        if Opening::of(file.text()) == Opening::Blank {
            return Ok(());
        }
        let next_line = self.source.origin(self.source.line_of(self.source.text().len() as u32)).1;
        self.source.turn_to(file.name(), 1);
        let start = self.source.append(file.text());
        let loaded = self.enter_file(start);
        self.source.append(b"\n");
        self.source.turn_to(NAME, next_line);
        loaded
    }

    /// The declarations run as an entry of their own, so that they outlast a failure of the body.
    fn enter_file(&mut self, start: u32) -> Result<()> {
        let scope = self.session.scope();
        let whole = match self.session.load(&self.source, start) {
            Ok(whole) => whole,
            Err(rejection) => return self.report(&rejection.errors),
        };
        let mut ending = self.evaluate(Entry { value: None, ..whole }, scope)?;
        if ending == Ending::Returned {
            ending = self.evaluate(Entry { decs: &[], ..whole }, self.session.scope())?;
        }
        if let Ending::Exited(status @ 1..) = ending {
            self.console
                .say(Stream::Errors, &format!("the program exited with status {status}\n"))?;
        }
        Ok(())
    }
}
