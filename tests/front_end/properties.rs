//! Properties of random texts. The seed is fixed, so a failure can be repeated.

use std::fs;

use bumpalo::Bump;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tigerc::source::Source;
use tigerc::syntax;

use crate::{invariants, programs};

/// The forms of the grammar, with `@` for an expression.
const FORMS: &[&str] = &[
    "-@",
    "@ + @",
    "@ - @",
    "@ * @",
    "@ / @",
    "@ & @",
    "@ | @",
    "((@) <= (@))",
    "(@)",
    "(@; @)",
    "a := @",
    "a[@].b := @",
    "a[@][@]",
    "f(@, @)",
    "t {a = @, b = @}",
    "t[@] of @",
    "if @ then @",
    "if @ then @ else @",
    "while @ do @",
    "for i := @ to @ do @",
    "let var a := @ var b: t := @ in @; @ end",
    "let type t = {a: t, b: u} type u = array of t type v = t in @ end",
    "let function f(a: int, b: t): t = @ function g() = @ in end",
];

const LEAVES: &[&str] =
    &["a", "a.b", "007", "nil", "break", "()", "f()", "t {}", r#""""#, r#""\^A\200\ \é\"""#];

/// Tokens, and what people type in their place.
const SCRAPS: &str = "let in end if then else while do for to var type function array of nil break \
    ( ) [ ] { } , ; : := = == != <> < - + . & a int 0 99999999999 \" \\ /* */ // # ' “ \u{a0} \n \r \0";

fn expressions() -> impl Strategy<Value = String> {
    select(LEAVES).prop_map(str::to_owned).prop_recursive(6, 60, 2, |inner| {
        (select(FORMS), vec(inner, 4)).prop_map(|(form, parts)| {
            parts.iter().fold(form.to_owned(), |text, part| text.replacen('@', part, 1))
        })
    })
}

fn scraps() -> impl Strategy<Value = Vec<u8>> {
    let words = select(Vec::from_iter(SCRAPS.split(' ')));
    prop_oneof![
        6 => words.prop_map(|word| format!(" {word} ").into_bytes()),
        1 => vec(any::<u8>(), 0..3),
    ]
}

fn samples(folder: &str) -> Vec<Vec<u8>> {
    programs(folder).iter().map(|path| fs::read(path).unwrap()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_printed_tree_parses_to_the_same_tree(text in expressions()) {
        let source = Source::decode("a.tig", &text);
        prop_assert!(syntax::parse(&Bump::new(), &source).is_ok());
        invariants::hold_for(text.as_bytes());
    }

    #[test]
    fn a_heap_of_scraps_gets_a_verdict(scraps in vec(scraps(), 0..25)) {
        invariants::hold_for(&scraps.concat());
    }

    #[test]
    fn a_mutated_program_gets_a_verdict(
        mut text in select(samples("")),
        edits in vec((any::<Index>(), 0..8usize, scraps()), 1..4),
    ) {
        for (place, removed, scrap) in edits {
            let start = place.index(text.len() + 1);
            text.splice(start..text.len().min(start + removed), scrap);
        }
        invariants::hold_for(&text);
    }
}

#[test]
fn a_truncated_program_gets_a_verdict() {
    for text in samples("examples") {
        (0..=text.len()).step_by(3).for_each(|end| invariants::hold_for(&text[..end]));
    }
}

#[test]
fn every_case_gets_a_verdict() {
    samples("").iter().for_each(|text| invariants::hold_for(text));
}
