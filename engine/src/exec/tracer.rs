//! Shadows the machine: one feed beside each value on its stack, in its variables and in its loops.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Executor;
use super::fields::names;
use super::machine::{Running, frame};
use crate::template::{Address, NO_SLOT, Op};
use crate::trace::{Call, Feed, Flow, Place, PlaceId, Segment, Skip, Trace, entry_feed, segments_within};
use crate::{Result, Span, Str, Value};

/// An op, by the addresses of its file's name and text. The trace keeps both alive, so neither is reused.
type OpKey = (usize, usize, usize);

pub(super) struct Tracer<'a> {
    pub trace: &'a mut Trace,
    flow: Flow,
    stack: Vec<Feed>,
    slots: Vec<Feed>,
    loops: Vec<Feed>,
    /// The call that is running, and the feed of the dot that it passes.
    call: Option<(PlaceId, Feed)>,
    /// What the last nested template wrote.
    captured: Option<Str>,
    places: HashMap<(Option<PlaceId>, OpKey), PlaceId>,
    skipped: HashSet<(OpKey, bool)>,
}

/// The machine as it was before an op.
struct Before {
    /// What the op takes from the stack, in the order of a call's arguments.
    values: Vec<Value>,
    feeds: Vec<Feed>,
    out_len: usize,
    call: Option<(PlaceId, Feed)>,
    /// The origin of the entry that the innermost loop comes to next.
    next_entry: Feed,
}

impl Executor<'_> {
    #[cold]
    pub(super) fn run_ops_traced(&mut self, running: &mut Running) -> Result<()> {
        if let Some(tracer) = &mut self.tracer {
            tracer.enter(running.base, self.slots.len(), self.stack.len());
        }
        self.run_ops(running, |executor, op, running| {
            let next_entry = executor.loops.last().and_then(|innermost| innermost.next_origin());
            let before = (executor.tracer.as_mut())
                .map(|tracer| tracer.before(*op, running, &executor.stack, executor.out.len(), next_entry));
            let jump = executor.step(op, running);
            let (Some(tracer), Some(before)) = (&mut executor.tracer, before) else { return jump };
            tracer.call = before.call;
            let jump = jump?;
            tracer.after(*op, running, &before, jump, &mut executor.stack, &executor.slots, executor.out.len());
            executor.cx.reserve(tracer.trace.footprint()).map(|()| jump)
        })
    }
}

fn key(running: &Running) -> OpKey {
    (running.file.name.as_ptr().addr(), Arc::as_ptr(&running.template.text).addr(), running.address)
}

impl<'a> Tracer<'a> {
    pub fn new(trace: &'a mut Trace, flow: Flow) -> Self {
        let (stack, slots, loops, places, skipped) = Default::default();
        Self { trace, flow, stack, slots, loops, call: None, captured: None, places, skipped }
    }

    fn enter(&mut self, base: usize, slot_count: usize, stack_len: usize) {
        self.stack.truncate(stack_len);
        self.slots.truncate(base);
        self.slots.extend([self.call.and_then(|(_, dot)| dot); 2]);
        self.slots.resize(slot_count, None);
    }

    /// Follows the cutting of `text` from the output at `start`.
    pub fn capture(&mut self, text: &Str, start: usize) -> Str {
        let output = &mut self.trace.output;
        let cut = output.split_off(output.partition_point(|segment| segment.start < start));
        let segments = segments_within(&cut, start..usize::MAX, 0).collect();
        self.captured.insert(self.trace.with_segments(text, segments)).clone()
    }

    fn place(&mut self, running: &Running) -> PlaceId {
        let caller = self.call.map(|(place, _)| place);
        let add = || self.trace.add_place(Place { frame: frame(running.file, running.address), caller });
        *self.places.entry((caller, key(running))).or_insert_with(add)
    }

    fn before(&mut self, op: Op, running: &Running, stack: &[Value], out_len: usize, next_entry: Feed) -> Before {
        let (count, piped) = match op {
            Op::Call(operands, _) | Op::Method(operands, _) => (operands.count as usize, operands.piped),
            Op::PopSecond => (2, false),
            Op::Print | Op::Pop | Op::Duplicate | Op::Imaginary(_) | Op::Follow { .. } | Op::Store(_) => (1, false),
            Op::Invoke(_) | Op::JumpUnless(_) | Op::StopAt { .. } | Op::Range { .. } => (1, false),
            _ => (0, false),
        };
        let mut values = stack[stack.len() - count..].to_vec();
        let mut feeds = self.stack.split_off(self.stack.len() - count);
        values.rotate_left(piped.into());
        feeds.rotate_left(piped.into());
        let call = self.call;
        if let Op::Call(..) | Op::Method(..) | Op::Invoke(_) = op {
            self.call = Some((self.place(running), feeds.last().copied().flatten()));
        }
        Before { values, feeds, out_len, call, next_entry }
    }

