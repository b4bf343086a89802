//! The `tigerc` command, used as a person or a script would use it.

mod folder;
mod llvm;
mod long_runs;
mod outputs;
mod stages;
mod targets;
mod usage;
