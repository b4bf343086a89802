//! `tigerc repl`: reads entries, compiles each once into memory, runs it and prints its value.
//!
//! This file decides where an entry ends. `evaluator` compiles and runs it, `commands` serves the
//! lines that start with a colon, and `console` hides whether a person or a pipe is typing.

mod commands;
mod console;
mod editor;
mod evaluator;
mod value;

use std::path::PathBuf;

use anyhow::Result;
use bumpalo::Bump;

pub use commands::{Listings, Subject};

use self::commands::Command;
use self::console::{Console, Input};
use self::evaluator::Evaluator;
use crate::diagnostics::{Diagnostics, ErrorFormat};
use crate::jit::{Ending, Stream};
use crate::pipeline::Options;
use crate::semant::{Entry, Rejection, Scope, Sequel, Session};
use crate::source::Source;
use crate::syntax::ast::Dec;
use crate::syntax::{Opening, Outline};

/// What messages call the lines that were typed.
const NAME: &str = "<repl>";

const GREETING: &str = concat!("tigerc ", env!("CARGO_PKG_VERSION"), ". Type :help for help.\n");

/// Runs a session that starts by loading `files`, and gives its exit status.
pub fn run(
    files: &[PathBuf],
    options: &Options,
    error_format: ErrorFormat,
    listings: &dyn Listings,
) -> Result<u8> {
    let (arena, console) = (Bump::new(), Console::new()?);
    let mut repl = Repl {
        arena: &arena,
        source: Source::new(NAME, Vec::new()),
        session: Session::new(&arena),
        evaluator: Evaluator::new(options, console.is_terminal())?,
        console,
        listings,
        error_format,
        draft: None,
        last_functions: None,
        status: None,
    };
    if let Some(words) = repl.console.words() {
        words.names.extend(repl.session.names().map(str::to_owned));
        words.stages.extend(listings.stages());
        repl.console.say(Stream::Output, GREETING)?;
    }
    files.iter().try_for_each(|file| repl.load(file))?;
    loop {
        if let Some(status) = repl.status {
            return Ok(status);
        }
        match repl.console.read_line(if repl.draft.is_some() { "   ... " } else { "tiger> " })? {
            Input::Line(line) => repl.line(&line)?,
            Input::Cancelled => repl.draft = None,
            Input::End => {
                repl.conclude()?;
                repl.status.get_or_insert(0);
            }
        }
    }
}

struct Repl<'a> {
    arena: &'a Bump,
    /// Every line so far, so that a message can point at an earlier entry.
    source: Source,
    session: Session<'a>,
    evaluator: Evaluator<'a>,
    console: Console,
    listings: &'a dyn Listings,
    error_format: ErrorFormat,
    draft: Option<Draft<'a>>,
    /// Where the last entry started, if it was just a group of functions. That ran nothing, so a
    /// line such as `else 0` can still lengthen it.
    last_functions: Option<u32>,
    /// Set when the session is to end.
    status: Option<u8>,
}

/// An entry that needs more lines. It reaches from `start` to the end of the source.
struct Draft<'a> {
    start: u32,
    outline: Outline,
    awaits: Sequel<'a>,
}

impl<'a> Repl<'a> {
    fn line(&mut self, line: &[u8]) -> Result<()> {
        let (opening, command) = (Opening::of(line), Command::parse(line));
        if let Some(draft) = &self.draft {
            let belongs = match (draft.awaits, opening) {
                _ if matches!(command, Some((Ok(_), _))) => false,
                (Sequel::Anything, _) | (_, Opening::Comment | Opening::Else) => true,
                (_, Opening::Blank) => !self.console.is_watched(),
                (_, Opening::Middle) => command.is_none(),
                (Sequel::Function(_), Opening::Function) | (Sequel::Type(_), Opening::Type) => true,
                _ => false,
            };
            if !belongs {
                self.conclude()?;
            }
        }
        let mut start = self.source.append(line);
        if self.draft.is_none() {
            if let Some((command, argument)) = command {
                self.last_functions = None;
                return self.command(command, argument);
            }
            if let (Opening::Else | Opening::Middle, Some(earlier)) = (opening, self.last_functions)
            {
                start = earlier;
            }
        }
        let fresh = Draft { start, outline: Outline::new(start), awaits: Sequel::Anything };
        let mut draft = self.draft.take().unwrap_or(fresh);
        // A person hears of an error at once. From a pipe, the rest of a broken entry would be
        // taken for entries of its own.
        if !self.console.is_watched() {
            let is_open = draft.outline.is_open(self.source.text());
            if is_open || self.next_line_belongs(&draft) {
                let awaits = if draft.awaits == Sequel::Else && !is_open {
                    Sequel::Else
                } else {
                    Sequel::Anything
                };
                self.draft = Some(Draft { awaits, ..draft });
                return Ok(());
            }
        }
        self.attempt(draft, true)
    }

