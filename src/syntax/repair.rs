//! Recovery from syntax errors by Burke-Fisher repair (section 3.5).
//!
//! At an error, small edits near it are tried, and the one that lets the parser go furthest wins.
//! If none helps, the statement or declaration is dropped. The parser itself is the judge, so the
//! grammar needs no error rules. To keep a trial short, it starts not from the whole text so far
//! but from a [`Context`] that leaves the parser in the same state.

use std::ops::Range;

use bumpalo::Bump;
use lalrpop_util::ParseError;

use super::Builder;
use super::lexer::{KEYWORDS, Lexeme, Token};
use super::slips::Tokens;
use super::syntax_errors::Fault;
use crate::diagnostics::closest;
use crate::source::{Source, Span};

/// How many tokens past the error a trial reads.
const LOOKAHEAD: usize = 24;

/// How many of them a mere guess must get through.
const CONVINCING: usize = 4;

/// For how many tokens after a guess an error in brackets is put down to it.
const BRACKET_REACH: usize = 200;

/// Roughly the most tokens that all trials together read. Past it, later errors go unreported.
const BUDGET: usize = 20_000_000;

/// Puts one token, or none, in place of a run of tokens.
#[derive(Clone, Debug)]
pub struct Edit {
    pub range: Range<usize>,
    pub with: Option<Token>,
    /// It mends a well-known slip, so the result is surely what the writer meant.
    pub is_sure: bool,
}

/// A bracket or a `let` that is still open.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The position of the opening token.
    pub opener: usize,
    /// Between a `let` and its `in`.
    pub in_declarations: bool,
    /// The position of the first token of the current statement, argument or declaration.
    pub item: usize,
    /// The summary's length after the opener or the `in`, and after the first separator.
    base: usize,
    first_item_end: Option<usize>,
}

/// A valid start of a program, less the finished parts that have no bearing on what may follow.
#[derive(Default)]
struct Context {
    summary: Vec<Lexeme>,
    frames: Vec<Frame>,
}

impl Context {
    fn of(lexemes: &[Lexeme]) -> Self {
        let mut context = Self::default();
        for (position, &lexeme) in lexemes.iter().enumerate() {
            context.add(position, lexeme);
        }
        context
    }

    fn add(&mut self, position: usize, lexeme: Lexeme) {
        let Self { summary, frames } = self;
        let token = lexeme.token;
        match (token, frames.last_mut()) {
            (Token::Semicolon | Token::Comma, Some(frame)) => {
                frame.item = position + 1;
                summary.truncate(*frame.first_item_end.get_or_insert(summary.len()));
            }
            (Token::Type | Token::Var | Token::Function, Some(frame)) => {
                summary.truncate(frame.base);
                frame.item = position;
            }
            (Token::In, Some(frame)) => {
                summary.truncate(frame.base);
                (frame.in_declarations, frame.item, frame.base) =
                    (false, position + 1, frame.base + 1);
            }
            (Token::RParen | Token::RBrace | Token::End, Some(frame)) => {
                summary.truncate(frame.base)
            }
            _ => {}
        }
        summary.push(lexeme);
        if token.closes() {
            frames.pop();
        } else if token.opens() {
            let in_declarations = matches!(token, Token::Let | Token::Declarations);
            let (item, base) = (position + 1, summary.len());
            frames.push(Frame {
                opener: position,
                in_declarations,
                item,
                base,
                first_item_end: None,
            });
        }
    }
}

/// Reports the syntax errors in `tokens` and mends them. Returns whether the result is surely the
/// program that was meant, and so worth checking for types.
pub fn repair(source: &Source, tokens: &mut Tokens) -> bool {
    let is_sure = tokens.holes.is_empty();
    Repairer { source, tokens, work: 0, is_sure, last_guess: None }.run()
}

struct Repairer<'r> {
    source: &'r Source,
    tokens: &'r mut Tokens,
    work: usize,
    is_sure: bool,
    /// The position just after the latest edit that was not sure.
    last_guess: Option<usize>,
}

