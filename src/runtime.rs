//! The C runtime, embedded so that `tigerc` needs no files beside it.
//!
//! `runtime/tiger.h` is its contract with compiled code; `docs/runtime.md` explains the collector.

/// The whole runtime as one C file, for any POSIX host: `gcc prog.s runtime.c`.
pub fn source() -> String {
    include_str!(concat!(env!("OUT_DIR"), "/runtime.c")).to_owned()
}

/// On x86-64 Linux, the runtime already compiled. It has its own `_start` and needs no C library:
/// `gcc -nostdlib -static prog.s runtime.o`.
pub fn object() -> Option<&'static [u8]> {
    let object: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.o"));
    (!object.is_empty()).then_some(object)
}

/// [`source`], already compiled for this host. LLVM's programs use it, built or under `lli`.
pub fn portable_object() -> &'static [u8] {
    include_bytes!(concat!(env!("OUT_DIR"), "/portable.o"))
}
