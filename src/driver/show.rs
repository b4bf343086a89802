//! `tigerc show`: runs the pipeline as far as one stage, and prints what that stage leaves.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::cli::Compile;
use super::failure::misuse;
use super::{front, output};
use crate::diagnostics::closest;
use crate::explore::dot::{self, Figure, Subject};
use crate::ir::{FuncId, Globals};
use crate::pipeline::{self, MachineStage, Options, Target};
use crate::semant::{self, Checked};
use crate::source::Source;
use crate::tac::{self, Program};
use crate::translate::Translation;
use crate::tree::{self, Nodes};
use crate::{canon, syntax};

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

pub fn command(
    Arguments { stage, file, function, format, compile }: &Arguments,
) -> Result<ExitCode> {
    let Compile { options, reporting } = compile;
    let request =
        Request { stage: *stage, function: function.as_deref(), format: *format, options };
    let (source, arena, nodes) = (compile.read(file)?, Bump::new(), Nodes::default());
    let reject = |errors| reporting.reject(&errors, &source);
    let checked = || reporting.check(&arena, &source);
    let recorded = |subject| request.figures(subject, &checked()?, &source);
    let drawn = *format == Format::Dot;
    let shown = match stage {
        Stage::Tokens
        | Stage::Escapes
        | Stage::Frames
        | Stage::Traces
        | Stage::Instructions
        | Stage::Liveness
            if drawn =>
        {
            return Err(misuse(
                "only ast, tree, canon, tac, ssa, opt, interference and colouring have a dot format",
            ));
        }
        Stage::Ast if drawn && function.is_none() => {
            let mut out = String::new();
            Figure::of_syntax(syntax::parse(&arena, &source).map_err(reject)?).write(
                0,
                source.name(),
                &mut out,
            );
            out
        }
        Stage::Ast if drawn => recorded(Subject::Syntax)?,
        Stage::Tree if drawn => recorded(Subject::Tree)?,
        Stage::Canon if drawn => recorded(Subject::Canonical)?,
        Stage::Interference if drawn && options.target != Target::Llvm => {
            recorded(Subject::Interference)?
        }
        Stage::Colouring if drawn && options.target != Target::Llvm => {
            recorded(Subject::Colouring)?
        }
        Stage::Tokens | Stage::Ast | Stage::Escapes if function.is_some() => {
            request.declarations(&checked()?, &source)?
        }
        Stage::Tokens => syntax::show_tokens(&source).map_err(reject)?,
        Stage::Ast => syntax::show_ast(syntax::parse(&arena, &source).map_err(reject)?),
        Stage::Escapes => semant::show_escapes(&source, &checked()?.analysis),
        _ => {
            let translation = pipeline::translate(&nodes, &checked()?, options, None);
            request.translated(&nodes, translation, &source)?
        }
    };
    output::print(if drawn { dot::picture(&shown) } else { shown })
}

/// A stage to print, for one function or for all.
pub struct Request<'a> {
    pub stage: Stage,
    pub function: Option<&'a str>,
    pub format: Format,
    pub options: &'a Options,
}

