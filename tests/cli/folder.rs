//! A temporary folder to run `tigerc` in.

use std::ffi::OsStr;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const HELLO: &str = r#"print("hello\n")"#;

pub struct Folder(TempDir);

#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    pub status: i32,
    pub output: String,
    pub errors: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| fs::write(folder.path(name), text).unwrap());
        folder
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names of its files, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap().map(Result::unwrap);
        let mut names: Vec<_> =
            entries.map(|entry| entry.file_name().display().to_string()).collect();
        names.sort();
        names
    }

    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env_remove("CLICOLOR_FORCE").env_remove("RUST_BACKTRACE");
        command
    }

    /// `tigerc` with these arguments, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_tigerc"));
        command.args(arguments.split_whitespace());
        command
    }

    pub fn tigerc(&self, arguments: &str) -> Run {
        run(&mut self.command(arguments), "")
    }
}

#[track_caller]
pub fn run(command: &mut Command, input: &str) -> Run {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    file.rewind().unwrap();
    let run = command.stdin(file).output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [output, errors] =
        [run.stdout, run.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
    let Some(status) = run.status.code() else { panic!("{command:?}: {}\n{errors}", run.status) };
    Run { status, output, errors }
}

impl Run {
    /// The output of a run that succeeded, and said nothing else.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!((self.status, self.errors.as_str()), (0, ""));
        self.output
    }

    #[track_caller]
    pub fn fails(&self, status: i32, message: &str) {
        let right =
            self.status == status && self.errors.contains(message) && self.output.is_empty();
        assert!(right, "wanted status {status} and {message:?}, but got {self:#?}");
    }
}

/// Whether a test may use this tool. In CI every tool must be there.
pub fn installed(tool: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).any(|folder| folder.join(tool).is_file());
    assert!(found || std::env::var_os("CI").is_none(), "{tool} is not installed");
    if !found {
        eprintln!("skipping what needs {tool}");
    }
    found
}

/// The targets whose programs can run here.
pub fn targets() -> Vec<&'static str> {
    let tools: [(_, &[_]); _] = [
        ("x86-64", &["gcc"]),
        ("spim", &["spim"]),
        ("mips-linux", &["mipsel-linux-gnu-gcc", "qemu-mipsel"]),
        ("llvm", &["clang", "lli"]),
    ];
    let usable = |&(target, tools): &(&str, &[&str])| {
        let suits_host = target != "x86-64" || tigerc::runtime::object().is_some();
        suits_host && tools.iter().all(|tool| installed(tool))
    };
    tools.into_iter().filter(usable).map(|(target, _)| target).collect()
}
