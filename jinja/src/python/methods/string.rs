//! The methods of strings.

use super::case;
use crate::error::{Error, Result, fail};
use crate::python::text::{self, is_space};
use crate::python::{Args, Dict, Optional, Text, Value, codecs, format};

pub const METHODS: &[&str] = &[
    "capitalize",
    "casefold",
    "center",
    "count",
    "encode",
    "endswith",
    "expandtabs",
    "find",
    "format",
    "format_map",
    "index",
    "isalnum",
    "isalpha",
    "isascii",
    "isdecimal",
    "isdigit",
    "isidentifier",
    "islower",
    "isnumeric",
    "isprintable",
    "isspace",
    "istitle",
    "isupper",
    "join",
    "ljust",
    "lower",
    "lstrip",
    "maketrans",
    "partition",
    "removeprefix",
    "removesuffix",
    "replace",
    "rfind",
    "rindex",
    "rjust",
    "rpartition",
    "rsplit",
    "rstrip",
    "split",
    "splitlines",
    "startswith",
    "strip",
    "swapcase",
    "title",
    "translate",
    "upper",
    "zfill",
];

/// Calls one of [`METHODS`].
pub fn call(this: &Text, name: &str, args: Args) -> Result<Value> {
    let piece = |text: &str| Value::from(this.derive(text));
    Ok(match name {
        "strip" | "lstrip" | "rstrip" => {
            let [chars] = args.optional(["chars"])?;
            let chars = chars.given().map(Value::text).transpose()?;
            let strips = |c| chars.map_or_else(|| is_space(c), |chars| chars.contains(c));
            let text = if name == "rstrip" { this } else { this.trim_start_matches(strips) };
            piece(if name == "lstrip" { text } else { text.trim_end_matches(strips) })
        }
        "split" | "rsplit" => Value::try_list(split(this, name == "rsplit", args)?.into_iter().map(piece).map(Ok))?,
        "splitlines" => {
            let keep = args.optional(["keepends"])?[0].flag()?;
            Value::try_list(
                text::lines(this).map(|(line, end)| Ok(piece(&[line, if keep { end } else { "" }].concat()))),
            )?
        }
        "partition" | "rpartition" => {
            let [separator] = args.required(["sep"])?;
            let separator = non_empty(&separator)?;
            let parts = match if name == "partition" { this.split_once(separator) } else { this.rsplit_once(separator) }
            {
                Some((before, after)) => [before, separator, after],
                None if name == "partition" => [this, "", ""],
                None => ["", "", this],
            };
            Value::tuple(parts.map(piece))
        }
        "join" => {
            let items = args.required(["iterable"])?[0].to_vec()?;
            piece(&text::join(items.iter().map(|item| Ok(this.admit(item.text()?))), this)?)
        }
        "replace" => {
            let ([old, new], [count]) = args.bind(["old", "new"], ["count"])?;
            piece(&text::replace(this, old.text()?, &this.admit(new.text()?), count.int_or(-1)?)?)
        }
        "removeprefix" => piece(this.strip_prefix(&**args.required(["prefix"])?[0].text()?).unwrap_or(this)),
        "removesuffix" => piece(this.strip_suffix(&**args.required(["suffix"])?[0].text()?).unwrap_or(this)),
        "startswith" | "endswith" | "count" | "find" | "rfind" | "index" | "rindex" => search(this, name, args)?,
        "center" | "ljust" | "rjust" | "zfill" => piece(&justify(this, name, args)?),
        "expandtabs" => piece(&expand_tabs(this, args.optional(["tabsize"])?[0].int_or(8)?)?),
        "format" => format::braces(this, &args.positional, &args.keyword_dict().into())?.into(),
        "format_map" => format::braces(this, &[], &args.required(["mapping"])?[0])?.into(),
        "encode" => {
            let [encoding, errors] = args.optional(["encoding", "errors"])?;
            Value::Bytes(codecs::encode(this, encoding.str_or("utf-8")?, errors.str_or("strict")?)?.into())
        }
        "maketrans" => translation_table(args)?.into(),
        "translate" => piece(&translate(this, &args.required(["table"])?[0])?),
        _ if case::has_special_letters(this, name) => {
            return Err(Error::unsupported("some Greek and Georgian letters here"));
        }
        _ => {
            args.none()?;
            case::convert(this, name).map_or_else(|| case::test(this, name).into(), |text| piece(&text))
        }
    })
}

fn non_empty(separator: &Value) -> Result<&str> {
    Some(&**separator.text()?).filter(|text| !text.is_empty()).ok_or_else(|| Error::new("the separator is empty"))
}

