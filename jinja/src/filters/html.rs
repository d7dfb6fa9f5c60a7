//! Filters for HTML and XML.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::error::{Error, Result, fail};
use crate::plugins::{Ambient, Table, table};
use crate::python::regex::{self, Anchor};
use crate::python::{Args, Optional, Text, Value, text};

pub const FILTERS: Table = table! {
    "escape" | "e" => |value, args| args.none().and_then(|()| Ok(value.to_text()?.escaped().into())),
    "forceescape" => |value, args| args.none().and_then(|()| Ok(escape(&value.to_text()?).into())),
    "safe" => |value, args| args.none().and_then(|()| Ok(Value::markup(&*value.to_text()?))),
    "striptags" => striptags,
    "xmlattr" with => xmlattr,
    "urlize" with => urlize,
};

/// The named references that `striptags` reads. HTML has two thousand more.
const ENTITIES: &[(&str, char)] = &[
    ("amp", '&'),
    ("lt", '<'),
    ("gt", '>'),
    ("quot", '"'),
    ("apos", '\''),
    ("nbsp", '\u{a0}'),
    ("copy", '©'),
    ("reg", '®'),
    ("trade", '™'),
    ("hellip", '…'),
    ("mdash", '—'),
    ("ndash", '–'),
    ("lsquo", '‘'),
    ("rsquo", '’'),
    ("ldquo", '“'),
    ("rdquo", '”'),
    ("laquo", '«'),
    ("raquo", '»'),
    ("euro", '€'),
    ("pound", '£'),
    ("deg", '°'),
    ("times", '×'),
    ("middot", '·'),
    ("bull", '•'),
    ("eacute", 'é'),
    ("auml", 'ä'),
    ("ouml", 'ö'),
    ("uuml", 'ü'),
    ("szlig", 'ß'),
];

const WEB_ADDRESS: &str = concat!(
    r"(?i)(?:(?:https?://|www\.)(?:[\w%-]+\.)*(?:[a-z]{2,63}|xn--[\w%]{2,59})",
    r"|(?:[\w%-]{2,63}\.)+(?:com|net|int|edu|gov|org|info|mil)",
    r"|https?://(?:\d{1,3}(?:\.\d{1,3}){3}|\[(?:[\da-f]{0,4}:){2}(?:[\da-f]{0,4}:?){1,6}\]))",
    r"(?::\d{1,5})?(?:[/?#]\S*)?",
);
const MAIL_ADDRESS: &str = r"\S+@\w[\w.-]*\.\w+";

fn escape(text: &str) -> Text {
    Text::from(text).escaped()
}

fn markup_if_autoescaping(html: String, ambient: &dyn Ambient) -> Value {
    if ambient.autoescape() { Value::markup(html) } else { html.into() }
}

fn striptags(value: &Value, args: Args) -> Result<Value> {
    args.none()?;
    let html = value.to_text()?;
    let (mut plain, mut rest) = (String::new(), &*html);
    while let Some((before, tag)) = rest.split_once('<')
        && let Some((_, after)) =
            tag.strip_prefix("!--").map_or_else(|| tag.split_once('>'), |comment| comment.split_once("-->"))
    {
        plain.push_str(before);
        rest = after;
    }
    unescape(&(plain + rest).split(text::is_space).filter(|word| !word.is_empty()).join(" ")).map(Value::from)
}

fn unescape(text: &str) -> Result<String> {
    let mut pieces = text.split('&');
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) =
            piece.split_at(piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '#').unwrap_or(piece.len()));
        let numbered = match name.strip_prefix('#') {
            Some(code) => {
                code.strip_prefix(['x', 'X']).map_or_else(|| code.parse(), |hex| u32::from_str_radix(hex, 16)).ok()
            }
            None => None,
        };
        let named = || ENTITIES.iter().find(|entity| entity.0 == name && rest.starts_with(';')).map(|entity| entity.1);
        match numbered.and_then(char::from_u32).filter(|c| !c.is_control() || c.is_ascii_whitespace()).or_else(named) {
            Some(c) => out.extend([&c.to_string(), rest.strip_prefix(';').unwrap_or(rest)]),
            // No reference has a name this short.
            None if name.len() < 2 => out.extend(["&", piece]),
            None => return Err(Error::unsupported(format!("the character reference `&{name}`"))),
        }
    }
    Ok(out)
}

