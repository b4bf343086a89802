//! The REPL, through a pipe and through a pseudo-terminal.
//!
//! Each `repl/*.txt` is a session: its lines after `>` are typed, and the rest are what is printed.
//! An expected line that ends in `...` gives only the start.
#![cfg(jit)]

#[path = "common/interrupt.rs"]
mod interrupt;

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::ptr::{null, null_mut};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use pretty_assertions::assert_eq;
use rustix::process::{
    Pid, Resource, Rlimit, Signal, ioctl_tiocsctty, kill_process, setrlimit, setsid,
};
use tigerc::generate::{self, Arguments, DEFAULT_SIZE};
use tigerc::interpret::Limits;
use tigerc::judge::Expectation;
use tigerc::source::Source;

fn repl(options: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tigerc"));
    command.arg("repl").args(options.split_whitespace()).env("TIGER_HISTORY", "");
    command.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/repl"));
    // An entry that should end but does not would otherwise outlive the tests.
    let limit = || Ok(setrlimit(Resource::Cpu, Rlimit { current: Some(60), maximum: Some(60) })?);
    // SAFETY: the closure only makes a system call.
    unsafe { command.pre_exec(limit) };
    command
}

/// All that a session prints, on both streams, and its status.
fn converse(mut command: Command, input: impl AsRef<[u8]>) -> (String, ExitStatus) {
    let [mut typed, mut printed] = [(); 2].map(|()| tempfile::tempfile().unwrap());
    typed.write_all(input.as_ref()).unwrap();
    typed.rewind().unwrap();
    command.stdin(typed).stdout(printed.try_clone().unwrap()).stderr(printed.try_clone().unwrap());
    let (status, mut text) = (command.status().unwrap(), String::new());
    printed.rewind().unwrap();
    printed.read_to_string(&mut text).unwrap();
    (text, status)
}

fn check_transcript(transcript: &str) {
    let (typed, expected): (Vec<_>, Vec<_>) =
        transcript.lines().partition(|line| line.starts_with('>'));
    let input: String = typed.iter().flat_map(|line| [line.get(2..).unwrap_or(""), "\n"]).collect();
    for (options, stress) in [("-O0", "0"), ("-O2", "0"), ("-O2 --registers=6", "7")] {
        let mut command =
            repl(&format!("{options} --verify --error-format=short --heap=16M --stack=1M"));
        command.env("TIGER_GC_STRESS", stress);
        let (text, status) = converse(command, &input);
        let mut found: Vec<&str> = text.lines().collect();
        for (found, expected) in found.iter_mut().zip(&expected) {
            if expected.strip_suffix("...").is_some_and(|start| found.starts_with(start)) {
                *found = expected;
            }
        }
        assert_eq!(found, expected, "{options}");
        assert!(status.success(), "{options}: {status}");
    }
}

macro_rules! transcripts {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check_transcript(include_str!(concat!("repl/", stringify!($name), ".txt")));
        }
    )*};
}
transcripts!(commands errors heap lines scope values);

#[test]
fn exit_ends_the_session_with_its_status() {
    for status in [3, 120] {
        let (text, ended) = converse(repl(""), format!("(print(\"bye\"); exit({status}))\n1\n"));
        assert_eq!((&*text, ended.code()), ("bye", Some(status)));
    }
}

#[test]
fn files_on_the_command_line_are_loaded_first() {
    assert_eq!(converse(repl("library.tig"), "half(8)").0, "4 : int\n");
}

/// Loading turns a program's outermost variables into static data, and gives the optimiser one
/// function at a time. Neither may change what the program does.
#[test]
fn loaded_programs_print_what_they_would_alone() {
    let file = tempfile::Builder::new().suffix(".tig").tempfile().unwrap();
    for seed in 0..40 {
        let arguments = Arguments { seed, size: DEFAULT_SIZE, portable: false, read_input: false };
        std::fs::write(&file, generate::program(&arguments)).unwrap();
        let expected = Expectation::of(&Source::read(file.path()).unwrap(), &[], Limits::default());
        let Expectation::Runs { output, .. } = expected else { panic!("seed {seed} does not run") };
        let run = repl("--verify").arg(file.path()).stdin(Stdio::null()).output().unwrap();
        // The program's own value follows, unless it failed.
        let rest = run.stdout.strip_prefix(&output[..]).map(<[u8]>::trim_ascii);
        let is_value = |text: &[u8]| text.ends_with(b" : int") && !text.contains(&b'\n');
        let is_right = rest.is_some_and(|rest| rest.is_empty() || is_value(rest));
        assert!(is_right && run.status.success(), "seed {seed}: {run:?}");
    }
}

