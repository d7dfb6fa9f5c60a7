//! Names the real cause when a file was saved or pasted in a way that Helm refuses.

use bstr::ByteSlice;

const UTF_16: &str = "the file is UTF-16; save it as UTF-8";

/// What to change in YAML `text` that was refused at the byte `offset`, if an editor is to blame.
pub fn yaml_hint(text: &[u8], offset: usize) -> Option<&'static str> {
    let line = line_at(text, offset);
    let before = text.get(..offset).unwrap_or(text).rsplit_str("\n").skip(1);
    let previous_line =
        before.map(<[u8]>::trim_ascii).find(|line| !matches!(line, [] | [b'#', ..])).unwrap_or_default();
    let indentation = &line[..line.len() - line.trim_start_with(char::is_whitespace).len()];
    if is_utf_16(text) {
        Some(UTF_16)
    } else if text.lines().any(|line| line.starts_with(b"<<<<<<< ")) {
        Some("the file has merge conflict markers; resolve the conflict")
    } else if line.starts_with(b"```") {
        Some("the line is a Markdown code fence; delete it and its twin")
    } else if !line.is_utf8() {
        Some("the line is not UTF-8; save the file as UTF-8")
    } else if line.contains(&0x1a) {
        Some("the line has a Ctrl-Z character; delete it")
    } else if indentation.contains(&b'\t') {
        Some("the line is indented with a tab; use spaces")
    } else if ends_key_badly(previous_line) {
        // Such a line is read as text, which fails only on the next.
        Some("the line before has a no-break space or a wide colon after its key; type a colon and a space")
    } else {
        pasted_hint(line)
    }
}

/// The same for a template that does not parse.
pub(crate) fn template_hint(text: &[u8], offset: usize) -> Option<&'static str> {
    if is_utf_16(text) { Some(UTF_16) } else { pasted_hint(line_at(text, offset)) }
}

/// The same for JSON that was refused on a line, counted from 1.
pub(crate) fn json_hint(text: &[u8], line: usize) -> Option<&'static str> {
    if is_utf_16(text) { Some(UTF_16) } else { pasted_hint(text.lines().nth(line.checked_sub(1)?)?) }
}

/// What word processors and web pages put into text.
fn pasted_hint(line: &[u8]) -> Option<&'static str> {
    line.chars().find_map(|character| match character {
        '“' | '”' | '‘' | '’' => Some("the line has typographic quotes; use \" or '"),
        '\u{a0}' => Some("the line has a no-break space; use a plain space"),
        '\u{200b}' | '\u{feff}' => Some("the line has an invisible zero-width character; delete it"),
        _ => None,
    })
}

fn ends_key_badly(line: &[u8]) -> bool {
    let key = line.split_str(": ").next().unwrap_or_default();
    key.contains_str(":\u{a0}") || key.contains_str("：")
}

fn is_utf_16(text: &[u8]) -> bool {
    matches!(text, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] | [1..=255, 0, 1..=255, 0, ..])
}

fn line_at(text: &[u8], offset: usize) -> &[u8] {
    let start = text.get(..offset).unwrap_or(text).rfind_byte(b'\n').map_or(0, |newline| newline + 1);
    text[start..].lines().next().unwrap_or_default()
}
