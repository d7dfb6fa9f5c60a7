//! Strings, numbers and times. `toml_parser` reads them; what it refuses is worded here as BurntSushi's library would.

use toml_parser::decoder::ScalarKind;
use toml_parser::{ParseError, Raw, Source, Span};
use whelm_engine::Value;

use super::{Edition, LOCAL_ZONES, OFFSET_LAYOUT};
use crate::formats::read_json::quote_char;
use crate::go::time::{Time, Zone};

/// A value and the length of its text, or a complaint and how far into the text it arose.
pub type Scanned<T> = Result<(T, usize), (String, usize)>;

/// The string that `text` starts with.
pub fn string(text: &str, edition: Edition) -> Scanned<String> {
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| text.starts_with(quote)).unwrap_or_default();
    let source = Source::new(text);
    let raw = source.lex().next().and_then(|token| source.get(token));
    let written = raw.map_or("", |raw| raw.as_str());
    if quote.starts_with('"') {
        check_escapes(text, written.len(), quote.len() > 1, edition)?;
    }
    match raw.and_then(decode) {
        Some((_, value)) => Ok((value, written.len())),
        None if written.len() == text.len() && quote == "'" => {
            Err(("unexpected EOF; expected \"'\"".into(), text.len()))
        }
        None if written.len() == text.len() => {
            let mark = if quote.starts_with('"') { '\'' } else { '"' };
            Err((format!("unexpected EOF; expected {mark}{quote}{mark}"), text.len()))
        }
        None => Err(("strings cannot contain newlines".into(), written.len())),
    }
}

fn decode(raw: Raw) -> Option<(ScalarKind, String)> {
    let (mut text, mut error) = (String::new(), None::<ParseError>);
    let kind = raw.decode_scalar(&mut text, &mut error);
    error.is_none().then_some((kind, text))
}

fn check_escapes(text: &str, len: usize, is_multiline: bool, edition: Edition) -> Result<(), (String, usize)> {
    let mut chars = text[..len].char_indices();
    while let (Some((at, _)), Some((_, letter))) = (chars.find(|&(_, c)| c == '\\'), chars.next()) {
        let (count, spelled) = match letter {
            'b' | 't' | 'n' | 'f' | 'r' | '"' | '\\' => continue,
            ' ' | '\t' | '\r' | '\n' if is_multiline => continue,
            'e' if edition == Edition::V1_6 => continue,
            ' ' | '\t' => return Err((format!("invalid escape: '\\{letter}'"), at)),
            'x' if edition == Edition::V1_6 => (2, "two"),
            'u' => (4, "four"),
            'U' => (8, "eight"),
            _ => return Err((format!("invalid escape in string '\\{letter}'"), at)),
        };
        let digits: String = text[at + 2..].chars().take(count).take_while(char::is_ascii_hexdigit).collect();
        if digits.len() < count {
            let seen: String = text
                .trim_start_matches('"')
                .chars()
                .take(text[..at].trim_start_matches('"').chars().count() + digits.len() + 3)
                .collect();
            return Err((
                format!("expected {spelled} hexadecimal digits after '\\{letter}', but got {seen:?} instead"),
                at,
            ));
        }
        if u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32).is_none() {
            return Err((format!("Escaped character '\\u{digits}' is not valid UTF-8."), at));
        }
    }
    Ok(())
}

/// The boolean, number or time that `text` starts with.
pub fn unquoted(text: &str, edition: Edition) -> Scanned<Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (sign, first) = (&text[..text.len() - unsigned.len()], unsigned.chars().next().unwrap_or('\0'));
    let run = |from: &str, test: fn(char) -> bool| from.find(|c| !test(c)).unwrap_or(from.len());
    let word = &unsigned[..run(unsigned, char::is_alphabetic)];
    let after_digits = &unsigned[run(unsigned, |c| c.is_ascii_digit())..];
    let len = match first {
        _ if matches!(word, "inf" | "nan") || sign.is_empty() && matches!(word, "true" | "false") => word.len(),
        '.' => return Err(("floats must start with a digit, not '.'".into(), 0)),
        '0' if unsigned[1..].starts_with(['x', 'o', 'b']) => return prefixed_integer(sign, unsigned),
        '0'..='9' if sign.is_empty() && after_digits.starts_with(['-', ':']) => {
            let len = run(text, |c| c.is_ascii_digit() || "-:Tt .Zz+".contains(c));
            return time(text[..len].trim_end(), edition)
                .map(|time| (Value::object(time), len))
                .map_err(|why| (why, 0));
        }
        '0'..='9'
            if after_digits
                .trim_start_matches(|c: char| c == '_' || c.is_ascii_digit())
                .starts_with(['.', 'e', 'E']) =>
        {
            run(unsigned, |c| c.is_ascii_digit() || "_.eE+-".contains(c))
        }
        '0'..='9' => run(unsigned, |c| c.is_ascii_digit() || c == '_'),
        _ if !sign.is_empty() => {
            // The library has already counted a line break here.
            return Err((format!("expected a digit but got {}", quote_char(first)), 1 + usize::from(first == '\n')));
        }
        _ if !word.is_empty() => return Err((format!("expected value but found {word:?} instead"), 0)),
        _ => return Err((format!("expected value but found {} instead", quote_char(first)), 0)),
    };
    number(&text[..sign.len() + len])
}

