//! Tries a plan on a name. Offsets are in bytes, and the library's mixing of those with characters is kept.

use bstr::ByteSlice;
use whelm_engine::{Context, Error, Result, utf8};

use super::plan::{Gap, Piece};

/// Where a piece first occurs, and the offsets at which it can end from there.
struct Place {
    start: usize,
    ends: Vec<usize>,
}

impl Place {
    fn new(start: usize, ends: impl IntoIterator<Item = usize>) -> Option<Self> {
        Some(Self { start, ends: ends.into_iter().collect() }).filter(|place| !place.ends.is_empty())
    }
}

impl Piece {
    /// Whether all of `name` matches.
    pub(super) fn matches(&self, cx: &Context, name: &[u8]) -> Result<bool> {
        cx.spend(1 + name.len() as u64 / 16)?;
        Ok(match self {
            Self::Text(text) => text.as_bytes() == name,
            // An empty name passes for one unreadable character.
            Self::One(class) => {
                let (first, length) = utf8::decode(name);
                length == name.len() && class.holds(first)
            }
            Self::Gap(gap) => gap.ends(name, 0).last() == Some(name.len()),
            Self::Either(choices) => return any(choices, |choice| choice.matches(cx, name)),
            Self::Row(members) => self.width() == Some(characters(name).count()) && row_begins(cx, members, name)?,
            Self::Around { before, anchor, after } => {
                return matches_around(cx, before.as_deref(), anchor, after.as_deref(), name);
            }
            Self::Ends(prefix, suffix) => name.starts_with_str(prefix) && name.ends_with_str(suffix),
        })
    }

    fn find(&self, cx: &Context, name: &[u8]) -> Result<Option<Place>> {
        cx.spend(1 + name.len() as u64 / 16)?;
        Ok(match self {
            Self::Text(text) => name.find(text).and_then(|start| Place::new(start, [start + text.len()])),
            Self::One(class) => characters(name)
                .find(|&(_, character, _)| class.holds(character))
                .and_then(|(start, character, _)| Place::new(start, [start + character.len_utf8()])),
            // One that counts its characters cannot end on a byte that a row has cut off.
            Self::Gap(gap) => {
                let is_whole = |&end: &usize| bstr::decode_last_utf8(&name[..end]).0.is_some();
                Place::new(0, gap.ends(name, 0).filter(|end| gap.least == 0 || is_whole(end)))
            }
            Self::Either(choices) => {
                let places = choices.iter().filter_map(|choice| choice.find(cx, name).transpose());
                let places = places.collect::<Result<Vec<_>>>()?;
                places.iter().map(|place| place.start).min().and_then(|start| {
                    let mut ends = Vec::from_iter(
                        places.into_iter().filter(|place| place.start == start).flat_map(|place| place.ends),
                    );
                    ends.sort_unstable();
                    ends.dedup();
                    Place::new(start, ends)
                })
            }
            Self::Row(members) => {
                let width = self.width().unwrap_or(0);
                for (start, ..) in characters(name).take_while(|(start, ..)| start + width <= name.len()) {
                    if row_begins(cx, members, &name[start..])? {
                        return Ok(Place::new(start, [start + width]));
                    }
                }
                None
            }
            // Only the simplest of these can be found at all, and only by the first occurrence of their text.
            Self::Around { .. } => self.text_and_stars().and_then(|(lead, text, trail)| {
                let at = name.find(text)?;
                let start = match lead {
                    None => at,
                    Some(gap) if gap.is_stars() => 0,
                    Some(_) => name[..at].rfind_byte(b'/').map_or(0, |slash| slash + 1),
                };
                match trail {
                    None => Place::new(start, [at + text.len()]),
                    Some(gap) => Place::new(start, gap.ends(name, at + text.len())),
                }
            }),
            Self::Ends(prefix, suffix) => name.find(prefix).and_then(|start| {
                let mut ends = Vec::from_iter(name[start..].rfind_iter(suffix).map(|at| start + at + suffix.len()));
                ends.reverse();
                Place::new(start, ends)
            }),
        })
    }
}

impl Gap {
    /// The offsets at which it can end, if it begins at `start`.
    fn ends(&self, name: &[u8], start: usize) -> impl Iterator<Item = usize> {
        let rest = &name[start..];
        let reach = self.obstacle.as_ref().and_then(|obstacle| rest.find(obstacle)).unwrap_or(rest.len());
        let lengths = [0].into_iter().chain(characters(&rest[..reach]).map(|(.., end)| end));
        lengths.skip(self.least).take(if self.is_open { usize::MAX } else { 1 }).map(move |length| start + length)
    }
}

/// The anchor is never looked for in an empty text, even if it could match one.
fn matches_around(
    cx: &Context,
    before: Option<&Piece>,
    anchor: &Piece,
    after: Option<&Piece>,
    name: &[u8],
) -> Result<bool> {
    let fits = |side: Option<&Piece>, text: &[u8]| side.map_or(Ok(text.is_empty()), |side| side.matches(cx, text));
    let room = |side: Option<&Piece>| side.and_then(Piece::width).unwrap_or(0);
    let (mut from, limit) = (room(before), name.len().saturating_sub(room(after)));
    while from < limit
        && let Some(place) = anchor.find(cx, &name[from..limit])?
    {
        let start = from + place.start;
        let rest_fits = |end: &usize| fits(after, name.get(from + end..).unwrap_or_default());
        if fits(before, &name[..start])? && any(place.ends.iter().rev(), rest_fits)? {
            return Ok(true);
        }
        from = start + utf8::decode(&name[start..]).1.max(1);
    }
    Ok(false)
}

/// Each member sees only the first byte of its last character. One of no width sees all that is left.
fn row_begins(cx: &Context, members: &[(Piece, usize)], mut name: &[u8]) -> Result<bool> {
    for (member, width) in members {
        let last = width.checked_sub(1).map_or_else(|| characters(name).last(), |index| characters(name).nth(index));
        let Some((last_start, ..)) = last else {
            let message = "Helm cannot match braces with an empty choice at the end of a name";
            return if *width == 0 { Err(Error::failed(message)) } else { Ok(false) };
        };
        let (seen, rest) = name.split_at(last_start + 1);
        if !member.matches(cx, seen)? {
            return Ok(false);
        }
        name = rest;
    }
    Ok(true)
}

/// Each character between its start and its end.
fn characters(text: &[u8]) -> impl Iterator<Item = (usize, char, usize)> {
    utf8::pieces(text).scan(0, |end, (character, bytes)| {
        *end += bytes.len();
        Some((*end - bytes.len(), character, *end))
    })
}

fn any<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> Result<bool>) -> Result<bool> {
    items.into_iter().map(test).find(|outcome| !matches!(outcome, Ok(false))).unwrap_or(Ok(false))
}
