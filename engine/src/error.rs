//! Errors as data: a kind, and the places that led to it.

use std::fmt;

use bstr::{BStr, BString};

use crate::{Limit, Source, Span};

/// The result of parsing, evaluating or calling a function.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, worded as Go does where it has a wording.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not a template.
    #[error("{0}")]
    Syntax(String),
    /// The text ended inside a block, or went on with a `define` or an `else` that the block cannot have.
    #[error("unexpected {found}")]
    MissingEnd {
        /// What came instead, in Go's words.
        found: &'static str,
        /// Every block of the text with the `end` that it was given, in the order of their openings.
        blocks: Vec<Block>,
    },
    /// The library has no such function.
    #[error("function {name:?} not defined")]
    UnknownFunction {
        /// The name as written.
        name: BString,
        /// Where it was looked for.
        library: &'static crate::Library,
    },
    /// Nothing defines this template.
    #[error("template {name:?} not defined")]
    UnknownTemplate {
        /// The name asked for.
        name: BString,
        /// The names that are defined.
        defined: Vec<BString>,
    },
    /// A field was asked of nil.
    #[error("nil pointer evaluating interface {{}}.{0}")]
    NilPointer(BString),
    /// A map lacks a key, under [`MissingKey::Error`](crate::MissingKey::Error).
    #[error("map has no entry for key {0:?}")]
    NoKey(BString),
    /// A field was asked of a type that lacks it.
    #[error("can't evaluate field {name} in type {type_name}")]
    NoField {
        /// The field.
        name: BString,
        /// The type that lacks it.
        type_name: &'static str,
    },
    /// An argument does not fit its parameter.
    #[error("wrong type for value; expected {want}; got {got}")]
    WrongType {
        /// The parameter's type.
        want: &'static str,
        /// The argument's type.
        got: &'static str,
    },
    /// A function got too few or too many arguments.
    #[error("wrong number of args: want {}{want} got {got}", if *.variadic { "at least " } else { "" })]
    WrongCount {
        /// The number of fixed parameters.
        want: usize,
        /// Whether more may follow.
        variadic: bool,
        /// The number of arguments.
        got: usize,
    },
    /// The template's author stopped the render with this message, as Helm's `fail` and `required` do.
    #[error("{0}")]
    Raised(BString),
    /// The render was stopped for going too far.
    #[error(transparent)]
    Limit(Limit),
    /// Any other failure while running.
    #[error("{0}")]
    Failed(String),
}

/// An `if`, `range`, `with`, `define` or `block`.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// The action that opens it.
    pub opening: Span,
    /// The `end` action that the parser matched with it.
    pub end: Option<Span>,
}

/// A place that was running, or being parsed, when an error happened.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The file.
    pub source: Source,
    /// The expression.
    pub span: Span,
    /// What the expression was doing.
    pub activity: Activity,
}

/// What a [`Frame`] was doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Being parsed.
    Parsing,
    /// Calling the function of this name.
    Calling(&'static str),
    /// Running a `template` or `block` action.
    Invoking,
    /// Anything else.
    Evaluating,
}

/// Shows `name:line:column` as Go does: the column from 0, and none for a parse error.
impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (line, column) = self.source.line_and_column(self.span.start);
        write!(f, "{}:{line}", self.source.name)?;
        if self.activity == Activity::Parsing { Ok(()) } else { write!(f, ":{column}") }
    }
}

impl Frame {
    /// The text of the expression.
    pub fn text(&self) -> &BStr {
        BStr::new(self.source.text.get(self.span.range()).unwrap_or_default())
    }
}

/// A failure to parse or run a template.
#[derive(Clone, Debug)]
pub struct Error(Box<Inner>);

#[derive(Clone, Debug)]
struct Inner {
    kind: ErrorKind,
    frames: Vec<Frame>,
    dead_end: Option<DeadEnd>,
}

/// How far a chain of fields such as `.Values.a.b` got before it failed. It holds keys, never values.
#[derive(Clone, Debug)]
pub struct DeadEnd {
    /// The first field that was missing or nil; or, if it is empty, the start of the chain.
    pub field: Span,
    /// The keys of the map that it was looked for in.
    pub keys: Vec<BString>,
    /// Whether that map holds the field, as nil.
    pub is_null: bool,
    /// The type of what the chain started from.
    pub start_type: &'static str,
    /// The keys of what the chain started from.
    pub start_keys: Vec<BString>,
    /// Whether the chain starts from `.`, and would have found a value from `$`.
    pub works_from_root: bool,
}

impl Error {
    /// A function's failure, with its message.
    #[cold]
    pub fn failed(message: impl fmt::Display) -> Self {
        ErrorKind::Failed(message.to_string()).into()
    }

    /// What went wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// Whether a limit was reached. Functions that turn errors into data must still pass these on.
    pub fn is_limit(&self) -> bool {
        matches!(self.0.kind, ErrorKind::Limit(_))
    }

    /// Where it went wrong, innermost first; one more frame for each `include`, `tpl` or `template` on the way.
    pub fn frames(&self) -> &[Frame] {
        &self.0.frames
    }

    /// The place that Go's message names first. Functions wrap an inner error, and `template` actions do not.
    pub fn reported_frame(&self) -> Option<&Frame> {
        let mut frames = self.frames().iter().rev();
        frames.find(|frame| frame.activity != Activity::Invoking).or(self.frames().first())
    }

    /// Where a chain of fields stopped, if that is what failed.
    pub fn dead_end(&self) -> Option<&DeadEnd> {
        self.0.dead_end.as_ref()
    }

    #[cold]
    pub(crate) fn with_dead_end(mut self, dead_end: DeadEnd) -> Self {
        self.0.dead_end = Some(dead_end);
        self
    }

    #[cold]
    pub(crate) fn within(mut self, frame: Frame) -> Self {
        self.0.frames.push(frame);
        self
    }
}

impl From<ErrorKind> for Error {
    #[cold]
    fn from(kind: ErrorKind) -> Self {
        Self(Box::new(Inner { kind, frames: Vec::new(), dead_end: None }))
    }
}

/// Shows the innermost place and the cause, on one line.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(frame) = self.frames().first() else { return self.kind().fmt(f) };
        match frame.activity {
            Activity::Calling(function) => write!(f, "{frame}: error calling {function}: {}", self.kind()),
            _ => write!(f, "{frame}: {}", self.kind()),
        }
    }
}

impl std::error::Error for Error {}
