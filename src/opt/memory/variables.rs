//! Turns a variable that no longer escapes into a temp, and drops stores to one that nothing reads.
//!
//! Once its nested functions have been inlined, all of a variable's uses are in code that holds its
//! frame, and each is for that code's own activation.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{FuncId, Globals, Home, Name, Place, Temp, TempInfo};
use crate::opt::{Context, each_function};
use crate::ssa;
use crate::tac::{Address, Function, Instr, Op, Operand, Program, Table};

#[derive(Clone, Copy, Default)]
struct Uses {
    is_read: bool,
    escapes: bool,
}

pub fn run(program: &mut Program, _: &mut Context) {
    let Program { globals, functions } = program;
    let mut uses: Table<Place, Uses> = vec![Uses::default(); globals.places.len()].into();
    for function in functions.iter() {
        let held: FxHashSet<FuncId> = function.frames.values().map(|frame| frame.owner).collect();
        for instr in function.instrs() {
            let Some(Address { base, place, .. }) = instr.op.address() else { continue };
            uses[place].is_read |= matches!(instr.op, Op::Load(_));
            uses[place].escapes |= match (base, globals.places[place].home) {
                (Operand::Name(Name::Frame(_)), _) => false,
                (Operand::Name(Name::Static(_)), Home::Frame(owner)) => !held.contains(&owner),
                _ => true,
            };
        }
    }
    each_function(functions, |function| {
        let is_variable = |place: Place| matches!(globals.places[place].home, Home::Frame(_));
        let is_unused = |place| is_variable(place) && !uses[place].is_read;
        for data in function.blocks.values_mut() {
            let before = data.instrs.len();
            data.instrs.retain(|instr| match instr.op {
                Op::Store(address, _) => !is_unused(address.place),
                Op::Forget(place) => uses[place].is_read && uses[place].escapes,
                _ => true,
            });
            function.is_tidy &= data.instrs.len() == before;
        }
        function.is_tidy &= !promote(function, globals, |address| {
            is_variable(address.place) && !uses[address.place].escapes
        });
    });
}

/// Gives each chosen address a temp instead of memory. Each must be stored to before it is loaded.
pub(super) fn promote(
    function: &mut Function,
    globals: &Globals,
    chosen: impl Fn(Address) -> bool,
) -> bool {
    let mut temps: FxHashMap<Address, Temp> = FxHashMap::default();
    for instr in function.blocks.values_mut().flat_map(|data| &mut data.instrs) {
        let Some(address) = instr.op.address().filter(|&address| chosen(address)) else { continue };
        let info =
            TempInfo { kind: globals.width(address.place).kind(), variable: address.place.into() };
        redirect(instr, *temps.entry(address).or_insert_with(|| function.temps.push(info)));
    }
    if !temps.is_empty() {
        ssa::construct(function);
    }
    !temps.is_empty()
}

/// Makes a load or a store use a temp.
pub(in crate::opt) fn redirect(instr: &mut Instr, temp: Temp) {
    match instr.op {
        Op::Store(_, value) => *instr = Instr::new(temp, Op::Copy(value), instr.span),
        _ => instr.op = Op::Copy(temp.into()),
    }
}
