//! Fitting text to a width, which counts bytes.

use bstr::ByteSlice;
use whelm_engine::{Context, Func, Int, Result, funcs};

use crate::strings::append;

pub(crate) static WRAPPING: &[Func] = funcs! {
    "abbrev" => abbrev,
    "abbrevboth" => abbrevboth,
    "wrap" => wrap,
    "wrapWith" => wrap_with,
};

const DOTS: &[u8] = b"...";

/// Shortens a string to `width`, ending it with dots. A width below 4 changes nothing.
///
/// `{{ abbrev 5 "hello world" }}` gives `he...`.
fn abbrev(Int(width): Int, text: &[u8]) -> Vec<u8> {
    if width < 4 || text.len() as i64 <= width { text.into() } else { [&text[..width as usize - 3], DOTS].concat() }
}

/// As `abbrev`, but also cuts the front so that the byte at `offset` shows.
///
/// `{{ abbrevboth 5 10 "1234 5678 9123" }}` gives `...5678...`.
fn abbrevboth(Int(offset): Int, Int(width): Int, text: &[u8]) -> Vec<u8> {
    if width < 4 || (offset > 0 && width < 7) || text.len() as i64 <= width {
        return text.into();
    }
    // Go's subtraction wraps around for the most negative offsets.
    let fills_width = (text.len() as i64).wrapping_sub(offset) >= width - 3;
    match if fills_width { offset } else { text.len() as i64 - (width - 3) } {
        ..=4 => abbrev(Int(width), text),
        _ if width < 7 => Vec::new(),
        start => [DOTS, &abbrev(Int(width - 3), &text[start as usize..])].concat(),
    }
}

/// Breaks lines at spaces. Long words stay whole, and existing line breaks count as letters.
///
/// `{{ wrap 3 "a b hello c" | quote }}` gives `"a b\nhello\nc"`.
fn wrap(cx: &Context, Int(width): Int, text: &[u8]) -> Result<Vec<u8>> {
    wrapped(cx, width, b"\n", text, false)
}

/// As `wrap`, with any line ending, and long words are cut.
///
/// `{{ wrapWith 3 "|" "a b hello c" }}` gives `a b|hel|lo|c`.
fn wrap_with(cx: &Context, Int(width): Int, ending: &[u8], text: &[u8]) -> Result<Vec<u8>> {
    wrapped(cx, width, if ending.is_empty() { b"\n" } else { ending }, text, true)
}

fn wrapped(cx: &Context, width: i64, ending: &[u8], mut rest: &[u8], cut_words: bool) -> Result<Vec<u8>> {
    let width = width.max(1) as usize;
    let mut out = Vec::with_capacity(rest.len());
    while rest.len() > width {
        if let Some(after) = rest.strip_prefix(b" ") {
            rest = after;
            continue;
        }
        let at_space = |space: usize| (&rest[..space], &rest[space + 1..]);
        let broken = rest[..=width].rfind_byte(b' ').map(at_space);
        let too_long = || if cut_words { Some(rest.split_at(width)) } else { rest.split_once_str(" ") };
        let Some((line, after)) = broken.or_else(too_long) else { break };
        out.extend_from_slice(line);
        append(cx, &mut out, ending)?;
        rest = after;
    }
    out.extend_from_slice(rest);
    Ok(out)
}
