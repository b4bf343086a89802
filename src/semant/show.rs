//! The result of escape analysis (section 6.2) as text.

use std::fmt::Write;

use super::Analysis;
use crate::source::{Position, Source, Span};

/// Each variable in the order of the source: where it is declared, and whether and why it escapes.
pub fn show_escapes(source: &Source, analysis: &Analysis) -> String {
    show_escapes_in(source, analysis, source.span())
}

/// The same, for the variables declared in a part of the source.
pub fn show_escapes_in(source: &Source, analysis: &Analysis, part: Span) -> String {
    let place = |span: Span| {
        let Position { line, column } = source.position(span.start);
        format!("{line}:{column}")
    };
    let mut variables: Vec<_> = analysis.variables().map(|(_, variable)| variable).collect();
    variables.retain(|variable| part.contains(variable.span.start));
    variables.sort_by_key(|variable| variable.span);
    let mut shown = String::new();
    for variable in variables {
        let owner = variable.owner.map_or("the program", |owner| analysis.function(owner).name);
        let verdict = match variable.escape {
            Some(used) => format!("escapes: a nested function uses it at {}", place(used)),
            None => "does not escape".to_owned(),
        };
        writeln!(shown, "{:<7} {} in {owner} {verdict}", place(variable.span), variable.name)
            .expect("a String takes any text");
    }
    shown
}
