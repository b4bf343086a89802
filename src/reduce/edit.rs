//! Changes to a program's text. An edit holds only positions, so thousands of them cost little.

use std::ops::Range;

use crate::source::Span;

#[derive(Clone, Copy)]
pub enum Piece {
    Text(&'static str),
    /// A part of the old text.
    Old(Span),
}

/// Parts of a text, and what takes the place of each.
#[derive(Default)]
pub struct Edit(Vec<(Span, Vec<Piece>)>);

impl Edit {
    pub fn new(span: Span, pieces: impl Into<Vec<Piece>>) -> Self {
        Self::default().and(span, pieces)
    }

    pub fn and(mut self, span: Span, pieces: impl Into<Vec<Piece>>) -> Self {
        self.0.push((span, pieces.into()));
        self
    }

    /// Also drops a run of `items`, with one separator for each.
    pub fn without(self, items: &[Span], run: Range<usize>) -> Self {
        let (first, last) = (items[run.start], items[run.end - 1]);
        let span = match (items[..run.start].last(), items.get(run.end)) {
            (_, Some(next)) => Span { start: first.start, end: next.start },
            (Some(previous), None) => Span { start: previous.end, end: last.end },
            (None, None) => first.to(last),
        };
        self.and(span, [])
    }

    /// The new text. A change that lies within another is ignored.
    pub fn apply(&self, old: &[u8]) -> Vec<u8> {
        let mut changes: Vec<_> = self.0.iter().collect();
        changes.sort_by_key(|(span, _)| span.start);
        let (mut new, mut done) = (Vec::new(), 0);
        for (span, pieces) in changes {
            let Some(kept) = old.get(done..span.start as usize) else { continue };
            new.extend(kept);
            for piece in pieces {
                // The space keeps two tokens from becoming one.
                new.push(b' ');
                new.extend(match *piece {
                    Piece::Text(text) => text.as_bytes(),
                    Piece::Old(part) => &old[part.range()],
                });
            }
            new.push(b' ');
            done = span.end as usize;
        }
        new.extend(&old[done..]);
        new
    }
}
