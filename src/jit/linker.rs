//! Gives every symbol an address, and puts code into memory once its references are filled in.
//!
//! Symbols keep their addresses, so code can be loaded later that uses what is there already.

use std::collections::hash_map::Entry;
use std::ops::Range;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use rustix::process::{Resource, getrlimit};

use super::host::{address_of, push_string};
use super::memory::{CODE_ALIGNMENT, Region};
use crate::codegen::{Data, Symbol};
use crate::ir::{ELEMENTS_OFFSET, FuncId, Globals, Place};
use crate::target::x86_64::assemble::Object;

const WORD: usize = 8;
const INT: usize = 4;

/// How many of each thing there must be room for.
pub struct Capacity {
    arguments: usize,
    roots: usize,
    ints: usize,
    code_bytes: usize,
}

impl Capacity {
    /// Pages cost nothing until they are used, but they do count against `ulimit -v`.
    pub fn for_session() -> Self {
        let limits =
            [Resource::As, Resource::Data].into_iter().filter_map(|limit| getrlimit(limit).current);
        let code_bytes = limits.fold(128 << 20, |bytes, limit| (limit as usize / 16).min(bytes));
        let each = code_bytes / 128;
        Self { arguments: each, roots: each, ints: each, code_bytes }
    }

    pub fn of(globals: &Globals, data: &Data, object: &Object) -> Self {
        let size = |&id| globals.strings[id].len() + ELEMENTS_OFFSET as usize + WORD;
        Self {
            arguments: data.most_arguments,
            roots: data.roots.len(),
            ints: data.ints.len(),
            code_bytes: data.strings.iter().map(size).sum::<usize>()
                + CODE_ALIGNMENT
                + object.bytes.len(),
        }
    }
}

pub struct Linker {
    region: Region,
    addresses: FxHashMap<Symbol, usize>,
    most_arguments: usize,
    /// The addresses that no variable has yet. The roots come first in the region's data.
    free_roots: Range<usize>,
    free_ints: Range<usize>,
}

impl Linker {
    pub fn new(Capacity { arguments, roots, ints, code_bytes }: Capacity) -> Result<Self> {
        let words = WORD * (roots + arguments);
        let region = Region::near(address_of("tiger_state"), words + INT * ints, code_bytes)?;
        let start = region.data();
        Ok(Self {
            region,
            addresses: [(Symbol::Arguments, start + WORD * roots)].into_iter().collect(),
            most_arguments: arguments,
            free_roots: start..start + WORD * roots,
            free_ints: start + words..start + words + INT * ints,
        })
    }

    /// Gives the address of the program's own body.
    pub fn load(&mut self, globals: &Globals, data: &Data, object: Object) -> Result<usize> {
        let most = self.most_arguments;
        ensure!(
            data.most_arguments <= most,
            "a function has more arguments than the limit of {most}"
        );
        for (places, free, size) in
            [(&data.roots, &mut self.free_roots, WORD), (&data.ints, &mut self.free_ints, INT)]
        {
            for &place in places {
                if let Entry::Vacant(entry) = self.addresses.entry(Symbol::Static(place)) {
                    ensure!(free.start < free.end, "the session has no room for more variables");
                    entry.insert(free.start);
                    free.start += size;
                }
            }
        }

        let mut strings = Vec::new();
        for &id in &data.strings {
            self.addresses.insert(Symbol::String(id), self.region.next() + strings.len());
            push_string(&mut strings, &globals.strings[id]);
        }
        strings.resize(strings.len().next_multiple_of(CODE_ALIGNMENT), 0);
        let start = self.region.next() + strings.len();
        self.addresses
            .extend(object.functions.iter().map(|&(symbol, at)| (symbol, start + at as usize)));
        let code = object.link(start, |symbol| {
            symbol.in_runtime(globals).map_or_else(|| self.addresses[&symbol], address_of)
        });
        self.region.append(&[&strings, &code])?;
        Ok(self.addresses[&Symbol::Function(FuncId::MAIN)])
    }

    /// Puts a static variable somewhere outside the linker's own memory.
    pub fn define(&mut self, place: Place, address: usize) {
        self.addresses.insert(Symbol::Static(place), address);
    }

    pub fn variable(&self, place: Place) -> Option<usize> {
        self.addresses.get(&Symbol::Static(place)).copied()
    }

    pub fn roots(&self) -> usize {
        self.region.data()
    }

    pub fn root_count(&self) -> usize {
        (self.free_roots.start - self.roots()) / WORD
    }
}
