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
    build_portable_runtime(&out.join("portable.o"));

    println!("cargo::rustc-check-cfg=cfg(jit)");
    let target = env::var("TARGET").expect("cargo sets TARGET");
    if target.starts_with("x86_64-") && target.contains("-linux-") {
        build_freestanding_runtime(&out.join("runtime.o"));
        link_hosted_runtime();
        let features = env::var("CARGO_CFG_TARGET_FEATURE").unwrap_or_default();
        if target.ends_with("-gnu") && !features.contains("crt-static") {
            link_for_a_quick_start();
        }
    } else {
        fs::write(out.join("runtime.o"), []).expect("OUT_DIR is writable");
    }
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

/// Compiles the runtime that needs no C library.
fn build_freestanding_runtime(object: &Path) {
    let objects = runtime_build("freestanding.c")
        .pic(false)
        .flags(["-ffreestanding", "-fno-pie"])
        .compile_intermediates();
    fs::copy(&objects[0], object).expect("OUT_DIR is writable");
}

/// Compiles the runtime that uses the C library, which suits any host and any linker.
fn build_portable_runtime(object: &Path) {
    let objects = runtime_build("main.c").pic(true).compile_intermediates();
    fs::copy(&objects[0], object).expect("OUT_DIR is writable");
}

/// Puts the runtime into `tigerc` itself, and turns on the code that runs programs in memory.
fn link_hosted_runtime() {
    runtime_build("hosted.c").flag("-fvisibility=hidden").compile("tiger_hosted");
    println!("cargo::rustc-cfg=jit");
}

/// Spares each start of `tigerc` ten thousand relocations and one shared library.
fn link_for_a_quick_start() {
    println!("cargo::rustc-link-arg-bins=-no-pie");
    println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
}

fn runtime_build(name: &str) -> cc::Build {
    let mut build = cc::Build::new();
    build
        .file(Path::new("runtime").join(name))
        .opt_level(2)
        .debug(false)
        .flags(["-fno-stack-protector", "-U_FORTIFY_SOURCE"])
        .flag_if_supported("-fcf-protection=none")
        .flags(["-fno-function-sections", "-fno-data-sections"]);
    build
}
