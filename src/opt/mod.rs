//! The optimiser (chapters 17 to 19). It takes a program in SSA form and leaves it so.
//!
//! `passes.rs` lists the passes in order, and this file runs that list. No pass changes what a
//! program prints, or which check fails first.

mod analysis;
mod branches;
mod calls;
mod loops;
mod memory;
mod passes;
mod scalar;

use std::sync::Mutex;

pub use passes::{Pass, passes};

use self::analysis::{Effects, Summary};
use self::passes::{Action, PIPELINE};
use crate::ir::Globals;
use crate::source::Span;
use crate::tac::{Form, Function, Program, verify};
use crate::{parallel, stage};

#[derive(Clone, Debug)]
pub struct Options {
    /// The names of the passes to skip.
    pub disabled: Vec<String>,
    /// Run the verifier after each pass.
    pub verify: bool,
    pub remarks: bool,
    /// False for an interactive entry, whose functions and variables later entries may use.
    pub whole_program: bool,
    /// Whether the target has vector instructions.
    pub vectors: bool,
    /// Keep the code from growing much, for a machine as small as SPIM.
    pub small_code: bool,
    /// No stack that the program may get holds more frames than this.
    pub deepest: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            disabled: Vec::new(),
            verify: false,
            remarks: false,
            whole_program: true,
            vectors: false,
            small_code: false,
            deepest: 1 << 27,
        }
    }
}

impl Options {
    fn allow(&self, pass: &Pass) -> bool {
        (self.whole_program || matches!(pass.action, Action::Tidy(_) | Action::Local(_)))
            && !self.disabled.iter().any(|name| name == pass.name)
    }
}

/// Something that the optimiser did, or could not do, to a piece of the source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remark {
    pub span: Span,
    pub message: String,
}

/// Sees each function after each pass that may have changed it. Any thread may call it.
pub trait Watcher: Sync {
    fn after(&self, pass: &'static Pass, globals: &Globals, function: &Function);
}

impl Watcher for () {
    fn after(&self, _: &'static Pass, _: &Globals, _: &Function) {}
}

/// What the passes share. Whole-program facts start out as "anything is possible".
struct Context<'a> {
    options: &'a Options,
    effects: Effects,
    summary: Summary,
    remarks: Mutex<Vec<Remark>>,
}

impl Context<'_> {
    fn remark(&self, span: Span, message: impl FnOnce() -> String) {
        if self.options.remarks {
            let remark = Remark { span, message: message() };
            self.remarks.lock().expect("a push does not panic").push(remark);
        }
    }
}

/// Returns the remarks, if they were asked for, in the order of the source.
pub fn optimise(program: &mut Program, options: &Options, watcher: &dyn Watcher) -> Vec<Remark> {
    let (effects, summary, remarks) = Default::default();
    let mut context = Context { options, effects, summary, remarks };
    let pipeline = PIPELINE.iter().flat_map(|row| *row).filter(|pass| options.allow(pass));
    let pipeline: Vec<&Pass> = pipeline.collect();
    let finished = |pass: &'static Pass, globals: &Globals, function: &Function| {
        if options.verify
            && let Err(error) = verify(globals, function, Form::Ssa)
        {
            let label = &globals.signatures[function.id].label;
            stage::run_on(pass.name, label, || panic!("the verifier rejects its work: {error:#}"));
        }
        watcher.after(pass, globals, function);
    };
    // A function goes through all the passes between two whole-program ones while it is in the cache.
    let is_whole = |pass: &Pass| matches!(pass.action, Action::Program(_));
    for group in pipeline.chunk_by(|a, b| !is_whole(a) && !is_whole(b)) {
        if let Action::Program(run) = group[0].action {
            stage::run_on(group[0].name, "the program", || run(program, &mut context));
            live(&program.functions).for_each(|f| finished(group[0], &program.globals, f));
        } else {
            let Program { globals, functions } = program;
            each_function(functions, |function| {
                run_group(group, function, globals, &context, &finished);
            });
        }
    }
    program.functions.retain(is_live);
    let mut remarks = context.remarks.into_inner().expect("a push does not panic");
    remarks.sort();
    remarks.dedup();
    remarks
}

fn run_group(
    group: &[&'static Pass],
    function: &mut Function,
    globals: &Globals,
    context: &Context,
    finished: &impl Fn(&'static Pass, &Globals, &Function),
) {
    let label = &globals.signatures[function.id].label;
    let mut tidying = false;
    for &pass in group {
        let run = match pass.action {
            Action::Tidy(run) => {
                tidying |= !std::mem::replace(&mut function.is_tidy, true);
                if !tidying {
                    continue;
                }
                run
            }
            Action::Local(run) | Action::Function(run) => {
                tidying = false;
                run
            }
            Action::Program(_) => unreachable!("a whole-program pass is a group of its own"),
        };
        if stage::run_on(pass.name, label, || run(function, globals, context)) {
            function.is_tidy &= tidying;
            finished(pass, globals, function);
        }
    }
}

/// A function that nothing calls loses its blocks, but keeps its position until the end, so that
/// a whole program's functions can be found by their ids.
fn is_live(function: &Function) -> bool {
    !function.blocks.is_empty()
}

fn live(functions: &[Function]) -> impl Iterator<Item = &Function> {
    functions.iter().filter(|function| is_live(function))
}

fn each_function(functions: &mut [Function], work: impl Fn(&mut Function) + Sync + Send) {
    let size = functions.iter().map(Function::size).sum();
    parallel::map(size, functions.iter_mut().filter(|function| is_live(function)), work);
}
