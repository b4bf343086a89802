//! What `tigerc` says about itself: its passes, its manual page and its shell completions.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::cli::Cli;

pub fn passes() -> String {
    String::new()
}

pub fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tigerc", &mut script);
    script
}

pub fn page() -> Result<Vec<u8>> {
    let mut page = Vec::new();
    Man::new(Cli::command()).render(&mut page)?;
    Ok(page)
}
