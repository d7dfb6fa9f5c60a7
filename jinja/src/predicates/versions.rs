//! The `version` test. Each scheme turns a version into a list that Python's rules then compare.

use itertools::Itertools;

use crate::error::{Error, Result, fail};
use crate::plugins::{Table, table};
use crate::python::{Args, Optional, Value, compare, number, text};

pub const TESTS: Table = table! {
    "version" | "version_compare" => version,
};

fn version(value: &Value, args: Args) -> Result<Value> {
    let ([other], [operator, is_strict, scheme]) = args.bind(["version"], ["operator", "strict", "version_type"])?;
    if is_strict.given().is_some() && scheme.given().is_some() {
        fail!("takes `strict` or `version_type`, not both");
    } else if !value.truthy()? || !other.truthy()? {
        fail!("a version is empty");
    }
    let operator = match operator.str_or("eq")? {
        "==" | "=" | "eq" => "==",
        "!=" | "<>" | "ne" => "!=",
        "<" | "lt" => "<",
        "<=" | "le" => "<=",
        ">" | "gt" => ">",
        ">=" | "ge" => ">=",
        other => fail!("unknown operator `{other}`"),
    };
    let texts = [value.to_text()?, other.to_text()?];
    let scheme = scheme.str_or(if is_strict.flag()? { "strict" } else { "loose" })?;
    let invalid = |text: &str| Error::new(format!("`{text}` is not a {scheme} version"));
    let parse = match scheme {
        "loose" => loose,
        "strict" => strict,
        "semver" | "semantic" => semantic,
        "pep440" => {
            let [left, right] = texts.map(|text| text.parse::<pep440_rs::Version>().map_err(|_| invalid(&text)));
            return compare::holds(&Value::Int(left?.cmp(&right?) as i64), operator, &Value::Int(0)).map(Value::Bool);
        }
        other => fail!("unknown version type `{other}`"),
    };
    let [left, right] = texts.map(|text| parse(&text).map(Value::list).ok_or_else(|| invalid(&text)));
    let (left, right) = (left?, right?);
    // Even `==` orders the parts, and so fails where a number meets a word.
    compare::order(&left, &right)?;
    compare::holds(&left, operator, &right).map(Value::Bool)
}

fn integer(digits: &str) -> Option<Value> {
    text::is_digits(digits).then(|| number::parse_int(digits, 10)).flatten()
}

/// Runs of digits, of small letters, and of anything else but dots.
fn loose(version: &str) -> Option<Vec<Value>> {
    let runs = version.chars().chunk_by(|c| (c.is_ascii_digit(), c.is_ascii_lowercase(), *c == '.'));
    let parts = runs.into_iter().map(|(_, run)| run.collect::<String>()).filter(|part| !part.starts_with('.'));
    Some(parts.map(|part| integer(&part).unwrap_or_else(|| part.into())).collect())
}

/// `1.2` or `1.2.3`, and perhaps `a1` or `b1`.
fn strict(version: &str) -> Option<Vec<Value>> {
    let (release, preview) = version.split_at(version.find(['a', 'b']).unwrap_or(version.len()));
    let mut parts =
        release.split('.').map(integer).collect::<Option<Vec<_>>>().filter(|parts| matches!(parts.len(), 2 | 3))?;
    parts.resize(3, Value::Int(0));
    parts.extend(match preview.split_at_checked(1) {
        Some((letter, number)) => [letter.into(), integer(number)?],
        None => ["final".into(), Value::Int(0)],
    });
    Some(parts)
}

fn semantic(version: &str) -> Option<Vec<Value>> {
    let is_identifier = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let number = |part: &str| integer(part).filter(|_| part == "0" || !part.starts_with('0'));
    let (version, build) = version.split_once('+').unwrap_or((version, "0"));
    let (release, preview) =
        version.split_once('-').map_or((version, None), |(release, preview)| (release, Some(preview)));
    let mut parts = release.split('.').map(number).collect::<Option<Vec<_>>>().filter(|parts| parts.len() == 3)?;
    parts.push(preview.is_none().into());
    for part in preview.into_iter().flat_map(|preview| preview.split('.')) {
        // Numbers come before words.
        let is_word = !text::is_digits(part);
        parts.extend([is_word.into(), if is_word { is_identifier(part).then(|| part.into()) } else { number(part) }?]);
    }
    build.split('.').all(is_identifier).then_some(parts)
}
