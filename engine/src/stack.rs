//! Recursion that cannot overflow the stack.

/// Levels between two looks at the stack. The first look is costly, and real charts never get this deep.
const STRIDE: usize = 32;
/// Room for `STRIDE` levels of the largest frames of a debug build, and for the function at the bottom.
const RED_ZONE: usize = 1 << 20;
const SEGMENT: usize = 8 << 20;

/// Runs level `depth` of a recursion, on a new piece of stack if this one is nearly full.
#[inline]
pub(crate) fn grow<T>(depth: usize, level: impl FnOnce() -> T) -> T {
    if depth % STRIDE == STRIDE - 1 { stacker::maybe_grow(RED_ZONE, SEGMENT, level) } else { level() }
}
