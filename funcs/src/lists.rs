//! Lists. These take any kind of slice, leave it as it is, and mostly return a `[]interface {}`.
//!
//! A `must` twin is the same function: without it Go panics, which a template also sees as an error.

use whelm_engine::{Context, Error, Func, Growth, Int, List, ListType, Result, Value, funcs};

use crate::casts::{integer, to_string, to_strings};
use crate::equality::{ValueSet, is_among};

pub(crate) static LISTS: &[Func] = funcs! {
    "list" => list,
    "tuple" => list,
    "append" => append,
    "mustAppend" => append,
    "push" => append,
    "mustPush" => append,
    "prepend" => prepend,
    "mustPrepend" => prepend,
    "concat" => concat,
    "first" => first,
    "mustFirst" => first,
    "last" => last,
    "mustLast" => last,
    "rest" => rest,
    "mustRest" => rest,
    "initial" => initial,
    "mustInitial" => initial,
    "reverse" => reverse,
    "mustReverse" => reverse,
    "uniq" => uniq,
    "mustUniq" => uniq,
    "without" => without,
    "mustWithout" => without,
    "has" => has,
    "mustHas" => has,
    "compact" => compact,
    "mustCompact" => compact,
    "slice" => slice,
    "mustSlice" => slice,
    "chunk" => chunk,
    "mustChunk" => chunk,
    "sortAlpha" => sort_alpha,
};

/// Fails unless a list of `count` items fits in memory.
pub(crate) fn reserve_items(cx: &Context, count: usize) -> Result<()> {
    cx.reserve(count.saturating_mul(size_of::<Value>()))
}

/// A list that Go builds by appending to an empty one.
pub(crate) fn collected(items: impl Into<List>) -> List {
    items.into().grown(Growth::OneByOne(0))
}

fn as_list(value: &Value) -> Result<List> {
    value.to_list().ok_or_else(|| match value.is_nil() {
        true => Error::failed("expected a list, got nil"),
        false => Error::failed(format!("expected a list, got {}", value.type_name())),
    })
}

/// As [`as_list`], for a function that visits each item.
fn walked(cx: &Context, value: &Value) -> Result<List> {
    let list = as_list(value)?;
    cx.spend(list.len() as u64 / 8)?;
    Ok(list)
}

/// A list of the arguments.
///
/// `{{ list 1 "a" }} {{ tuple }}` gives `[1 a] []`.
fn list(items: &[Value]) -> List {
    List::new(items.to_vec())
}

/// The list with one more item at its end.
///
/// `{{ append (list 1) 2 }} {{ push (until 1) "a" }}` gives `[1 2] [0 a]`.
fn append(cx: &Context, list: &Value, item: &Value) -> Result<List> {
    Ok(as_list(list)?.appended(cx, item.clone()))
}

/// The list with one more item at its start.
///
/// `{{ prepend (list 1) 0 }}` gives `[0 1]`.
fn prepend(cx: &Context, list: &Value, item: &Value) -> Result<List> {
    Ok([item].into_iter().chain(walked(cx, list)?.items().iter()).cloned().collect())
}

/// The items of all the lists. If there are none, the result is a nil list.
///
/// `{{ concat (list 1) (until 2) }} {{ concat (list) | toJson }}` gives `[1 0 1] null`.
fn concat(cx: &Context, lists: &[Value]) -> Result<List> {
    let mut items = Vec::new();
    for list in lists {
        let list = walked(cx, list)?;
        reserve_items(cx, items.len() + list.len())?;
        items.extend_from_slice(&list.items());
    }
    Ok(if items.is_empty() { List::nil(ListType::ANY) } else { collected(items) })
}

/// The first item, or nil.
///
/// `{{ first (list 1 2) }}` gives `1`.
fn first(list: &Value) -> Result<Value> {
    Ok(as_list(list)?.get(0).unwrap_or_default())
}

/// The last item, or nil.
///
/// `{{ last (list 1 2) }}` gives `2`.
fn last(list: &Value) -> Result<Value> {
    Ok(as_list(list)?.items().last().cloned().unwrap_or_default())
}

/// All but the first item.
///
/// `{{ rest (list 1 2 3) }}` gives `[2 3]`.
fn rest(cx: &Context, list: &Value) -> Result<List> {
    Ok(copy_or_nil(walked(cx, list)?.items().split_first()))
}

/// All but the last item.
///
/// `{{ initial (list 1 2 3) }}` gives `[1 2]`.
fn initial(cx: &Context, list: &Value) -> Result<List> {
    Ok(copy_or_nil(walked(cx, list)?.items().split_last()))
}

