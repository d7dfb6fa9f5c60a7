//! Equality, order, membership and sorting.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;
use num_bigint::BigInt;
use num_traits::FromPrimitive;

use super::{Dict, Key, Value, View};
use crate::error::{Error, Result};
use crate::limits::nested;

/// Python's `==`.
pub fn equal(left: &Value, right: &Value) -> Result<bool> {
    use Value::*;
    Ok(match (left, right) {
        (Str(a), Str(b)) => **a == **b,
        (Undefined(_) | Vault(_), _) | (_, Undefined(_) | Vault(_)) => {
            left.check_usable()?;
            right.check_usable()?;
            left.is_undefined() && right.is_undefined()
        }
        (None, None) => true,
        (Bytes(a), Bytes(b)) => a == b,
        (List(a), List(b)) | (Tuple(a), Tuple(b)) => {
            a.id() == b.id() || a.len() == b.len() && first_difference(&a.to_vec(), &b.to_vec())?.is_none()
        }
        (Range(a), Range(b)) => a.len() == b.len() && a.iter().take(2).eq(b.iter().take(2)),
        (View(self::View::Keys, a), View(self::View::Keys, b)) => {
            a.len() == b.len() && a.keys().iter().all(|key| matches!(b.find(key), Ok(Some(_))))
        }
        (View(self::View::Items, a), View(self::View::Items, b)) => equal_dicts(a, b)?,
        (Time(a), Time(b)) => a.compare(b) == Some(Ordering::Equal),
        (Object(a), Object(b)) => Arc::ptr_eq(a, b),
        _ if left.is_mapping() && right.is_mapping() => equal_dicts(&left.dict()?, &right.dict()?)?,
        _ => left.is_number() && right.is_number() && compare_numbers(left, right) == Some(Ordering::Equal),
    })
}

fn equal_dicts(left: &Dict, right: &Dict) -> Result<bool> {
    if left.id() == right.id() || left.len() != right.len() {
        return Ok(left.id() == right.id());
    }
    nested(|| {
        for (key, value) in left.pairs() {
            if !right.find(&key)?.map_or(Ok(false), |other| equal(&value, &other))? {
                return Ok(false);
            }
        }
        Ok(true)
    })
}

fn first_difference<'a>(left: &'a [Value], right: &'a [Value]) -> Result<Option<(&'a Value, &'a Value)>> {
    nested(|| {
        for pair in left.iter().zip(right) {
            if !equal(pair.0, pair.1)? {
                return Ok(Some(pair));
            }
        }
        Ok(None)
    })
}

fn compare_numbers(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b),
        (Value::Float(_), _) => compare_numbers(right, left).map(Ordering::reverse),
        (_, Value::Float(b)) => match BigInt::from_f64(b.trunc()) {
            Some(whole) => Some(left.as_big_int()?.as_ref().cmp(&whole).then(0.0.partial_cmp(&b.fract())?)),
            None => 0.0.partial_cmp(b),
        },
        _ => Some(left.as_big_int()?.cmp(&right.as_big_int()?)),
    }
}

/// The order behind `<` and its kin. NaN has none.
pub fn order(left: &Value, right: &Value) -> Result<Option<Ordering>> {
    use Value::*;
    match (left, right) {
        (Str(a), Str(b)) => return Ok(Some(str::cmp(a, b))),
        (Bytes(a), Bytes(b)) => return Ok(Some(a.cmp(b))),
        (List(a), List(b)) | (Tuple(a), Tuple(b)) => {
            return match first_difference(&a.to_vec(), &b.to_vec())? {
                Some((a, b)) => nested(|| order(a, b)),
                Option::None => Ok(Some(a.len().cmp(&b.len()))),
            };
        }
        (Time(a), Time(b)) if a.compare(b).is_some() => return Ok(a.compare(b)),
        _ if left.is_number() && right.is_number() => return Ok(compare_numbers(left, right)),
        _ => {}
    }
    Err(left
        .unusable()
        .or_else(|| right.unusable())
        .unwrap_or_else(|| Error::new(format!("cannot compare {} with {}", left.type_name(), right.type_name()))))
}

pub fn less(left: &Value, right: &Value) -> Result<bool> {
    Ok(order(left, right)? == Some(Ordering::Less))
}

/// Whether a comparison holds, given by its symbol.
pub fn holds(left: &Value, operator: &str, right: &Value) -> Result<bool> {
    Ok(match operator {
        "==" | "!=" => equal(left, right)? == (operator == "=="),
        "in" | "not in" => contains(right, left)? == (operator == "in"),
        _ => order(left, right)?.is_some_and(|ordering| match ordering {
            Ordering::Less => operator.starts_with('<'),
            Ordering::Equal => operator.ends_with('='),
            Ordering::Greater => operator.starts_with('>'),
        }),
    })
}

