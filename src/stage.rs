//! Names the work in hand, so that a crash can say where it happened and `--timings` what it cost.
//!
//! Wrap a stage of the whole program in [`run`], and a pass over one function in [`run_on`].

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// Runs a stage of the whole program.
pub fn run<R>(stage: &'static str, work: impl FnOnce() -> R) -> R {
    watch(stage, None, work)
}

/// Runs one pass, or one part of a stage, on one function. Any thread may call it.
pub fn run_on<R>(pass: &'static str, function: &str, work: impl FnOnce() -> R) -> R {
    watch(pass, Some(function), work)
}

/// Names the pass and the function for a crash, and times nothing.
pub fn blame<R>(pass: &'static str, function: &str, work: impl FnOnce() -> R) -> R {
    guard(pass, Some(function), work)
}

/// What a panic carries once it has left a stage: the innermost one, and its function.
pub struct Crash {
    pub stage: &'static str,
    pub function: Option<String>,
}

fn watch<R>(stage: &'static str, function: Option<&str>, work: impl FnOnce() -> R) -> R {
    let timed = || {
        let Some(start) = with_row(stage, |row| {
            row.per_function = function.is_some();
            Instant::now()
        }) else {
            return work();
        };
        let result = work();
        let time = start.elapsed();
        with_row(stage, |row| row.time += time);
        result
    };
    guard(stage, function, timed)
}

fn guard<R>(stage: &'static str, function: Option<&str>, work: impl FnOnce() -> R) -> R {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let crash = Crash { stage, function: function.map(str::to_owned) };
        resume_unwind(if payload.is::<Crash>() { payload } else { Box::new(crash) })
    })
}

#[derive(Default)]
struct Row {
    stage: &'static str,
    per_function: bool,
    time: Duration,
    size: Option<(usize, &'static str)>,
}

/// Time belongs to the process, so the table does too. It is unset unless timing is on.
static TIMINGS: OnceLock<Mutex<Vec<Row>>> = OnceLock::new();

fn rows() -> Option<MutexGuard<'static, Vec<Row>>> {
    TIMINGS.get().map(|rows| rows.lock().unwrap_or_else(PoisonError::into_inner))
}

fn with_row<R>(stage: &'static str, update: impl FnOnce(&mut Row) -> R) -> Option<R> {
    let mut rows = rows()?;
    let position = rows.iter().position(|row| row.stage == stage).unwrap_or_else(|| {
        rows.push(Row { stage, ..Row::default() });
        rows.len() - 1
    });
    Some(update(&mut rows[position]))
}

pub fn start_timing() {
    TIMINGS.get_or_init(Mutex::default);
}

/// Adds to the size of what a stage has left. `count` runs only when timing is on.
pub fn left(stage: &'static str, unit: &'static str, count: impl FnOnce() -> usize) {
    if TIMINGS.get().is_some() {
        let count = count();
        with_row(stage, |row| row.size = Some((row.size.map_or(0, |size| size.0) + count, unit)));
    }
}

/// The table of the stages since the last call, if there were any. Passes over single functions
/// are indented, and their times are summed over all threads.
pub fn take_timings() -> Option<String> {
    let mut rows = std::mem::take(&mut *rows()?);
    let time = rows.iter().filter(|row| !row.per_function).map(|row| row.time).sum();
    rows.first()?;
    rows.push(Row { stage: "total", time, ..Row::default() });
    let mut table = format!("{:24} {:>10} {:>10}\n", "stage", "ms", "size");
    for Row { stage, per_function, time, size } in rows {
        let name = format!("{}{stage}", if per_function { "  " } else { "" });
        let size = size.map_or(String::new(), |(count, unit)| format!(" {count:10} {unit}"));
        let _ = writeln!(table, "{name:24} {:10.2}{size}", time.as_secs_f64() * 1e3);
    }
    Some(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crash_names_the_innermost_pass() {
        let crash =
            catch_unwind(|| run("optimise", || run_on("fold", "f", || panic!("on purpose"))));
        let crash = crash.unwrap_err().downcast::<Crash>().unwrap();
        assert_eq!((crash.stage, crash.function.as_deref()), ("fold", Some("f")));
    }
}
