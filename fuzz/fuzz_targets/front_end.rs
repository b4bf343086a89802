//! Feeds any bytes to the lexer, the parser, the type checker and the printers of their results.
#![no_main]

#[path = "../../tests/front_end/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| invariants::hold_for(bytes));
