//! Filters that reshape text.

use std::collections::HashMap;

use crate::error::{Result, fail};
use crate::plugins::{Ambient, Table, table};
use crate::python::methods::string;
use crate::python::textwrap::Wrapper;
use crate::python::{Args, Optional, Value, format, text};

pub const FILTERS: Table = table! {
    "upper" => |value, args| method(value, "upper", args),
    "lower" => |value, args| method(value, "lower", args),
    "capitalize" => |value, args| method(value, "capitalize", args),
    "trim" => |value, args| method(value, "strip", args),
    "center" => center,
    "split" => split,
    "title" => title,
    "replace" with => replace,
    "format" => format,
    "indent" => indent,
    "truncate" => truncate,
    "wordcount" => wordcount,
    "wordwrap" with => wordwrap,
    "comment" => comment,
    "quote" => quote,
};

fn method(value: &Value, name: &str, args: Args) -> Result<Value> {
    string::call(&value.to_text()?, name, args)
}

fn center(value: &Value, args: Args) -> Result<Value> {
    method(value, "center", Args::new([args.optional(["width"])?[0].int_or(80)?.into()]))
}

fn split(value: &Value, args: Args) -> Result<Value> {
    string::call(&(&**value.text()?).into(), "split", args)
}

/// Unlike the method, this starts words only after spaces, hyphens and opening brackets.
fn title(value: &Value, args: Args) -> Result<Value> {
    args.none()?;
    let text = value.to_text()?;
    let words = text.split_inclusive(|c| text::is_space(c) || "-({[<".contains(c)).map(|word| {
        let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
        first.to_uppercase() + &rest.to_lowercase()
    });
    Ok(words.collect::<String>().into())
}

fn replace(value: &Value, args: Args, ambient: &dyn Ambient) -> Result<Value> {
    let ([old, new], [count]) = args.bind(["old", "new"], ["count"])?;
    let (mut text, old, new) = (value.to_text()?, old.to_text()?, new.to_text()?);
    if ambient.autoescape() && (old.is_markup() || new.is_markup()) {
        text = text.escaped();
    } else if !ambient.autoescape() && text.is_markup() {
        text = (&*text).into();
    }
    string::call(&text, "replace", Args::new([old.into(), new.into(), count.into()]))
}

fn format(value: &Value, args: Args) -> Result<Value> {
    let operand = match (args.positional.is_empty(), args.keywords.is_empty()) {
        (false, false) => fail!("takes positional or keyword arguments, not both"),
        (_, false) => args.keyword_dict().into(),
        _ => Value::tuple(args.positional),
    };
    format::percent(&value.to_text()?, &operand).map(Value::Str)
}

/// Keeps a final newline, and turns every kind of line break into `\n`.
fn indent(value: &Value, args: Args) -> Result<Value> {
    let [width, first, blank] = args.optional(["width", "first", "blank"])?;
    let indent = match &width {
        Some(Value::Str(text)) => text.to_string(),
        _ => text::repeat(" ", width.as_ref().map_or(Ok(4), Value::count)?)?,
    };
    let (original, first, blank) = (value.text()?, first.flag()?, blank.flag()?);
    let terminated = format!("{original}\n");
    let lines = text::lines(&terminated).enumerate().map(|(index, (line, _))| {
        let is_indented = if index == 0 { first } else { blank || !line.is_empty() };
        Ok([if is_indented { &indent } else { "" }, line].concat())
    });
    Ok(original.derive(text::join(lines, "\n")?).into())
}

fn truncate(value: &Value, args: Args) -> Result<Value> {
    let [length, kill_words, end, leeway] = args.optional(["length", "killwords", "end", "leeway"])?;
    let (length, end) = (length.int_or(255)?, end.str_or("...")?);
    let (Ok(kept), Ok(leeway)) =
        (usize::try_from(length.saturating_sub(end.chars().count() as i64)), usize::try_from(leeway.int_or(5)?))
    else {
        fail!("the length must hold the ending, and the leeway must not be negative");
    };
    if value.len()? <= length as usize + leeway {
        return Ok(value.clone());
    }
    let original = value.text()?;
    let head = text::substring(original, 0, kept);
    let head = if kill_words.flag()? { head } else { head.rsplit_once(' ').map_or(head, |(words, _)| words) };
    Ok(original.derive([head, &original.admit(&end.into())].concat()).into())
}

fn wordcount(value: &Value, args: Args) -> Result<Value> {
    args.none()?;
    Ok(value.to_text()?.split(|c| !text::is_word(c)).filter(|word| !word.is_empty()).count().into())
}

fn wordwrap(value: &Value, args: Args, ambient: &dyn Ambient) -> Result<Value> {
    let [width, long_words, separator, hyphens] =
        args.optional(["width", "break_long_words", "wrapstring", "break_on_hyphens"])?;
    let Ok(width @ 1..) = usize::try_from(width.int_or(79)?) else { fail!("the width must be positive") };
    let wrapper =
        Wrapper { width, break_long_words: long_words.flag_or(true)?, break_on_hyphens: hyphens.flag_or(true)? };
    let newline = ambient.newline()?;
    let separator = separator.str_or(&newline)?;
    let paragraphs =
        text::lines(value.text()?).map(|(line, _)| text::join(wrapper.wrap(line).into_iter().map(Ok), separator));
    Ok(text::join(paragraphs, separator)?.into())
}

fn comment(value: &Value, mut args: Args) -> Result<Value> {
    let style = args.shift().or_else(|| args.take("style"));
    let (beginning, decoration, end) = match style.str_or("plain")? {
        "plain" => ("", "# ", ""),
        "erlang" => ("", "% ", ""),
        "c" => ("", "// ", ""),
        "cblock" => ("/*", " * ", " */"),
        "xml" => ("<!--", " - ", "-->"),
        other => fail!("unknown style `{other}`"),
    };
    let options: HashMap<&str, Option<Value>> =
        args.keywords.iter().map(|(name, value)| (&**name, Some(value.clone()))).collect();
    let option = |name| options.get(name).unwrap_or(&None);
    let (newline, decoration) = (option("newline").str_or("\n")?, option("decoration").str_or(decoration)?);
    let bare = decoration.trim_end_matches(text::is_space);
    let count = |name| option(name).as_ref().map_or(Ok(1), Value::count);

    let line = |text: &str| if text.is_empty() { String::new() } else { format!("{text}{newline}") };
    let prefix = option("prefix").str_or(bare)?;
    let prefix = if prefix == newline { newline.to_owned() } else { line(prefix) };
    let body = [decoration, &text::replace(value.text()?, newline, &[newline, decoration].concat(), -1)?].concat();
    let end = option("end").str_or(end)?;
    let parts: [&str; 6] = [
        &line(option("beginning").str_or(beginning)?),
        &text::repeat(&prefix, count("prefix_count")?)?,
        &body.replace(&[decoration, newline].concat(), &[bare, newline].concat()),
        &text::repeat(&[newline, option("postfix").str_or(bare)?].concat(), count("postfix_count")?)?,
        if end.is_empty() { "" } else { newline },
        end,
    ];
    Ok(parts.concat().into())
}

/// Python's `shlex.quote`.
fn quote(value: &Value, args: Args) -> Result<Value> {
    args.none()?;
    let text = if value.is_none() { "".into() } else { value.to_text()? };
    let is_safe = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_@%+=:,./-".contains(c));
    Ok(if is_safe { text } else { text.derive(format!("'{}'", text.replace('\'', r#"'"'"'"#))) }.into())
}
