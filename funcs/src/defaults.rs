//! Choosing between values. Nil, `false`, zero, and strings, lists and maps of length zero are empty.

use whelm_engine::{Func, Value, funcs};

pub(crate) static DEFAULTS: &[Func] = funcs! {
    "default" => default,
    "empty" => empty,
    "coalesce" => coalesce,
    "all" => all,
    "any" => any,
    "ternary" => ternary,
};

/// The second argument, or the first if that is empty or missing.
///
/// `{{ 0 | default 5 }}` gives `5`.
fn default<'a>(fallback: &'a Value, given: &'a [Value]) -> &'a Value {
    given.first().filter(|value| value.is_true()).unwrap_or(fallback)
}

/// Whether a value is empty.
///
/// `{{ empty "0" }}` gives `false`.
fn empty(value: &Value) -> bool {
    !value.is_true()
}

/// The first value that is not empty, or nil.
///
/// `{{ coalesce 0 "" "a" "b" }}` gives `a`.
fn coalesce(values: &[Value]) -> Value {
    values.iter().find(|value| value.is_true()).cloned().unwrap_or_default()
}

/// Whether no value is empty.
///
/// `{{ all 1 "" }}` gives `false`.
fn all(values: &[Value]) -> bool {
    values.iter().all(Value::is_true)
}

/// Whether some value is not empty.
///
/// `{{ any 1 "" }}` gives `true`.
fn any(values: &[Value]) -> bool {
    values.iter().any(Value::is_true)
}

/// The first value if the condition, which must be a boolean, holds; else the second.
///
/// `{{ false | ternary "on" "off" }}` gives `off`.
fn ternary<'a>(then: &'a Value, otherwise: &'a Value, condition: bool) -> &'a Value {
    if condition { then } else { otherwise }
}
