//! The runtime as built programs meet it: the collector, limits, input and output, and signals.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod common;

#[path = "common/interrupt.rs"]
mod interrupt;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::Child;
use std::ptr::{null, null_mut};

use common::{GRAPH, LEVELS, LIBRARY, Program, library_output, read_line, send_signal, with_lists};
use pretty_assertions::assert_eq;

#[test]
fn a_mutating_graph_survives_collections() {
    for level in LEVELS {
        let program = Program::build(GRAPH, level);
        let run = program.run("echo 60000 | TIGER_GC_STATS=1 ./p");
        assert!(run.prints("intact\n").statistic("full") > 1, "{run:?}");
        let run = program.run("echo 3000 | TIGER_GC_STRESS=1 TIGER_GC_STATS=1 ./p");
        assert!(run.prints("intact\n").statistic("minor") > 500, "{run:?}");
    }
}

/// Nearly 8 MB are live, so this heap overflows the grey stack and runs out of cells to move to.
#[test]
fn a_mutating_graph_survives_a_tight_heap() {
    Program::build(GRAPH, "--heap 13M").run("echo 60000 | ./p").prints("intact\n");
}

#[test]
fn the_printed_runtime_builds_by_hand() {
    for flags in ["-O0", "-O2", "-O2 -DTIGER_BLOCK_BITS=10 -DTIGER_BUFFER_SIZE=32"] {
        let script = format!(
            "$TIGERC p.tig -S && $TIGERC runtime > runtime.c &&
             gcc -Wall -Wextra -Werror {flags} p.s runtime.c -o p"
        );
        Program::build_with(GRAPH, &script).run("echo 20000 | ./p").prints("intact\n");
    }
}

#[test]
fn strings_and_numbers_are_right_at_every_length() {
    let numbers = library_output();
    let program = Program::build(LIBRARY, "");
    program.run("./p").prints(&numbers);
    program.run("TIGER_GC_STRESS=7 ./p").prints(&numbers);
}

#[test]
fn short_lived_records_need_little_memory() {
    let run = Program::build(&with_lists("", "churn(20000)"), "").run("TIGER_GC_STATS=1 ./p");
    assert!(run.prints("").statistic("KB") < 24_000, "{run:?}");
}

#[test]
fn old_and_large_garbage_is_reclaimed() {
    let body = "for i := 1 to 40 do
                  let var l := make(300000)
                      var a := ints[1000000 + 4000 * i] of 0
                  in if a[i * 1000] + a[i * 1000 - 1000] <> 0 | length(l) <> 300000 then exit(1);
                     a[i * 1000] := 1000; a[i * 1000 + 1000] := 1000
                  end";
    Program::build(&with_lists("", body), "--heap 32M").run("./p").prints("");
}

#[test]
fn an_escaping_variable_holds_nothing_once_its_let_has_ended() {
    let phase = "let var a := ints[4000000] of 1000
                     function f(i: int): int = if i = 0 then a[0] else f(i - 1) - f(i - 1) + a[i]
                 in printi(f(3)) end";
    for level in LEVELS {
        let source = with_lists("", &[phase; 5].join("; "));
        Program::build(&source, &format!("--heap 56M {level}"))
            .run("./p")
            .prints(&"1000".repeat(5));
    }
}

/// Each round keeps one record in sixteen, of a size that later rounds do not use.
#[test]
fn sparse_survivors_are_compacted() {
    let declarations = "type rows = array of ints
                        type table = array of rows
                        var kept := table[12] of rows[0] of ints[0] of 0";
    let body = "for round := 0 to 11 do
                  let var all := rows[64000] of ints[0] of 0
                  in for i := 0 to 63999 do all[i] := ints[8 + 2 * round] of i + 256;
                     churn(200);
                     kept[round] := rows[4000] of all[0];
                     for i := 0 to 3999 do kept[round][i] := all[16 * i]
                  end;
                for round := 0 to 11 do
                  for i := 0 to 3999 do if kept[round][i][7] <> 16 * i + 256 then exit(1)";
    Program::build(&with_lists(declarations, body), "--heap 24M").run("./p").prints("");
}

