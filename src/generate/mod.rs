//! Writes random programs that are well typed, end quickly and print what they compute.
//!
//! A program is a prelude, some types and a row of sections. Each section declares variables and
//! functions, runs them, and prints a checksum of all that it can see. Three rules keep it going:
//!
//! - Loops and recursion run on counters that no other code may assign, and within a cost budget.
//! - All arrays of a type have at least that type's length, and only a `next` field is ever nil,
//!   so a safe access can be written knowing nothing but types.
//! - Only the last section, and only in some programs, takes risks that can end in an error.
//!
//! Every method returns text that can stand as an operand (a value) or a branch (a statement).

mod context;
mod functions;
mod hazards;
mod idioms;
mod integers;
mod kernels;
mod loops;
mod machines;
mod statements;
mod types;
mod values;

use std::io::{self, Write};
use std::process::ExitCode;

use context::{Generator, indent};

/// The number of lines that a program has unless told otherwise.
pub const DEFAULT_SIZE: u32 = 250;

/// About what a program grows by, on average, from the moment that its next section is the last.
const LINES_IN_LAST_SECTIONS: usize = 160;

/// Roughly how many expressions one section may evaluate.
const SECTION_COST: i64 = 40_000;

/// Which program to write.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct Arguments {
    /// The same seed and options always give the same program
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Roughly how long the program is
    #[arg(long, value_name = "LINES", default_value_t = DEFAULT_SIZE, value_parser = size_parser())]
    pub size: u32,
    /// Keep to what the book defines: its library, no overflow, no run-time errors
    #[arg(long)]
    pub portable: bool,
    /// Let the program read standard input; any input will do
    #[arg(long)]
    pub read_input: bool,
}

/// Reads the value of `--size`.
pub fn size_parser() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=1_000_000)
}

pub fn command(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    io::stdout().write_all(program(arguments).as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

pub fn program(arguments: &Arguments) -> String {
    let mut generator = Generator::new(arguments);
    // One ordinary section already makes a program of over a hundred lines.
    let is_brief = arguments.size < 90;
    let library =
        if arguments.portable { include_str!("portable.tig") } else { include_str!("full.tig") };
    let mut declarations = vec![
        include_str!("prelude.tig").trim_end().to_owned(),
        library.trim_end().to_owned(),
        generator.declare_types(is_brief),
    ];
    let mut sections = Vec::new();
    let mut lines: usize = declarations.iter().map(|text| text.lines().count()).sum();
    loop {
        let last = lines + LINES_IN_LAST_SECTIONS >= arguments.size as usize;
        let reckless = last && !arguments.portable && generator.chance(35);
        let (declared, run) = generator.section(is_brief, reckless);
        lines += declared.lines().count() + run.lines().count();
        declarations.push(declared);
        sections.push(run);
        if last {
            break;
        }
    }
    sections.push(generator.ending());
    format!(
        "/* tigerc generate --seed {} --size {}{}{} */\nlet{}\nin{}\nend\n",
        arguments.seed,
        arguments.size,
        if arguments.portable { " --portable" } else { "" },
        if arguments.read_input { " --read-input" } else { "" },
        indent(&declarations.join("\n")),
        indent(&sections.join(";\n")),
    )
}

/// Something for a program that reads to read: digits, line ends and any other byte.
pub fn input(seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let byte = |random: &mut fastrand::Rng| match random.u8(..8) {
        0 => b'\n',
        1 => b'\r',
        2..5 => random.u8(..),
        _ => random.u8(b'0'..=b'9'),
    };
    (0..random.u8(..)).map(|_| byte(&mut random)).collect()
}

impl Generator {
    /// The top-level declarations of one section, and the code that runs it.
    fn section(&mut self, is_brief: bool, reckless: bool) -> (String, String) {
        let (most_variables, most_groups, depth) = if is_brief { (3, 1, 1) } else { (5, 2, 3) };
        let mut declarations = Vec::new();
        for _ in 0..self.between(2, most_variables) {
            declarations.push(self.budgeted(SECTION_COST / 10, |this| this.variable(false)).0);
        }
        // The variables get their values before any section runs, so those must not fail.
        self.reckless = reckless;
        let mut statements = Vec::new();
        for _ in 0..self.between(0, most_groups) {
            let (group, _) = self.budgeted(SECTION_COST / 4, |this| this.function_group(depth));
            declarations.push(group);
            statements.push(self.budgeted(SECTION_COST / 2, Self::exercise_newest).0);
        }
        let (body, _) = self.budgeted(SECTION_COST, |this| {
            let first = if this.chance(40) { this.enclosed(depth) } else { this.statements(depth) };
            if is_brief && this.chance(70) {
                return first;
            }
            let aimed = match this.between(0, 3) {
                0 if this.risk(80) => this.invariant_fault(0),
                1 if this.risk(50) => this.runaway_loop(0),
                2 if this.risk(50) => this.self_bounded_loop(0),
                0 | 1 => this.counted_loop(1),
                _ => this.vector_kernel(0),
            };
            first + ";\n" + &aimed.unwrap_or_else(|| this.statement(0))
        });
        statements.push(body);
        statements.push(self.budgeted(SECTION_COST, |this| this.observe_newest(12)).0);
        statements.push("report()".to_owned());
        (declarations.join("\n"), statements.join(";\n"))
    }

    fn ending(&mut self) -> String {
        if !self.portable && self.chance(10) {
            "exit(checksum)".to_owned()
        } else {
            // Many compilers make the program's value its exit status.
            "0".to_owned()
        }
    }
}
