//! The compiler's own memory: a small pool first, then mimalloc.
//!
//! mimalloc takes huge pages, which suits a large program. But clearing one takes about as long as
//! compiling a small program, and those never outgrow the pool, whose pages come one at a time.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::{Cell, UnsafeCell};
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mimalloc::MiMalloc;

const POOL_BYTES: usize = 512 << 10;
const HUGE_BYTES: usize = 32 << 20;
const ALIGNMENT: usize = 16;

#[repr(align(16))]
struct Pool(UnsafeCell<[u8; POOL_BYTES]>);

// SAFETY: `TAKEN` gives each part of the pool to one owner.
unsafe impl Sync for Pool {}

static POOL: Pool = Pool(UnsafeCell::new([0; POOL_BYTES]));
static TAKEN: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// For each power of two, the freed blocks of that size. Each starts with the next's address.
    static FREED: [Cell<*mut u8>; POOL_BYTES.ilog2() as usize] =
        const { [const { Cell::new(ptr::null_mut()) }; _] };
}

pub struct Allocator;

/// The logarithm of the size of the block that holds `size` bytes.
fn class(size: usize) -> usize {
    size.max(ALIGNMENT).next_power_of_two().ilog2() as usize
}

/// mimalloc keeps freed memory for seconds, and a huge block seldom fits in it. So after taking
/// one, this gives the rest back, which lowers the peak for a huge program.
#[inline]
fn after_taking(size: usize, block: *mut u8) -> *mut u8 {
    if size >= HUGE_BYTES {
        // In KiB. Otherwise it keeps every huge page that has anything left in it.
        mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_min_size, 64);
        mimalloc::collect(true);
    }
    block
}

fn is_pooled(block: *mut u8) -> bool {
    block.addr().wrapping_sub(POOL.0.get().addr()) < POOL_BYTES
}

#[inline]
fn take_from_pool(layout: Layout) -> Option<*mut u8> {
    if TAKEN.load(Relaxed) >= POOL_BYTES
        || layout.size() > POOL_BYTES / 2
        || layout.align() > ALIGNMENT
    {
        return None;
    }
    let class = class(layout.size());
    let block = FREED.with(|freed| freed[class].get());
    if !block.is_null() {
        // SAFETY: `dealloc` wrote the link.
        FREED.with(|freed| freed[class].set(unsafe { block.cast::<*mut u8>().read() }));
        return Some(block);
    }
    let start = TAKEN.fetch_add(1 << class, Relaxed);
    (start + (1 << class) <= POOL_BYTES).then(|| POOL.0.get().cast::<u8>().wrapping_add(start))
}

// SAFETY: a pooled block is aligned, large enough and has one owner. All else is mimalloc's, and a
// block's address says which it is.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        take_from_pool(layout)
            .unwrap_or_else(|| after_taking(layout.size(), unsafe { MiMalloc.alloc(layout) }))
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        match take_from_pool(layout) {
            Some(block) => unsafe {
                block.write_bytes(0, layout.size());
                block
            },
            None => after_taking(layout.size(), unsafe { MiMalloc.alloc_zeroed(layout) }),
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if is_pooled(block) {
            let next = FREED.with(|freed| freed[class(layout.size())].replace(block));
            unsafe { block.cast::<*mut u8>().write(next) };
        } else {
            unsafe { MiMalloc.dealloc(block, layout) };
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !is_pooled(block) {
            return after_taking(size, unsafe { MiMalloc.realloc(block, layout, size) });
        }
        if class(size) == class(layout.size()) {
            return block;
        }
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
