//! Writing assembly text quickly, and keeping the user's text inert in it.

use std::fmt::Write;

use crate::source::{Source, Span};

/// Something that [`put`] can append, without the cost of `format!`.
pub trait Piece {
    fn append_to(&self, out: &mut String);
}

/// Appends strings, characters and numbers to a `&mut String`.
macro_rules! put {
    ($out:expr, $($piece:expr),+ $(,)?) => {{
        $($crate::codegen::text::Piece::append_to(&$piece, $out);)+
    }};
}
pub(crate) use put;

impl Piece for str {
    #[inline]
    fn append_to(&self, out: &mut String) {
        out.push_str(self);
    }
}

impl Piece for char {
    #[inline]
    fn append_to(&self, out: &mut String) {
        out.push(*self);
    }
}

impl<P: Piece + ?Sized> Piece for &P {
    #[inline]
    fn append_to(&self, out: &mut String) {
        (**self).append_to(out);
    }
}

macro_rules! number_pieces {
    ($($number:ty),*) => {$(
        impl Piece for $number {
            #[inline]
            fn append_to(&self, out: &mut String) {
                out.push_str(itoa::Buffer::new().format(*self));
            }
        }
    )*};
}
number_pieces!(u8, i32, u32, i64, u64, usize);

/// Text for the rest of a comment's line: printable ASCII, with `?` for any other character, and
/// cut short if it is long.
pub struct Comment<'a>(pub &'a [u8]);

impl Piece for Comment<'_> {
    fn append_to(&self, out: &mut String) {
        const LONGEST: usize = 120;
        for &byte in self.0.iter().take(LONGEST) {
            match byte {
                b' '..=b'~' => out.push(byte.into()),
                b'\t' => out.push(' '),
                0x80..0xc0 => {}
                _ => out.push('?'),
            }
        }
        if self.0.len() > LONGEST {
            out.push_str("...");
        }
    }
}

/// Any bytes as a string literal of the GNU assembler. SPIM misreads its escapes.
pub struct Quoted<'a>(pub &'a [u8]);

impl Piece for Quoted<'_> {
    fn append_to(&self, out: &mut String) {
        out.push('"');
        for &byte in self.0 {
            match byte {
                b'\n' => out.push_str("\\n"),
                b'"' | b'\\' => put!(out, '\\', char::from(byte)),
                b' '..=b'~' => out.push(byte.into()),
                _ => write!(out, "\\{byte:03o}").expect("a string has room"),
            }
        }
        out.push('"');
    }
}

/// Says which source line the following instructions come from, whenever that changes.
pub struct LineMarker<'a> {
    source: &'a Source,
    /// Whether to write `.loc` directives, which refer to the file that [`Self::file`] names.
    debug: bool,
    current: Span,
}

impl<'a> LineMarker<'a> {
    pub fn new(source: &'a Source, debug: bool) -> Self {
        Self { source, debug, current: Span::default() }
    }

    pub fn file(source: &Source, out: &mut String) {
        put!(out, "\t.file 1 ", Quoted(source.name().as_bytes()), '\n');
    }

    /// Code with the default span belongs to whatever line came before it.
    #[inline]
    pub fn mark(&mut self, span: Span, out: &mut String) {
        if span != Span::default() && !self.current.range().contains(&(span.start as usize)) {
            self.change(self.source.line_of(span.start), out);
        }
    }

    fn change(&mut self, line: u32, out: &mut String) {
        self.current = self.source.line_span(line);
        // The assembler would take `# 12` at the start of a line for a directive.
        put!(
            out,
            "\t# line ",
            line,
            ": ",
            Comment(self.source.line(line).trim_ascii_start()),
            '\n'
        );
        if self.debug {
            put!(out, "\t.loc 1 ", line, '\n');
        }
    }
}
