//! Moves the frame of each function that is not recursive into static data.
//!
//! Such a function has one activation at most, so its variables need no static link to be found.
//! The program itself is one, and typical Tiger keeps nearly all its state there.

use crate::ir::{FuncId, Home, Name, Place, Width};
use crate::opt::Context;
use crate::opt::analysis::CallGraph;
use crate::support::Groups;
use crate::tac::{Address, ExitKind, FrameObject, Instr, Op, Operand, Program, Table};

pub fn run(program: &mut Program, _: &mut Context) {
    let graph = CallGraph::new(program);
    let Program { globals, functions } = program;
    let is_static: Table<FuncId, bool> =
        globals.signatures.keys().map(|id| !graph.is_recursive(id)).collect();
    // A link to a static frame is never followed, so it becomes nil, and soon a dead argument.
    let is_unlinked =
        |id: FuncId| globals.signatures[id].parent.is_some_and(|parent| is_static[parent]);
    let owner = |place: Place| {
        if let Home::Frame(id) = globals.places[place].home { Some(id) } else { None }
    };
    let is_dead_link = |place| {
        owner(place).is_some_and(|id| globals.signatures[id].link == place && is_unlinked(id))
    };
    let mut pointers = Vec::new();
    for function in functions.iter_mut() {
        let (id, mut has_statics) = (function.id, false);
        for data in function.blocks.values_mut() {
            data.instrs
                .retain(|instr| !matches!(instr.op, Op::Store(at, _) if is_dead_link(at.place)));
        }
        for instr in function.instrs_mut() {
            match &mut instr.op {
                Op::Load(address) if is_dead_link(address.place) => instr.op = Op::Copy(0.into()),
                Op::Load(address) | Op::Store(address, _) => {
                    if let Some(home) = owner(address.place).filter(|&home| is_static[home]) {
                        *address = Address::of_static(address.place);
                        has_statics |= home == id;
                        let is_local = home == id && id != FuncId::MAIN;
                        if is_local && globals.width(address.place) == Width::Pointer {
                            pointers.push((id, address.place));
                        }
                    }
                }
                _ => {}
            }
        }
        if is_static[id] {
            // An empty frame stays only to say whose activation the statics belong to.
            function.frames.clear();
            function.frames.extend(has_statics.then_some(FrameObject { owner: id, size: 0 }));
            function.operands_mut(|operand| {
                if let Operand::Name(Name::Frame(_)) = operand {
                    *operand = 0.into();
                }
            });
        }
    }
    pointers.sort_unstable();
    pointers.dedup();
    let pointers = Groups::new(functions.len(), pointers);
    for function in functions {
        for data in function.blocks.values_mut() {
            if let ExitKind::Return(_) = data.exit.kind {
                let forget = |&place| Instr::effect(Op::Forget(place), data.exit.span);
                data.instrs.extend(pointers[function.id].iter().map(forget));
            }
        }
    }
    for signature in globals.signatures.values_mut() {
        signature.parent = signature.parent.filter(|&parent| !is_static[parent]);
    }
}
