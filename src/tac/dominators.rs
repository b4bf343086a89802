//! The dominator tree (section 18.1), by the method of Cooper, Harvey and Kennedy. One pass in
//! reverse postorder is enough, because the graph is reducible.

use super::{Block, Function, Predecessors, Table};

pub struct Dominators {
    parent: Table<Block, Block>,
    /// Each block's position in `preorder`, and the size of its subtree.
    subtree: Table<Block, (u32, u32)>,
    preorder: Vec<Block>,
}

impl Dominators {
    pub fn new(function: &Function, predecessors: &Predecessors) -> Self {
        let mut parent = function.per_block(Block::ENTRY);
        for block in function.blocks.keys().skip(1) {
            // Latest first: the candidate only climbs, so a long chain of tests is walked once.
            let forward = predecessors[block].iter().rev().map(|edge| edge.from);
            let common = forward.filter(|&from| from < block).reduce(|mut a, mut b| {
                while a != b {
                    if a > b { a = parent[a] } else { b = parent[b] }
                }
                a
            });
            parent[block] = common.expect("every block can be reached");
        }
        let mut subtree = function.per_block((0, 1));
        for block in function.blocks.keys().skip(1).rev() {
            subtree[parent[block]].1 += subtree[block].1;
        }
        let mut next_child = function.per_block(1);
        let mut preorder = vec![Block::ENTRY; function.blocks.len()];
        for block in function.blocks.keys().skip(1) {
            let position = next_child[parent[block]];
            next_child[parent[block]] += subtree[block].1;
            (subtree[block].0, next_child[block]) = (position, position + 1);
            preorder[position as usize] = block;
        }
        Self { parent, subtree, preorder }
    }

    /// The immediate dominator. The entry is its own.
    pub fn parent(&self, block: Block) -> Block {
        self.parent[block]
    }

    /// Whether every path to `b` goes through `a`. A block dominates itself.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let (start, size) = self.subtree[a];
        self.subtree[b].0.wrapping_sub(start) < size
    }

    /// The blocks in a depth-first walk of the tree. Like reverse postorder, it puts each block
    /// after all that have forward edges to it.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    pub fn position(&self, block: Block) -> u32 {
        self.subtree[block].0
    }
}
