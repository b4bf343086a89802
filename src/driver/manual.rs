//! What `tigerc` says about itself: its passes, its manual page and its shell completions.

use std::io::Write;

use anyhow::Result;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::cli::Cli;
use crate::opt;

const SYNOPSIS: &str = r".SH SYNOPSIS
\fBtigerc\fR [\fIOPTIONS\fR] \fIFILE\fR
.br
\fBtigerc\fR \fICOMMAND\fR ...
.SH DESCRIPTION
Given a file, \fBtigerc\fR builds an executable. Each command has a section below.
";

pub fn passes() -> String {
    opt::passes().iter().map(|pass| format!("{:12} {}\n", pass.name, pass.about)).collect()
}

pub fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tigerc", &mut script);
    script
}

/// One page, with a section for each command.
pub fn page() -> Result<Vec<u8>> {
    let definition = Cli::command();
    let is_shared = |argument: &Arg| {
        definition.get_arguments().any(|main| main.get_help() == argument.get_help())
    };
    let (man, mut page) = (Man::new(definition.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    page.extend(SYNOPSIS.bytes());
    man.render_options_section(&mut page)?;
    for command in definition.get_subcommands() {
        let name = command.get_name();
        writeln!(page, ".SH \"tigerc {name}\"")?;
        let shared = command
            .get_arguments()
            .filter(|&argument| is_shared(argument) && !argument.is_hide_set());
        let shared: Vec<_> = shared.map(spelling).collect();
        let own = command.clone().disable_help_flag(true).mut_args(|argument| {
            let hidden = argument.is_hide_set() || is_shared(&argument);
            argument.hide(hidden)
        });
        let (man, mut part) = (Man::new(own), Vec::new());
        man.render_description_section(&mut part)?;
        if !shared.is_empty() {
            writeln!(part, ".PP\nIt takes these options from above: {}.", shared.join(", "))?;
        }
        if command.get_arguments().next().is_some() {
            man.render_options_section(&mut part)?;
        }
        let part = String::from_utf8(part)?.replace(".SH DESCRIPTION\n", "");
        page.extend(part.replace(".SH ", ".SS ").bytes());
    }
    page.extend(include_str!("manual.roff").bytes());
    Ok(page)
}

fn spelling(option: &Arg) -> String {
    let long = option.get_long().map(|long| format!("--{long}"));
    let spelling = long.or(option.get_short().map(|short| format!("-{short}")));
    spelling.unwrap_or_default().replace('-', "\\-")
}
