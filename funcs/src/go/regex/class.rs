//! Escapes and character classes, worked out as explicit sets of characters.
//!
//! Each reader takes its item off the front of `rest`. With `fold`, sets grow to all cases before any negation.

use regex_syntax::hir::{Class, ClassUnicode as Set, ClassUnicodeRange, HirKind};

use super::translate::{Problem, eat, next};

const BAD_ESCAPE: Problem = "invalid escape sequence";
const BAD_RANGE: Problem = "invalid character class range";

/// The characters from `low` to `high`. Go allows surrogates here, though no text holds one.
pub(super) fn range(low: u32, high: u32, fold: bool) -> Set {
    let low = char::from_u32(low).unwrap_or('\u{e000}');
    let high = char::from_u32(high).unwrap_or('\u{d7ff}');
    finish(Set::new((low <= high).then(|| ClassUnicodeRange::new(low, high))), fold, false)
}

/// Reads what follows `[`.
pub(super) fn bracketed(rest: &mut &str, fold: bool) -> Result<Set, Problem> {
    let negated = eat(rest, "^");
    let mut ranges = Vec::new();
    loop {
        ranges.extend(member(rest, fold)?.iter());
        // Looking only now lets a leading `]` stand for itself.
        if eat(rest, "]") {
            return Ok(finish(Set::new(ranges), false, negated));
        }
    }
}

fn member(rest: &mut &str, fold: bool) -> Result<Set, Problem> {
    if let Some((name, after)) = rest.strip_prefix("[:").and_then(|inner| inner.split_once(":]")) {
        *rest = after;
        let set = posix(name.strip_prefix('^').unwrap_or(name)).ok_or(BAD_RANGE)?;
        return Ok(finish(set, fold, name.starts_with('^')));
    }
    if let Some(set) = named(rest, fold)? {
        return Ok(set);
    }
    let low = character(rest)?;
    let high = if !rest.starts_with("-]") && eat(rest, "-") { character(rest)? } else { low };
    if high < low { Err(BAD_RANGE) } else { Ok(range(low, high, fold)) }
}

/// Reads `\d`, `\pL` and their like, if one is next.
pub(super) fn named(rest: &mut &str, fold: bool) -> Result<Option<Set>, Problem> {
    let [b'\\', letter, ..] = *rest.as_bytes() else { return Ok(None) };
    let mut negated = letter.is_ascii_uppercase();
    let set = match letter.to_ascii_lowercase() {
        b'd' => posix("digit"),
        b'w' => posix("word"),
        b's' => Some(ascii(b"\t\n\x0c\r  ")),
        b'p' => None,
        _ => return Ok(None),
    };
    *rest = &rest[2..];
    let set = match set {
        Some(set) => set,
        None => {
            let split = if eat(rest, "{") { rest.split_once('}') } else { rest.split_at_checked(1) };
            let (mut name, after) = split.ok_or(BAD_RANGE)?;
            *rest = after;
            negated ^= eat(&mut name, "^");
            unicode(name).ok_or(BAD_RANGE)?
        }
    };
    Ok(Some(finish(set, fold, negated)))
}

/// Reads one character, escaped or not.
pub(super) fn character(rest: &mut &str) -> Result<u32, Problem> {
    let first = next(rest).ok_or("missing closing ]")?;
    if first != '\\' {
        return Ok(first.into());
    }
    let octal_digits = rest.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
    // A single digit other than zero would be a backreference.
    if octal_digits > 1 || rest.starts_with('0') {
        return number(rest, rest.split_at_checked(octal_digits), 8);
    }
    match next(rest).ok_or("trailing backslash at end of expression")? {
        'x' if eat(rest, "{") => number(rest, rest.split_once('}'), 16),
        'x' => number(rest, rest.split_at_checked(2), 16),
        'a' => Ok(0x07),
        't' => Ok(0x09),
        'n' => Ok(0x0a),
        'v' => Ok(0x0b),
        'f' => Ok(0x0c),
        'r' => Ok(0x0d),
        c if c.is_ascii() && !c.is_ascii_alphanumeric() => Ok(c.into()),
        _ => Err(BAD_ESCAPE),
    }
}

fn number<'a>(rest: &mut &'a str, split: Option<(&str, &'a str)>, radix: u32) -> Result<u32, Problem> {
    let (digits, after) = split.filter(|(digits, _)| !digits.starts_with('+')).ok_or(BAD_ESCAPE)?;
    *rest = after;
    u32::from_str_radix(digits, radix).ok().filter(|&code| code <= char::MAX.into()).ok_or(BAD_ESCAPE)
}

fn finish(mut set: Set, fold: bool, negate: bool) -> Set {
    if fold {
        set.case_fold_simple();
    }
    if negate {
        set.negate();
    }
    set
}

/// A set from the two ends of each of its ranges.
fn ascii(ends: &[u8]) -> Set {
    Set::new(ends.as_chunks().0.iter().map(|&[low, high]| ClassUnicodeRange::new(low.into(), high.into())))
}

fn posix(name: &str) -> Option<Set> {
    Some(ascii(match name {
        "alnum" => b"09AZaz",
        "alpha" => b"AZaz",
        "ascii" => b"\0\x7f",
        "blank" => b"\t\t  ",
        "cntrl" => b"\0\x1f\x7f\x7f",
        "digit" => b"09",
        "graph" => b"!~",
        "lower" => b"az",
        "print" => b" ~",
        "punct" => b"!/:@[`{~",
        "space" => b"\t\r  ",
        "upper" => b"AZ",
        "word" => b"09AZ__az",
        "xdigit" => b"09AFaf",
        _ => return None,
    }))
}

/// A general category or a script, as of Unicode 15.
fn unicode(name: &str) -> Option<Set> {
    const FOUR_LETTER_SCRIPTS: [&str; 9] = ["ahom", "cham", "kawi", "lisu", "miao", "modi", "newa", "thai", "toto"];
    let name = name.replace([' ', '_', '-'], "").to_ascii_lowercase();
    // Rust also takes a leading `Is`, and scripts by their four-letter codes.
    if name.starts_with("is") || !name.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let lookup = |class: String| match regex_syntax::parse(&class).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(set)) => Some(set),
        _ => None,
    };
    match name.as_str() {
        "any" => Some(range(0, char::MAX.into(), false)),
        "cs" | "surrogate" => Some(Set::empty()),
        "zl" | "lineseparator" => Some(range(0x2028, 0x2028, false)),
        "zp" | "paragraphseparator" => Some(range(0x2029, 0x2029, false)),
        "c" | "other" | "cn" | "unassigned" => lookup(format!(r"[\p{{gc={name}}}\P{{age=15.0}}]")),
        _ => lookup(format!(r"[\p{{gc={name}}}&&\p{{age=15.0}}]")).or_else(|| {
            let is_code = name.len() == 4 && !FOUR_LETTER_SCRIPTS.contains(&name.as_str());
            lookup(format!(r"[\p{{sc={name}}}&&\p{{age=15.0}}]")).filter(|_| !is_code)
        }),
    }
}