impl Request<'_> {
    /// Any stage after the front end.
    pub fn translated<'t>(
        &self,
        nodes: &'t Nodes<'t>,
        translation: Translation<'t>,
        source: &Source,
    ) -> Result<String> {
        let Self { stage, options, .. } = *self;
        if let Stage::Frames | Stage::Tree | Stage::Canon = stage {
            return self.trees(nodes, translation);
        }
        let mut program = pipeline::canonicalise(nodes, translation, options, |_, _, _| ());
        match stage {
            Stage::Tac => {}
            Stage::Ssa => pipeline::enter_ssa(&mut program, options),
            Stage::Opt => {
                pipeline::enter_ssa(&mut program, options);
                front::print_remarks(&pipeline::optimise(&mut program, options, &()), source);
            }
            _ => front::print_remarks(&pipeline::refine(&mut program, options), source),
        }
        match stage {
            Stage::Instructions => self.machine(&program, MachineStage::Instructions, source),
            Stage::Liveness => self.machine(&program, MachineStage::Liveness, source),
            Stage::Interference => self.machine(&program, MachineStage::Interference, source),
            Stage::Colouring => self.machine(&program, MachineStage::Colouring, source),
            _ => self.blocks(&program),
        }
    }

    fn figures(&self, subject: Subject, checked: &Checked, source: &Source) -> Result<String> {
        let (globals, figures) = dot::figures(subject, source, checked, self.options);
        self.each_function(&globals, figures.iter().map(|&(id, _)| id), |position, out| {
            let (id, figure) = &figures[position];
            figure.write(position, &globals.signatures[*id].label, out);
            Ok(())
        })
    }

    /// A stage of the front end, for the chosen functions and those nested in them.
    fn declarations(&self, checked: &Checked, source: &Source) -> Result<String> {
        let nodes = Nodes::default();
        let Translation { globals, .. } = pipeline::translate(&nodes, checked, self.options, None);
        let decs = checked.analysis.functions().filter_map(|(_, function)| function.dec);
        let decs: FxHashMap<_, _> = decs.map(|dec| (dec.span, dec)).collect();
        let spans: Vec<_> = globals.signatures.values().map(|signature| signature.span).collect();
        self.each_function(&globals, globals.signatures.keys(), |position, out| {
            let span = spans[position];
            *out += &match (self.stage, decs.get(&span)) {
                (Stage::Tokens, _) => syntax::show_tokens_in(source, span).unwrap_or_default(),
                (Stage::Ast, Some(dec)) => syntax::show_function(dec),
                (Stage::Ast, None) => syntax::show_ast(checked.ast),
                _ => semant::show_escapes_in(source, &checked.analysis, span),
            };
            Ok(())
        })
    }

    fn trees<'t>(&self, nodes: &'t Nodes<'t>, translation: Translation<'t>) -> Result<String> {
        let Translation { globals, mut fragments } = translation;
        let ids: Vec<FuncId> = fragments.iter().map(|fragment| fragment.id).collect();
        self.each_function(&globals, ids, |position, out| {
            let fragment = &mut fragments[position];
            writeln!(out, "function {}", globals.signatures[fragment.id].label)?;
            let stms = match self.stage {
                Stage::Tree => vec![fragment.body],
                Stage::Canon => canon::linearise(nodes, &globals, fragment),
                _ => {
                    fragment.frame.show(&globals, &fragment.temps, out);
                    Vec::new()
                }
            };
            let printer = tree::Printer { globals: &globals, temps: &fragment.temps };
            stms.iter().for_each(|stm| printer.print(stm, out));
            Ok(())
        })
    }

    fn blocks(&self, Program { globals, functions }: &Program) -> Result<String> {
        self.each_function(
            globals,
            functions.iter().map(|function| function.id),
            |position, out| {
                let function = &functions[position];
                let printer = tac::Printer { globals, function };
                if self.format == Format::Dot {
                    let label = &globals.signatures[function.id].label;
                    Figure::of_flow(globals, function).write(position, label, out);
                } else if self.stage == Stage::Traces {
                    let loops = tac::Loops::new(function, &function.predecessors());
                    printer.print(tac::schedule_traces(function, &loops), out);
                } else {
                    printer.print(function.blocks.keys(), out);
                }
                Ok(())
            },
        )
    }

    fn machine(&self, program: &Program, stage: MachineStage, source: &Source) -> Result<String> {
        if self.options.target == Target::Llvm {
            return Err(misuse("LLVM has its own back end; `-S --target llvm` prints its input"));
        }
        let ids = program.functions.iter().map(|function| function.id);
        self.each_function(&program.globals, ids, |position, out| {
            *out += &pipeline::machine_listing(program, position, stage, source, self.options)?;
            Ok(())
        })
    }

    /// Joins the listings of the chosen functions. `show` is given a position in `ids`.
    fn each_function(
        &self,
        globals: &Globals,
        ids: impl IntoIterator<Item = FuncId>,
        mut show: impl FnMut(usize, &mut String) -> Result<()>,
    ) -> Result<String> {
        let (mut out, mut found) = (String::new(), false);
        for (position, id) in ids.into_iter().enumerate() {
            if self.chooses(&globals.signatures[id].label) {
                out.extend(std::mem::replace(&mut found, true).then_some('\n'));
                show(position, &mut out)?;
            }
        }
        if let Some(name) = self.function.filter(|_| !found) {
            let mut labels = globals.signatures.values().map(|signature| signature.label.as_str());
            if labels.clone().any(|label| self.chooses(label)) {
                bail!("the optimiser inlined or dropped `{name}`; -O0 keeps every function");
            }
            let guess =
                closest(name, &mut labels).map(|guess| format!("; did you mean `{guess}`?"));
            bail!("there is no function `{name}`{}", guess.unwrap_or_default());
        }
        Ok(out)
    }

    /// The second function named `f` has the label `f.2`. Either name chooses it.
    fn chooses(&self, label: &str) -> bool {
        self.function.is_none_or(|name| label == name || label.split('.').next() == Some(name))
    }
}
