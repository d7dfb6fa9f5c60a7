//! Filters that read and write JSON.

use crate::error::{Error, Result, fail};
use crate::plugins::{Table, table};
use crate::python::json::{self, Style};
use crate::python::{Args, Optional, Value};

pub const FILTERS: Table = table! {
    "to_json" => to_json,
    "to_nice_json" => to_nice_json,
    "tojson" => tojson,
    "from_json" => |value, args| args.none().and_then(|()| json::load(value.text()?)),
};

fn to_json(value: &Value, args: Args) -> Result<Value> {
    let [indent, separators, sort_keys, ensure_ascii, allow_nan, mark_unsafe, ..] = args.keywords_only([
        "indent",
        "separators",
        "sort_keys",
        "ensure_ascii",
        "allow_nan",
        "preprocess_unsafe",
        "vault_to_text",
        "check_circular",
    ])?;
    let mut style = Style::new(indent.given())?;
    if let Some(separators) = separators.given() {
        let [item, key] = separators.unpack()?;
        (style.item_separator, style.key_separator) = (item.text()?.to_string(), key.text()?.to_string());
    }
    (style.sort_keys, style.ensure_ascii, style.allow_nan) =
        (sort_keys.flag()?, ensure_ascii.flag_or(true)?, allow_nan.flag_or(true)?);
    if mark_unsafe.flag()? && value.has_unsafe()? {
        return Err(Error::unsupported("`preprocess_unsafe`"));
    }
    style.dump(value).map(Value::from)
}

fn to_nice_json(value: &Value, mut args: Args) -> Result<Value> {
    args.take("separators");
    for (name, default) in
        [("indent", Value::Int(4)), ("sort_keys", true.into()), ("separators", Value::strings([",", ": "]))]
    {
        let given = args.shift().or_else(|| args.take(name));
        args.keywords.push((name.into(), given.unwrap_or(default)));
    }
    to_json(value, args)
}

/// Jinja's own: sorted, and safe inside HTML.
fn tojson(value: &Value, args: Args) -> Result<Value> {
    if value.any_leaf(&mut |leaf| Ok(matches!(leaf, Value::Time(_))))? {
        fail!("cannot write dates; `to_json` can");
    }
    let json = Style { sort_keys: true, ..Style::new(args.optional(["indent"])?[0].given())? }.dump(value)?;
    Ok(Value::markup("<>&'".chars().fold(json, |json, c| json.replace(c, &format!("\\u{:04x}", u32::from(c))))))
}
