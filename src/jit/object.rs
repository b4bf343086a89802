//! A view of the objects that compiled code makes. Their headers bound every read.

use std::marker::PhantomData;
use std::ptr::NonNull;
use std::slice;

use crate::ir::{ELEMENTS_OFFSET, LENGTH_OFFSET};

/// A string, an array or a record. No code runs, and so nothing moves, while `'heap` lasts.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Object<'heap>(NonNull<u32>, PhantomData<&'heap ()>);

/// What a variable, a field or an element holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Value<'heap> {
    Int(i32),
    Pointer(Option<Object<'heap>>),
}

/// An object's data by kind. A record keeps the fields of each kind in declared order, and may
/// have an int of padding after them.
#[derive(Default)]
pub struct Contents<'heap> {
    pub bytes: &'heap [u8],
    pub ints: &'heap [i32],
    pub pointers: &'heap [Option<Object<'heap>>],
}

impl<'heap> Object<'heap> {
    /// Reads the layout that `runtime/tiger.h` defines.
    pub fn contents(self) -> Contents<'heap> {
        let empty = Contents::default();
        // SAFETY: an `Object` comes only from a root or another object, so it is live and whole.
        unsafe {
            let header = self.0.read() as usize;
            let (data_words, pointers) = (header >> 4 & 0x3fff, header >> 18);
            if data_words > 0 {
                let ints = self.slice(size_of::<u32>(), 2 * data_words - 1);
                return Contents { ints, pointers: self.slice(8 * data_words, pointers), ..empty };
            }
            let length = self.0.byte_add(LENGTH_OFFSET as usize).read() as usize;
            match pointers {
                0 => Contents { bytes: self.slice(ELEMENTS_OFFSET as usize, length), ..empty },
                1 => Contents { ints: self.slice(ELEMENTS_OFFSET as usize, length), ..empty },
                _ => Contents { pointers: self.slice(ELEMENTS_OFFSET as usize, length), ..empty },
            }
        }
    }

    /// # Safety
    /// The object must hold `count` values of this type at `offset`.
    unsafe fn slice<T>(self, offset: usize, count: usize) -> &'heap [T] {
        unsafe { slice::from_raw_parts(self.0.byte_add(offset).cast().as_ptr(), count) }
    }
}
