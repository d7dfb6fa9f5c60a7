//! Finds what must not reach a log: the data of a Secret, and values under keys such as `password`.
//!
//! It reads lines rather than YAML, since it is given templates, and output that does not parse.

use std::ops::Range;

use bstr::ByteSlice;
use whelm_support::lines;

/// What stands for a hidden value, whatever its length.
pub(crate) const MASK: &str = "*****";

/// A key that holds one of these is secret.
const PARTS: &[&str] = &["password", "passwd", "passphrase", "credential", "privatekey"];
/// So is a key that ends in one of these, or in its plural.
const ENDINGS: &[&str] = &["token", "key", "secret", "pass", "pwd", "dsn", "salt", "cookie", "authorization"];
/// What ends the data of a Secret.
const SECRET_FIELDS: &[&str] = &["apiVersion", "kind", "metadata", "type", "immutable"];

pub(crate) fn is_secret_key(key: &[u8]) -> bool {
    let letters: String = key
        .iter()
        .filter(|byte| byte.is_ascii_alphabetic())
        .map(|byte| char::from(byte.to_ascii_lowercase()))
        .collect();
    let ends_in =
        |ending: &&str| letters.ends_with(ending) || letters.strip_suffix('s').is_some_and(|one| one.ends_with(ending));
    PARTS.iter().any(|part| letters.contains(part)) || ENDINGS.iter().any(ends_in)
}

/// One line, as far as it looks like `- key: value`.
struct Line<'t> {
    /// The column of the key.
    depth: usize,
    key: Option<&'t [u8]>,
    /// All of the line's text, less any dash.
    content: Range<usize>,
    value: Range<usize>,
}

fn is_key_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_./\"'".contains(byte)
}

impl<'t> Line<'t> {
    fn read(text: &'t [u8], line: Range<usize>) -> Self {
        let mut content = lines::trimmed(text, line.clone());
        while text[content.clone()].starts_with(b"- ") {
            content = lines::trimmed(text, content.start + 2..content.end);
        }
        let words = &text[content.clone()];
        let key = &words[..words.iter().take_while(|byte| is_key_byte(byte)).count()];
        let is_entry = !key.is_empty() && matches!(words[key.len()..], [b':'] | [b':', b' ' | b'\t' | b'{', ..]);
        let value =
            if is_entry { lines::trimmed(text, content.start + key.len() + 1..content.end) } else { content.clone() };
        Self { depth: content.start - line.start, key: is_entry.then_some(key), content, value }
    }
}

/// The parts of a YAML text, or of a template for one, that may be secret. In order, and each within one line.
pub(crate) fn find(text: &[u8]) -> Vec<Range<usize>> {
    let all: Vec<_> = lines::all(text).collect();
    let mut found = Vec::new();
    for document in all.chunk_by(|_, next| !text[next.clone()].starts_with(b"---")) {
        let read = document.iter().map(|line| Line::read(text, line.clone()));
        find_in_document(text, &read.filter(|line| !line.content.is_empty()).collect::<Vec<_>>(), &mut found);
    }
    let is_harmless = |range: &Range<usize>| {
        matches!(&text[range.clone()], b"" | b"true" | b"false" | b"null" | b"\"\"" | b"{}" | b"[]" | b"|" | b"|-")
    };
    found.retain(|range| !is_harmless(range));
    found
}

fn find_in_document(text: &[u8], document: &[Line], found: &mut Vec<Range<usize>>) {
    let value_of = |line: &Line| text[line.value.clone()].trim_with(|mark| "\"'".contains(mark));
    let is_secret = document.iter().any(|line| line.key == Some(b"kind") && value_of(line).starts_with(b"Secret"));
    // The depth of the key that the lines stand under, and that of the first of them.
    let mut under: Option<(usize, Option<usize>)> = None;
    let (mut is_in_data, mut names_secret) = (false, false);
    for line in document {
        let is_action = text[line.content.clone()].starts_with(b"{{");
        let has_key = |keys: &[&str]| keys.iter().any(|key| line.key == Some(key.as_bytes()));
        // Badly indented data must stay hidden, so only another field of the Secret ends it.
        let is_in_list = text[..line.content.start].trim_ascii_end().ends_with(b"-") && line.key.is_none();
        let may_end = if is_in_data { has_key(SECRET_FIELDS) } else { line.key.is_some() && !is_action && !is_in_list };
        under = under.filter(|&(depth, _)| line.depth > depth || !may_end);
        if let Some((depth, first)) = &mut under {
            let is_child = line.key.is_some() && line.depth > *depth && *first.get_or_insert(line.depth) == line.depth;
            found.push(if is_child { line.value.clone() } else { line.content.clone() });
            continue;
        }
        is_in_data = is_secret && has_key(&["data", "stringData"]);
        if is_in_data || line.key.is_some_and(is_secret_key) || (names_secret && has_key(&["value"])) {
            // No line of a block of text has a key to show.
            under = Some((line.depth, (!line.value.is_empty() && !is_in_data).then_some(usize::MAX)));
            found.push(line.value.clone());
        } else {
            found.extend(within_line(text, line.content.clone()));
        }
        if has_key(&["name"]) {
            names_secret = is_secret_key(value_of(line));
        }
    }
}

