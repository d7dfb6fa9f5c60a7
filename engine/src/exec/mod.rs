//! Runs templates.

mod call;
mod fields;
mod loops;
mod machine;
mod operands;
mod short_cuts;
mod tracer;

use std::borrow::Cow;

use foldhash::HashMap;
use whelm_support::stack;

use self::loops::Loop;
use self::tracer::Tracer;
use crate::namespace::File;
use crate::template::Routine;
use crate::trace::{Flow, Segment, Trace};
use crate::{Context, Error, ErrorKind, Library, Limit, Namespace, Result, Source, Str, Syntax, Template, Value};

/// Go's limit on nested `template` actions.
const MOST_INVOCATIONS: usize = 100_000;
/// How much text [`Executor::expand`] keeps parsed.
const CACHED_TEXT: usize = 4 << 20;
/// A parsed text, however short, takes about as much memory as one this long.
const LEAST_TEXT: usize = 512;

/// What a missing map key reads as: Go's `missingkey` option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissingKey {
    /// "No value", whose own fields are missing too. This is Go's default.
    Invalid,
    /// The zero of the map's values, usually a nil interface. Helm chooses this.
    Zero,
    /// An error.
    Error,
}

/// Runs the templates of one render, one after another.
pub struct Executor<'a> {
    cx: &'a Context,
    namespace: &'a Namespace,
    missing_key: MissingKey,
    /// Nested templates write at the end, and their text is cut off again.
    out: Vec<u8>,
    stack: Vec<Value>,
    /// The variables of all running routines.
    slots: Vec<Value>,
    loops: Vec<Loop>,
    invocations: usize,
    /// How often each name is being included, by its number.
    included: Vec<usize>,
    /// The numbers of names that only overlays define, which follow those of the namespace.
    later_numbers: HashMap<Str, usize>,
    /// The functions of the template being rendered.
    library: Option<&'static Library>,
    /// Texts being expanded that define templates, innermost last.
    overlays: Vec<File>,
    parsed_texts: HashMap<Str, File>,
    parsed_bytes: usize,
    tracer: Option<Box<Tracer<'a>>>,
}

impl<'a> Executor<'a> {
    /// An executor for one render.
    pub fn new(cx: &'a Context, namespace: &'a Namespace, missing_key: MissingKey) -> Self {
        Self {
            cx,
            namespace,
            missing_key,
            out: Vec::new(),
            stack: Vec::new(),
            slots: Vec::new(),
            loops: Vec::new(),
            invocations: 0,
            included: vec![0; namespace.numbers()],
            later_numbers: HashMap::default(),
            library: None,
            overlays: Vec::new(),
            parsed_texts: HashMap::default(),
            parsed_bytes: 0,
            tracer: None,
        }
    }

    /// The same executor, recording into `trace`. The output stays the same.
    pub fn traced(self, trace: &'a mut Trace, flow: Flow) -> Self {
        Self { tracer: Some(Box::new(Tracer::new(trace, flow))), ..self }
    }

    /// The segments of what a traced executor rendered since the last call, by their offsets in the buffer.
    pub fn take_segments(&mut self) -> Vec<Segment> {
        self.tracer.as_mut().map(|tracer| std::mem::take(&mut tracer.trace.output)).unwrap_or_default()
    }

    /// Runs the file or definition `name` on `dot`, and appends its text to `out`, even if it then fails.
    pub fn render(&mut self, name: impl AsRef<[u8]>, dot: &Value, out: &mut Vec<u8>) -> Result<()> {
        let (_, file, routine) = self.find(name.as_ref())?;
        self.library = Some(file.template.library);
        std::mem::swap(&mut self.out, out);
        let result = self.run(&file, routine, dot.clone());
        std::mem::swap(&mut self.out, out);
        // A failure leaves its operands behind.
        self.stack.clear();
        self.loops.clear();
        result
    }

