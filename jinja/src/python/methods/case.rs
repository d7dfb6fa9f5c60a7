//! The string methods that take no arguments: changing case, and testing characters.

use unicode_general_category::{GeneralCategory, get_general_category};

use crate::python::text;

fn is_title(c: char) -> bool {
    !c.is_ascii() && get_general_category(c) == GeneralCategory::TitlecaseLetter
}

fn is_cased(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase() || is_title(c)
}

/// Capitalizes a word. Only the first letter of an expansion is upper case: `ß` becomes `Ss`.
fn capitalize(word: &str) -> String {
    let Some(first) = word.chars().next() else { return String::new() };
    let mut upper = first.to_uppercase();
    let head: String = match first {
        'Ǆ'..='ǆ' => "ǅ".into(),
        'Ǉ'..='ǉ' => "ǈ".into(),
        'Ǌ'..='ǌ' => "ǋ".into(),
        'Ǳ'..='ǳ' => "ǲ".into(),
        _ => upper.next().into_iter().chain(upper.flat_map(char::to_lowercase)).collect(),
    };
    // Lowering the whole word gives a final sigma its context.
    head.chars().chain(word.to_lowercase().chars().skip(first.to_lowercase().count())).collect()
}

/// Whether Python has a special rule for a letter in `text` that Rust's case mappings lack.
pub fn has_special_letters(text: &str, method: &str) -> bool {
    match method {
        "title" | "capitalize" => {
            text.contains(|c| matches!(c, 'ŉ' | '\u{10d0}'..='\u{10ff}' | '\u{1f80}'..='\u{1ffc}'))
        }
        "swapcase" => text.contains(|c| c == 'Σ' || is_title(c)),
        _ => false,
    }
}

pub fn convert(text: &str, method: &str) -> Option<String> {
    Some(match method {
        "lower" => text.to_lowercase(),
        "upper" => text.to_uppercase(),
        "capitalize" => capitalize(text),
        "title" => text.split_inclusive(|c| !is_cased(c)).map(capitalize).collect(),
        "casefold" => {
            let fold = |c: char| c.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
            text.chars().map(|c| if c == 'ı' { c.to_string() } else { fold(c).collect() }).collect()
        }
        "swapcase" => {
            let swap =
                |c: char| if c.is_uppercase() { c.to_lowercase().to_string() } else { c.to_uppercase().to_string() };
            text.chars().map(swap).collect()
        }
        _ => return None,
    })
}

pub fn test(text: &str, method: &str) -> Option<bool> {
    let all = |test: fn(char) -> bool| !text.is_empty() && text.chars().all(test);
    let cased = || text.chars().filter(|c| is_cased(*c));
    Some(match method {
        "isalpha" => all(text::is_alpha),
        "isalnum" => all(|c| c != '_' && text::is_word(c)),
        "isdecimal" => all(text::is_decimal),
        "isdigit" => {
            all(|c| text::is_decimal(c) || matches!(c, '²' | '³' | '¹' | '⁰' | '⁴'..='⁹' | '₀'..='₉' | '①'..='⑨'))
        }
        "isnumeric" => all(|c| c.is_numeric() || "〇零一二三四五六七八九十百千万億".contains(c)),
        "isspace" => all(text::is_space),
        "isascii" => text.is_ascii(),
        "isprintable" => text.chars().all(text::is_printable),
        "isidentifier" => {
            all(|c| c == '_' || text::is_alpha(c) || text::is_decimal(c)) && !text.starts_with(text::is_decimal)
        }
        "islower" => cased().next().is_some() && cased().all(char::is_lowercase),
        "isupper" => cased().next().is_some() && cased().all(char::is_uppercase),
        "istitle" => {
            let is_titled = |word: &str| word.chars().enumerate().all(|(index, c)| c.is_lowercase() == (index > 0));
            cased().next().is_some() && text.split(|c| !is_cased(c)).all(is_titled)
        }
        _ => return None,
    })
}
