//! Source files and positions in them.

mod index;

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use self::index::Index;

/// The most bytes that a program may have.
pub const MAX_SOURCE_BYTES: usize = 64 << 20;

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    /// The span of no bytes just before `offset`.
    pub fn at(offset: u32) -> Self {
        Self { start: offset, end: offset }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn contains(self, offset: u32) -> bool {
        (self.start..self.end).contains(&offset)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A line and a column, both from 1. A column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// A program's text: bytes, not necessarily UTF-8.
pub struct Source {
    name: String,
    text: Vec<u8>,
    /// Made on first use: checking a correct program needs none.
    index: OnceLock<Index>,
    /// Where an interactive session turns from typed lines to a loaded file, or back.
    parts: Vec<Part>,
}

/// The lines from `start` on come from the file `name`, where that line has the number `line`.
struct Part {
    start: u32,
    name: String,
    line: u32,
}

impl Source {
    /// Takes `text` exactly as it is.
    pub fn new(name: impl Into<String>, text: Vec<u8>) -> Self {
        Self { name: name.into(), text, index: OnceLock::new(), parts: Vec::new() }
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let (name, text) = if path == "-" {
            ("<stdin>".to_owned(), read_text(io::stdin(), 0))
        } else {
            (
                path.display().to_string(),
                File::open(path).and_then(|file| read_text(&file, file.metadata()?.len())),
            )
        };
        let text = text.with_context(|| format!("cannot read {name}"))?;
        ensure!(text.len() <= MAX_SOURCE_BYTES, too_large(&name));
        Ok(Self::new(name, text))
    }

    /// Takes the bytes of a file, which may open with a byte-order mark.
    pub fn decode(name: impl Into<String>, bytes: impl AsRef<[u8]>) -> Self {
        Self::new(name, read_text(bytes.as_ref(), 0).expect("reading from memory cannot fail"))
    }

    /// Adds whole lines at the end and returns where they start. An interactive session is one
    /// growing source, so that a message can point at an earlier entry.
    pub fn append(&mut self, lines: &[u8]) -> u32 {
        let start = self.text.len();
        self.text.extend_from_slice(lines);
        self.index.get_mut().into_iter().for_each(|index| index.extend(start, lines));
        start as u32
    }

    /// Says that the next line appended is the line numbered `line` of the file `name`.
    pub fn turn_to(&mut self, name: &str, line: u32) {
        self.parts.push(Part {
            start: self.index().line_starts.len() as u32,
            name: name.into(),
            line,
        });
    }

    /// The file that a line came from, and its number there.
    pub fn origin(&self, line: u32) -> (&str, u32) {
        match self.parts[..self.parts.partition_point(|part| part.start <= line)].last() {
            Some(part) => (&part.name, part.line + (line - part.start)),
            None => (&self.name, line),
        }
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::of(&self.text))
    }

    /// The name that messages give the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn span(&self) -> Span {
        Span::new(0..self.text.len())
    }

    /// The number of the line that holds the byte at `offset`.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.index().line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// Where a line stands, without its line end and trailing white space.
    pub fn line_span(&self, line: u32) -> Span {
        let start = self.index().line_starts[line as usize - 1] as usize;
        let end = self
            .index()
            .line_starts
            .get(line as usize)
            .map_or(self.text.len(), |&end| end as usize);
        Span::new(start..start + self.text[start..end].trim_ascii_end().len())
    }

    /// The text of a line, without its line end and trailing white space.
    pub fn line(&self, line: u32) -> &[u8] {
        &self.text[self.line_span(line).range()]
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_of(offset);
        let characters_before =
            |offset| offset - self.index().continuations.partition_point(|&at| at < offset) as u32;
        let start = self.index().line_starts[line as usize - 1];
        Position { line, column: characters_before(offset) - characters_before(start) + 1 }
    }
}

/// The refusal of a file with more than [`MAX_SOURCE_BYTES`].
pub fn too_large(name: &str) -> String {
    format!("{name} is larger than the limit of {} MiB", MAX_SOURCE_BYTES >> 20)
}

/// Reads at most one byte past the limit. Without a byte-order mark, bytes stay as they are.
fn read_text(reader: impl Read, likely_size: u64) -> io::Result<Vec<u8>> {
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
    let (mut text, most) = (Vec::new(), MAX_SOURCE_BYTES as u64 + 1);
    text.try_reserve_exact(likely_size.min(most) as usize)?;
    // The decoder may lose part of a character if it is given only a few bytes of room.
    BufReader::new(decoder).take(most).read_to_end(&mut text)?;
    Ok(text)
}
