//! Filters for regular expressions.

use crate::error::{Result, fail};
use crate::plugins::{Table, table};
use crate::python::regex::{self, Anchor, Flags, Search};
use crate::python::{Args, Optional, Value};

pub const FILTERS: Table = table! {
    "regex_replace" => replace,
    "regex_search" => search,
    "regex_findall" => find_all,
    "regex_escape" => escape,
};

pub fn flags(ignore_case: &Option<Value>, multiline: &Option<Value>) -> Result<Flags> {
    Ok(Flags { ignore_case: ignore_case.flag()?, multiline: multiline.flag()? })
}

fn replace(value: &Value, args: Args) -> Result<Value> {
    let [pattern, replacement, ignore_case, multiline, count, mandatory] =
        args.optional(["pattern", "replacement", "ignorecase", "multiline", "count", "mandatory_count"])?;
    let text = value.to_text()?;
    let search = Search::new(pattern.str_or("")?, flags(&ignore_case, &multiline)?, Anchor::Anywhere, &text)?;
    let limit = if count.flag()? { Value::from(count).count()? } else { usize::MAX };
    let (replaced, count) = search.replace(replacement.unwrap_or_else(|| "".into()).text()?, limit)?;
    if mandatory.flag()? && mandatory.int_or(0)? != count as i64 {
        fail!("the pattern must match {} times, but matched {count}", mandatory.int_or(0)?);
    }
    Ok(replaced.into())
}

/// The match, or the groups given as `\1` or `\g<name>`, or none.
fn search(value: &Value, mut args: Args) -> Result<Value> {
    let Some(pattern) = args.shift().or_else(|| args.take("regex")) else { fail!("missing the pattern") };
    let text = value.to_text()?;
    let search = Search::new(
        pattern.text()?,
        flags(&args.take("ignorecase"), &args.take("multiline"))?,
        Anchor::Anywhere,
        &text,
    )?;
    let groups = args.positional.iter().map(|reference| {
        let reference = reference.text()?;
        let named = reference.strip_prefix("\\g<").and_then(|name| name.strip_suffix('>'));
        let Some(group) = named.or_else(|| reference.strip_prefix('\\')) else {
            fail!("a group is written `\\\\1` or `\\\\g<name>`")
        };
        Ok(group)
    });
    let groups = groups.collect::<Result<Vec<_>>>()?;
    match search.first()? {
        None => Ok(Value::None),
        Some(captures) if groups.is_empty() => Ok(regex::group(&captures, 0).into()),
        Some(captures) => {
            Value::try_list(groups.iter().map(|group| Ok(regex::group(&captures, search.group_index(group)?).into())))
        }
    }
}

fn find_all(value: &Value, args: Args) -> Result<Value> {
    let ([pattern], [multiline, ignore_case]) = args.bind(["regex"], ["multiline", "ignorecase"])?;
    Search::new(pattern.text()?, flags(&ignore_case, &multiline)?, Anchor::Anywhere, &value.to_text()?)?.find_all()
}

fn escape(value: &Value, args: Args) -> Result<Value> {
    let special = match args.optional(["re_type"])?[0].str_or("python")? {
        "python" => "()[]{}?*+-|^$\\.&~# \t\n\r\x0b\x0c",
        "posix_basic" => "].[^$*\\",
        other => fail!("unknown kind of expression `{other}`"),
    };
    let text = value.to_text()?;
    Ok(text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect::<String>().into())
}