#[test]
fn a_message_quotes_the_loaded_file_under_its_own_name() {
    let (text, _) = converse(repl("library.tig"), "half(1, 2)\n");
    assert!(text.contains("<repl>:1:") && text.contains("library.tig:2:"), "{text}");
    assert!(text.contains("2 | function half(n: int): int ="), "{text}");
}

#[test]
fn every_stage_can_be_shown_and_leaves_no_trace() {
    let (help, _) = converse(repl(""), ":help");
    let stages = help.split_once("The stages: ").unwrap().1.trim_end_matches(".\n");
    for stage in stages.split_whitespace() {
        for subject in
            ["twice", "let var amount := n in n := twice(amount); amount end", "var n := 9"]
        {
            let input = format!(
                "var n := 2 function twice(amount: int): int = n * amount\n:show {stage} {subject}\ntwice(n)\n"
            );
            let (text, _) = converse(repl(""), input);
            let listing =
                text.strip_suffix("4 : int\n").unwrap_or_else(|| panic!("{stage}: {text}"));
            assert!(
                !listing.is_empty() && !listing.contains("error:"),
                "{stage} of {subject}: {text}"
            );
        }
    }
}

#[test]
fn long_strings_and_wide_values_are_cut_short() {
    let input = "var s := \"ab\"\nfor i := 1 to 15 do s := concat(s, s)\ns\n\
        type t = {l: t, r: t} var t: t := nil\nfor i := 1 to 60 do t := t{l = t, r = t}\nt\n";
    let (text, _) = converse(repl(""), input);
    let (string, tree) = text.split_once('\n').unwrap();
    assert_eq!(string, format!("\"{}\"... (65536 bytes) : string", "ab".repeat(200)));
    assert!(tree.len() < 4000 && tree.ends_with(", ...} : t\n"), "{tree}");
}

#[test]
fn thousands_of_entries_and_of_lines_in_one() {
    let mut input = String::from("var v0 := \"\" function f0(): int = 0\n");
    for k in 1..=2000 {
        let j = k - 1;
        input += &format!(
            "var v{k} := concat(v{j}, \"x\") function f{k}(): int = f{j}() + size(v{k})\n"
        );
    }
    input += "f2000()\nfunction pick(n: int): int =\n  if n = 0 then 0\n";
    input.extend((1..3000).map(|k| format!("  else if n = {k} then {}\n", 2 * k)));
    input += "  else -1\npick(2999)\n";
    assert_eq!(converse(repl("-O0"), input).0, "2001000 : int\n5998 : int\n");
}

#[test]
fn bytes_that_are_not_text_cost_one_entry() {
    let (text, status) =
        converse(repl("--error-format=short"), b"\xff\x00\n:\xff\nsize(\"\xff\")\r\n");
    assert!(status.success() && text.ends_with("\n1 : int\n"), "{text}");
}

/// Ways never to finish, each after printing a line.
const ENDLESS: [&str; 5] = [
    "while 1 do ()",
    "let function spin(n: int) = spin(n + 1) in spin(0) end",
    "let function fib(n: int): int = if n < 2 then n else fib(n - 1) + fib(n - 2) in fib(99) end",
    "while 1 do kept.next := box{size = 1, next = box{size = 2, next = nil}}",
    "getline()",
];