    #[allow(clippy::too_many_arguments, reason = "the parts of the executor, which also holds the tracer")]
    fn after(
        &mut self,
        op: Op,
        running: &Running,
        before: &Before,
        jump: Option<Address>,
        stack: &mut [Value],
        slots: &[Value],
        out_len: usize,
    ) {
        let (value, feed) = (before.values.last().unwrap_or(&Value::Nil), before.feeds.last().copied().flatten());
        match op {
            Op::Text => {
                let copied_from = Some(running.template.spans[running.address].start);
                let segment = Segment::computed(before.out_len..out_len, self.place(running), None);
                self.trace.output.push(Segment { copied_from, ..segment });
            }
            Op::Print if before.out_len < out_len => self.print(running, value, feed, before.out_len, out_len),
            Op::Print => self.trace.test(feed),
            Op::Duplicate => self.stack.extend([feed; 2]),
            Op::PopSecond | Op::Imaginary(_) => self.stack.push(feed),
            Op::Nil | Op::Bool(_) | Op::Int(_) | Op::Float(_) | Op::Str(_) => self.stack.push(None),
            Op::Load { slot, fields, .. } => {
                let slot = running.slot(slot);
                self.stack.push(followed(&slots[slot], self.slots[slot], running.template.slice(fields)));
            }
            Op::Follow { fields, .. } => self.stack.push(followed(value, feed, running.template.slice(fields))),
            Op::Store(slot) => {
                self.slots[running.slot(slot)] = feed;
                self.stack.push(feed);
            }
            Op::Call(_, function) => self.call(function.name, running, before, stack.last_mut()),
            Op::Method(..) => self.call("", running, before, stack.last_mut()),
            Op::JumpUnless(target) | Op::StopAt { target, .. } | Op::Range { otherwise: target, .. } => {
                let tested = self.trace.join([feed, value.as_str().and_then(|text| text.origin())]);
                self.trace.test(tested);
                self.note_skip(running, target as usize, jump.is_some(), tested);
                match (op, jump) {
                    (Op::StopAt { .. }, Some(_)) => self.stack.push(feed),
                    (Op::Range { .. }, None) => self.loops.push(feed),
                    _ => {}
                }
            }
            Op::Next { dot, key, element } => {
                let feed = before.next_entry.or(self.loops.last().copied().flatten());
                for slot in [dot, key, element].into_iter().filter(|&slot| slot != NO_SLOT) {
                    self.slots[running.slot(slot)] = feed;
                }
            }
            Op::Repeat(_) if jump.is_some() => {}
            Op::Repeat(_) | Op::Break(_) => _ = self.loops.pop(),
            Op::Pop | Op::Invoke(_) | Op::Jump(_) | Op::Return | Op::Fail(_) => {}
        }
    }

    fn print(&mut self, running: &Running, value: &Value, feed: Feed, start: usize, end: usize) {
        let Some(segments) = value.as_str().and_then(|text| self.trace.segments(text)) else {
            let contents = self.trace.contents(value);
            let segment = Segment::computed(start..end, self.place(running), self.trace.join([feed, contents]));
            return self.trace.output.push(segment);
        };
        for segment in segments_within(&segments, 0..end - start, start) {
            let feed = self.trace.join([segment.feed, feed]);
            self.trace.output.push(Segment { feed, ..segment });
        }
    }

    fn call(&mut self, name: &str, running: &Running, before: &Before, result: Option<&mut Value>) {
        let (place, written) = (self.place(running), self.captured.take());
        let call = Call { name, values: &before.values, feeds: &before.feeds, place, written };
        self.stack.push(result.and_then(|result| (self.flow)(self.trace, &call, result)));
    }

    /// Records the branch that a test left out: its own if it jumped to `target`, and else any `else`.
    fn note_skip(&mut self, running: &Running, target: usize, jumped: bool, feed: Feed) {
        let (ops, spans) = (&running.template.ops, &running.template.spans);
        let skipped = match ops[target - 1] {
            _ if jumped => running.address + 1..target,
            Op::Jump(exit) if spans[target - 1] == spans[running.address] => target..exit as usize,
            _ => return,
        };
        if self.skipped.insert((key(running), jumped)) {
            let start = spans[skipped.start].start;
            let span = Span { start, end: spans[skipped].iter().fold(start, |end, span| end.max(span.end)) };
            self.trace.skips.push(Skip { switch: frame(running.file, running.address), span, feed });
        }
    }
}

fn followed(start: &Value, feed: Feed, fields: &[u8]) -> Feed {
    entry_feed(start, feed, names(fields).map(Value::from))
}
