//! Prints diagnostics, for people or for editors.
//!
//! `annotate-snippets` draws them. It wants UTF-8 and reads all that it is given, so it gets only
//! the labelled lines, decoded, with the far parts of a long line left out.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};

use super::{Diagnostic, Diagnostics};
use crate::source::{Position, Source, Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ErrorFormat {
    /// With the source lines and labels
    #[default]
    Human,
    /// One line for each: FILE:LINE:COLUMN: error: MESSAGE
    Short,
}

/// A stretch of a line with no label's edge in it keeps this many bytes at each end.
const CONTEXT: usize = 50;

/// Labels further apart than this many lines get an excerpt each.
const MAX_GAP: u32 = 500;

impl Diagnostics {
    pub fn render(&self, source: &Source, format: ErrorFormat, colour: bool) -> String {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let errors = self.sorted().into_iter();
        match format {
            ErrorFormat::Short => errors.map(|error| short(error, source)).collect(),
            ErrorFormat::Human => {
                let drawn = errors.map(|error| human(error, source, &renderer));
                drawn.collect::<Vec<_>>().join("\n")
            }
        }
    }
}

fn short(error: &Diagnostic, source: &Source) -> String {
    let Position { line, column } = source.position(error.span.start);
    let help = error.help.as_ref().map_or(String::new(), |help| format!("; {help}"));
    let (file, line) = source.origin(line);
    format!("{file}:{line}:{column}: error: {}{help}\n", error.message)
}

struct Label<'a> {
    line: u32,
    /// Cut to the line that it starts on.
    span: Span,
    kind: AnnotationKind,
    text: &'a str,
}

fn human<'a>(error: &'a Diagnostic, source: &Source, renderer: &Renderer) -> String {
    let label = |span: Span, kind, text: &'a str| {
        let line = source.line_of(span.start);
        let end = span.end.min(source.line_span(line).end).max(span.start + 1).min(span.end);
        Label { line, span: Span { end, ..span }, kind, text }
    };
    let mut labels = vec![label(error.span, AnnotationKind::Primary, &error.label)];
    labels.extend(error.related.iter().map(|(at, text)| label(*at, AnnotationKind::Context, text)));
    labels.sort_by_key(|label| (label.line, label.span.start));

    let is_primary = |label: &&Label| label.kind == AnnotationKind::Primary;
    let are_near = |above: &Label, below: &Label| {
        let (gap, (file, line)) = (below.line - above.line, source.origin(above.line));
        gap <= MAX_GAP && source.origin(below.line) == (file, line + gap)
    };
    let mut excerpts: Vec<_> = labels.chunk_by(are_near).collect();
    excerpts.sort_by_key(|labels| !labels.iter().any(|label| is_primary(&label)));
    let report = Level::ERROR
        .primary_title(&error.message)
        .elements(excerpts.iter().map(|labels| excerpt(labels, source)))
        .elements(error.help.iter().map(|help| Level::HELP.message(help)));
    let mut drawn = renderer.render(&[report]) + "\n";

    // The renderer counted its columns in lines that may have been shortened.
    for labels in excerpts {
        let start = labels.iter().find(is_primary).unwrap_or(&labels[0]).span.start;
        let Position { line, column } = source.position(start);
        let (file, line) = source.origin(line);
        let heading = format!("{file}:{line}:");
        if let Some(at) = drawn.find(&heading).map(|at| at + heading.len()) {
            let digits = drawn[at..].bytes().take_while(u8::is_ascii_digit).count();
            drawn.replace_range(at..at + digits, &column.to_string());
        }
    }
    drawn
}

fn excerpt<'a>(labels: &[Label<'a>], source: &'a Source) -> Snippet<'a, Annotation<'a>> {
    let mut text = String::new();
    let mut annotations = Vec::new();
    let (first, last) = (labels[0].line, labels[labels.len() - 1].line);
    for line in first..=last {
        // The renderer folds away every line that is not next to a label.
        if labels.iter().any(|label| label.line.abs_diff(line) <= 1) {
            let here = || labels.iter().filter(|label| label.line == line);
            let spans: Vec<Span> = here().map(|label| label.span).collect();
            let ranges = push_line(&mut text, source, line, &spans);
            annotations.extend(here().zip(ranges).map(|(label, range)| {
                label.kind.span(range).label(Some(label.text).filter(|text| !text.is_empty()))
            }));
        }
        text.push('\n');
    }
    let (file, first) = source.origin(first);
    Snippet::source(text).path(file).line_start(first as usize).annotations(annotations)
}

/// Appends a line to `text`, and returns where each of `spans` went.
fn push_line(text: &mut String, source: &Source, line: u32, spans: &[Span]) -> Vec<Range<usize>> {
    let edges = spans.iter().copied().chain([source.line_span(line)]);
    let mut cuts: Vec<u32> = edges.flat_map(|span| [span.start, span.end]).collect();
    cuts.sort_unstable();
    let mut moved = vec![text.len()];
    for pair in cuts.windows(2) {
        push_shortened(text, &source.text()[pair[0] as usize..pair[1] as usize]);
        moved.push(text.len());
    }
    let find = |offset| moved[cuts.partition_point(|&cut| cut < offset)];
    spans.iter().map(|span| find(span.start)..find(span.end)).collect()
}

fn push_shortened(text: &mut String, bytes: &[u8]) {
    let decode = String::from_utf8_lossy;
    if bytes.len() <= 3 * CONTEXT {
        text.push_str(&decode(bytes));
    } else {
        // A character that the cut splits is dropped.
        let split = char::REPLACEMENT_CHARACTER;
        text.push_str(decode(&bytes[..CONTEXT]).trim_end_matches(split));
        text.push_str(" ... ");
        text.push_str(decode(&bytes[bytes.len() - CONTEXT..]).trim_start_matches(split));
    }
}
