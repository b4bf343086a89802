//! The lexer's slow path: names the cause of each lexical error and reads on as if it were mended.
//!
//! It also knows the spellings that other languages teach (`==`, `&&`, `//`). Those are made of
//! good tokens, so they count as syntax errors.

use std::ops::Range;

use logos::Lexer;

use super::lexer::{Lexeme, Nesting, Token, lexer};
use super::parser::too_deep;
use super::strings::{self, first_character};
use crate::diagnostics::{Class, Diagnostic, Diagnostics, MAX_ERRORS};
use crate::source::Span;

#[derive(Default)]
pub struct Tokens {
    pub lexemes: Vec<Lexeme>,
    pub errors: Diagnostics,
    /// Where text of unknown meaning was left out. A syntax error there is no news.
    pub holes: Vec<u32>,
    /// The text ends inside a comment or a string, so its tokens say little.
    pub unclosed: bool,
}

const ESCAPES: &str =
    r#"the escapes are \n \t \" \\, \ddd up to 255, \^c, \xHH, \a \b \f \r \v, and \ spaces \"#;

pub fn tokenize(text: &[u8], start: usize) -> Tokens {
    let (lexer, tokens) = (lexer(text, start), Tokens::default());
    let mut reader = Reader { text, lexer, tokens, runaway: None, habits: Vec::new() };
    let mut nesting = Nesting::default();
    while !reader.tokens.errors.refused()
        && let Some(result) = reader.lexer.next()
    {
        let at = reader.lexer.span();
        match (result, reader.runaway) {
            (Ok(token), _) if !nesting.admits(token) => {
                reader.tokens.errors.report(too_deep(Span::new(at)));
            }
            (Ok(token), _) => reader.token(token, at),
            (Err(()), Some(quote)) => reader.unclosed_string(quote),
            (Err(()), None) => reader.mistake(at),
        }
    }
    reader.finish()
}

struct Reader<'t> {
    text: &'t [u8],
    lexer: Lexer<'t, Token>,
    tokens: Tokens,
    /// The start of a string that seems to have run on to the next one's opening quote. All is
    /// inside out from there, so it takes the blame for the next error.
    runaway: Option<usize>,
    /// Slips that come by the hundred, each with its count. One report does for all.
    habits: Vec<(Diagnostic, usize)>,
}

fn lexical(at: Range<usize>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Class::Lexical, Span::new(at), message)
}

impl<'t> Reader<'t> {
    fn push(&mut self, token: Token, at: Range<usize>) {
        self.resume(at.end);
        self.tokens.lexemes.push(Lexeme { token, span: Span::new(at) });
    }

    fn resume(&mut self, at: usize) {
        self.lexer = lexer(self.text, at);
    }

