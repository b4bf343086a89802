//! Properties of generated programs. Seeds are fixed, so a failure can be repeated.

use std::collections::BTreeSet;
use std::process::Command;

use bumpalo::Bump;
use pretty_assertions::assert_eq;
use rayon::prelude::*;
use tigerc::generate::{self, Arguments, DEFAULT_SIZE};
use tigerc::interpret::{self, Ending, Limits, Transcript};
use tigerc::source::Source;
use tigerc::{semant, syntax};

fn program(seed: u64, portable: bool) -> String {
    generate::program(&Arguments {
        seed,
        size: DEFAULT_SIZE,
        portable,
        read_input: seed.is_multiple_of(2),
    })
}

fn run(text: impl Into<Vec<u8>>, seed: u64) -> Transcript {
    let (source, arena) = (Source::new("generated.tig", text.into()), Bump::new());
    let Ok(checked) = semant::check(&arena, &source) else { panic!("seed {seed} is not valid") };
    let limits = Limits { steps: 5_000_000, ..Limits::default() };
    interpret::capture(&source, &checked, &generate::input(seed), limits)
}

#[test]
fn programs_are_valid_and_end_and_a_few_fail_in_each_way() {
    let endings: Vec<Ending> = (0..600)
        .into_par_iter()
        .map(|seed| {
            let transcript = run(program(seed, false), seed);
            assert!(
                transcript.outcome.ending.status().is_some(),
                "seed {seed}: {:?}",
                transcript.outcome
            );
            assert!(!transcript.output.is_empty(), "seed {seed} prints nothing");
            transcript.outcome.ending
        })
        .collect();
    let errors = Vec::from_iter(endings.iter().filter_map(|ending| match ending {
        Ending::Error { what, .. } => what.split(' ').next(),
        _ => None,
    }));
    assert!((30..180).contains(&errors.len()), "{} of 600 fail", errors.len());
    assert_eq!(
        BTreeSet::from_iter(errors),
        BTreeSet::from(["chr", "division", "index", "negative", "nil", "substring"])
    );
}

#[test]
fn portable_programs_keep_to_the_book() {
    (0..300).into_par_iter().for_each(|seed| {
        let text = program(seed, true);
        for extension in ["printi", "printline", "getline", "print_err", "strcmp", "streq", "\\x"] {
            assert!(!text.contains(extension), "seed {seed} uses {extension}");
        }
        let Transcript { outcome, output, .. } = run(text, seed);
        assert_eq!((outcome.ending, outcome.wrapped), (Ending::Exit(0), false), "seed {seed}");
        assert!(output.is_ascii(), "seed {seed}");
    });
}

#[test]
fn a_seed_names_one_program() {
    assert_eq!(program(7, false), program(7, false));
    let outputs = BTreeSet::from_iter((0..20).map(|seed| run(program(seed, false), seed).output));
    assert_eq!(outputs.len(), 20);
}

#[test]
fn size_is_roughly_the_number_of_lines() {
    for size in [1000, 10_000] {
        let text =
            generate::program(&Arguments { seed: 3, size, portable: false, read_input: false });
        let lines = text.lines().count() as u32;
        assert!(lines.abs_diff(size) < 300, "{lines} lines for size {size}");
        assert!(run(text, 3).outcome.ending.status().is_some());
    }
}

#[test]
fn a_small_size_gives_brief_programs() {
    let lines = (0..200).into_par_iter().map(|seed| {
        let arguments = Arguments { seed, size: 60, portable: seed % 2 == 0, read_input: false };
        let text = generate::program(&arguments);
        assert!(run(text.clone(), seed).outcome.ending.status().is_some(), "seed {seed}");
        text.lines().count()
    });
    assert!((50..75).contains(&(lines.sum::<usize>() / 200)));
}

#[test]
fn unparsing_keeps_the_meaning() {
    (0..60).into_par_iter().for_each(|seed| {
        let unparse = |text: Vec<u8>| -> Vec<u8> {
            let (source, arena) = (Source::new("generated.tig", text), Bump::new());
            let Ok(checked) = semant::check(&arena, &source) else {
                panic!("seed {seed} is not valid")
            };
            syntax::unparse(checked.ast).into()
        };
        let text = program(seed, false);
        let printed = unparse(text.clone().into());
        assert!(unparse(printed.clone()) == printed, "seed {seed}");
        assert_eq!(run(printed, seed).output, run(text, seed).output, "seed {seed}");
    });
}

#[test]
fn compiled_programs_agree_with_the_interpreter() {
    let folder = tempfile::tempdir().unwrap();
    let run = Command::new(env!("CARGO_BIN_EXE_tigerc"))
        .args(["test", "--random", "40", "--target", "x86-64", "--verify", "--timeout", "300"])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&run.stdout), "40 passed, 0 failed\n", "{run:?}");
}
