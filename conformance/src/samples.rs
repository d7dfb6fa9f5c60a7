//! Tells whether an output is one that Helm could have printed, given several that it did.
//!
//! Random secrets, certificates, the clock and Go's map order change some lines from run to run. Those lines, and no
//! others, are set aside: each must keep its key and its rough length, unless Helm itself printed it.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;
use std::ops::Range;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use similar::{Algorithm, DiffOp, DiffTag};

/// A block of this many changing lines may be a certificate or a key, which can gain or lose a line.
const ELASTIC_LINES: usize = 10;
const HUNKS_SHOWN: usize = 3;
const LINES_SHOWN: usize = 4;
const BYTES_SHOWN: usize = 160;

/// Helm's outputs for one command line.
pub struct Samples {
    first: Vec<u8>,
    /// Whether each line of `first` was otherwise in another run.
    varies: Vec<bool>,
    /// What stood in place of those lines, in any run.
    variants: HashSet<Vec<u8>>,
}

impl Samples {
    /// Starts from one output.
    pub fn new(first: Vec<u8>) -> Self {
        Self { varies: vec![false; lines(&first).len()], first, variants: HashSet::new() }
    }

    /// Learns from another run.
    pub fn add(&mut self, output: &[u8]) {
        let (first, other) = (lines(&self.first), lines(output));
        for (old, new) in changes(&first, &other) {
            self.varies[old.clone()].fill(true);
            self.variants.extend(first[old].iter().chain(&other[new]).map(|line| line.to_vec()));
        }
    }

    /// How many lines are set aside.
    pub fn varying_lines(&self) -> usize {
        self.varies.iter().filter(|varies| **varies).count()
    }

    /// Whether Helm could have printed `output`.
    pub fn admit(&self, output: &[u8]) -> bool {
        let (helm, ours) = (lines(&self.first), lines(output));
        // Where in `ours` the blocks compared so far can end.
        let (mut ends, mut next) = (BTreeSet::from([0]), 0);
        for block in self.varies.chunk_by(|a, b| a == b) {
            let (varies, expected) = (block[0], &helm[next..next + block.len()]);
            next += block.len();
            let slack = if varies { block.len() / ELASTIC_LINES } else { 0 };
            let spans =
                ends.iter().flat_map(|&start| (0..=2 * slack).map(move |n| start..start + block.len() - slack + n));
            let fits = |found: &[&[u8]]| found == expected || varies && self.stands_in(expected, found);
            ends = spans.filter(|span| ours.get(span.clone()).is_some_and(fits)).map(|span| span.end).collect();
        }
        ends.contains(&ours.len())
    }

    /// The first few differences that are not set aside.
    pub fn diff(&self, output: &[u8]) -> String {
        let (helm, ours) = (lines(&self.first), lines(output));
        let mut hunks = changes(&helm, &ours);
        hunks.retain(|(old, new)| {
            let all_vary = !old.is_empty() && self.varies[old.clone()].iter().all(|varies| *varies);
            !(all_vary && self.stands_in(&helm[old.clone()], &ours[new.clone()]))
        });
        show(&helm, &ours, &if hunks.is_empty() { changes(&helm, &ours) } else { hunks })
    }

    fn stands_in(&self, expected: &[&[u8]], found: &[&[u8]]) -> bool {
        let is_seen = |line: &[u8]| self.variants.contains(line);
        let size = |block: &[&[u8]]| block.iter().map(|line| line.len()).sum::<usize>();
        let keeps_keys = expected.len() != found.len()
            || expected.iter().zip(found).all(|(helm, ours)| is_seen(ours) || ours.starts_with(key(helm)));
        let keeps_size = size(expected).abs_diff(size(found)) <= 4 + size(expected) / 10;
        !found.is_empty() && (found.iter().all(|line| is_seen(line)) || keeps_keys && keeps_size)
    }
}

/// A line's indentation, and its `key: ` if it has one.
fn key(line: &[u8]) -> &[u8] {
    let indent = line.iter().take_while(|byte| **byte == b' ').count();
    let name = line[indent..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_./-".contains(byte)).count();
    &line[..if line[indent + name..].starts_with(b": ") { indent + name + 2 } else { indent }]
}

/// The first few differences between two outputs.
pub fn short_diff(expected: &[u8], found: &[u8]) -> String {
    Samples::new(expected.into()).diff(found)
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.lines_with_terminator().collect()
}

/// The ranges of lines that differ, in `old` and in `new`.
fn changes(old: &[&[u8]], new: &[&[u8]]) -> Vec<(Range<usize>, Range<usize>)> {
    // Past the deadline the diff is coarser, which keeps two unrelated outputs from taking quadratic time.
    let deadline = Instant::now() + Duration::from_secs(5);
    let edits = similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline));
    let edits = edits.iter().map(DiffOp::as_tag_tuple).filter(|(tag, ..)| *tag != DiffTag::Equal);
    let edits: Vec<_> = edits.map(|(_, old, new)| (old, new)).collect();
    if old.len() != new.len() || edits.iter().all(|(old, new)| old.len() == new.len()) {
        return edits;
    }
    // Lines have moved, as the keys of a Go map do. Each place that they passed through has changed.
    (0..old.len()).filter(|&at| old[at] != new[at]).map(|at| (at..at + 1, at..at + 1)).collect()
}

