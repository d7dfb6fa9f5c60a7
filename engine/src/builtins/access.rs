//! `len`, `index` and `slice`.

use crate::{Bytes, Error, Int, Result, Value};

pub(super) fn len(value: &Value) -> Result<Int> {
    let length = value.length().ok_or_else(|| Error::failed(format_args!("len of type {}", value.type_name())))?;
    Ok(Int(length as i64))
}

/// `index x 1 2` is `x[1][2]`.
pub(super) fn index(container: &Value, keys: &[Value]) -> Result<Value> {
    if container.is_nil() {
        return Err(Error::failed("index of untyped nil"));
    }
    keys.iter().try_fold(container.clone(), |container, key| element(&container, key))
}

fn element(container: &Value, key: &Value) -> Result<Value> {
    let found = match container {
        Value::Map(map) => {
            let wrong_key = || Error::failed(format_args!("value has type {}; should be string", key.type_name()));
            return Ok(map.get(key.as_str().ok_or_else(wrong_key)?).unwrap_or_else(map.map_type().zero));
        }
        Value::List(list) => list.get(position(key)?),
        Value::Str(text) => text.get(position(key)?).copied().map(Value::Uint8),
        Value::Bytes(bytes) => bytes.get(position(key)?).copied().map(Value::Uint8),
        Value::Nil | Value::NoValue => return Err(Error::failed("index of nil pointer")),
        _ => {
            let no_container = || Error::failed(format_args!("can't index item of type {}", container.type_name()));
            return element(&container.underlying().ok_or_else(no_container)?, key);
        }
    };
    found.ok_or_else(|| out_of_range(key.as_integer().unwrap_or_default()))
}

/// `slice x 1 2` is `x[1:2]`. Sprig replaces this function with one that takes no strings.
pub(super) fn slice(container: &Value, bounds: &[Value]) -> Result<Value> {
    let length = container.length().unwrap_or_default();
    let bounds = bounds.iter().map(position).collect::<Result<Vec<_>>>()?;
    let (from, to) = match bounds[..] {
        [] => (0, length),
        [from] => (from, length),
        [from, to] => (from, to),
        [from, to, capacity] if container.as_str().is_none() && (to..=length).contains(&capacity) => (from, to),
        _ => return Err(Error::failed("invalid slice indexes")),
    };
    let sliced = match container {
        Value::Str(text) => text.get(from..to).map(Value::from),
        Value::Bytes(bytes) => bytes.get(from..to).map(|part| Bytes::from(part).into()),
        _ => {
            let no_slice = || Error::failed(format_args!("can't slice item of type {}", container.type_name()));
            container.to_list().ok_or_else(no_slice)?.slice(from, to).map(Value::List)
        }
    };
    sliced.ok_or_else(|| out_of_range(from.max(to) as i128))
}

fn position(index: &Value) -> Result<usize> {
    let no_integer = || Error::failed(format_args!("cannot index slice/array with type {}", index.type_name()));
    let number = index.as_integer().ok_or_else(no_integer)?;
    usize::try_from(number).map_err(|_| out_of_range(number))
}

fn out_of_range(index: i128) -> Error {
    Error::failed(format_args!("index out of range: {index}"))
}