#[test]
fn sigint_stops_an_entry_and_leaves_the_rest() {
    interrupt::let_children_be_interrupted();
    for level in ["-O0", "-O2"] {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = repl(level);
        command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let mut child = command.spawn().unwrap();
        drop(command);
        let (mut typed, mut lines) = (child.stdin.take().unwrap(), BufReader::new(reader).lines());
        let mut expect = |line| assert_eq!(lines.next().unwrap().unwrap(), line);
        writeln!(
            typed,
            "type box = {{size: int, next: box}} var kept := box{{size = 7, next = nil}}"
        )
        .unwrap();
        for endless in ENDLESS {
            writeln!(typed, "(printline(\"started\"); flush(); {endless})").unwrap();
            expect("started");
            kill_process(Pid::from_child(&child), Signal::INT).unwrap();
            expect("interrupted");
            writeln!(
                typed,
                "(for i := 1 to 100000 do (box{{size = i, next = nil}}; ()); kept.size)"
            )
            .unwrap();
            expect("7 : int");
        }
        drop(typed);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn no_page_is_writable_and_executable() {
    let mut child = repl("").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut typed, printed) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    writeln!(typed, "function f(): int = 1\nf()").unwrap();
    BufReader::new(printed).lines().next().unwrap().unwrap();
    let maps = std::fs::read_to_string(format!("/proc/{}/maps", child.id())).unwrap();
    let is_compiled_code = |line: &str| line.contains(" r-xp ") && line.trim_end().ends_with(" 0");
    assert!(maps.lines().any(is_compiled_code) && !maps.contains(" rwx"), "{maps}");
    drop(typed);
    child.wait().unwrap();
}

struct Terminal {
    child: Child,
    keyboard: File,
    screen: Receiver<u8>,
}

impl Terminal {
    fn open(history: &Path) -> Self {
        let (mut ours, mut theirs) = (0, 0);
        // SAFETY: `openpty` gives two new descriptors, which nothing else owns.
        let [keyboard, device] = unsafe {
            assert_eq!(libc::openpty(&mut ours, &mut theirs, null_mut(), null(), null()), 0);
            [ours, theirs].map(|descriptor| OwnedFd::from_raw_fd(descriptor).try_clone().unwrap())
        };
        let mut command = repl("");
        command.env("TERM", "xterm").env("TIGER_HISTORY", history);
        command
            .stdin(device.try_clone().unwrap())
            .stdout(device.try_clone().unwrap())
            .stderr(device);
        // Ctrl-C signals only the processes that the terminal controls.
        let take_control = || Ok(setsid().and_then(|_| ioctl_tiocsctty(std::io::stdin()))?);
        // SAFETY: the closure only makes system calls.
        let child = unsafe { command.pre_exec(take_control) }.spawn().unwrap();
        let (sender, screen) = mpsc::channel();
        let shown = BufReader::new(File::from(keyboard.try_clone().unwrap())).bytes();
        thread::spawn(move || shown.map_while(Result::ok).try_for_each(|byte| sender.send(byte)));
        let mut terminal = Self { child, keyboard: keyboard.into(), screen };
        terminal.press("", &[":help", "tiger> "]);
        terminal
    }

    /// Types `keys`, and waits for each of `shown` in turn.
    fn press(&mut self, keys: &str, shown: &[&str]) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        let mut seen = Vec::new();
        for text in shown {
            while !seen.ends_with(text.as_bytes()) {
                let byte = self.screen.recv_timeout(Duration::from_secs(120));
                seen.push(
                    byte.unwrap_or_else(|_| panic!("no {text:?} in {}", seen.escape_ascii())),
                );
            }
        }
    }

    fn enter(&mut self, keys: &str, answer: &str) {
        self.press(keys, &["\n", answer, "tiger> "]);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn a_terminal_edits_completes_and_remembers() {
    let folder = tempfile::tempdir().unwrap();
    let history = folder.path().join("history");
    let mut terminal = Terminal::open(&history);
    terminal.enter("type point = {across: int} var origin := point{across = 5}\r", "");
    terminal.enter("ori\t.ac\t\r", "5 : int");
    terminal.enter("\x1b[A + 1\r", "6 : int"); // Up
    terminal.enter("0 + 2\x014\r", "42 : int"); // Ctrl-A
    terminal.enter(":ty\t origin\r", "point");
    terminal.enter(":load libr\t\r", "");
    terminal.enter("hal\t(18)\r", "9 : int");
    terminal.enter("6 * 7 * 10\r", "420 : int");
    terminal.press("\x04", &[]);
    assert!(terminal.child.wait().unwrap().success());
    Terminal::open(&history).enter("\x1b[A\r", "420 : int");
}

#[test]
fn a_terminal_continues_and_interrupts_entries() {
    interrupt::let_children_be_interrupted();
    let mut terminal = Terminal::open(Path::new(""));
    terminal.press("(1 +\r", &["   ... "]);
    terminal.enter("2)\r", "3 : int");
    terminal.enter("(1 2 3 then\r", "error");
    terminal.press("let var\r", &["   ... "]);
    terminal.enter("\x03", "");
    terminal.press("function a(): int = b()\r", &["waiting for `function b`", "   ... "]);
    terminal.enter("\r", "undeclared function `b`");
    terminal.enter("var n := 40\r", "");
    terminal.press("(printiline(n * n); while 1 do ())\r", &["1600"]);
    terminal.press("\x03", &["interrupted", "tiger> "]);
    terminal.enter("printi(n + 2)\r", "42\r\n");
    terminal.press("(printiline(n + 1); size(getline()))\r", &["41\r\n"]);
    terminal.enter("typed\r", "5 : int");
    // A paste is split into entries, and Alt-Enter joins lines likewise.
    let paste =
        "function b(): int = 0\nfunction a(): int = 2\nif n then printi(a())\nelse ()\nn * 3";
    terminal.enter(&format!("\x1b[200~{paste}\x1b[201~\r"), "2\r\n120 : int");
    terminal.enter("function a(): int = b()\x1b\rfunction b(): int = 77\r", "");
    terminal.enter("a()\r", "77 : int");
}
