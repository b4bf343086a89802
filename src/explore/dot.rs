//! Writes trees and graphs in Graphviz's language: one picture, with a box around each function.

use super::model::{Code, Machine, NodeKind, Round, TreeNode};
use super::run::Run;
use super::{code, syntax};
use crate::ir::{FuncId, Globals};
use crate::pipeline::Options;
use crate::semant::Checked;
use crate::source::Source;
use crate::syntax::ast::Exp;
use crate::tac::Function;

/// The stages whose figures come from a recorded run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Syntax,
    Tree,
    Canonical,
    /// The graph of the allocator's first round.
    Interference,
    /// That of its last round, with each temp's register.
    Colouring,
}

/// What one function adds to a picture.
pub struct Figure(Contents);

enum Contents {
    Tree(Vec<TreeNode>),
    Flow(Code),
    /// With the name of each colour, if the nodes are to show theirs.
    Interference(Round, Option<Vec<&'static str>>),
}

/// The figure of each function that reaches a stage.
pub fn figures(
    subject: Subject,
    source: &Source,
    checked: &Checked,
    options: &Options,
) -> (Globals, Vec<(FuncId, Figure)>) {
    let mut run = Run::new(checked, options);
    let mut declarations = Vec::new().into_iter();
    match subject {
        Subject::Syntax => {
            declarations = super::functions(checked, &run.program.globals).into_iter()
        }
        Subject::Tree | Subject::Canonical => {}
        Subject::Interference | Subject::Colouring => {
            run.optimise();
            run.generate(source, usize::MAX);
        }
    }
    let figures = run.recordings.into_iter().filter_map(|(id, recording)| {
        let contents = match subject {
            Subject::Syntax => Contents::Tree(declarations.next()?.syntax),
            Subject::Tree => Contents::Tree(recording.tree),
            Subject::Canonical => Contents::Tree(recording.canonical),
            Subject::Interference => {
                Contents::Interference(recording.machine?.rounds.remove(0), None)
            }
            Subject::Colouring => {
                let Machine { mut rounds, registers, .. } = recording.machine?;
                Contents::Interference(rounds.pop()?, Some(registers))
            }
        };
        Some((id, Figure(contents)))
    });
    let figures = figures.collect();
    (run.program.globals, figures)
}

/// A whole picture around what [`Figure::write`] wrote.
pub fn picture(figures: &str) -> String {
    format!("digraph {{\n  node [shape=box, fontname=monospace];\n{figures}}}\n")
}

impl Figure {
    /// A program's abstract syntax, which need not be well typed.
    pub fn of_syntax(ast: &Exp) -> Self {
        Self(Contents::Tree(syntax::whole(ast, None)))
    }

    pub fn of_flow(globals: &Globals, function: &Function) -> Self {
        Self(Contents::Flow(code::record(globals, function)))
    }

    /// Appends a box with a title. Each figure of a picture needs a number of its own.
    pub fn cluster(&self, number: usize, title: &str) -> String {
        let mut statements = vec![format!("label=\"{}\"", escape(title))];
        let id = |node: usize| format!("n{number}_{node}");
        match &self.0 {
            Contents::Tree(nodes) => tree(nodes, id, &mut statements),
            Contents::Flow(code) => flow(code, id, &mut statements),
            Contents::Interference(round, registers) => {
                interference(round, registers.as_deref(), id, &mut statements);
            }
        }
        let body = statements.join(";\n    ");
        format!("  subgraph cluster_{number} {{\n    {body};\n  }}\n")
    }
}

fn tree(nodes: &[TreeNode], id: impl Fn(usize) -> String, out: &mut Vec<String>) {
    for (at, TreeNode { parent, name, detail, kind, tag, .. }) in nodes.iter().enumerate() {
        let tag = tag.as_ref().map_or(String::new(), |tag| format!("\\n{}", escape(tag)));
        let label = escape(format!("{name} {detail}").trim_end());
        let style = if *kind == NodeKind::Statement { "solid" } else { "rounded" };
        out.push(format!("{} [label=\"{label}{tag}\", style={style}, ordering=out]", id(at)));
        out.extend(parent.map(|parent| format!("{} -> {} [dir=none]", id(parent), id(at))));
    }
}

fn flow(Code { lines, blocks }: &Code, id: impl Fn(usize) -> String, out: &mut Vec<String>) {
    let bodies = lines.chunk_by(|_, next| !next.label);
    for (from, (block, lines)) in blocks.iter().zip(bodies).enumerate() {
        let label: String = lines.iter().map(|line| escape(&line.text) + "\\l").collect();
        let fill = if block.depth > 0 { ", style=filled, fillcolor=lavender" } else { "" };
        out.push(format!("{} [label=\"{label}\"{fill}]", id(from)));
        for (index, &to) in block.successors.iter().enumerate() {
            let label = if block.branches { ["true", "false"][index] } else { "" };
            let style = if to as usize <= from { "bold" } else { "solid" };
            out.push(format!(
                "{} -> {} [label=\"{label}\", style={style}]",
                id(from),
                id(to as usize)
            ));
        }
    }
}

fn interference(
    Round { nodes, graph, .. }: &Round,
    registers: Option<&[&str]>,
    id: impl Fn(usize) -> String,
    out: &mut Vec<String>,
) {
    for (at, node) in nodes.iter().enumerate() {
        let looks = match (registers, node.colour) {
            (None, _) => "\"".into(),
            (Some(_), None) => "\\nspilled\", color=red".into(),
            (Some(registers), Some(colour)) => {
                let (name, hue) = (registers[usize::from(colour)], f32::from(colour) * 0.382 % 1.0);
                format!("\\n{name}\", style=filled, fillcolor=\"{hue:.3} 0.3 1\"")
            }
        };
        out.push(format!("{} [shape=ellipse, label=\"{}{looks}]", id(at), escape(&node.name)));
    }
    let Some(graph) = graph else { return };
    for (pairs, style) in [(&graph.edges, "solid"), (&graph.moves, "dashed")] {
        let edge = |&(a, b)| format!("{} -> {} [dir=none, style={style}]", id(a), id(b));
        out.extend(pairs.iter().map(edge));
    }
}

/// Text for the inside of a quoted label, where `\` starts an escape and `&` an entity.
fn escape(text: &str) -> String {
    const LONGEST: usize = 200;
    let mut escaped = String::new();
    for character in text.chars().take(LONGEST) {
        match character {
            '"' | '\\' => escaped.extend(['\\', character]),
            '&' => escaped.push_str("&amp;"),
            _ if character.is_control() => escaped.push('?'),
            _ => escaped.push(character),
        }
    }
    escaped + if text.chars().nth(LONGEST).is_some() { "…" } else { "" }
}