fn show(helm: &[&[u8]], ours: &[&[u8]], hunks: &[(Range<usize>, Range<usize>)]) -> String {
    let mut text = String::new();
    for (old, new) in hunks.iter().take(HUNKS_SHOWN) {
        let source = helm[..old.start].iter().rev().find_map(|line| line.strip_prefix(b"# Source: "));
        let source = source.map_or(String::new(), |path| format!(", {}", path.trim_ascii().as_bstr()));
        let _ = writeln!(text, "@@ line {}{source}", old.start + 1);
        let (old, new) = (&helm[old.clone()], &ours[new.clone()]);
        let shared =
            old.first().zip(new.first()).map_or(0, |(a, b)| a.iter().zip(*b).take_while(|(a, b)| a == b).count());
        for (sign, block) in [('-', old), ('+', new)] {
            for (index, line) in block.iter().take(LINES_SHOWN).enumerate() {
                let _ = writeln!(text, "{sign}{}", excerpt(line, if index == 0 { shared } else { 0 }));
            }
            if block.len() > LINES_SHOWN {
                let _ = writeln!(text, "{sign}... {} more lines", block.len() - LINES_SHOWN);
            }
        }
    }
    if hunks.len() > HUNKS_SHOWN {
        let _ = writeln!(text, "... and {} more places", hunks.len() - HUNKS_SHOWN);
    }
    text.trim_end_matches('\n').into()
}

/// The part of a line around the byte `at`, with whatever cannot be seen spelt out.
fn excerpt(line: &[u8], at: usize) -> String {
    let content = line.strip_suffix(b"\n").unwrap_or(line);
    let start = if content.len() > BYTES_SHOWN { at.saturating_sub(BYTES_SHOWN / 2) } else { 0 };
    let end = content.len().min(start + BYTES_SHOWN);
    let part = content[start..end].as_bstr();
    let is_plain = part.is_utf8() && !part.chars().any(char::is_control) && !part.ends_with(b" ");
    let shown = if is_plain { part.to_string() } else { format!("{part:?}") };
    let after = if end < content.len() {
        "..."
    } else if content.len() == line.len() {
        " (no newline)"
    } else {
        ""
    };
    format!("{}{shown}{after}", if start > 0 { "..." } else { "" })
}

#[cfg(test)]
mod tests {
    use super::{Samples, short_diff};

    fn samples(runs: &[&str]) -> Samples {
        let mut samples = Samples::new(runs[0].into());
        runs[1..].iter().for_each(|run| samples.add(run.as_bytes()));
        samples
    }

    #[test]
    fn sets_aside_only_what_varies() {
        let helm = samples(&["a: 1\nkey: x7Gq\nb: 2\n", "a: 1\nkey: P0zz\nb: 2\n"]);
        assert_eq!(helm.varying_lines(), 1);
        assert!(helm.admit(b"a: 1\nkey: mmmm\nb: 2\n"));
        for wrong in
            ["a: 1\nkey: mmmm\nb: 3\n", "a: 1\nkey: mmmm\nb: 2", "a: 1\nb: 2\n", "a: 1\nkey: m\nkey: m\nb: 2\n"]
        {
            assert!(!helm.admit(wrong.as_bytes()), "{wrong}");
        }
        assert_eq!(helm.diff(b"a: 1\nkey: mmmm\nb: 2\nc: 3\n"), "@@ line 4\n+c: 3");
    }

    #[test]
    fn a_varying_line_keeps_its_key_and_size() {
        let helm = samples(&["  key: abcdefghij\n", "  key: klmnopqrst\n"]);
        for wrong in ["  kex: abcdefghij\n", " key: abcdefghijk\n", "  key: \n"] {
            assert!(!helm.admit(wrong.as_bytes()), "{wrong}");
        }
    }

    #[test]
    fn admits_another_order_of_lines_that_move() {
        let helm = samples(&["k:\n- bb: 1\n- c\n- a\nend\n", "k:\n- c\n- a\n- bb: 1\nend\n"]);
        assert!(helm.admit(b"k:\n- a\n- bb: 1\n- c\nend\n"));
    }

    #[test]
    fn a_certificate_may_gain_a_line() {
        let pem = |letter: &str, lines| format!("BEGIN\n{}END\n", format!("{}\n", letter.repeat(64)).repeat(lines));
        let helm = samples(&[&pem("a", 18), &pem("b", 18)]);
        assert!(helm.admit(pem("c", 19).as_bytes()));
        assert!(!helm.admit(pem("c", 12).as_bytes()));
    }

    #[test]
    fn a_diff_names_the_template_and_shows_the_invisible() {
        let diff = short_diff(b"# Source: a/t.yaml\nk: v\n", b"# Source: a/t.yaml\nk: v \n");
        assert_eq!(diff, "@@ line 2, a/t.yaml\n-k: v\n+\"k: v \"");
    }
}
