//! The options that decide what code a program becomes.

use std::fmt;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::{codegen, opt, translate};

#[derive(clap::Args, Clone, Debug, Default)]
#[group(skip)]
pub struct Options {
    /// What to compile for
    #[arg(long, value_enum, default_value_t)]
    pub target: Target,
    /// How much to optimise
    #[arg(short = 'O', value_enum, default_value_t, overrides_with = "level")]
    pub level: Level,
    /// Leave out the checks for nil records and bad indices
    #[arg(long)]
    pub no_checks: bool,
    /// The most heap that the program may use, as in 64M or 2G
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub heap: Option<u64>,
    /// The size of the program's stack
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub stack: Option<u64>,
    /// Let the allocator use only this many registers
    #[arg(long, value_name = "N", help_heading = INSIDE)]
    pub registers: Option<usize>,
    /// How to colour the interference graph
    #[arg(long, value_enum, default_value_t, help_heading = INSIDE)]
    pub allocator: codegen::Allocator,
    /// Skip one of the passes that `tigerc passes` lists; may be repeated
    #[arg(long, value_name = "PASS", value_delimiter = ',', help_heading = INSIDE)]
    pub disable: Vec<String>,
    /// Check the code after every stage and pass, and the register allocation
    #[arg(long, help_heading = INSIDE)]
    pub verify: bool,
    /// Say on standard error what the optimiser did, and where
    #[arg(long, help_heading = INSIDE)]
    pub remarks: bool,
    /// The program is one entry of a session, whose functions and variables later entries use.
    #[arg(skip)]
    pub interactive: bool,
}

/// The heading in `--help` of the options that only a student of the compiler needs.
pub const INSIDE: &str = "Looking inside";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Target {
    /// Linux on x86-64
    #[default]
    #[value(name = "x86-64", aliases = ["x86_64", "x86"])]
    X86_64,
    /// MIPS assembly for the SPIM simulator, with its runtime inside
    #[value(alias = "mips")]
    Spim,
    /// Linux on 32-bit little-endian MIPS
    MipsLinux,
    /// LLVM IR, for any 64-bit processor that clang knows
    Llvm,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Level {
    /// The book's compiler: static links in frames, and no optimiser
    #[value(name = "0")]
    Book,
    /// Every pass
    #[default]
    #[value(name = "2")]
    Optimised,
}

impl Options {
    pub fn optimises(&self) -> bool {
        self.level == Level::Optimised
    }

    pub fn for_translation(&self) -> translate::Settings {
        translate::Settings { word: self.target.word(), checks: !self.no_checks }
    }

    pub fn for_optimiser(&self) -> opt::Options {
        let defaults = opt::Options::default();
        // A call takes at least a word, for its return address.
        let frames = self.stack.map(|bytes| bytes / self.target.word() as u64);
        opt::Options {
            disabled: self.disable.clone(),
            verify: self.verify,
            remarks: self.remarks,
            whole_program: !self.interactive,
            vectors: self.target == Target::X86_64,
            small_code: self.target == Target::Spim,
            deepest: frames
                .map_or(defaults.deepest, |frames| frames.try_into().unwrap_or(u32::MAX)),
        }
    }

    pub fn for_back_end(&self) -> codegen::Options {
        codegen::Options {
            optimise: self.optimises(),
            unchecked: self.no_checks,
            registers: self.registers,
            allocator: self.allocator,
            verify: self.verify,
            heap_size: self.heap.unwrap_or(0),
            stack_size: self.stack.unwrap_or(0),
            interactive: self.interactive,
        }
    }
}

impl Level {
    /// The option that asks `tigerc`, or an LLVM tool, for this level.
    pub fn flag(self) -> &'static str {
        if self == Self::Book { "-O0" } else { "-O2" }
    }
}

impl Target {
    /// The size of a pointer in bytes.
    pub fn word(self) -> i32 {
        match self {
            Self::X86_64 | Self::Llvm => 8,
            Self::Spim | Self::MipsLinux => 4,
        }
    }

    /// How the name of its assembly file ends.
    pub fn extension(self) -> &'static str {
        if self == Self::Llvm { "ll" } else { "s" }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no target is hidden").get_name())
    }
}

/// Reads a number of bytes, which may end in K, M or G.
fn size(text: &str) -> Result<u64> {
    const FORM: &str = "write a whole number and K, M or G, as in 64M";
    let (number, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let shift = match unit.to_ascii_uppercase().as_str() {
        "" | "B" => 0,
        "K" | "KB" | "KIB" => 10,
        "M" | "MB" | "MIB" => 20,
        "G" | "GB" | "GIB" => 30,
        _ => anyhow::bail!(FORM),
    };
    let bytes = number.parse::<u64>().ok().context(FORM)?.saturating_mul(1 << shift);
    ensure!((64 << 10..=1 << 40).contains(&bytes), "it must be from 64K to 1024G");
    Ok(bytes)
}
