//! Writes results. A file appears whole or not at all, and never in the place of a program.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, IsTerminal, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

/// Writes a command's whole result to standard output.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<ExitCode> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush());
    written.context("cannot write to standard output")?;
    Ok(ExitCode::SUCCESS)
}

pub struct Output {
    path: PathBuf,
    executable: bool,
}

impl Output {
    /// The `chosen` path, or else the source's stem in the current folder. What has no `extension`
    /// is an executable.
    pub fn new(chosen: Option<&Path>, source: &Path, extension: Option<&str>) -> Result<Self> {
        let path = chosen.map_or_else(|| default_path(source, extension), Path::to_owned);
        let executable = extension.is_none();
        if path == *"-" {
            let garbles = executable && io::stdout().is_terminal();
            ensure!(!garbles, "an executable cannot be printed on a terminal; -S prints assembly");
        } else if let Ok(existing) = fs::metadata(&path) {
            let name = path.display();
            ensure!(!existing.is_dir(), "{name} is a folder; name the output with -o");
            let is_program =
                is_source(&existing, source) || ends_in(&fs::canonicalize(&path)?, &["tig"]);
            let refusal = format!("the output would overwrite the program {name}; use another -o");
            ensure!(!(existing.is_file() && is_program), refusal);
        }
        let name = path.display();
        ensure!(!ends_in(&path, &["tig"]), "{name} is a name for a program; use another -o");
        let is_text = executable && ends_in(&path, &["s", "asm", "ll"]);
        ensure!(!is_text, "{name} would hold an executable; add -S to write assembly");
        Ok(Self { path, executable })
    }

    pub fn write(&self, bytes: &[u8]) -> Result<ExitCode> {
        if self.path == *"-" {
            return print(bytes);
        }
        self.replace(bytes).with_context(|| format!("cannot write {}", self.path.display()))?;
        Ok(ExitCode::SUCCESS)
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        let path = match fs::metadata(&self.path) {
            // A device or a pipe is written to, and a link is followed.
            Ok(existing) if !existing.is_file() => return fs::write(&self.path, bytes),
            Ok(_) => fs::canonicalize(&self.path)?,
            Err(_) => std::path::absolute(&self.path)?,
        };
        let mode = Permissions::from_mode(if self.executable { 0o777 } else { 0o666 });
        let folder = path.parent().unwrap_or(&path);
        if !folder.is_dir() {
            return Err(io::Error::other("its folder does not exist"));
        }
        // The library's messages name the temporary file, which would only puzzle.
        let file = tempfile::Builder::new().prefix(".tigerc").permissions(mode).tempfile_in(folder);
        let file = file.map_err(|error| error.kind())?;
        file.as_file().write_all(bytes)?;
        file.persist(&path)?;
        Ok(())
    }
}

fn default_path(source: &Path, extension: Option<&str>) -> PathBuf {
    let stem = source.file_stem().filter(|_| source != "-").unwrap_or("tiger_out".as_ref());
    let mut path = Path::new(".").join(stem);
    // Notepad and browsers save `prog.tig` as `prog.tig.txt`.
    if ends_in(&path, &["tig"]) {
        path.set_extension("");
    }
    path.add_extension(extension.unwrap_or(""));
    path
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
}

fn is_source(file: &Metadata, source: &Path) -> bool {
    let source = if source == "-" {
        io::stdin().as_fd().try_clone_to_owned().and_then(|input| File::from(input).metadata())
    } else {
        fs::metadata(source)
    };
    source.is_ok_and(|source| (source.dev(), source.ino()) == (file.dev(), file.ino()))
}
