//! Bounds that turn a runaway template into a quick error.

use std::cell::Cell;

use whelm_support::stack;

use crate::error::{Error, Result};

/// The longest string, and the longest output.
pub const MAX_TEXT_BYTES: usize = 256 << 20;
/// The longest list or dict that one operation builds.
pub const MAX_ITEMS: usize = 10_000_000;
/// The widest integer.
pub const MAX_INT_BITS: u64 = 1 << 16;
/// Instructions of one template. What it writes counts too, so that text inside macros has a bound.
pub const MAX_STEPS: u64 = 50_000_000;
/// How deeply data, variables and lookups may nest.
const MAX_DEPTH: usize = 500;
/// How many lists and dicts one render may walk through. A list that holds another twice can double the count.
const MAX_VISITS: usize = 20_000_000;

/// Fails unless a string of `count` pieces of `size` bytes fits.
pub fn check_text(size: usize, count: usize) -> Result<()> {
    if size.saturating_mul(count) > MAX_TEXT_BYTES {
        return Err(Error::limit(format!("a string would be longer than {} MiB", MAX_TEXT_BYTES >> 20)));
    }
    Ok(())
}

pub fn check_items(count: usize) -> Result<()> {
    if count > MAX_ITEMS {
        return Err(Error::limit(format!("a list would have more than {MAX_ITEMS} items")));
    }
    Ok(())
}

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    static VISITS: Cell<usize> = const { Cell::new(0) };
}

/// Starts the count for [`MAX_VISITS`].
pub fn start_render() {
    VISITS.set(0);
}

/// Runs one level of a recursion whose depth the input decides.
pub fn nested<T>(step: impl FnOnce() -> Result<T>) -> Result<T> {
    if DEPTH.get() >= MAX_DEPTH {
        return Err(Error::limit(format!("more than {MAX_DEPTH} levels of nesting; does something contain itself?")));
    }
    VISITS.set(VISITS.get() + 1);
    if VISITS.get() > MAX_VISITS {
        return Err(Error::limit(format!("the template walks through more than {MAX_VISITS} lists and dicts")));
    }
    descend(step)
}

/// Runs one level of a recursion that cannot fail.
pub fn descend<T>(step: impl FnOnce() -> T) -> T {
    let depth = DEPTH.get();
    DEPTH.set(depth + 1);
    let result = stack::grow(depth, step);
    DEPTH.set(depth);
    result
}

/// Runs `work` with enough stack left for minijinja's own recursion.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stack::with_room(16 << 20, work)
}
