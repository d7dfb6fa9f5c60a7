//! Changing the case of letters and of compound names. One character always maps to one.

use whelm_engine::unicode::{self, is_upper, to_lower, to_title, to_upper};
use whelm_engine::{Func, funcs, utf8};

pub(crate) static CASES: &[Func] = funcs! {
    "upper" => upper,
    "lower" => lower,
    "title" => title,
    "untitle" => untitle,
    "swapcase" => swapcase,
    "camelcase" => camelcase,
    "snakecase" => snakecase,
    "kebabcase" => kebabcase,
};

/// Upper case.
///
/// `{{ upper "maße" }}` gives `MAßE`.
fn upper(text: &[u8]) -> Vec<u8> {
    if text.is_ascii() { text.to_ascii_uppercase() } else { utf8::chars(text).map(to_upper).collect::<String>().into() }
}

/// Lower case.
///
/// `{{ lower "ÉTÉ" }}` gives `été`.
fn lower(text: &[u8]) -> Vec<u8> {
    if text.is_ascii() { text.to_ascii_lowercase() } else { utf8::chars(text).map(to_lower).collect::<String>().into() }
}

/// Converts each character, knowing the one before it, or a space at the start.
fn map_with_previous(text: &[u8], convert: impl Fn(char, char) -> char) -> String {
    let mut previous = ' ';
    utf8::chars(text).map(|c| convert(std::mem::replace(&mut previous, c), c)).collect()
}

/// Capitalises each letter that follows white space, or ASCII punctuation other than `_`.
///
/// `{{ title "it's a_b" }}` gives `It'S A_b`.
fn title(text: &[u8]) -> String {
    let separates = |c: char| c.is_whitespace() || (c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_');
    map_with_previous(text, |previous, c| if separates(previous) { to_title(c) } else { c })
}

/// Lowers each letter that follows white space.
///
/// `{{ untitle "Hello WORLD" }}` gives `hello wORLD`.
fn untitle(text: &[u8]) -> String {
    map_with_previous(text, |previous, c| if previous.is_whitespace() { to_lower(c) } else { c })
}

/// Gives each letter the other case.
///
/// `{{ swapcase "This Is" }}` gives `tHIS iS`.
fn swapcase(text: &[u8]) -> String {
    map_with_previous(text, |previous, c| match c {
        _ if is_upper(c) || unicode::is_title(c) => to_lower(c),
        _ if !unicode::is_lower(c) => c,
        _ if previous.is_whitespace() => to_title(c),
        _ => to_upper(c),
    })
}

fn is_connector(c: char) -> bool {
    c == '-' || c == '_' || c.is_whitespace()
}

/// Joins words with a capital each, the first too. One `_`, `-` or space goes from between two words.
///
/// `{{ camelcase "HTTP_server__x" }}` gives `HttpServer_X`.
fn camelcase(text: &[u8]) -> String {
    let mut out = String::with_capacity(text.len());
    let (mut seen_word, mut in_word) = (false, false);
    // Capitals that run on from the start of a word are lowered.
    let mut shouting = false;
    for c in utf8::chars(text) {
        if is_connector(c) {
            out.push(c);
        } else if in_word {
            shouting &= is_upper(c);
            out.push(if shouting { to_lower(c) } else { c });
        } else {
            if seen_word {
                out.pop();
            }
            out.push(to_upper(c));
            (seen_word, shouting) = (true, is_upper(c));
        }
        in_word = !is_connector(c);
    }
    // Sprig doubles the last character of a text without words.
    out.extend(out.chars().next_back().filter(|_| !seen_word));
    out
}

/// Lower-case words joined by `_`.
///
/// `{{ snakecase "HTTP2xxServer Bld4Floor" }}` gives `http_2xx_server_bld4_floor`.
fn snakecase(text: &[u8]) -> Vec<u8> {
    join_words(text, '_')
}

/// Lower-case words joined by `-`.
///
/// `{{ kebabcase "NoHTTPS_here" }}` gives `no-https-here`.
fn kebabcase(text: &[u8]) -> Vec<u8> {
    join_words(text, '-')
}

/// What a character is, and a word that starts with one.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Connector,
    Punctuation,
    Upper,
    /// Any other letter, except the older Chinese ones.
    Lower,
    Number,
    Other,
}

