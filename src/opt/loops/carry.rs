//! Hands a stored element to the next trip in a temp, when that trip loads it straight back.
//!
//! In `a[i] := f(a[i - 1])`, as in most dynamic programming, each trip otherwise waits on memory.

use super::shape::{Nest, Shape};
use crate::ir::{BinOp, Globals, Home, Kind};
use crate::opt::Context;
use crate::opt::analysis::Definitions;
use crate::tac::{Address, Function, Instr, Op, Operand};

const MOST_INSTRS: usize = 100;

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    let Some(nest) = Nest::prepare(function) else { return false };
    let definitions = Definitions::new(function);
    let mut changed = false;
    for &shape in &nest.shapes {
        if nest.height(shape) > 0 || nest.size(function, shape) > MOST_INSTRS {
            continue;
        }
        // The first trip's load moves before the loop, so no check or store may come before it.
        let instrs = &function.blocks[shape.header].instrs;
        let unchecked = instrs
            .iter()
            .take_while(|instr| !matches!(instr.op, Op::Check(..) | Op::Call(..) | Op::Store(..)))
            .count();
        for position in 0..unchecked {
            let Op::Load(address) = function.blocks[shape.header].instrs[position].op else {
                continue;
            };
            if globals.places[address.place].home == Home::Element
                && let Some(found) =
                    supplier(function, (&nest, shape), address, &definitions, globals, context)
            {
                carry(function, shape, position, address, found);
                changed = true;
            }
        }
    }
    changed
}

struct Supplier {
    value: Operand,
    /// The load's index on the first trip, as a sum.
    first_index: (Operand, i32),
}

/// The store that writes on every trip what the next one loads. Every other store to the place must be
/// to a known neighbour of that element.
fn supplier(
    function: &Function,
    (nest, shape): (&Nest, Shape),
    load: Address,
    definitions: &Definitions,
    globals: &Globals,
    context: &Context,
) -> Option<Supplier> {
    let (counter, loaded) = definitions.linear(function, load.index);
    let phi = function.blocks[shape.header].phis.iter().position(|&phi| counter == phi.into())?;
    let (base, step) = definitions.linear(function, function.edge(shape.back).args[phi]);
    let is_outside = !nest.flow.loops.contains(shape.id, definitions.block(load.base));
    (base == counter && step != 0 && is_outside).then_some(())?;
    let mut value = None;
    for &block in nest.blocks(shape) {
        let writes = |instr: &&Instr| {
            context.effects.of(&instr.op).writes.meets(context.effects.set_of(load.place))
        };
        for instr in function.blocks[block].instrs.iter().filter(writes) {
            let Op::Store(store, stored) = instr.op else { return None };
            let (other, offset) = definitions.linear(function, store.index);
            let is_scalar = function.kind(stored) != Kind::Vector;
            (is_scalar && (store.base, store.place, other) == (load.base, load.place, counter))
                .then_some(())?;
            let elements = (store.offset - load.offset) / globals.size_of(load.place);
            if offset.wrapping_add(elements) == loaded.wrapping_add(step) {
                value =
                    Some(stored).filter(|_| nest.flow.dominators.dominates(block, shape.back.from));
            }
        }
    }
    Some(Supplier { value: value?, first_index: (function.edge(shape.entry).args[phi], loaded) })
}

fn carry(
    function: &mut Function,
    shape: Shape,
    position: usize,
    address: Address,
    supplier: Supplier,
) {
    let Instr { dst, span, .. } = function.blocks[shape.header].instrs[position];
    let [first, carried] = [(); 2].map(|()| function.twin(dst.unwrap()));
    let (index, (counter, offset)) = (function.new_temp(Kind::Int), supplier.first_index);
    function.blocks[shape.entry.from].instrs.extend([
        Instr::new(index, Op::Binary(BinOp::Plus, counter, offset.into()), span),
        Instr::new(first, Op::Load(Address { index: index.into(), ..address }), span),
    ]);
    function.edge_mut(shape.entry).args.push(first.into());
    function.edge_mut(shape.back).args.push(supplier.value);
    function.blocks[shape.header].phis.push(carried);
    function.blocks[shape.header].instrs[position].op = Op::Copy(carried.into());
}
