//! A whole program as one file of assembly: its functions, then its data, then for SPIM the runtime.

use super::finish::{SET_GP, finish};
use super::instr::{Address, Code, Instr};
use super::print::{Printer, Shown};
use super::spim::{self, Limits};
use super::statics::FIXED_WORDS;
use super::{Mips, Platform, delay, reach, slow_paths};
use crate::codegen::text::{Comment, LineMarker, Quoted, put};
use crate::codegen::{SlowPath, Symbol};
use crate::ir::FuncId;
use crate::tac::Function;
use crate::target::native;

/// SPIM sends a branch astray from about 8190 instructions on, a quarter of the real range.
const SPIM_REACH: u32 = 8000;
/// Half of the real range, since delay slots may double a distance.
const LINUX_REACH: u32 = 16000;

/// SPIM must be allowed twice the stack, and that must stay clear of the largest heap.
const MOST_SPIM_STACK: u64 = 256 << 20;

/// The usual descriptors of standard output and error.
pub const STANDARD_STREAMS: [i32; 2] = [1, 2];

/// A file for SPIM, and what SPIM must allow it.
pub struct ForSpim {
    pub text: String,
    pub limits: Limits,
}

/// Part of a file.
#[derive(Default)]
struct Text {
    code: String,
    data: String,
    code_bytes: u64,
    data_bytes: u64,
    /// What it needs of the runtime, and the slow paths that it calls.
    imports: Vec<Symbol>,
}

pub fn for_linux(target: &Mips, functions: Vec<Function>) -> String {
    let mut text = target.functions(functions);
    let (heap, stack) = (target.options.heap_size, target.options.stack_size);
    target.add_data("tiger_enter", heap, stack, &mut text);
    let mut file = String::new();
    let out = &mut file;
    put!(out, "# ", Comment(target.source.name().as_bytes()), ", for MIPS Linux.\n");
    put!(out, "# Link it with the output of `tigerc runtime`: mipsel-linux-gnu-gcc -static\n");
    put!(out, "\t.abicalls\n\t.option\tpic0\n");
    LineMarker::file(target.source, out);
    put!(out, "\t.text\n\t.set\tnoreorder\n\t.globl\ttiger_program\n\t.globl\ttiger_state\n");
    target.entry("tiger_enter", "tiger_main", out);
    put!(out, "\tnop\n", *text.code, "\n\t.data\n", *text.data);
    put!(out, "\t.section\t.note.GNU-stack,\"\",@progbits\n");
    file
}

/// `streams` are the descriptors that the program writes to as standard output and error.
pub fn for_spim(target: &Mips, functions: Vec<Function>, streams: [i32; 2]) -> ForSpim {
    let chosen = |size: u64, default| if size == 0 { default } else { size & !7 };
    let heap = chosen(target.options.heap_size, Limits::DEFAULT.heap);
    let stack = chosen(target.options.stack_size, Limits::DEFAULT.stack).min(MOST_SPIM_STACK);
    let mut text = target.functions(functions);
    target.add_data("tiger_main", heap, stack, &mut text);
    put!(&mut text.data, "tiger_streams:\n\t.word\t", streams[0], ", ", streams[1], '\n');
    let code = text.code_bytes + 4 * u64::from(SET_GP.words() + 1);
    let mut limits = Limits { code, data: text.data_bytes + 8, heap, stack };

    let imports = text.imports.iter().filter_map(|symbol| symbol.in_runtime(target.globals));
    let mut runtime = String::new();
    spim::append_runtime(imports.chain(["tiger_start"]).collect(), &mut limits, &mut runtime);

    let mut file = String::new();
    let out = &mut file;
    put!(out, "# ", Comment(target.source.name().as_bytes()), ", with its runtime. To run it:\n");
    put!(out, "#   ", *limits.command(), "\n\t.text\n\t.globl\tmain\n");
    target.entry("main", "tiger_start", out);
    put!(out, *text.code, "\n\t.data\n", *text.data, *runtime);
    ForSpim { text: file, limits }
}

impl Text {
    fn append(&mut self, other: Self) {
        self.code += &other.code;
        self.data += &other.data;
        self.code_bytes += other.code_bytes;
        self.data_bytes += other.data_bytes;
        self.imports.extend(other.imports);
    }
}

