//! What the page is told. `page/model.d.ts` declares the same shapes for its script.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Serialize, Serializer};

use crate::source::Span;

/// A record as compressed JSON in base64. The page unpacks only those that it shows, and no byte
/// of the user's text stands in the HTML.
#[derive(Serialize)]
pub struct Packed(String);

impl Packed {
    pub fn new(record: &impl Serialize) -> Self {
        let json = serde_json::to_vec(record).expect("every key is a string");
        Self(BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&json, 3)))
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.start, self.end).serialize(serializer)
    }
}

/// A span, unless it is the empty one of code that comes from no part of the source.
pub fn known(span: Span) -> Option<Span> {
    (span.start < span.end).then_some(span)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Serialize)]
pub struct Data {
    /// A [`Program`].
    pub program: Packed,
    /// Empty if the program has errors.
    pub builds: Vec<Build>,
    /// The build to show first.
    pub first: usize,
}

/// What is the same for every target and level.
#[derive(Default, Serialize)]
pub struct Program {
    pub file: String,
    pub lines: Vec<SourceLine>,
    pub errors: Vec<Line>,
    pub tokens: Vec<Line>,
    pub functions: Vec<Function>,
}

#[derive(Serialize)]
pub struct SourceLine {
    pub start: u32,
    pub pieces: Vec<Piece>,
}

#[derive(Serialize)]
pub struct Piece {
    pub text: String,
    pub kind: PieceKind,
    pub span: Span,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PieceKind {
    Space,
    Comment,
    Keyword,
    Word,
    Number,
    String,
    Sign,
}

#[derive(Serialize)]
pub struct Function {
    pub name: String,
    pub span: Span,
    #[serde(skip_serializing_if = "is_default")]
    pub parent: Option<u32>,
    pub syntax: Vec<TreeNode>,
}

/// One run of the pipeline.
#[derive(Serialize)]
pub struct Build {
    pub target: &'static str,
    pub level: &'static str,
    /// A [`Frame`] for each function.
    pub frames: Packed,
    /// Each function's [`Recording`].
    pub functions: Vec<Packed>,
}

#[derive(Serialize)]
pub struct Frame {
    pub size: i32,
    pub variables: Vec<Variable>,
}

/// A variable, or the static link, which has no declaration.
#[derive(Default, Serialize)]
pub struct Variable {
    pub name: String,
    pub r#type: String,
    #[serde(skip_serializing_if = "is_default")]
    pub declared: Option<Span>,
    /// The use that makes it escape.
    #[serde(skip_serializing_if = "is_default")]
    pub escape: Option<Span>,
    #[serde(skip_serializing_if = "is_default")]
    pub offset: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub temp: Option<String>,
}

/// What one run made of one function.
#[derive(Default, Serialize)]
pub struct Recording {
    pub tree: Vec<TreeNode>,
    pub canonical: Vec<TreeNode>,
    pub blocks: Code,
    pub ssa: Code,
    /// Empty at `-O0`.
    pub passes: Vec<Pass>,
    /// None if the optimiser dropped the function.
    pub machine: Option<Machine>,
    /// After the optimiser, the function that has most of its code.
    pub host: Option<u32>,
}

/// Trees are flat lists in preorder, so that their depth costs no stack.
#[derive(Clone, Default, Serialize)]
pub struct TreeNode {
    #[serde(skip_serializing_if = "is_default")]
    pub parent: Option<usize>,
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub detail: String,
    pub kind: NodeKind,
    /// Its children are a list of any length.
    #[serde(skip_serializing_if = "is_default")]
    pub list: bool,
    /// A type, or Ex, Nx or Cx.
    #[serde(skip_serializing_if = "is_default")]
    pub tag: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub span: Option<Span>,
    /// The declaration of the variable that it names.
    #[serde(skip_serializing_if = "is_default")]
    pub declared: Option<Span>,
    /// The temp that it names.
    #[serde(skip_serializing_if = "is_default")]
    pub values: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub defines: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tile: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum NodeKind {
    #[default]
    Expression,
    Statement,
    Declaration,
    Leaf,
}

/// A line of a listing.
#[derive(Clone, Default, Serialize)]
pub struct Line {
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub span: Option<Span>,
    /// It starts a block.
    #[serde(skip_serializing_if = "is_default")]
    pub label: bool,
    /// The temps that it mentions, and the one that it assigns.
    #[serde(skip_serializing_if = "is_default")]
    pub values: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub defines: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub change: Option<Change>,
    #[serde(skip_serializing_if = "is_default")]
    pub tile: Option<usize>,
}

impl Line {
    pub fn new(text: String, span: Span) -> Self {
        Self { text, span: known(span), ..Self::default() }
    }

    pub fn label(name: impl std::fmt::Display) -> Self {
        Self { text: format!("{name}:"), label: true, ..Self::default() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    Removed,
}

/// Three-address code. Each block's lines follow its label.
#[derive(Clone, Default, Serialize)]
pub struct Code {
    pub lines: Vec<Line>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Serialize)]
pub struct Block {
    pub successors: Vec<u32>,
    /// Its successors are those for true and for false.
    pub branches: bool,
    /// The header of the innermost loop around it, and that loop's depth.
    #[serde(skip_serializing_if = "is_default")]
    pub header: Option<u32>,
    pub depth: u32,
    /// For a header, that of the next loop out.
    #[serde(skip_serializing_if = "is_default")]
    pub outer: Option<u32>,
    pub cold: bool,
}

/// A pass that changed a function.
#[derive(Serialize)]
pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    pub code: Code,
}

#[derive(Default, Serialize)]
pub struct Machine {
    pub traces: Vec<Line>,
    pub tiles: Vec<Tiling>,
    /// The registers to colour with. A colour is a position in this list.
    pub registers: Vec<&'static str>,
    pub rounds: Vec<Round>,
    /// The register of each temp that was not spilled.
    pub homes: BTreeMap<String, Option<&'static str>>,
    pub assembly: Vec<Line>,
}

/// A tree, and the instructions of the tiles that cover it.
#[derive(Default, Serialize)]
pub struct Tiling {
    pub nodes: Vec<TreeNode>,
    pub lines: Vec<Line>,
}

/// One round of the register allocator. Temps are known by their positions in `nodes`.
#[derive(Serialize)]
pub struct Round {
    pub lines: Vec<Line>,
    /// What is live after each line.
    pub live: Vec<Vec<usize>>,
    pub nodes: Vec<GraphNode>,
    /// None if it is too big to draw.
    pub graph: Option<Graph>,
    /// How the heuristic compares with the search.
    pub report: String,
}

#[derive(Serialize)]
pub struct GraphNode {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub span: Option<Span>,
    pub allowed: Vec<u8>,
    /// The machine registers that moves join it to.
    pub preferred: Vec<u8>,
    pub cost: f32,
    pub colour: Option<u8>,
}

#[derive(Serialize)]
pub struct Graph {
    pub edges: Vec<(usize, usize)>,
    pub moves: Vec<(usize, usize)>,
    pub steps: Vec<Step>,
    pub searches: Vec<Search>,
}

/// What was done to a node, and with which other node or which colour.
pub type Step = (Action, usize, Option<usize>);

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Simplify,
    Coalesce,
    /// Coalescing with a machine register.
    Precolour,
    Freeze,
    Spill,
    Select,
    Aside,
    Try,
    Dead,
    Undo,
    Finish,
}

/// A search for a colouring with at most `limit` registers.
#[derive(Serialize)]
pub struct Search {
    pub limit: u32,
    pub outcome: &'static str,
    pub steps: Vec<Step>,
    /// How many more steps there were.
    pub omitted: usize,
}
