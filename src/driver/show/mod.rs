//! `tigerc show`: runs the pipeline as far as one stage, and prints what that stage leaves.

mod request;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bumpalo::Bump;

pub use request::Request;

use super::cli::Compile;
use super::failure::misuse;
use super::output;
use crate::explore::dot::{self, Figure, Subject};
use crate::pipeline::{self, Target};
use crate::tree::Nodes;
use crate::{semant, syntax};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to print
    stage: Stage,
    /// The program, or - for standard input
    file: PathBuf,
    /// Only the functions of this name; the program's own body is tiger_main
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    compile: Compile,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A listing
    #[default]
    Text,
    /// A tree or a graph for Graphviz, as in `| dot -Tsvg`
    Dot,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Stage {
    /// What the lexer finds (chapter 2)
    Tokens,
    /// The abstract syntax tree (chapter 4)
    Ast,
    /// Which variables escape, and why (chapter 6)
    Escapes,
    /// Where each formal and local lives (chapter 6)
    Frames,
    /// IR trees (chapter 7)
    #[value(alias = "ir")]
    Tree,
    /// Canonical trees, without SEQ or ESEQ (chapter 8)
    Canon,
    /// Basic blocks of three-address code (chapters 8 and 17)
    Tac,
    /// Static single-assignment form (chapter 19)
    Ssa,
    /// What the optimiser leaves (chapters 17 to 19)
    Opt,
    /// The blocks in the order that the back end lays them out (chapter 8)
    Traces,
    /// What maximal munch selects (chapter 9)
    Instructions,
    /// The temps that are live at each instruction (chapter 10)
    Liveness,
    /// The interference graph (chapter 10)
    Interference,
    /// The register or stack slot of each temp (chapter 11)
    #[value(alias = "coloring")]
    Colouring,
}

pub fn command(arguments: &Arguments) -> Result<ExitCode> {
    arguments.validate()?;
    let Arguments { stage, format, ref file, ref function, ref compile } = *arguments;
    let Compile { options, reporting } = compile;
    let (source, arena, nodes) = (&compile.read(file)?, Bump::new(), Nodes::default());
    let request = Request { stage, function: function.as_deref(), format, options, source };
    let reject = |errors| reporting.reject(&errors, source);
    let parsed = || syntax::parse(&arena, source).map_err(reject);
    let checked = || reporting.check(&arena, source);
    let drawn = |subject| request.figures(subject, &checked()?);
    let shown = match (stage, format, function) {
        (Stage::Tokens, _, None) => syntax::show_tokens(source).map_err(reject)?,
        (Stage::Ast, Format::Text, None) => syntax::show_ast(parsed()?),
        (Stage::Ast, Format::Dot, None) => Figure::of_syntax(parsed()?).cluster(0, source.name()),
        (Stage::Escapes, _, None) => semant::show_escapes(source, &checked()?.analysis),
        (Stage::Ast, Format::Dot, _) => drawn(Subject::Syntax)?,
        (Stage::Tree, Format::Dot, _) => drawn(Subject::Tree)?,
        (Stage::Canon, Format::Dot, _) => drawn(Subject::Canonical)?,
        (Stage::Interference, Format::Dot, _) => drawn(Subject::Interference)?,
        (Stage::Colouring, Format::Dot, _) => drawn(Subject::Colouring)?,
        (Stage::Tokens | Stage::Ast | Stage::Escapes, ..) => request.declarations(&checked()?)?,
        _ => request.translated(pipeline::translate(&nodes, &checked()?, options, None))?,
    };
    output::print(if format == Format::Dot { dot::picture(&shown) } else { shown })
}

impl Arguments {
    fn validate(&self) -> Result<()> {
        use Stage::*;
        let is_list =
            matches!(self.stage, Tokens | Escapes | Frames | Traces | Instructions | Liveness);
        if self.format == Format::Dot && is_list {
            let stages = "ast, tree, canon, tac, ssa, opt, interference and colouring";
            return Err(misuse(format!("only {stages} have a dot format")));
        }
        let is_late = matches!(self.stage, Instructions | Liveness | Interference | Colouring);
        if self.compile.options.target == Target::Llvm && is_late {
            return Err(misuse("LLVM has its own back end; `-S --target llvm` prints its input"));
        }
        Ok(())
    }
}
