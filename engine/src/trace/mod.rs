//! Where each byte of output came from, and which inputs mattered.
//!
//! The caller marks the key of each input entry with an [`Origin`] from [`Trace::input`]. Copies and merges keep
//! keys, and so keep origins. A traced [`Executor`](crate::Executor) then works out a [`Feed`] for every value that
//! it handles, and strings that templates wrote carry their [`Segment`]s with them.

mod segment;

use std::num::NonZeroU32;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

pub use segment::{Segment, segments_within};

use crate::{Frame, Origin, Span, Str, Value};

/// The inputs that a value was computed from, if any. [`Trace::inputs`] lists them.
pub type Feed = Option<Origin>;

/// Says how a function's result depends on its arguments, since the engine knows no function by name.
/// It may mark the result, but must leave it equal to what it was.
pub type Flow = fn(&mut Trace, &Call, &mut Value) -> Feed;

/// A call that has returned.
pub struct Call<'a> {
    /// The function's name; empty for a method, whose receiver is the first argument.
    pub name: &'a str,
    /// The arguments.
    pub values: &'a [Value],
    /// The feed of each argument.
    pub feeds: &'a [Feed],
    /// Where the call stands.
    pub place: PlaceId,
    /// The text of the template that it ran, if it ran one, with its segments.
    pub written: Option<Str>,
}

/// A [`Place`] in a [`Trace`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlaceId(u32);

/// An expression or a text, as reached through one chain of calls.
#[derive(Clone, Debug)]
pub struct Place {
    /// Where it is written.
    pub frame: Frame,
    /// The `include`, `tpl` or `template` that led to it.
    pub caller: Option<PlaceId>,
}

/// A part of a template that was passed over at least once.
#[derive(Clone, Debug)]
pub struct Skip {
    /// The `if`, `with` or `range` action, or the operand of `and` or `or`, that decided so.
    pub switch: Frame,
    /// The part, in the switch's source.
    pub span: Span,
    /// What the switch tested.
    pub feed: Feed,
}

enum Node {
    Input,
    Both(Origin, Origin),
    Text(Rc<[Segment]>),
}

/// The record of one render.
#[derive(Default)]
pub struct Trace {
    /// By origin.
    nodes: Vec<Node>,
    joined: HashMap<(Origin, Origin), Origin>,
    places: Vec<Place>,
    tested: HashSet<Origin>,
    segments_kept: usize,
    pub(crate) skips: Vec<Skip>,
    pub(crate) output: Vec<Segment>,
}

impl Trace {
    fn add(&mut self, node: Node) -> Origin {
        self.nodes.push(node);
        Origin(NonZeroU32::MIN.saturating_add(self.nodes.len() as u32 - 1))
    }

    fn node(&self, origin: Origin) -> Option<&Node> {
        self.nodes.get(origin.0.get() as usize - 1)
    }

    /// Roughly the bytes held, for the memory limit.
    pub(crate) fn footprint(&self) -> usize {
        64 * (self.nodes.len() + self.places.len()) + size_of::<Segment>() * (self.segments_kept + self.output.len())
    }

    /// A new input, whose meaning the caller keeps.
    pub fn input(&mut self) -> Origin {
        self.add(Node::Input)
    }

    /// The feed of something computed from all of these.
    pub fn join(&mut self, feeds: impl IntoIterator<Item = Feed>) -> Feed {
        feeds.into_iter().flatten().reduce(|a, b| match self.joined.get(&(a, b)) {
            _ if a == b => a,
            Some(&both) => both,
            None => {
                let both = self.add(Node::Both(a, b));
                self.joined.insert((a, b), both);
                both
            }
        })
    }

    /// The feed of everything inside a value, for something that reads all of it.
    pub fn contents(&mut self, value: &Value) -> Feed {
        let (mut origins, mut pending, mut seen) = (Vec::new(), vec![value.clone()], HashSet::default());
        while let Some(value) = pending.pop() {
            match &value {
                Value::Str(text) => origins.push(text.origin()),
                Value::List(list) if seen.insert((list.items().as_ptr().addr(), list.len())) => {
                    pending.extend_from_slice(&list.items());
                }
                Value::Map(map) if seen.insert((map.identity(), 0)) => {
                    origins.extend(map.entries().pairs().iter().map(|(key, _)| key.origin()));
                    pending.extend(map.entries().pairs().iter().map(|(_, value)| value.clone()));
                }
                _ => {}
            }
        }
        self.join(origins)
    }

    /// Every input behind these feeds, in the order in which the inputs were made.
    pub fn inputs(&self, feeds: impl IntoIterator<Item = Feed>) -> Vec<Origin> {
        let mut pending: Vec<_> = feeds.into_iter().flatten().collect();
        let (mut inputs, mut seen) = (Vec::new(), HashSet::default());
        while let Some(origin) = pending.pop() {
            match self.node(origin).filter(|_| seen.insert(origin)) {
                Some(Node::Input) => inputs.push(origin),
                Some(&Node::Both(a, b)) => pending.extend([a, b]),
                Some(Node::Text(segments)) => pending.extend(segments.iter().filter_map(|segment| segment.feed)),
                None => {}
            }
        }
        inputs.sort_unstable();
        inputs
    }

    /// Notes that something decided what ran.
    pub fn test(&mut self, feed: Feed) {
        self.tested.extend(feed);
    }

    /// All that decided what ran.
    pub fn tested(&self) -> impl Iterator<Item = Feed> {
        self.tested.iter().copied().map(Some)
    }

    /// The parts of templates that were passed over.
    pub fn skips(&self) -> &[Skip] {
        &self.skips
    }

    /// The same text, carrying segments that cover it.
    pub fn with_segments(&mut self, text: &Str, segments: Vec<Segment>) -> Str {
        self.segments_kept += segments.len();
        text.with_origin(self.add(Node::Text(segments.into())))
    }

    /// The segments that a string carries.
    pub fn segments(&self, text: &Str) -> Option<Rc<[Segment]>> {
        if let Node::Text(segments) = self.node(text.origin()?)? { Some(segments.clone()) } else { None }
    }

    pub(crate) fn add_place(&mut self, place: Place) -> PlaceId {
        self.places.push(place);
        PlaceId(self.places.len() as u32 - 1)
    }

    /// A place of this trace.
    pub fn place(&self, id: PlaceId) -> &Place {
        &self.places[id.0 as usize]
    }

    /// The calls that led to a place, innermost first.
    pub fn callers(&self, id: PlaceId) -> impl Iterator<Item = &Frame> {
        let ids = std::iter::successors(self.place(id).caller, |&caller| self.place(caller).caller);
        ids.map(|caller| &self.place(caller).frame)
    }
}

/// The origin of the last entry that has one, on a path of keys and indices. What lies within it is fed by it.
pub fn entry_feed(start: &Value, mut feed: Feed, keys: impl IntoIterator<Item = impl Into<Value>>) -> Feed {
    let mut value = start.clone();
    for key in keys {
        value = match (&value, key.into()) {
            (Value::Map(map), Value::Str(key)) => {
                let (key, inner) = map.entries().pair(key).cloned()?;
                feed = key.origin().or(feed);
                inner
            }
            (Value::List(list), key) => list.get(key.as_integer()?.try_into().ok()?)?,
            _ => break,
        };
    }
    feed
}
