//! `tigerc run` on x86-64: the program has the process, as if it were an executable.

#[path = "../common/interrupt.rs"]
mod interrupt;

use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::folder::{Folder, run};

#[test]
fn it_needs_no_tool_and_no_temporary_file() {
    let folder = Folder::with(&[("a.tig", "printi(6 * 7)")]);
    let mut command = folder.command("run a.tig");
    assert_eq!(run(command.env("PATH", "").env("TMPDIR", "/nowhere"), "").success(), "42");
}

#[test]
fn it_fits_a_small_address_space() {
    let folder = Folder::with(&[("a.tig", "printi(size(concat(\"ab\", getline())))")]);
    for (command, input, printed) in [("run a.tig", "cd", "4"), ("repl", "2 + 2", "4 : int\n")] {
        let mut shell = folder.program("sh");
        shell.args([
            "-c",
            &format!("ulimit -v 150000; exec \"$0\" {command}"),
            env!("CARGO_BIN_EXE_tigerc"),
        ]);
        assert_eq!(run(&mut shell, input).success(), printed);
    }
}

#[test]
fn a_long_comment_needs_no_room_for_a_tree() {
    let folder = Folder::with(&[("a.tig", &format!("/*{}*/ 1", " ".repeat(5 << 20)))]);
    let script = "ulimit -v 80000; exec \"$0\" check a.tig";
    let mut shell = folder.program("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_tigerc")]).env_remove("RUST_BACKTRACE");
    assert_eq!(run(&mut shell, "").success(), "");
}

/// The program is long enough to be compiled on several threads, any of which may take the signal.
#[test]
fn a_signal_flushes_the_output_and_no_page_is_writable_and_executable() {
    let functions: String =
        (0..2000).map(|k| format!("function f{k}(n: int): int = n * {k} + 1\n")).collect();
    let body = r#"print_err("ready\n"); print("buffered"); while 1 do ()"#;
    let folder = Folder::with(&[("a.tig", &format!("let {functions} in {body} end"))]);
    interrupt::let_children_be_interrupted();
    for signal in [Signal::INT, Signal::TERM] {
        let mut command = folder.command("run -O0 a.tig");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        let process =
            |file| std::fs::read_to_string(format!("/proc/{}/{file}", child.id())).unwrap();
        let maps = process("maps");
        // Once it has spent a few more ticks of user time, it must be in its loop.
        let ticks = || process("stat").split(' ').nth(13).unwrap().parse::<u64>().unwrap();
        let start = ticks();
        while ticks() < start + 3 {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        kill_process(Pid::from_child(&child), signal).unwrap();
        let mut printed = String::new();
        child.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
        assert_eq!(
            (&*printed, child.wait().unwrap().signal()),
            ("buffered", Some(signal.as_raw()))
        );
        assert!(!maps.contains(" rwx"), "{maps}");
    }
}
