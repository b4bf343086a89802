//! Runs every case under `testcases/` in every configuration.
//!
//! A test is named `CONFIGURATION::FOLDER/CASE`, so `cargo test --test cases O2::traps` picks some.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use libtest_mimic::{Arguments, Failed, Trial};
use tigerc::judge::{Case, Compiler, Expectation, Mode, Tigerc, find_cases};

struct Configuration {
    name: &'static str,
    mode: Mode,
    options: &'static str,
    stress: Option<u32>,
    /// Only the cases whose paths start with this.
    within: &'static str,
}

const fn run(name: &'static str, options: &'static str) -> Configuration {
    Configuration { name, mode: Mode::Run, options, stress: None, within: "" }
}

/// The first also judges the cases that are not run, whose verdict no option changes.
const CONFIGURATIONS: &[Configuration] = &[
    run("O2", "-O2 --verify"),
    run("O0", "-O0 --verify"),
    Configuration { stress: Some(7), ..run("O2-strained", "-O2 --verify --registers=6") },
    Configuration { stress: Some(7), ..run("O0-strained", "-O0 --verify --registers=6") },
    Configuration { mode: Mode::Executable, within: "examples", ..run("executable", "") },
    run("spim-O2", "--target spim -O2 --verify"),
    run("spim-O0", "--target spim -O0 --verify"),
    run("mips-linux-O2", "--target mips-linux -O2 --verify"),
    run("mips-linux-O0", "--target mips-linux -O0 --verify"),
    Configuration {
        stress: Some(7),
        ..run("mips-linux-strained", "--target mips-linux -O2 --verify --registers=6")
    },
    run("llvm-O2", "--target llvm -O2"),
    run("llvm-O0", "--target llvm -O0"),
    Configuration {
        mode: Mode::Executable,
        stress: Some(7),
        within: "traps",
        ..run("llvm-strained", "--target llvm -O2")
    },
    Configuration { mode: Mode::Interpret, ..run("interpreter", "") },
];

fn main() -> anyhow::Result<std::process::ExitCode> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("testcases");
    let cases = find_cases(std::slice::from_ref(&root))?;
    let mut trials = Vec::new();
    for (position, configuration) in CONFIGURATIONS.iter().enumerate() {
        let tigerc = Tigerc {
            program: env!("CARGO_BIN_EXE_tigerc").into(),
            mode: configuration.mode,
            options: configuration.options.split_whitespace().map(str::to_owned).collect(),
            stress: configuration.stress,
            timeout: Duration::from_secs(300),
        };
        // In CI every tool is installed, so there the cases run and fail.
        let obstacle = if std::env::var_os("CI").is_some() { None } else { tigerc.obstacle()? };
        if let Some(obstacle) = &obstacle {
            eprintln!("skipping {}: {obstacle}", configuration.name);
        }
        let compiler = Arc::new(Compiler::Own(tigerc));
        for case in &cases {
            let path = case.source().strip_prefix(&root)?.with_extension("");
            let expected = case.expected()?;
            if path.starts_with(configuration.within)
                && (position == 0 || matches!(expected, Expectation::Runs { .. }))
            {
                let (name, compiler, case) = (
                    format!("{}::{}", configuration.name, path.display()),
                    compiler.clone(),
                    case.clone(),
                );
                let trial = Trial::test(name, move || check(&compiler, &case, &expected));
                trials.push(trial.with_ignored_flag(obstacle.is_some()));
            }
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn check(compiler: &Compiler, case: &Case, expected: &Expectation) -> Result<(), Failed> {
    match compiler.judge(case.source(), &case.input()?, expected)? {
        Some(failure) => Err(failure.into()),
        None => Ok(()),
    }
}
