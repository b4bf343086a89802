//! What a file for SPIM needs besides the program: the runtime, and limits that it fits in.
//!
//! `runtime/spim/runtime.s` is a list of paragraphs, each a function or a variable whose first line
//! gives its name and size. Only those that the program can reach are copied.

use rustc_hash::FxHashMap;

use crate::codegen::text::put;

const RUNTIME: &str = include_str!("../../../runtime/spim/runtime.s");

/// The instructions with which SPIM calls `main`.
const START_UP_INSTRUCTIONS: u64 = 9;
/// SPIM's data segment starts this far below the first byte of `.data`.
const UNUSED_DATA: u64 = 64 << 10;

/// The bytes that a program may use of each kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub code: u64,
    pub data: u64,
    pub heap: u64,
    pub stack: u64,
}

impl Limits {
    /// What SPIM allows without flags.
    pub const DEFAULT: Self = Self {
        code: (64 << 10) - 4 * START_UP_INSTRUCTIONS,
        data: 64 << 10,
        heap: 896 << 10,
        stack: 256 << 10,
    };

    /// The arguments that make SPIM allow this much. They go before `-file`.
    pub fn flags(self) -> Vec<String> {
        let (Self { code, data, heap, stack }, default) = (self, Self::DEFAULT);
        let segment = UNUSED_DATA + data.max(default.data).next_multiple_of(8);
        let flags = [
            ("-stext", code + 4 * START_UP_INSTRUCTIONS, code > default.code),
            ("-sdata", segment, data > default.data),
            ("-ldata", segment + heap, data > default.data || heap > default.heap),
            // The stack grows by doubling, from whatever size it has.
            ("-lstack", 2 * stack, stack > default.stack),
        ];
        let needed = flags.into_iter().filter(|flag| flag.2);
        needed.flat_map(|(flag, bytes, _)| [flag.to_owned(), bytes.to_string()]).collect()
    }

    /// The command that runs a file with these limits.
    pub fn command(self) -> String {
        let flags: String = self.flags().iter().map(|flag| format!("{flag} ")).collect();
        format!("spim {flags}-file FILE.s")
    }
}

struct Paragraph {
    name: &'static str,
    is_code: bool,
    bytes: u64,
    text: &'static str,
}

fn paragraphs() -> impl Iterator<Item = Paragraph> {
    RUNTIME.split("\n\n").skip(1).map(|text| {
        let heading = text.split_once(":\t# ").and_then(|(name, rest)| {
            let (size, unit) = rest.split_once(' ')?;
            Some((name, size.parse::<u64>().ok()?, unit.starts_with("instructions")))
        });
        let (name, size, is_code) = heading.expect("a paragraph opens with its name and size");
        Paragraph { name, is_code, bytes: if is_code { 4 * size } else { size }, text }
    })
}

/// Appends the part of the runtime that these names reach, and adds its size to `limits`.
pub fn append_runtime<'a>(mut wanted: Vec<&'a str>, limits: &mut Limits, out: &mut String) {
    let mut unreached: FxHashMap<&'a str, &str> = paragraphs().map(|p| (p.name, p.text)).collect();
    while let Some(name) = wanted.pop() {
        if let Some(text) = unreached.remove(name) {
            wanted.extend(text.split(['\t', '\n', ' ', ',', '+', '-', '(']));
        }
    }
    put!(out, "\n# The runtime, compiled from C.\n");
    for (is_code, section, size) in
        [(true, "\t.text\n", &mut limits.code), (false, "\n\t.data\n", &mut limits.data)]
    {
        put!(out, section);
        for paragraph in paragraphs().filter(|paragraph| paragraph.is_code == is_code) {
            if !unreached.contains_key(paragraph.name) {
                put!(out, paragraph.text.trim_end(), '\n');
                *size += paragraph.bytes;
            }
        }
    }
}
