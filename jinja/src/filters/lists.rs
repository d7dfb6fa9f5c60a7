//! Filters that take sequences apart.

use crate::error::{Result, fail};
use crate::limits;
use crate::plugins::{Table, table};
use crate::python::{Args, Optional, Undefined, Value};

pub const FILTERS: Table = table! {
    "length" | "count" => |value, args| args.none().and_then(|()| value.len()).map(Value::from),
    "list" => |value, args| args.none().and_then(|()| value.to_vec()).map(Value::list),
    "first" => |value, args| args.none().and_then(|()| end(value, |_| Some(0))),
    "last" => |value, args| args.none().and_then(|()| end(value, |len| len.checked_sub(1))),
    "reverse" => reverse,
    "batch" => batch,
    "slice" => slice,
    "flatten" => flatten,
    "subelements" => subelements,
};

fn end(value: &Value, position: fn(usize) -> Option<usize>) -> Result<Value> {
    let items =
        if value.is_sequence() || value.as_str().is_some() { value.clone() } else { Value::list(value.to_vec()?) };
    let item = position(items.len()?).and_then(|index| items.nth(index));
    Ok(item.unwrap_or_else(|| Undefined::because("the sequence is empty").into()))
}

fn reverse(value: &Value, args: Args) -> Result<Value> {
    args.none()?;
    match value {
        Value::Str(_) => value.slice(&Value::None, &Value::None, &Value::Int(-1)),
        _ => Ok(Value::list(value.to_vec()?.into_iter().rev())),
    }
}

fn batch(value: &Value, args: Args) -> Result<Value> {
    let ([size], [fill]) = args.bind(["linecount"], ["fill_with"])?;
    let size @ 1.. = size.count()? else { fail!("the size must be positive") };
    Value::try_list(value.to_vec()?.chunks(size).map(|chunk| {
        let mut batch = chunk.to_vec();
        if let Some(fill) = fill.given() {
            limits::check_items(size)?;
            batch.resize(size, fill.clone());
        }
        Ok(Value::list(batch))
    }))
}

/// The first slices get one item more, and all others get the filling.
fn slice(value: &Value, args: Args) -> Result<Value> {
    let ([count], [fill]) = args.bind(["slices"], ["fill_with"])?;
    let count @ 1.. = count.count()? else { fail!("the number of slices must be positive") };
    limits::check_items(count)?;
    let mut items = value.to_vec()?.into_iter();
    let (size, longer) = (items.len() / count, items.len() % count);
    Ok(Value::list((0..count).map(|index| {
        let filling = fill.given().filter(|_| index >= longer).cloned();
        Value::list(items.by_ref().take(size + usize::from(index < longer)).chain(filling))
    })))
}

fn flatten(value: &Value, args: Args) -> Result<Value> {
    let [levels, skip_nulls] = args.optional(["levels", "skip_nulls"])?;
    let mut flat = Vec::new();
    flatten_into(&mut flat, value, levels.int_or(i64::MAX)?, skip_nulls.flag_or(true)?)?;
    Ok(Value::list(flat))
}

/// The strings `None` and `null` count as nulls too.
pub fn flatten_into(flat: &mut Vec<Value>, value: &Value, levels: i64, skip_nulls: bool) -> Result<()> {
    for item in value.to_vec()? {
        if skip_nulls && item.is_undefined() {
            item.check_usable()?;
        }
        if item.is_sequence() && levels > 0 {
            limits::nested(|| flatten_into(flat, &item, levels - 1, skip_nulls))?;
        } else if !(skip_nulls && (item.is_none() || matches!(item.as_str(), Some("None" | "null")))) {
            flat.push(item);
        }
    }
    limits::check_items(flat.len())
}

fn subelements(value: &Value, args: Args) -> Result<Value> {
    let ([path], [skip_missing]) = args.bind(["subelements"], ["skip_missing"])?;
    let elements = match value {
        Value::Dict(dict) => dict.values(),
        Value::List(items) => items.to_vec(),
        _ => return Err(value.expected("a list or a dict").fatal()),
    };
    let path = path.as_str().map_or_else(|| path.to_vec(), |path| Ok(path.split('.').map(Value::from).collect()))?;
    let mut pairs = Vec::new();
    'elements: for element in elements {
        let mut members = element.clone();
        for key in &path {
            if skip_missing.flag()? && members.is_mapping() && members.subscript(key)?.is_none() {
                continue 'elements;
            }
            members = members.index(key)?;
        }
        let Value::List(members) = members else { return Err(members.expected("a list of subelements")) };
        pairs.extend(members.to_vec().into_iter().map(|member| Value::tuple([element.clone(), member])));
    }
    Ok(Value::list(pairs))
}
