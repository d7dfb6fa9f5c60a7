//! Lookups that make lists from their terms: those behind Ansible's `with_*` loops.

use itertools::Itertools;

use super::{Options, Request};
use crate::error::{Result, fail};
use crate::filters::{product, zip_longest};
use crate::limits;
use crate::python::random::Random;
use crate::python::{Dict, Range, Value, format, text};
use crate::variables::parse_pairs;

/// Flattens one level.
pub fn flatten(terms: &[Value]) -> Vec<Value> {
    let spread = |term: &Value| {
        if let Value::List(items) | Value::Tuple(items) = term { items.to_vec() } else { vec![term.clone()] }
    };
    terms.iter().flat_map(spread).collect()
}

/// The items of a term. A string or a number is one item.
fn items(term: &Value) -> Result<Vec<Value>> {
    match term.as_str() {
        Some(text) => Ok(vec![text::strip(text).into()]),
        None if term.is_iterable() || term.is_undefined() => term.to_vec(),
        None => Ok(vec![term.clone()]),
    }
}

fn lists(request: &Request<'_>) -> Result<Vec<Vec<Value>>> {
    if request.terms.is_empty() {
        fail!("needs at least one list");
    }
    request.terms.iter().map(items).collect()
}

pub fn indexed_items(request: &Request<'_>) -> Result<Vec<Value>> {
    Ok(flatten(&request.terms)
        .into_iter()
        .enumerate()
        .map(|(index, item)| Value::tuple([index.into(), item]))
        .collect())
}

pub fn dict(request: &Request<'_>) -> Result<Vec<Value>> {
    let pairs = request.terms.iter().map(|term| Ok(term.dict()?.pairs())).flatten_ok();
    pairs.map_ok(|(key, value)| Value::record([("key", key), ("value", value)])).collect()
}

/// Ansible flattens a row each time it grows, and once more at the end.
pub fn nested(request: &Request<'_>) -> Result<Vec<Value>> {
    let combine = |rows: Result<Vec<Value>>, list: Result<Vec<Value>>| {
        Ok(product(&[&rows?, &list?])?.iter().map(|pair| Value::list(flatten(pair))).collect())
    };
    let rows = lists(request)?.into_iter().map(Ok).reduce(combine).transpose()?;
    rows.iter().flatten().map(|row| Ok(Value::list(flatten(&row.to_vec()?)))).collect()
}

pub fn together(request: &Request<'_>) -> Result<Vec<Value>> {
    Ok(zip_longest(&lists(request)?, &Value::None).map(|row| Value::list(flatten(&row))).collect())
}

/// Unlike the filter, this removes the list from the element that it is paired with.
pub fn subelements(request: &Request<'_>) -> Result<Vec<Value>> {
    let ([elements, path] | [elements, path, _]) = request.terms.as_slice() else {
        fail!("takes a list, a key and perhaps flags")
    };
    let skip_missing = request
        .terms
        .get(2)
        .map_or(Ok(false), |flags| flags.dict().map(|flags| Options(flags).flag("skip_missing", false)))?;
    let is_skipped = |dict: &Dict| dict.get("skipped").is_some_and(|flag| !matches!(flag, Value::Bool(false)));
    let elements = match elements {
        Value::Dict(dict) if is_skipped(dict) => Vec::new(),
        Value::Dict(dict) => dict.values(),
        _ => elements.to_vec()?,
    };
    let (parents, key) = path.text()?.rsplit_once('.').unwrap_or(("", path.text()?));
    let mut pairs = Vec::new();
    for element in elements {
        let root = element.dict()?;
        let owner = parents.split_terminator('.').try_fold(root.clone(), |owner, key| owner.get(key)?.dict().ok());
        match owner.and_then(|owner| owner.edit().shift_remove(key)) {
            _ if is_skipped(&root) => {}
            Some(Value::List(members)) => {
                pairs.extend(members.to_vec().into_iter().map(|member| Value::tuple([element.clone(), member])))
            }
            Some(other) => return Err(other.expected("a list of subelements")),
            None if skip_missing => {}
            None => fail!("an element has no `{key}`"),
        }
    }
    Ok(pairs)
}

pub fn sequence(request: &Request<'_>) -> Result<Vec<Value>> {
    request.each_many(|term| {
        let inline = match shorthand(term) {
            Some(fields) => fields,
            None => match parse_pairs(term)? {
                (fields, others) if others.is_empty() => fields,
                _ => fail!("`{term}` is not a sequence"),
            },
        };
        let options = request.options.with(&inline);
        let (start, stride) = (options.int("start")?.unwrap_or(1), options.int("stride")?.unwrap_or(1));
        let end = match (options.int("end")?, options.int("count")?) {
            (Some(end), None) => end,
            (None, Some(0)) => return Ok(Vec::new()),
            (None, Some(count)) => start.saturating_add(count.saturating_mul(stride)).saturating_sub(1),
            _ => fail!("a sequence needs either `end` or `count`"),
        };
        if stride == 0 {
            return Ok(Vec::new());
        } else if end != start && (end > start) != (stride > 0) {
            fail!("the stride leads away from the end");
        }
        let (range, layout) =
            (Range::new(start, end.saturating_add(stride.signum()), stride)?, options.text("format", "%d")?);
        limits::check_items(range.len())?;
        range.iter().map(|number| format::percent(&layout, &number.into()).map(Value::Str)).collect()
    })
}

/// `[start-]end[/stride][:format]`
fn shorthand(term: &str) -> Option<Dict> {
    fn split(text: &str, separator: char) -> (&str, Option<&str>) {
        text.split_once(separator).map_or((text, None), |(before, after)| (before, Some(after)))
    }
    let (rest, format) = split(term, ':');
    let (rest, stride) = split(rest, '/');
    let (start, end) = rest.split_once('-').map_or((None, rest), |(start, end)| (Some(start), end));
    let numbers = [("start", start), ("end", Some(end)), ("stride", stride)];
    let fields = Dict::default();
    numbers
        .iter()
        .chain(&[("format", format)])
        .for_each(|(name, text)| text.iter().for_each(|text| fields.set(name, (*text).into())));
    numbers.iter().all(|(_, digits)| digits.is_none_or(text::is_digits)).then_some(fields)
}

pub fn random_choice(request: &Request<'_>) -> Result<Vec<Value>> {
    let index = Random::new(None)?.below(request.terms.len().max(1))?;
    Ok(request.terms.get(index).cloned().into_iter().collect())
}
