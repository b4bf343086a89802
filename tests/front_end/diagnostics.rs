//! The messages for `testcases/rejected`. After a change, review them with `cargo insta review`.

use std::fs;

use bumpalo::Bump;
use pretty_assertions::assert_eq;
use tigerc::diagnostics::ErrorFormat;
use tigerc::semant;
use tigerc::source::Source;

use crate::{check, programs, verdict};

/// The messages for every rejected program with this status.
fn messages(status: u8) -> String {
    let mut all = Vec::new();
    for path in programs("rejected") {
        let name = path.file_name().unwrap().to_string_lossy();
        let source = Source::decode(name, fs::read(&path).unwrap());
        let (found, said) = verdict(&source, ErrorFormat::Human);
        let wanted = fs::read_to_string(path.with_extension("status")).unwrap();
        assert_eq!(found.to_string(), wanted.trim(), "{said}");
        all.extend((found == status).then_some(said));
    }
    all.join("\n")
}

#[test]
fn lexical_errors() {
    insta::assert_snapshot!(messages(2));
}

#[test]
fn syntax_errors() {
    insta::assert_snapshot!(messages(3));
}

#[test]
fn name_errors() {
    insta::assert_snapshot!(messages(4));
}

#[test]
fn type_errors() {
    insta::assert_snapshot!(messages(5));
}

#[test]
fn the_short_format_has_a_line_for_each_error() {
    let expected = "a.tig:1:2: error: undeclared function `prnt`; did you mean `print`?\n\
                    a.tig:2:2: error: `break` outside a loop\n";
    assert_eq!(check("(prnt(\"\");\n break)"), (4, expected.to_owned()));
}

#[test]
fn colour_comes_only_when_asked_for() {
    // A terminal would obey the escape code in the source line.
    let source = Source::decode("a.tig", "x /* \x1b[2J */");
    let errors = semant::check(&Bump::new(), &source).err().unwrap();
    let [plain, styled] =
        [false, true].map(|colour| errors.render(&source, ErrorFormat::Human, colour));
    assert!(!plain.contains('\x1b') && styled.contains('\x1b') && !styled.contains("\x1b[2J"));
}

#[test]
fn a_long_line_is_shortened_and_its_column_stays_true() {
    let source = Source::decode("a.tig", format!("{}x{}", "1+".repeat(5000), "+1".repeat(5000)));
    let (_, said) = verdict(&source, ErrorFormat::Human);
    assert!(said.len() < 600 && said.contains("a.tig:1:10001\n"), "{said}");
}
