//! Counts the bytes that values hold on this thread, for the memory limit, and drops deep values safely.
//!
//! Values cannot leave their thread, so each charge is refunded where it was made.

use std::cell::Cell;

use whelm_support::stack;

thread_local! {
    static LIVE_BYTES: Cell<usize> = const { Cell::new(0) };
    static DROP_DEPTH: Cell<usize> = const { Cell::new(0) };
}

#[inline]
pub(crate) fn live_bytes() -> usize {
    LIVE_BYTES.get()
}

#[inline]
pub(super) fn charge(bytes: usize) {
    LIVE_BYTES.set(LIVE_BYTES.get().wrapping_add(bytes));
}

#[inline]
pub(super) fn refund(bytes: usize) {
    LIVE_BYTES.set(LIVE_BYTES.get().wrapping_sub(bytes));
}

/// A loop can nest lists to any depth, and dropping them recurses.
#[inline]
pub(super) fn drop_nested<T>(items: &mut Vec<T>) {
    let depth = DROP_DEPTH.get();
    DROP_DEPTH.set(depth + 1);
    stack::grow(depth, || items.clear());
    DROP_DEPTH.set(depth);
}