fn xmlattr(value: &Value, args: Args, ambient: &dyn Ambient) -> Result<Value> {
    let [autospace] = args.optional(["autospace"])?;
    let mut html = String::new();
    for (name, value) in value.dict()?.pairs().iter().filter(|(_, value)| !value.is_none() && !value.is_undefined()) {
        let name = name.text()?;
        if name.contains(|c| matches!(c, ' ' | '\t'..='\r' | '/' | '>' | '=')) {
            fail!("`{name}` is not a valid attribute name");
        }
        let space = if !html.is_empty() || autospace.flag_or(true)? { " " } else { "" };
        html.extend([space, &name.escaped(), "=\"", &value.to_text()?.escaped(), "\""]);
    }
    Ok(markup_if_autoescaping(html, ambient))
}

fn urlize(value: &Value, args: Args, ambient: &dyn Ambient) -> Result<Value> {
    let [limit, nofollow, target, rel, schemes] =
        args.optional(["trim_url_limit", "nofollow", "target", "rel", "extra_schemes"])?;
    let mut relations: BTreeSet<&str> = rel.str_or("")?.split_whitespace().chain(["noopener"]).collect();
    relations.extend(nofollow.flag()?.then_some("nofollow"));
    let mut attributes = format!(" rel=\"{}\"", escape(&relations.iter().join(" ")));
    if target.flag()? {
        attributes.extend([" target=\"", &escape(target.str_or("")?), "\""]);
    }
    let limit = limit.given().map_or(Ok(usize::MAX), Value::count)?;
    let schemes = schemes.given().map_or(Ok(Vec::new()), Value::to_vec)?;

    let link = |word: &str| -> Result<String> {
        let mailbox = word
            .strip_prefix("mailto:")
            .or((!word.starts_with("www.") && !word.starts_with('@') && !word.contains(':')).then_some(word));
        Ok(if regex::is_match(WEB_ADDRESS, Anchor::Whole, word)? {
            let scheme = if word.starts_with("http://") || word.starts_with("https://") { "" } else { "https://" };
            let shown = text::substring(word, 0, limit);
            format!(
                "<a href=\"{scheme}{word}\"{attributes}>{shown}{}</a>",
                if shown.len() < word.len() { "..." } else { "" }
            )
        } else if let Some(mailbox) = mailbox
            && regex::is_match(MAIL_ADDRESS, Anchor::Whole, mailbox)?
        {
            format!("<a href=\"mailto:{mailbox}\">{mailbox}</a>")
        } else if schemes.iter().filter_map(Value::as_str).any(|scheme| word != scheme && word.starts_with(scheme)) {
            format!("<a href=\"{word}\"{attributes}>{word}</a>")
        } else {
            word.to_owned()
        })
    };
    let escaped = value.to_text()?.escaped();
    let pieces = escaped.split_inclusive(text::is_space).map(|piece| {
        let span = without_punctuation(piece.trim_end_matches(text::is_space));
        Ok([&piece[..span.start], &link(&piece[span.clone()])?, &piece[span.end..]].concat())
    });
    Ok(markup_if_autoescaping(text::join(pieces, "")?, ambient))
}

/// The part of a word inside the punctuation around it, with enough closing brackets to balance it.
fn without_punctuation(word: &str) -> std::ops::Range<usize> {
    let mut inner = word;
    while let Some(rest) = ["(", "<", "&lt;"].iter().find_map(|mark| inner.strip_prefix(mark)) {
        inner = rest;
    }
    let start = word.len() - inner.len();
    while let Some(rest) = [")", ">", ".", ",", "&gt;"].iter().find_map(|mark| inner.strip_suffix(mark)) {
        inner = rest;
    }
    let mut end = start + inner.len();
    for (open, close) in [("(", ")"), ("<", ">"), ("&lt;", "&gt;")] {
        let opened = word[start..end].matches(open).count();
        if opened > word[start..end].matches(close).count() {
            end += word[end..].match_indices(close).take(opened).last().map_or(0, |(at, _)| at + close.len());
        }
    }
    start..end
}