/// The rest of a line after something like `password=` or `"token":`, or the password in a URL.
fn within_line(text: &[u8], line: Range<usize>) -> Option<Range<usize>> {
    let words = &text[line.clone()];
    memchr::memchr2_iter(b':', b'=', words).find_map(|at| {
        let before = words[..at].trim_ascii_end();
        let key = &before[before.len() - before.iter().rev().take(80).take_while(|byte| is_key_byte(byte)).count()..];
        let after = &words[at + 1..];
        if is_secret_key(key) && !after.starts_with(b"=") {
            return Some(lines::trimmed(text, line.start + at + 1..line.end));
        }
        let authority = after.strip_prefix(b"//")?.split(|byte| b"/ ".contains(byte)).next()?;
        let user = &authority[..authority.rfind_byte(b'@')?];
        let start = line.start + at + 3;
        Some(start + user.find_byte(b':')? + 1..start + user.len())
    })
}

/// As [`find`], for a template: actions stay readable, but for their strings that are not names or messages.
pub(crate) fn find_in_template(text: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for range in find(text) {
        let before = &text[..range.start];
        let mut is_in_action = before.rfind("{{") > before.rfind("}}");
        let mut at = range.start;
        while at < range.end {
            let rest = &text[at..range.end];
            let length = rest.find(if is_in_action { "}}" } else { "{{" }).unwrap_or(rest.len());
            if is_in_action {
                found.extend(strings_in_action(text, at..at + length));
            } else {
                found.push(lines::trimmed(text, at..at + length));
            }
            (at, is_in_action) = (at + length + 2, !is_in_action);
        }
    }
    found.retain(|range| text[range.clone()].iter().any(|byte| !b"\"'".contains(byte)));
    found
}

fn strings_in_action(text: &[u8], action: Range<usize>) -> Vec<Range<usize>> {
    const TAKE_NAMES: &[&str] = &["include", "template", "define", "required", "fail"];
    let quotes: Vec<_> = action.clone().filter(|&at| b"\"`".contains(&text[at]) && text[at - 1] != b'\\').collect();
    let strings = quotes.chunks(2).map(|pair| pair[0] + 1..pair.get(1).copied().unwrap_or(action.end));
    strings
        .filter(|string| !TAKE_NAMES.iter().any(|name| text[..string.start - 1].trim_ascii_end().ends_with_str(name)))
        .collect()
}

/// `text[range]` with each hidden part replaced. `hidden` is in order of its starts.
pub(crate) fn masked(text: &[u8], range: Range<usize>, hidden: &[Range<usize>]) -> String {
    let (mut shown, mut at) = (String::new(), range.start);
    // No part reaches past the end of its line.
    let line_start = lines::around(text, range.start).start;
    let nearby = hidden[hidden.partition_point(|part| part.start < line_start)..].iter();
    for part in nearby.take_while(|part| part.start < range.end).filter(|part| part.end > range.start) {
        if part.start > at || shown.is_empty() {
            shown += &text[at..part.start.max(at)].to_str_lossy();
            shown += MASK;
        }
        at = at.max(part.end.min(range.end));
    }
    shown + &text[at..range.end].to_str_lossy()
}

/// `message` without all that it quotes, if that shares a word with one of `secrets`.
pub(crate) fn without_quoted<'s>(message: &str, secrets: impl IntoIterator<Item = &'s [u8]>) -> Option<String> {
    fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
    }
    let (plain, quoted) = message.split_at(message.find(['\'', '"', '`', '{'])?);
    let quoted: foldhash::HashSet<_> = words(quoted.as_bytes()).collect();
    secrets.into_iter().flat_map(words).any(|word| quoted.contains(word)).then(|| format!("{plain}{MASK}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, find: fn(&[u8]) -> Vec<Range<usize>>) -> String {
        masked(text.as_bytes(), 0..text.len(), &find(text.as_bytes()))
    }

    #[test]
    fn the_data_of_a_secret_is_hidden_even_when_badly_indented() {
        let text =
            "data:\n  user: YQ==\n  file: |\n    a: b\nstray: c\ntype: Opaque\nkind: Secret\n---\ndata:\n  user: x\n";
        let want =
            "data:\n  user: *****\n  file: |\n    *****\n*****\ntype: Opaque\nkind: Secret\n---\ndata:\n  user: x\n";
        assert_eq!(shown(text, find), want);
    }

    #[test]
    fn values_under_secret_keys_are_hidden() {
        for (text, want) in [
            ("adminPassword: a b\nport: 1", "adminPassword: *****\nport: 1"),
            ("apiKeys:\n- a\n- b\nport: 1", "apiKeys:\n- *****\n- *****\nport: 1"),
            (
                "- name: DB_TOKEN\n  value: a\n- name: B\n  value: b",
                "- name: DB_TOKEN\n  value: *****\n- name: B\n  value: b",
            ),
            ("url: pg://me:a@db/x", "url: pg://me:*****@db/x"),
            ("args: [--password=a]", "args: [--password=*****"),
            ("auth: {\"token\": \"a\"}", "auth: {\"token\": *****"),
            ("mountToken: false", "mountToken: false"),
        ] {
            assert_eq!(shown(text, find), want);
        }
    }

    #[test]
    fn a_template_keeps_its_actions() {
        let text = r#"password: x{{ include "name" . | default "hunter2" }}"#;
        assert_eq!(shown(text, find_in_template), r#"password: *****{{ include "name" . | default "*****" }}"#);
    }
}
