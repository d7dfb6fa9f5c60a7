//! Follows text through functions such as `nindent`, `trim` and `printf`, by finding its pieces in their results.

use std::ops::Range;

use bstr::ByteSlice;
use whelm_engine::trace::{Call, Feed, PlaceId, Segment, Trace, segments_within};
use whelm_engine::{Str, Value};

use super::whole_feed_of;

const NO_VALUE: &str = "<no value>";
/// How much a function may insert between two pieces, as `indent` does.
const REACH: usize = 1024;
/// After this many pieces in a row are not found, the text was encoded or hashed.
const MOST_MISSES: usize = 8;

/// Finds pieces of texts in a result, from left to right.
struct Alignment<'r> {
    result: &'r [u8],
    position: usize,
    found: Vec<Segment>,
    /// The feeds of pieces that were not found, and so went into the rest of the result.
    lost: Vec<Feed>,
}

impl<'r> Alignment<'r> {
    fn new(result: &'r [u8]) -> Self {
        Self { result, position: 0, found: Vec::new(), lost: Vec::new() }
    }

    fn take(&mut self, segments: &[Segment], piece: Range<usize>, at: usize) {
        self.position = at + piece.len();
        self.found.extend(segments_within(segments, piece, at));
    }

    fn add(&mut self, text: &[u8], segments: &[Segment]) {
        let rest = &self.result[self.position..];
        if let Some(offset) = rest.find(text) {
            return self.take(segments, 0..text.len(), self.position + offset);
        }
        if let Some(start) = text.find(rest).filter(|_| self.position == 0) {
            return self.take(segments, start..start + rest.len(), 0);
        }
        let (mut misses, mut skipped) = (0, 0);
        for piece in pieces(text) {
            let rest = &self.result[self.position..];
            let window = &rest[..rest.len().min(skipped + piece.len() + REACH)];
            match (misses < MOST_MISSES).then(|| window.find(&text[piece.clone()])).flatten() {
                Some(offset) => {
                    self.take(segments, piece, self.position + offset);
                    (misses, skipped) = (0, 0);
                }
                None => {
                    (misses, skipped) = (misses + 1, skipped + piece.len());
                    self.lost.extend(segments_within(segments, piece, 0).map(|segment| segment.feed));
                }
            }
        }
    }

    /// Credits all that was not found to `place`. `shared` feeds the whole result.
    fn finish(self, trace: &mut Trace, place: PlaceId, shared: Feed) -> Vec<Segment> {
        let between = trace.join(self.lost.into_iter().chain([shared]));
        let (mut segments, mut end) = (Vec::with_capacity(2 * self.found.len() + 1), 0);
        for segment in self.found {
            segments.extend((end < segment.start).then(|| Segment::computed(end..segment.start, place, between)));
            segments.push(Segment { feed: trace.join([segment.feed, shared]), ..segment });
            end = segment.end;
        }
        segments.extend((end < self.result.len()).then(|| Segment::computed(end..self.result.len(), place, between)));
        segments
    }
}

/// The lines of a text, each with its line break, and cut where `<no value>` may be deleted.
fn pieces(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let parts = text.lines_with_terminator().flat_map(|line| line.split_str(NO_VALUE)).filter(|part| !part.is_empty());
    parts.map(|part| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    })
}

/// The result of any function that makes text, with the segments of the arguments that it still holds.
pub(super) fn derived(trace: &mut Trace, call: &Call, result: &Str) -> Str {
    let (mut alignment, mut shared) = (Alignment::new(result), Vec::new());
    for (at, value) in call.values.iter().enumerate() {
        match value.as_str().and_then(|text| Some((text, trace.segments(text)?))) {
            Some((text, segments)) => {
                alignment.add(text, &segments);
                shared.push(call.feeds[at]);
            }
            None => shared.push(whole_feed_of(trace, call, at)),
        }
    }
    let shared = trace.join(shared);
    let segments = alignment.finish(trace, call.place, shared);
    trace.with_segments(result, segments)
}

/// The segments of `result`, which is `text` without `<no value>`.
pub(crate) fn realigned(trace: &mut Trace, text: &[u8], segments: Vec<Segment>, result: &[u8]) -> Vec<Segment> {
    let Some(first) = segments.first().filter(|_| text.len() != result.len()) else { return segments };
    let mut alignment = Alignment::new(result);
    for piece in pieces(text) {
        alignment.take(&segments, piece, alignment.position);
    }
    // A value that came out as nothing was still used.
    let deleted = text.find_iter(NO_VALUE).flat_map(|at| segments_within(&segments, at..at + NO_VALUE.len(), 0));
    deleted.for_each(|segment| trace.test(segment.feed));
    alignment.finish(trace, first.place, None)
}

/// The result of `tpl`. What it copied from its argument is credited to whatever wrote that argument.
pub(super) fn expanded(trace: &mut Trace, call: &Call, result: &Str) -> Str {
    let Some((written, Value::Str(argument))) = call.written.as_ref().zip(call.values.first()) else {
        return result.clone();
    };
    let whole = || [Segment::computed(0..argument.len(), call.place, argument.origin())].into();
    let argument_segments = trace.segments(argument).unwrap_or_else(whole);
    let mut segments = Vec::new();
    for &segment in trace.segments(written).iter().flat_map(|segments| segments.iter()) {
        let place = trace.place(segment.place);
        match segment.copied_from.map(|offset| offset as usize) {
            _ if place.caller != Some(call.place) => segments.push(segment),
            Some(start) => {
                let copied = start..start + segment.end - segment.start;
                segments.extend(segments_within(&argument_segments, copied, segment.start));
            }
            None => {
                let action = segments_within(&argument_segments, place.frame.span.range(), 0);
                let feed = trace.join(action.map(|part| part.feed).chain([segment.feed]));
                segments.push(Segment { feed, ..segment });
            }
        }
    }
    let segments = realigned(trace, written, segments, result);
    trace.with_segments(result, segments)
}
