//! Each pass has a case in `testcases/optimiser`, whose opening comment says what the optimised code
//! must show where the pass fires and where it holds back. `tests/cases.rs` runs the same programs.
//!
//! A claim is `has TEXT`, `lacks TEXT`, `has N times TEXT` (at least N, or exactly 1) or
//! `has TEXT before OTHER` (some TEXT comes before the last OTHER).

use std::path::Path;
use std::process::Command;

fn tigerc(args: &[&str], case: &Path) -> (String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_tigerc")).args(args).arg(case).output().unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{errors}");
    (out, errors)
}

fn holds(claim: &str, listing: &str) -> bool {
    match claim.split_once(' ').unwrap() {
        ("lacks", text) => !listing.contains(text),
        ("has", text) => match (text.split_once(" times "), text.split_once(" before ")) {
            (Some(("1", text)), _) => listing.matches(text).count() == 1,
            (Some((count, text)), _) => listing.matches(text).count() >= count.parse().unwrap(),
            (_, Some((text, other))) => {
                listing.find(text).zip(listing.rfind(other)).is_some_and(|(a, b)| a < b)
            }
            _ => listing.contains(text),
        },
        _ => panic!("a claim starts with `has` or `lacks`: {claim}"),
    }
}

fn case(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("testcases/optimiser/{name}.tig"))
}

#[test]
fn every_pass_fires_and_holds_back() {
    let mut failures = Vec::new();
    for pass in tigerc::opt::passes().iter().map(|pass| pass.name).filter(|&name| name != "explain")
    {
        let source = std::fs::read_to_string(case(pass)).unwrap();
        let claims = |kind: &str| -> Vec<&str> {
            let comment = source.split(" */").next().unwrap();
            comment.lines().filter_map(|line| line.trim_start().strip_prefix(kind)).collect()
        };
        let (fires, holds_back) = (claims("fires: "), claims("holds back: "));
        assert!(!fires.is_empty() && !holds_back.is_empty(), "{pass} needs both kinds of claim");
        let with = tigerc(&["show", "opt", "--verify"], &case(pass)).0;
        let without = tigerc(&["show", "opt", "--verify", "--disable", pass], &case(pass)).0;
        let false_claims = fires.iter().chain(&holds_back).filter(|claim| !holds(claim, &with));
        failures.extend(false_claims.map(|claim| format!("{pass}: not true: {claim}\n{with}")));
        if fires.iter().all(|claim| holds(claim, &without)) {
            failures.push(format!("{pass}: its claims hold without it\n{without}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn remarks_give_the_line_and_the_reason() {
    let remarks = |name| tigerc(&["-S", "-o", "-", "--remarks"], &case(name)).1;
    let (inline, prove) = (remarks("inline"), remarks("prove"));
    assert!(
        inline.lines().any(|line| line.contains(":9:14:") && line.contains("`square` is inlined")),
        "{inline}"
    );
    assert!(
        prove.contains("the index check remains: the index is 299 or less, and the length 300"),
        "{prove}"
    );
}

#[test]
fn a_column_is_guarded_by_its_shortest_row() {
    let listing = tigerc(&["show", "opt", "--verify"], &case("column")).0;
    assert!(holds("has 1 times tiger_shortest", &listing), "{listing}");
}
