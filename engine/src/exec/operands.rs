//! Moves on the machine's stack.
//!
//! A value that was just written is slow to move as a whole, since the processor must first finish storing its parts.
//! So these look at values, copy them and drop them where they lie.

use crate::Value;

#[inline(always)]
pub(super) fn push_copy(stack: &mut Vec<Value>, value: &Value) {
    match value {
        Value::Map(map) => stack.push(Value::Map(map.clone())),
        other => stack.extend_from_slice(std::slice::from_ref(other)),
    }
}

#[inline(always)]
pub(super) fn drop_top(stack: &mut Vec<Value>) {
    if stack.last().is_some_and(Value::owns_memory) {
        stack.truncate(stack.len() - 1);
    } else {
        std::mem::forget(stack.pop());
    }
}

#[inline(always)]
pub(super) fn drop_down_to(stack: &mut Vec<Value>, length: usize) {
    while stack.len() > length {
        drop_top(stack);
    }
}