    fn rest_of_line(&self, start: usize) -> &'t [u8] {
        let rest = &self.text[start..];
        rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())].trim_ascii_end()
    }

    fn report(&mut self, error: Diagnostic) {
        self.tokens.errors.report(error);
    }

    fn habit(&mut self, error: Diagnostic) {
        let is_full = self.habits.len() == MAX_ERRORS;
        match self.habits.iter_mut().find(|(first, _)| first.message == error.message) {
            Some((first, count)) => {
                first.class = first.class.min(error.class);
                *count += 1;
            }
            None if is_full => self.report(error),
            None => self.habits.push((error, 1)),
        }
    }

    fn finish(mut self) -> Tokens {
        for (mut error, count) in self.habits {
            if count > 1 {
                error.message += &format!(" (the first of {count})");
            }
            self.tokens.errors.report(error);
        }
        self.tokens
    }

    fn token(&mut self, token: Token, mut at: Range<usize>) {
        match self.text[at.start..] {
            [b'/', b'/', b'*', ..] => {}
            [b'/', b'/', ..] => return self.line_comment(at.start, "//"),
            [sign @ (b'=' | b'&' | b'|'), again, ..] if again == sign => {
                at.end += 1;
                let sign = char::from(sign);
                let message = format!("`{sign}{sign}` is not a Tiger operator");
                let error = Diagnostic::new(Class::Syntax, Span::new(at.clone()), message);
                self.report(error.help(format!("write `{sign}`")));
            }
            [b'"', ..] if self.runaway.is_none() && self.ran_away(at.clone()) => {
                self.runaway = Some(at.start);
            }
            _ => {}
        }
        self.push(token, at);
    }

    /// Whether a string seems to end at the next one's opening quote. Then the quotes of its last
    /// line pair up only with that one, and it either began on an earlier line or runs into a word.
    fn ran_away(&self, string: Range<usize>) -> bool {
        let inside = &self.text[string.start..string.end - 1];
        let start = match (memchr::memrchr(b'\n', inside), self.text.get(string.end)) {
            (Some(newline), _) => string.start + newline + 1,
            (None, Some(b'\\' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z')) => string.end - 1,
            (None, _) => return false,
        };
        // A bounded look keeps a huge line of strings linear.
        let near = &self.text[start..self.text.len().min(string.end + 200)];
        let line = near.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let is_quote = |pair: &&[u8]| pair[1] == b'"' && pair[0] != b'\\';
        (usize::from(line.starts_with(b"\"")) + line.windows(2).filter(is_quote).count()) % 2 == 0
    }

    fn line_comment(&mut self, start: usize, opener: &str) {
        let line = self.rest_of_line(start);
        // The status is what a lexer that knows no such comment would give.
        let is_tokens = lexer(line, 0).all(|token| token.is_ok());
        let class = if is_tokens { Class::Syntax } else { Class::Lexical };
        let message = format!("`{opener}` does not start a comment in Tiger");
        let error = Diagnostic::new(class, Span::new(start..start + opener.len()), message);
        self.habit(error.help("write `/* ... */`"));
        self.resume(start + line.len());
    }

    fn mistake(&mut self, at: Range<usize>) {
        let start = at.start;
        match self.text[start..] {
            [b'"', ..] => self.bad_string(start),
            [b'/', ..] => {
                let error = lexical(start..start + 2, "unclosed comment").label("starts here");
                self.report(error.help("comments nest, so each `/*` needs its own `*/`"));
                self.tokens.unclosed = true;
            }
            [b'0'..=b'9', ..] => {
                let error = lexical(at.clone(), "integer literal is too large");
                self.report(error.help(format!("the largest `int` is {}", i32::MAX)));
                self.push(Token::Error, at);
            }
            [b'!', b'=', ..] => {
                let error = lexical(start..start + 2, "`!=` is not a Tiger operator");
                self.report(error.help("write `<>`"));
                self.push(Token::Neq, start..start + 2);
            }
            [b'%', ..] => {
                let error = lexical(start..start + 1, "`%` is not a Tiger operator");
                self.report(error.help("the remainder of `a / b` is `a - a / b * b`"));
                self.push(Token::Times, start..start + 1);
            }
            [b'#', ..] => self.line_comment(start, "#"),
            _ => self.stray_character(start),
        }
    }

    fn bad_string(&mut self, quote: usize) {
        let (text, body) = (self.text, quote + 1);
        let Some(length) = strings::scan(&text[body..], |_| (), |_| ()) else {
            return self.unclosed_string(quote);
        };
        if self.ran_away(quote..body + length) {
            return self.unclosed_string(quote);
        }
        let reject = |at: Range<usize>| {
            let error = lexical(body + at.start..body + at.end, "bad escape in a string");
            self.tokens.errors.report(error.help(ESCAPES));
        };
        strings::scan(&text[body..], |_| (), reject);
        self.push(Token::Error, quote..body + length);
    }

    fn unclosed_string(&mut self, quote: usize) {
        let is_curly = String::from_utf8_lossy(self.rest_of_line(quote)).contains(['“', '”']);
        let help = if is_curly {
            "a curly quote does not close it: write `\"`"
        } else {
            "close it with `\"`"
        };
        self.report(lexical(quote..quote + 1, "unclosed string").label("starts here").help(help));
        self.tokens.unclosed = true;
        self.resume(self.text.len());
    }

    fn stray_character(&mut self, start: usize) {
        let (character, width) = character_at(self.text, start);
        let at = start..start + width;
        let name = name_of(character, &self.text[at.clone()]);
        if is_quote(character) {
            self.misquoted(character, at);
        } else if character == '_' || character.is_alphabetic() {
            self.bad_identifier(&name, at);
        } else if let Some(kind) = space_kind(character) {
            let error = lexical(at.clone(), format!("{kind} ({name}) is not white space in Tiger"));
            self.habit(error.help(
                "replace it with a plain space; pasting from a PDF or a web page brings these",
            ));
            self.resume(at.end);
        } else if let Some(meant) = look_alike(character)
            && let Some(Ok(token)) = lexer(&[meant], 0).next()
        {
            let meant = char::from(meant);
            let error = lexical(at.clone(), format!("{name} only looks like `{meant}`"));
            self.habit(error.help(format!("type `{meant}` in its place")));
            self.push(token, at);
        } else if character == '\0' {
            let error = lexical(at, "a NUL byte: this does not look like a text file");
            // Whatever else was wrong with it no longer matters.
            self.tokens.errors = Diagnostics::default();
            self.report(error.help("if it is UTF-16, save it as UTF-8 or with a byte-order mark"));
            self.tokens.unclosed = true;
            self.resume(self.text.len());
        } else {
            let run =
                self.text[start..].chunks(width).take_while(|&next| *next == self.text[at.clone()]);
            let end = start + run.count() * width;
            let error = lexical(start..end, format!("unexpected character {name}"));
            self.report(if character == '!' { error.help("write `not(...)`") } else { error });
            self.tokens.holes.push(start as u32);
            self.resume(end);
        }
    }

    /// A string between quotes of the wrong kind.
    fn misquoted(&mut self, quote: char, at: Range<usize>) {
        let mut end = at.end;
        let closed = loop {
            let (next, width) = character_at(self.text, end);
            if width == 0 || next == '\n' {
                break false;
            }
            end += width;
            if is_quote(next) && is_double(next) == is_double(quote) {
                break true;
            }
        };
        let message = match quote {
            '\'' | '`' => "single quotes do not make a string",
            _ => "curly quotes do not make a string",
        };
        self.habit(lexical(at.clone(), message).help("write a straight `\"` at each end"));
        if closed {
            self.push(Token::Error, at.start..end);
        } else {
            self.tokens.holes.push(at.start as u32);
            self.resume(at.end);
        }
    }

    /// A word with a character in it that no identifier may have there.
    fn bad_identifier(&mut self, name: &str, at: Range<usize>) {
        let error = lexical(at.clone(), format!("{name} cannot stand here in an identifier"));
        let joined = self.tokens.lexemes.pop_if(|last| {
            last.span.end as usize == at.start
                && self.text[last.span.start as usize].is_ascii_alphabetic()
        });
        let mut word = joined.map_or(at.start, |last| last.span.start as usize)..at.end;
        while let (next, width @ 1..) = character_at(self.text, word.end)
            && (next == '_' || next.is_alphanumeric())
        {
            word.end += width;
        }
        self.habit(error.help("an identifier is an ASCII letter, then letters, digits and `_`"));
        self.push(Token::Id, word);
    }
}

/// The character at `start` and its width. A byte that is not UTF-8 is taken for Windows-1252,
/// only to choose the advice.
fn character_at(text: &[u8], start: usize) -> (char, usize) {
    let (character, width) = first_character(&text[start..]);
    let legacy = || {
        let (text, _) =
            encoding_rs::WINDOWS_1252.decode_without_bom_handling(&text[start..start + width]);
        text.chars().next().unwrap_or_default()
    };
    (character.unwrap_or_else(legacy), width)
}

fn name_of(character: char, bytes: &[u8]) -> String {
    let code = u32::from(character);
    match bytes {
        [byte @ 0x80..=0xff] => format!("byte 0x{byte:02X}"),
        _ if character.is_ascii_graphic() => format!("`{character}`"),
        _ if character.escape_debug().len() == 1 => format!("`{character}` (U+{code:04X})"),
        _ => format!("U+{code:04X}"),
    }
}

fn is_double(quote: char) -> bool {
    matches!(quote, '"' | '“' | '”' | '„' | '«' | '»' | '＂')
}

fn is_quote(character: char) -> bool {
    is_double(character) || matches!(character, '\'' | '`' | '‘' | '’')
}

fn space_kind(character: char) -> Option<&'static str> {
    match character {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => Some("a no-break space"),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {
            Some("an invisible character")
        }
        _ => character.is_whitespace().then_some("an unusual space"),
    }
}

/// The ASCII sign that typesetting or an input method has replaced with `character`.
fn look_alike(character: char) -> Option<u8> {
    match character {
        '‐'..='—' | '−' => Some(b'-'),
        '∗' | '×' => Some(b'*'),
        '！'..='～' => u8::try_from(u32::from(character) - 0xfee0).ok(),
        _ => None,
    }
}
