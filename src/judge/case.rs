//! Cases on disk: `NAME.tig`, with `NAME.in`, `NAME.out` and `NAME.status` where it needs them.
//!
//! A folder with no `.out` or `.status` file at all is *bare*, like the textbook's. There, a
//! program's opening comment says whether it is wrong.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bumpalo::Bump;
use walkdir::WalkDir;

use crate::interpret::{self, Limits, Transcript};
use crate::semant;
use crate::source::Source;

/// What a correct compiler does with a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expectation {
    /// It refuses the program, with this status if that is known.
    Rejected(Option<u8>),
    /// It accepts the program, which is not to be run.
    Compiles,
    Runs {
        output: Vec<u8>,
        status: u8,
        /// What the run writes to standard error, if that is known.
        errors: Option<Vec<u8>>,
    },
}

impl From<Transcript> for Expectation {
    fn from(Transcript { outcome, output, errors }: Transcript) -> Self {
        match outcome.ending.status() {
            Some(status) => Self::Runs { output, status, errors: Some(errors) },
            None => Self::Compiles,
        }
    }
}

impl Expectation {
    /// What the reference does with a program.
    pub fn of(source: &Source, input: &[u8], limits: Limits) -> Self {
        match semant::check(&Bump::new(), source) {
            Ok(program) => interpret::capture(source, &program, input, limits).into(),
            Err(diagnostics) => Self::Rejected(Some(diagnostics.status())),
        }
    }

    /// Writes those of the files that say this about `source` that do not exist, and lists them.
    pub fn write(&self, source: &Path) -> Result<Vec<PathBuf>> {
        let (output, status) = match self {
            Self::Rejected(status) => (None, *status),
            Self::Compiles => (None, None),
            Self::Runs { output, status, .. } => (Some(output.clone()), Some(*status)),
        };
        let status =
            status.filter(|&status| status != 0).map(|status| format!("{status}\n").into());
        let mut written = Vec::new();
        for (extension, content) in [("out", output), ("status", status)] {
            let path = source.with_extension(extension);
            if let Some(content) = content.filter(|_| !path.exists()) {
                File::create_new(&path)
                    .and_then(|mut file| file.write_all(&content))
                    .with_context(|| format!("cannot write {}", path.display()))?;
                written.push(path);
            }
        }
        Ok(written)
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    source: PathBuf,
    bare: bool,
}

/// The programs that `paths` name, and those in the folders that they name, in order.
pub fn find_cases(paths: &[PathBuf]) -> Result<Vec<Case>> {
    let mut sources = Vec::new();
    for path in paths {
        // Hidden files include the `._NAME.tig` that macOS adds to archives.
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in walk.filter_entry(shown) {
            let entry = entry.with_context(|| format!("cannot search {}", path.display()))?;
            if entry.file_type().is_file()
                && (entry.depth() == 0 || has_extension(entry.path(), "tig"))
            {
                sources.push(entry.into_path());
            }
        }
    }
    let folder = |source: &Path| Path::new(".").join(source).with_file_name("");
    let mut bare = HashSet::new();
    for folder in sources.iter().map(|source| folder(source)).collect::<HashSet<_>>() {
        let mut files = fs::read_dir(&folder)?.flatten().map(|entry| entry.path());
        // An `a.out` with no `a.tig` is somebody's executable.
        let is_expectation = |file: PathBuf| {
            (has_extension(&file, "out") || has_extension(&file, "status"))
                && file.with_extension("tig").exists()
        };
        if !files.any(is_expectation) {
            bare.insert(folder);
        }
    }
    Ok(sources
        .into_iter()
        .map(|source| Case { bare: bare.contains(&folder(&source)), source })
        .collect())
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The content of the file beside `source` that has another extension, if there is one.
fn read_beside(source: &Path, extension: &str) -> Result<Option<Vec<u8>>> {
    let path = source.with_extension(extension);
    match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        content => content.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// The standard input of the program in `source`.
pub fn read_input(source: &Path) -> Result<Vec<u8>> {
    Ok(read_beside(source, "in")?.unwrap_or_default())
}

impl Case {
    pub fn source(&self) -> &Path {
        &self.source
    }

    pub fn is_bare(&self) -> bool {
        self.bare
    }

    pub fn input(&self) -> Result<Vec<u8>> {
        read_input(&self.source)
    }

    /// What the case's files say.
    pub fn expected(&self) -> Result<Expectation> {
        let status = read_beside(&self.source, "status")?.map(|bytes| {
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            text.trim().parse::<u8>().context("its .status file must hold one number from 0 to 255")
        });
        Ok(match (read_beside(&self.source, "out")?, status.transpose()?) {
            (Some(output), status) => {
                Expectation::Runs { output, status: status.unwrap_or(0), errors: None }
            }
            (None, Some(status @ 1..=5)) => Expectation::Rejected(Some(status)),
            (None, Some(status @ 6..)) => {
                bail!("only a run ends with status {status}, and a run needs a .out file")
            }
            (None, None) if self.bare && announces_error(Source::read(&self.source)?.text()) => {
                Expectation::Rejected(None)
            }
            (None, _) => Expectation::Compiles,
        })
    }

    /// What the interpreter says.
    pub fn interpreted(&self, limits: Limits) -> Result<Expectation> {
        Ok(Expectation::of(&Source::read(&self.source)?, &self.input()?, limits))
    }

    /// Writes the expectation files of a case that lacks them, and lists them.
    pub fn bless(&self, limits: Limits) -> Result<Vec<PathBuf>> {
        let settled = match self.expected() {
            Ok(Expectation::Runs { .. } | Expectation::Rejected(Some(_))) => true,
            Ok(Expectation::Compiles | Expectation::Rejected(None)) | Err(_) => false,
        };
        if settled { Ok(Vec::new()) } else { self.interpreted(limits)?.write(&self.source) }
    }
}

/// Whether a program opens with a comment that calls it wrong, in the textbook's words.
fn announces_error(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text).to_lowercase();
    let comment = text.trim_start().strip_prefix("/*").and_then(|rest| rest.split("*/").next());
    comment.is_some_and(|comment| {
        ["error", "illegal", "mismatch"].iter().any(|word| comment.contains(word))
    })
}
