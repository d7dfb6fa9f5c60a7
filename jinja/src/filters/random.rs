//! Random choices. With a seed, they are the ones Python makes.

use crate::error::{Result, fail};
use crate::plugins::{Table, table};
use crate::python::random::Random;
use crate::python::{Args, Optional, Range, Value};

pub const FILTERS: Table = table! {
    "random" => random,
    "shuffle" => shuffle,
};

fn random(value: &Value, args: Args) -> Result<Value> {
    let [start, step, seed] = args.optional(["start", "step", "seed"])?;
    let mut random = Random::new(seed.given())?;
    if let Some(end) = value.as_int() {
        let range = Range::new(start.int_or(0)?, end, if step.flag()? { step.int_or(1)? } else { 1 })?;
        return Ok(range.at(random.below(range.len())?).into());
    } else if start.flag()? || step.flag()? {
        fail!("`start` and `step` only go with an integer");
    }
    value.index(&random.below(value.len()?)?.into())
}

/// What cannot be shuffled is returned as it is.
fn shuffle(value: &Value, args: Args) -> Result<Value> {
    let [seed] = args.optional(["seed"])?;
    if !value.is_iterable() {
        return Ok(value.clone());
    }
    let (mut items, mut random) = (value.to_vec()?, Random::new(if seed.flag()? { seed.given() } else { None })?);
    for index in (1..items.len()).rev() {
        items.swap(index, random.below(index + 1)?);
    }
    Ok(Value::list(items))
}