fn split(text: &str, from_end: bool, args: Args) -> Result<Vec<&str>> {
    let [separator, limit] = args.optional(["sep", "maxsplit"])?;
    let most = usize::try_from(limit.int_or(-1)?).map_or(usize::MAX, |splits| splits + 1);
    let mut parts = Vec::new();
    match separator.given().map(non_empty).transpose()? {
        Some(separator) if from_end => parts.extend(text.rsplitn(most, separator)),
        Some(separator) => parts.extend(text.splitn(most, separator)),
        None => {
            let mut rest = text;
            loop {
                rest = if from_end { rest.trim_end_matches(is_space) } else { rest.trim_start_matches(is_space) };
                let split =
                    if from_end { rest.rsplit_once(is_space).map(|(a, b)| (b, a)) } else { rest.split_once(is_space) };
                let Some((word, others)) = split.filter(|_| parts.len() + 1 < most) else { break };
                parts.push(word);
                rest = others;
            }
            parts.extend(Some(rest).filter(|rest| !rest.is_empty()));
        }
    }
    if from_end {
        parts.reverse();
    }
    Ok(parts)
}

/// The methods that look for text between two optional positions.
fn search(whole: &str, name: &str, args: Args) -> Result<Value> {
    let ([wanted], [start, end]) = args.bind(["sub"], ["start", "end"])?;
    let len = whole.chars().count() as i64;
    let position = |index: i64| if index < 0 { (index + len).max(0) } else { index } as usize;
    let (start, end) = (position(start.int_or(0)?), position(end.int_or(len)?.min(len)));
    let part = (start <= end).then(|| text::substring(whole, start, end));
    if name.ends_with("with") {
        let choices = if matches!(wanted, Value::Tuple(_)) { wanted.to_vec()? } else { vec![wanted] };
        for choice in &choices {
            let choice = &**choice.text()?;
            if part
                .is_some_and(|part| if name == "endswith" { part.ends_with(choice) } else { part.starts_with(choice) })
            {
                return Ok(true.into());
            }
        }
        return Ok(false.into());
    }
    let wanted = &**wanted.text()?;
    if name == "count" {
        return Ok(part.map_or(0, |part| part.matches(wanted).count()).into());
    }
    let found = part.and_then(|part| {
        let offset = if name.starts_with('r') { part.rfind(wanted) } else { part.find(wanted) };
        Some(start + part[..offset?].chars().count())
    });
    match found {
        Some(index) => Ok(index.into()),
        None if name.ends_with("find") => Ok(Value::Int(-1)),
        None => fail!("`{wanted}` is not in the string"),
    }
}

fn justify(text: &str, name: &str, args: Args) -> Result<String> {
    let ([width], [fill]) = args.bind(["width"], ["fillchar"])?;
    let (width, fill) = (width.count()?, fill.str_or(if name == "zfill" { "0" } else { " " })?);
    if fill.chars().count() != 1 {
        fail!("the fill must be one character");
    }
    let missing = width.saturating_sub(text.chars().count());
    let left = match name {
        "ljust" => 0,
        // The odd character goes left when the width is odd too.
        "center" => missing / 2 + (missing & width & 1),
        _ => missing,
    };
    let (sign, text) = text.split_at(usize::from(name == "zfill" && text.starts_with(['+', '-'])));
    Ok([sign, &text::repeat(fill, left)?, text, &text::repeat(fill, missing - left)?].concat())
}

fn expand_tabs(text: &str, size: i64) -> Result<String> {
    let (size, mut column) = (usize::try_from(size).unwrap_or(0), 0_usize);
    let pieces = text.chars().map(|c| {
        let width = if c == '\t' { column.checked_rem(size).map_or(0, |used| size - used) } else { 1 };
        column = if c == '\n' || c == '\r' { 0 } else { column.saturating_add(width) };
        if c == '\t' { text::repeat(" ", width) } else { Ok(c.to_string()) }
    });
    text::join(pieces, "")
}

fn code(c: char) -> Value {
    Value::Int(u32::from(c).into())
}

fn translation_table(args: Args) -> Result<Dict> {
    let ([from], [to, deleted]) = args.bind(["x"], ["y", "z"])?;
    let Some(to) = to else {
        let key_code = |key: Value| key.as_str().and_then(|text| text.parse().ok()).map_or(key, code);
        return Dict::try_from_pairs(from.dict()?.pairs().into_iter().map(|(key, value)| Ok((key_code(key), value))));
    };
    if from.len()? != to.len()? {
        fail!("the first two arguments must have the same length");
    }
    let replacements = from.text()?.chars().map(code).zip(to.text()?.chars().map(code));
    Dict::try_from_pairs(replacements.chain(deleted.str_or("")?.chars().map(|c| (code(c), Value::None))).map(Ok))
}

fn translate(text: &str, table: &Value) -> Result<String> {
    let pieces = text.chars().map(|c| match table.subscript(&code(c))? {
        None => Ok(c.to_string().into()),
        Some(Value::None) => Ok("".into()),
        Some(Value::Str(replacement)) => Ok(replacement),
        Some(number) => format::percent(&"%c".into(), &number),
    });
    text::join(pieces, "")
}
