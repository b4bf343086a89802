//! Files as editors save them: line ends, byte-order marks, old encodings and tabs.

use bumpalo::Bump;
use pretty_assertions::assert_eq;
use tigerc::diagnostics::ErrorFormat;
use tigerc::source::Source;
use tigerc::syntax;

use crate::{check, verdict};

fn forms(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let (little, big) = (utf16(u16::to_le_bytes), utf16(u16::to_be_bytes));
    vec![text.into(), text.trim_end().into(), windows.into(), marked.into(), little, big]
}

fn unparsed(bytes: &[u8]) -> String {
    syntax::unparse(syntax::parse(&Bump::new(), &Source::decode("a.tig", bytes)).unwrap())
}

#[test]
fn every_form_is_the_same_program() {
    for bytes in forms("/* 虎 */\n\tprint(\"é\nx\\\n  \\y\")\x0c\n") {
        assert_eq!(unparsed(&bytes), "print(\"\\195\\169\\nxy\")\n");
    }
}

#[test]
fn every_form_has_its_caret_in_the_same_place() {
    let expected = "\
error: undeclared variable `x`
 --> a.tig:2:13
  |
2 |     \"é虎\" /**/; x)
  |                 ^ not in scope
";
    for bytes in forms("(\n\t\"é虎\" /**/; x)\n") {
        let said = verdict(&Source::decode("a.tig", bytes), ErrorFormat::Human).1;
        assert_eq!(said, expected);
    }
}

#[test]
fn strings_keep_the_bytes_of_any_encoding() {
    // Latin-1, then GBK.
    assert_eq!(unparsed(b"/* caf\xe9 */ \"\xe9\""), "\"\\233\"\n");
    assert_eq!(unparsed(b"/* \xc0\xcf\xbb\xa2*/ \"\xbb\xa2\""), "\"\\187\\162\"\n");
}

#[test]
fn a_latin_1_letter_is_one_column() {
    assert!(check(b"/* \xe9t\xe9 */ x").1.starts_with("a.tig:1:11:"));
}

#[test]
fn utf_16_without_a_mark_is_named() {
    let (status, said) = check(b"1\0+\x001\0");
    assert!(status == 2 && said.contains("UTF-16") && said.lines().count() == 1, "{said}");
}

#[test]
fn utf_16_that_stops_in_mid_character_ends_in_a_whole_replacement() {
    for spaces in 0..70 {
        let bytes = [b"\xff\xfe".as_slice(), &b" \0".repeat(spaces), b"\x22\x6f\0"].concat();
        let expected = " ".repeat(spaces) + "\u{6f22}\u{fffd}";
        assert_eq!(Source::decode("a.tig", bytes).text(), expected.as_bytes());
    }
}
