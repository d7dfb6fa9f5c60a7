//! Finds each chart's part of an index by indentation alone, so that a look-up parses kilobytes and not megabytes.

use std::collections::HashMap;
use std::ops::Range;

/// The layout of an index in block style, as every generator writes it.
pub struct Outline {
    /// The index without the content of `entries`.
    pub header: Vec<u8>,
    /// The lines of each chart, from its name on.
    pub charts: HashMap<String, Range<usize>>,
}

impl Outline {
    /// `None` if anything is laid out in another way. Only the parser can then tell what the text means.
    pub fn of(text: &[u8]) -> Option<Self> {
        let mut lines = lines(text).filter(|line| !matches!(line.content.first(), None | Some(b'#' | b'\r')));
        let start = lines.find(|line| line.indent == 0 && line.content.trim_ascii_end() == b"entries:")?.end;
        let mut names: Vec<(&str, usize)> = Vec::new();
        let mut name_indent = None;
        let mut end = text.len();
        for line in lines {
            if line.indent == 0 {
                end = line.start;
                break;
            }
            let name_indent = *name_indent.get_or_insert(line.indent);
            let is_item = || matches!(line.content, [b'-'] | [b'-', b' ' | b'\r', ..]) && !names.is_empty();
            if line.indent < name_indent {
                return None;
            } else if line.indent == name_indent && !is_item() {
                names.push((chart_name(line.content)?, line.start));
            }
        }
        let ends = names.iter().skip(1).map(|&(_, start)| start).chain([end]);
        let charts = names.iter().zip(ends).map(|(&(name, start), end)| (name.to_owned(), start..end)).collect();
        Some(Self { header: [&text[..start], &text[end..]].concat(), charts })
    }
}

struct Line<'a> {
    start: usize,
    /// Where the next line starts.
    end: usize,
    indent: usize,
    content: &'a [u8],
}

fn lines(text: &[u8]) -> impl Iterator<Item = Line<'_>> {
    let mut next = 0;
    memchr::memchr_iter(b'\n', text).chain([text.len()]).map(move |newline| {
        let (start, line) = (next, &text[next..newline]);
        next = text.len().min(newline + 1);
        let indent = line.iter().take_while(|&&byte| byte == b' ').count();
        Line { start, end: next, indent, content: &line[indent..] }
    })
}

/// The key in `name:`, `"name":` or `name: []`, if it has only characters that mean nothing to YAML.
fn chart_name(line: &[u8]) -> Option<&str> {
    let (key, rest) = str::from_utf8(line).ok()?.split_once(':')?;
    let name = ['"', '\''].iter().find_map(|&quote| key.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(key);
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
    (is_plain && matches!(rest.trim_ascii_end(), "" | " []" | " null")).then_some(name)
}
