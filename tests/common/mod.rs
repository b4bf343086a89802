//! Builds and runs a program through the shell, for the tests of whole programs.
#![allow(dead_code, reason = "each test file uses its own part")]

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};

use pretty_assertions::assert_eq;
use tempfile::TempDir;

pub const GRAPH: &str = include_str!("../runtime/graph.tig");
pub const LIBRARY: &str = include_str!("../runtime/library.tig");
pub const LEVELS: [&str; 2] = ["-O0", "-O2"];

/// A folder that holds `p.tig` and the executable `p`.
pub struct Program(pub TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Program {
    pub fn build(source: &str, options: &str) -> Self {
        Self::build_with(source, &format!("$TIGERC p.tig -o p {options}"))
    }

    pub fn build_with(source: &str, script: &str) -> Self {
        let program = Self(tempfile::tempdir().unwrap());
        fs::write(program.0.path().join("p.tig"), source).unwrap();
        program.run(script).prints("");
        program
    }

    pub fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(self.0.path());
        command.env("TIGERC", env!("CARGO_BIN_EXE_tigerc"));
        command.env_remove("TIGER_GC_STRESS").env_remove("TIGER_GC_STATS");
        command
    }

    pub fn run(&self, script: &str) -> Run {
        let output = self.shell(script).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Starts the program with a pipe for each stream.
    pub fn start(&self) -> Child {
        let mut command = self.shell("exec ./p");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.spawn().unwrap()
    }
}

impl Run {
    #[track_caller]
    pub fn prints(&self, stdout: &str) -> &Self {
        assert_eq!((self.status, &*self.stdout), (Some(0), stdout), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn fails(&self, stdout: &str, what: &str) {
        let message = format!("p.tig: runtime error: {what}\n");
        assert_eq!((self.status, &*self.stdout, &self.stderr), (Some(120), stdout, &message));
    }

    /// The number that `TIGER_GC_STATS` printed before `unit`.
    pub fn statistic(&self, unit: &str) -> u64 {
        let (before, _) = self.stderr.split_once(unit).unwrap();
        before.split_whitespace().last().unwrap().parse().unwrap()
    }
}

/// What [`LIBRARY`] prints.
pub fn library_output() -> String {
    let mut numbers = String::new();
    for power in (0..10).map(|exponent| 10i32.pow(exponent)) {
        numbers += &format!("{} {power} {}\n", power - 1, -power - 1);
    }
    numbers += "2147483647 -2147483648\n";
    numbers
}

/// A program with a list type and the usual functions on it.
pub fn with_lists(declarations: &str, body: &str) -> String {
    format!(
        "let type list = {{head: int, tail: list}}
             type lists = array of list
             type ints = array of int
             function length(l: list): int =
               let var n := 0 in while l <> nil do (n := n + 1; l := l.tail); n end
             function make(n: int): list =
               let var l: list := nil in for i := 1 to n do l := list{{head = i, tail = l}}; l end
             function churn(thousands: int) =
               for i := 1 to thousands do if length(make(1000)) <> 1000 then exit(1)
             {declarations}
         in {body} end"
    )
}

pub fn read_line(from: &mut impl Read) -> String {
    let mut line = String::new();
    BufReader::with_capacity(1, from).read_line(&mut line).unwrap();
    line
}

pub fn send_signal(child: &Child, signal: i32) {
    // SAFETY: takes no pointers, and the child has not been waited for, so the id is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
}
