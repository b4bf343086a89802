//! Runs the lexer and the parser.
//!
//! A correct program streams from one to the other. At the first error the text is read again by
//! `slips` and `repair`, which explain and mend what they can.

use bumpalo::Bump;
use lalrpop_util::ParseError;

use super::ast::Exp;
use super::grammar::ProgramParser;
use super::lexer::{Lexeme, Token, batches, lexer};
use super::{Builder, repair, slips};
use crate::diagnostics::{Class, Diagnostic, Diagnostics};
use crate::parallel;
use crate::source::{MAX_SOURCE_BYTES, Source, Span, too_large};

/// The most levels of expression inside expression. Each operator of a chain is one level.
pub const MAX_DEPTH: usize = 200_000;

/// From this many bytes on, the lexer repays a thread of its own.
const LARGE: usize = 64 << 10;

pub(super) fn too_deep(span: Span) -> Diagnostic {
    let message = format!("expressions nest deeper than the limit of {MAX_DEPTH} levels");
    Diagnostic::new(Class::Limit, span, message)
}

pub struct Parsed<'a> {
    /// There is a tree despite errors if they were all slips with a sure mend.
    pub ast: Option<&'a Exp<'a>>,
    pub errors: Diagnostics,
    /// The only fault is that the text stops too soon.
    pub is_unfinished: bool,
}

/// Parses a program, without checking names or types.
pub fn parse<'a>(arena: &'a Bump, source: &Source) -> Result<&'a Exp<'a>, Diagnostics> {
    let Parsed { ast, errors, .. } = Builder::new(arena).program(source);
    ast.filter(|_| errors.is_empty()).ok_or(errors)
}

/// Whether the text from `start` on opens with a declaration, as only an interactive entry may.
pub fn starts_with_declaration(source: &Source, start: u32) -> bool {
    matches!(lexer(source.text(), start as usize).next(), Some(Ok(token)) if token.starts_declaration())
}

impl<'a> Builder<'a> {
    pub fn program(&mut self, source: &Source) -> Parsed<'a> {
        self.parse_from(source, 0, None)
    }

    /// Parses the text from `start` on as an expression, or as a list of declarations, which it
    /// returns as a `let` with an empty body.
    pub fn entry(&mut self, source: &Source, start: u32) -> Parsed<'a> {
        let marker = Lexeme { token: Token::Declarations, span: Span::at(start) };
        self.parse_from(
            source,
            start as usize,
            starts_with_declaration(source, start).then_some(marker),
        )
    }

    fn parse_from(&mut self, source: &Source, start: usize, marker: Option<Lexeme>) -> Parsed<'a> {
        if source.text().len() > MAX_SOURCE_BYTES {
            let error = Diagnostic::new(Class::Limit, Span::at(0), too_large(source.name()));
            return Parsed { ast: None, errors: error.into(), is_unfinished: false };
        }
        let counts = self.counts;
        let (text, bytes) = (source.text(), source.text().len() - start);
        if bytes >= LARGE {
            self.reserve(bytes);
        }
        let parsed = parallel::ahead(bytes >= LARGE, batches(text, start, marker), |batches| {
            self.run_parser(source, batches.flatten())
        });
        let failure = match parsed {
            Ok(ast) => return within_depth(ast, Diagnostics::default()),
            Err(failure) => failure,
        };

        self.counts = counts;
        let mut tokens = slips::tokenize(source.text(), start);
        tokens.lexemes.splice(0..0, marker);
        let is_unfinished = match failure {
            ParseError::UnrecognizedEof { .. } => true,
            ParseError::UnrecognizedToken { token: (_, Token::Invalid, _), .. } => {
                tokens.unclosed && tokens.errors.sorted().len() == 1
            }
            _ => false,
        };
        if !tokens.unclosed
            && repair::repair(source, &mut tokens)
            && let Ok(ast) = self.run_parser(source, tokens.lexemes.iter().copied())
        {
            return Parsed { is_unfinished, ..within_depth(ast, tokens.errors) };
        }
        Parsed { ast: None, errors: tokens.errors, is_unfinished }
    }

    pub(super) fn run_parser(
        &mut self,
        source: &Source,
        lexemes: impl Iterator<Item = Lexeme>,
    ) -> Result<&'a Exp<'a>, ParseError<u32, Token, ()>> {
        self.items.clear();
        let triple = |Lexeme { token, span }| (span.start, token, span.end);
        ProgramParser::new().parse(self, source.text(), lexemes.map(triple))
    }
}

fn within_depth<'a>(ast: &'a Exp<'a>, mut errors: Diagnostics) -> Parsed<'a> {
    let mut work = vec![(ast, 0)];
    while let Some((exp, depth)) = work.pop() {
        if depth > MAX_DEPTH {
            errors.report(too_deep(exp.span));
            break;
        }
        // Each level takes a byte or more, so most expressions are too short to need a look.
        if depth + exp.span.range().len() >= MAX_DEPTH {
            work.extend(exp.children().into_iter().rev().map(|child| (child, depth + 1)));
        }
    }
    Parsed { ast: Some(ast).filter(|_| !errors.refused()), errors, is_unfinished: false }
}