fn prefixed_integer(sign: &str, text: &str) -> Scanned<Value> {
    let (prefix, digits) = text.split_at(2);
    let (radix, name) = match prefix {
        _ if !sign.is_empty() => {
            return Err((format!("cannot use sign with non-decimal numbers: '{sign}{prefix}'"), 0));
        }
        "0x" => (16, "a hexadecimal"),
        "0o" => (8, "an octal"),
        _ => (2, "a binary"),
    };
    match digits.chars().next() {
        Some(first) if first.is_digit(radix) => {
            number(&text[..2 + digits.find(|c: char| c != '_' && !c.is_digit(radix)).unwrap_or(digits.len())])
        }
        first => Err((format!("not {name} number: '{prefix}{}'", first.unwrap_or('\0')), 0)),
    }
}

fn number(written: &str) -> Scanned<Value> {
    let out_of_range = |go_type| format!("{written} is out of range for {go_type}");
    let value = match decode(Raw::new_unchecked(written, None, Span::new_unchecked(0, written.len()))) {
        Some((ScalarKind::Boolean(truth), _)) => Ok(truth.into()),
        Some((ScalarKind::Integer(radix), digits)) => {
            i64::from_str_radix(&digits, radix.value()).map(Value::Int64).map_err(|_| out_of_range("int64"))
        }
        Some((ScalarKind::Float, digits)) if let Ok(number) = digits.parse::<f64>() => {
            if number.is_infinite() && !digits.ends_with("inf") {
                Err(out_of_range("float64"))
            } else {
                Ok(number.into())
            }
        }
        _ => Err(number_complaint(written)),
    };
    value.map(|value| (value, written.len())).map_err(|complaint| (complaint, 0))
}

fn number_complaint(written: &str) -> String {
    let is_float = !written.starts_with("0x") && written.contains(['.', 'e', 'E']);
    let digit_at = |at: usize| {
        written.as_bytes().get(at).is_some_and(|byte| byte.is_ascii_digit() || !is_float && byte.is_ascii_hexdigit())
    };
    let rule = if written.match_indices('_').any(|(at, _)| !digit_at(at.wrapping_sub(1)) || !digit_at(at + 1)) {
        "underscores must be surrounded by digits"
    } else if matches!(written.trim_start_matches(['+', '-']).as_bytes(), [b'0', b'0'..=b'9' | b'_', ..]) {
        "cannot have leading zeroes"
    } else if written.match_indices('.').any(|(at, _)| !digit_at(at + 1)) {
        "'.' must be followed by one or more digits"
    } else {
        return format!("Invalid float value: {written:?}");
    };
    format!("Invalid {} {written:?}: {rule}", if is_float { "float" } else { "integer" })
}

fn time(written: &str, edition: Edition) -> Result<Time, String> {
    let text = written.to_uppercase().replace(' ', "T");
    let mut layouts = vec![("", OFFSET_LAYOUT)];
    layouts.extend(LOCAL_ZONES);
    if edition == Edition::V1_6 {
        layouts.extend([
            ("", "2006-01-02T15:04Z07:00"),
            (LOCAL_ZONES[0].0, "2006-01-02T15:04"),
            (LOCAL_ZONES[2].0, "15:04"),
        ]);
    }
    // Go's layouts let an hour have one digit.
    let is_padded = text.find(':').is_none_or(|colon| colon >= 2 && text.as_bytes()[colon - 2].is_ascii_digit());
    let parse = |(zone, layout): (&str, &str)| {
        let time = Time::parse(layout.as_bytes(), text.as_bytes(), Zone::Local)?;
        let offset = time.zone.at(time.seconds).offset;
        Some(if zone.is_empty() { time } else { time.in_zone(Zone::Fixed { name: zone.into(), offset }) })
    };
    layouts.into_iter().find_map(parse).filter(|_| is_padded).ok_or_else(|| format!("invalid datetime: {text:?}"))
}
