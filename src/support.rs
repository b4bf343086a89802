//! Small helpers that every stage shares.

/// Declares a dense 32-bit id, printed as its prefix and number.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        cranelift_entity::entity_impl!($name, $prefix);
    };
}
pub(crate) use id;

/// Runs one level of a recursion whose depth follows the program's nesting, growing the stack
/// when it runs low.
#[inline]
pub fn deep<R>(recurse: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(64 << 10, 4 << 20, recurse)
}
