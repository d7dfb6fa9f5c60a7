//! Characters as Go sees them: Unicode 15, with one-to-one case mapping.

use unicode_general_category::{GeneralCategory as Category, get_general_category as category};

/// `unicode.IsUpper`
pub fn is_upper(c: char) -> bool {
    category(c) == Category::UppercaseLetter
}

/// `unicode.IsLower`
pub fn is_lower(c: char) -> bool {
    category(c) == Category::LowercaseLetter
}

/// `unicode.IsTitle`
pub fn is_title(c: char) -> bool {
    category(c) == Category::TitlecaseLetter
}

/// `unicode.IsLetter`
pub fn is_letter(c: char) -> bool {
    is_upper(c) || is_lower(c) || is_title(c) || matches!(category(c), Category::ModifierLetter | Category::OtherLetter)
}

/// `unicode.IsDigit`
pub fn is_digit(c: char) -> bool {
    category(c) == Category::DecimalNumber
}

/// `unicode.IsNumber`
pub fn is_number(c: char) -> bool {
    is_digit(c) || matches!(category(c), Category::LetterNumber | Category::OtherNumber)
}

/// `unicode.IsPunct`
pub fn is_punctuation(c: char) -> bool {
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

/// Whether `c` is unassigned, private, a control or formatting character, or a separator.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(
        category(c),
        Category::Control
            | Category::Format
            | Category::PrivateUse
            | Category::Unassigned
            | Category::SpaceSeparator
            | Category::LineSeparator
            | Category::ParagraphSeparator
    )
}

/// `unicode.ToUpper`
pub fn to_upper(c: char) -> char {
    // Rust expands Greek letters with an iota below to two characters.
    let shifted = |by| char::from_u32(c as u32 + by).unwrap_or(c);
    match c {
        'ᾀ'..='ᾇ' | 'ᾐ'..='ᾗ' | 'ᾠ'..='ᾧ' => shifted(8),
        'ᾳ' | 'ῃ' | 'ῳ' => shifted(9),
        _ => one_to_one(c, c.to_uppercase()),
    }
}

/// `unicode.ToLower`
pub fn to_lower(c: char) -> char {
    if c == 'İ' { 'i' } else { one_to_one(c, c.to_lowercase()) }
}

/// `unicode.ToTitle`
pub fn to_title(c: char) -> char {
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
