//! The lexer, the parser and the type checker, through the library.

mod diagnostics;
mod invariants;
mod limits;
mod properties;
mod saved_files;

use std::path::{Path, PathBuf};

use bumpalo::Bump;
use tigerc::diagnostics::ErrorFormat;
use tigerc::judge::find_cases;
use tigerc::semant;
use tigerc::source::Source;

/// The programs in a folder of `testcases/`.
fn programs(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("testcases").join(folder);
    find_cases(&[folder]).unwrap().iter().map(|case| case.source().to_owned()).collect()
}

/// The compiler's status and its messages.
fn verdict(source: &Source, format: ErrorFormat) -> (u8, String) {
    match semant::check(&Bump::new(), source) {
        Ok(_) => (0, String::new()),
        Err(errors) => (errors.status(), errors.render(source, format, false)),
    }
}

/// The status and the short messages for a file `a.tig` with these bytes.
fn check(bytes: impl AsRef<[u8]>) -> (u8, String) {
    verdict(&Source::decode("a.tig", bytes), ErrorFormat::Short)
}
