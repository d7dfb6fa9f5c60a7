//! Finds the slip behind invalid YAML by trying small repairs on the output.
//!
//! A parser notices bad indentation only at some later line, which another template often wrote. But each
//! suspect before it is cheap to try: change all that the suspect wrote, and see whether the YAML parses.

use std::ops::Range;

use bstr::ByteSlice;
use foldhash::HashSet;
use whelm_engine::Activity;
use whelm_engine::trace::Segment;
use whelm_helm::RenderedFile;
use whelm_support::lines;

use crate::Traced;

/// How many lines before the fault are suspects.
const MOST_LINES: usize = 300;
/// How many bytes may be parsed in all, so that an error in a huge file still comes quickly.
const BUDGET: usize = 200 << 20;
/// The shifts to try, likeliest first. A negative one removes spaces.
const SHIFTS: [isize; 8] = [-2, 2, -1, 1, -4, 4, -3, 3];

pub(super) struct Repair {
    pub culprit: Segment,
    pub label: String,
    pub help: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slip {
    /// `indent` where the line has already begun, so that `nindent` was meant.
    NoLineBreak,
    /// A template line with this many spaces too few.
    Text(isize),
    /// The count of `indent` or `nindent`, this much too small.
    Count(isize),
}

/// Replaces a range of the output.
type Edit = (Range<usize>, Vec<u8>);

struct Search<'a, 'c> {
    traced: &'a Traced<'c>,
    file: &'a RenderedFile,
    /// For each line with text, the segments of its indentation and of its first character.
    leads: Vec<Vec<Segment>>,
}

pub(super) fn find(traced: &Traced, file: &RenderedFile, offset: usize) -> Option<Repair> {
    let text = &file.text;
    let lead = |line: Range<usize>| {
        let content = lines::trimmed(text, line.clone());
        (!content.is_empty()).then(|| traced.segments_in(&file.name, line.start..content.start + 1).collect())
    };
    let search = Search { traced, file, leads: lines::all(text).filter_map(lead).collect() };
    let end = lines::around(text, offset).end;
    let start = text[..offset].rfind("\n---").max(text[..offset].rfind_iter("\n").nth(MOST_LINES)).unwrap_or(0);

    let mut tried = HashSet::default();
    let suspects = search.suspects(start..end).into_iter();
    let suspects = suspects.filter(|(segment, slip)| tried.insert((segment.place, segment.copied_from, *slip)));
    let working = suspects.take(1 + BUDGET / text.len()).filter_map(|(segment, slip)| {
        let repaired = apply(text, search.edits(&segment, slip)?);
        let rank = (slip != Slip::NoLineBreak, irregularity(&repaired), !matches!(slip, Slip::Text(-2)));
        traced.rendered.accepts(&repaired).then_some((rank, segment, slip))
    });
    let (_, culprit, slip) = working.min_by_key(|(rank, ..)| *rank)?;
    Some(describe(culprit, slip))
}

impl Search<'_, '_> {
    /// Whether `indent` or `nindent` wrote this, and which.
    fn indenter(&self, segment: &Segment) -> Option<&'static str> {
        match self.traced.trace().place(segment.place).frame.activity {
            Activity::Calling(name @ ("indent" | "nindent")) => Some(name),
            _ => None,
        }
    }

    fn depth(&self, segment: &Segment) -> usize {
        self.traced.trace().callers(segment.place).count()
    }

    /// The indentation that calls further out gave the line of `segment`.
    fn outer_indentation(&self, segment: &Segment) -> usize {
        let line = lines::around(&self.file.text, segment.start);
        let end = segment.start.min(line.start + lines::indentation(&self.file.text[line.clone()]));
        let lead = self.traced.segments_in(&self.file.name, line.start..end);
        let outer = lead.filter(|part| self.indenter(part).is_some() && self.depth(part) < self.depth(segment));
        outer.map(|part| part.end - part.start).sum()
    }

    /// Whether this is the first padding of an `indent`, in a line that had already begun.
    fn lacks_line_break(&self, segment: &Segment) -> bool {
        let line_start = lines::around(&self.file.text, segment.start).start;
        self.indenter(segment) == Some("indent") && segment.start > line_start + self.outer_indentation(segment)
    }

