//! Numbers the states of each place in memory, along a walk of the dominator tree. Two loads of
//! one address that see the same version get the same value.

use crate::opt::analysis::{Effects, Flow, PlaceSet};
use crate::tac::{Block, Function, Table};

pub struct Versions {
    /// What may be written between leaving a block's immediate dominator and entering the block.
    on_the_way: Table<Block, PlaceSet>,
    /// The time of the last write to each bit's places.
    written: [u32; PlaceSet::BITS],
    clock: u32,
    /// The entries of `written` that blocks on the path from the root have replaced.
    replaced: Vec<(u8, u32)>,
    path: Vec<(Block, usize)>,
}

impl Versions {
    pub fn new(function: &Function, flow: &Flow, effects: &Effects) -> Self {
        let blocks = effects.of_blocks(function);
        let loops = Effects::of_loops(&blocks, flow);
        let mut on_the_way = function.per_block(PlaceSet::default());
        let mut counted_for = function.per_block(Block::ENTRY);
        for block in function.blocks.keys() {
            let mut writes =
                flow.loops.headed_by(block).map(|id| loops[id].writes).unwrap_or_default();
            for edge in flow.predecessors[block].iter().filter(|edge| edge.from < block) {
                let mut runner = edge.from;
                while runner != flow.dominators.parent(block) && counted_for[runner] != block {
                    counted_for[runner] = block;
                    writes |= blocks[runner].writes;
                    writes |= on_the_way[runner];
                    runner = flow.dominators.parent(runner);
                }
            }
            on_the_way[block] = writes;
        }
        let written = [0; PlaceSet::BITS];
        Self { on_the_way, written, clock: 0, replaced: Vec::new(), path: Vec::new() }
    }

    pub fn enter(&mut self, block: Block, flow: &Flow) {
        while let Some((_, mark)) = self.path.pop_if(|top| !flow.dominators.dominates(top.0, block))
        {
            self.replaced
                .drain(mark..)
                .rev()
                .for_each(|(bit, time)| self.written[bit as usize] = time);
        }
        self.path.push((block, self.replaced.len()));
        self.write(self.on_the_way[block]);
    }

    pub fn write(&mut self, places: PlaceSet) {
        self.clock += 1;
        for bit in places.bits() {
            self.replaced.push((bit as u8, std::mem::replace(&mut self.written[bit], self.clock)));
        }
    }

    pub fn of(&self, places: PlaceSet) -> u32 {
        places.bits().map(|bit| self.written[bit]).max().unwrap_or(0)
    }
}
