//! The edges of an interference graph, in the book's two forms: a list of neighbours for each
//! node, and a matrix of bits that says at once whether two nodes are joined.
//!
//! A huge graph has no room for the matrix. Its lists are sorted, so it searches those instead.

use std::ops::Range;

use cranelift_entity::EntityRef;

use crate::ir::Temp;
use crate::tac::Table;

/// The most nodes that get a matrix, which then takes 2 MB.
const MOST_IN_MATRIX: usize = 4096;

/// Edges as they are found: from each definition to what is live there. Some come twice.
pub struct Edges {
    definitions: Vec<(Temp, Range<u32>)>,
    others: Vec<Temp>,
}

pub struct Adjacency {
    /// Each node's neighbours are sorted, and lie in its range.
    neighbours: Vec<Temp>,
    ranges: Table<Temp, Range<u32>>,
    matrix: Option<Matrix>,
}

struct Matrix {
    words: Vec<u64>,
    /// The number of words in a row.
    width: usize,
}

fn within<'a>(temps: &'a [Temp], range: &Range<u32>) -> &'a [Temp] {
    &temps[range.start as usize..range.end as usize]
}

impl Edges {
    /// With room for a typical graph of this many nodes.
    pub fn new(nodes: usize) -> Self {
        Self { definitions: Vec::with_capacity(2 * nodes), others: Vec::with_capacity(8 * nodes) }
    }

    #[inline]
    pub fn add(&mut self, temp: Temp, others: impl Iterator<Item = Temp>) {
        let start = self.others.len() as u32;
        self.others.extend(others);
        self.definitions.push((temp, start..self.others.len() as u32));
    }

    /// The temps that were live at some definition, each perhaps many times.
    pub fn crossing(&self) -> &[Temp] {
        &self.others
    }

    fn iter(&self) -> impl Iterator<Item = (Temp, &[Temp])> {
        self.definitions.iter().map(|(temp, others)| (*temp, within(&self.others, others)))
    }
}

impl Matrix {
    #[inline]
    fn position(&self, row: Temp, column: Temp) -> (usize, u64) {
        (row.index() * self.width + column.index() / 64, 1 << (column.index() % 64))
    }

    #[inline]
    fn set(&mut self, row: Temp, column: Temp) {
        let (word, bit) = self.position(row, column);
        self.words[word] |= bit;
    }
}

impl Adjacency {
    pub fn new(edges: Edges, nodes: usize) -> Self {
        match nodes {
            1..=MOST_IN_MATRIX => Self::through_matrix(edges, nodes),
            _ => Self::by_sorting(edges, nodes),
        }
    }

    fn through_matrix(edges: Edges, nodes: usize) -> Self {
        let width = nodes.div_ceil(64);
        let mut matrix = Matrix { words: vec![0; nodes * width], width };
        for (temp, others) in edges.iter() {
            for &other in others {
                matrix.set(temp, other);
                matrix.set(other, temp);
            }
        }
        let (mut neighbours, mut end) = (vec![Temp::FIRST; 2 * edges.others.len()], 0);
        let list = |row: &[u64]| {
            let start = end;
            for (position, mut bits) in row.iter().copied().enumerate() {
                while bits != 0 {
                    neighbours[end] = Temp::new(64 * position + bits.trailing_zeros() as usize);
                    (bits, end) = (bits & (bits - 1), end + 1);
                }
            }
            start as u32..end as u32
        };
        let ranges = matrix.words.chunks_exact(width).map(list).collect();
        Self { neighbours, ranges, matrix: Some(matrix) }
    }

    fn by_sorting(edges: Edges, nodes: usize) -> Self {
        let mut counts: Table<Temp, u32> = vec![0; nodes].into();
        edges.others.iter().for_each(|&temp| counts[temp] += 1);
        edges.iter().for_each(|(temp, others)| counts[temp] += others.len() as u32);
        let mut total = 0;
        let empty = |&count: &u32| {
            total += count;
            total - count..total - count
        };
        let mut ranges: Table<Temp, Range<u32>> = counts.values().map(empty).collect();

        let (mut unsorted, mut filled) = (vec![Temp::FIRST; total as usize], ranges.clone());
        for (temp, others) in edges.iter() {
            unsorted[filled[temp].end as usize..][..others.len()].copy_from_slice(others);
            filled[temp].end += others.len() as u32;
            for &other in others {
                unsorted[filled[other].end as usize] = temp;
                filled[other].end += 1;
            }
        }
        drop(edges);

        // Entering the nodes in order into their neighbours' lists sorts those lists.
        let mut neighbours = vec![Temp::FIRST; total as usize];
        for (temp, others) in filled.iter() {
            for &other in within(&unsorted, others) {
                let Range { start, end } = &mut ranges[other];
                if start == end || neighbours[*end as usize - 1] != temp {
                    neighbours[*end as usize] = temp;
                    *end += 1;
                }
            }
        }
        Self { neighbours, ranges, matrix: None }
    }

    #[inline]
    pub fn neighbours(&self, temp: Temp) -> &[Temp] {
        within(&self.neighbours, &self.ranges[temp])
    }

    #[inline]
    pub fn are_joined(&self, a: Temp, b: Temp) -> bool {
        let Some(matrix) = &self.matrix else { return self.search(a, b) };
        let (word, bit) = matrix.position(a, b);
        matrix.words[word] & bit != 0
    }

    fn search(&self, a: Temp, b: Temp) -> bool {
        let (of_a, of_b) = (self.neighbours(a), self.neighbours(b));
        if of_a.len() < of_b.len() { of_a.binary_search(&b) } else { of_b.binary_search(&a) }
            .is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_hold_exactly_the_edges_given() {
        const NODES: usize = 150;
        let mut random = fastrand::Rng::with_seed(1);
        let mut temp = || Temp::new(random.usize(..NODES));
        let pairs: Vec<_> = (0..3000).map(|_| (temp(), temp())).filter(|(a, b)| a != b).collect();
        for build in [Adjacency::through_matrix, Adjacency::by_sorting] {
            let mut edges = Edges::new(NODES);
            pairs.iter().for_each(|&(a, b)| edges.add(a, [b].into_iter()));
            let (adjacency, all) = (build(edges, NODES), (0..NODES).map(Temp::new));
            for a in all.clone() {
                let given = |&b: &Temp| pairs.contains(&(a, b)) || pairs.contains(&(b, a));
                let expected: Vec<_> = all.clone().filter(given).collect();
                assert_eq!(adjacency.neighbours(a), expected);
                assert!(all.clone().filter(|&b| adjacency.are_joined(a, b)).eq(expected));
            }
        }
    }
}
