//! Turns a change into the fewest bytes of YAML to replace.

use std::ops::Range;

use whelm_yaml::{Node, Style, reads_as_string};

use crate::fields::{Change, Field};
use crate::reference::split;

/// Bytes of the source, and what takes their place.
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn of(change: Change) -> Self {
        match change {
            Change::Rewrite(field, text) => rewrite(field, &text),
            Change::AddTag(after, text) => add_tag(after, &text),
        }
    }
}

/// The source with the splices made. Of two that start together or overlap, only the first is.
pub fn apply(source: &[u8], mut splices: Vec<Splice>) -> Vec<u8> {
    splices.sort_by_key(|splice| splice.range.start);
    splices.dedup_by(|next, kept| next.range.start == kept.range.start || next.range.start < kept.range.end);
    let mut edited = Vec::with_capacity(source.len());
    let mut copied = 0;
    for Splice { range, text } in splices {
        edited.extend_from_slice(&source[copied..range.start]);
        edited.extend_from_slice(text.as_bytes());
        copied = range.end;
    }
    edited.extend_from_slice(&source[copied..]);
    edited
}

fn rewrite(field: Field, new: &str) -> Splice {
    let (node, old) = (field.value(), field.text());
    let span = node.span();
    let content = match node.style() {
        Style::SingleQuoted | Style::DoubleQuoted => span.start + 1..span.end - 1,
        Style::Literal | Style::Folded => text_end(node).saturating_sub(old.len())..text_end(node),
        _ => {
            let is_tagged_string = node.tag() == Some("!!str") && !new.is_empty();
            let text = if is_tagged_string { new.into() } else { scalar(new, field) };
            return Splice { text: if span.is_empty() { format!(" {text}") } else { text }, range: span };
        }
    };
    // The name stays as it is written, escapes and all, unless what follows it has some too.
    let name = Some(split(&old).0).filter(|&name| name == split(new).0).unwrap_or_default();
    let suffix = &old.as_bytes()[name.len()..];
    if !name.is_empty() && node.source()[content.clone()].ends_with(suffix) {
        return Splice { range: content.end - suffix.len()..content.end, text: new[name.len()..].into() };
    }
    Splice { range: content, text: new.into() }
}

fn add_tag(after: Field, tag: &str) -> Splice {
    let source = after.key.source();
    let key = if is_json(after) { "\"tag\"" } else { "tag" };
    let entry = format!("{key}: {}", scalar(tag, after));
    let value_end = text_end(after.written);
    if after.key.is_in_flow() {
        return Splice { range: value_end..value_end, text: format!(", {entry}") };
    }
    let is_break = |byte: &u8| matches!(byte, b'\r' | b'\n');
    let line_end = value_end + source[value_end..].iter().take_while(|byte| !is_break(byte)).count();
    let before_key = &source[..after.key.span().start];
    let line = before_key.rsplit(is_break).next().unwrap_or_default();
    let indent = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line).len();
    // The break that ends this line, or on a last line without one, the break before it.
    let neighbour = if line_end < source.len() { &source[line_end..] } else { source };
    let line_break = match &neighbour[neighbour.iter().position(is_break).unwrap_or(0)..] {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        _ => "\n",
    };
    Splice { range: line_end..line_end, text: format!("{line_break}{}{entry}", " ".repeat(indent)) }
}

/// Where a node ends, less the line breaks after a block scalar.
fn text_end(node: Node) -> usize {
    node.source()[..node.span().end].trim_ascii_end().len()
}

/// `text` as a new scalar in the place of `field`, or beside it. References have nothing to escape.
fn scalar(text: &str, field: Field) -> String {
    // go-yaml takes a float that overflows, such as the commit `123e456`, for a string, but other readers do not.
    let is_plain = reads_as_string(text.as_bytes()) && text.parse::<f64>().is_err() && !is_json(field);
    if is_plain { text.into() } else { format!("\"{text}\"") }
}

/// Whether the entry is written as in JSON, so that the file should stay valid as that.
fn is_json(field: Field) -> bool {
    field.key.style() == Style::DoubleQuoted && (field.value().style() != Style::Plain || !field.is_string())
}
