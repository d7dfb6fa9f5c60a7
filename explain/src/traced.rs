//! A render with the origin of every byte.

use std::ops::Range;

use foldhash::HashMap;
use whelm_engine::trace::{Feed, Segment, Trace, segments_within};
use whelm_engine::{Frame, Origin, Source};
use whelm_helm::{Rendered, RenderedFile, Result, TracedFile};
use whelm_support::lines;

use crate::{Excerpt, Location, Resolved, flow, secrets};

/// A release that was rendered with the tracer on.
pub struct Traced<'c> {
    pub(crate) resolved: Resolved<'c>,
    pub(crate) rendered: Rendered,
    /// By template, `NOTES.txt` included.
    segments: HashMap<String, Vec<Segment>>,
}

impl<'c> Resolved<'c> {
    /// Runs the templates with the tracer on.
    pub fn render(mut self) -> Result<Traced<'c>> {
        let trace = &mut self.settings.trace;
        let (rendered, outputs) = self.release.render_traced(trace, flow::through)?;
        let mut segments = HashMap::default();
        for TracedFile { name, text, segments: raw_segments } in outputs {
            let mut cleaned = text.clone();
            whelm_funcs::delete_no_value(&mut cleaned, 0);
            segments.insert(name, flow::realigned(trace, &text, raw_segments, &cleaned));
        }
        Ok(Traced { resolved: self, rendered, segments })
    }
}

/// A place in a template that wrote something.
#[derive(Clone)]
pub(crate) struct Spot<'t> {
    pub source: &'t Source,
    pub range: Range<usize>,
    /// The calls that led there, innermost first.
    pub callers: Vec<&'t Frame>,
}

impl Traced<'_> {
    /// What the templates wrote, which is the same as without the tracer.
    pub fn rendered(&self) -> &Rendered {
        &self.rendered
    }

    /// Whether every byte that the templates wrote has exactly one origin.
    pub fn is_complete(&self) -> bool {
        self.rendered.templates.iter().all(|file| {
            let mut segments = self.segments(&file.name).iter();
            segments.try_fold(0, |end, segment| (segment.start == end).then_some(segment.end)) == Some(file.text.len())
        })
    }

    pub(crate) fn trace(&self) -> &Trace {
        &self.resolved.settings.trace
    }

    pub(crate) fn segments(&self, template: &str) -> &[Segment] {
        self.segments.get(template).map_or(&[], Vec::as_slice)
    }

    /// The segments of a part of a template's output, cut to it, with their offsets unchanged.
    pub(crate) fn segments_in(&self, template: &str, range: Range<usize>) -> impl Iterator<Item = Segment> {
        segments_within(self.segments(template), range.clone(), range.start)
    }

    /// Every input that was written or tested.
    pub(crate) fn used_inputs(&self) -> Vec<Origin> {
        let written = self.segments.values().flatten().map(|segment| segment.feed);
        self.trace().inputs(written.chain(self.trace().tested()))
    }

    /// Where a segment was written. For text that was given to `tpl`, that is the call.
    pub(crate) fn spot(&self, segment: &Segment) -> Spot<'_> {
        let own = &self.trace().place(segment.place).frame;
        let frames = std::iter::once(own).chain(self.trace().callers(segment.place));
        let mut in_files = frames.filter(|frame| self.resolved.templates.contains_key(&frame.source.name));
        let frame = in_files.next().unwrap_or(own);
        let range = match segment.copied_from.filter(|_| std::ptr::eq(frame, own)) {
            Some(start) => start as usize..start as usize + segment.end - segment.start,
            None => frame.span.range(),
        };
        Spot { source: &frame.source, range, callers: in_files.collect() }
    }

    pub(crate) fn location(&self, source: &Source, offset: usize) -> Location {
        Location::new(self.resolved.file_of(&source.name), &source.text, offset)
    }

    pub(crate) fn frame_location(&self, frame: &Frame) -> Location {
        self.location(&frame.source, frame.span.start as usize)
    }

    pub(crate) fn excerpt(&self, spot: &Spot) -> Excerpt {
        let Source { name, text } = spot.source;
        Excerpt::new(self.resolved.file_of(name), text, spot.range.clone(), &secrets::find_in_template(text), 0)
    }

    /// What may be secret in the `shown` part of a template's output: by how it looks, or by the values behind it.
    pub(crate) fn secrets_in(&self, file: &RenderedFile, shown: Range<usize>) -> Vec<Range<usize>> {
        let mut hidden = secrets::find(&file.text);
        let whole_lines = lines::around(&file.text, shown.start).start..lines::around(&file.text, shown.end).end;
        for segment in self.segments_in(&file.name, whole_lines).filter(|segment| self.is_secret(segment.feed)) {
            let text = &file.text[segment.start..segment.end];
            let parts = lines::all(text).map(|line| lines::trimmed(text, line)).filter(|part| !part.is_empty());
            hidden.extend(parts.map(|part| segment.start + part.start..segment.start + part.end));
        }
        hidden.sort_by_key(|range| range.start);
        hidden
    }

    /// Whether a feed holds a secret value that is more than a switch.
    fn is_secret(&self, feed: Feed) -> bool {
        let mut entries = self.trace().inputs([feed]).into_iter().filter_map(|origin| self.resolved.entry(origin));
        entries.any(|entry| {
            let is_plain = matches!(entry.value.kind(), "bool" | "map" | "slice") || !entry.value.is_true();
            !is_plain && self.resolved.path(entry).is_secret()
        })
    }
}
