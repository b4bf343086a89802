//! String literals: from their spelling to their bytes, and back.

use std::fmt::Write;
use std::ops::Range;

/// Reads a literal from just after its opening quote. Gives each byte of its value to `emit` and
/// the place of each bad escape to `reject`. Returns its length with the closing quote, if it has one.
pub fn scan(
    text: &[u8],
    mut emit: impl FnMut(u8),
    mut reject: impl FnMut(Range<usize>),
) -> Option<usize> {
    let mut at = 0;
    loop {
        match text[at..] {
            [] | [b'\\'] => return None,
            [b'"', ..] => return Some(at + 1),
            [b'\r', b'\n', ..] => {}
            [b'\\', ..] => {
                let (length, value) = escape(&text[at + 1..]);
                match value {
                    Escape::Byte(byte) => emit(byte),
                    Escape::Gap => {}
                    Escape::Bad => reject(at..at + 1 + length),
                }
                at += length;
            }
            [byte, ..] => emit(byte),
        }
        at += 1;
    }
}

enum Escape {
    Byte(u8),
    /// White space between two backslashes.
    Gap,
    Bad,
}

/// The length and the meaning of what follows a backslash.
fn escape(text: &[u8]) -> (usize, Escape) {
    let number = |skip: usize, width: usize, radix: u32| {
        let digits = text[skip..].iter().take(width).map_while(|&c| char::from(c).to_digit(radix));
        let (count, value) =
            digits.fold((0, 0), |(n, value), digit| (n + 1, value * radix + digit));
        let byte = u8::try_from(value).ok().filter(|_| count == width);
        (skip + count, byte.map_or(Escape::Bad, Escape::Byte))
    };
    match *text {
        [b'n', ..] => (1, Escape::Byte(b'\n')),
        [b't', ..] => (1, Escape::Byte(b'\t')),
        [b'r', ..] => (1, Escape::Byte(b'\r')),
        [b'a', ..] => (1, Escape::Byte(7)),
        [b'b', ..] => (1, Escape::Byte(8)),
        [b'v', ..] => (1, Escape::Byte(11)),
        [b'f', ..] => (1, Escape::Byte(12)),
        [byte @ (b'"' | b'\\'), ..] => (1, Escape::Byte(byte)),
        [b'^', letter @ (b'@'..=b'_' | b'a'..=b'z'), ..] => (2, Escape::Byte(letter & 0x1f)),
        [b'^', b'?', ..] => (2, Escape::Byte(127)),
        [b'0'..=b'9', ..] => number(0, 3, 10),
        [b'x', ..] => number(1, 2, 16),
        [space, ..] if space.is_ascii_whitespace() => {
            let spaces = text.len() - text.trim_ascii_start().len();
            match text.get(spaces) {
                Some(b'\\') => (spaces + 1, Escape::Gap),
                _ => (spaces, Escape::Bad),
            }
        }
        _ => (first_character(text).1, Escape::Bad),
    }
}

/// The UTF-8 character that `text` starts with, if it does, and the number of bytes to step over.
pub fn first_character(text: &[u8]) -> (Option<char>, usize) {
    let chunk = text[..text.len().min(4)].utf8_chunks().next();
    let character = chunk.and_then(|chunk| chunk.valid().chars().next());
    (character, character.map_or(text.len().min(1), char::len_utf8))
}

/// A literal, on one line, whose value is `bytes`. It uses only the book's escapes.
pub fn quote(bytes: &[u8]) -> String {
    let mut literal = String::from('"');
    for &byte in bytes {
        match byte {
            b'\n' => literal.push_str("\\n"),
            b'\t' => literal.push_str("\\t"),
            b'"' | b'\\' => literal.extend(['\\', byte.into()]),
            b' '..=b'~' => literal.push(byte.into()),
            _ => write!(literal, "\\{byte:03}").expect("a String takes any text"),
        }
    }
    literal + "\""
}
