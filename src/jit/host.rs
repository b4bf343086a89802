//! The Rust side of `runtime/hosted.c`: the runtime's addresses, and the ways into compiled code.

use std::ffi::{c_int, c_void};
use std::io;
use std::slice;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};

/// What the code of an entry needs from the session around it.
pub trait Surroundings {
    /// Gives at most a line, so that the lines after it stay the session's. A signal must make
    /// this fail, not wait on.
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize>;
    /// Hears the last byte of each write.
    fn wrote(&mut self, stream: Stream, last: u8);
    /// Hears that a run-time error is about to be reported. Gives the file and the line to name.
    /// Line 0 means no position.
    fn locate(&mut self, line: u32) -> (&str, u32);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Errors,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Returned,
    /// A run-time error has been reported.
    Failed,
    Interrupted,
    Exited(u8),
}

/// `TigerProgram`.
#[repr(C)]
#[derive(Default)]
pub struct Description {
    pub main: usize,
    pub roots: usize,
    pub root_count: usize,
    pub heap_size: usize,
    pub stack_size: usize,
    pub file: usize,
}

/// `Session`.
#[repr(C)]
struct Callbacks {
    context: *mut c_void,
    read: unsafe extern "C" fn(*mut c_void, *mut u8, usize) -> isize,
    wrote: unsafe extern "C" fn(*mut c_void, c_int, u8),
    locate: unsafe extern "C" fn(*mut c_void, *mut c_int) -> *const u8,
}

unsafe extern "C" {
    fn tiger_host_open(program: &Description, interactive: bool);
    fn tiger_host_run_program() -> !;
    fn tiger_host_run_entry(entry: usize, root_count: usize, owner: &Callbacks) -> c_int;
}

/// Defines `address_of` for these symbols. Only their addresses are taken, so their types are moot.
macro_rules! runtime_symbols {
    ($($symbol:ident)*) => {
        unsafe extern "C" {
            $(static $symbol: u8;)*
        }

        pub fn address_of(symbol: &str) -> usize {
            match symbol {
                $(stringify!($symbol) => &raw const $symbol as usize,)*
                _ => unreachable!("the runtime has no symbol {symbol}"),
            }
        }
    };
}

runtime_symbols! {
    tiger_state tiger_chars tiger_has_vectors tiger_pending
    tiger_allocate tiger_new_bytes tiger_new_ints tiger_new_pointers tiger_remember
    tiger_put_byte tiger_get_byte tiger_print tiger_print_int tiger_print_err tiger_flush
    tiger_getline tiger_exit tiger_concat tiger_substring tiger_string_equal tiger_string_compare
    tiger_shortest
    tiger_nil_error tiger_index_error tiger_size_error tiger_division_error tiger_chr_error
    tiger_substring_error tiger_stack_error tiger_interrupt_error
}

/// The started runtime. A process has only one, and it stays on the thread that started it.
pub struct Host(std::marker::PhantomData<*const ()>);

impl Host {
    /// Takes over the signals. With `interactive`, SIGINT is harmless between entries.
    ///
    /// # Safety
    /// The addresses in `program` must stay valid for as long as the process lasts.
    pub unsafe fn open(program: &Description, interactive: bool) -> Result<Self> {
        static IS_OPEN: AtomicBool = AtomicBool::new(false);
        ensure!(!IS_OPEN.swap(true, Ordering::Relaxed), "a process can run only one program");
        unsafe { tiger_host_open(program, interactive) };
        Ok(Self(std::marker::PhantomData))
    }

    /// # Safety
    /// The description's `main` must be linked code.
    pub unsafe fn run_program(self) -> ! {
        unsafe { tiger_host_run_program() }
    }

    /// # Safety
    /// `entry` must be linked code, and `root_count` must cover every root that any code uses.
    pub unsafe fn run_entry(
        &mut self,
        entry: usize,
        root_count: usize,
        surroundings: &mut dyn Surroundings,
    ) -> Ending {
        let mut context = Context { surroundings, file: Vec::new() };
        let callbacks = Callbacks { context: (&raw mut context).cast(), read, wrote, locate };
        // The runtime jumps back only over frames of C and of Tiger, never from within a callback.
        match unsafe { tiger_host_run_entry(entry, root_count, &callbacks) } {
            -1 => Ending::Returned,
            -2 => Ending::Failed,
            -3 => Ending::Interrupted,
            status => Ending::Exited(status as u8),
        }
    }
}

struct Context<'a> {
    surroundings: &'a mut dyn Surroundings,
    /// The Tiger string that `locate` last gave.
    file: Vec<u8>,
}

// SAFETY, for the three callbacks: the runtime passes back the context of the running entry, and
// pointers to its own variables.

unsafe extern "C" fn read(context: *mut c_void, bytes: *mut u8, size: usize) -> isize {
    let (context, bytes) =
        unsafe { (&mut *context.cast::<Context>(), slice::from_raw_parts_mut(bytes, size)) };
    context.surroundings.read(bytes).map_or(-1, |count| count as isize)
}

unsafe extern "C" fn wrote(context: *mut c_void, stream: c_int, last: u8) {
    let stream = if stream == libc::STDOUT_FILENO { Stream::Output } else { Stream::Errors };
    unsafe { &mut *context.cast::<Context>() }.surroundings.wrote(stream, last);
}

unsafe extern "C" fn locate(context: *mut c_void, line: *mut c_int) -> *const u8 {
    let (context, line) = unsafe { (&mut *context.cast::<Context>(), &mut *line) };
    let (file, number) = context.surroundings.locate(*line as u32);
    *line = number as c_int;
    context.file.clear();
    push_string(&mut context.file, file.as_bytes());
    context.file.as_ptr()
}

/// Appends a `TigerString`, padded so that the runtime can read its last word whole.
pub fn push_string(data: &mut Vec<u8>, bytes: &[u8]) {
    data.extend([0, bytes.len() as u32].into_iter().flat_map(u32::to_le_bytes));
    data.extend(bytes);
    data.resize(data.len().next_multiple_of(8), 0);
}
