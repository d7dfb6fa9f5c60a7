//! Writes scalars in each style.

use std::borrow::Cow;
use std::fmt::Write;

use super::survey::{Survey, is_printable};
use super::{Emitter, Line, Slot};
use crate::Style;
use crate::chars::{break_len, count_chars, is_blank, line_end};

impl Emitter {
    #[inline]
    pub(super) fn surveyed_scalar(&mut self, text: &[u8], style: Style, survey: Survey) -> usize {
        if style == Style::Plain && survey.is_word(text) { self.word(text) } else { self.text(text, style, survey) }
    }

    fn text(&mut self, text: &[u8], wanted: Style, survey: Survey) -> usize {
        self.start_node((!survey.is_multiline(text)).then_some(text.len()));
        let key = self.parent.next == Slot::Value;
        let style = survey.choose(text, wanted, self.layout.dialect, self.parent.flow, key);
        if style == Style::Plain && text.is_empty() {
            self.line = Line::Text;
            return self.out.len();
        }
        self.separate();
        let start = self.out.len();
        let width = if key { usize::MAX } else { self.layout.width };
        match style {
            Style::Literal | Style::Folded => self.block_scalar(text, style, survey),
            Style::SingleQuoted => self.single_quoted(text, width),
            Style::DoubleQuoted => {
                self.attach(b'"');
                self.fold(&escaped(text), width, true);
                self.attach(b'"');
            }
            _ => self.fold(text, width, false),
        }
        start
    }

    fn single_quoted(&mut self, text: &[u8], width: usize) {
        let mut text = Cow::Borrowed(text);
        if text.contains(&b'\'') {
            text = text.split(|&byte| byte == b'\'').collect::<Vec<_>>().join(&b"''"[..]).into();
        }
        self.attach(b'\'');
        for (number, (line, line_break)) in lines(&text, false).enumerate() {
            if number > 0 && !line.is_empty() {
                self.indent_to(self.inner_indent());
            }
            self.fold(line, width, false);
            if line_break == b"\n" && (number == 0 || !line.is_empty()) {
                // One break alone would read back as a space.
                self.line_break(b"\n");
            }
            if !line_break.is_empty() {
                self.line_break(line_break);
            }
        }
        if self.line == Line::Indented && self.layout.dialect == super::Dialect::LibYaml {
            self.indent_to(self.inner_indent());
        }
        self.attach(b'\'');
    }

    fn block_scalar(&mut self, text: &[u8], style: Style, survey: Survey) {
        self.out.push(if style == Style::Literal { b'|' } else { b'>' });
        if text.starts_with(b" ") || break_len(text, 0) > 0 {
            self.out.push(b'0' + self.layout.indent as u8);
        }
        match without_last_break(text) {
            None => self.out.push(b'-'),
            Some(rest) if rest.is_empty() || without_last_break(rest).is_some() => {
                self.out.push(b'+');
                self.open_ended = true;
            }
            Some(_) => {}
        }
        self.line_break(b"\n");
        let starts_with_word = |line: &[u8]| line.first().is_some_and(|&first| !is_blank(first));
        let all = lines(text, survey.is_ordinary());
        let mut lines = all.clone();
        while let Some((line, line_break)) = lines.next() {
            if !line.is_empty() {
                self.indent_to(self.inner_indent());
                self.line = Line::Text;
            }
            if style == Style::Folded && starts_with_word(line) {
                self.fold(line, self.layout.width, false);
                // go-yaml means to look at the next line of text, but looks at the first.
                let mut ahead =
                    if self.layout.dialect == super::Dialect::LibYaml { lines.clone() } else { all.clone() };
                let next = ahead.find(|(line, _)| !line.is_empty());
                if line_break == b"\n" && next.is_some_and(|(line, _)| starts_with_word(line)) {
                    self.line_break(b"\n");
                }
            } else {
                self.out.extend_from_slice(line);
            }
            if !line_break.is_empty() {
                self.line_break(line_break);
            }
        }
    }

    /// Writes one line of text, turning the first inner space past `width` into a break, again and again.
    /// A run of spaces can be broken only where a backslash can protect the rest.
    fn fold(&mut self, text: &[u8], width: usize, has_escapes: bool) {
        let mut written = 0;
        if self.column() + text.len() > width {
            for space in memchr::memchr_iter(b' ', text).filter(|&space| space > 0 && space + 1 < text.len()) {
                let in_run = text[space + 1] == b' ';
                if text[space - 1] == b' ' || in_run && !has_escapes || self.column() + (space - written) <= width {
                    continue;
                }
                self.characters(&text[written..space]);
                written = space;
                if self.column() > width {
                    self.indent_to(self.inner_indent());
                    self.out.extend_from_slice(if in_run { b"\\" } else { b"" });
                    written += 1;
                }
            }
        }
        self.characters(&text[written..]);
    }

    fn characters(&mut self, text: &[u8]) {
        self.out.extend_from_slice(text);
        if !text.is_ascii() {
            self.line_start += text.len() - count_chars(text);
        }
        if !text.is_empty() {
            self.line = Line::Text;
        }
    }
}

/// Each line with its break. `newlines_only` promises that there is no other kind.
fn lines(mut text: &[u8], newlines_only: bool) -> impl Iterator<Item = (&[u8], &[u8])> + Clone {
    std::iter::from_fn(move || {
        text.first()?;
        let line = text.split_off(..line_end(text, 0, newlines_only))?;
        Some((line, text.split_off(..break_len(text, 0))?))
    })
}

fn without_last_break(text: &[u8]) -> Option<&[u8]> {
    ["\n", "\u{2028}", "\u{2029}"].iter().find_map(|line_break| text.strip_suffix(line_break.as_bytes()))
}

/// The inside of a double-quoted scalar.
fn escaped(text: &[u8]) -> Cow<'_, [u8]> {
    if text.iter().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\')) {
        return text.into();
    }
    let text = String::from_utf8_lossy(text);
    // go-yaml means to test each character for being a byte order mark, but tests the first every time.
    let escapes_all = text.starts_with('\u{FEFF}');
    let mut out = String::with_capacity(text.len() + text.len() / 8);
    for c in text.chars() {
        let letter = match c {
            '"' | '\\' => c,
            '\0' => '0',
            '\x07'..='\r' => char::from(b"abtnvfr"[c as usize - 7]),
            '\x1B' => 'e',
            '\u{85}' => 'N',
            '\u{2028}' => 'L',
            '\u{2029}' => 'P',
            _ if is_printable(c) && !escapes_all => {
                out.push(c);
                continue;
            }
            '\u{A0}' => '_',
            _ => {
                let _ = match c as u32 {
                    code @ ..=0xFF => write!(out, "\\x{code:02X}"),
                    code @ ..=0xFFFF => write!(out, "\\u{code:04X}"),
                    code => write!(out, "\\U{code:08X}"),
                };
                continue;
            }
        };
        out.extend(['\\', letter]);
    }
    out.into_bytes().into()
}