/// Python's `is`. Immutable values count as identical when equal, as interning mostly makes them.
pub fn identical(left: &Value, right: &Value) -> Result<bool> {
    Ok(match (left, right) {
        (Value::List(a), Value::List(b)) => a.id() == b.id(),
        (Value::Dict(a), Value::Dict(b)) => a.id() == b.id(),
        _ => left.type_name() == right.type_name() && !left.is_undefined() && equal(left, right)?,
    })
}

/// Where `wanted` first is among `items`.
pub fn find(items: impl IntoIterator<Item = impl Borrow<Value>>, wanted: &Value) -> Result<Option<usize>> {
    for (index, item) in items.into_iter().enumerate() {
        if equal(item.borrow(), wanted)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Python's `wanted in container`.
pub fn contains(container: &Value, wanted: &Value) -> Result<bool> {
    Ok(match (container, wanted) {
        (Value::Str(text), _) => text.contains(&**wanted.text()?),
        (Value::Bytes(bytes), Value::Bytes(part)) => part.is_empty() || bytes.windows(part.len()).any(|w| w == &**part),
        (Value::Dict(dict) | Value::View(View::Keys, dict), _) => dict.find(wanted)?.is_some(),
        (Value::Mapping(mapping), Value::Str(name)) => mapping.has(name)?,
        (Value::List(items), _) => find((0..).map_while(|index| items.get(index)), wanted)?.is_some(),
        _ => find(container.to_vec()?, wanted)?.is_some(),
    })
}

/// Values by a hash that equal ones share, even lists and dicts.
#[derive(Default)]
struct Buckets(HashMap<u64, Vec<Value>>);

impl Buckets {
    fn of(&mut self, value: &Value) -> Result<&mut Vec<Value>> {
        // A sum does not depend on the order of a dict's entries.
        let mut hash = 0_u64;
        value.any_leaf(&mut |leaf| {
            hash = hash.wrapping_add(Key::new(leaf.clone()).map_or(0, |key| self.0.hasher().hash_one(key)));
            Ok(false)
        })?;
        Ok(self.0.entry(hash).or_default())
    }
}

/// The items for which being in `container` equals `wanted`.
pub fn filter_by_membership(items: Vec<Value>, container: &Value, wanted: bool) -> Result<Vec<Value>> {
    let mut buckets = Buckets::default();
    if container.is_sequence() {
        container.to_vec()?.into_iter().try_for_each(|member| buckets.of(&member).map(|bucket| bucket.push(member)))?;
    }
    let mut keep = |item| {
        let found = if container.is_sequence() {
            find(&*buckets.of(&item)?, &item)?.is_some()
        } else {
            contains(container, &item)?
        };
        Ok((found == wanted).then_some(item))
    };
    items.into_iter().filter_map(|item| keep(item).transpose()).collect()
}

/// The first of each group of equal items.
pub fn distinct(items: Vec<Value>) -> Result<Vec<Value>> {
    let (mut seen, mut kept) = (Buckets::default(), Vec::new());
    for item in items {
        item.check_usable()?;
        let bucket = seen.of(&item)?;
        if find(&*bucket, &item)?.is_none() {
            bucket.push(item.clone());
            kept.push(item);
        }
    }
    Ok(kept)
}

/// Python's `min` for the comparison `<`, and `max` for `>`.
pub fn extreme(items: Vec<Value>, comparison: &str, key: impl Fn(&Value) -> Result<Value>) -> Result<Option<Value>> {
    let mut best: Option<(Value, Value)> = None;
    for item in items {
        let item_key = key(&item)?;
        if best.as_ref().map_or(Ok(true), |(best_key, _)| holds(&item_key, comparison, best_key))? {
            best = Some((item_key, item));
        }
    }
    Ok(best.map(|(_, item)| item))
}

/// Python's `sorted`: stable, also in reverse.
pub fn sorted<T: Clone>(items: Vec<T>, reverse: bool, key: impl Fn(&T) -> Result<Value>) -> Result<Vec<T>> {
    let keys = items.iter().map(key).collect::<Result<Vec<_>>>()?;
    let before = |a: usize, b: usize| if reverse { less(&keys[b], &keys[a]) } else { less(&keys[a], &keys[b]) };
    Ok(merge_sort(0..items.len(), &before)?.into_iter().map(|index| items[index].clone()).collect())
}

/// The standard sort cannot stop at an error, and may panic on an order that is not total.
fn merge_sort(indices: std::ops::Range<usize>, before: &impl Fn(usize, usize) -> Result<bool>) -> Result<Vec<usize>> {
    if indices.len() < 2 {
        return Ok(indices.collect());
    }
    let middle = indices.start.midpoint(indices.end);
    let mut right = merge_sort(middle..indices.end, before)?.into_iter().peekable();
    let mut merged = Vec::with_capacity(indices.len());
    for left in merge_sort(indices.start..middle, before)? {
        while let Some(&next) = right.peek()
            && before(next, left)?
        {
            merged.extend(right.next());
        }
        merged.push(left);
    }
    merged.extend(right);
    Ok(merged)
}