fn copy_or_nil(split: Option<(&Value, &[Value])>) -> List {
    split.map_or_else(|| List::nil(ListType::ANY), |(_, kept)| list(kept))
}

/// The items in the opposite order.
///
/// `{{ reverse (list 1 2 3) }}` gives `[3 2 1]`.
fn reverse(cx: &Context, list: &Value) -> Result<List> {
    Ok(walked(cx, list)?.items().iter().rev().cloned().collect())
}

/// The first of each set of equal items. Numbers of different types are not equal.
///
/// `{{ uniq (list 1 2 1 1.0) }}` gives `[1 2 1]`.
fn uniq(cx: &Context, list: &Value) -> Result<List> {
    let list = walked(cx, list)?;
    let items = list.items();
    let (mut seen, mut kept) = (ValueSet::default(), Vec::new());
    for item in items.iter() {
        if !seen.contains(cx, item)? {
            seen.insert(item);
            kept.push(item.clone());
        }
    }
    Ok(collected(kept))
}

/// The items that equal none of the other arguments.
///
/// `{{ without (list 1 2 3) 1 3 }}` gives `[2]`.
fn without(cx: &Context, list: &Value, unwanted: &[Value]) -> Result<List> {
    let mut kept = Vec::new();
    for item in walked(cx, list)?.items().iter() {
        if !is_among(cx, item, unwanted)? {
            kept.push(item.clone());
        }
    }
    Ok(collected(kept))
}

/// Whether a list, which may be missing, has an equal item.
///
/// `{{ list "a" "b" | has "b" }}` gives `true`.
fn has(cx: &Context, item: &Value, list: &Value) -> Result<bool> {
    if list.is_nil() { Ok(false) } else { is_among(cx, item, as_list(list)?.items().iter()) }
}

/// The items that are not empty.
///
/// `{{ compact (list 0 "a" "" nil) }}` gives `[a]`.
fn compact(cx: &Context, list: &Value) -> Result<List> {
    Ok(collected(List::from_iter(walked(cx, list)?.items().iter().filter(|item| item.is_true()).cloned())))
}

/// `list[from:to]`, where both bounds are optional. It keeps the list's type, and an empty list gives nil.
///
/// `{{ slice (list 1 2 3 4) 1 3 }}` gives `[2 3]`.
fn slice(value: &Value, bounds: &[Value]) -> Result<Value> {
    let Some(length @ 1..) = value.length().filter(|_| value.kind() == "slice") else {
        return as_list(value).map(|_| Value::Nil);
    };
    // A negative bound wraps to one that is out of range.
    let bound = |index, absent| bounds.get(index).map_or(absent, |bound| integer(bound) as usize);
    let (from, to) = (bound(0, 0), bound(1, length));
    let part = match value {
        Value::Bytes(bytes) => bytes.get(from..to).map(|part| Value::Bytes(part.into())),
        Value::Object(named) => as_list(value)?.slice(from, to).map(|part| named.sliced(part)),
        _ => as_list(value)?.slice(from, to).map(Value::List),
    };
    part.ok_or_else(|| Error::failed("slice index out of bounds"))
}

/// The items in lists of `size`. The last may be shorter.
///
/// `{{ chunk 2 (until 5) }}` gives `[[0 1] [2 3] [4]]`.
fn chunk(cx: &Context, Int(size): Int, value: &Value) -> Result<List> {
    let whole = walked(cx, value)?;
    // Sprig's arithmetic happens to survive a few negative sizes.
    let chunks = match (size, whole.len() as u64) {
        (1.., _) | (..=-2, 1) => {
            whole.items().chunks(size.unsigned_abs() as usize).map(|part| list(part).into()).collect()
        }
        (..=-1, length @ 2..) if length - 1 <= size.unsigned_abs() => Vec::new(),
        _ => return Err(Error::failed(format!("cannot make chunks of size {size}"))),
    };
    Ok(List::typed(ListType::LISTS, chunks))
}

/// The items as strings, in byte order. A `[]string` is sorted in place.
///
/// `{{ sortAlpha (list 9 10 "B" "a") }}` gives `[10 9 B a]`.
fn sort_alpha(cx: &Context, value: &Value) -> Result<List> {
    if value.kind() != "slice" {
        return Ok(List::of_strings([to_string(cx, value)?]));
    }
    let strings = to_strings(cx, value)?;
    cx.spend(strings.len() as u64)?;
    strings.items_mut().sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    Ok(strings)
}