    /// Looks ahead, if that takes no waiting. What a pipe has delivered so far is a matter of
    /// chance, so there this only saves attempts that would lead to the same entry.
    fn next_line_belongs(&self, draft: &Draft) -> bool {
        const MOST_BLANK_LINES: usize = 50;
        let lines = self.console.waiting_lines().take(MOST_BLANK_LINES);
        let mut openings =
            lines.map(|line| Command::parse(line).is_none().then(|| Opening::of(line)));
        let (own, is_paste) = (self.opening(draft), self.console.is_terminal());
        match openings.find(|&opening| opening != Some(Opening::Blank)).flatten() {
            Some(Opening::Else | Opening::Middle) => {
                is_paste || own == Opening::Function || draft.awaits == Sequel::Else
            }
            Some(next @ (Opening::Function | Opening::Type)) => is_paste && next == own,
            _ => false,
        }
    }

    fn opening(&self, draft: &Draft) -> Opening {
        Opening::of(&self.source.text()[draft.start as usize..])
    }

    /// Takes the draft as it stands.
    fn conclude(&mut self) -> Result<()> {
        self.draft.take().map_or(Ok(()), |draft| self.attempt(draft, false))
    }

    fn attempt(&mut self, draft: Draft<'a>, may_wait: bool) -> Result<()> {
        if self.opening(&draft) == Opening::Blank {
            return Ok(());
        }
        self.last_functions = None;
        let scope = self.session.scope();
        match self.session.enter(&self.source, draft.start) {
            Ok(entry) => {
                match self.evaluate(entry, scope)? {
                    Ending::Exited(status) => self.status = Some(status),
                    _ if matches!(entry.decs, [Dec::Functions(_)]) => {
                        self.last_functions = Some(draft.start)
                    }
                    _ => {}
                }
                Ok(())
            }
            Err(Rejection { awaits: Some(awaits), .. }) if may_wait => {
                self.draft = Some(Draft { awaits, ..draft });
                self.prompt_for(awaits)
            }
            Err(Rejection { errors, .. }) => {
                self.report(&errors)?;
                let text = self.source.text()[draft.start as usize..].trim_ascii();
                if let b"help" | b"quit" | b"exit" | b"quit()" | b"exit()" = text {
                    self.console
                        .say(Stream::Errors, "(type :help for help, or :quit to leave)\n")?;
                }
                Ok(())
            }
        }
    }

    fn prompt_for(&mut self, sequel: Sequel) -> Result<()> {
        let wanted = match sequel {
            _ if !self.console.is_watched() => return Ok(()),
            Sequel::Anything => return Ok(()),
            Sequel::Else => "`else`".to_owned(),
            Sequel::Function(name) => format!("`function {name}`"),
            Sequel::Type(name) => format!("`type {name}`"),
        };
        let hint = format!("(waiting for {wanted}; an empty line gives up)\n");
        Ok(self.console.say(Stream::Output, &hint)?)
    }

    /// Runs an accepted entry and prints its value. If it is cut short, the names in scope go back
    /// to those of `scope`.
    fn evaluate(&mut self, entry: Entry<'a>, scope: Scope) -> Result<Ending> {
        let Self { evaluator, session, source, console, .. } = self;
        let analysis = session.analysis();
        let ending = evaluator.run(entry, analysis, source, console)?;
        if ending == Ending::Returned {
            console.words().into_iter().for_each(|words| words.learn(entry.decs));
            if let Some(result) =
                entry.value.and_then(|value| evaluator.take_result(value, analysis))
            {
                console.say(Stream::Output, &result)?;
            }
        } else {
            session.restore(scope);
        }
        if ending == Ending::Interrupted {
            console.interrupted()?;
        }
        Ok(ending)
    }

    fn report(&mut self, errors: &Diagnostics) -> Result<()> {
        let text = errors.render(&self.source, self.error_format, self.console.has_colour());
        Ok(self.console.say(Stream::Errors, &text)?)
    }
}