    /// Nearest to the fault first.
    fn suspects(&self, range: Range<usize>) -> Vec<(Segment, Slip)> {
        let joined = self.traced.segments_in(&self.file.name, range.clone()).filter(|part| self.lacks_line_break(part));
        let mut suspects: Vec<_> = joined.map(|segment| (segment, Slip::NoLineBreak)).collect();
        suspects.reverse();
        for shift in SHIFTS {
            let parts = self.leads.iter().rev().flat_map(|lead| lead.iter().rev());
            suspects.extend(parts.filter(|part| range.contains(&part.start)).filter_map(
                |&part| match part.copied_from {
                    Some(_) => Some((part, Slip::Text(shift))),
                    None => self.indenter(&part).map(|_| (part, Slip::Count(shift))),
                },
            ));
        }
        suspects
    }

    /// Undoes a slip everywhere that the same place wrote.
    fn edits(&self, suspect: &Segment, slip: Slip) -> Option<Vec<Edit>> {
        let frame = |segment: &Segment| &self.traced.trace().place(segment.place).frame;
        let is_same = |other: &&Segment| {
            let (a, b) = (frame(suspect), frame(other));
            other.copied_from == suspect.copied_from && a.span == b.span && a.source.name == b.source.name
        };
        let (Slip::Text(shift) | Slip::Count(shift)) = slip else {
            let joined =
                self.traced.segments(&self.file.name).iter().filter(is_same).filter(|part| self.lacks_line_break(part));
            let line_break = |part| [&b"\n"[..], &b" ".repeat(self.outer_indentation(part))].concat();
            return Some(joined.map(|part| (part.start..part.start, line_break(part))).collect());
        };
        let shifted = |part: &Segment| match usize::try_from(shift) {
            Ok(more) => Some((part.start..part.start, b" ".repeat(more))),
            Err(_) => {
                let spaces = lines::indentation(&self.file.text[part.start..part.end]);
                (spaces >= shift.unsigned_abs()).then(|| (part.start..part.start + shift.unsigned_abs(), Vec::new()))
            }
        };
        self.leads.iter().filter_map(|lead| lead.iter().find(is_same)).map(shifted).collect()
    }
}

fn apply(text: &[u8], edits: Vec<Edit>) -> Vec<u8> {
    let (mut edited, mut at) = (Vec::with_capacity(text.len()), 0);
    for (range, replacement) in edits {
        edited.extend_from_slice(&text[at..range.start]);
        edited.extend(replacement);
        at = range.end;
    }
    edited.extend_from_slice(&text[at..]);
    edited
}

/// How far a text strays from the usual two spaces a level.
fn irregularity(text: &[u8]) -> usize {
    let contents = text.lines().filter(|line| !matches!(line.trim_ascii(), [] | [b'#', ..]));
    let depths: Vec<_> = contents.map(lines::indentation).collect();
    depths.windows(2).filter(|pair| pair[1] > pair[0] + 2 || pair[1] % 2 == 1).count()
}

fn describe(culprit: Segment, slip: Slip) -> Repair {
    let spaces = |shift: isize| format!("{} space{}", shift.abs(), if shift.abs() == 1 { "" } else { "s" });
    let (label, help) = match slip {
        Slip::NoLineBreak => (
            "`indent` does not start a new line".into(),
            "the YAML is valid with `nindent` in place of `indent`".into(),
        ),
        Slip::Text(shift @ ..0) => (
            format!("indented {} too far", spaces(shift)),
            format!("the YAML is valid with {} fewer here", spaces(shift)),
        ),
        Slip::Text(shift) => (
            format!("indented {} too little", spaces(shift)),
            format!("the YAML is valid with {} more here", spaces(shift)),
        ),
        Slip::Count(shift) => (
            format!("indents {} too {}", spaces(shift), if shift < 0 { "far" } else { "little" }),
            format!("the YAML is valid with the count changed by {shift:+}"),
        ),
    };
    Repair { culprit, label, help: Some(help) }
}
