//! Register allocation by graph colouring (chapters 10 and 11), for any target.
//!
//! Each round finds what is live, builds the interference graph and colours it. Temps that get no
//! colour are rewritten to live in memory, and the next round starts on the new code.
//!
//! The book's algorithm is `liveness`, `graph`, `adjacency`, `colour` and `spill`. For faster code,
//! `split`, `runs` and `early` cut live ranges into pieces. For faster compiles of large functions,
//! `merge`, `intervals`, `pressure`, `compact` and `patch` take short cuts.
//!
//! Leaves: machine registers and slots in place of temps, and no copy from a place to itself.

mod adjacency;
pub mod backtracking;
mod check;
mod colour;
mod compact;
mod early;
pub mod exact;
mod graph;
mod intervals;
mod liveness;
mod merge;
mod patch;
mod pressure;
mod runs;
pub mod show;
mod spill;
mod split;

pub use check::check;
pub use colour::{Step, colour};
pub use graph::{Graph, Move, Node};
pub use liveness::{LiveSet, Liveness};

use crate::codegen::{
    FEWEST_REGISTERS, Function, Instruction, Line, Location, Options, Reg, RegSet, Registers,
};
use crate::ir::{Kind, Temp};
use crate::tac::Table;
use spill::Spiller;

/// From this many instructions on, a function takes the short cuts that cost no speed in its code.
/// A smaller one shows every step of the book's algorithm.
const LARGE: usize = 120;

/// From this many on, it also takes those that cost a little, and has about two rounds at most.
const HUGE: usize = 10_000;

/// The register of each temp in a graph. A temp with none is spilled.
pub type Colouring = Table<Temp, Option<Reg>>;

/// The registers to colour with, and how hard to try.
#[derive(Clone, Copy, Debug)]
pub struct Palette {
    pub registers: Registers,
    general: RegSet,
    vector: RegSet,
    /// Whether fast code is worth more rounds: live ranges are split around loops and early returns.
    thorough: bool,
}

impl Palette {
    /// With a limit on general registers, about a third of those kept are callee-saved.
    pub fn new(registers: Registers, options: &Options) -> Self {
        let all = registers.general.iter().copied();
        let limit = options.registers.unwrap_or(usize::MAX).max(FEWEST_REGISTERS);
        let saved = all.clone().filter(|&reg| registers.callee_saved.contains(reg));
        let mut general: RegSet = saved.take(limit / 3).collect();
        for reg in all {
            if general.len() < limit {
                general |= reg.into();
            }
        }
        Self {
            registers,
            general,
            vector: registers.vector.iter().copied().collect(),
            thorough: options.optimise,
        }
    }

    pub fn class(&self, kind: Kind) -> RegSet {
        if kind == Kind::Vector { self.vector } else { self.general }
    }

    /// Whether an instruction may overwrite every general register that is not callee-saved.
    pub fn is_call<I>(&self, line: &Line<I>) -> bool {
        (self.general - self.registers.callee_saved - line.machine().defs).is_empty()
    }

    /// The member of a set that is cheapest to use.
    pub fn best(&self, free: RegSet) -> Option<Reg> {
        let Registers { general, vector, .. } = self.registers;
        general.iter().chain(vector).copied().find(|&reg| free.contains(reg))
    }
}

pub fn allocate<I: Instruction>(function: &mut Function<I>, palette: &Palette) {
    allocate_with(function, palette, |_, graph| colour(graph, palette, |_| {}));
}

/// Where very many temps are live at once, spills most of them before anything lists them in pairs.
fn spill_crowd<I: Instruction>(function: &mut Function<I>, spiller: &mut Spiller) -> usize {
    let crowd = intervals::crowd(function);
    if !crowd.is_empty() {
        spiller.spill_everywhere(function, &crowd);
    }
    crowd.len()
}

/// Allocates with any way of colouring a graph, which is called once for each round.
pub fn allocate_with<I: Instruction>(
    function: &mut Function<I>,
    palette: &Palette,
    mut colour: impl FnMut(&Function<I>, &Graph) -> Colouring,
) {
    let size: usize = function.blocks.values().map(|data| data.lines.len()).sum();
    if size >= LARGE {
        merge::merge_local_copies(function, palette);
    }
    let mut spiller = Spiller::default();
    // First, because liveness itself is quadratic until the crowd has gone.
    spill_crowd(function, &mut spiller);
    let mut early = if palette.thorough { early::separate(function, palette) } else { Vec::new() };
    let mut liveness = Liveness::new(function);
    if size >= HUGE
        && let Some((excess, graph)) = pressure::excess(function, &liveness, palette)
    {
        spiller.spill(function, &excess, &graph, &liveness, palette, palette.thorough);
        drop((graph, liveness));
        let numbers = compact::compact(function);
        early = early.into_iter().filter_map(|temp| numbers[temp]).collect();
        spiller.renumber(&numbers);
        liveness = Liveness::new(function);
    }
    let mut rounds = 0;
    let colouring = loop {
        let mut graph = Graph::new(function, &liveness, palette, spiller.pinned());
        for &temp in &early {
            graph.nodes[temp].allowed = graph.nodes[temp].allowed - palette.registers.callee_saved;
        }
        let colouring = colour(function, &graph);
        let spilled: Vec<Temp> = graph.temps().filter(|&temp| colouring[temp].is_none()).collect();
        if spilled.is_empty() {
            break colouring;
        }
        let progress = spilled.iter().any(|&temp| !graph.nodes[temp].pinned);
        assert!(progress, "one instruction needs more registers than there are");
        rounds += 1;
        let hurried = !palette.thorough || size >= HUGE && rounds >= 2;
        let split_loops = spiller.spill(function, &spilled, &graph, &liveness, palette, !hurried);
        drop(graph);
        if size >= LARGE
            && !split_loops
            && let Some(colouring) = patch::patch(function, &liveness, palette, colouring, hurried)
        {
            break colouring;
        }
        liveness = Liveness::new(function);
    };
    let shared = intervals::share_slots(function);
    let place = |reg: Reg| match reg.location() {
        Location::Machine(_) => reg,
        Location::Temp(temp) => colouring[temp].expect("the last round spills nothing"),
        Location::Slot(slot) => shared[slot].into(),
    };
    for block in function.blocks.values_mut() {
        block.lines.retain_mut(|line| {
            if line.instr().as_copy().is_some_and(|(dst, src)| place(dst) == place(src)) {
                return false;
            }
            if !line.temps().is_empty() || line.has_slot() {
                line.rename(place);
            }
            true
        });
    }
}
