//! Divides a pattern into the pieces that are searched for.

use std::ops::Range;

use foldhash::HashSet;

use super::syntax::{Class, Element};

pub(super) enum Piece {
    Text(String),
    One(Class),
    Gap(Gap),
    Either(Vec<Piece>),
    /// Neighbours of known widths, each with its width.
    Row(Vec<(Piece, usize)>),
    /// Wherever `anchor` is found, what lies on each side must match, or be empty if there is no piece for it.
    Around {
        before: Option<Box<Piece>>,
        anchor: Box<Piece>,
        after: Option<Box<Piece>>,
    },
    /// `prefix**suffix`, where the two may overlap, so that `d/**/a` matches `d/a`.
    Ends(String, String),
}

/// Any characters, up to an obstacle.
pub(super) struct Gap {
    /// None for `**`. The members of `[!ab][!ab]` stop it only together, as the text `ab`.
    pub obstacle: Option<String>,
    pub least: usize,
    pub is_open: bool,
}

impl Piece {
    pub(super) fn of_sequence(elements: &[Element]) -> Self {
        Self::joined(elements.iter().map(Self::of_element).collect())
    }

    fn of_element(element: &Element) -> Self {
        let star = |obstacle| Self::Gap(Gap { obstacle, least: 0, is_open: true });
        match element {
            Element::Text(text) => Self::Text(text.clone()),
            Element::One(Class::Among(member)) if member.chars().count() == 1 => Self::Text(member.clone()),
            Element::One(class) => Self::One(class.clone()),
            Element::Star => star(Some("/".into())),
            Element::Stars => star(None),
            Element::Braces(choices) => Self::of_choices(choices.iter().map(Vec::as_slice).collect()),
        }
    }

    /// Elements that all choices begin or end with move out of the braces, each side as one piece.
    fn of_choices(choices: Vec<&[Element]>) -> Self {
        let first = match choices[..] {
            [only] => return Self::of_sequence(only),
            _ => choices[0],
        };
        let (leading, trailing) = shared_ends(&choices);
        if leading + trailing == 0 {
            return Self::Either(choices.into_iter().map(Self::of_sequence).collect());
        }
        let mut seen = HashSet::default();
        let middles = choices.iter().map(|choice| &choice[leading..choice.len() - trailing]);
        let middles: Vec<_> = middles.filter(|middle| seen.insert(*middle)).collect();
        let side = |shared: &[Element]| (!shared.is_empty()).then(|| Self::of_sequence(shared));
        let middle = middles.iter().any(|middle| !middle.is_empty()).then(|| Self::of_choices(middles));
        let pieces = [side(&first[..leading]), middle, side(&first[first.len() - trailing..])];
        Self::joined(pieces.into_iter().flatten().collect())
    }

    fn joined(mut pieces: Vec<Self>) -> Self {
        while let Some(run) = best_run(&pieces) {
            let members: Vec<_> = pieces.drain(run.at.clone()).collect();
            pieces.insert(run.at.start, if run.width.is_some() { row(members) } else { gap(&members) });
        }
        Self::anchored(pieces).unwrap_or(Self::Text(String::new()))
    }

    /// The anchor is the last of the widest pieces, or the first piece if no width is known.
    fn anchored(mut pieces: Vec<Self>) -> Option<Self> {
        if pieces.len() <= 1 {
            return pieces.pop();
        }
        let widths = pieces.iter().enumerate().filter_map(|(at, piece)| Some((piece.width()?, at)));
        let after = Self::anchored(pieces.split_off(widths.max().map_or(0, |(_, at)| at) + 1));
        let (anchor, before) = (pieces.pop()?, Self::anchored(pieces));
        let ends = match (&before, anchor.text(), &after) {
            (None, Some(prefix), Some(rest)) => rest.text_and_stars().and_then(|(lead, suffix, trail)| {
                (lead.is_some_and(Gap::is_stars) && trail.is_none()).then_some((prefix, suffix))
            }),
            (Some(rest), Some(suffix), None) => rest.text_and_stars().and_then(|(lead, prefix, trail)| {
                (trail.is_some_and(Gap::is_stars) && lead.is_none()).then_some((prefix, suffix))
            }),
            _ => None,
        };
        Some(match ends {
            Some((prefix, suffix)) => Self::Ends(prefix.into(), suffix.into()),
            None => Self::Around { before: before.map(Box::new), anchor: anchor.into(), after: after.map(Box::new) },
        })
    }

