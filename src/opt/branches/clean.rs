//! Jumps past empty blocks, and joins a block to its only predecessor.

use cranelift_entity::SecondaryMap;

use crate::ir::{Globals, Temp};
use crate::opt::Context;
use crate::tac::{Block, Exit, ExitKind, Function, Operand, Table};

pub fn run(function: &mut Function, _: &Globals, _: &Context) -> bool {
    clean(function, true)
}

/// For when no loop pass is left to need one way into each loop and one way back.
pub fn run_last(function: &mut Function, _: &Globals, _: &Context) -> bool {
    clean(function, false)
}

fn clean(function: &mut Function, keeps_loop_shapes: bool) -> bool {
    let bypassed = bypass(function, keeps_loop_shapes);
    if bypassed {
        function.reorder();
    }
    let joined = join(function);
    if joined {
        function.reorder();
    }
    bypassed || joined
}

/// The number of edges into each block, and whether it heads a loop.
fn ways_in(function: &Function) -> Table<Block, (u32, bool)> {
    let mut ways = function.per_block((0, false));
    for (block, data) in function.blocks.iter() {
        data.successors()
            .for_each(|next| ways[next] = (ways[next].0 + 1, ways[next].1 || next <= block));
    }
    ways
}

fn bypass(function: &mut Function, keeps_loop_shapes: bool) -> bool {
    let ways = ways_in(function);
    let mut other_uses: Option<Table<Temp, u32>> = None;
    let mut values: SecondaryMap<Temp, Option<Operand>> = SecondaryMap::new();
    let mut is_empty = function.per_block(false);
    let mut changed = false;
    // Backwards, so that an empty block's own edge has already been sent as far as it can go.
    for block in function.blocks.keys().rev() {
        for id in function.edges_from(block) {
            let edge = function.edge(id);
            if !is_empty[edge.to] {
                continue;
            }
            let middle = &function.blocks[edge.to];
            middle.phis.iter().zip(&edge.args).for_each(|(&phi, &arg)| values[phi] = Some(arg));
            let mut onward = middle.exit.edges[0].clone();
            for arg in &mut onward.args {
                *arg = arg.temp().and_then(|temp| values[temp]).unwrap_or(*arg);
            }
            middle.phis.iter().for_each(|&phi| values[phi] = None);
            *function.edge_mut(id) = onward;
            changed = true;
        }
        let data = &mut function.blocks[block];
        if data.exit.edges.len() > 1
            && data.exit.edges.iter().all(|edge| *edge == data.exit.edges[0])
        {
            data.exit = Exit::jump(data.exit.edges.swap_remove(0), data.exit.span);
            changed = true;
        }
        let data = &function.blocks[block];
        is_empty[block] = matches!(data.exit.kind, ExitKind::Jump)
            && data.instrs.is_empty()
            && !data.cold
            && !ways[block].1
            && (!keeps_loop_shapes || ways[block].0 == 1 || !ways[data.exit.edges[0].to].1)
            && data.phis.iter().all(|&phi| {
                other_uses.get_or_insert_with(|| uses_beyond_own_exit(function))[phi] == 0
            });
    }
    changed
}

/// How often each φ-function is read, apart from on the edges out of its own block.
fn uses_beyond_own_exit(function: &Function) -> Table<Temp, u32> {
    let mut uses = function.use_counts();
    let mut home = function.per_temp(None);
    for (block, data) in function.blocks.iter() {
        data.phis.iter().for_each(|&phi| home[phi] = Some(block));
        let args = data.exit.edges.iter().flat_map(|edge| &edge.args);
        args.filter_map(|arg| arg.temp())
            .filter(|&t| home[t] == Some(block))
            .for_each(|t| uses[t] -= 1);
    }
    uses
}

fn join(function: &mut Function) -> bool {
    let ways = ways_in(function);
    let (mut joined, mut values) = (false, Vec::new());
    for block in function.blocks.keys() {
        while let Exit { kind: ExitKind::Jump, edges, .. } = &function.blocks[block].exit
            && let next = edges[0].to
            && ways[next].0 == 1
        {
            let mut tail = std::mem::take(&mut function.blocks[next]);
            let data = &mut function.blocks[block];
            values.extend(tail.phis.iter().copied().zip(data.exit.edges[0].args.iter().copied()));
            data.instrs.append(&mut tail.instrs);
            data.exit = tail.exit;
            data.cold |= tail.cold && block != Block::ENTRY;
            joined = true;
        }
    }
    if !values.is_empty() {
        let mut table = function.per_temp(None);
        values.into_iter().for_each(|(phi, arg)| table[phi] = Some(arg));
        function.substitute(&table);
    }
    joined
}
