//! The stages in order, from source text to a target's assembly. Every command goes through here.
//!
//! ```text
//! check ─ translate ─ canonicalise ─ build SSA ─ optimise ─ leave SSA ─ x86-64 or MIPS
//!                                    └── skipped at -O0 ─┬───────────┘
//!                                                        └ LLVM IR
//! ```
//!
//! Nothing here touches a file or starts a tool: that is the driver's work.

mod options;
mod targets;

use bumpalo::Bump;

pub use options::{INSIDE, Level, Options, Target};
pub use targets::{MachineStage, assembly, for_mips, for_spim, machine_listings};

use crate::diagnostics::Diagnostics;
use crate::ir::Globals;
use crate::opt::{self, Remark};
use crate::semant::{self, Checked};
use crate::source::Source;
use crate::tac::{self, Form, Function, Program};
use crate::translate::{self, Fragment, Translation, Watcher};
use crate::tree::{Nodes, Stm};
use crate::{canon, parallel, ssa, stage};

/// The front end: chapters 2 to 5.
pub fn check<'a>(arena: &'a Bump, source: &'a Source) -> Result<Checked<'a>, Diagnostics> {
    let checked = stage::run("check", || semant::check(arena, source));
    stage::left("check", "lines", || source.line_of(source.text().len() as u32) as usize);
    checked
}

/// All between the front end and a target. The code comes out in the form that the target reads.
pub fn middle(checked: &Checked, options: &Options) -> (Program, Vec<Remark>) {
    let mut program = lower(checked, options);
    let remarks = refine(&mut program, options);
    (program, remarks)
}

/// From basic blocks to the form that the target reads.
pub fn refine(program: &mut Program, options: &Options) -> Vec<Remark> {
    let target_reads_ssa = options.target == Target::Llvm;
    if !options.optimises() && !target_reads_ssa {
        return Vec::new();
    }
    enter_ssa(program, options);
    let remarks = optimise(program, options, &());
    if !target_reads_ssa {
        leave_ssa(program, options);
    }
    remarks
}

/// Chapters 6 and 7.
pub fn translate<'t>(
    nodes: &'t Nodes<'t>,
    checked: &Checked,
    options: &Options,
    watcher: Option<&'t dyn Watcher>,
) -> Translation<'t> {
    let settings = options.for_translation();
    let translation = stage::run("translate", || {
        translate::translate(nodes, checked.ast, &checked.analysis, settings, watcher)
    });
    stage::left("translate", "functions", || translation.fragments.len());
    translation
}

/// Chapters 6 to 8: from a checked program to basic blocks of three-address code.
pub fn lower(checked: &Checked, options: &Options) -> Program {
    let nodes = Nodes::default();
    canonicalise(translate(&nodes, checked, options, None), options)
}

/// Chapter 8.
pub fn canonicalise(translation: Translation, options: &Options) -> Program {
    canonicalise_watched(translation, options, |_, _, _| ()).0
}

/// The same, with what `watch` makes of each function's canonical trees.
pub fn canonicalise_watched<R: Send>(
    Translation { globals, fragments }: Translation,
    options: &Options,
    watch: impl Fn(&Globals, &Fragment, &[Stm]) -> R + Sync,
) -> (Program, Vec<R>) {
    let size = fragments.iter().map(Fragment::size).sum();
    let results = stage::run("canonicalise", || {
        parallel::map(size, fragments, |fragment| {
            // Canonical trees last only until they are flattened, so the next function's reuse
            // their memory.
            let nodes = Nodes::default();
            let (name, mut fragment): (_, Fragment) =
                (&globals.signatures[fragment.id].label, fragment);
            let stms = stage::run_on("linearise", name, || {
                canon::linearise(&nodes, &globals, &mut fragment)
            });
            let seen = watch(&globals, &fragment, &stms);
            let flatten = || canon::basic_blocks(&globals, fragment, &stms);
            (stage::run_on("basic blocks", name, flatten), seen)
        })
    });
    let (functions, seen) = results.into_iter().unzip();
    let program = Program { globals, functions };
    finished("canonicalise", &program, Form::Plain, options);
    (program, seen)
}

/// Chapter 19.
pub fn enter_ssa(program: &mut Program, options: &Options) {
    rewrite("build SSA", program, ssa::construct);
    finished("build SSA", program, Form::Ssa, options);
}

/// Chapters 17 to 19. Does nothing at `-O0`.
pub fn optimise(
    program: &mut Program,
    options: &Options,
    watcher: &dyn opt::Watcher,
) -> Vec<Remark> {
    if !options.optimises() {
        return Vec::new();
    }
    let remarks =
        stage::run("optimise", || opt::optimise(program, &options.for_optimiser(), watcher));
    finished("optimise", program, Form::Ssa, options);
    remarks
}

pub fn leave_ssa(program: &mut Program, options: &Options) {
    rewrite("leave SSA", program, ssa::destruct);
    finished("leave SSA", program, Form::Plain, options);
}

/// Runs a stage that needs only one function at a time.
fn rewrite(name: &'static str, program: &mut Program, work: fn(&mut Function)) {
    let (size, signatures) = (program.size(), &program.globals.signatures);
    stage::run(name, || {
        parallel::map(size, &mut program.functions, |function| {
            stage::blame(name, &signatures[function.id].label, || work(function));
        })
    });
}

/// Records the size of what a stage left, and checks it if that was asked for.
fn finished(name: &'static str, program: &Program, form: Form, options: &Options) {
    stage::left(name, "instructions", || program.size());
    for function in program.functions.iter().filter(|_| options.verify) {
        if let Err(error) = tac::verify(&program.globals, function, form) {
            let label = &program.globals.signatures[function.id].label;
            stage::blame(name, label, || panic!("the verifier rejects the code: {error:#}"));
        }
    }
}
