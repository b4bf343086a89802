//! Long and deep programs are ordinary, and past a stated limit comes a refusal with status 1.

use pretty_assertions::assert_eq;
use tigerc::diagnostics::MAX_ERRORS;
use tigerc::semant::{MAX_FAR_LINKS, MAX_FIELDS};
use tigerc::source::MAX_SOURCE_BYTES;
use tigerc::syntax::MAX_DEPTH;

use crate::{check, invariants};

/// Each way to nest an expression: what opens a level, the innermost part, and what closes one.
const NESTINGS: &[[&str; 3]] = &[
    ["(", "1", ")"],
    ["-", "1", ""],
    ["", "1", " + 1"],
    ["", "1", " & 1"],
    ["not(", "1", ")"],
    ["if 1 then 2 else ", "3", ""],
    ["if ", "1", " then 2 else 3"],
    ["while 1 do ", "()", ""],
    ["u := ", "()", ""],
    ["a[", "0", "]"],
    ["", "r", ".next"],
    ["let var x := ", "1", " in x end"],
    ["let function f() = ", "()", " in f() end"],
];

fn nested([open, inner, close]: [&str; 3], depth: usize) -> String {
    format!(
        "let type ints = array of int type list = {{next: list}}
             var a := ints[1] of 0 var r: list := nil var u := ()
         in {}{inner}{} end",
        open.repeat(depth),
        close.repeat(depth)
    )
}

fn numbered(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(separator)
}

#[track_caller]
fn assert_refused(text: &str, limit: usize) {
    let (status, said) = check(text);
    let refusal = said.lines().last().unwrap_or_default();
    assert!(status == 1 && refusal.contains(&format!("limit of {limit}")), "{status}: {refusal}");
}

#[test]
fn ten_thousand_levels_are_ordinary() {
    for &nesting in NESTINGS {
        let text = nested(nesting, 10_000);
        assert_eq!(check(&text), (0, String::new()), "{nesting:?}");
        invariants::hold_for(text.as_bytes());
    }
}

#[test]
fn ten_thousand_items_are_ordinary() {
    let many = |separator, item: fn(usize) -> String| numbered(10_000, separator, item);
    for text in [
        format!("({})", many(";", |k| format!("printi({k})"))),
        format!("let {} in end", many(" ", |k| format!("var v{k} := {k}"))),
        format!("let {} in end", many(" ", |k| format!("function f{k}() = f{}()", k / 2))),
        format!(
            "let {} type t10000 = int in end",
            many(" ", |k| format!("type t{k} = t{}", k + 1))
        ),
        format!("let function f({}) = () in end", many(",", |k| format!("p{k}: int"))),
    ] {
        assert_eq!(check(&text), (0, String::new()), "{}", &text[..40]);
    }
}

/// A large file is lexed on another thread, which may be far ahead when the parser stops.
#[test]
fn a_slip_in_a_large_file_reads_as_in_a_small_one() {
    let filler = "; print(\"a\")".repeat(30_000);
    for slip in ["print(1 2)", r#"print("\q")"#, "printi(99999999999)", "print(x)"] {
        let expected = check(format!("(()\n;{slip}\n)"));
        assert_ne!(expected.0, 0);
        assert_eq!(check(format!("(()\n;{slip}\n{filler})")), expected);
        assert_eq!(check(format!("((){filler}\n;{slip}\n)")), expected);
    }
}

#[test]
fn nesting_has_a_limit() {
    let parentheses = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(check(parentheses(MAX_DEPTH)).0, 0);
    assert_refused(&parentheses(MAX_DEPTH + 1), MAX_DEPTH);
    assert_refused(&"(".repeat(10 * MAX_DEPTH), MAX_DEPTH);
    NESTINGS.iter().for_each(|&nesting| assert_refused(&nested(nesting, MAX_DEPTH), MAX_DEPTH));
}

#[test]
fn errors_have_a_limit() {
    type Error = fn(usize) -> String;
    let kinds: [(u8, Error); 4] = [
        (2, |_| "\"\\q\"".into()),
        (3, |_| "if 1 print(\"\")".into()),
        (4, |k| format!("x{k}")),
        (5, |_| "print(1)".into()),
    ];
    for (status, error) in kinds {
        let program = |count| format!("({})", numbered(count, ";\n", error));
        let (found, said) = check(program(MAX_ERRORS));
        assert_eq!((found, said.lines().count()), (status, MAX_ERRORS));
        assert_refused(&program(10_000), MAX_ERRORS);
    }
}

#[test]
fn fields_have_a_limit() {
    let record = |count| {
        format!("let type t = {{{}}} in end", numbered(count, ",", |k| format!("f{k}: int")))
    };
    assert_eq!(check(record(MAX_FIELDS)).0, 0);
    assert_refused(&record(MAX_FIELDS + 1), MAX_FIELDS);
}

#[test]
fn static_links_have_a_limit() {
    for outer in ["printi(x)", "g()"] {
        let program = |depth| {
            let open = format!("let function f() = ({outer};").repeat(depth);
            format!(
                "let var x := 0 function g() = () in {open} () {} end",
                ") in f() end".repeat(depth)
            )
        };
        assert_eq!(check(program(1000)).0, 0);
        assert_refused(&program(2000), MAX_FAR_LINKS);
    }
}

#[test]
fn size_has_a_limit() {
    let mut text = " ".repeat(MAX_SOURCE_BYTES - 1) + "1";
    assert_eq!(check(&text).0, 0);
    text.push('1');
    assert_refused(&text, MAX_SOURCE_BYTES >> 20);
}