    /// How many characters this is taken to match.
    pub(super) fn width(&self) -> Option<usize> {
        match self {
            Self::Text(text) => Some(text.chars().count()),
            Self::One(_) => Some(1),
            Self::Row(members) => Some(members.iter().map(|member| member.1).sum()),
            // Leading choices of open width are overlooked, so `d/{*.yaml,abc}` finds no YAML file.
            Self::Either(choices) => {
                let mut widths = choices.iter().map(Self::width).skip_while(Option::is_none);
                widths.next()?.filter(|&first| widths.all(|other| other == Some(first)))
            }
            Self::Gap(_) | Self::Around { .. } | Self::Ends(..) => None,
        }
    }

    /// The parts of a text that has `*` or `**` on one side, or `**` on both.
    pub(super) fn text_and_stars(&self) -> Option<(Option<&Gap>, &str, Option<&Gap>)> {
        let Self::Around { before, anchor, after } = self else { return None };
        let [lead, trail] =
            [before, after].map(|side| side.as_deref().map_or(Some(None), |side| side.star().map(Some)));
        let (lead, trail) = (lead?, trail?);
        let is_simple = lead.zip(trail).is_none_or(|(lead, trail)| lead.is_stars() && trail.is_stars());
        is_simple.then_some((lead, anchor.text()?, trail))
    }

    fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    fn star(&self) -> Option<&Gap> {
        match self {
            Self::Gap(gap) if gap.least == 0 => Some(gap),
            _ => None,
        }
    }

    /// What this piece stops at, if it can be part of a gap.
    fn obstacle(&self) -> Option<Option<&str>> {
        match self {
            Self::One(Class::Any) => Some(Some("/")),
            Self::One(Class::Except(members)) => Some(Some(members)),
            _ => self.star().map(|gap| gap.obstacle.as_deref()),
        }
    }
}

impl Gap {
    pub(super) fn is_stars(&self) -> bool {
        self.obstacle.is_none()
    }
}

/// How many elements all choices share at their start and at their end. Where those overlap, the two take turns.
fn shared_ends(choices: &[&[Element]]) -> (usize, usize) {
    let mut others = choices.to_vec();
    let shortest = others.remove((0..choices.len()).min_by_key(|&at| choices[at].len()).unwrap_or(0));
    let shared = |element: for<'e> fn(&'e [Element], usize) -> &'e Element| {
        let is_shared = |&at: &usize| others.iter().all(|other| element(other, at) == element(shortest, at));
        (0..shortest.len()).take_while(is_shared).count()
    };
    let (leading, trailing) = (shared(|choice, at| &choice[at]), shared(|choice, at| &choice[choice.len() - 1 - at]));
    // A middle element that the next choice has in the same place is held for the start, even if the rest lack it.
    if shortest.len() == 2 * leading + 1 && others[0][leading] == shortest[leading] {
        return (leading, trailing.min(leading));
    }
    let leading = leading.min(shortest.len().div_ceil(2).max(shortest.len() - trailing));
    (leading, trailing.min(shortest.len() - leading))
}

/// Neighbours that become one piece: a row if they have a width, and otherwise a gap.
struct Run {
    at: Range<usize>,
    width: Option<usize>,
}

/// A run beats an earlier one by having more pieces or a greater width.
fn best_run(pieces: &[Piece]) -> Option<Run> {
    let widths: Vec<_> = pieces.iter().map(Piece::width).collect();
    let longest_from = |start: usize| {
        let obstacle = pieces[start].obstacle();
        let in_gap =
            pieces[start..].iter().take_while(|piece| obstacle.is_some() && piece.obstacle() == obstacle).count();
        let in_row = widths[start..].iter().map_while(|width| *width);
        let (count, width) = if in_gap >= in_row.clone().count() {
            (in_gap, None)
        } else {
            (in_row.clone().count(), Some(in_row.sum()))
        };
        (count > 1).then_some(Run { at: start..start + count, width })
    };
    (0..pieces.len()).filter_map(longest_from).reduce(|best, run| {
        let is_wider = best.width.is_some() && run.width > best.width;
        if is_wider || run.at.len() > best.at.len() { run } else { best }
    })
}

fn row(members: Vec<Piece>) -> Piece {
    Piece::Row(members.into_iter().filter_map(|member| member.width().map(|width| (member, width))).collect())
}

fn gap(members: &[Piece]) -> Piece {
    let least = members.iter().filter_map(Piece::width).sum();
    let obstacle = members[0].obstacle().flatten().map(String::from);
    Piece::Gap(Gap { obstacle, least, is_open: least < members.len() })
}
