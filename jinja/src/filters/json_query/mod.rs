//! `json_query`: JMESPath as jmespath.py evaluates it, keeping the order of keys.

mod functions;
mod parse;

use self::parse::Query;
use crate::error::{Error, Result};
use crate::limits;
use crate::plugins::{Table, table};
use crate::python::{Args, Dict, Value, compare};

pub const FILTERS: Table = table! {
    "json_query" => json_query,
};

fn json_query(value: &Value, args: Args) -> Result<Value> {
    let [expression] = args.required(["expr"])?;
    evaluate(&parse::parse(expression.text()?)?, value).map_err(Error::fatal)
}

/// Unlike in Python, zero is true.
fn is_true(value: &Value) -> Result<bool> {
    if matches!(value, Value::Int(_) | Value::Float(_)) { Ok(true) } else { value.truthy() }
}

fn is_number(value: &Value) -> bool {
    value.is_number() && !matches!(value, Value::Bool(_))
}

fn evaluate(query: &Query, value: &Value) -> Result<Value> {
    let on = |query: &Query| limits::nested(|| evaluate(query, value));
    Ok(match (query, value) {
        (Query::Current, _) => value.clone(),
        (Query::Literal(literal), _) => literal.clone(),
        (Query::Field(name), Value::Dict(_) | Value::Mapping(_)) => value.subscript(name)?.into(),
        (Query::Field(_), Value::Undefined(undefined)) => return Err(undefined.error()),
        (Query::Index(index), Value::List(_)) => value.subscript(index)?.into(),
        (Query::Slice([start, stop, step]), Value::List(_)) => value.slice(start, stop, step)?,
        (Query::Values, Value::Dict(_) | Value::Mapping(_)) => Value::list(value.dict()?.values()),
        (Query::Flatten, Value::List(items)) => {
            let spread = |item| if let Value::List(inner) = item { inner.to_vec() } else { vec![item] };
            Value::try_list(items.to_vec().into_iter().flat_map(spread).map(Ok))?
        }
        (Query::Filter(condition), Value::List(items)) => {
            let keep = |item| evaluate(condition, &item).and_then(|outcome| Ok(is_true(&outcome)?.then_some(item)));
            Value::try_list(items.to_vec().into_iter().filter_map(|item| keep(item).transpose()))?
        }
        (Query::Project(each), Value::List(items)) => {
            let results = items.to_vec().into_iter().map(|item| evaluate(each, &item));
            Value::try_list(results.filter(|result| !matches!(result, Ok(Value::None))))?
        }
        (Query::Then(first, second), _) => evaluate(second, &on(first)?)?,
        (Query::Or(first, second) | Query::And(first, second), _) => match on(first)? {
            decided if is_true(&decided)? == matches!(query, Query::Or(..)) => decided,
            _ => on(second)?,
        },
        (Query::Not(operand), _) => (!is_true(&on(operand)?)?).into(),
        (Query::Compare(operator, left, right), _) => compare(&on(left)?, operator, &on(right)?)?,
        (Query::Call(name, arguments), _) => functions::call(name, arguments, value)?,
        (Query::Reference(_), _) => return Err(Error::new("`&` only marks an argument of a function")),
        (_, Value::None) => Value::None,
        (Query::List(items), _) => Value::try_list(items.iter().map(on))?,
        (Query::Hash(fields), _) => {
            Dict::try_from_pairs(fields.iter().map(|(name, query)| Ok((name.clone(), on(query)?))))?.into()
        }
        _ => Value::None,
    })
}

/// Only numbers and strings have an order, and booleans never equal numbers.
fn compare(left: &Value, operator: &str, right: &Value) -> Result<Value> {
    let has_order = |value| is_number(value) || value.as_str().is_some();
    Ok(match operator {
        "==" | "!=" if left.is_number() && right.is_number() && is_number(left) != is_number(right) => {
            (operator == "!=").into()
        }
        "<" | "<=" | ">" | ">=" if !has_order(left) || !has_order(right) => Value::None,
        _ => compare::holds(left, operator, right)?.into(),
    })
}
