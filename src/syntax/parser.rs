//! Runs the lexer and the parser.

use bumpalo::Bump;
use lalrpop_util::ParseError;

use super::ast::Exp;
use super::grammar::ProgramParser;
use super::{Builder, lexer};
use crate::diagnostics::{Class, Diagnostic, Diagnostics};
use crate::source::{Source, Span};

/// The most levels of expression inside expression. Each operator of a chain is one level.
pub const MAX_DEPTH: usize = 200_000;

pub fn too_deep(span: Span) -> Diagnostic {
    let message = format!("expressions nest deeper than the limit of {MAX_DEPTH} levels");
    Diagnostic::new(Class::Limit, span, message)
}

pub struct Parsed<'a> {
    pub ast: Option<&'a Exp<'a>>,
    pub errors: Diagnostics,
}

pub fn parse<'a>(arena: &'a Bump, source: &Source) -> Result<&'a Exp<'a>, Diagnostics> {
    let Parsed { ast, errors } = Builder::new(arena).program(source);
    ast.filter(|_| errors.is_empty()).ok_or(errors)
}

impl<'a> Builder<'a> {
    pub fn program(&mut self, source: &Source) -> Parsed<'a> {
        let text = source.text();
        let tokens = || lexer::lexer(text, 0).spanned();
        let triples = tokens().map(|(token, at)| Ok((at.start as u32, token?, at.end as u32)));
        let error = match ProgramParser::new().parse(self, text, triples) {
            Ok(ast) => return Parsed { ast: Some(ast), errors: Diagnostics::default() },
            Err(error) => error,
        };
        let error = match (tokens().find(|(token, _)| token.is_err()), error) {
            (Some((_, at)), _) => Diagnostic::new(Class::Lexical, Span::new(at), "not a token"),
            (_, ParseError::UnrecognizedToken { token: (start, _, end), .. }) => {
                Diagnostic::new(Class::Syntax, Span { start, end }, "unexpected token")
            }
            _ => Diagnostic::new(Class::Syntax, Span::at(text.len() as u32), "unexpected end"),
        };
        Parsed { ast: None, errors: error.into() }
    }
}
