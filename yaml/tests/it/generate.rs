//! Seeded inputs that crowd YAML's rules into a few bytes.

use fastrand::Rng;
use serde_json::Value;

#[rustfmt::skip]
const SYNTAX: &[&str] = &[
    "a", "b", "x y", ": ", ": ", ":", ":\n", "\n", "\n", "\n  ", "\n  ", "\n ", "\n    ", "\n\n", "- ", "- ", "-", " ",
    "  ", "? ", "?", "[", "]", "{", "}", "{}", "[]", ", ", ",", "\"", "'", "\"q\"", "'s'", "''", "\\", "\\n", "\\x41",
    "#", " #c", "|", ">", "|-\n", ">+\n", "|2\n", "|\n  ", ">\n ", "&a ", "*a", "&b ", "*b ", "!", "!!str ", "!!int ",
    "!!float ", "!!binary ", "!t ", "!e!x ", "!<a> ", "<<: ", "---", "--- ", "\n---\n", "\n...\n", "%YAML 1.1\n",
    "%TAG !e! p\n", "%", "%41", "@", "\t", "\r\n", "\r", "\u{85}", "\u{2028}", "é", "\u{FEFF}", "\0", "1", "0", "0x1f",
    "1.5", "1e3", "_", "+", ".", ".inf", "~", "null", "y", "2001-01-02",
];

const DOCUMENTS: &[&str] = &[
    "a: 1\nb:\n  c: x y\n  d:\n  - 1\n  - e: f\n    g: \"h i\"\n",
    "a: &a\n  k: v\nb:\n  <<: *a\n  z: [1, {a: b}, \"c\"]\n",
    "a: |\n  one\n   two\n\n  three\nb: >-\n  x\n  y\n\n   z\n  w\nc: d\n  e\n\n  f\n",
    "- \"a\n  b\\\n  c\"\n- 'x\n\n  y'\n- ? k\n  : v\n- - 1\n  - 2\n",
    "{\"a\": [1,2,{\"b\":null}],\n \"c\": {}}\n",
];

#[rustfmt::skip]
const TEXT: &[&str] = &[
    "a", "B", "word", "some more words ", "a line of text that takes up half the width ", " ", " ", "  ", "\n", "\n",
    "\n\n", ":", ": ", "#", " #", "-", "- ", "---", "...", "?", ",", "[", "}", "'", "\"", "\\", "*", "!", "%", "|", "\t",
    "\r", "é", "漢字", "😀", "\u{A0}", "\u{2028}", "\u{FEFF}", "\x1B", "1", "0", "30", ".", "e3", "0x", "_", "no", "~",
    "2001-01-02", " 1:2:3", "T01:02:03Z",
];

fn pieces(rng: &mut Rng, from: &[&str], count: usize) -> String {
    (0..count).map(|_| from[rng.usize(..from.len())]).collect()
}

/// Text that is YAML or nearly so.
pub fn source(rng: &mut Rng) -> Vec<u8> {
    let count = rng.usize(1..10);
    if rng.u8(..3) == 0 {
        return pieces(rng, SYNTAX, count).into();
    }
    let mut source = Vec::from(DOCUMENTS[rng.usize(..DOCUMENTS.len())]);
    for _ in 0..=count / 4 {
        let start = rng.usize(..=source.len());
        let end = source.len().min(start + rng.usize(..3));
        source.splice(start..end, pieces(rng, SYNTAX, 1).bytes());
    }
    source
}

fn text(rng: &mut Rng) -> String {
    let count = if rng.u8(..4) == 0 { rng.usize(..24) } else { rng.usize(..4) };
    // Without the rarer characters, long texts get the styles that fold.
    let kinds = rng.usize(6..=TEXT.len());
    pieces(rng, &TEXT[..if count < 4 { TEXT.len() } else { kinds }], count)
}

/// A map of awkward strings. No map has more than two keys, since go-yaml's order of three can be a matter of chance.
pub fn map(rng: &mut Rng, depth: usize) -> Value {
    (0..rng.usize(..3)).map(|_| (text(rng), value(rng, depth))).collect()
}

fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.u8(if depth == 0 { 3 } else { 0 }..10) {
        0 | 1 => map(rng, depth - 1),
        2 => (0..rng.usize(..4)).map(|_| value(rng, depth - 1)).collect(),
        3 => [Value::Null, rng.bool().into(), rng.i16(..).into()][rng.usize(..3)].clone(),
        _ => text(rng).into(),
    }
}
