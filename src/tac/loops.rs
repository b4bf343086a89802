//! Natural loops and how they nest (section 18.1).

use cranelift_entity::PrimaryMap;

use super::{Block, Function, Predecessors, Table};
use crate::support::id;

id!(
    /// A loop. Each comes before the loops around it.
    LoopId, "loop"
);

pub struct Loop {
    pub header: Block,
    pub parent: Option<LoopId>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// 0 for an innermost loop, else one more than that of the highest loop inside.
    pub height: u32,
    /// Its range in `Loops::members`.
    start: u32,
    size: u32,
}

pub struct Loops {
    pub all: PrimaryMap<LoopId, Loop>,
    innermost: Table<Block, Option<LoopId>>,
    /// The blocks in loops, with each loop's together and in the order of the forward edges.
    members: Vec<Block>,
    position: Table<Block, u32>,
}

impl Loops {
    pub fn new(function: &Function, predecessors: &Predecessors) -> Self {
        let mut all = PrimaryMap::<LoopId, Loop>::new();
        let mut innermost = function.per_block(None::<LoopId>);
        // The header of the outermost loop found so far around each block, as a union-find forest.
        let mut leader: Table<Block, Block> = function.blocks.keys().collect();
        let mut work = Vec::new();
        for header in function.blocks.keys().rev() {
            work.extend(predecessors[header].iter().map(|edge| edge.from).filter(|&b| b >= header));
            if work.is_empty() {
                continue;
            }
            let id =
                all.push(Loop { header, parent: None, depth: 1, height: 0, start: 0, size: 1 });
            innermost[header] = Some(id);
            while let Some(mut block) = work.pop() {
                while leader[block] != block {
                    leader[block] = leader[leader[block]];
                    block = leader[block];
                }
                if block == header {
                    continue;
                }
                leader[block] = header;
                if let Some(inner) = innermost[block] {
                    all[inner].parent = Some(id);
                    all[id].size += all[inner].size;
                    all[id].height = all[id].height.max(all[inner].height + 1);
                } else {
                    innermost[block] = Some(id);
                    all[id].size += 1;
                }
                work.extend(predecessors[block].iter().map(|edge| edge.from));
            }
        }
        let position = function.per_block(u32::MAX);
        let mut loops = Self { all, innermost, members: Vec::new(), position };
        loops.list_members(function);
        loops
    }

    fn list_members(&mut self, function: &Function) {
        let mut next: Table<LoopId, u32> = vec![0; self.all.len()].into();
        for block in function.blocks.keys() {
            let Some(id) = self.innermost[block] else { continue };
            let Loop { header, parent, size, .. } = self.all[id];
            if header == block {
                if let Some(parent) = parent {
                    self.all[id].depth = self.all[parent].depth + 1;
                    next[id] = next[parent];
                    next[parent] += size;
                } else {
                    next[id] = self.members.len() as u32;
                    self.members.resize(self.members.len() + size as usize, block);
                }
                self.all[id].start = next[id];
            }
            self.members[next[id] as usize] = block;
            self.position[block] = next[id];
            next[id] += 1;
        }
    }

    /// The smallest loop around a block. Blocks made since the analysis are in no loop.
    pub fn around(&self, block: Block) -> Option<LoopId> {
        self.innermost.get(block).copied().flatten()
    }

    /// The loop that a block is the header of.
    pub fn headed_by(&self, block: Block) -> Option<LoopId> {
        self.around(block).filter(|&id| self.all[id].header == block)
    }

    pub fn depth(&self, block: Block) -> u32 {
        self.around(block).map_or(0, |id| self.all[id].depth)
    }

    pub fn contains(&self, id: LoopId, block: Block) -> bool {
        let Loop { start, size, .. } = self.all[id];
        self.position.get(block).is_some_and(|position| position.wrapping_sub(start) < size)
    }

    /// A loop's blocks, with those of the loops inside it, header first.
    pub fn blocks(&self, id: LoopId) -> &[Block] {
        let Loop { start, size, .. } = self.all[id];
        &self.members[start as usize..][..size as usize]
    }
}
