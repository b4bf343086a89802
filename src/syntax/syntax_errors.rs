//! The words for syntax errors. Where `repair` found a mend, they say what it was.

use std::borrow::Cow;

use super::lexer::{KEYWORDS, Lexeme, Token};
use super::repair::{Edit, Frame};
use crate::diagnostics::{Class, Diagnostic};
use crate::source::{Source, Span};

/// A place where the parser stopped.
pub struct Fault<'f> {
    pub source: &'f Source,
    pub lexemes: &'f [Lexeme],
    /// The position of the token that it could not take, or the end.
    pub at: usize,
    /// The terminals that it could have taken, as the grammar spells them.
    pub expected: &'f [String],
    pub frame: Option<&'f Frame>,
}

/// The keywords that EPITA's dialect adds.
const DIALECT: [&str; 6] = ["class", "extends", "method", "new", "import", "primitive"];

/// What can carry on an expression that is already whole. Listing these would bury what matters.
const CONTINUATIONS: [&str; 18] = [
    "+", "-", "*", "/", "=", "<>", "<", "<=", ">", ">=", "&", "|", "(", "[", "{", ".", ":=", "else",
];

fn syntax_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Class::Syntax, span, message)
}

impl Fault<'_> {
    fn token(&self, position: usize) -> Option<Token> {
        self.lexemes.get(position).map(|lexeme| lexeme.token)
    }

    fn before(&self) -> usize {
        self.at.wrapping_sub(1)
    }

    /// The span of a token, or for the end the place just after the last one.
    fn span(&self, position: usize) -> Span {
        let end = || Span::at(self.lexemes.last().map_or(0, |last| last.span.end));
        self.lexemes.get(position).map_or_else(end, |lexeme| lexeme.span)
    }

    fn text(&self, position: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.source.text()[self.span(position).range()])
    }

    fn describe(&self, position: usize) -> String {
        const LONGEST_SHOWN: usize = 40;
        match self.token(position) {
            None => "the end of the file".to_owned(),
            Some(Token::String | Token::Error) => "a literal".to_owned(),
            Some(_) => format!("`{:.LONGEST_SHOWN$}`", self.text(position)),
        }
    }

    fn expects(&self, terminal: &str) -> bool {
        self.expected.iter().any(|name| name.trim_matches('"') == terminal)
    }

    /// Whether a whole expression stands just before the error. The parser may have reduced it
    /// already, and then no longer expects an operator.
    pub fn follows_expression(&self) -> bool {
        self.expected.is_empty() || ["|", ";", "in"].iter().any(|terminal| self.expects(terminal))
    }

    fn expectation(&self) -> String {
        if self.expects("nil") {
            return "an expression".to_owned();
        }
        let follows_expression = self.follows_expression();
        let mut choices: Vec<String> = (self.expected.iter().map(|name| name.trim_matches('"')))
            .filter(|name| !(follows_expression && (CONTINUATIONS.contains(name) || *name == "of")))
            .filter_map(|name| match name {
                "type" | "function" => None,
                "var" => Some("a declaration".to_owned()),
                "ID" => Some("a name".to_owned()),
                _ => Some(format!("`{name}`")),
            })
            .collect();
        match choices.pop() {
            None => "the end of the program".to_owned(),
            Some(only) if choices.is_empty() => only,
            Some(last) => format!("{} or {last}", choices.join(", ")),
        }
    }

    fn dialect_word(&self) -> Option<usize> {
        [self.before(), self.at]
            .into_iter()
            .find(|&position| DIALECT.contains(&&*self.text(position)))
    }

    /// Whether the program is in another language, so that further errors would only say so again.
    pub fn is_dialect(&self) -> bool {
        self.dialect_word().is_some() && !self.expects("ID")
    }

    /// The error, if it is one that no edit of a token would explain.
    pub fn known_cause(&self) -> Option<Diagnostic> {
        use Token::*;
        if self.lexemes.is_empty() {
            let error = syntax_error(Span::at(0), "the file has no program in it");
            return Some(error.help("a program is one expression, such as `print(\"hello\\n\")`"));
        }
        if let Some(word) = self.dialect_word().filter(|_| self.is_dialect()) {
            let message = format!("`{}` belongs to EPITA's dialect of Tiger", self.text(word));
            let help =
                "this compiler takes the book's language, with no classes, imports or primitives";
            return Some(syntax_error(self.span(word), message).help(help));
        }
        let (before, here) = (self.span(self.before()), self.span(self.at));
        let touches = before.end == here.start;
        let (previous, found) = (self.token(self.before()), self.token(self.at)?);
        let starts_statement =
            matches!(self.token(self.at + 1), Some(Id | If | While | For | Let | LParen));
        let help = match (previous, found) {
            (Some(Times), Divide) if touches => {
                return Some(syntax_error(before.to(here), "`*/` closes no comment"));
            }
            (_, Times) if self.source.text()[here.end as usize..].starts_with(b"/") => {
                return Some(syntax_error(
                    here.to(self.span(self.at + 1)),
                    "`*/` closes no comment",
                ));
            }
            (Some(Plus | Minus | Times | Divide), Eq) | (Some(Plus), Plus) if touches => {
                let message = format!(
                    "`{}{}` is not a Tiger operator",
                    self.text(self.before()),
                    self.text(self.at)
                );
                return Some(
                    syntax_error(before.to(here), message).help("write it out, as in `x := x + 1`"),
                );
            }
            (_, Eq | Neq | Lt | Le | Gt | Ge) if self.expects("|") && !self.expects("=") => {
                let error = syntax_error(here, "comparisons cannot be chained");
                return Some(
                    error.help("join two comparisons with `&`, or put one in parentheses"),
                );
            }
            (Some(Int), Dot) if touches => "Tiger has only whole numbers",
            (Some(Id), _) if self.text(self.before()) == "return" => {
                "Tiger has no `return`: a function's value is that of its body"
            }
            (_, Id) if self.follows_expression() && self.text(self.at) == "and" => "write `&`",
            (_, Id) if self.follows_expression() && self.text(self.at) == "or" => "write `|`",
            (_, Id)
                if self.follows_expression()
                    && matches!(&*self.text(self.at), "elif" | "elsif" | "elseif") =>
            {
                "write `else if`"
            }
            (_, Semicolon)
                if starts_statement && self.frame.is_none() && self.follows_expression() =>
            {
                "a sequence needs parentheses: `(a; b)`"
            }
            (_, Semicolon) if starts_statement && self.expects("in") && previous != Some(Let) => {
                "a sequence needs parentheses, `(a; b)`, except between `in` and `end`"
            }
            (None, Type | Var | Function) => "declarations go between `let` and `in ... end`",
            _ => return None,
        };
        Some(self.unexpected().help(help))
    }

    pub fn explain(&self, edit: Option<&Edit>) -> Diagnostic {
        let Some(Edit { range, with, .. }) = edit else { return self.unexpected() };
        let position = range.start;
        match (range.len(), *with) {
            (0, Some(Token::Error | Token::Id)) => self.unexpected(),
            (0, Some(token)) => self.missing(token, position),
            (_, Some(Token::Id)) => self
                .unexpected()
                .help(format!("{} is a keyword, so it cannot be a name", self.describe(position))),
            (1, Some(token)) => self.mistaken(token, position),
            (_, Some(token)) => {
                let span = self.span(position).to(self.span(range.end - 1));
                syntax_error(span, format!("`{}` is split in two", token.spelling()))
                    .help("write it with no space in it")
            }
            (_, None) => self.extra(position),
        }
    }

    fn unexpected(&self) -> Diagnostic {
        let expectation = self.expectation();
        let message = format!("expected {expectation}, found {}", self.describe(self.at));
        let error =
            syntax_error(self.span(self.at), message).label(format!("expected {expectation}"));
        match self.token(self.at) {
            Some(found)
                if found.starts_declaration()
                    && self.frame.is_none_or(|frame| !frame.in_declarations) =>
            {
                error.help("declarations go between `let` and `in`")
            }
            Some(found) if !found.closes() || self.expects("nil") => error,
            _ => self.with_opener(error),
        }
    }

    fn with_opener(&self, error: Diagnostic) -> Diagnostic {
        let is_written = |frame: &&Frame| self.token(frame.opener) != Some(Token::Declarations);
        match self.frame.filter(is_written) {
            Some(frame) => error.related(self.span(frame.opener), "still open"),
            None => error,
        }
    }

    fn missing(&self, token: Token, position: usize) -> Diagnostic {
        let (spelling, found) = (token.spelling(), self.span(position));
        let message = format!("missing `{spelling}` before {}", self.describe(position));
        // What ends a line belongs with that line, not with the next.
        let gap = Span::at(self.span(position.saturating_sub(1)).end);
        let ends_line = self.source.line_of(gap.start) < self.source.line_of(found.start);
        let span = if ends_line && !token.starts_declaration() { gap } else { found };
        let error = syntax_error(span, message).label(format!("expected `{spelling}`"));
        match token {
            Token::End if let Some((opener, thief)) = self.misaligned_end() => error
                .related(opener, "by the indentation, this `let` lacks its `end`")
                .related(thief, "and takes this one"),
            _ if token == Token::In || token.closes() => self.with_opener(error),
            _ => error,
        }
    }

    /// The first `let` in the open one whose `end` stands further left than the `let`'s own line.
    fn misaligned_end(&self) -> Option<(Span, Span)> {
        let indentation = |span: Span| {
            let line = self.source.line(self.source.line_of(span.start));
            line.iter().take(u8::MAX.into()).take_while(|byte| byte.is_ascii_whitespace()).count()
        };
        let mut open = Vec::new();
        self.lexemes[self.frame?.opener..self.at].iter().find_map(|&Lexeme { token, span }| {
            if token == Token::Let {
                open.push(span);
            }
            let opener = open.pop_if(|_| token == Token::End)?;
            (indentation(span) < indentation(opener)).then_some((opener, span))
        })
    }

    fn mistaken(&self, token: Token, position: usize) -> Diagnostic {
        let spelling = token.spelling();
        let message = format!("expected `{spelling}`, found {}", self.describe(position));
        let error = syntax_error(self.span(position), message).label(format!("write `{spelling}`"));
        match token {
            Token::Assign => error.help("`:=` gives a variable its value; `=` compares"),
            Token::Eq => {
                error.help("`:=` is only for variables, fields and elements being assigned")
            }
            _ if token.closes() && token != Token::End => self.with_opener(error),
            _ if KEYWORDS.contains(&token)
                && self.text(position).eq_ignore_ascii_case(spelling) =>
            {
                error.help("keywords are in lower case")
            }
            _ => error,
        }
    }

    fn extra(&self, position: usize) -> Diagnostic {
        let (found, next) = (self.describe(position), self.describe(position + 1));
        let error =
            |message: String| syntax_error(self.span(position), message).label("remove this");
        let follower = self.token(position + 1);
        match self.lexemes[position].token {
            Token::Semicolon | Token::Comma
                if follower
                    .is_some_and(|token| token.starts_declaration() || token == Token::In) =>
            {
                error(format!("{found} after a declaration"))
                    .help("nothing stands between declarations")
            }
            Token::Semicolon
                if follower.is_none_or(|token| token.closes() || token == Token::Else) =>
            {
                error(format!("trailing `;` before {next}"))
                    .help("`;` separates expressions; it does not end them")
            }
            Token::Comma if follower.is_some_and(Token::closes) => {
                error(format!("trailing `,` before {next}"))
            }
            token if token.closes() && self.frame.is_none() => {
                error(format!("{found} closes nothing"))
            }
            _ => self.unexpected(),
        }
    }
}
