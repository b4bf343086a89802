//! Pictures of the compiler at work: the explorer's page, and graphs for Graphviz.
//!
//! It runs the real pipeline with watchers attached, and writes down what they see as the plain
//! data of `model`. The script in `page/` lays that out and draws it. No stage knows of this module.

mod code;
pub mod dot;
mod frames;
mod machine;
mod model;
mod page;
mod passes;
mod rounds;
mod run;
mod source;
mod syntax;
mod tiles;
mod trees;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::model::{Build, Data, Function, Packed, Program};
use self::run::Run;
use crate::diagnostics::Diagnostics;
use crate::ir::Globals;
use crate::pipeline::{Level, Options, Target};
use crate::semant::Checked;
use crate::source::Source;

/// The largest interference graph that the page lays out.
const MOST_NODES: usize = 400;

/// The page for a program, with both processors at both levels. It opens at those of `options`.
pub fn page(source: &Source, checked: &Checked, options: &Options) -> String {
    let mips = if options.target == Target::MipsLinux { Target::MipsLinux } else { Target::Spim };
    let variants = [("x86-64", Target::X86_64), ("MIPS", mips)].map(|(name, target)| {
        [("-O0", Level::Book), ("-O2", Level::Optimised)]
            .map(|(flag, level)| (name, flag, Options { target, level, ..options.clone() }))
    });
    let variants = variants.as_flattened();
    let is_chosen =
        |other: &Options| (other.target, other.level) == (options.target, options.level);
    let build = |&(target, level, ref options): &(_, _, Options)| {
        let mut run = Run::new(checked, options);
        run.optimise();
        run.generate(source, MOST_NODES);
        let functions = run.recordings.values().map(Packed::new).collect();
        (Build { target, level, frames: Packed::new(&run.frames), functions }, run.program.globals)
    };
    let (builds, globals): (Vec<_>, Vec<_>) = variants.par_iter().map(build).unzip();
    let program = Program {
        tokens: source::tokens(source).expect("the program was accepted"),
        functions: functions(checked, &globals[0]),
        ..text_only(source)
    };
    let first = variants.iter().position(|(.., other)| is_chosen(other)).unwrap_or(0);
    page::assemble(&Data { program: Packed::new(&program), builds, first })
}

/// The page for a program with errors.
pub fn page_of_errors(source: &Source, errors: &Diagnostics) -> String {
    let program = Program { errors: source::errors(source, errors), ..text_only(source) };
    page::assemble(&Data { program: Packed::new(&program), builds: Vec::new(), first: 0 })
}

fn text_only(source: &Source) -> Program {
    Program { file: source.name().into(), lines: source::lines(source), ..Program::default() }
}

/// In the order of their ids, which puts each after the function around it.
fn functions(checked: &Checked, globals: &Globals) -> Vec<Function> {
    let trees = syntax::split(syntax::whole(checked.ast, Some(&checked.analysis)));
    let mut trees: FxHashMap<_, _> = trees.into_iter().map(|tree| (tree[0].span, tree)).collect();
    let functions = globals.signatures.values().map(|signature| Function {
        name: signature.label.clone(),
        span: signature.span,
        parent: signature.parent.map(|parent| parent.as_u32()),
        syntax: trees.remove(&Some(signature.span)).unwrap_or_default(),
    });
    functions.collect()
}
