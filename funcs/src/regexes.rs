//! Regular expressions, in Go's syntax. A bad pattern is an error everywhere but in `regexMatch`.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use foldhash::HashMap;
use whelm_engine::{Context, Error, Func, Growth, Int, List, ListType, Result, Str, funcs};

use crate::go::regex::{self, Regex, Replacement};
use crate::hashes::spend_on_text;
use crate::lists::reserve_items;
use crate::strings::append;

pub(crate) static REGEXES: &[Func] = funcs! {
    "regexMatch" => regex_match,
    "mustRegexMatch" => must_regex_match,
    "regexFind" => regex_find,
    "mustRegexFind" => regex_find,
    "regexFindAll" => regex_find_all,
    "mustRegexFindAll" => regex_find_all,
    "regexReplaceAll" => regex_replace_all,
    "mustRegexReplaceAll" => regex_replace_all,
    "regexReplaceAllLiteral" => regex_replace_all_literal,
    "mustRegexReplaceAllLiteral" => regex_replace_all_literal,
    "regexSplit" => regex_split,
    "mustRegexSplit" => regex_split,
    "regexQuoteMeta" => regex_quote_meta,
};

/// Patterns built in a loop must not fill memory, so the cache starts afresh at this size.
const CACHED_PATTERNS: usize = 256;

type Compiled = Result<Rc<Regex>, regex::Error>;

thread_local! {
    /// Compiled patterns. They outlast a render, since the releases of a batch use the same ones.
    static COMPILED: RefCell<HashMap<Vec<u8>, Compiled>> = RefCell::default();
}

/// Gets ready to search `text`.
fn compile(cx: &Context, pattern: &Str, text: &[u8]) -> Result<Rc<Regex>> {
    spend_on_text(cx, text)?;
    COMPILED.with_borrow_mut(|compiled| {
        if let Some(known) = compiled.get(pattern.as_bytes()) {
            return known.clone().map_err(Error::failed);
        }
        cx.spend(100 + pattern.len() as u64)?;
        if compiled.len() == CACHED_PATTERNS {
            compiled.clear();
        }
        compiled.entry(pattern.to_vec()).or_insert(Regex::new(pattern).map(Rc::new)).clone().map_err(Error::failed)
    })
}

/// Whether a pattern matches anywhere in a string. A bad pattern matches nothing.
///
/// `{{ regexMatch "^[a-z]+$" "abc" }} {{ regexMatch "(" "(" }}` gives `true false`.
fn regex_match(cx: &Context, pattern: &Str, text: &[u8]) -> Result<bool> {
    must_regex_match(cx, pattern, text).or_else(|error| if error.is_limit() { Err(error) } else { Ok(false) })
}

/// Whether a pattern matches anywhere in a string.
///
/// `{{ mustRegexMatch "\\d" "a1" }}` gives `true`.
fn must_regex_match(cx: &Context, pattern: &Str, text: &[u8]) -> Result<bool> {
    Ok(compile(cx, pattern, text)?.is_match(text))
}

/// The first match, or the empty string.
///
/// `{{ regexFind "[0-9]+" "v12.3" }}` gives `12`.
fn regex_find<'a>(cx: &Context, pattern: &Str, text: &'a [u8]) -> Result<&'a [u8]> {
    Ok(compile(cx, pattern, text)?.find(text, 1).pop().map_or(&[], |found| &text[found]))
}

/// Up to `limit` matches, or all if that is negative. It stops where they could not fit in memory.
fn matches(cx: &Context, regex: &Regex, text: &[u8], limit: i64) -> Result<Vec<std::ops::Range<usize>>> {
    let found = regex.find(text, usize::try_from(limit).unwrap_or(usize::MAX).min(cx.memory_left() / 16));
    reserve_items(cx, found.len())?;
    cx.spend(found.len() as u64)?;
    Ok(found)
}

/// Up to `limit` matches, or all if that is negative. With none, the result is a nil list.
///
/// `{{ regexFindAll "[0-9]+" "v12.3" -1 }}` gives `[12 3]`.
fn regex_find_all(cx: &Context, pattern: &Str, text: &[u8], Int(limit): Int) -> Result<List> {
    let found = matches(cx, &*compile(cx, pattern, text)?, text, limit)?;
    if found.is_empty() {
        return Ok(List::nil(ListType::STRINGS));
    }
    Ok(List::of_strings(found.into_iter().map(|range| &text[range])).grown(Growth::OneByOne(10)))
}

/// The text between matches, in up to `limit` pieces unless that is negative.
///
/// `{{ regexSplit "z+" "pizzazz!" -1 }}` gives `[pi a !]`.
fn regex_split(cx: &Context, pattern: &Str, text: &[u8], Int(limit): Int) -> Result<List> {
    let regex = compile(cx, pattern, text)?;
    if limit == 0 {
        return Ok(List::nil(ListType::STRINGS));
    }
    let (mut pieces, mut done) = (Vec::new(), 0);
    let mut has_last_piece = !text.is_empty() || !pattern.is_empty();
    for found in matches(cx, &regex, text, limit)? {
        if pieces.len() as i64 + 1 == limit {
            break;
        }
        // An empty match at either end does not make an empty piece there.
        if found.end > 0 {
            pieces.push(&text[done..found.start]);
            has_last_piece = found.start < text.len();
        }
        done = found.end;
    }
    Ok(List::of_strings(pieces.into_iter().chain(has_last_piece.then(|| &text[done..]))))
}

/// Replaces each match. `$1` and `${name}` stand for groups.
///
/// `{{ regexReplaceAll "(a+)b" "aab ab" "${1}!" }}` gives `aa! a!`.
fn regex_replace_all(cx: &Context, pattern: &Str, text: &Str, template: &[u8]) -> Result<Str> {
    let regex = compile(cx, pattern, text)?;
    replaced(cx, &regex, text, &Replacement::parse(template, &regex))
}

/// Replaces each match with a text in which `$` is not special.
///
/// `{{ regexReplaceAllLiteral "a+" "aab" "$1" }}` gives `$1b`.
fn regex_replace_all_literal(cx: &Context, pattern: &Str, text: &Str, literal: &[u8]) -> Result<Str> {
    replaced(cx, &*compile(cx, pattern, text)?, text, &Replacement::literal(literal))
}

fn replaced(cx: &Context, regex: &Regex, text: &Str, replacement: &Replacement) -> Result<Str> {
    let (mut out, mut done) = (Vec::new(), 0);
    let outcome = regex.each_match(text, |groups| {
        let found = groups.first().cloned().flatten().unwrap_or(done..done);
        out.extend_from_slice(&text[done..found.start]);
        done = found.end;
        let written = replacement.expand(text, groups).try_for_each(|part| append(cx, &mut out, part));
        written.and_then(|()| cx.spend(1)).map_or_else(ControlFlow::Break, ControlFlow::Continue)
    });
    match outcome {
        ControlFlow::Break(error) => Err(error),
        ControlFlow::Continue(()) if done == 0 && out.is_empty() => Ok(text.clone()),
        ControlFlow::Continue(()) => {
            out.extend_from_slice(&text[done..]);
            Ok(out.into())
        }
    }
}

/// A pattern that matches exactly this text.
///
/// `{{ regexQuoteMeta "1.2-a" }}` gives `1\.2-a`.
fn regex_quote_meta(text: &[u8]) -> Vec<u8> {
    text.iter()
        .flat_map(|&byte| br"\.+*?()|[]{}^$".contains(&byte).then_some(b'\\').into_iter().chain([byte]))
        .collect()
}
