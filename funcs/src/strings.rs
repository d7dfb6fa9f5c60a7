//! Cutting, joining, quoting and indenting. Lengths and positions count bytes.

use bstr::ByteSlice;
use memchr::{memchr_iter, memmem};
use whelm_engine::{Context, Error, Func, Int, List, Map, MapType, Result, Str, Value, fmt, funcs, strconv, utf8};

use crate::casts::{to_string, to_strings};
use crate::lists::reserve_items;

pub(crate) static STRINGS: &[Func] = funcs! {
    "hello" => hello,
    "trunc" => trunc,
    "substr" => substr,
    "trim" => trim,
    "trimAll" => trim_all,
    "trimall" => trim_all,
    "trimPrefix" => trim_prefix,
    "trimSuffix" => trim_suffix,
    "nospace" => nospace,
    "initials" => initials,
    "contains" => contains,
    "hasPrefix" => has_prefix,
    "hasSuffix" => has_suffix,
    "quote" => quote,
    "squote" => squote,
    "cat" => cat,
    "join" => join,
    "indent" => indent,
    "nindent" => nindent,
    "repeat" => repeat,
    "replace" => replace,
    "plural" => plural,
    "split" => split,
    "splitn" => splitn,
    "splitList" => split_list,
};

/// A part of `text`. Often that is all of it, which needs no copy.
fn part_of(text: &Str, part: &[u8]) -> Str {
    if part.len() == text.len() { text.clone() } else { part.into() }
}

/// Appends to a text that may outgrow its sources many times over.
pub(crate) fn append(cx: &Context, out: &mut Vec<u8>, part: &[u8]) -> Result<()> {
    cx.reserve(out.len() + part.len())?;
    out.extend_from_slice(part);
    Ok(())
}

fn repeat_count(count: i64) -> Result<usize> {
    usize::try_from(count).map_err(|_| Error::failed("strings: negative Repeat count"))
}

/// A greeting.
///
/// `{{ hello }}` gives `Hello!`.
fn hello() -> &'static str {
    "Hello!"
}

/// Keeps the first `n` bytes, or the last `-n`. This can split a character.
///
/// `{{ "hello" | trunc -3 }}` gives `llo`.
fn trunc(Int(n): Int, text: &Str) -> Str {
    let keep = text.len().min(n.unsigned_abs() as usize);
    part_of(text, if n < 0 { &text[text.len() - keep..] } else { &text[..keep] })
}

/// The bytes from `start` up to `end`. One of them, but not both, may be out of range.
///
/// `{{ "hello" | substr 1 99 }}` gives `ello`.
fn substr(Int(start): Int, Int(end): Int, text: &[u8]) -> Result<&[u8]> {
    let part = match (usize::try_from(start), usize::try_from(end)) {
        (Err(_), end) => end.ok().and_then(|end| text.get(..end)),
        (Ok(start), end) => text.get(start..end.unwrap_or(usize::MAX).min(text.len())),
    };
    part.ok_or_else(|| Error::failed(format!("slice bounds out of range [{start}:{end}] with length {}", text.len())))
}

/// Removes white space from both ends.
///
/// `{{ trim " a b\n" }}` gives `a b`.
fn trim(text: &Str) -> Str {
    part_of(text, text.trim_with(char::is_whitespace))
}

/// Removes any of the given characters from both ends.
///
/// `{{ trimAll "$-" "-$5-0$" }} {{ trimall "a" "aba" }}` gives `5-0 b`.
fn trim_all(unwanted: &[u8], text: &Str) -> Str {
    part_of(text, text.trim_with(|c| utf8::chars(unwanted).any(|other| other == c)))
}

/// Removes a prefix, once.
///
/// `{{ "vv1" | trimPrefix "v" }}` gives `v1`.
fn trim_prefix(prefix: &[u8], text: &Str) -> Str {
    part_of(text, text.strip_prefix(prefix).unwrap_or(text))
}

/// Removes a suffix, once.
///
/// `{{ "app--" | trimSuffix "-" }}` gives `app-`.
fn trim_suffix(suffix: &[u8], text: &Str) -> Str {
    part_of(text, text.strip_suffix(suffix).unwrap_or(text))
}

