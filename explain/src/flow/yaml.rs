//! Follows each entry into the text of `toYaml`, and out of the text of `fromYaml`.
//!
//! Charts use the pair to copy maps, so neither may count as reading all that it is given.

use foldhash::HashSet;
use whelm_engine::trace::{Call, Feed, Segment, Trace, segments_within};
use whelm_engine::{Str, Value};
use whelm_yaml::{Document, Kind, Node};

use super::mark_key;
use crate::path::Step;

/// An entry or an item, both as it is written and as a value.
pub(crate) struct Child<'n> {
    /// A key keeps its origin.
    pub step: Step,
    /// The key, or the item.
    pub key_node: Node<'n>,
    pub node: Node<'n>,
    pub value: Value,
}

/// Pairs what is inside `node` with what is inside `value`, which was read from it or written as it.
pub(crate) fn children<'n>(node: Node<'n>, value: &Value) -> Vec<Child<'n>> {
    match value {
        Value::Map(map) => {
            let mut seen = HashSet::default();
            let entry = |(key_node, node): (Node<'n>, _)| {
                let (key, value) = map.entries().pair(key_text(key_node)?).cloned()?;
                seen.insert(key.clone()).then(|| Child { step: Step::Key(key), key_node, node, value })
            };
            // Of equal keys, the last one counts.
            let mut children: Vec<_> = node.merged_entries().into_iter().rev().filter_map(entry).collect();
            children.reverse();
            children
        }
        Value::List(list) => {
            let item = |(at, node)| Some(Child { step: Step::Index(at), key_node: node, node, value: list.get(at)? });
            node.target().children().enumerate().filter_map(item).collect()
        }
        _ => Vec::new(),
    }
}

/// A key as Helm reads it: `yes` is `true`.
pub(crate) fn key_text(key: Node) -> Option<String> {
    Some(key.resolve().ok()?.into_text().into())
}

/// `text`, which `value` was written as, with one segment for each entry.
pub(super) fn written(trace: &mut Trace, call: &Call, value: &Value, text: &Str) -> Option<Str> {
    let document = Document::first(text).ok()?;
    let root = document.root(text).filter(|_| matches!(value, Value::Map(_) | Value::List(_)))?;
    let mut starts: Vec<(usize, Feed)> = Vec::new();
    let mut pending = vec![(0, root, value.clone(), call.feeds[0])];
    while let Some((start, node, value, feed)) = pending.pop() {
        let inside = children(node, &value);
        let contents = if inside.is_empty() { trace.contents(&value) } else { None };
        starts.push((start, trace.join([feed, contents])));
        for Child { step, key_node, node, value } in inside.into_iter().rev() {
            let (first, origin) = (key_node.span().start, if let Step::Key(key) = step { key.origin() } else { None });
            // The indentation, and any dash, belong to the entry too.
            let lead = text[..first].iter().rev().take_while(|byte| b" -".contains(byte)).count();
            pending.push((first - lead, node, value, origin.or(feed)));
        }
    }
    let mut segments: Vec<Segment> = Vec::with_capacity(starts.len());
    for (start, feed) in starts {
        match segments.last_mut() {
            Some(last) if last.start >= start => last.feed = feed,
            last => {
                last.into_iter().for_each(|last| last.end = start);
                segments.push(Segment::computed(start..text.len(), call.place, feed));
            }
        }
    }
    Some(trace.with_segments(text, segments))
}

/// Marks each key of `value` with what fed its part of `text`. Tells whether the text had segments to go by.
pub(super) fn mark_read(trace: &mut Trace, text: &Str, value: &Value) -> bool {
    let Some((segments, Ok(document))) = trace.segments(text).map(|segments| (segments, Document::first(text))) else {
        return false;
    };
    let mut pending = Vec::from_iter(document.root(text).map(|root| (root, value.clone())));
    while let Some((node, value)) = pending.pop() {
        for Child { step, key_node, node, value: inner } in children(node, &value) {
            if let (Step::Key(key), Value::Map(map)) = (step, &value) {
                // The entries of a map within have keys of their own.
                let parts = [Some(key_node), Some(node.target()).filter(|node| node.kind() != Kind::Mapping)];
                let parts = parts.into_iter().flatten().flat_map(|part| segments_within(&segments, part.span(), 0));
                let feeds = parts.map(|segment| segment.feed);
                trace.join(feeds).into_iter().for_each(|origin| mark_key(map, &key, origin));
            }
            pending.push((node, inner));
        }
    }
    true
}
