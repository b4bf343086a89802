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

/// Asks the processor to bring some memory into its cache.
#[inline]
pub fn prefetch(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it is only a hint, which any address may be given, and every x86-64 has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}

/// A list of values for each id, all in one vector.
pub struct Groups<K, V> {
    starts: Vec<u32>,
    values: Vec<V>,
    key: std::marker::PhantomData<K>,
}

impl<K: cranelift_entity::EntityRef, V: Copy> Groups<K, V> {
    /// Groups the pairs by their ids, which are below `ids`. Each group keeps their order.
    pub fn new(ids: usize, pairs: Vec<(K, V)>) -> Self {
        Self::of(ids, pairs.iter().copied())
    }

    /// The same, for pairs that are as easy to list twice as to keep.
    pub fn of(ids: usize, pairs: impl Iterator<Item = (K, V)> + Clone) -> Self {
        // Each group's start stands one place late, and has become the next's once it is filled.
        let mut starts = vec![0; ids + 2];
        pairs.clone().for_each(|(key, _)| starts[key.index() + 2] += 1);
        (1..=ids).for_each(|id| starts[id + 1] += starts[id]);
        let any = pairs.clone().next();
        let mut values = any.map_or(Vec::new(), |any| vec![any.1; starts[ids + 1] as usize]);
        pairs.for_each(|(key, value)| {
            let next = &mut starts[key.index() + 1];
            values[*next as usize] = value;
            *next += 1;
        });
        starts.pop();
        Self { starts, values, key: std::marker::PhantomData }
    }
}

impl<K: cranelift_entity::EntityRef, V> std::ops::Index<K> for Groups<K, V> {
    type Output = [V];

    fn index(&self, key: K) -> &[V] {
        &self.values[self.starts[key.index()] as usize..self.starts[key.index() + 1] as usize]
    }
}
