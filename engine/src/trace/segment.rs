//! Runs of text with one origin.

use std::ops::Range;

use super::{Feed, PlaceId};

/// Bytes that one place wrote. The segments of a text are in order, and leave no gap.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
    /// What wrote them.
    pub place: PlaceId,
    /// For template text that was copied as it stands: the offset of the first byte in the place's source.
    pub copied_from: Option<u32>,
    /// The inputs that they were computed from.
    pub feed: Feed,
}

impl Segment {
    /// Bytes that an expression computed.
    pub fn computed(range: Range<usize>, place: PlaceId, feed: Feed) -> Self {
        Self { start: range.start, end: range.end, place, copied_from: None, feed }
    }
}

/// The parts of `segments` that lie in `range`, moved so that the range begins at `to`.
pub fn segments_within(segments: &[Segment], range: Range<usize>, to: usize) -> impl Iterator<Item = Segment> {
    let Range { start: from, end: until } = range;
    let overlapping = &segments[segments.partition_point(|segment| segment.end <= from)..];
    overlapping.iter().take_while(move |segment| segment.start.max(from) < until).map(move |segment| {
        let (start, end) = (segment.start.max(from), segment.end.min(until));
        let copied_from = segment.copied_from.map(|offset| offset + (start - segment.start) as u32);
        Segment { start: start - from + to, end: end - from + to, copied_from, ..*segment }
    })
}
