//! Tests of the registered result of a task. Some answer with the field itself, whatever it holds.

use super::answer;
use crate::error::Result;
use crate::plugins::{Table, table};
use crate::python::{Value, compare};

pub const TESTS: Table = table! {
    "failed" | "failure" => |result, args| answer(args, field(result, "failed")?),
    "succeeded" | "success" | "successful" => |result, args| answer(args, !field(result, "failed")?.truthy()?),
    "unreachable" => |result, args| answer(args, field(result, "unreachable")?),
    "reachable" => |result, args| answer(args, !field(result, "unreachable")?.truthy()?),
    "skipped" | "skip" => |result, args| answer(args, field(result, "skipped")?),
    "changed" | "change" => |result, args| answer(args, changed(result)?),
    "timedout" => |result, args| answer(args, timed_out(result)?),
    "started" => |result, args| answer(args, has_reached(result, "started")?),
    "finished" => |result, args| answer(args, has_reached(result, "finished")?),
};

fn optional(result: &Value, name: &str) -> Result<Option<Value>> {
    Ok(result.dict().map_err(|error| error.fatal())?.get(name))
}

fn field(result: &Value, name: &str) -> Result<Value> {
    Ok(optional(result, name)?.unwrap_or(false.into()))
}

/// A loop's result has changed if any of its `results` has.
fn changed(result: &Value) -> Result<Value> {
    let (None, Some(Value::List(items))) = (optional(result, "changed")?, optional(result, "results")?) else {
        return field(result, "changed");
    };
    for item in items.to_vec().iter().take_while(|item| item.is_mapping()) {
        if field(item, "changed")?.truthy()? {
            return Ok(true.into());
        }
    }
    Ok(false.into())
}

fn timed_out(result: &Value) -> Result<Value> {
    let timeout = field(result, "timedout")?;
    if timeout.truthy()? { field(&timeout, "period") } else { Ok(timeout) }
}

/// A task that is not asynchronous has always started and finished.
fn has_reached(result: &Value, stage: &str) -> Result<bool> {
    optional(result, stage)?.map_or(Ok(true), |flag| compare::equal(&flag, &Value::Int(1)))
}
