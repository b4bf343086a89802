//! Records what each of the optimiser's passes does to each function.

use std::sync::Mutex;

use rustc_hash::FxHashMap;
use similar::{Algorithm, ChangeTag, DiffOp, capture_diff_slices};

use super::code;
use super::model::{Change, Code, Line, Pass};
use crate::ir::{FuncId, Globals};
use crate::opt;
use crate::tac::{Function, Table};

/// A diff can take quadratic time, so larger functions are shown without one.
const MOST_INSTRUCTIONS: usize = 4000;

/// In a larger program, a copy of each function for each pass would swamp the page.
const MOST_IN_PROGRAM: usize = 50_000;

pub struct Recorder {
    histories: Table<FuncId, Mutex<History>>,
    most_instructions: usize,
}

struct History {
    passes: Vec<Pass>,
    /// The code after the last of those.
    current: Code,
    /// The latest code, if it was too large to record.
    oversized: Option<Function>,
}

impl Recorder {
    /// Takes each function in SSA form, and the size of them all.
    pub fn new(functions: impl IntoIterator<Item = Code>, size: usize) -> Self {
        let history = |code: Code| {
            let (name, summary) = ("start", "is the function in SSA form, before any pass");
            let passes = vec![Pass { name, summary, code: code.clone() }];
            Mutex::new(History { passes, current: code, oversized: None })
        };
        let most_instructions = if size > MOST_IN_PROGRAM { 0 } else { MOST_INSTRUCTIONS };
        Self { histories: functions.into_iter().map(history).collect(), most_instructions }
    }

    /// Each function's passes.
    pub fn finish(self, globals: &Globals) -> impl Iterator<Item = Vec<Pass>> {
        self.histories.into_iter().map(|(_, history)| {
            let History { mut passes, oversized, .. } =
                history.into_inner().expect("a panic ends the run");
            let summary = "is what all the passes left: the code is too big to show after each";
            let last = oversized.map(|function| code::record(globals, &function));
            passes.extend(last.map(|code| Pass { name: "end", summary, code }));
            passes
        })
    }
}

impl opt::Watcher for Recorder {
    fn after(&self, pass: &'static opt::Pass, globals: &Globals, function: &Function) {
        let mut history = self.histories[function.id].lock().expect("a panic ends the run");
        let size = function.size().max(history.current.lines.len());
        if history.oversized.is_some() || size > self.most_instructions {
            history.oversized = Some(function.clone());
            return;
        }
        let code = code::record(globals, function);
        if code.lines.iter().map(text).ne(history.current.lines.iter().map(text)) {
            let lines = compare(&history.current.lines, &code.lines);
            let changed = Code { lines, blocks: code.blocks.clone() };
            history.passes.push(Pass { name: pass.name, summary: pass.about, code: changed });
            history.current = code;
        }
    }
}

fn text(line: &Line) -> &str {
    &line.text
}

/// The lines of both, marked. One block more or less renumbers all those after it, so blocks are
/// matched up first, and the old lines take the new numbers. A block that is gone gets a prime.
fn compare(old: &[Line], new: &[Line]) -> Vec<Line> {
    let anonymous = |lines: &[Line]| -> Vec<String> {
        lines.iter().map(|line| rename_blocks(&line.text, |_| "B".into())).collect()
    };
    let mut successors = FxHashMap::default();
    for op in capture_diff_slices(Algorithm::Patience, &anonymous(old), &anonymous(new)) {
        if let DiffOp::Equal { .. } = op {
            let pairs = op.old_range().zip(op.new_range()).map(|(a, b)| (&old[a], &new[b]));
            let labels = pairs.filter(|(line, _)| line.label);
            successors.extend(labels.map(|(a, b)| (label_name(a), label_name(b))));
        }
    }
    let rename = |name: &str| successors.get(name).map_or(format!("{name}′"), |&new| new.into());
    let old_texts: Vec<String> = old.iter().map(|line| rename_blocks(&line.text, rename)).collect();
    let new_texts: Vec<String> = new.iter().map(|line| line.text.clone()).collect();
    let ops = capture_diff_slices(Algorithm::Patience, &old_texts, &new_texts);
    let changes = ops.iter().flat_map(|op| op.iter_changes(&old_texts, &new_texts));
    let line = |change: similar::Change<String>| {
        let (line, mark) = match (change.tag(), change.old_index(), change.new_index()) {
            (ChangeTag::Insert, _, Some(at)) => (&new[at], Some(Change::Added)),
            (_, _, Some(at)) => (&new[at], None),
            (_, at, None) => (&old[at.expect("a line is on one side")], Some(Change::Removed)),
        };
        Line { text: change.value(), change: mark, ..line.clone() }
    };
    changes.map(line).collect()
}

fn label_name(line: &Line) -> &str {
    line.text.trim_end_matches(':')
}

/// Blocks are named only by labels, φ-functions and jumps.
fn rename_blocks(text: &str, rename: impl Fn(&str) -> String) -> String {
    if !["B", "goto ", "if ", "switch "].iter().any(|start| text.starts_with(start))
        && !text.contains('φ')
    {
        return text.into();
    }
    let is_separator = |character| " :(),[]".contains(character);
    let words = text.split_inclusive(is_separator).map(|piece| {
        let word = piece.trim_end_matches(is_separator);
        match word.strip_prefix('B').map(str::parse::<u32>) {
            Some(Ok(_)) => rename(word) + &piece[word.len()..],
            _ => piece.into(),
        }
    });
    words.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff(old: &str, new: &str) -> Vec<String> {
        let line =
            |text: &str| Line { text: text.into(), label: text.ends_with(':'), ..Line::default() };
        let [old, new] = [old, new].map(|code| code.split("; ").map(line).collect::<Vec<_>>());
        let changed = compare(&old, &new).into_iter().filter_map(|line| {
            Some(format!("{} {}", if line.change? == Change::Added { '+' } else { '-' }, line.text))
        });
        changed.collect()
    }

    #[test]
    fn renumbering_is_no_change() {
        let old =
            "B0:; t0 = 1; goto B1; B1:; t1 = 2; goto B2; B2:; t2 = φ(B1: t1, B2: t2); goto B2";
        let new = "B0:; t0 = 1; t1 = 2; goto B1; B1:; t2 = φ(B0: t1, B1: t2); goto B1";
        let expected =
            ["- goto B1′", "- B1′:", "- t2 = φ(B1′: t1, B1: t2)", "+ t2 = φ(B0: t1, B1: t2)"];
        assert_eq!(diff(old, new), expected);
    }

    #[test]
    fn a_new_destination_is_a_change() {
        let (old, new) = ("B0:; goto B1; B1:; f(); goto B1", "B0:; goto B1; B1:; f(); goto B0");
        assert_eq!(diff(old, new), ["- goto B1", "+ goto B0"]);
    }
}
