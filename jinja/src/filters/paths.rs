//! Filters for file names.

use itertools::Itertools;

use crate::error::{Result, fail};
use crate::plugins::{Table, table};
use crate::python::{Args, Optional, Value, path};

pub const FILTERS: Table = table! {
    "basename" => |value, args| Ok(path::basename(text(value, args)?).into()),
    "dirname" => |value, args| Ok(path::dirname(text(value, args)?).into()),
    "splitext" => |value, args| Ok(pair(path::split_extension(text(value, args)?))),
    "normpath" => |value, args| Ok(path::normalize(text(value, args)?).into()),
    "realpath" => |value, args| Ok(path::real(text(value, args)?)?.into()),
    "expanduser" => |value, args| Ok(path::expand_user(text(value, args)?).into()),
    "expandvars" => |value, args| Ok(path::expand_variables(text(value, args)?).into()),
    "fileglob" => |value, args| Ok(Value::strings(path::glob_files(text(value, args)?))),
    "relpath" => relpath,
    "path_join" => path_join,
    "commonpath" => commonpath,
    "win_splitdrive" => |value, args| Ok(pair(split_drive(text(value, args)?))),
    "win_basename" => |value, args| Ok(path::split(split_drive(text(value, args)?).1, WINDOWS_SEPARATORS).1.into()),
    "win_dirname" => win_dirname,
};

const WINDOWS_SEPARATORS: &[char] = &['\\', '/'];

fn text(value: &Value, args: Args) -> Result<&str> {
    args.none()?;
    Ok(value.text()?)
}

fn pair((first, second): (&str, &str)) -> Value {
    Value::tuple([first.into(), second.into()])
}

fn shared_names(first: &str, second: &str) -> usize {
    path::names(first).zip(path::names(second)).take_while(|(a, b)| a == b).count()
}

fn relpath(value: &Value, args: Args) -> Result<Value> {
    if value.text()?.is_empty() {
        fail!("the path is empty");
    }
    let (target, start) =
        (path::absolute(&**value.text()?)?, path::absolute(args.optional(["start"])?[0].str_or(".")?)?);
    let shared = shared_names(&target, &start);
    Ok(path::normalize(
        &path::names(&start).skip(shared).map(|_| "..").chain(path::names(&target).skip(shared)).join("/"),
    )
    .into())
}

fn strings(value: &Value) -> Result<Vec<String>> {
    if !value.is_sequence() || value.len()? == 0 {
        return Err(value.expected("a list with at least one path"));
    }
    value.to_vec()?.iter().map(|path| Ok(path.text()?.to_string())).collect()
}

fn path_join(value: &Value, args: Args) -> Result<Value> {
    args.none()?;
    if value.as_str().is_some() {
        return Ok(value.clone());
    }
    Ok(strings(value)?.into_iter().reduce(|base, name| path::join(&base, &name)).into())
}

fn commonpath(value: &Value, args: Args) -> Result<Value> {
    args.none()?;
    let paths = strings(value)?;
    let Ok(is_absolute) = paths.iter().map(|path| path.starts_with('/')).all_equal_value() else {
        fail!("cannot mix absolute and relative paths");
    };
    let shared = paths.iter().map(|path| shared_names(&paths[0], path)).min().unwrap_or(0);
    Ok(format!("{}{}", if is_absolute { "/" } else { "" }, path::names(&paths[0]).take(shared).join("/")).into())
}

/// `C:` or `\\host\share`, and the rest.
fn split_drive(path: &str) -> (&str, &str) {
    let normal = path.replace('/', "\\");
    let end = if normal.starts_with(r"\\") {
        let start = if normal.get(..8).is_some_and(|prefix| prefix.eq_ignore_ascii_case(r"\\?\UNC\")) { 8 } else { 2 };
        normal[start..].match_indices('\\').nth(1).map_or(path.len(), |(at, _)| start + at)
    } else {
        path.char_indices().nth(1).filter(|(_, c)| *c == ':').map_or(0, |(at, _)| at + 1)
    };
    path.split_at(end)
}

fn win_dirname(value: &Value, args: Args) -> Result<Value> {
    let (drive, rest) = split_drive(text(value, args)?);
    Ok([drive, path::split(rest, WINDOWS_SEPARATORS).0].concat().into())
}
