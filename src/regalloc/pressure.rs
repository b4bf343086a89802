//! Chooses most spills of a huge function from its liveness alone.
//!
//! With forty values live throughout, every definition has forty edges, and nearly all of them lead
//! to temps that must be spilled anyway. Here the temps that outlive their blocks, and are copied
//! to each other, form *webs*. The most used for their length come first, and a web is kept if
//! every block that it crosses still has room.

use super::spill::group_by_moves;
use super::{Graph, Liveness, Palette};
use crate::codegen::{Function, Instruction};
use crate::ir::{Kind, Temp};
use crate::support::Groups;
use crate::tac::{Block, Table};

/// The registers that are left for values that stay within a block.
const FOR_LOCALS: usize = 3;

/// The temps to spill, and a graph that has just the edges which decide who may share a slot.
pub fn excess<I: Instruction>(
    function: &Function<I>,
    liveness: &Liveness,
    palette: &Palette,
) -> Option<(Vec<Temp>, Graph)> {
    let (registers, callee_saved) =
        (palette.general, palette.general & palette.registers.callee_saved);
    let live: usize = function.blocks.keys().map(|block| liveness.live_in[block].len()).sum();
    if live <= function.blocks.len() * registers.len() {
        return None;
    }
    let is_global =
        |temp: Temp| liveness.reach[temp] > 0 && function.temps[temp].kind != Kind::Vector;
    let family = families(function, is_global);
    let graph = Graph::with_edges(function, liveness, palette, &[], |a, b| family[a] == family[b]);
    let globals: Vec<Temp> = graph.temps().filter(|&temp| is_global(temp)).collect();
    let mut webs = group_by_moves(&globals, &graph, &function.temps);
    webs.sort_by_cached_key(|web| {
        let cost: f32 = web.iter().map(|&temp| graph.nodes[temp].cost).sum();
        let reach: u32 = web.iter().map(|&temp| liveness.reach[temp]).sum();
        std::cmp::Reverse((cost / reach as f32).to_bits())
    });

    let pairs = function
        .order
        .iter()
        .copied()
        .flat_map(|block| liveness.live_in[block].iter().map(move |&temp| (temp, block)));
    let crossed = Groups::of(function.temps.len(), pairs);
    let room = |block: Block| {
        let calls = function.blocks[block].lines.iter().any(|line| palette.is_call(line));
        if calls { callee_saved.len() } else { registers.len() - FOR_LOCALS }
    };
    let mut room: Table<Block, usize> = function.blocks.keys().map(room).collect();
    let mut spilled = Vec::new();
    for web in webs {
        let blocks = web.iter().flat_map(|&temp| &crossed[temp]);
        if blocks.clone().all(|&block| room[block] > 0) {
            blocks.for_each(|&block| room[block] = room[block].saturating_sub(1));
        } else {
            spilled.extend_from_slice(&web);
        }
    }
    Some((spilled, graph))
}

/// For each temp, one that stands for all those joined to it by copies among those that take part.
fn families<I: Instruction>(
    function: &Function<I>,
    takes_part: impl Fn(Temp) -> bool,
) -> Table<Temp, Temp> {
    fn find(parent: &mut Table<Temp, Temp>, mut temp: Temp) -> Temp {
        while parent[temp] != temp {
            parent[temp] = parent[parent[temp]];
            temp = parent[temp];
        }
        temp
    }
    let mut parent: Table<Temp, Temp> = function.temps.keys().collect();
    for (dst, src) in function.lines().filter_map(|line| line.instr().as_copy()) {
        if let (Some(dst), Some(src)) = (dst.temp(), src.temp())
            && takes_part(dst)
            && takes_part(src)
        {
            let (a, b) = (find(&mut parent, dst), find(&mut parent, src));
            parent[a.max(b)] = a.min(b);
        }
    }
    function.temps.keys().map(|temp| find(&mut parent, temp)).collect()
}
