//! Asking about types, and comparing and copying whole values.

use whelm_engine::{Context, Error, Func, List, Map, Result, Value, funcs};

use crate::equality::deep_equal;

pub(crate) static REFLECTION: &[Func] = funcs! {
    "typeOf" => type_of,
    "typeIs" => type_is,
    "typeIsLike" => type_is_like,
    "kindOf" => kind_of,
    "kindIs" => kind_is,
    "deepEqual" => deep_equal,
    "deepCopy" => copy_unless_nil,
    "mustDeepCopy" => copy_unless_nil,
};

/// The name of a value's Go type.
///
/// `{{ typeOf (list) }}` gives `[]interface {}`.
fn type_of(value: &Value) -> &'static str {
    value.type_name()
}

/// Whether a value has this type.
///
/// `{{ typeIs "int64" (add 1 1) }}` gives `true`.
fn type_is(name: &[u8], value: &Value) -> bool {
    name == value.type_name().as_bytes()
}

/// Whether a value has this type, or points to it.
///
/// `{{ typeIsLike "semver.Version" (semver "1") }}` gives `true`.
fn type_is_like(name: &[u8], value: &Value) -> bool {
    type_is(name, value) || value.type_name().as_bytes().strip_prefix(b"*") == Some(name)
}

/// The kind of a value's type, such as `map` or `slice`.
///
/// `{{ kindOf nil }}` gives `invalid`.
fn kind_of(value: &Value) -> &'static str {
    value.kind()
}

/// Whether a value is of this kind.
///
/// `{{ kindIs "map" (dict) }}` gives `true`.
fn kind_is(name: &[u8], value: &Value) -> bool {
    name == value.kind().as_bytes()
}

/// A copy that shares nothing with the original, which must not be nil.
///
/// `{{ $a := dict "k" 1 }}{{ set (deepCopy $a) "k" 2 }} {{ mustDeepCopy $a }}` gives `map[k:2] map[k:1]`.
fn copy_unless_nil(cx: &Context, value: &Value) -> Result<Value> {
    if value.is_nil() { Err(Error::failed("cannot copy nil")) } else { deep_copy(cx, value) }
}

/// Copies maps and lists at every depth, keeping their types. What appears twice is copied twice.
pub fn deep_copy(cx: &Context, value: &Value) -> Result<Value> {
    match value {
        Value::Map(map) if !map.is_nil() => cx.descend(|| {
            cx.reserve(0)?;
            Ok(Map::typed(map.map_type(), map.entries().try_map_values(|item| deep_copy(cx, item))?).into())
        }),
        Value::List(list) if !list.is_nil() => cx.descend(|| {
            cx.reserve(0)?;
            let mut items = Vec::with_capacity(list.len());
            for item in list.items().iter() {
                items.push(deep_copy(cx, item)?);
            }
            Ok(List::typed(list.list_type(), items).grown(list.growth()).into())
        }),
        Value::Object(object) => Ok(object.copied().unwrap_or_else(|| value.clone())),
        _ => Ok(value.clone()),
    }
}
