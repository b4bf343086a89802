//! The `tigerc` command, used as a person or a script would use it.

mod folder;
#[cfg(jit)]
mod in_memory;
mod llvm;
mod long_runs;
mod outputs;
mod pictures;
mod stages;
mod targets;
mod tour;
mod usage;
