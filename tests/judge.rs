//! `tigerc test` and `tigerc reduce`, on stand-in compilers made of shell commands.

use std::fs;
use std::process::Command;

use pretty_assertions::assert_eq;
use tempfile::TempDir;

/// A correct compiler.
const COMPILE: &str = r#""$TIGERC" check {source} && cp {source} {output}"#;
const RUN: &str = r#""$TIGERC" run --interpret {output}"#;

/// One that takes `<=` for `<`.
const BUGGY: &str = r#""$TIGERC" check {source} && sed 's/<=/</g' {source} > {output}"#;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    /// The exit status, and standard output followed by standard error.
    fn tigerc(&self, arguments: &[&str]) -> (i32, String) {
        let tigerc = env!("CARGO_BIN_EXE_tigerc");
        let run = Command::new(tigerc)
            .args(arguments)
            .env("TIGERC", tigerc)
            .current_dir(&self.0)
            .output()
            .unwrap();
        (
            run.status.code().unwrap(),
            String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into(),
        )
    }

    #[track_caller]
    fn expect(&self, arguments: &[&str], status: i32, parts: &[&str]) {
        let (found, said) = self.tigerc(arguments);
        assert!(
            found == status && parts.iter().all(|part| said.contains(part)),
            "status {found}:\n{said}"
        );
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(name)).ok()
    }
}

