//! Errors as data, worded as Helm does where scripts read the words.

use std::fmt;

use whelm_engine::{Activity, ErrorKind};
use whelm_support::lines;

/// The result of any stage.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a chart was not rendered.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting, such as the release's name or a `--set` argument, is not valid.
    #[error("{0}")]
    Usage(String),
    /// A file cannot be read or written, or is not what it should be.
    #[error("{path}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
    File {
        /// The path as the user would give it. Within an archive, it continues the archive's.
        path: String,
        /// The line at fault, from 1.
        line: Option<usize>,
        /// What is wrong.
        cause: String,
    },
    /// An archive passes [`LoadOptions::archive_size`](crate::LoadOptions::archive_size).
    #[error("{path}: unpacks to more than the archive size limit of {} MiB", limit.div_ceil(1 << 20))]
    ArchiveSize {
        /// The archive.
        path: String,
        /// The limit in bytes.
        limit: u64,
    },
    /// Dependencies are declared but not there. Argo CD looks for these words.
    #[error(
        "An error occurred while checking for chart dependencies. You may need to run `helm dependency build` to \
         fetch missing dependencies: found in Chart.yaml, but missing in charts/ directory: {}", .0.join(", ")
    )]
    MissingDependencies(Vec<String>),
    /// The values under a subchart's name are not a map.
    #[error("type mismatch on {path}: the values of a subchart must be a map, not {got}")]
    SubchartValues {
        /// The dotted path of the subchart's values.
        path: String,
        /// The Go type found there.
        got: &'static str,
    },
    /// Values break their charts' schemas.
    #[error("values don't meet the specifications of the schema(s) in the following chart(s):{}", Listed(.0))]
    Schema(Vec<Violation>),
    /// The chart does not support this Kubernetes.
    #[error("chart requires kubeVersion: {required} which is incompatible with Kubernetes {actual}")]
    KubeVersion {
        /// The chart's constraint.
        required: String,
        /// The version in `.Capabilities`.
        actual: String,
    },
    /// A template cannot be parsed, fails, or passes a limit.
    #[error("{}", Worded { error: .0, with_callers: true })]
    Template(whelm_engine::Error),
    /// A template wrote something other than manifests.
    #[error(transparent)]
    InvalidOutput(Box<InvalidOutput>),
}

impl Error {
    /// The message without a template's chain of calls, for one who shows that by other means.
    pub fn headline(&self) -> String {
        match self {
            Self::Template(error) => Worded { error, with_callers: false }.to_string(),
            other => other.to_string(),
        }
    }

    /// A fault in a file as a whole.
    pub fn file(path: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::File { path: path.to_string(), line: None, cause: cause.to_string() }
    }

    /// A fault at a byte of the file's `text`.
    pub(crate) fn file_at(path: impl fmt::Display, text: &[u8], offset: usize, cause: impl fmt::Display) -> Self {
        Self::File { path: path.to_string(), line: Some(lines::number(text, offset)), cause: cause.to_string() }
    }
}

impl From<whelm_engine::Error> for Error {
    fn from(error: whelm_engine::Error) -> Self {
        Self::Template(error)
    }
}

/// One value that breaks a schema.
#[derive(Clone, Debug)]
pub struct Violation {
    /// The chart whose schema it is, by its alias if it has one.
    pub chart: String,
    /// The keys that lead to that chart's values from the top chart's.
    pub section: Vec<String>,
    /// The keys and list indexes that lead on to the value.
    pub path: Vec<String>,
    /// If the value is a map with a key that is not allowed: that key.
    pub unexpected_key: Option<String>,
    /// What is wrong. It never quotes the value, which may be a secret.
    pub message: String,
}

struct Listed<'a>(&'a [Violation]);

impl fmt::Display for Listed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for of_one_chart in self.0.chunk_by(|a, b| a.section == b.section) {
            write!(f, "\n{}:", of_one_chart[0].chart)?;
            for violation in of_one_chart {
                let pointer: String = violation.path.iter().flat_map(|key| ["/", key]).collect();
                write!(f, "\n- at '{pointer}': {}", violation.message)?;
            }
        }
        Ok(())
    }
}

/// Output that is not YAML, or not a Kubernetes object.
#[derive(Clone, Debug, thiserror::Error)]
#[error("YAML parse error on {template}: line {} of its output: {cause}", lines::number(output, *offset))]
pub struct InvalidOutput {
    /// The template's name.
    pub template: String,
    /// All that the template wrote.
    pub output: Vec<u8>,
    /// The byte of `output` at fault.
    pub offset: usize,
    /// What is wrong.
    pub cause: String,
}

struct Worded<'a> {
    error: &'a whelm_engine::Error,
    with_callers: bool,
}

impl fmt::Display for Worded<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        /// Enough to find the way in; endless recursion has thousands.
        const CALLERS_SHOWN: usize = 6;
        let error = self.error;
        let (Some(reported), [innermost, callers @ ..]) = (error.reported_frame(), error.frames()) else {
            return error.fmt(f);
        };
        match error.kind() {
            ErrorKind::Raised(message) => return write!(f, "execution error at ({reported}): {message}"),
            kind if reported.activity == Activity::Parsing => write!(f, "parse error at ({reported}): {kind}")?,
            _ => error.fmt(f)?,
        }
        if innermost.activity == Activity::Parsing
            && let Some(hint) = crate::saved_as::template_hint(&innermost.source.text, innermost.span.start as usize)
        {
            write!(f, " ({hint})")?;
        }
        let callers = if self.with_callers { callers } else { &[] };
        let (skipped, outermost) = callers.split_at(callers.len().saturating_sub(CALLERS_SHOWN));
        if !skipped.is_empty() {
            write!(f, "\n  ... {} more calls", skipped.len())?;
        }
        outermost.iter().try_for_each(|caller| write!(f, "\n  called from {caller}"))
    }
}
