//! `tigerc test --random`: compares compilers with the interpreter on generated programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::compiler::{Compiler, Mode};
use super::{Expectation, Options, Tally, first_failure, judge_all, shell};
use crate::generate;
use crate::interpret::Limits;
use crate::source::Source;

const TARGETS: &[&str] = &["x86-64", "spim", "mips-linux", "llvm"];

/// A compiler that gets everything wrong should not fill the disk.
const MOST_SAVED: usize = 20;

#[derive(clap::Args, Debug)]
#[group(skip)]
pub struct Arguments {
    /// Test N generated programs against the interpreter
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub random: Option<u32>,
    /// The seed of the first program; the rest count up from it
    #[arg(long, value_name = "N", default_value_t = 1, requires = "random")]
    seed: u64,
    /// Roughly how long each program is
    #[arg(long, value_name = "LINES", requires = "random")]
    #[arg(default_value_t = generate::DEFAULT_SIZE, value_parser = generate::size_parser())]
    size: u32,
    /// Keep to what the book defines; the default with --compile
    #[arg(long, requires = "random")]
    portable: bool,
    /// Use the whole library, overflow and run-time errors; the default without --compile
    #[arg(long, requires = "random", conflicts_with = "portable")]
    full: bool,
    /// Where to keep the programs that fail
    #[arg(long, value_name = "FOLDER", default_value = "failures", requires = "random")]
    save: PathBuf,
}

pub fn judge(count: u32, arguments: &Arguments, options: &Options) -> Result<Tally> {
    let compilers = options.compilers(TARGETS, &["0", "2"])?;
    // Without checks, a program that fails one means nothing.
    let portable =
        arguments.portable || !arguments.full && (options.is_foreign() || !options.has_checks());
    let failures = AtomicUsize::new(0);
    judge_all(count as usize, |number| {
        let seed = arguments.seed.wrapping_add(number as u64);
        let read_input = !portable && seed.is_multiple_of(3);
        let text = generate::program(&generate::Arguments {
            seed,
            size: arguments.size,
            portable,
            read_input,
        });
        let input = if read_input { generate::input(seed) } else { Vec::new() };

        let scratch = tempfile::tempdir()?;
        let path = std::path::absolute(scratch.path().join(format!("seed-{seed}.tig")))?;
        fs::write(&path, &text)?;
        let source = Source::new(path.to_string_lossy(), text.into_bytes());
        let expected = Expectation::of(&source, &input, Limits::default());
        ensure!(
            matches!(expected, Expectation::Runs { .. }),
            "seed {seed} gave a program that cannot run"
        );

        let mut random = Rng::with_seed(seed);
        let compilers: Vec<_> =
            compilers.iter().map(|compiler| strain(compiler, &mut random)).collect();
        let Some((compiler, failure)) = first_failure(&compilers, &path, &input, &expected)? else {
            return Ok(None);
        };
        let mut report = format!("seed {seed}{}: {failure}", compiler.label());
        if failures.fetch_add(1, Ordering::Relaxed) < MOST_SAVED {
            let saved = save(&arguments.save, seed, source.text(), &input, &expected)
                .with_context(|| {
                    format!("cannot save seed {seed} in {}", arguments.save.display())
                })?;
            let saved = shell::quote(&saved.to_string_lossy());
            report += &format!("\n  to shrink it: tigerc reduce {saved}{}", compiler.options());
        }
        Ok(Some(report))
    })
}

/// Now and then makes life harder for our own compiler, in ways that the options left open.
fn strain(compiler: &Compiler, random: &mut Rng) -> Compiler {
    let mut compiler = compiler.clone();
    if let Compiler::Own(tigerc) = &mut compiler
        && tigerc.mode != Mode::Interpret
    {
        let registers = format!("={}", random.u8(6..10));
        for (option, value) in [("--registers", registers.as_str()), ("--verify", "")] {
            if random.u8(..4) == 0 && !tigerc.options.iter().any(|given| given.starts_with(option))
            {
                tigerc.options.push(format!("{option}{value}"));
            }
        }
        let stress = random.choice([1, 3, 17]).filter(|_| random.u8(..4) == 0);
        tigerc.stress = tigerc.stress.or(stress);
    }
    compiler
}

/// Keeps a program as a case, under a name that no other program has.
fn save(
    folder: &Path,
    seed: u64,
    text: &[u8],
    input: &[u8],
    expected: &Expectation,
) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let names = std::iter::once(format!("seed-{seed}.tig"))
        .chain((2..).map(|n| format!("seed-{seed}-{n}.tig")));
    let is_free = |path: &PathBuf| {
        ["tig", "in", "out", "status"].iter().all(|e| !path.with_extension(e).exists())
    };
    let path = names
        .map(|name| folder.join(name))
        .find(|path| is_free(path) || fs::read(path).is_ok_and(|saved| saved == text))
        .expect("the names never run out");
    if is_free(&path) {
        fs::write(&path, text)?;
        if !input.is_empty() {
            fs::write(path.with_extension("in"), input)?;
        }
        expected.write(&path)?;
    }
    Ok(path)
}