fn hello() -> Folder {
    Folder::with(&[("a.tig", r#"print("hello\n")"#), ("a.out", "hello\n")])
}

#[test]
fn each_wrong_expectation_is_reported() {
    let folder = Folder::with(&[
        ("echo.tig", "print(getline())"),
        ("echo.in", "hi\n"),
        ("echo.out", "hi"),
        ("endless.tig", "/* no error here */ while 1 do ()"),
        ("output.tig", r#"print("one\ntwo\n")"#),
        ("output.out", "one\n2\n"),
        ("status.tig", "exit(3)"),
        ("status.out", ""),
        ("valid.tig", "1"),
        ("valid.status", "\u{feff}5\r\n"),
        ("name.tig", "x"),
        ("name.status", "5"),
        ("garbled.tig", "1"),
        ("garbled.status", "five"),
    ]);
    let reports = [
        "output.tig: wrong output\n    from line 2, byte 1 (- expected, + found):\n      one\\n\n    - 2\\n\n    + two\\n\n",
        "status.tig: status 3, not 0",
        "valid.tig: accepted, but it is not valid",
        "name.tig: rejected with status 4, not 5",
        "garbled.tig: its .status file must hold one number",
        "\n2 passed, 5 failed\n",
    ];
    folder.expect(&["test", "."], 1, &reports);
}

#[test]
fn in_a_bare_folder_the_opening_comment_decides() {
    let folder = Folder::with(&[
        ("a.tig", "/* ERROR: no such name */ x"),
        ("b.tig", "\n/* type mismatch */ 1 + \"\""),
        ("c.tig", "/* this is legal */ while 1 do () /* error */"),
        ("d.tig", "/* illegal, or so it says */ 1"),
        ("._a.tig", "\0"),
    ]);
    folder.expect(&["test", "."], 1, &["d.tig: accepted", "3 passed, 1 failed"]);
}

#[test]
fn nothing_to_test_is_an_error() {
    Folder::with(&[]).expect(&["test", "."], 1, &["found no .tig files"]);
    Folder::with(&[]).expect(&["test", "missing"], 1, &["missing"]);
    hello().expect(&["test", ".", "--target", "vax"], 1, &["vax"]);
}

#[test]
fn blessing_writes_only_what_is_missing() {
    let folder = Folder::with(&[
        ("fails.tig", "(print(getchar()); 1 / 0)"),
        ("fails.in", "x"),
        ("kept.tig", "printi(1)"),
        ("kept.out", "2"),
        ("wrong.tig", "1 +"),
        ("endless.tig", "while 1 do ()"),
    ]);
    folder.expect(
        &["test", ".", "--bless", "--timeout", "5"],
        1,
        &["kept.tig: wrong output", "3 passed, 1 failed"],
    );
    let files =
        ["fails.out", "fails.status", "kept.out", "wrong.out", "wrong.status", "endless.out"];
    let expected = [Some("x"), Some("120\n"), Some("2"), None, Some("3\n"), None];
    assert_eq!(files.map(|name| folder.read(name)), expected.map(|text| text.map(String::from)));
}

#[test]
fn without_run_only_verdicts_count() {
    let folder = Folder::with(&[("good.tig", "printi(1)"), ("bad.tig", "x")]);
    folder.expect(
        &["test", ".", "--compile", "grep -q printi {source}"],
        0,
        &["2 passed, 0 failed"],
    );
    folder.expect(&["test", ".", "--compile", "true"], 1, &["bad.tig: accepted", "1 passed"]);
    folder.expect(&["test", ".", "--compile", "exit 255"], 1, &["good.tig: rejected", "1 passed"]);
    folder.expect(
        &["test", ".", "--compile", COMPILE, "--run", "echo 2"],
        1,
        &["good.tig: wrong output"],
    );
}

#[test]
fn a_crash_is_not_a_rejection() {
    let folder = Folder::with(&[("bad.tig", "x")]);
    for (compile, report) in [
        ("kill -SEGV $$", "killed by signal 11"),
        ("sh -c 'kill -ABRT $$' && true", "killed by signal 6"),
        ("./no-such-compiler {source}", "could not be started"),
    ] {
        folder.expect(&["test", ".", "--compile", compile], 1, &[report, "0 passed, 1 failed"]);
    }
    folder.expect(&["test", ".", "--compile", "sleep 600", "--timeout", "0.1"], 1, &["timed out"]);
}

#[test]
fn a_flood_is_stopped() {
    for run in ["yes", "yes >&2"] {
        hello().expect(&["test", ".", "--compile", "true", "--run", run], 1, &["too much output"]);
    }
}

#[test]
fn children_are_stopped_too() {
    // A child that lived on would hold the pipe open, and the run would time out.
    hello().expect(&["test", ".", "--compile", "sleep 600 & true"], 0, &["1 passed"]);
}

#[test]
fn the_status_can_be_ignored() {
    let arguments =
        ["test", ".", "--compile", "true", "--run", "echo hello; exit 9", "--ignore-status"];
    hello().expect(&arguments[..6], 1, &["status 9, not 0"]);
    hello().expect(&arguments, 0, &["1 passed"]);
}

#[test]
fn the_banner_of_spim_is_not_output() {
    let loaded = "Loaded: /usr/lib/spim/exceptions.s\n";
    let banner = "SPIM Version 8.0 of January 8, 2010\nCopyright 1990-2010, James R. Larus.\nAll Rights Reserved.\nSee the file README for a full copyright notice.\n";
    for (printed, status) in [
        (format!("{banner}{loaded}hello"), 0),
        (format!("{loaded}hello"), 0),
        (format!("{banner}{loaded}\nhello"), 1),
    ] {
        hello().expect(
            &["test", ".", "--compile", "true", "--run", &format!("echo '{printed}'")],
            status,
            &[],
        );
    }
}

#[test]
fn file_names_are_data() {
    let folder = Folder::with(&[("-a b';touch x;'$(touch y)\" {output} 虎.tig", "printi(1)")]);
    folder.expect(&["test", ".", "--compile", COMPILE, "--run", RUN], 0, &["1 passed"]);
    folder.expect(&["test", ".", "--bless"], 0, &["1 passed"]);
    assert_eq!((folder.read("x"), folder.read("y")), (None, None));
}

#[test]
fn a_bug_is_found_saved_and_shrunk() {
    let folder = Folder::with(&[]);
    folder.expect(
        &["test", "--random", "4", "--compile", COMPILE, "--run", RUN],
        0,
        &["4 passed, 0 failed"],
    );
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 0);

    let buggy = ["--compile", BUGGY, "--run", RUN];
    folder.expect(
        &[&["test", "--random", "8"], &buggy[..]].concat(),
        1,
        &["tigerc reduce failures/seed-"],
    );
    folder.expect(&["test", "failures", "--interpret"], 0, &[" passed, 0 failed"]);
    let saved =
        fs::read_dir(folder.0.path().join("failures")).unwrap().map(|entry| entry.unwrap().path());
    let saved = saved.filter(|path| path.extension().unwrap() == "tig").min().unwrap();

    folder.expect(
        &[&["reduce", saved.to_str().unwrap(), "-o", "small.tig"], &buggy[..]].concat(),
        0,
        &["reduced from"],
    );
    let small = folder.read("small.tig").unwrap();
    assert!(
        small.contains("<=") && small.lines().count() <= 12 && !small.contains("printi"),
        "{small}"
    );
    folder.expect(&[&["test", "small.tig"], &buggy[..]].concat(), 1, &["0 passed, 1 failed"]);
}

#[test]
fn reducing_keeps_a_program_terminating() {
    // It fails whenever there is a loop, and an endless one would be the smallest.
    let text = "let var i := 0 in print(\"x\"); while i < 3 do i := i + 1 end";
    let folder = Folder::with(&[("a.tig", text)]);
    let (status, said) =
        folder.tigerc(&["reduce", "a.tig", "--compile", "! grep -q while {source}"]);
    assert_eq!(
        (status, said.split_whitespace().take(4).collect::<Vec<_>>()),
        (0, vec!["while", "0", "do", "()"])
    );
    assert_eq!(folder.read("a.tig").unwrap(), text);
}

#[test]
fn reducing_refuses_what_it_cannot_do() {
    let folder = Folder::with(&[("good.tig", "1"), ("bad.tig", "x")]);
    folder.expect(&["reduce", "good.tig"], 1, &["nothing to reduce"]);
    folder.expect(&["reduce", "bad.tig", "--compile", "true"], 1, &["valid program"]);
    folder.expect(
        &["reduce", "good.tig", "--compile", "false", "-o", "good.tig"],
        1,
        &["already exists"],
    );
}
