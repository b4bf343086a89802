//! Keeps a variable, a field or an element in a temp while a loop runs: one load before it, and a store on each
//! way out. A failing check needs no store, because the program never looks at its memory again.

use rustc_hash::FxHashMap;

use super::shape::{Nest, Shape};
use crate::ir::{Globals, Place, Temp, TempInfo, Width};
use crate::opt::Context;
use crate::opt::analysis::{Definitions, Effect, NonNil, PlaceSet};
use crate::opt::memory::variables::redirect;
use crate::ssa;
use crate::tac::{Address, Function, Instr, Op};

const MOST_HEIGHT: u32 = 4;
/// How far into the header to look for an access that shows an address to be valid.
const MOST_BEFORE: usize = 64;
const MOST_PER_LOOP: usize = 12;

/// How a loop uses one place.
struct Usage {
    /// The only address at which it does, if there is just one.
    address: Option<Address>,
    frequency: f32,
    is_stored: bool,
}

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    let Some(nest) = Nest::prepare(function) else { return false };
    let non_nil = NonNil::new(function, &nest.flow, &context.summary);
    let definitions = Definitions::new(function);
    let mut changed = false;
    for &shape in nest.shapes.iter().rev().filter(|&&shape| nest.height(shape) <= MOST_HEIGHT) {
        let mut addresses = candidates(function, &nest, shape, globals, context);
        let instrs = function.blocks[shape.header].instrs.iter();
        let unchecked =
            instrs.take_while(|instr| !matches!(instr.op, Op::Check(..) | Op::Call(..)));
        let is_outside = |operand| !nest.flow.loops.contains(shape.id, definitions.block(operand));
        addresses.retain(|&address| {
            is_outside(address.base)
                && is_outside(address.index)
                && (non_nil.can_read(address, shape.entry.from, globals, &nest.flow)
                    || unchecked
                        .clone()
                        .take(MOST_BEFORE)
                        .any(|instr| instr.op.address() == Some(address)))
        });
        addresses.truncate(MOST_PER_LOOP);
        if !addresses.is_empty() {
            keep_in_temps(function, &nest, shape, &addresses, globals, context);
            changed = true;
        }
    }
    if changed {
        function.reorder();
        ssa::construct(function);
    }
    changed
}

fn touched(effect: Effect) -> PlaceSet {
    let mut places = effect.reads;
    places |= effect.writes;
    places
}

/// The addresses that would repay it, most used first.
fn candidates(
    function: &Function,
    nest: &Nest,
    shape: Shape,
    globals: &Globals,
    context: &Context,
) -> Vec<Address> {
    let mut usages: FxHashMap<Place, Usage> = FxHashMap::default();
    let (mut call_frequency, mut allocates) = ([0.0; PlaceSet::BITS], false);
    for &block in nest.blocks(shape) {
        for instr in &function.blocks[block].instrs {
            let effect = context.effects.of(&instr.op);
            allocates |= effect.allocates;
            if let Some(address) = instr.op.address() {
                let first = Usage { address: Some(address), frequency: 0.0, is_stored: false };
                let usage = usages.entry(address.place).or_insert(first);
                usage.address = usage.address.filter(|&only| only == address);
                usage.frequency += nest.frequency[block];
                usage.is_stored |= matches!(instr.op, Op::Store(..));
            } else {
                touched(effect).bits().for_each(|bit| call_frequency[bit] += nest.frequency[block]);
            }
        }
    }
    let mut worthwhile: Vec<(f32, Address)> = Vec::new();
    for (place, Usage { address, frequency, is_stored }) in usages {
        let calls: f32 = context.effects.set_of(place).bits().map(|bit| call_frequency[bit]).sum();
        let cost = 2.0 * nest.frequency[shape.entry.from] + 4.0 * calls;
        // A stale pointer in memory would keep garbage alive.
        let leaks = allocates && globals.width(place) == Width::Pointer;
        if is_stored && frequency > cost && !leaks {
            worthwhile.extend(address.map(|address| (frequency, address)));
        }
    }
    worthwhile.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.place.cmp(&b.1.place)));
    worthwhile.into_iter().map(|(_, address)| address).collect()
}

fn keep_in_temps(
    function: &mut Function,
    nest: &Nest,
    shape: Shape,
    addresses: &[Address],
    globals: &Globals,
    context: &Context,
) {
    let info =
        |at: &Address| TempInfo { kind: globals.width(at.place).kind(), variable: at.place.into() };
    let kept: Vec<(Address, Temp)> =
        addresses.iter().map(|at| (*at, function.temps.push(info(at)))).collect();
    let load = |&(address, temp): &(Address, Temp), span| Instr::new(temp, Op::Load(address), span);
    let store = |&(address, temp): &(Address, Temp), span| {
        Instr::effect(Op::Store(address, temp.into()), span)
    };
    let preheader = &mut function.blocks[shape.entry.from];
    preheader.instrs.extend(kept.iter().map(|pair| load(pair, preheader.exit.span)));
    for &block in nest.blocks(shape) {
        let data = &mut function.blocks[block];
        for mut instr in std::mem::take(&mut data.instrs) {
            if let Some(address) = instr.op.address() {
                let own = kept.iter().filter(|pair| pair.0 == address);
                own.for_each(|pair| redirect(&mut instr, pair.1));
                data.instrs.push(instr);
                continue;
            }
            let (effect, span) = (context.effects.of(&instr.op), instr.span);
            let among = |places| {
                kept.iter().filter(move |pair| context.effects.set_of(pair.0.place).meets(places))
            };
            data.instrs.extend(among(touched(effect)).map(|pair| store(pair, span)));
            data.instrs.push(instr);
            data.instrs.extend(among(effect.writes).map(|pair| load(pair, span)));
        }
        for edge in function.edges_from(block) {
            if !nest.flow.loops.contains(shape.id, function.edge(edge).to) {
                let way_out = function.split_edge(edge);
                let way_out = &mut function.blocks[way_out];
                way_out.instrs.extend(kept.iter().map(|pair| store(pair, way_out.exit.span)));
            }
        }
    }
}
