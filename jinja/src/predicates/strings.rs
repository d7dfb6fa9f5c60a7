//! Tests of text.

use crate::error::{Result, fail};
use crate::filters::regex_flags;
use crate::plugins::{Table, table};
use crate::python::methods::string;
use crate::python::regex::{Anchor, Search};
use crate::python::url::Url;
use crate::python::{Args, Optional, Value, compare};

pub const TESTS: Table = table! {
    "lower" => |value, args| string::call(&value.to_text()?, "islower", args),
    "upper" => |value, args| string::call(&value.to_text()?, "isupper", args),
    "match" => |value, args| regex(value, args, "match"),
    "search" | "regex" => |value, args| regex(value, args, "search"),
    "uri" => |value, args| is_uri(value, args, |_| true),
    "url" => |value, args| is_uri(value, args, |url| !url.netloc.is_empty() || url.scheme == "file"),
    "urn" => |value, args| is_uri(value, args, |url| url.scheme == "urn"),
};

fn regex(value: &Value, args: Args, default_type: &str) -> Result<Value> {
    let [pattern, ignore_case, multiline, match_type] =
        args.optional(["pattern", "ignorecase", "multiline", "match_type"])?;
    let anchor = match match_type.str_or(default_type)? {
        "search" | "findall" => Anchor::Anywhere,
        "match" => Anchor::Start,
        "fullmatch" => Anchor::Whole,
        other => fail!("unknown match type `{other}`"),
    };
    let text = value.to_text()?;
    Ok(Search::new(pattern.str_or("")?, regex_flags(&ignore_case, &multiline)?, anchor, &text)?
        .first()?
        .is_some()
        .into())
}

/// Ansible's check is weak: any text is a URI, as is any false value.
fn is_uri(value: &Value, args: Args, accepts: fn(&Url) -> bool) -> Result<Value> {
    let [schemes] = args.optional(["schemes"])?;
    let text = value.as_str().or(matches!(value.truthy(), Ok(false)).then_some(""));
    let Some(url) = text.and_then(|text| Url::split(text).ok()) else { return Ok(false.into()) };
    Ok((accepts(&url) && (!schemes.flag()? || compare::contains(&schemes.into(), &url.scheme.into())?)).into())
}
