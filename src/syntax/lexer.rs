//! Lexical analysis (chapter 2), over bytes.
//!
//! This lexer only accepts or fails. `slips` explains a failure and carries on after it.

use logos::{Lexer, Logos};

use super::{MAX_DEPTH, strings};
use crate::source::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(skip r"[ \t\r\n\x0c]+")]
#[logos(skip(r"/\*", comment))]
#[rustfmt::skip]
pub enum Token {
    #[regex("[A-Za-z][A-Za-z0-9_]*")] Id,
    #[regex("[0-9]+", |lexer| integer(lexer.slice()).is_some())] Int,
    #[token("\"", string)] String,

    #[token("array")] Array,
    #[token("break")] Break,
    #[token("do")] Do,
    #[token("else")] Else,
    #[token("end")] End,
    #[token("for")] For,
    #[token("function")] Function,
    #[token("if")] If,
    #[token("in")] In,
    #[token("let")] Let,
    #[token("nil")] Nil,
    #[token("of")] Of,
    #[token("then")] Then,
    #[token("to")] To,
    #[token("type")] Type,
    #[token("var")] Var,
    #[token("while")] While,

    #[token(",")] Comma,
    #[token(":")] Colon,
    #[token(";")] Semicolon,
    #[token("(")] LParen,
    #[token(")")] RParen,
    #[token("[")] LBrack,
    #[token("]")] RBrack,
    #[token("{")] LBrace,
    #[token("}")] RBrace,
    #[token(".")] Dot,
    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Times,
    #[token("/")] Divide,
    #[token("=")] Eq,
    #[token("<>")] Neq,
    #[token("<")] Lt,
    #[token("<=")] Le,
    #[token(">")] Gt,
    #[token(">=")] Ge,
    #[token("&")] And,
    #[token("|")] Or,
    #[token(":=")] Assign,

    /// Stands for an expression whose error has been reported.
    Error,
    /// Put before an interactive entry that is a list of declarations.
    Declarations,
    /// Stands for a lexical error. No rule of the grammar takes it.
    Invalid,
}

/// A token where it stands in the source.
#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub token: Token,
    pub span: Span,
}

#[rustfmt::skip]
pub const KEYWORDS: [Token; 17] = {
    use Token::*;
    [Array, Break, Do, Else, End, For, Function, If, In, Let, Nil, Of, Then, To, Type, Var, While]
};

impl Token {
    /// How a keyword or a sign is written.
    pub fn spelling(self) -> &'static str {
        /// In the order of the variants, from `Array` on.
        const SPELLINGS: &str = "array break do else end for function if in let nil of then to \
            type var while , : ; ( ) [ ] { } . + - * / = <> < <= > >= & | :=";
        let position = (self as usize).checked_sub(Self::Array as usize);
        position.and_then(|position| SPELLINGS.split(' ').nth(position)).unwrap_or_default()
    }

    pub fn starts_declaration(self) -> bool {
        matches!(self, Self::Type | Self::Var | Self::Function)
    }

    pub fn opens(self) -> bool {
        matches!(self, Self::LParen | Self::LBrack | Self::LBrace | Self::Let | Self::Declarations)
    }

    pub fn closes(self) -> bool {
        matches!(self, Self::RParen | Self::RBrack | Self::RBrace | Self::End)
    }
}

/// Counts open brackets and signs in a row, to refuse absurd nesting before it fills the parser's
/// stack. The exact depth is measured on the tree.
#[derive(Default)]
pub struct Nesting {
    brackets: usize,
    minuses: usize,
}

impl Nesting {
    #[inline]
    pub fn admits(&mut self, token: Token) -> bool {
        self.brackets =
            (self.brackets + usize::from(token.opens())).saturating_sub(token.closes().into());
        self.minuses = if token == Token::Minus { self.minuses + 1 } else { 0 };
        self.brackets + self.minuses <= MAX_DEPTH + 1
    }
}

/// A lexer for `text` from `start` on.
pub fn lexer(text: &[u8], start: usize) -> Lexer<'_, Token> {
    let mut lexer = Token::lexer(text);
    lexer.bump(start);
    lexer
}

/// The tokens from `start` on, after `first`, a few thousand at a time.
pub fn batches(
    text: &[u8],
    start: usize,
    mut first: Option<Lexeme>,
) -> impl Iterator<Item = Vec<Lexeme>> {
    const BATCH: usize = 4096;
    let (mut lexer, mut nesting) = (lexer(text, start), Nesting::default());
    std::iter::from_fn(move || {
        let mut batch = Vec::with_capacity(BATCH.min(lexer.remainder().len()));
        batch.extend(first.take());
        while batch.len() < BATCH
            && let Some(token) = lexer.next()
        {
            let token = token.ok().filter(|&token| nesting.admits(token)).unwrap_or(Token::Invalid);
            batch.push(Lexeme { token, span: Span::new(lexer.span()) });
        }
        Some(batch).filter(|batch| !batch.is_empty())
    })
}

/// The value of a run of digits, if an `int` can hold it.
pub fn integer(digits: &[u8]) -> Option<i32> {
    digits
        .iter()
        .try_fold(0i32, |value, digit| value.checked_mul(10)?.checked_add((digit - b'0').into()))
}

fn string(lexer: &mut Lexer<Token>) -> bool {
    let mut valid = true;
    let length = strings::scan(lexer.remainder(), |_| (), |_| valid = false);
    lexer.bump(length.unwrap_or(lexer.remainder().len()));
    valid && length.is_some()
}

/// Skips the rest of a comment. Comments nest, so no regular expression can.
fn comment(lexer: &mut Lexer<Token>) -> Result<(), ()> {
    let rest = lexer.remainder();
    let (mut depth, mut at) = (1, 0);
    while let Some(distance) = memchr::memchr2(b'*', b'/', &rest[at..]) {
        at += distance;
        match rest[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
        if depth == 0 {
            lexer.bump(at);
            return Ok(());
        }
    }
    lexer.bump(rest.len());
    Err(())
}
