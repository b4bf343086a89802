//! Spreads work on functions over the processors, when there is enough of it to repay starting
//! threads. Results keep their order, so the output never depends on the number of threads.

use rayon::prelude::*;

/// About how many instructions take as long to compile as the threads take to start.
const WORTH_THREADS: usize = 2000;

/// Applies `work` to each item. `size` is roughly how many instructions they have in all.
pub fn map<T: Send, R: Send>(
    size: usize,
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync + Send,
) -> Vec<R> {
    let items: Vec<T> = items.into_iter().collect();
    if size < WORTH_THREADS || items.len() < 2 {
        items.into_iter().map(work).collect()
    } else {
        items.into_par_iter().map(work).collect()
    }
}
