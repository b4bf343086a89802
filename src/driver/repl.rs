//! `tigerc repl`: its options, and the listings of `tigerc show` for its `:show`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::cli::Compile;

#[derive(clap::Args)]
#[command(mut_args = hide_unsupported)]
pub struct Arguments {
    /// Files to load first
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    compile: Compile,
}

fn hide_unsupported(argument: clap::Arg) -> clap::Arg {
    let is_unsupported = matches!(argument.get_id().as_str(), "target" | "no_checks" | "remarks");
    argument.hide(is_unsupported)
}

#[cfg(not(jit))]
pub fn command(_: &Arguments) -> Result<ExitCode> {
    anyhow::bail!("the REPL runs only on x86-64 Linux")
}

#[cfg(jit)]
pub use native::command;

#[cfg(jit)]
mod native {
    use anyhow::anyhow;
    use clap::ValueEnum;

    use super::super::failure::misuse;
    use super::super::front::validate;
    use super::super::show::{Format, Request, Stage};
    use super::{Arguments, Compile, ExitCode, Result};
    use crate::pipeline::{Options, Target};
    use crate::repl::{self, Listings, Subject};
    use crate::{semant, stage, syntax};

    pub fn command(Arguments { files, compile }: &Arguments) -> Result<ExitCode> {
        let Compile { options, reporting } = compile;
        if options.target != Target::X86_64 || options.no_checks || options.remarks {
            return Err(misuse("the REPL takes no --target, --no-checks or --remarks"));
        }
        validate(options)?;
        if reporting.timings {
            stage::start_timing();
        }
        let options = Options { interactive: true, ..options.clone() };
        Ok(repl::run(files, &options, reporting.error_format, &options)?.into())
    }

    impl Listings for Options {
        fn stages(&self) -> Vec<String> {
            let names = Stage::value_variants().iter().filter_map(Stage::to_possible_value);
            names.map(|name| name.get_name().to_owned()).collect()
        }

        fn show(&self, stage: &str, subject: Subject) -> Result<String> {
            let Subject { source, entry, analysis, translation } = subject;
            let stage = Stage::from_str(stage, false).map_err(|_| {
                anyhow!("there is no stage `{}`; `:help` lists them", stage.escape_debug())
            })?;
            Ok(match stage {
                Stage::Tokens => syntax::show_tokens_in(source, entry.span).unwrap_or_default(),
                Stage::Ast => entry
                    .value
                    .map_or_else(|| syntax::show_declarations(entry.decs), syntax::show_ast),
                Stage::Escapes => semant::show_escapes_in(source, analysis, entry.span),
                _ => Request { stage, function: None, format: Format::Text, options: self, source }
                    .translated(translation)?,
            })
        }
    }
}
