//! Which block lost its `end`.
//!
//! The parser gives each `end` to the innermost open block. So a block that lost its own takes its parent's, the
//! parent takes the grandparent's, and the outermost is left without. For each block in turn, this supposes that
//! it is the one, hands the `end`s back, and judges how well they then fit the layout.

use bstr::ByteSlice;
use whelm_engine::{Block, Span};

use crate::lines;

/// Beyond this, nesting is not a person's, and measuring each block would take quadratic time.
const DEEPEST: usize = 64;

/// The opening action of the block that most likely lost its `end`.
pub(super) fn likeliest(text: &[u8], blocks: &[Block]) -> Option<Span> {
    let unclosed = blocks.iter().rposition(|block| block.end.is_none())?;
    let mut best = (blocks[unclosed].opening, 0.0);
    // The blocks around the one at hand, each with the gain of supposing that it lost its `end`.
    let mut around = vec![(blocks[unclosed], 0.0)];
    for &block in &blocks[unclosed + 1..] {
        while around.pop_if(|(outer, _)| outer.end.is_some_and(|end| end.start < block.opening.start)).is_some() {}
        let (&(parent, inherited), end) = (around.last()?, block.end?);
        if around.len() < DEEPEST {
            let gain = inherited + misfit(text, block.opening, end) - misfit(text, parent.opening, end);
            // The parent's `end` would have to come after all else that the parent holds.
            let rest = &text[end.end as usize..parent.end.map_or(text.len(), |end| end.start as usize)];
            let gain = gain + fit_of_what_follows(text, parent, rest);
            around.push((block, gain));
            best = if gain > best.1 { (block.opening, gain) } else { best };
        }
    }
    Some(best.0)
}

/// How an action stands on its line.
struct Stance {
    line_start: usize,
    indentation: usize,
    starts_line: bool,
    ends_line: bool,
    trims: [bool; 2],
}

impl Stance {
    fn of(text: &[u8], action: Span) -> Self {
        let (range, line) = (action.range(), lines::around(text, action.start as usize));
        let indentation = lines::indentation(&text[line.clone()]);
        Self {
            line_start: line.start,
            indentation,
            starts_line: line.start + indentation == range.start,
            ends_line: text[range.end..lines::around(text, range.end).end].trim_ascii().is_empty(),
            trims: [text[range.clone()].starts_with(b"{{-"), text[range].ends_with(b"-}}")],
        }
    }
}

/// How unlikely it is that a person wrote this `end` for this opening.
fn misfit(text: &[u8], opening: Span, end: Span) -> f64 {
    let (open, close) = (Stance::of(text, opening), Stance::of(text, end));
    if open.line_start == close.line_start {
        return 0.0;
    }
    let body = &text[opening.end as usize..end.start as usize];
    let signs = [
        (open.indentation != close.indentation, 4.0),
        (!open.starts_line, 4.0),
        (!open.ends_line, 2.0),
        (!close.starts_line, 2.0),
        (open.trims[0] != close.trims[0], 1.0),
        (open.trims[1] != close.trims[1], 1.0),
        (outdents(body), 2.0),
    ];
    signs.into_iter().filter(|sign| sign.0).map(|sign| sign.1).sum()
}

/// The indentation of each line that writes YAML.
fn yaml_indentations(body: &[u8]) -> impl Iterator<Item = usize> {
    let is_yaml = |line: &&[u8]| !matches!(line.trim_ascii(), [] | [b'{', b'{', ..] | [b'#', ..]);
    body.lines().skip(1).filter(is_yaml).map(lines::indentation)
}

/// Whether the text leaves the YAML collection that it began in.
fn outdents(body: &[u8]) -> bool {
    let mut indentations = yaml_indentations(body);
    indentations.next().is_some_and(|first| indentations.any(|later| later < first))
}

/// The outermost block usually wraps all that is left of its file or `define`.
fn fit_of_what_follows(_text: &[u8], parent: Block, rest: &[u8]) -> f64 {
    match (parent.end, yaml_indentations(rest).next()) {
        (None, None) => 0.1,
        (None, Some(_)) => -0.1,
        _ => 0.0,
    }
}
