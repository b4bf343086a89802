//! What the tokens alone say of an entry that arrives line by line, without parsing it again and
//! again.

use super::lexer::{KEYWORDS, Token, lexer};

/// How a line starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// Only white space and comments.
    Blank,
    /// A comment that the line does not close.
    Comment,
    Function,
    Type,
    Var,
    Else,
    /// Any other token that cannot start an entry, such as `+` or `then`.
    Middle,
    Expression,
}

impl Opening {
    pub fn of(line: &[u8]) -> Self {
        use Token::*;
        let mut tokens = lexer(line, 0);
        match tokens.next() {
            None => Self::Blank,
            Some(Err(())) if tokens.slice().starts_with(b"/*") => Self::Comment,
            Some(Ok(Function)) => Self::Function,
            Some(Ok(Type)) => Self::Type,
            Some(Ok(Var)) => Self::Var,
            Some(Ok(Else)) => Self::Else,
            Some(Ok(Id | Int | String | Nil | Break | LParen | Minus | If | While | For | Let))
            | Some(Err(())) => Self::Expression,
            Some(Ok(_)) => Self::Middle,
        }
    }
}

pub struct Outline {
    /// Where the text that has not been looked at starts.
    scanned: usize,
    brackets: usize,
    may_end: bool,
}

impl Outline {
    /// For the entry that starts at `start`.
    pub fn new(start: u32) -> Self {
        Self { scanned: start as usize, brackets: 0, may_end: true }
    }

    /// Whether the entry cannot end where `text` now does, after a line end: a bracket, a `let`, a
    /// string or a comment is open, or the last token needs another.
    pub fn is_open(&mut self, text: &[u8]) -> bool {
        use Token::*;
        for (token, span) in lexer(text, self.scanned).spanned() {
            match token {
                Err(()) if span.end == text.len() => return true,
                Err(()) => self.may_end = true,
                Ok(token) => {
                    self.brackets += usize::from(token.opens());
                    self.brackets = self.brackets.saturating_sub(token.closes().into());
                    // A stray semicolon is a slip, which the parser explains.
                    self.may_end = token.closes()
                        || matches!(token, Id | Int | String | Nil | Break | Semicolon);
                }
            }
            self.scanned = span.end;
        }
        self.brackets > 0 || !self.may_end
    }
}

pub fn keywords() -> impl Iterator<Item = &'static str> {
    KEYWORDS.into_iter().map(Token::spelling)
}
