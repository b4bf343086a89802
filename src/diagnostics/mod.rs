//! Errors in a program, as data. The front end collects them and `render` prints them.

mod render;
mod suggest;

pub use render::ErrorFormat;
pub use suggest::closest;

use crate::source::Span;

/// The most errors that one run reports.
pub const MAX_ERRORS: usize = 200;

/// A kind of error, numbered by the compiler's exit status. The lowest in a run wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Limit = 1,
    Lexical = 2,
    Syntax = 3,
    Name = 4,
    Type = 5,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub class: Class,
    pub span: Span,
    /// Stands alone: the short format prints nothing else but the help.
    pub message: String,
    label: String,
    related: Vec<(Span, String)>,
    help: Option<String>,
}

/// Keeps a message short, however long the names in it are.
fn clip(text: impl Into<String>) -> String {
    const LONGEST: usize = 400;
    let text = text.into();
    if text.len() <= LONGEST {
        text
    } else {
        format!("{}...", &text[..text.floor_char_boundary(LONGEST)])
    }
}

impl Diagnostic {
    pub fn new(class: Class, span: Span, message: impl Into<String>) -> Self {
        let message = clip(message);
        Self { class, span, message, label: String::new(), related: Vec::new(), help: None }
    }

    /// Sets the words beside the carets.
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: clip(label), ..self }
    }

    /// Points at another place that has a part in the error.
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, clip(label)));
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(clip(help)), ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    errors: Vec<Diagnostic>,
    refused: bool,
}

impl Diagnostics {
    /// Records an error, unless a limit has been passed: nothing follows a refusal.
    #[cold]
    pub fn report(&mut self, mut error: Diagnostic) {
        if self.refused {
            return;
        }
        if self.errors.len() == MAX_ERRORS {
            let message = format!("more errors than the limit of {MAX_ERRORS}; stopping here");
            error = Diagnostic::new(Class::Limit, error.span, message);
        }
        self.refused = error.class == Class::Limit;
        self.errors.push(error);
    }

    /// Whether a limit has been passed, so that work should stop.
    pub fn refused(&self) -> bool {
        self.refused
    }

    pub fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }

    /// The errors in the order of the source, with a refusal last.
    pub fn sorted(&self) -> Vec<&Diagnostic> {
        let mut errors: Vec<_> = self.errors.iter().collect();
        errors.sort_by_key(|error| (error.class == Class::Limit, error.span.start));
        errors
    }

    /// The compiler's exit status.
    pub fn status(&self) -> u8 {
        self.errors.iter().map(|error| error.class as u8).min().unwrap_or(0)
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(error: Diagnostic) -> Self {
        let mut diagnostics = Self::default();
        diagnostics.report(error);
        diagnostics
    }
}