impl Repairer<'_> {
    fn run(mut self) -> bool {
        let mut resume = 0;
        while self.work < BUDGET && !self.tokens.errors.refused() {
            let lexemes = &self.tokens.lexemes;
            let context = Context::of(&lexemes[..resume]);
            let Some((offset, expected)) = stop(self.source, &context.summary, &lexemes[resume..])
            else {
                return self.is_sure;
            };
            let at = resume + offset;
            self.work += context.summary.len() + offset + lexemes.len() / 4;
            let frames = Context::of(&lexemes[..at]).frames;
            let fault = self.fault(at, &expected, &frames);
            let (known, is_hopeless) = (fault.known_cause(), fault.is_dialect());
            let candidates = self.candidates(at, frames.last(), fault.follows_expression());
            let edit = if known.is_none() { self.best_edit(at, candidates) } else { None };
            if !self.is_near_hole(at) && !self.follows_guess(at, edit.as_ref()) {
                let error = known
                    .unwrap_or_else(|| self.fault(at, &expected, &frames).explain(edit.as_ref()));
                self.tokens.errors.report(error);
            }
            let Some(edit) = edit.or_else(|| self.skip(at, &frames)).filter(|_| !is_hopeless)
            else {
                break;
            };
            self.is_sure &= edit.is_sure;
            resume = edit.range.start;
            if !edit.is_sure {
                self.last_guess = Some(resume + 1);
            }
            let replacement = self.replacement(&edit);
            self.tokens.lexemes.splice(edit.range, replacement);
        }
        false
    }

    fn fault<'f>(&'f self, at: usize, expected: &'f [String], frames: &'f [Frame]) -> Fault<'f> {
        let (source, lexemes) = (self.source, &self.tokens.lexemes);
        Fault { source, lexemes, at, expected, frame: frames.last() }
    }

    fn token(&self, position: usize) -> Option<Token> {
        self.tokens.lexemes.get(position).map(|lexeme| lexeme.token)
    }

    fn line_of(&self, position: usize) -> Option<u32> {
        self.tokens.lexemes.get(position).map(|lexeme| self.source.line_of(lexeme.span.start))
    }

    fn is_near_hole(&self, at: usize) -> bool {
        let lexemes = &self.tokens.lexemes;
        let start = at.checked_sub(2).map_or(0, |before| lexemes[before].span.start);
        let end = lexemes.get(at + 1).map_or(u32::MAX, |after| after.span.end);
        self.tokens.holes.iter().any(|hole| (start..end).contains(hole))
    }

    /// Whether an earlier guess may be the cause of the error at `at`: it is close by, or this is
    /// about brackets, which a wrong guess upsets from afar.
    fn follows_guess(&self, at: usize, edit: Option<&Edit>) -> bool {
        let closes = |token: Token| token.closes() || token == Token::In;
        let is_about_brackets = self.token(at).is_none_or(closes)
            || edit.and_then(|edit| edit.with).is_some_and(closes);
        self.last_guess.is_some_and(|guess| {
            let is_close =
                at < guess + 2 * CONVINCING && self.line_of(guess - 1) == self.line_of(at);
            is_close || (is_about_brackets && at < guess + BRACKET_REACH)
        })
    }

    fn replacement(&self, edit: &Edit) -> Option<Lexeme> {
        let lexemes = &self.tokens.lexemes;
        let span = match (&lexemes[edit.range.clone()], lexemes[..edit.range.start].last()) {
            ([first, ..], _) => first.span,
            ([], before) => Span::at(before.map_or(0, |before| before.span.end)),
        };
        edit.with.map(|token| Lexeme { token, span })
    }

    /// The edits worth trying for an error at `at`, likeliest first.
    fn candidates(&self, at: usize, frame: Option<&Frame>, follows_expression: bool) -> Vec<Edit> {
        use Token::*;
        let (lexemes, text) = (&self.tokens.lexemes, self.source.text());
        let mut edits = Vec::new();
        let mut add = |range, with, is_sure| edits.push(Edit { range, with, is_sure });
        let before = at.wrapping_sub(1);
        let (previous, found, next) = (self.token(before), self.token(at), self.token(at + 1));

        let ends_list = |token: Option<Token>| {
            token.is_none_or(|token| {
                token.closes() || token.starts_declaration() || matches!(token, In | Else)
            })
        };
        if matches!(previous, Some(Semicolon | Comma)) && ends_list(found) {
            add(before..at, None, true);
        }
        match found {
            Some(Semicolon | Comma) if ends_list(next) || previous == found => {
                add(at..at + 1, None, true)
            }
            Some(Eq) if previous == Some(Colon) => add(before..at + 1, Some(Assign), true),
            Some(Eq) if !follows_expression => add(at..at + 1, Some(Assign), true),
            Some(Assign) if !follows_expression => add(at..at + 1, Some(Eq), true),
            Some(Do) => add(at..at + 1, Some(Then), false),
            Some(Then) => add(at..at + 1, Some(Do), false),
            _ => {}
        }
        for position in
            [at, before].into_iter().filter(|&position| self.token(position) == Some(Id))
        {
            let word = std::string::String::from_utf8_lossy(&text[lexemes[position].span.range()]);
            if let Some(keyword) = closest(&word, KEYWORDS.map(Token::spelling)) {
                add(
                    position..position + 1,
                    KEYWORDS.into_iter().find(|k| k.spelling() == keyword),
                    true,
                );
            }
        }
        for token in [Then, Do, To, In] {
            add(at..at, Some(token), true);
        }
        // After `a[i]` either would parse, and the layout tells which is meant.
        let starts_line = self.line_of(before) != self.line_of(at);
        for token in if starts_line { [Semicolon, Of] } else { [Of, Semicolon] } {
            add(at..at, Some(token), token == Semicolon && starts_line);
        }
        add(at..at, Some(End), found.is_none());
        for token in [Comma, RParen, RBrack, RBrace, LParen, Var, Function, Type, Let] {
            add(at..at, Some(token), false);
        }
        // Between two expressions these would parse, but so would any operator.
        for token in [Assign, Eq, Colon, Error, Id].into_iter().filter(|_| !follows_expression) {
            add(at..at, Some(token), false);
        }
        // Without its `do`, `while i < n (a; b)` looks like a call until the `;`.
        if let Some(&Frame { opener, .. }) =
            frame.filter(|frame| self.token(frame.opener) == Some(LParen))
        {
            add(opener..opener, Some(Then), true);
            add(opener..opener, Some(Do), true);
        }
        match found {
            Some(Semicolon | Colon | Dot) => add(at..at + 1, Some(Comma), false),
            Some(Comma) => add(at..at + 1, Some(Semicolon), false),
            Some(RParen | RBrack | RBrace) => {
                [RParen, RBrack, RBrace]
                    .into_iter()
                    .for_each(|token| add(at..at + 1, Some(token), false));
            }
            Some(keyword) if KEYWORDS.contains(&keyword) => add(at..at + 1, Some(Id), false),
            _ => {}
        }
        if found.is_some() {
            add(at..at + 1, None, false);
        }
        edits
    }

    fn best_edit(&mut self, at: usize, candidates: Vec<Edit>) -> Option<Edit> {
        let start = at.saturating_sub(1);
        let context = Context::of(&self.tokens.lexemes[..start]);
        let mut counts = [0; 256];
        self.tokens.lexemes.iter().for_each(|lexeme| counts[lexeme.token as usize] += 1);
        let mut best = None;
        let mut furthest = at;
        for edit in candidates {
            if self.work > BUDGET || self.unbalances(&edit, &counts) {
                continue;
            }
            let reached = if edit.range.start < start {
                self.try_from_scratch(&edit, at)
            } else {
                self.try_edit(&context, start, &edit, at)
            };
            let needed = edit.range.end.max(at)
                + if edit.is_sure && edit.range.start >= start { 1 } else { CONVINCING };
            if reached >= needed && reached > furthest {
                (best, furthest) = (Some(edit), reached);
            }
        }
        best
    }

    /// Whether an edit takes the numbers of some opener and its closer further apart. Such an edit
    /// may do well for a while, but only moves the error.
    fn unbalances(&self, edit: &Edit, counts: &[isize; 256]) -> bool {
        use Token::*;
        let removed = &self.tokens.lexemes[edit.range.clone()];
        let change = |token| {
            isize::from(edit.with == Some(token))
                - removed.iter().filter(|old| old.token == token).count() as isize
        };
        [(Let, In), (Let, End), (LParen, RParen), (LBrack, RBrack), (LBrace, RBrace)]
            .into_iter()
            .any(|(opener, closer)| {
                let excess = counts[opener as usize] - counts[closer as usize];
                (excess + change(opener) - change(closer)).abs() > excess.abs()
            })
    }

    fn try_from_scratch(&mut self, edit: &Edit, at: usize) -> usize {
        let start = edit.range.start;
        self.work += start / 4;
        self.try_edit(&Context::of(&self.tokens.lexemes[..start]), start, edit, at)
    }

    /// The position at which the parser stops after `edit`, or `usize::MAX` if it gets through the
    /// lookahead. `context` sums up the tokens before `start`.
    fn try_edit(&mut self, context: &Context, start: usize, edit: &Edit, at: usize) -> usize {
        let lexemes = &self.tokens.lexemes;
        let end = lexemes.len().min(edit.range.end.max(at) + LOOKAHEAD);
        let mut window = lexemes[start..edit.range.start].to_vec();
        window.extend(self.replacement(edit));
        let edited = window.len();
        window.extend(&lexemes[edit.range.end..end]);
        self.work += context.summary.len() + window.len();
        match stop(self.source, &context.summary, &window) {
            Some((offset, _)) if offset < edited => 0,
            Some((offset, _)) if offset < window.len() || end == lexemes.len() => {
                edit.range.end + offset - edited
            }
            _ => usize::MAX,
        }
    }

    /// Drops the innermost statement or declaration around `at` after which the parser can go on.
    fn skip(&mut self, at: usize, frames: &[Frame]) -> Option<Edit> {
        const MOST_FRAMES: usize = 6;
        frames.iter().rev().take(MOST_FRAMES).find_map(|frame| {
            let end = self.end_of_item(frame, at)?;
            let with = Some(Token::Error).filter(|_| !frame.in_declarations);
            let edit = Edit { range: frame.item..end, with, is_sure: false };
            (self.try_from_scratch(&edit, at) > end + 1).then_some(edit)
        })
    }

    /// Where the item of `frame` that has the error at `at` ends, going by brackets alone.
    fn end_of_item(&self, frame: &Frame, at: usize) -> Option<usize> {
        let mut depth = 0;
        (frame.item..self.tokens.lexemes.len()).find(|&position| {
            let token = self.tokens.lexemes[position].token;
            // Only a `let` holds declarations, so among them no other bracket need be in order.
            let (ends, opens, closes) = if frame.in_declarations {
                (
                    token.starts_declaration() || token == Token::In,
                    token == Token::Let,
                    token == Token::End,
                )
            } else {
                let closes = matches!(token, Token::RParen | Token::End);
                (
                    closes || token == Token::Semicolon,
                    matches!(token, Token::LParen | Token::Let),
                    closes,
                )
            };
            let is_end = ends && depth <= 0 && position >= at;
            depth += i32::from(opens) - i32::from(closes);
            is_end
        })
    }
}

/// Parses `before`, which is valid, and then `rest`. If that fails, returns how far into `rest`
/// the parser got and the terminals that it could have taken there.
fn stop(source: &Source, before: &[Lexeme], rest: &[Lexeme]) -> Option<(usize, Vec<String>)> {
    let mut read = 0;
    let lexemes = before.iter().chain(rest).inspect(|_| read += 1).copied();
    match Builder::new(&Bump::new()).run_parser(source, lexemes).err()? {
        ParseError::UnrecognizedEof { expected, .. } => Some((rest.len(), expected)),
        ParseError::UnrecognizedToken { expected, .. } => Some((read - 1 - before.len(), expected)),
        _ => Some((read - 1 - before.len(), Vec::new())),
    }
}
