//! Every listing in `docs/tour.md` is what its command prints. `UPDATE_DOCS=1` rewrites them.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use pretty_assertions::assert_eq;

use crate::folder::run;

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn the_listings_are_current() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let written = fs::read_to_string(docs.join("tour.md")).unwrap();
    let (mut current, mut in_listing) = (String::new(), false);
    for line in written.split_inclusive('\n') {
        let command = line.strip_prefix("$ ").filter(|_| in_listing);
        if line.starts_with("```") || command.is_some() || !in_listing {
            current += line;
        }
        if line.starts_with("```") {
            in_listing = line == "```console\n";
        } else if let Some(command) = command {
            let mut shell = Command::new("sh");
            shell.arg("-c").arg(format!(r#"tigerc() {{ "$0" "$@"; }}; {command}"#));
            shell.arg(env!("CARGO_BIN_EXE_tigerc")).current_dir(&docs);
            let output = run(&mut shell, "").success();
            assert_ne!(output, "", "{command}");
            current += &(output.trim_end().replace('\t', "    ") + "\n");
        }
    }
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(docs.join("tour.md"), current).unwrap();
    } else {
        assert_eq!(written, current, "`UPDATE_DOCS=1 cargo test tour` rewrites the listings");
    }
}
