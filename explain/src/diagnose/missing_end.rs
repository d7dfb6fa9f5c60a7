//! Which block lost its `end`.
//!
//! The parser gives each `end` to the innermost open block. So a block that lost its own takes its parent's, the
//! parent takes the grandparent's, and the outermost is left without. For each block in turn, this supposes that
//! it is the one, hands the `end`s back, and judges how well they then fit the layout.
//!
//! The weights are rounded from a fit to public charts with one `end` deleted.

use bstr::ByteSlice;
use whelm_engine::{Block, Span};
use whelm_support::lines;

/// How much of a block is looked at, which keeps the time linear.
const LONGEST_BODY: usize = 16 << 10;
/// A block that scores within this of the best is worth naming too.
const CLOSE: f64 = 2.0;

/// The opening action of the block that most likely lost its `end`, and of another if that is nearly as likely.
/// `text` stops where the parser did.
pub(super) fn likeliest(text: &[u8], blocks: &[Block]) -> Option<(Span, Option<Span>)> {
    let unclosed = blocks.iter().rposition(|block| block.end.is_none())?;
    // The outermost block usually wraps all that is left of its file, so that two `end`s would close it.
    let last_end = blocks.iter().filter_map(|block| block.end).map(|end| end.end as usize).max();
    let rest = last_end.and_then(|end| text.get(end..)).map(<[u8]>::trim_ascii);
    let is_last = rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(b"{{/*") || rest.starts_with(b"{{- /*"));
    let mut verdicts = vec![(blocks[unclosed].opening, if is_last { 0.0 } else { 2.8 })];

    // The blocks around the one at hand, each with the gain of supposing that it lost its `end`.
    let mut around = vec![(blocks[unclosed], 0.0)];
    for &block in &blocks[unclosed + 1..] {
        while around.pop_if(|(outer, _)| outer.end.is_some_and(|end| end.start < block.opening.start)).is_some() {}
        let (&(parent, inherited), end) = (around.last()?, block.end?);
        let gain = inherited + misfit(text, block.opening, end) - misfit(text, parent.opening, end);
        around.push((block, gain));
        verdicts.push((block.opening, gain));
    }
    verdicts.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (best, gain) = verdicts[0];
    Some((best, verdicts.get(1).filter(|other| gain - other.1 < CLOSE).map(|other| other.0)))
}

/// How an action stands on its line.
struct Stance {
    indentation: usize,
    ends_line: bool,
    trims: [bool; 2],
}

impl Stance {
    fn of(text: &[u8], action: Span) -> Self {
        let range = action.range();
        let before = &text[range.start.saturating_sub(LONGEST_BODY)..range.start];
        let after = text[range.end..].iter().find(|byte| !b" \t\r".contains(byte));
        Self {
            indentation: lines::indentation(&before[lines::around(before, before.len())]),
            ends_line: after.is_none_or(|&byte| byte == b'\n'),
            trims: [text[range.clone()].starts_with(b"{{-"), text[range].ends_with(b"-}}")],
        }
    }
}

/// How unlikely it is that a person wrote this `end` for this opening.
fn misfit(text: &[u8], opening: Span, end: Span) -> f64 {
    let bounded = |from: u32, to: usize| &text[from as usize..to.min(from as usize + LONGEST_BODY)];
    let body = bounded(opening.end, end.start as usize);
    if !body.contains(&b'\n') {
        return 0.0;
    }
    let (open, close) = (Stance::of(text, opening), Stance::of(text, end));
    let depths: Vec<_> = yaml_indentations(body).collect();
    let (first, least) = (depths.first().copied(), depths.iter().min().copied());
    let following = yaml_indentations(bounded(end.end, text.len())).next();
    let changes_dot = text[opening.range()].trim_start_with(|mark| "{- ".contains(mark)).starts_with(b"with");
    let signs = [
        (open.indentation != close.indentation, 5.7),
        (!open.ends_line, 3.5),
        (open.trims[0] != close.trims[0], 1.3),
        (open.trims[1] != close.trims[1], 1.6),
        // A block usually writes one whole entry of one map.
        (least < first, 2.4),
        (first > Some(0) && depths.iter().filter(|&&depth| Some(depth) == first).count() > 1, 2.5),
        (least.is_some() && following > least, 4.0),
        (body.contains_str("\n\n"), 2.8),
        (changes_dot && body.find_iter(".Values").any(|at| !body[..at].ends_with(b"$")), 1.4),
    ];
    signs.into_iter().filter(|sign| sign.0).map(|sign| sign.1).sum()
}

/// The indentation of each line that writes YAML, but for the first, which has already begun.
fn yaml_indentations(text: &[u8]) -> impl Iterator<Item = usize> {
    let is_yaml = |line: &&[u8]| !matches!(line.trim_ascii(), [] | [b'{', b'{', ..] | [b'#', ..]);
    text.lines().skip(1).filter(is_yaml).map(lines::indentation)
}
