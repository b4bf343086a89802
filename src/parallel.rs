//! Spreads work over the processors, when there is enough of it to repay starting threads. Results
//! keep their order, so the output never depends on the number of threads.

use std::sync::mpsc;
use std::thread;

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

/// Gives `consume` the items. If it `pays`, another thread makes them, keeping a few in hand.
pub fn ahead<T: Send, R>(
    pays: bool,
    mut items: impl Iterator<Item = T> + Send,
    mut consume: impl FnMut(&mut dyn Iterator<Item = T>) -> R,
) -> R {
    const IN_HAND: usize = 8;
    let with_thread = || {
        thread::scope(|scope| {
            let ((sender, receiver), items) = (mpsc::sync_channel(IN_HAND), &mut items);
            let produce = move || items.try_for_each(|item| sender.send(item)).is_ok();
            thread::Builder::new().spawn_scoped(scope, produce).ok()?;
            Some(consume(&mut receiver.into_iter()))
        })
    };
    pays.then(with_thread).flatten().unwrap_or_else(|| consume(&mut items))
}
