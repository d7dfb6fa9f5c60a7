//! Regular expressions in Go's syntax, over byte strings.
//!
//! A pattern is translated for `regex-lite`, which starts at once. One that goes on to scan a lot of text is compiled
//! again for `regex`, which is slow to start and much faster to run.

mod class;
mod replacement;
mod translate;

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use whelm_engine::utf8;

pub(crate) use self::replacement::Replacement;

/// About the number of bytes that `regex-lite` scans in the time that `regex` takes to compile.
const BYTES_WORTH_COMPILING: usize = 8 << 10;
/// Room for the largest repetitions that Go accepts.
const PROGRAM_BYTES: usize = 128 << 20;
/// Both engines count more levels than there are groups.
const ENGINE_NESTING: u32 = 5 * translate::MAX_NESTING as u32;

/// Why a pattern was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("error parsing regexp: {problem}: `{pattern}`")]
pub struct Error {
    problem: &'static str,
    pattern: String,
}

/// A compiled pattern.
///
/// ```
/// let regex = whelm_funcs::go::regex::Regex::new(br"^[\w-.]+{$")?;
/// assert!(regex.is_match(b"a-b.c{"));
/// # Ok::<(), whelm_funcs::go::regex::Error>(())
/// ```
#[derive(Debug)]
pub struct Regex {
    lite: regex_lite::Regex,
    fast: OnceLock<Option<regex::Regex>>,
    bytes_scanned: AtomicUsize,
    /// The name of each group from 1 on, or nothing. Unlike in Rust, names may repeat.
    names: Vec<String>,
}

/// Where a match and its groups lie in the text. The whole match is first.
pub(crate) type Groups = [Option<Range<usize>>];

/// Evaluates `$body` with `$engine` as whichever engine suits `$text`. They have the same methods but no common trait.
macro_rules! with_engine {
    ($regex:expr, $text:expr, |$engine:ident| $body:expr) => {
        match $regex.fast_engine($text.len()) {
            Some($engine) => $body,
            None => {
                let $engine = &$regex.lite;
                $body
            }
        }
    };
}

impl Regex {
    /// Compiles a pattern, accepting what Go's `regexp.Compile` accepts.
    pub fn new(pattern: &[u8]) -> Result<Self, Error> {
        let error = |problem| Error { problem, pattern: String::from_utf8_lossy(pattern).into() };
        let source = str::from_utf8(pattern).map_err(|_| error("invalid UTF-8"))?;
        let (translated, names) = translate::translate(source).map_err(error)?;
        let lite =
            regex_lite::RegexBuilder::new(&translated).size_limit(PROGRAM_BYTES).nest_limit(ENGINE_NESTING).build();
        let lite = lite.map_err(|_| error("expression too large"))?;
        Ok(Self { lite, fast: OnceLock::new(), bytes_scanned: AtomicUsize::new(0), names })
    }

    /// Whether the pattern matches anywhere in `text`.
    pub fn is_match(&self, text: &[u8]) -> bool {
        let subject = Subject::new(text);
        with_engine!(self, text, |engine| engine.is_match(&subject.text))
    }

    /// The same pattern in the syntax of the `regex` crate.
    pub fn translated(&self) -> &str {
        self.lite.as_str()
    }

    /// The first `limit` matches.
    pub fn find(&self, text: &[u8], limit: usize) -> Vec<Range<usize>> {
        let subject = Subject::new(text);
        with_engine!(self, text, |engine| {
            engine.find_iter(&subject.text).take(limit).map(|found| subject.locate(found.range())).collect()
        })
    }

    /// Calls `visit` with each match and its groups, until it breaks.
    pub(crate) fn each_match<B>(
        &self,
        text: &[u8],
        mut visit: impl FnMut(&Groups) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let subject = Subject::new(text);
        let mut groups = Vec::new();
        with_engine!(self, text, |engine| {
            engine.captures_iter(&subject.text).try_for_each(|captures| {
                groups.clear();
                groups.extend(captures.iter().map(|group| group.map(|found| subject.locate(found.range()))));
                visit(&groups)
            })
        })
    }

    fn fast_engine(&self, bytes: usize) -> Option<&regex::Regex> {
        if self.bytes_scanned.fetch_add(bytes, Ordering::Relaxed).saturating_add(bytes) < BYTES_WORTH_COMPILING {
            return None;
        }
        self.fast
            .get_or_init(|| regex::RegexBuilder::new(self.lite.as_str()).nest_limit(ENGINE_NESTING).build().ok())
            .as_ref()
    }
}

/// A text to search, in which each bad byte reads as U+FFFD, as in Go.
struct Subject<'a> {
    text: Cow<'a, str>,
    /// Where each such replacement ends.
    replacements: Vec<usize>,
}

impl<'a> Subject<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        if let Ok(text) = str::from_utf8(bytes) {
            return Self { text: text.into(), replacements: Vec::new() };
        }
        let (mut text, mut replacements) = (String::new(), Vec::new());
        for (c, source) in utf8::pieces(bytes) {
            text.push(c);
            if c.len_utf8() != source.len() {
                replacements.push(text.len());
            }
        }
        Self { text: text.into(), replacements }
    }

    /// The same range in the original bytes. A replacement is two bytes longer than what it stands for.
    fn locate(&self, range: Range<usize>) -> Range<usize> {
        let original = |offset| offset - 2 * self.replacements.partition_point(|&end| end <= offset);
        original(range.start)..original(range.end)
    }
}
