//! The methods of lists and dicts.

use crate::error::{Error, Result, fail};
use crate::limits;
use crate::python::access::{position, slice_indices};
use crate::python::{Args, Dict, Key, Optional, Seq, Value, View, compare};

pub const LIST: &[&str] = &[
    "append",
    "clear",
    "copy",
    "count",
    "extend",
    "index",
    "insert",
    "pop",
    "remove",
    "reverse",
    "sort",
    "__setitem__",
    "__delitem__",
];
pub const MAPPING: &[&str] = &["get", "items", "keys", "values", "iteritems", "iterkeys", "itervalues"];
pub const DICT: &[&str] = &[
    "get",
    "items",
    "keys",
    "values",
    "iteritems",
    "iterkeys",
    "itervalues",
    "clear",
    "copy",
    "fromkeys",
    "pop",
    "popitem",
    "setdefault",
    "update",
    "__setitem__",
    "__delitem__",
];

/// `count` and `index`, which all sequences have.
pub fn search(items: &[Value], name: &str, args: Args) -> Result<Value> {
    let ([wanted], [start, stop]) = args.bind(["value"], ["start", "stop"])?;
    if name == "count" {
        let matches = items.iter().map(|item| compare::equal(item, &wanted).map(usize::from));
        return Ok(matches.sum::<Result<usize>>()?.into());
    }
    let part = slice_indices(items.len(), Some(start.int_or(0)?), Some(stop.int_or(i64::MAX)?), None)?;
    let (start, stop) = (part.start as usize, part.stop as usize);
    let found = compare::find(items.get(start..stop).unwrap_or_default(), &wanted)?;
    found.map(|index| (start + index).into()).ok_or_else(|| Error::new("the value is not in the list"))
}

pub fn call_list(list: &Seq, name: &str, args: Args) -> Result<Value> {
    let locate = |index: i64| position(index, list.len()).ok_or_else(|| Error::new("the index is out of range"));
    match name {
        "append" => list.edit().extend(args.required(["object"])?),
        "extend" => {
            let items = args.required(["iterable"])?[0].to_vec()?;
            list.edit().extend(items);
        }
        "insert" => {
            let [index, item] = args.required(["index", "object"])?;
            let index = slice_indices(list.len(), Some(index.int()?), None, None)?.start;
            list.edit().insert(index as usize, item);
        }
        "pop" | "__delitem__" => {
            let index = locate(args.optional(["index"])?[0].int_or(-1)?)?;
            let item = list.edit().remove(index);
            return Ok(if name == "pop" { item } else { Value::None });
        }
        "remove" => {
            let index = search(&list.to_vec(), "index", args)?.count()?;
            list.edit().remove(index);
        }
        "__setitem__" => {
            let [index, item] = args.required(["index", "value"])?;
            let index = locate(index.int()?)?;
            list.edit()[index] = item;
        }
        "sort" => {
            let [key, reverse] = args.optional(["key", "reverse"])?;
            *list.edit() = compare::sorted(list.to_vec(), reverse.flag()?, |item| match key.given() {
                None => Ok(item.clone()),
                Some(Value::Object(function)) => function.call(Args::new([item.clone()])),
                Some(other) => Err(other.expected("a function")),
            })?;
        }
        "reverse" => args.none().map(|()| list.edit().reverse())?,
        "clear" => args.none().map(|()| list.edit().clear())?,
        _ => return args.none().map(|()| Value::list(list.to_vec())),
    }
    limits::check_items(list.len())?;
    Ok(Value::None)
}

pub fn call_mapping(mapping: &Value, name: &str, args: Args) -> Result<Value> {
    let view = match name.strip_prefix("iter").unwrap_or(name) {
        "keys" => View::Keys,
        "values" => View::Values,
        "items" => View::Items,
        "get" => {
            let ([key], [default]) = args.bind(["key"], ["default"])?;
            return Ok(mapping.subscript(Key::new(key)?.value())?.or(default).into());
        }
        _ => return call_dict(&mapping.dict()?, name, args),
    };
    args.none()?;
    Ok(match (mapping, view) {
        // Listing the keys of `hostvars` must not render their values.
        (Value::Mapping(_), View::Keys) => Value::View(view, from_keys(Args::new([mapping.clone()]))?.dict()?),
        _ => Value::View(view, mapping.dict()?),
    })
}

/// `dict.fromkeys`.
pub fn from_keys(args: Args) -> Result<Value> {
    let ([keys], [value]) = args.bind(["iterable"], ["value"])?;
    Ok(Dict::try_from_pairs(keys.to_vec()?.into_iter().map(|key| Ok((key, value.clone().into()))))?.into())
}

fn call_dict(dict: &Dict, name: &str, args: Args) -> Result<Value> {
    match name {
        "update" => update(dict, args).map(|()| Value::None),
        "pop" | "__delitem__" => {
            let ([key], [default]) = args.bind(["key"], ["default"])?;
            let key = Key::new(key)?;
            let Some(value) = dict.edit().shift_remove(&key).or(default) else { fail!("the dict has no such key") };
            Ok(if name == "pop" { value } else { Value::None })
        }
        "popitem" => {
            args.none()?;
            let Some((key, value)) = dict.edit().pop() else { fail!("the dict is empty") };
            Ok(Value::tuple([key.value().clone(), value]))
        }
        "setdefault" => {
            let ([key], [default]) = args.bind(["key"], ["default"])?;
            let key = Key::new(key)?;
            Ok(dict.edit().entry(key).or_insert(default.into()).clone())
        }
        "__setitem__" => {
            let [key, value] = args.required(["key", "value"])?;
            dict.insert(key, value).map(|()| Value::None)
        }
        "fromkeys" => from_keys(args),
        "clear" => args.none().map(|()| dict.edit().clear()).map(|()| Value::None),
        _ => args.none().map(|()| dict.copy().into()),
    }
}

/// `dict.update`, whose arguments are also those of `dict()`.
pub fn update(dict: &Dict, args: Args) -> Result<()> {
    match args.positional.as_slice() {
        [] => {}
        [mapping] if mapping.is_mapping() => dict.update(&mapping.dict()?),
        [pairs] => {
            for pair in pairs.to_vec()? {
                let [key, value] = pair.unpack()?;
                dict.insert(key, value)?;
            }
        }
        _ => fail!("takes at most one positional argument"),
    }
    dict.update(&args.keyword_dict());
    Ok(())
}
