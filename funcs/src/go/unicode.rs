//! Characters as Go sees them: Unicode 15, with one-to-one case mapping.

use unicode_general_category::{GeneralCategory as Category, get_general_category as category};

pub(crate) fn is_upper(c: char) -> bool {
    category(c) == Category::UppercaseLetter
}

pub(crate) fn is_lower(c: char) -> bool {
    category(c) == Category::LowercaseLetter
}

pub(crate) fn is_title(c: char) -> bool {
    category(c) == Category::TitlecaseLetter
}

pub(crate) fn is_letter(c: char) -> bool {
    is_upper(c) || is_lower(c) || is_title(c) || matches!(category(c), Category::ModifierLetter | Category::OtherLetter)
}

pub(crate) fn is_digit(c: char) -> bool {
    category(c) == Category::DecimalNumber
}

pub(crate) fn is_number(c: char) -> bool {
    is_digit(c) || matches!(category(c), Category::LetterNumber | Category::OtherNumber)
}

pub(crate) fn is_punctuation(c: char) -> bool {
    matches!(
        category(c),
        Category::ConnectorPunctuation
            | Category::DashPunctuation
            | Category::OpenPunctuation
            | Category::ClosePunctuation
            | Category::InitialPunctuation
            | Category::FinalPunctuation
            | Category::OtherPunctuation
    )
}

pub(crate) fn to_upper(c: char) -> char {
    // Rust expands Greek letters with an iota below to two characters.
    let shifted = |by| char::from_u32(c as u32 + by).unwrap_or(c);
    match c {
        'ᾀ'..='ᾇ' | 'ᾐ'..='ᾗ' | 'ᾠ'..='ᾧ' => shifted(8),
        'ᾳ' | 'ῃ' | 'ῳ' => shifted(9),
        _ => one_to_one(c, c.to_uppercase()),
    }
}

pub(crate) fn to_lower(c: char) -> char {
    if c == 'İ' { 'i' } else { one_to_one(c, c.to_lowercase()) }
}

pub(crate) fn to_title(c: char) -> char {
    match c {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        // Georgian has capitals, but does not start words with them.
        'ა'..='ჿ' => c,
        _ => to_upper(c),
    }
}

/// Keeps `c` where Rust maps it to several characters, or knows of a pair that is newer than Go's tables.
fn one_to_one(c: char, mut mapped: impl Iterator<Item = char>) -> char {
    match (mapped.next(), mapped.next()) {
        (Some(other), None) if category(c) != Category::Unassigned && category(other) != Category::Unassigned => other,
        _ => c,
    }
}
