//! The assembly, as the system's own tools take it.

use std::fs;
use std::process::{Command, Output};

use pretty_assertions::assert_eq;
use tempfile::TempDir;
use tigerc::pipeline::{Level, Options};
use tigerc::runtime;

use crate::{assembly, at};

pub struct Executable(TempDir);

impl Executable {
    pub fn new(assembly: &str) -> Self {
        Self::link(assembly, ("runtime.o", runtime::object().unwrap()), &["-nostdlib", "-static"])
    }

    fn link(assembly: &str, (runtime, contents): (&str, &[u8]), flags: &[&str]) -> Self {
        let this = Self(TempDir::new().unwrap());
        fs::write(this.0.path().join("program.s"), assembly).unwrap();
        fs::write(this.0.path().join(runtime), contents).unwrap();
        let linked = this.command("gcc").args(flags).args(["program.s", runtime]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&linked.stderr), "");
        this
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    fn run(&self) -> Output {
        Command::new(self.0.path().join("a.out")).output().unwrap()
    }

    pub fn output(&self) -> String {
        let Output { status, stdout, stderr } = self.run();
        assert!(status.success(), "{status}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }
}

const QUEENS: &str = include_str!("../../testcases/examples/queens.tig");

#[test]
fn plain_gcc_links_it_with_the_runtime_in_c() {
    let text = assembly(QUEENS, &at(Level::Optimised));
    let executable =
        Executable::link(&text, ("runtime.c", runtime::source().as_bytes()), &["-pie"]);
    assert_eq!(executable.output(), include_str!("../../testcases/examples/queens.out"));
}

#[test]
fn gdb_breaks_on_a_line_and_shows_the_calls() {
    let text = "let function down(n: int): int =
                  if n = 0
                  then (print(\"bottom\"); 0)
                  else n + down(n - 1)
                in printi(down(2))
                end";
    let executable = Executable::new(&assembly(text, &at(Level::Book)));
    let mut gdb = executable.command("gdb");
    gdb.args([
        "-nx",
        "-batch",
        "-ex",
        "break test.tig:3",
        "-ex",
        "run",
        "-ex",
        "backtrace 4",
        "a.out",
    ]);
    let Ok(session) = gdb.output() else {
        assert!(std::env::var_os("CI").is_none(), "gdb is not installed");
        return eprintln!("skipped: gdb is not installed");
    };
    let session = String::from_utf8(session.stdout).unwrap();
    let frames = session.lines().filter(|line| line.starts_with('#'));
    let frames: Vec<String> = frames
        .map(|line| line.rsplit([' ']).take(4).collect::<Vec<_>>())
        .map(|words| format!("{} {}", words[3], words[0]))
        .collect();
    assert_eq!(
        frames,
        ["down test.tig:3", "down test.tig:4", "down test.tig:4", "tiger_main test.tig:5"]
    );
}

/// The frame is larger than the stack's guard, and its far end is the first to be written.
#[test]
fn a_huge_frame_cannot_step_over_the_guard() {
    let (source, mut program) = crate::compile(
        "let function f(n: int): int = f(n + 1) + 1 in printi(f(0)) end",
        &at(Level::Book),
    );
    program
        .functions
        .iter_mut()
        .flat_map(|f| f.frames.values_mut())
        .for_each(|frame| frame.size = 3 << 20);
    let options = Options { stack: Some(16 << 20), ..at(Level::Book) };
    let text = tigerc::pipeline::assembly(program, &source, &options);
    let Output { status, stderr, .. } = Executable::new(&text).run();
    assert_eq!(status.code(), Some(120));
    assert_eq!(str::from_utf8(&stderr), Ok("test.tig: runtime error: stack overflow\n"));
}

#[test]
fn names_that_mean_something_to_the_assembler_are_only_names() {
    let names = ["rax", "ret", "main", "memcpy", "tiger_print", "tiger_program", "string", "tiger"];
    let declarations =
        names.map(|name| format!("function {name}() = print(\"{name} \")\n")).concat();
    let text = format!("let {declarations} in {}() end", names.join("(); "));
    let printed = Executable::new(&assembly(&text, &at(Level::Book))).output();
    assert_eq!(printed, names.join(" ") + " ");
}

#[test]
fn without_checks_a_negative_index_reads_before_the_array() {
    let text = "let type row = array of int var a := row[5] of 0 var i := ord(getchar()) in printi(a[i]) end";
    let options = Options { no_checks: true, ..at(Level::Book) };
    assert_eq!(Executable::new(&assembly(text, &options)).output(), "5");
}
