//! The patterns of `.Files.Glob`, which are those of the Go library gobwas/glob 0.2.3.
//!
//! That library misses some names that a pattern describes, and takes a few that it does not: `{**/*.yml,**/*.yaml}`
//! finds nothing. Which ones depends on how it divides the pattern, so `plan` divides it alike, and `search` has the
//! same blind spots.

mod plan;
mod search;
mod syntax;

use whelm_engine::{Context, Error, Result};

use self::plan::Piece;
use self::syntax::Element;

/// Bounds the depth of a plan.
const MOST_WILDCARDS: usize = 200;

pub(super) struct Glob(Piece);

impl Glob {
    /// Helm takes an invalid pattern to match everything.
    pub(super) fn new(pattern: &[u8]) -> Result<Self> {
        if pattern.iter().filter(|byte| b"*?[{".contains(byte)).count() > MOST_WILDCARDS {
            return Err(Error::failed(format!("the pattern has more than {MOST_WILDCARDS} wildcards")));
        }
        Ok(Self(Piece::of_sequence(&syntax::parse(pattern).unwrap_or_else(|| vec![Element::Stars]))))
    }

    pub(super) fn matches(&self, cx: &Context, name: &str) -> Result<bool> {
        self.0.matches(cx, name.as_bytes())
    }
}