impl Mips<'_> {
    fn printer(&self, function: FuncId) -> Printer<'_> {
        Printer { target: self, function, temps: None }
    }

    /// The first code to run, which sets `$gp`.
    fn entry(&self, name: &str, next: &str, out: &mut String) {
        put!(out, name, ":\n\t");
        self.printer(FuncId::MAIN).instr(&SET_GP, &[], out);
        put!(out, "\n\tj\t", next, '\n');
    }

    fn functions(&self, functions: Vec<Function>) -> Text {
        let mut text = Text::default();
        let parts = native::each_function(functions, |function| {
            let allocated = native::lower(self, self.globals, function, &self.options);
            let (code, id) = (finish(self, &allocated), allocated.id);
            drop(allocated);
            self.write(code, id)
        });
        parts.into_iter().for_each(|part| text.append(part));
        for path in SlowPath::ALL {
            if text.imports.contains(&Symbol::SlowPath(path)) {
                text.append(self.write(slow_paths::routine(self, path), FuncId::MAIN));
            }
        }
        text
    }

    /// Makes the branches fit the platform.
    pub(super) fn settle(&self, code: &mut Code) {
        let is_linux = self.platform == Platform::Linux;
        reach::lengthen_branches(code, if is_linux { LINUX_REACH } else { SPIM_REACH });
        if is_linux {
            delay::fill_delay_slots(code);
        }
    }

    fn write(&self, mut code: Code, function: FuncId) -> Text {
        let is_linux = self.platform == Platform::Linux;
        self.settle(&mut code);
        let (printer, mut text) = (self.printer(function), Text::default());
        let (name, out) = (Shown(printer, code.symbol), &mut text.code);
        let mut marker = LineMarker::new(self.source, is_linux);
        put!(out, '\n');
        if is_linux {
            put!(out, "\t.type\t", name, ", @function\n");
        }
        put!(out, name, ":\n");
        for item in &code.items {
            if !matches!(item.instr, Instr::Label(_)) {
                marker.mark(item.span, out);
                put!(out, '\t');
            }
            printer.instr(&item.instr, &[], out);
            printer.remark(&item.instr, out);
            put!(out, '\n');
            text.code_bytes += 4 * u64::from(item.instr.words());
            if let Instr::Call(symbol, _) | Instr::La(_, Address::Symbol(symbol, _)) = item.instr
                && !matches!(symbol, Symbol::Function(_) | Symbol::String(_))
                && !text.imports.contains(&symbol)
            {
                text.imports.push(symbol);
            }
        }
        if is_linux {
            put!(out, "\t.size\t", name, ", .-", name, '\n');
        }
        for (block, labels) in code.tables {
            put!(&mut text.data, Shown(printer, Address::Table(block)), ":\n");
            text.data_bytes += 4 * labels.len() as u64;
            for label in labels {
                put!(&mut text.data, "\t.word\t", Shown(printer, label), '\n');
            }
        }
        text
    }

    /// Adds the static variables, what the runtime is told, and the strings.
    fn add_data(&self, main: &str, heap: u64, stack: u64, text: &mut Text) {
        let (printer, data, out) = (self.printer(FuncId::MAIN), &self.statics.data, &mut text.data);
        put!(out, "tiger_state:\t# $gp points here\n");
        put!(out, "\t.space\t", 4 * (FIXED_WORDS + self.statics.arguments), "\ntiger_roots:\n");
        for &place in data.roots.iter().chain(&data.ints) {
            put!(out, "\t.word\t0\t# ", *self.globals.places[place].name, '\n');
        }
        put!(out, "tiger_program:\n\t.word\t", main, ", tiger_roots, ", data.roots.len());
        put!(out, ", ", heap, ", ", stack, ", tiger_file\n");
        text.data_bytes += self.statics.bytes() as u64 + 6 * 4;

        put!(out, "tiger_file:\n");
        text.data_bytes += self.string(self.source.name().as_bytes(), out);
        for &id in &data.strings {
            put!(out, Shown(printer, Symbol::String(id)), ":\n");
            text.data_bytes += self.string(&self.globals.strings[id], out);
        }
    }

    /// Appends a string object, and gives its size.
    fn string(&self, bytes: &[u8], out: &mut String) -> u64 {
        // SPIM gets only these right between quotes.
        let is_plain = |byte: &u8| matches!(byte, b'\n' | b' '..=b'[' | b']'..=b'~');
        put!(out, "\t.word\t0, ", bytes.len(), '\n');
        for run in bytes.chunk_by(|a, b| is_plain(a) == is_plain(b)) {
            for line in run.chunks(if is_plain(&run[0]) { 80 } else { 16 }) {
                if is_plain(&line[0]) {
                    put!(out, "\t.ascii\t", Quoted(line));
                } else {
                    put!(out, "\t.byte\t", line[0]);
                    line[1..].iter().for_each(|byte| put!(out, ", ", byte));
                }
                put!(out, '\n');
            }
        }
        put!(out, "\t.align\t2\n");
        8 + bytes.len().next_multiple_of(4) as u64
    }
}
