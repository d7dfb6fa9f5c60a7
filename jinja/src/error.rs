//! Errors, and how they are shown.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use whelm_support::lines;
use whelm_support::near::nearest;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Returns an [`Error`] with a formatted message.
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::error::Error::new(format!($($message)*)))
    };
}
pub(crate) use fail;

const MAX_FRAMES_SHOWN: usize = 4;
const MAX_MESSAGE_CHARS: usize = 400;

/// Why a template or its variables could not be rendered. It displays with the lines at fault.
#[derive(Debug, Clone)]
pub struct Error(Box<Inner>);

#[derive(Debug, Clone)]
struct Inner {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    /// Text to underline in the next frame, if its line has it.
    subject: Option<String>,
    /// Innermost first.
    frames: Vec<Frame>,
    /// Whether the next frame is a less exact version of the last one.
    settled: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    /// An undefined value was used. Inside a variable, this only makes the variable undefined.
    Undefined,
    /// Ansible might succeed, but whelm cannot give its result. Nothing may swallow this.
    Unsupported,
    Other,
}

/// A template or a data file, kept to show its lines.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl fmt::Display, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.to_string(), text: text.into() })
    }
}

#[derive(Debug, Clone)]
struct Frame {
    source: Arc<Source>,
    line: usize,
    subject: Option<String>,
}

impl Error {
    #[cold]
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        let message = shorten(message.to_string());
        Self(Box::new(Inner {
            kind: ErrorKind::Other,
            message,
            help: None,
            subject: None,
            frames: Vec::new(),
            settled: false,
        }))
    }

    pub(crate) fn unsupported(what: impl fmt::Display) -> Self {
        Self::new(format!("whelm does not support {what}")).with_kind(ErrorKind::Unsupported)
    }

    pub(crate) fn limit(what: impl fmt::Display) -> Self {
        Self::new(what).with_kind(ErrorKind::Unsupported)
    }

    pub(crate) fn io(path: &Path, cause: &std::io::Error) -> Self {
        Self::new(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Stops an undefined value from being forgiven further out.
    pub(crate) fn fatal(self) -> Self {
        if self.kind() == ErrorKind::Undefined { self.with_kind(ErrorKind::Other) } else { self }
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn about(mut self, subject: &str) -> Self {
        self.0.subject = Some(subject.to_owned());
        self
    }

    /// Suggests the candidate that `name` is most likely a misspelling of.
    pub(crate) fn suggest<S: AsRef<str>>(self, name: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        match nearest(name, candidates) {
            Some(candidate) => self.with_help(format!("did you mean `{}`?", candidate.as_ref())),
            None => self,
        }
    }

    /// Says what was being done, unless the error already names an undefined value or a place.
    pub(crate) fn during(mut self, activity: impl fmt::Display) -> Self {
        if self.0.kind != ErrorKind::Undefined && self.0.frames.is_empty() {
            self.0.message = format!("{activity}: {}", self.0.message);
        }
        self
    }

    /// Adds the next place outwards. Lines count from 1.
    pub(crate) fn at(mut self, source: &Arc<Source>, line: usize) -> Self {
        let subject = self.0.subject.take();
        let repeats = self.0.frames.last().is_some_and(|last| last.line == line && Arc::ptr_eq(&last.source, source));
        if !std::mem::take(&mut self.0.settled) && !repeats {
            self.0.frames.push(Frame { source: source.clone(), line, subject });
        }
        self
    }

    /// Makes the place just added stand for the next one too.
    pub(crate) fn settled(mut self) -> Self {
        self.0.settled = true;
        self
    }

    /// Places the error at a byte offset, unless it has a place already.
    pub(crate) fn or_at_offset(self, source: &Arc<Source>, offset: usize) -> Self {
        if !self.0.frames.is_empty() {
            return self;
        }
        self.at(source, lines::number(source.text.as_bytes(), offset))
    }
}

fn shorten(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(MAX_MESSAGE_CHARS) {
        text.truncate(end);
        text.push_str("...");
    }
    text
}

impl Frame {
    fn add_to<'a>(&'a self, group: Group<'a>) -> Group<'a> {
        let Some(line) = self.source.text.split('\n').nth(self.line.saturating_sub(1)) else {
            return group.element(Origin::path(self.source.name.as_str()));
        };
        let line = line.trim_end();
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let subject = self.subject.as_deref().and_then(|subject| {
            let mut spans = line.match_indices(subject).map(|(start, found)| start..start + found.len());
            spans.find(|span| !line[..span.start].ends_with(is_word) && !line[span.end..].starts_with(is_word))
        });
        let span = subject.unwrap_or(line.len() - line.trim_start().len()..line.len());
        let snippet = Snippet::source(line).line_start(self.line).path(self.source.name.as_str());
        group.element(snippet.annotation(AnnotationKind::Primary.span(span)))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Inner { message, help, frames, .. } = &*self.0;
        let mut frames: Vec<&Frame> = frames.iter().collect();
        if frames.len() > MAX_FRAMES_SHOWN {
            frames.drain(MAX_FRAMES_SHOWN - 1..frames.len() - 1);
        }
        let mut group = Group::with_title(Level::ERROR.no_name().primary_title(message.as_str()));
        if let Some(frame) = frames.first() {
            group = frame.add_to(group);
        }
        if let Some(help) = help {
            group = group.element(Level::HELP.message(help.as_str()));
        }
        let callers = frames
            .iter()
            .skip(1)
            .map(|frame| frame.add_to(Group::with_title(Level::NOTE.secondary_title("used here"))));
        let report: Vec<Group<'_>> = std::iter::once(group).chain(callers).collect();
        out.write_str(Renderer::plain().render(&report).trim_end())
    }
}

impl std::error::Error for Error {}