/// Removes all white space. If there is any, the text is read as Latin-1, which garbles other characters.
///
/// `{{ nospace "a b é" }}` gives `abÃ©`.
fn nospace(text: &Str) -> Str {
    let latin1 = text.iter().copied().map(char::from);
    if latin1.clone().any(char::is_whitespace) {
        latin1.filter(|c| !c.is_whitespace()).collect::<String>().into()
    } else {
        text.clone()
    }
}

/// The first byte of each word, read as Latin-1.
///
/// `{{ initials "First try" }}` gives `Ft`.
fn initials(text: &[u8]) -> String {
    text.split(|&byte| char::from(byte).is_whitespace())
        .filter_map(|word| word.first().copied().map(char::from))
        .collect()
}

/// Whether the second string holds the first.
///
/// `{{ "catch" | contains "cat" }}` gives `true`.
fn contains(part: &[u8], text: &[u8]) -> bool {
    occurrences(part, text).next().is_some()
}

/// Whether the second string starts with the first.
///
/// `{{ "catch" | hasPrefix "cat" }}` gives `true`.
fn has_prefix(prefix: &[u8], text: &[u8]) -> bool {
    text.starts_with(prefix)
}

/// Whether the second string ends with the first.
///
/// `{{ "catch" | hasSuffix "cat" }}` gives `false`.
fn has_suffix(suffix: &[u8], text: &[u8]) -> bool {
    text.ends_with(suffix)
}

/// Writes each value that is not nil, with a separator between them.
fn separated(
    cx: &Context,
    values: &[Value],
    separator: &[u8],
    write: impl Fn(&mut Vec<u8>, &Value) -> Result<()>,
) -> Result<Vec<u8>> {
    let mut out = Vec::with_capacity(64);
    for (index, value) in values.iter().filter(|value| !value.is_nil()).enumerate() {
        if index > 0 {
            append(cx, &mut out, separator)?;
        }
        write(&mut out, value)?;
    }
    Ok(out)
}

/// Puts each value in double quotes, with Go's escapes. Nil gives nothing, not even quotes.
///
/// `{{ quote 1 nil "a\n" }}` gives `"1" "a\n"`.
fn quote(cx: &Context, values: &[Value]) -> Result<Vec<u8>> {
    separated(cx, values, b" ", |out, value| to_string(cx, value).map(|text| strconv::quote(out, &text)))
}

/// Puts each value in single quotes, and escapes nothing.
///
/// `{{ squote "it's" 2 }}` gives `'it's' '2'`.
fn squote(cx: &Context, values: &[Value]) -> Result<Vec<u8>> {
    separated(cx, values, b" ", |out, value| {
        out.push(b'\'');
        fmt::write_value(cx, out, value).map(|()| out.push(b'\''))
    })
}

/// Prints the values with spaces between them.
///
/// `{{ cat "a" nil 1 }}` gives `a 1`.
fn cat(cx: &Context, values: &[Value]) -> Result<Vec<u8>> {
    separated(cx, values, b" ", |out, value| fmt::write_value(cx, out, value))
}

/// Prints the items of a list with a separator between them.
///
/// `{{ list "a" nil 1 | join "," }}` gives `a,1`.
fn join(cx: &Context, separator: &[u8], list: &Value) -> Result<Vec<u8>> {
    separated(cx, &to_strings(cx, list)?.items(), separator, |out, item| fmt::write_value(cx, out, item))
}

/// Puts spaces before each line, empty ones too.
///
/// `{{ "a\n\nb" | indent 1 | quote }}` gives `" a\n \n b"`.
fn indent(cx: &Context, Int(width): Int, text: &[u8]) -> Result<Vec<u8>> {
    indented(cx, b"", repeat_count(width)?, text)
}

/// Starts a new line, then does as `indent`.
///
/// `{{ "a" | nindent 2 | quote }}` gives `"\n  a"`.
fn nindent(cx: &Context, Int(width): Int, text: &[u8]) -> Result<Vec<u8>> {
    indented(cx, b"\n", repeat_count(width)?, text)
}

