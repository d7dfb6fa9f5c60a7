//! Recursion that cannot overflow the stack.

/// What the main thread usually has. Other threads get the same, so that input which works there works on them.
pub const SIZE: usize = 8 << 20;

/// The first look at the stack is costly, and real input seldom gets this deep.
const UNCHECKED_LEVELS: usize = 32;
/// Room for one level of the largest frames of a debug build, and for whatever runs at the bottom.
const RED_ZONE: usize = 1 << 20;

/// Runs level `depth` of a recursion, on a new piece of stack if this one is nearly full.
#[inline]
pub fn grow<T>(depth: usize, level: impl FnOnce() -> T) -> T {
    if depth < UNCHECKED_LEVELS { level() } else { with_room(RED_ZONE, level) }
}

/// Runs `work` with at least this many bytes of stack, for recursion in other people's code.
#[inline(never)]
pub fn with_room<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(bytes, bytes + SIZE, work)
}
