//! Every pass, and the order in which they run.

use super::analysis::Effects;
use super::{Context, branches, calls, loops, memory, scalar};
use crate::ir::Globals;
use crate::tac::{Function, Program};

pub struct Pass {
    pub name: &'static str,
    pub about: &'static str,
    pub(super) action: Action,
}

/// Says whether it may have changed the function.
type OnFunction = fn(&mut Function, &Globals, &Context) -> bool;

#[derive(Clone, Copy)]
pub(super) enum Action {
    /// A local pass that runs only if another has changed the function since it last did.
    Tidy(OnFunction),
    /// Assumes nothing about the rest of the program.
    Local(OnFunction),
    /// Works on one function of a whole program.
    Function(OnFunction),
    Program(fn(&mut Program, &mut Context)),
}

macro_rules! passes {
    ($($row:ident = $name:literal, $kind:ident($run:expr), $about:literal;)*) => {
        $(const $row: &[Pass] = &[Pass { name: $name, about: $about, action: Action::$kind($run) }];)*
    };
}

passes! {
    STATICS = "statics", Program(memory::statics::run), "moves frames that exist once to static data";
    EFFECTS = "effects", Program(find_effects), "finds what each function reads and writes";
    THREAD = "thread", Local(branches::thread::run), "jumps past branches whose way is known";
    RECURSION = "recursion", Function(calls::recursion::run), "turns recursion into loops";
    PROVE = "prove", Program(scalar::prove::run), "removes checks and branches by ranges";
    PROVE_WITHIN = "prove", Local(scalar::prove::run_within), "";
    INLINE = "inline", Program(calls::inline::run), "inlines small functions and single calls";
    VARIABLES = "variables", Program(memory::variables::run), "keeps variables that no longer escape in temps";
    RECORDS = "records", Local(memory::records::run), "replaces a record that never escapes by its fields";
    ARGUMENTS = "arguments", Program(calls::arguments::run), "drops unused arguments and static links";
    ARRAYS = "arrays", Program(memory::arrays::run), "tells apart arrays of one type that never mix";
    UNFOLD = "unfold", Function(calls::unfold::into_itself), "inlines a recursive function into itself";
    BASE_CASES = "base-cases", Program(calls::unfold::base_cases), "tests a base case before the call";
    BYTES = "bytes", Program(memory::bytes::run), "stores arrays of small ints in bytes";
    ROTATE = "rotate", Local(loops::rotate::run), "moves a loop's test to its bottom";
    HOIST = "hoist", Function(loops::hoist::run), "moves invariant code out of loops";
    REGISTERS = "registers", Function(loops::registers::run), "keeps variables and fields in temps across loops";
    VERSION = "version", Function(loops::version::run), "checks once before a loop instead of on each trip";
    SWITCH = "switch", Local(branches::switch::run), "turns chains of tests into jump tables";
    CHAINS = "chains", Local(branches::chains::run), "gives an & or | of cheap tests one branch";
    SELECT = "select", Local(branches::select::run), "replaces short branches by conditional moves";
    REGROUP = "regroup", Local(loops::regroup::run), "brings the invariant terms of a sum together";
    UNROLL = "unroll", Local(loops::unroll::run), "writes out loops of a few known trips";
    STRETCH = "stretch", Local(loops::stretch::run), "does four trips of a tiny loop between tests";
    CLEAN = "clean", Local(branches::clean::run), "";
    CLEAN_LAST = "clean", Local(branches::clean::run_last), "";
    DEAD = "dead", Local(scalar::dead::run), "";
    EXPLAIN = "explain", Local(scalar::explain::run), "says which checks remain, for --remarks";
    COUNTER = "counter", Function(loops::counter::run), "simplifies loop counters and their addresses";
    DIVIDE = "divide", Local(scalar::divide::run), "divides by constants without a division";
    VECTORISE = "vectorise", Function(loops::vectorise::run), "runs counted loops eight trips at a time";
    TAIL = "tail", Local(calls::tail::run), "makes tail calls reuse the stack";
}

const TIDY: &[Pass] = &[
    Pass {
        name: "simplify",
        about: "folds constants, numbers values and forwards loads",
        action: Action::Tidy(scalar::simplify::run),
    },
    Pass {
        name: "dead",
        about: "deletes unused computations",
        action: Action::Tidy(scalar::dead::run),
    },
    Pass {
        name: "clean",
        about: "merges and skips blocks",
        action: Action::Tidy(branches::clean::run),
    },
];

#[rustfmt::skip]
pub(super) const PIPELINE: &[&[Pass]] = &[
    // Inlining measures functions, so first they shrink, and tail recursion stops being recursion.
    STATICS, EFFECTS, TIDY, THREAD, RECURSION, CLEAN, PROVE,
    INLINE, EFFECTS, TIDY,
    // Promoting a static link shows which frame it points to, which frees more variables.
    VARIABLES, TIDY, THREAD, RECURSION, CLEAN, ROTATE, TIDY, PROVE,
    VARIABLES, RECORDS, ARRAYS, EFFECTS, TIDY, ARGUMENTS,
    UNFOLD, TIDY, BASE_CASES, TIDY, THREAD, SWITCH, HOIST, REGISTERS, TIDY, PROVE, BYTES, CLEAN,
    // Nothing comes between these three: the last two use what the first knows about bounds.
    VERSION, CHAINS, SELECT,
    UNROLL, TIDY, REGISTERS, PROVE_WITHIN, CLEAN, EXPLAIN,
    // These hide what ranges rely on, so they follow the last proof.
    COUNTER, DIVIDE, REGROUP, HOIST, TIDY,
    VECTORISE, STRETCH, TIDY, DEAD, CLEAN_LAST, TAIL,
];

/// Each pass once, in the order of their first runs.
pub fn passes() -> Vec<&'static Pass> {
    let mut passes: Vec<&Pass> = Vec::new();
    for pass in PIPELINE.iter().flat_map(|row| *row) {
        if !passes.iter().any(|seen| seen.name == pass.name) {
            passes.push(pass);
        }
    }
    passes
}

/// For a pass that must see the result of its own work cleaned up.
pub(super) fn tidy(function: &mut Function, globals: &Globals, context: &Context) {
    for pass in TIDY.iter().filter(|pass| context.options.allow(pass)) {
        if let Action::Tidy(run) = pass.action {
            run(function, globals, context);
        }
    }
}

fn find_effects(program: &mut Program, context: &mut Context) {
    let graph = calls::inline::drop_unreachable(program);
    context.effects = Effects::new(program, &graph);
}