impl Kind {
    fn of(c: char) -> Self {
        match c {
            _ if is_connector(c) => Self::Connector,
            _ if unicode::is_punctuation(c) => Self::Punctuation,
            _ if is_upper(c) => Self::Upper,
            '\u{3400}'..='\u{4d85}' | '\u{4e00}'..='\u{9fcc}' | '\u{20000}'..='\u{2b81d}' => Self::Other,
            _ if unicode::is_letter(c) => Self::Lower,
            _ if unicode::is_number(c) => Self::Number,
            _ => Self::Other,
        }
    }
}

/// Splits `text` into runs of one kind. A capital leads the letters after it, so `HTTPServer` is `HTTP` and `Server`.
/// Bad bytes go with the character that follows them.
fn words(text: &[u8]) -> Vec<(Kind, &[u8])> {
    let mut starts: Vec<(Kind, usize)> = Vec::new();
    let mut previous = (Kind::Other, 0);
    let (mut start, mut end) = (0, 0);
    for (c, bytes) in utf8::pieces(text) {
        end += bytes.len();
        if c == char::REPLACEMENT_CHARACTER {
            continue;
        }
        let kind = Kind::of(c);
        match (starts.last().copied(), kind) {
            (Some((Kind::Upper, word_start)), Kind::Lower) if previous.0 == Kind::Upper && previous.1 > word_start => {
                starts.push(previous);
            }
            (Some((Kind::Upper, _)), Kind::Lower) => {}
            (Some((Kind::Upper, _)), Kind::Upper) if previous.0 == Kind::Lower => starts.push((kind, start)),
            (Some((Kind::Punctuation, _)), _) if unicode::is_punctuation(c) => {}
            (Some((word, _)), _) if word == kind => {}
            _ => starts.push((kind, start)),
        }
        (previous, start) = ((kind, start), end);
    }
    if starts.is_empty() {
        return vec![(Kind::Other, text)];
    }
    let ends = starts.iter().skip(1).map(|next| next.1).chain([text.len()]);
    starts.iter().zip(ends).map(|(&(kind, start), end)| (kind, &text[start..end])).collect()
}

fn join_words(text: &[u8], connector: char) -> Vec<u8> {
    let words = words(text);
    let kind_at = |index: usize| words.get(index).map(|word| word.0);
    let mut out = Vec::with_capacity(text.len());
    // A number keeps the small letters and numbers after it, as in `2m3s`.
    let mut led_by_number = false;
    for (index, &(kind, word)) in words.iter().enumerate() {
        if matches!(kind, Kind::Upper | Kind::Connector) {
            let convert = |c| {
                if is_connector(c) {
                    connector
                } else if is_upper(c) {
                    to_lower(c)
                } else {
                    c
                }
            };
            utf8::chars(word).for_each(|c| utf8::push(&mut out, convert(c)));
        } else {
            out.extend_from_slice(word);
        }
        led_by_number = kind == Kind::Number || (led_by_number && kind == Kind::Lower);
        let separate = match (kind, kind_at(index + 1)) {
            (Kind::Connector | Kind::Punctuation, _) | (_, None | Some(Kind::Connector | Kind::Punctuation)) => false,
            (_, Some(Kind::Lower | Kind::Number)) if led_by_number => false,
            (_, Some(Kind::Number)) => kind_at(index + 2) == Some(Kind::Lower),
            _ => true,
        };
        if separate {
            utf8::push(&mut out, connector);
        }
    }
    out
}
