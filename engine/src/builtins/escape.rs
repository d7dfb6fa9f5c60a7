//! `html`, `js` and `urlquery`.

use std::io::Write;

use crate::{Context, Result, Value, fmt, strconv, utf8};

/// Prints the arguments, each as an action would, and passes every character through `escape`.
fn escaped(cx: &Context, values: &[Value], escape: impl Fn(&mut Vec<u8>, char, &[u8])) -> Result<Vec<u8>> {
    let printable = |value: &Value| if value.is_nil() { "<no value>".into() } else { value.clone() };
    let (mut text, mut out) = (Vec::new(), Vec::new());
    fmt::print_each(cx, &mut text, &values.iter().map(printable).collect::<Vec<_>>(), fmt::write_action)?;
    for (character, bytes) in utf8::pieces(&text) {
        escape(&mut out, character, bytes);
        cx.reserve(out.len())?;
    }
    Ok(out)
}

pub(super) fn html(cx: &Context, values: &[Value]) -> Result<Vec<u8>> {
    escaped(cx, values, |out, character, bytes| {
        out.extend_from_slice(match character {
            '"' => b"&#34;",
            '\'' => b"&#39;",
            '&' => b"&amp;",
            '<' => b"&lt;",
            '>' => b"&gt;",
            '\0' => "\u{fffd}".as_bytes(),
            _ => bytes,
        });
    })
}

pub(super) fn js(cx: &Context, values: &[Value]) -> Result<Vec<u8>> {
    escaped(cx, values, |out, character, bytes| {
        let is_safe = !"<>&=".contains(character) && (character == '\x7f' || strconv::is_print(character));
        let _ = match character {
            '\\' | '\'' | '"' => write!(out, "\\{character}"),
            _ if is_safe => out.write_all(bytes),
            _ => write!(out, "\\u{:04X}", u32::from(character)),
        };
    })
}

pub(super) fn urlquery(cx: &Context, values: &[Value]) -> Result<Vec<u8>> {
    escaped(cx, values, |out, character, bytes| match character {
        ' ' => out.push(b'+'),
        'a'..='z' | 'A'..='Z' | '0'..='9' | '-' | '_' | '.' | '~' => out.extend_from_slice(bytes),
        _ => bytes.iter().for_each(|byte| drop(write!(out, "%{byte:02X}"))),
    })
}
