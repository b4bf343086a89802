//! Memory for compiled code and its variables. No page is ever writable and executable at once.
//!
//! Code reaches the runtime by 32-bit displacements, so the region lies near `tigerc`'s own image.
//! It lasts as long as the process, since objects in the heap may point at the strings in it.

use std::io;
use std::ptr;

use anyhow::{Context, Result, bail, ensure};
use libc::{MAP_ANONYMOUS, MAP_NORESERVE, MAP_PRIVATE, PROT_EXEC, PROT_READ, PROT_WRITE};

const PAGE: usize = 4096;

/// A cache line: as much as any code asks to be aligned to.
pub const CODE_ALIGNMENT: usize = 64;

/// How far the region may reach from the runtime. The rest of 2 GB allows for the image's size.
const REACH: usize = 3 << 29;

/// Zeroed, writable data, and after it code that only grows.
pub struct Region {
    data: usize,
    code: usize,
    next: usize,
    end: usize,
}

impl Region {
    pub fn near(anchor: usize, data_size: usize, code_size: usize) -> Result<Self> {
        let data_size = data_size.next_multiple_of(PAGE);
        let size = data_size + code_size.next_multiple_of(PAGE);
        // The farthest first, so that the C library's heap has room to grow.
        let distances = (1..=8).rev().map(|step| step << 27);
        let hints =
            distances.flat_map(|away| [anchor.checked_sub(away + size), Some(anchor + away)]);
        for hint in hints.flatten() {
            let (access, flags) =
                (PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE);
            // SAFETY: without MAP_FIXED, the kernel takes only addresses that nothing uses.
            let start =
                unsafe { libc::mmap((hint & !(PAGE - 1)) as _, size, access, flags, -1, 0) };
            if start == libc::MAP_FAILED {
                return Err(io::Error::last_os_error()).context("cannot get memory for the code");
            }
            let (data, end) = (start as usize, start as usize + size);
            if data.abs_diff(anchor).max(end.abs_diff(anchor)) <= REACH {
                return Ok(Self { data, code: data + data_size, next: data + data_size, end });
            }
            // SAFETY: it was mapped just above, and nothing points into it.
            unsafe { libc::munmap(start, size) };
        }
        bail!("there is no room for the code near the runtime")
    }

    pub fn data(&self) -> usize {
        self.data
    }

    /// Where the next code will start.
    pub fn next(&self) -> usize {
        self.next
    }

    /// Must not be called while code in the region is running.
    pub fn append(&mut self, parts: &[&[u8]]) -> Result<()> {
        let size: usize = parts.iter().map(|part| part.len()).sum();
        ensure!(
            size <= self.end - self.next,
            "the compiled code passes the limit of {} MiB",
            (self.end - self.code) >> 20
        );
        let first_page = self.next & !(PAGE - 1);
        let protect = |length, access| {
            // SAFETY: these pages are the region's, and hold nothing but its code.
            if unsafe { libc::mprotect(first_page as _, length, access) } == 0 {
                return Ok(());
            }
            Err(io::Error::last_os_error()).context("cannot make the code executable")
        };
        if first_page < self.next {
            protect(PAGE, PROT_READ | PROT_WRITE)?;
        }
        for part in parts {
            // SAFETY: the parts fit, and every page from `first_page` on is writable.
            unsafe { ptr::copy_nonoverlapping(part.as_ptr(), self.next as *mut u8, part.len()) };
            self.next += part.len();
        }
        self.next = self.next.next_multiple_of(CODE_ALIGNMENT);
        protect(self.next - first_page, PROT_READ | PROT_EXEC)
    }
}
