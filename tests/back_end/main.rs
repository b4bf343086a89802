//! Instruction selection, register allocation and the x86-64 assembly.

mod allocator;
mod listings;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod native;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod operations;

use bumpalo::Bump;
use tigerc::pipeline::{self, Level, Options};
use tigerc::source::Source;
use tigerc::tac::Program;

fn at(level: Level) -> Options {
    Options { level, verify: true, ..Options::default() }
}

/// A program as the back end receives it.
fn compile(text: &str, options: &Options) -> (Source, Program) {
    let (source, arena) = (Source::new("test.tig", text.into()), Bump::new());
    let Ok(checked) = pipeline::check(&arena, &source) else { panic!("rejected:\n{text}") };
    let (program, _) = pipeline::middle(&checked, options);
    drop(checked);
    (source, program)
}

fn assembly(text: &str, options: &Options) -> String {
    let (source, program) = compile(text, options);
    pipeline::assembly(program, &source, options)
}
