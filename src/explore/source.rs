//! Records a program's text, its tokens and its errors.

use super::model::{Line, Piece, PieceKind, SourceLine};
use crate::diagnostics::{Diagnostics, ErrorFormat};
use crate::source::{Source, Span};
use crate::syntax::{self, Token};

/// The text, cut at the edges of tokens and at line ends.
pub fn lines(source: &Source) -> Vec<SourceLine> {
    let text = source.text();
    let mut lines = vec![SourceLine { start: 0, pieces: Vec::new() }];
    let mut add = |mut start: usize, end: usize, kind| {
        for part in text[start..end].split_inclusive(|&byte| byte == b'\n') {
            let span = Span::new(start..start + part.len());
            let shown = String::from_utf8_lossy(part);
            let shown = shown.trim_end_matches(['\n', '\r']).replace(['\r', '\x0c'], " ");
            let kind = if shown.trim().is_empty() { PieceKind::Space } else { kind };
            let line = lines.last_mut().expect("there is a first line");
            line.pieces.push(Piece { text: shown, kind, span });
            start += part.len();
            if part.ends_with(b"\n") && start < text.len() {
                lines.push(SourceLine { start: span.end, pieces: Vec::new() });
            }
        }
    };
    let mut done = 0;
    for (token, at) in syntax::lexer(text, 0).spanned() {
        add(done, at.start.max(done), PieceKind::Comment);
        let kind = match token {
            Ok(Token::Id) | Err(()) => PieceKind::Word,
            Ok(Token::Int) => PieceKind::Number,
            Ok(Token::String) => PieceKind::String,
            Ok(_) if text[at.start].is_ascii_alphabetic() => PieceKind::Keyword,
            Ok(_) => PieceKind::Sign,
        };
        // A character that is no token is one error for each byte, but must be shown whole.
        let rest = text[at.end..].iter().take_while(|&&byte| byte & 0xc0 == 0x80).take(3).count();
        let start = at.start.max(done);
        done = done.max(at.end + if token.is_err() { rest } else { 0 });
        add(start, done, kind);
    }
    add(done, text.len(), PieceKind::Comment);
    lines
}

/// The lines of `show tokens`, each with its span.
pub fn tokens(source: &Source) -> Result<Vec<Line>, Diagnostics> {
    let spans = syntax::lexer(source.text(), 0).spanned().map(|(_, at)| Span::new(at));
    let shown = syntax::show_tokens(source)?;
    Ok(shown.lines().zip(spans).map(|(text, span)| Line::new(text.into(), span)).collect())
}

/// The errors as the terminal shows them. Each line has the span of its error.
pub fn errors(source: &Source, errors: &Diagnostics) -> Vec<Line> {
    let mut lines = Vec::new();
    for error in errors.sorted() {
        let shown = Diagnostics::from(error.clone()).render(source, ErrorFormat::Human, false);
        let span = Some(Span { end: error.span.end.max(error.span.start + 1), ..error.span });
        lines.extend(shown.lines().map(|text| Line { text: text.into(), span, ..Line::default() }));
        lines.push(Line::default());
    }
    lines
}
