//! Set operations on lists.

use foldhash::HashSet;
use itertools::Itertools;

use crate::error::Result;
use crate::plugins::{Table, table};
use crate::python::arithmetic::Operator;
use crate::python::compare::{distinct, filter_by_membership};
use crate::python::set::Set;
use crate::python::{Args, Key, Value};

pub const FILTERS: Table = table! {
    "union" => |value, args| apply(value, args, Set::union, |_, _| true),
    "intersect" => |value, args| apply(value, args, Set::intersection, |a, b| a && b),
    "difference" => |value, args| apply(value, args, Set::difference, |_, b| !b),
    "symmetric_difference" => |value, args| apply(value, args, Set::symmetric_difference, |a, b| a != b),
};

/// The items of `value` as members of a set.
fn keys(value: &Value) -> Result<Vec<Key>> {
    value.to_vec()?.into_iter().map(Key::new).collect()
}

/// `keeps` says, from which of the two lists hold an item, whether the result does.
fn apply(first: &Value, args: Args, on_sets: fn(&Set, &Set) -> Set, keeps: fn(bool, bool) -> bool) -> Result<Value> {
    let [second] = args.required(["b"])?;
    let (Ok(first_keys), Ok(second_keys)) = (keys(first), keys(&second)) else {
        return by_equality(first, &second, keeps);
    };
    if let (Some(first), Some(second)) = (Set::new(&first_keys), Set::new(&second_keys)) {
        return Ok(on_sets(&first, &second).to_list());
    }
    let (first, second): (HashSet<_>, HashSet<_>) = (first_keys.iter().collect(), second_keys.iter().collect());
    let kept =
        first_keys.iter().chain(&second_keys).unique().filter(|key| keeps(first.contains(key), second.contains(key)));
    Ok(Value::list(kept.map(|key| key.value().clone())))
}

/// For lists and dicts as items, which have no hash.
fn by_equality(first: &Value, second: &Value, keeps: fn(bool, bool) -> bool) -> Result<Value> {
    let candidates = match (keeps(false, true), keeps(true, true)) {
        (false, shared) => filter_by_membership(first.to_vec()?, second, shared)?,
        (true, true) => Operator::Add.apply(first, second)?.to_vec()?,
        (true, false) => [
            filter_by_membership(first.to_vec()?, second, false)?,
            filter_by_membership(second.to_vec()?, first, false)?,
        ]
        .concat(),
    };
    distinct(candidates).map(Value::list)
}