/// Pinning a block for each frame would take 160 MB.
#[test]
fn a_pinned_record_does_not_hold_the_garbage_around_it() {
    let dive = "function dive(n: int): int =
                  if n = 0 then 0
                  else let var mine := make(1) in churn(1); dive(n - 1) + length(mine) end";
    let program = Program::build(&with_lists(dive, "printi(dive(10000))"), "--heap 8M");
    program.run("./p").prints("10000");
}

#[test]
fn dropped_memory_goes_back_to_the_system() {
    let declarations = "var held := lists[100] of nil
                        function pause() = (printline(\"\"); getline(); ())";
    let body = "for i := 0 to 99 do held[i] := make(100000); pause();
                for i := 0 to 99 do held[i] := nil;
                for i := 1 to 100 do (held[0] := make(400000); churn(1)); pause()";
    let program = Program::build(&with_lists(declarations, body), "");
    let mut child = program.start();
    let [full, dropped] = [(); 2].map(|()| {
        read_line(child.stdout.as_mut().unwrap());
        let pages = fs::read_to_string(format!("/proc/{}/statm", child.id())).unwrap();
        child.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
        pages.split(' ').nth(1).unwrap().parse::<u64>().unwrap()
    });
    assert!(child.wait().unwrap().success());
    assert!(dropped < full * 2 / 3, "{full} pages, then {dropped}");
}

#[test]
fn five_million_frames_are_scanned_only_a_few_times() {
    let dive = "function dive(n: int): list =
                  if n = 0 then nil
                  else let var cell := list{head = n, tail = nil}
                       in cell.tail := dive(n - 1); list{head = length(make(2)), tail = cell} end";
    for level in LEVELS {
        let program = Program::build(&with_lists(dive, "printi(length(dive(5000000)))"), level);
        let run = program.run("TIGER_GC_STATS=1 ./p");
        assert!(run.prints("10000000").statistic("minor") < 30, "{run:?}");
    }
}

const ENDLESS_RECURSION: &str =
    "let function f(n: int) = (f(n + 1); printi(n)) in print(\"before\"); f(0) end";

fn endless_list() -> String {
    let body = "print(\"before\");
                while l.head >= 0 do l := list{head = length(make(2)), tail = l};
                printi(length(l))";
    with_lists("var l := make(1)", body)
}

#[test]
fn the_limits_end_in_errors_after_the_output() {
    for level in LEVELS {
        let options = format!("{level} --stack 1M --heap 4M");
        Program::build(ENDLESS_RECURSION, &options).run("./p").fails("before", "stack overflow");
        Program::build(&endless_list(), &options).run("./p").fails("before", "out of memory");
    }
    let huge = with_lists("var a := lists[2147483647] of nil", "a[size(getline())] := make(1)");
    Program::build(&huge, "").run("./p").fails("", "out of memory");
}

#[test]
fn the_default_limits_fit_under_ulimit() {
    let script = "ulimit -v 200000 && ./p";
    Program::build(ENDLESS_RECURSION, "").run(script).fails("before", "stack overflow");
    Program::build(&endless_list(), "").run(script).fails("before", "out of memory");
    Program::build(&endless_list(), "--heap 1G").run(script).fails("before", "out of memory");
}

#[test]
fn the_interpreter_fits_under_ulimit() {
    let script = "ulimit -v 1000000 && $TIGERC run --interpret p.tig";
    Program::build(ENDLESS_RECURSION, "").run(script).fails("before", "stack overflow");
    let doubling = "let var s := \"ab\" in print(\"before\"); while 1 do s := concat(s, s) end";
    Program::build(doubling, "").run(script).fails("before", "out of memory");
}

#[test]
fn lines_of_any_length_are_read() {
    let program = Program::build("for i := 1 to 7 do printiline(size(getline()))", "");
    // The first CRLF straddles the end of the input buffer.
    let input = format!("{}\r\n\n\r\nx\n{}\nab\r", "a".repeat(65535), "b".repeat(1_000_000));
    fs::write(program.0.path().join("in"), input).unwrap();
    program.run("./p < in").prints("65535\n0\n0\n1\n1000000\n3\n0\n");
}

#[test]
fn output_is_flushed_before_standard_error() {
    let program = Program::build("(print(\"a\"); print_err(\"b\"); print(\"c\"))", "");
    program.run("./p 2>&1").prints("abc");
}

#[test]
fn failed_input_and_output_are_errors() {
    let program = Program::build("(print(getchar()); print(\"text\"))", "");
    program.run("./p > /dev/full").fails("", "cannot write to standard output");
    program.run("./p >&-").fails("", "cannot write to standard output");
    program.run("ulimit -f 0 && ./p > out").fails("", "cannot write to standard output");
    program.run("./p < .").fails("", "cannot read standard input");
    program.run("./p <&-").prints("text");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let program = Program::build("while 1 do printline(\"y\")", "");
    for script in ["./p | head -1", "trap '' PIPE; ./p | head -1"] {
        assert_eq!(program.run(script).prints("y\n").stderr, "");
    }
}

#[test]
fn writes_that_would_block_are_retried() {
    let program = Program::build("for i := 1 to 300000 do printiline(i)", "");
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    theirs.set_nonblocking(true).unwrap();
    let mut child = program.shell("exec ./p").stdout(OwnedFd::from(theirs)).spawn().unwrap();
    let lines = BufReader::with_capacity(64, &mut ours).lines();
    assert!(lines.map(|line| line.unwrap().parse::<i32>().unwrap()).eq(1..=300_000));
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_stopped_program_flushes_first() {
    // Output fills the buffer once, which shows that the rest has been buffered or soon will be.
    let program = Program::build(
        "let var s := \"x\" in for i := 1 to 16 do s := concat(s, s);
         print(concat(s, \"rest\")); while 1 do () end",
        "",
    );
    interrupt::let_children_be_interrupted();
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let mut child = program.start();
        child.stdout.as_mut().unwrap().read_exact(&mut [0; 65536]).unwrap();
        wait_until_spinning(&child);
        send_signal(&child, signal);
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.signal(), &*output.stdout), (Some(signal), &b"rest"[..]));
    }
}

/// Waits until the child has used two ticks of processor time, which only its endless loop can.
fn wait_until_spinning(child: &Child) {
    let user_ticks = || {
        let stat = fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        stat.split(' ').nth(13).unwrap().parse::<u64>().unwrap()
    };
    let start = user_ticks();
    while user_ticks() < start + 2 {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

#[test]
fn a_stalled_reader_cannot_keep_a_stopped_program_alive() {
    let program = Program::build("while 1 do printline(\"y\")", "");
    let mut child = program.start();
    read_line(child.stdout.as_mut().unwrap());
    send_signal(&child, libc::SIGTERM);
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
}

#[test]
fn a_terminal_gets_each_line_at_once() {
    let program = Program::build("(print(\"li\"); printi(1); print(chr(10)); while 1 do ())", "");
    let (mut master, mut slave) = (0, 0);
    // SAFETY: the two pointers are valid, and the descriptors that come back belong to nobody else.
    let (mut master, slave) = unsafe {
        assert_eq!(libc::openpty(&mut master, &mut slave, null_mut(), null(), null()), 0);
        (File::from_raw_fd(master), File::from_raw_fd(slave))
    };
    // The limit ends a program that never shows its line.
    let mut child = program.shell("ulimit -t 20; exec ./p").stdout(slave).spawn().unwrap();
    let line = read_line(&mut master);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(line, "li1\r\n");
}
