use serde_json::json;
use whelm_yaml::{Document, Lines, Node};

use crate::read;

fn written<'a>(node: Node<'a>) -> &'a str {
    str::from_utf8(&node.source()[node.span()]).unwrap()
}

#[test]
fn spans_cover_what_is_written() {
    let source = b"a: &x !!str 'one' # c\nb: [1, {c: d}]\nc: |\n  text\n\nd:\n- *x\ne:  # none\n";
    let document = Document::first(source).unwrap();
    let values: Vec<_> = document.root(source).unwrap().entries().map(|(_, value)| value).collect();
    let texts: Vec<_> = values.iter().copied().map(written).collect();
    assert_eq!(texts, ["'one'", "[1, {c: d}]", "|\n  text\n\n", "- *x", ""]);
    assert_eq!((values[0].anchor(), values[0].tag()), (Some("x"), Some("!!str")));
    assert_eq!(values[3].children().next().unwrap().target().id(), values[0].id());
    assert_eq!(values[4].position(), (8, 3));
    assert_eq!(Lines::of(source).line_at(values[4].span().start), 8);
}

#[test]
fn lookups_agree_with_decoding_about_merges() {
    let source = b"a: &a {k: 1, l: 1}\nb: &b {k: 2, m: 2}\nc: {k: 0, m: 0, <<: [*a, *b], l: 3}\n";
    let document = Document::first(source).unwrap();
    let merged = document.root(source).unwrap().get("c").unwrap();
    assert_eq!(["k", "l", "m"].map(|key| written(merged.get(key).unwrap())), ["1", "3", "2"]);
    assert_eq!(read(source).unwrap()["c"], json!({"k": 1, "l": 3, "m": 2}));
}

#[test]
fn only_all_reads_past_the_first_document() {
    let source = b"a: 1\n---\n---\nb: [\n";
    assert_eq!(read(source), Ok(json!({"a": 1})));
    assert_eq!(Document::all(source).unwrap_err().line(), 5);
    let valid = &source[..source.len() - 2];
    assert_eq!(Document::all(valid).unwrap().roots(valid).map(written).collect::<Vec<_>>(), ["a: 1", "", "b:"]);
}

#[test]
fn utf16_is_read() {
    let source: Vec<u8> = "\u{FEFF}a: é😀\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(&source), Ok(json!({"a": "é😀"})));
}
