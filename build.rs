//! Generates the parser from its grammar, and prepares the C runtime for `src/runtime.rs`.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    lalrpop::Configuration::new()
        .emit_rerun_directives(true)
        .use_cargo_dir_conventions()
        .process()
        .expect("the grammar has no conflicts");

    println!("cargo::rerun-if-changed=runtime");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("runtime.c"), splice("main.c")).expect("OUT_DIR is writable");
    build_freestanding_runtime(&out.join("runtime.o"));
}

/// A file of the runtime, with each `#include "FILE"` replaced by that file.
fn splice(name: &str) -> String {
    let text = fs::read_to_string(Path::new("runtime").join(name)).expect("a runtime file");
    text.lines()
        .map(|line| match line.strip_prefix("#include \"") {
            Some(rest) => format!("\n{}", splice(rest.trim_end_matches('"'))),
            None => format!("{line}\n"),
        })
        .collect()
}

/// On x86-64 Linux, compiles the runtime that needs no C library. Elsewhere the object is empty.
fn build_freestanding_runtime(object: &Path) {
    let target = env::var("TARGET").expect("cargo sets TARGET");
    if !(target.starts_with("x86_64-") && target.contains("-linux-")) {
        return fs::write(object, []).expect("OUT_DIR is writable");
    }
    let objects = cc::Build::new()
        .file("runtime/freestanding.c")
        .opt_level(2)
        .debug(false)
        .pic(false)
        .flags(["-ffreestanding", "-fno-pie", "-fno-stack-protector", "-U_FORTIFY_SOURCE"])
        .flags(["-fcf-protection=none", "-fno-function-sections", "-fno-data-sections"])
        .compile_intermediates();
    fs::copy(&objects[0], object).expect("OUT_DIR is writable");
}
