//! Strings, and the character rules that Python's string functions share.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use unicode_general_category::{GeneralCategory, get_general_category};

use crate::error::Result;
use crate::limits;

/// The subclasses of `str` that behave differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flavor {
    Plain,
    /// Read from YAML.
    Yaml,
    /// From a lookup or `!unsafe`: never rendered as a template.
    Unsafe,
    /// From `string`, `to_json` and the like: never turned back into data.
    Native,
    NativeUnsafe,
    /// Already escaped for HTML.
    Markup,
}

#[derive(Debug, Clone)]
pub struct Text {
    text: Arc<str>,
    pub flavor: Flavor,
}

impl Text {
    pub fn new(text: impl Into<Arc<str>>, flavor: Flavor) -> Self {
        Self { text: text.into(), flavor }
    }

    pub fn with_flavor(&self, flavor: Flavor) -> Self {
        Self { text: self.text.clone(), flavor }
    }

    pub fn is_unsafe(&self) -> bool {
        matches!(self.flavor, Flavor::Unsafe | Flavor::NativeUnsafe)
    }

    pub fn is_native(&self) -> bool {
        matches!(self.flavor, Flavor::Native | Flavor::NativeUnsafe)
    }

    pub fn is_markup(&self) -> bool {
        self.flavor == Flavor::Markup
    }

    pub fn to_unsafe(&self) -> Self {
        self.with_flavor(if self.is_native() { Flavor::NativeUnsafe } else { Flavor::Unsafe })
    }

    /// The result of a string method on this text: unsafe text and markup stay so.
    pub fn derive(&self, text: impl Into<Arc<str>>) -> Self {
        let flavor = match self.flavor {
            Flavor::Unsafe | Flavor::NativeUnsafe => Flavor::Unsafe,
            Flavor::Markup => Flavor::Markup,
            _ => Flavor::Plain,
        };
        Self::new(text, flavor)
    }

    /// MarkupSafe's `escape`.
    pub fn escaped(&self) -> Self {
        if self.is_markup() {
            return self.clone();
        }
        let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("'", "&#39;"), ("\"", "&#34;")];
        Self::new(entities.iter().fold(self.to_string(), |text, (from, to)| text.replace(from, to)), Flavor::Markup)
    }

    /// `other` as it may be added to this text: escaped, if this is markup.
    pub fn admit(&self, other: &Text) -> Text {
        if self.is_markup() { other.escaped() } else { other.clone() }
    }

    pub fn class_name(&self) -> &'static str {
        match self.flavor {
            Flavor::Plain => "str",
            Flavor::Yaml => "AnsibleUnicode",
            Flavor::Unsafe => "AnsibleUnsafeText",
            Flavor::Native => "NativeJinjaText",
            Flavor::NativeUnsafe => "NativeJinjaUnsafeText",
            Flavor::Markup => "Markup",
        }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::new(text, Flavor::Plain)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::new(text, Flavor::Plain)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self)
    }
}

pub fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

pub fn is_alpha(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_alphabetic() } else { get_general_category(c).abbreviation().starts_with('L') }
}

pub fn is_decimal(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_digit() } else { get_general_category(c) == GeneralCategory::DecimalNumber }
}

/// What `\w` matches.
pub fn is_word(c: char) -> bool {
    c == '_' || is_alpha(c) || c.is_numeric()
}

pub fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    !get_general_category(c).abbreviation().starts_with(['C', 'Z'])
}

/// Whether the text is one or more ASCII digits.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn strip(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// Python's `splitlines`: each line, and the break that ended it.
pub fn lines(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_break =
        |c| matches!(c, '\n' | '\r' | '\x0b' | '\x0c' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (line, rest) = text.split_at(text.find(is_break).unwrap_or(text.len()));
        let width = if rest.starts_with("\r\n") { 2 } else { rest.chars().next().map_or(0, char::len_utf8) };
        let (ending, rest) = rest.split_at(width);
        text = rest;
        Some((line, ending))
    })
}

pub fn repeat(text: &str, count: usize) -> Result<String> {
    limits::check_text(text.len(), count)?;
    Ok(text.repeat(count))
}

/// Joins pieces, within the limit on strings.
pub fn join<S: Deref<Target = str>>(pieces: impl IntoIterator<Item = Result<S>>, separator: &str) -> Result<String> {
    let mut joined = String::new();
    for (index, piece) in pieces.into_iter().enumerate() {
        if index > 0 {
            joined.push_str(separator);
        }
        joined.push_str(&piece?);
        limits::check_text(joined.len(), 1)?;
    }
    Ok(joined)
}

/// Joins pieces as Jinja does: under `autoescape`, any markup among them gets the others escaped.
pub fn join_escaping(pieces: &[Text], separator: &Text, autoescape: bool) -> Result<Text> {
    if autoescape && pieces.iter().chain([separator]).any(Text::is_markup) {
        return Ok(Text::new(
            join(pieces.iter().map(|piece| Ok(piece.escaped())), &separator.escaped())?,
            Flavor::Markup,
        ));
    }
    Ok(join(pieces.iter().map(|piece| Ok(&**piece)), separator)?.into())
}

/// Python's `replace`, where a negative count means all.
pub fn replace(text: &str, old: &str, new: &str, count: i64) -> Result<String> {
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    if new.len() > old.len() {
        limits::check_text(new.len(), text.matches(old).take(count).count())?;
    }
    Ok(text.replacen(old, new, count))
}

/// The characters from `start` up to `end`.
pub fn substring(text: &str, start: usize, end: usize) -> &str {
    let offset = |text: &str, index| text.char_indices().nth(index).map_or(text.len(), |(offset, _)| offset);
    let rest = &text[offset(text, start)..];
    &rest[..offset(rest, end.saturating_sub(start))]
}
