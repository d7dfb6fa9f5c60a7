//! Filters that build, merge and read dicts.

use super::lists::flatten_into;
use crate::error::{Result, fail};
use crate::limits;
use crate::plugins::{Table, table};
use crate::python::{Args, Dict, Optional, Value, View, compare};

pub const FILTERS: Table = table! {
    "items" => items,
    "combine" => combine,
    "dict2items" => dict2items,
    "items2dict" => items2dict,
    "extract" => extract,
    "rekey_on_member" => rekey_on_member,
};

const LIST_MERGES: [&str; 6] = ["replace", "keep", "append", "prepend", "append_rp", "prepend_rp"];

fn items(value: &Value, args: Args) -> Result<Value> {
    args.none()?;
    Ok(Value::list(if value.is_undefined() { Vec::new() } else { View::Items.of(&value.dict()?) }))
}

fn combine(value: &Value, args: Args) -> Result<Value> {
    let (others, [recursive, list_merge]) = args.variadic(["recursive", "list_merge"])?;
    let mut dicts = Vec::new();
    flatten_into(&mut dicts, &Value::list(std::iter::once(value.clone()).chain(others)), 1, true)?;
    dicts.iter().try_for_each(Value::check_defined).map_err(|error| error.fatal())?;
    let merge = Merge { recursive: recursive.flag()?, lists: list_merge.str_or("replace")? };
    if !LIST_MERGES.contains(&merge.lists) {
        fail!("`list_merge` must be one of {}", LIST_MERGES.join(", "));
    }
    let highest = dicts.pop().unwrap_or_else(|| Dict::default().into());
    dicts.iter().try_rfold(highest, |high, low| Ok(merge.dicts(&low.dict()?, &high.dict()?)?.into()))
}

struct Merge<'a> {
    recursive: bool,
    lists: &'a str,
}

impl Merge<'_> {
    fn dicts(&self, low: &Dict, high: &Dict) -> Result<Dict> {
        // Ansible's shortcuts show: equal dicts take the second's order, and do not append their lists.
        if compare::equal(&low.clone().into(), &high.clone().into())? {
            return Ok(high.copy());
        } else if high.len() == 0 {
            return Ok(low.clone());
        }
        let merged = low.copy();
        for (key, new) in high.pairs() {
            let value = match (merged.find(&key)?, &new) {
                (Some(Value::Dict(old)), Value::Dict(new)) if self.recursive => {
                    limits::nested(|| self.dicts(&old, new))?.into()
                }
                (Some(old @ Value::List(_)), Value::List(_)) => self.lists(old, new)?,
                _ => new,
            };
            merged.insert(key, value)?;
        }
        Ok(merged)
    }

    fn lists(&self, old: Value, new: Value) -> Result<Value> {
        let mut kept = old.to_vec()?;
        if self.lists.ends_with("_rp") {
            kept = compare::filter_by_membership(kept, &new, false)?;
        }
        Ok(match self.lists {
            "replace" => new,
            "keep" => old,
            "append" | "append_rp" => Value::list([kept, new.to_vec()?].concat()),
            _ => Value::list([new.to_vec()?, kept].concat()),
        })
    }
}

fn field_names(args: Args) -> Result<(Value, Value)> {
    let [key, value] = args.optional(["key_name", "value_name"])?;
    Ok((key.unwrap_or_else(|| "key".into()), value.unwrap_or_else(|| "value".into())))
}

fn dict2items(value: &Value, args: Args) -> Result<Value> {
    let (key_name, value_name) = field_names(args)?;
    let item = |(key, value)| {
        Dict::try_from_pairs([(key_name.clone(), key), (value_name.clone(), value)].map(Ok)).map(Value::Dict)
    };
    Value::try_list(value.dict()?.pairs().into_iter().map(item))
}

fn items2dict(value: &Value, args: Args) -> Result<Value> {
    let (key_name, value_name) = field_names(args)?;
    if !value.is_sequence() {
        return Err(value.expected("a list"));
    }
    Ok(Dict::try_from_pairs(value.to_vec()?.iter().map(|item| Ok((item.index(&key_name)?, item.index(&value_name)?))))?
        .into())
}

fn extract(key: &Value, args: Args) -> Result<Value> {
    let ([container], [more]) = args.bind(["container"], ["morekeys"])?;
    let more = match more.given() {
        Some(Value::List(keys)) => keys.to_vec(),
        key => key.into_iter().cloned().collect(),
    };
    more.iter().try_fold(container.item(key)?, |found, key| found.item(key))
}

fn rekey_on_member(value: &Value, args: Args) -> Result<Value> {
    let ([member], [duplicates]) = args.bind(["key"], ["duplicates"])?;
    let policy @ ("error" | "overwrite") = duplicates.str_or("error")? else {
        fail!("`duplicates` must be `error` or `overwrite`")
    };
    let rekeyed = Dict::default();
    for item in if value.is_mapping() { value.dict()?.values() } else { value.to_vec()? } {
        let key = Value::Dict(item.dict()?).index(&member)?;
        if policy == "error" && rekeyed.find(&key)?.is_some() {
            fail!("the key `{}` is not unique", key.to_text()?);
        }
        rekeyed.insert(key, item)?;
    }
    Ok(rekeyed.into())
}
