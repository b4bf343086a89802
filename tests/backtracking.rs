//! The exact colouring search, on graphs with known answers and against brute force.

use pretty_assertions::assert_eq;
use proptest::prelude::*;
use tigerc::regalloc::backtracking::{
    Bounds, Colour, Constraints, Node, Outcome, Problem, Step, count_distinct,
};

const PALETTE: u32 = 16;

fn graph(nodes: usize, colours: u32, adjacent: impl Fn(Node, Node) -> bool) -> Problem {
    let node = |a: Node| Constraints {
        neighbours: (0..nodes).filter(|&b| a != b && adjacent(a.min(b), a.max(b))).collect(),
        ..Constraints::default()
    };
    Problem { palette: (1 << colours) - 1, nodes: (0..nodes).map(node).collect() }
}

fn is_valid(problem: &Problem, colours: &[Colour]) -> bool {
    colours.len() == problem.nodes.len()
        && problem.nodes.iter().zip(colours).all(|(node, &colour)| {
            (problem.palette & !node.forbidden) >> colour & 1 == 1
                && node.neighbours.iter().all(|&other| colours[other] != colour)
        })
}

/// Searches, and checks any colouring that it finds.
fn search(problem: &Problem, limit: u32, budget: usize) -> Outcome {
    let outcome = problem.colour(limit, budget, &mut |_| ());
    if let Outcome::Coloured(colours) = &outcome {
        assert!(is_valid(problem, colours), "{colours:?}");
        assert!(count_distinct(colours.iter().copied()) <= limit, "{colours:?}");
    }
    outcome
}

#[track_caller]
fn assert_needs(problem: &Problem, colours: u32) {
    let bounds = problem.fewest(PALETTE, |limit| search(problem, limit, problem.budget()));
    assert_eq!(bounds, Bounds { at_least: colours, at_most: colours });
}

fn petersen() -> Problem {
    let pairs: Vec<u32> = (0..32u32).filter(|set| set.count_ones() == 2).collect();
    graph(10, PALETTE, |a, b| pairs[a] & pairs[b] == 0)
}

/// Mycielski's construction on a cycle of five: the cycle, its shadows, and their hub.
fn grotzsch() -> Problem {
    graph(11, PALETTE, |a, b| if b == 10 { a >= 5 } else { a < 5 && matches!((b - a) % 5, 1 | 4) })
}

fn queens(side: usize) -> Problem {
    graph(side * side, PALETTE, |a, b| {
        let (rows, columns) = ((a / side).abs_diff(b / side), (a % side).abs_diff(b % side));
        rows == 0 || columns == 0 || rows == columns
    })
}

/// `a := c + d; e := a + b; f := e - 1`, with b, c, d and f live afterwards.
#[test]
fn three_assignments_need_four_registers() {
    let [a, e, f] = [0, 4, 5];
    let live_sets = ["abcd", "ebcd", "fbcd"];
    let has = |set: &str, node| set.contains(char::from(b'a' + node as u8));
    let problem = graph(6, PALETTE, |x, y| live_sets.iter().any(|set| has(set, x) && has(set, y)));
    assert_needs(&problem, 4);
    let Outcome::Coloured(colours) = search(&problem, 4, 100) else { panic!("four will do") };
    assert_eq!([colours[e], colours[f]], [colours[a]; 2]);
}

#[test]
fn famous_graphs_need_their_chromatic_numbers() {
    assert_needs(&graph(0, PALETTE, |_, _| false), 0);
    assert_needs(&petersen(), 3);
    assert_needs(&grotzsch(), 4);
    assert_needs(&queens(5), 5);
    assert_needs(&queens(6), 7);
}

#[test]
fn a_spent_budget_leaves_bounds() {
    let problem = queens(6);
    assert_eq!(search(&problem, 6, 50), Outcome::OutOfSteps);
    let Bounds { at_least, at_most } = problem.fewest(PALETTE, |limit| search(&problem, limit, 50));
    assert_eq!(at_least, 6);
    assert!((7..PALETTE).contains(&at_most), "{at_most}");
}

#[test]
fn symmetric_colours_are_tried_once() {
    let mut steps = Vec::new();
    let outcome = graph(4, 3, |_, _| true).colour(3, 100, &mut |step| steps.push(step));
    assert_eq!(outcome, Outcome::Impossible);
    use Step::{DeadEnd, Try, Undo};
    assert_eq!(steps, [Try(0, 0), Try(1, 1), Try(2, 2), DeadEnd(3), Undo(2), Undo(1), Undo(0)]);
}

#[test]
fn easy_nodes_cost_no_steps() {
    let path = graph(500, 2, |a, b| b == a + 1);
    assert!(matches!(search(&path, 2, 0), Outcome::Coloured(_)));
}

#[test]
fn moves_choose_among_free_colours() {
    let mut problem = graph(2, 4, |_, _| false);
    problem.nodes[0].partners = vec![1];
    problem.nodes[1].preferred = 1 << 3;
    assert_eq!(search(&problem, 4, 0), Outcome::Coloured(vec![3, 3]));
}

/// The fewest colours among all assignments of the palette to the nodes.
fn brute_force(problem: &Problem) -> Option<u32> {
    let (base, nodes) = (problem.palette.count_ones(), problem.nodes.len() as u32);
    let digits = |n: u32| (0..nodes).map(|at| (n / base.pow(at) % base) as Colour).collect();
    let assignments = (0..base.pow(nodes)).map(digits);
    assignments.filter(|colours: &Vec<_>| is_valid(problem, colours)).map(count_distinct).min()
}

proptest! {
    #[test]
    fn agrees_with_brute_force(
        nodes in 1..8usize,
        colours in 1..5u32,
        edges: u64,
        precoloured in prop::collection::vec((0..7usize, 0..4u8), 0..8),
    ) {
        let mut problem = graph(nodes, colours, |a, b| edges >> (a * 8 + b) & 1 == 1);
        for (node, colour) in precoloured {
            problem.nodes[node % nodes].forbidden |= 1 << colour;
        }
        let fewest = brute_force(&problem);
        for limit in 0..=colours {
            let possible = search(&problem, limit, usize::MAX) != Outcome::Impossible;
            prop_assert_eq!(possible, fewest.is_some_and(|fewest| fewest <= limit));
        }
    }
}
