//! Tests that compare values and collections.

use super::answer;
use crate::error::Result;
use crate::plugins::{Table, table};
use crate::python::arithmetic::Operator;
use crate::python::{Args, Value, compare, methods};

pub const TESTS: Table = table! {
    "==" | "eq" | "equalto" => |value, args| holds(value, "==", args),
    "!=" | "ne" => |value, args| holds(value, "!=", args),
    "<" | "lt" | "lessthan" => |value, args| holds(value, "<", args),
    "<=" | "le" => |value, args| holds(value, "<=", args),
    ">" | "gt" | "greaterthan" => |value, args| holds(value, ">", args),
    ">=" | "ge" => |value, args| holds(value, ">=", args),
    "in" => |value, args| compare::contains(&args.required(["seq"])?[0], value).map(Value::Bool),
    "contains" => |value, args| compare::contains(value, &args.required(["value"])?[0]).map(Value::Bool),
    "sameas" => |value, args| compare::identical(value, &args.required(["other"])?[0]).map(Value::Bool),
    "odd" => |value, args| answer(args, leaves(value, &Value::Int(2), 1)?),
    "even" => |value, args| answer(args, leaves(value, &Value::Int(2), 0)?),
    "divisibleby" => |value, args| leaves(value, &args.required(["num"])?[0], 0).map(Value::Bool),
    "subset" | "issubset" => |value, args| is_subset(value, &args.required(["b"])?[0]),
    "superset" | "issuperset" => |value, args| is_subset(&args.required(["b"])?[0], value),
    "any" => |value, args| answer(args, has(value, true)?),
    "all" => |value, args| answer(args, !has(value, false)?),
};

fn holds(value: &Value, operator: &str, args: Args) -> Result<Value> {
    compare::holds(value, operator, &args.required(["other"])?[0]).map(Value::Bool)
}

fn leaves(value: &Value, divisor: &Value, remainder: i64) -> Result<bool> {
    compare::equal(&Operator::Modulo.apply(value, divisor)?, &remainder.into())
}

fn is_subset(part: &Value, whole: &Value) -> Result<Value> {
    let whole = methods::from_keys(Args::new([whole.clone()]))?;
    Ok(compare::filter_by_membership(part.to_vec()?, &whole, false)?.is_empty().into())
}

/// Whether some item's truth is `wanted`.
fn has(items: &Value, wanted: bool) -> Result<bool> {
    itertools::process_results(items.to_vec()?.iter().map(Value::truthy), |mut truths| {
        truths.any(|truth| truth == wanted)
    })
}
