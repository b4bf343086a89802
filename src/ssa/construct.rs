//! Gives each assignment a temp of its own, with φ-functions at dominance frontiers (section 19.1).
//!
//! The function may have φ-functions already. So a pass can copy blocks, or turn memory into a
//! temp that it assigns many times, and then call this to repair the form.

use crate::ir::Temp;
use crate::support::Groups;
use crate::tac::{Block, Dominators, Function, Loops, Operand, Predecessors, Table};

pub fn construct(function: &mut Function) {
    let params = function.params.iter().map(|&param| (param, Block::ENTRY));
    let blocks = function.blocks.iter();
    let assignments = blocks.flat_map(|(block, data)| data.definitions().map(move |t| (t, block)));
    let sites = Groups::new(function.temps.len(), params.chain(assignments).collect());
    if function.temps.keys().all(|temp| sites[temp].len() < 2) {
        return;
    }
    let predecessors = function.predecessors();
    let dominators = Dominators::new(function, &predecessors);
    place_phis(function, &sites, &predecessors, &dominators);
    rename(function, &sites, &dominators);
    super::sweep(function, |_| false);
}

/// Dominance frontiers, less what iterating them will find anyway: a block has only its nearest
/// loop's header, which keeps them small in a deep nest.
fn frontiers(
    function: &Function,
    predecessors: &Predecessors,
    dominators: &Dominators,
    loops: &Loops,
) -> Groups<Block, Block> {
    let mut pairs = Vec::new();
    let mut latest = function.per_block(Block::ENTRY);
    for block in function.blocks.keys() {
        let outer = loops.headed_by(block).and_then(|id| loops.all[id].parent);
        pairs.extend(
            loops.around(block).into_iter().chain(outer).map(|id| (block, loops.all[id].header)),
        );
        for edge in predecessors[block].iter().filter(|edge| edge.from < block) {
            let mut runner = edge.from;
            while runner != dominators.parent(block) && latest[runner] != block {
                pairs.push((runner, block));
                latest[runner] = block;
                runner = dominators.parent(runner);
            }
        }
    }
    Groups::new(function.blocks.len(), pairs)
}

/// Adds `a = φ(a, a, …)` wherever two assignments of `a` may meet.
fn place_phis(
    function: &mut Function,
    sites: &Groups<Temp, Block>,
    predecessors: &Predecessors,
    dominators: &Dominators,
) {
    let loops = Loops::new(function, predecessors);
    let frontiers = frontiers(function, predecessors, dominators, &loops);
    let mut last_uses = function.per_temp(Block::ENTRY);
    for (block, data) in function.blocks.iter() {
        data.operands(|operand| {
            operand.temp().into_iter().for_each(|temp| last_uses[temp] = block)
        });
    }
    // The latest temp to get a φ-function in each block, and the blocks that had one for it before.
    let mut has_phi = function.per_block(None);
    let old_phis =
        function.blocks.iter().flat_map(|(b, data)| data.phis.iter().map(move |&t| (t, b)));
    let old_phis = Groups::new(function.temps.len(), old_phis.collect());
    let mut work = Vec::new();
    for temp in function.temps.keys().filter(|&temp| sites[temp].len() > 1) {
        // A temp is assigned before it is read, so it is dead outside this block's subtree.
        let mut scope = sites[temp][0];
        for &site in &sites[temp] {
            while !dominators.dominates(scope, site) {
                scope = dominators.parent(scope);
            }
        }
        let in_scope = |block| block != scope && dominators.dominates(scope, block);
        // Past its last use it is dead too, unless a loop leads back.
        let may_be_live = |block: Block| {
            let around = std::iter::successors(loops.around(block), |&id| loops.all[id].parent);
            let headers =
                around.map(|id| loops.all[id].header).take_while(|&header| in_scope(header));
            in_scope(block)
                && [block].into_iter().chain(headers).any(|start| start <= last_uses[temp])
        };
        old_phis[temp].iter().for_each(|&block| has_phi[block] = Some(temp));
        work.extend_from_slice(&sites[temp]);
        work.dedup();
        while let Some(block) = work.pop() {
            for &join in &frontiers[block] {
                if may_be_live(join) && has_phi[join].replace(temp) != Some(temp) {
                    function.blocks[join].phis.push(temp);
                    for &edge in &predecessors[join] {
                        function.edge_mut(edge).args.push(temp.into());
                    }
                    work.push(join);
                }
            }
        }
    }
}

fn rename(function: &mut Function, sites: &Groups<Temp, Block>, dominators: &Dominators) {
    // Only dead φ-functions can read a temp that has no value yet.
    let first_value = |temp| if sites[temp].len() > 1 { Operand::Const(0) } else { temp.into() };
    let mut current: Table<Temp, Operand> = function.temps.keys().map(first_value).collect();
    function.params.iter().for_each(|&param| current[param] = param.into());
    let mut hidden: Vec<(Block, Temp, Operand)> = Vec::new();
    let Function { blocks, temps, .. } = function;
    for &block in dominators.preorder() {
        while let Some((_, temp, old)) = hidden.pop_if(|top| !dominators.dominates(top.0, block)) {
            current[temp] = old;
        }
        let mut define = |current: &mut Table<Temp, Operand>, temp: Temp| {
            if sites[temp].len() < 2 {
                return temp;
            }
            let version = temps.push(temps[temp]);
            hidden.push((block, temp, std::mem::replace(&mut current[temp], version.into())));
            version
        };
        let read = |current: &Table<Temp, Operand>, operand: &mut Operand| {
            if let Operand::Temp(temp) = *operand {
                *operand = current[temp];
            }
        };
        let data = &mut blocks[block];
        data.phis.iter_mut().for_each(|phi| *phi = define(&mut current, *phi));
        for instr in &mut data.instrs {
            instr.op.operands_mut(|operand| read(&current, operand));
            instr.dst = instr.result().map(|dst| define(&mut current, dst)).into();
        }
        data.exit.operands_mut(|operand| read(&current, operand));
    }
}