fn indented(cx: &Context, lead: &[u8], width: usize, text: &[u8]) -> Result<Vec<u8>> {
    let lines = memchr_iter(b'\n', text).count() + 1;
    let size = width.saturating_mul(lines).saturating_add(lead.len() + text.len());
    cx.reserve(size)?;
    let mut out = vec![b' '; size];
    out[..lead.len()].copy_from_slice(lead);
    let (mut from, mut to) = (0, lead.len());
    for end in memchr_iter(b'\n', text).map(|newline| newline + 1).chain([text.len()]) {
        let line = &text[from..end];
        out[to + width..][..line.len()].copy_from_slice(line);
        (from, to) = (end, to + width + line.len());
    }
    Ok(out)
}

/// Repeats a string.
///
/// `{{ repeat 3 "ab" }}` gives `ababab`.
fn repeat(cx: &Context, Int(count): Int, text: &[u8]) -> Result<Vec<u8>> {
    let count = repeat_count(count)?;
    cx.reserve(text.len().saturating_mul(count))?;
    Ok(text.repeat(count))
}

/// Replaces every `old` with `new`. An empty `old` is found around each character.
///
/// `{{ "1.2+a+b" | replace "+" "_" }}` gives `1.2_a_b`.
fn replace(cx: &Context, old: &[u8], new: &[u8], text: &Str) -> Result<Str> {
    if !contains(old, text) {
        return Ok(text.clone());
    }
    let mut out = Vec::with_capacity(text.len());
    let mut done = 0;
    for start in occurrences(old, text) {
        out.extend_from_slice(&text[done..start]);
        append(cx, &mut out, new)?;
        done = start + old.len();
    }
    out.extend_from_slice(&text[done..]);
    Ok(out.into())
}

/// Where `part` starts in `text`, without overlaps. The empty string is at the ends and between characters.
fn occurrences<'a>(part: &'a [u8], text: &'a [u8]) -> impl Iterator<Item = usize> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let rest = &text[next?..];
        let start = next? + if let [byte] = part { memchr::memchr(*byte, rest) } else { memmem::find(rest, part) }?;
        let step = if part.is_empty() { utf8::decode(rest).1 } else { part.len() };
        next = (step > 0).then_some(start + step);
        Some(start)
    })
}

/// The first string if the count is 1, else the second.
///
/// `{{ 2 | plural "pod" "pods" }}` gives `pods`.
fn plural<'a>(one: &'a Str, many: &'a Str, Int(count): Int) -> &'a Str {
    if count == 1 { one } else { many }
}

/// Splits into a `[]string`. An empty separator gives the characters.
///
/// `{{ splitList "," "a,,b" | toJson }}` gives `["a","","b"]`.
fn split_list(cx: &Context, separator: &[u8], text: &[u8]) -> Result<List> {
    pieces(cx, separator, usize::MAX, text).map(List::of_strings)
}

/// Splits into a map with the keys `_0`, `_1` and so on.
///
/// `{{ (split ":" "host:80")._1 }}` gives `80`.
fn split(cx: &Context, separator: &[u8], text: &[u8]) -> Result<Map> {
    splitn(cx, separator, Int(-1), text)
}

/// As `split`, into at most `limit` pieces unless that is negative.
///
/// `{{ splitn ":" 2 "a:b:c" }}` gives `map[_0:a _1:b:c]`.
fn splitn(cx: &Context, separator: &[u8], Int(limit): Int, text: &[u8]) -> Result<Map> {
    let pieces = pieces(cx, separator, usize::try_from(limit).unwrap_or(usize::MAX), text)?;
    let numbered = pieces.into_iter().enumerate().map(|(index, piece)| (format!("_{index}"), piece));
    Ok(Map::typed(MapType::STRINGS, numbered.collect()))
}

fn pieces(cx: &Context, separator: &[u8], limit: usize, text: &[u8]) -> Result<Vec<Str>> {
    let mut pieces = Vec::new();
    if limit == 0 || (separator.is_empty() && text.is_empty()) {
        return Ok(pieces);
    }
    let cuts = occurrences(separator, text).filter(|&at| !separator.is_empty() || (1..text.len()).contains(&at));
    let mut done = 0;
    for cut in cuts.take(limit - 1).chain([text.len()]) {
        reserve_items(cx, pieces.len())?;
        pieces.push(text[done..cut].into());
        done = cut + separator.len();
    }
    Ok(pieces)
}
