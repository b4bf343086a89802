//! Starts the outside tools: linkers and simulators. A missing one is an error that names its package.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::os::fd::IntoRawFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Error, Result, anyhow, ensure};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub struct Tool {
    pub program: &'static str,
    /// The environment variable that names another command, which may have arguments.
    pub variable: &'static str,
    /// The package in Debian and Ubuntu.
    pub package: &'static str,
}

pub const GCC: Tool = Tool { program: "gcc", variable: "CC", package: "gcc" };
pub const CLANG: Tool = Tool { program: "clang", variable: "TIGER_CLANG", package: "clang" };
pub const LLI: Tool = Tool { program: "lli", variable: "TIGER_LLI", package: "llvm" };
pub const SPIM: Tool = Tool { program: "spim", variable: "TIGER_SPIM", package: "spim" };
pub const QEMU: Tool =
    Tool { program: "qemu-mipsel", variable: "TIGER_QEMU", package: "qemu-user" };
pub const MIPS_GCC: Tool = Tool {
    program: "mipsel-linux-gnu-gcc",
    variable: "TIGER_MIPS_CC",
    package: "gcc-mipsel-linux-gnu",
};

impl Tool {
    fn chosen(&self) -> Option<String> {
        env::var(self.variable).ok().filter(|command| !command.trim().is_empty())
    }

    pub fn command(&self) -> Command {
        let chosen = self.chosen().unwrap_or_else(|| self.program.to_owned());
        if fs::metadata(&chosen).is_ok() {
            return Command::new(chosen);
        }
        let mut words = chosen.split_whitespace();
        let mut command = Command::new(words.next().expect("the command is not blank"));
        command.args(words);
        command
    }

    /// Explains why the tool's command did not start.
    pub fn cannot_start(&self, error: io::Error) -> Error {
        let Self { program, variable, package } = self;
        match self.chosen() {
            Some(chosen) => anyhow!("cannot run `{chosen}`, which ${variable} names: {error}"),
            None if error.kind() == io::ErrorKind::NotFound => anyhow!(
                "cannot find `{program}`; install it (`apt install {package}` on Debian and \
                 Ubuntu), or name another in ${variable}"
            ),
            None => anyhow!("cannot run `{program}`: {error}"),
        }
    }

    /// Has this compiler driver make an executable of `inputs`, each a file's name and contents.
    pub fn link(&self, flags: &[&str], inputs: &[(&str, &[u8])]) -> Result<Vec<u8>> {
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let executable = scratch.path().join("program");
        let mut command = self.command();
        command.args(flags).arg("-o").arg(&executable).stdin(Stdio::null());
        for (name, contents) in inputs {
            let path = scratch.path().join(name);
            fs::write(&path, contents).context("cannot write a temporary file")?;
            command.arg(path);
        }
        let run = command.output().map_err(|error| self.cannot_start(error))?;
        let (name, said) = (command.get_program().display(), String::from_utf8_lossy(&run.stderr));
        ensure!(run.status.success(), "`{name}` failed ({})\n{}", run.status, said.trim_end());
        fs::read(executable).with_context(|| format!("`{name}` wrote no executable"))
    }

    /// Becomes the tool, so that streams, signals and the exit status need no passing on. Returns
    /// only if it cannot.
    pub fn exec(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Error {
        self.cannot_start(self.command().args(arguments).exec())
    }
}

/// Gives the tools started from now on a deep stack, as far as the system allows. LLVM recurses
/// along chains of values, and a few thousand statements overflow the usual 8 MB.
pub fn allow_deep_recursion() {
    const WANTED: u64 = 1 << 30;
    let Rlimit { current, maximum } = getrlimit(Resource::Stack);
    let current = current.map(|current| current.max(maximum.unwrap_or(WANTED).min(WANTED)));
    // Most programs compile with the limit as it is.
    let _ = setrlimit(Resource::Stack, Rlimit { current, maximum });
}

/// A path at which this process, and any that it becomes or starts, can read `contents`. The file
/// has no name in any folder, so nothing is left behind however the run ends.
pub fn nameless_file(contents: &[u8]) -> Result<PathBuf> {
    let create = || -> io::Result<_> {
        let mut named = tempfile::NamedTempFile::new()?;
        named.write_all(contents)?;
        rustix::fs::fchmod(&named, rustix::fs::Mode::RWXU)?;
        // A file that is open for writing cannot be executed.
        let file = fs::File::open(&named)?;
        fcntl_setfd(&file, FdFlags::empty())?;
        Ok(file.into_raw_fd())
    };
    Ok(format!("/dev/fd/{}", create().context("cannot write a temporary file")?).into())
}
