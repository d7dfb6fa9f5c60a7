//! Filters from Python's `itertools`.

use itertools::Itertools;

use crate::error::{Result, fail};
use crate::limits;
use crate::plugins::{Table, table};
use crate::python::{Args, Optional, Value};

pub const FILTERS: Table = table! {
    "zip" => zip,
    "zip_longest" => |value, args| {
        let (others, [fill]) = args.variadic(["fillvalue"])?;
        Ok(tuples(zip_longest(&lists(value, &others)?, &fill.into())))
    },
    "product" => product_filter,
    "permutations" => permutations,
    "combinations" => combinations,
};

fn lists(first: &Value, others: &[Value]) -> Result<Vec<Vec<Value>>> {
    std::iter::once(first).chain(others).map(Value::to_vec).collect()
}

fn tuples(rows: impl IntoIterator<Item = Vec<Value>>) -> Value {
    Value::list(rows.into_iter().map(Value::tuple))
}

fn zip(value: &Value, args: Args) -> Result<Value> {
    let (others, [strict]) = args.variadic(["strict"])?;
    let lists = lists(value, &others)?;
    if strict.flag()? && !lists.iter().map(Vec::len).all_equal() {
        fail!("the lists differ in length");
    }
    Ok(tuples(zip_longest(&lists, &Value::None).take(lists.iter().map(Vec::len).min().unwrap_or(0))))
}

pub fn zip_longest(lists: &[Vec<Value>], fill: &Value) -> impl Iterator<Item = Vec<Value>> {
    let row = move |index| lists.iter().map(|list| list.get(index).unwrap_or(fill)).cloned().collect();
    (0..lists.iter().map(Vec::len).max().unwrap_or(0)).map(row)
}

fn product_filter(value: &Value, args: Args) -> Result<Value> {
    let (others, [repeat]) = args.variadic(["repeat"])?;
    let (lists, repeat) = (lists(value, &others)?, repeat.map_or(Ok(1), |repeat| repeat.count())?);
    limits::check_items(lists.len().saturating_mul(repeat))?;
    Ok(tuples(product(&lists.iter().map(Vec::as_slice).cycle().take(lists.len() * repeat).collect_vec())?))
}

pub fn product(lists: &[&[Value]]) -> Result<Vec<Vec<Value>>> {
    limits::check_items(lists.iter().fold(lists.len(), |total, list| total.saturating_mul(list.len())))?;
    Ok(lists.iter().map(|list| list.iter().cloned()).multi_cartesian_product().collect())
}

/// Collects rows of `width` items, within the limit on lists.
fn bounded<I: Iterator<Item = Vec<Value>>>(
    items: Vec<Value>,
    width: usize,
    rows: impl FnOnce(std::vec::IntoIter<Value>) -> I,
) -> Result<Value> {
    if width > items.len() {
        return Ok(Value::list([]));
    }
    let rows = rows(items.into_iter());
    limits::check_items(rows.size_hint().0.saturating_mul(width))?;
    Ok(tuples(rows))
}

fn permutations(value: &Value, args: Args) -> Result<Value> {
    let width = args.optional(["r"])?[0].given().map_or_else(|| value.len(), Value::count)?;
    bounded(value.to_vec()?, width, |items| items.permutations(width))
}

fn combinations(value: &Value, args: Args) -> Result<Value> {
    let width = args.required(["r"])?[0].count()?;
    bounded(value.to_vec()?, width, |items| items.combinations(width))
}
