//! Runs x86-64 code in this process, with no assembler, linker or file.
//!
//! The runtime and its collector are those of an executable, compiled into `tigerc` by `build.rs`.
//! [`run`] gives the process to one program. A [`Machine`] runs the entries of a session, each
//! linked against those before it.

mod host;
mod linker;
mod memory;
mod object;
pub mod polls;

use std::convert::Infallible;

use anyhow::Result;

pub use host::{Ending, Stream, Surroundings};
pub use object::{Contents, Object, Value};

use self::host::{Description, Host};
use self::linker::{Capacity, Linker};
use crate::ir::{Globals, Place, Width};
use crate::tac::Function;
use crate::target::x86_64::{X86, assemble};
use crate::{codegen, stage};

/// Runs a whole program, and exits as it does. `ready` is called just before it starts.
pub fn run(target: &X86, functions: Vec<Function>, ready: impl FnOnce()) -> Result<Infallible> {
    let (globals, data) = (target.globals, &target.data);
    let object = machine_code(target, functions);
    let description = stage::run("load", || {
        let mut linker = Linker::new(Capacity::of(globals, data, &object))?;
        let main = linker.load(globals, data, object)?;
        anyhow::Ok(Description { main, ..describe(&linker, target.source.name(), &target.options) })
    })?;
    ready();
    // SAFETY: the linker never gives its memory back, and `main` is the code that it linked.
    unsafe { Host::open(&description, false)?.run_program() }
}

fn machine_code(target: &X86, functions: Vec<Function>) -> assemble::Object {
    let code = stage::run("generate code", || target.code(functions));
    let object = stage::run("encode", || assemble::assemble(&code));
    stage::left("encode", "bytes", || object.bytes.len());
    object
}

fn describe(linker: &Linker, file: &str, options: &codegen::Options) -> Description {
    let mut name = Vec::new();
    host::push_string(&mut name, file.as_bytes());
    Description {
        main: 0,
        roots: linker.roots(),
        root_count: linker.root_count(),
        heap_size: options.heap_size as usize,
        stack_size: options.stack_size as usize,
        file: name.leak().as_ptr() as usize,
    }
}

/// The code, the variables and the heap of a session.
pub struct Machine {
    linker: Linker,
    host: Host,
}

impl Machine {
    /// `flag` is the variable that [`polls`] read. With `interactive`, SIGINT between entries is
    /// ignored.
    pub fn open(
        name: &str,
        options: &codegen::Options,
        flag: Place,
        interactive: bool,
    ) -> Result<Self> {
        let mut linker = Linker::new(Capacity::for_session())?;
        linker.define(flag, host::address_of("tiger_pending"));
        // SAFETY: the linker never gives its memory back.
        let host = unsafe { Host::open(&describe(&linker, name, options), interactive)? };
        Ok(Self { linker, host })
    }

    /// Adds an entry's functions and variables, and runs it.
    pub fn run(
        &mut self,
        entry: &X86,
        functions: Vec<Function>,
        surroundings: &mut dyn Surroundings,
    ) -> Result<Ending> {
        let main = self.linker.load(entry.globals, &entry.data, machine_code(entry, functions))?;
        // SAFETY: `main` was linked just now, and the linker counts every root that it has placed.
        Ok(unsafe { self.host.run_entry(main, self.linker.root_count(), surroundings) })
    }

    /// A variable that no code has mentioned still holds zero.
    pub fn value(&self, place: Place, globals: &Globals) -> Value<'_> {
        let address = self.linker.variable(place);
        // SAFETY: the linker gave the variable room of its width, and a root holds nil or an object.
        match globals.width(place) {
            Width::Pointer => Value::Pointer(address.and_then(|at| unsafe { *(at as *const _) })),
            _ => Value::Int(address.map_or(0, |at| unsafe { *(at as *const i32) })),
        }
    }

    /// Lets go of whatever a variable points to. No code may read it again before setting it.
    pub fn forget(&mut self, place: Place, globals: &Globals) {
        if let (Width::Pointer, Some(root)) = (globals.width(place), self.linker.variable(place)) {
            // SAFETY: a root is a word of the linker's data, and no code is running.
            unsafe { *(root as *mut usize) = 0 };
        }
    }
}