    /// For a [`Body::Nested`](crate::Body::Nested) function: the text of the template `name`, run on `dot`.
    ///
    /// It fails if that template is already being included `most_nested` times.
    pub fn include(&mut self, name: &Str, dot: &Value, most_nested: usize) -> Result<Str> {
        let (number, file, routine) = self.find(name)?;
        let number = number.unwrap_or_else(|| {
            *self.later_numbers.entry(name.clone()).or_insert_with(|| {
                self.included.push(0);
                self.included.len() - 1
            })
        });
        if self.included[number] >= most_nested {
            return Err(Error::failed(format_args!(
                "rendering template has a nested reference name: {name}: exceeded the limit of {most_nested} levels"
            )));
        }
        self.included[number] += 1;
        let text = self.capture(&file, routine, dot);
        self.included[number] -= 1;
        text
    }

    /// For a [`Body::Nested`](crate::Body::Nested) function: parses `text` as a template called `name`, and runs it
    /// on `dot`. What it defines hides other definitions until it ends.
    pub fn expand(&mut self, name: &str, text: &Str, dot: &Value) -> Result<Str> {
        let Some(library) = self.library.filter(|_| has_action(text)) else {
            return Ok(text.clone());
        };
        let file = self.parse_text(name, text, library)?;
        let outer_overlays = self.overlays.len();
        if !file.template.definitions.is_empty() {
            self.overlays.push(file.clone());
        }
        let expanded = self.capture(&file, file.template.main, dot);
        self.overlays.truncate(outer_overlays);
        expanded
    }

    fn parse_text(&mut self, name: &str, text: &Str, library: &'static Library) -> Result<File> {
        if let Some(file) = self.parsed_texts.get(text) {
            return Ok(file.clone());
        }
        self.cx.spend(text.len() as u64 / 8)?;
        let source = Source::new(name, text.as_bytes());
        let file = File { template: Template::parse(&source, &Syntax::new(library))?.into(), name: source.name };
        if self.parsed_bytes > CACHED_TEXT {
            self.parsed_texts.clear();
            self.parsed_bytes = 0;
        }
        self.parsed_bytes += text.len().max(LEAST_TEXT);
        self.parsed_texts.insert(text.clone(), file.clone());
        Ok(file)
    }

    fn capture(&mut self, file: &File, routine: Routine, dot: &Value) -> Result<Str> {
        let (cx, start) = (self.cx, self.out.len());
        let result = cx.descend(|| self.run(file, routine, dot.clone()));
        let text = result.map(|()| Str::from(&self.out[start..]));
        self.out.truncate(start);
        match &mut self.tracer {
            None => text,
            Some(tracer) => text.map(|text| tracer.capture(&text, start)),
        }
    }

    /// The `template` action.
    fn invoke(&mut self, name: &[u8], dot: Value) -> Result<()> {
        if self.invocations >= MOST_INVOCATIONS {
            return Err(ErrorKind::Limit(Limit::Invocations(MOST_INVOCATIONS)).into());
        }
        self.cx.spend(1)?;
        let (_, file, routine) = self.find(name)?;
        self.invocations += 1;
        let result = stack::grow(self.invocations, || self.run(&file, routine, dot));
        self.invocations -= 1;
        result
    }

    /// Also gives the name's number, if the namespace has one for it.
    fn find(&self, name: &[u8]) -> Result<(Option<usize>, Cow<'a, File>, Routine)> {
        let linked = self.namespace.find(name);
        let number = linked.map(|(number, ..)| number);
        let mut found = linked.map(|(_, file, routine)| (number, Cow::Borrowed(file), routine));
        for overlay in &self.overlays {
            if let Some(routine) = overlay.definition(name).filter(|routine| !routine.is_blank || found.is_none()) {
                found = Some((number, Cow::Owned(overlay.clone()), routine));
            }
        }
        found.ok_or_else(|| {
            let defined = self.namespace.names().map(Into::into).collect();
            ErrorKind::UnknownTemplate { name: name.into(), defined }.into()
        })
    }
}

/// Braces are rare, so this beats setting up a search for both.
fn has_action(text: &[u8]) -> bool {
    memchr::memchr_iter(b'{', text).any(|at| text[at..].starts_with(b"{{"))
}
