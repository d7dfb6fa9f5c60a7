//! Source excerpts with labels, as a compiler prints them.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;
use whelm_support::lines;

use crate::secrets;

/// The most bytes of a line that are shown before a mark, in it, and after it.
const LONGEST_PART: usize = 120;

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Location {
    /// The path, as the user would give it.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

impl Location {
    pub(crate) fn new(file: &str, text: &[u8], offset: usize) -> Self {
        Self::on_line(lines::number(text, offset), file, text, offset)
    }

    fn on_line(line: usize, file: &str, text: &[u8], offset: usize) -> Self {
        let before = &text[lines::around(text, offset).start..offset.min(text.len())];
        Self { file: file.into(), line, column: 1 + whelm_engine::utf8::chars(before).count() }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// A marked line of a file, after some lines of context. What may be secret is already hidden.
#[derive(Clone, Debug)]
pub struct Excerpt {
    /// Where the mark begins.
    pub location: Location,
    first_line: usize,
    text: String,
    mark: Range<usize>,
    label: String,
}

impl Excerpt {
    /// Marks `range`, as far as its first line goes, below up to `context` other lines.
    pub(crate) fn new(file: &str, text: &[u8], range: Range<usize>, hidden: &[Range<usize>], context: usize) -> Self {
        Self::on_line(lines::number(text, range.start), file, text, range, hidden, context)
    }

    /// As [`Excerpt::new`], for one who knows the line's number.
    pub(crate) fn on_line(
        number: usize,
        file: &str,
        text: &[u8],
        range: Range<usize>,
        hidden: &[Range<usize>],
        context: usize,
    ) -> Self {
        let start = range.start.min(text.len());
        let (location, line) = (Location::on_line(number, file, text, start), lines::around(text, start));
        let end = range.end.clamp(start, line.end).min(start + LONGEST_PART);
        let shown =
            |part: Range<usize>| secrets::masked(text, part.start..part.end.min(part.start + LONGEST_PART), hidden);

        let earlier = |line: &Range<usize>| Some(lines::around(text, line.start.checked_sub(1)?));
        let above: Vec<_> = std::iter::successors(earlier(&line), earlier).take(context).collect();
        let mut shown_text: String = above.iter().rev().map(|line| shown(line.clone()) + "\n").collect();
        // Padding keeps the column true where the line is cut or masked.
        let before = shown(line.start.max(start.saturating_sub(LONGEST_PART))..start);
        shown_text += &format!("{before:>0$.0$}", (location.column - 1).min(u16::MAX.into()));
        let mark_start = shown_text.len();
        shown_text += &shown(start..end);
        let mark = mark_start..shown_text.len();
        shown_text += shown(end..line.end).trim_end();
        Self { first_line: location.line - above.len(), location, text: shown_text, mark, label: String::new() }
    }

    pub(crate) fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }
}

/// What there is to say about an error or a finding, beyond its first line.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// What to print in place of the error's own first line, if that quotes what may be a secret.
    pub headline: Option<String>,
    /// The place to look at first comes first.
    pub excerpts: Vec<Excerpt>,
    /// Facts, such as the chain of calls.
    pub notes: Vec<String>,
    /// Likely fixes.
    pub help: Vec<String>,
}

impl Report {
    /// The text, without a final line break. It is empty if there is nothing to say.
    pub fn render(&self, in_colour: bool) -> String {
        let snippets = self.excerpts.iter().map(|excerpt| {
            let label = Some(excerpt.label.as_str()).filter(|label| !label.is_empty());
            let mark = AnnotationKind::Primary.span(excerpt.mark.clone()).label(label);
            Snippet::source(&excerpt.text)
                .path(&excerpt.location.file)
                .line_start(excerpt.first_line)
                .fold(false)
                .annotation(mark)
        });
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note));
        let help = self.help.iter().map(|help| Level::HELP.message(help));
        let group = Group::with_level(Level::ERROR).elements(snippets).elements(notes.chain(help));
        match (group.is_empty(), in_colour) {
            (true, _) => String::new(),
            (_, true) => Renderer::styled().render(&[group]),
            (_, false) => Renderer::plain().render(&[group]),
        }
    }
}
