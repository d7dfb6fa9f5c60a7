//! Constraints: alternatives joined by `||`, each a list of bounds that must all hold.

use std::borrow::Cow;

use crate::bound::Bound;
use crate::scan::Written;
use crate::{Error, SizeLimits, Version};

/// A set of acceptable versions, such as `>=1.2, <2 || 3.1 - 3.4`.
#[derive(Clone, Debug)]
pub struct Constraint {
    alternatives: Vec<Vec<Bound>>,
}

impl Constraint {
    /// Reads a constraint. Size limits apply.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::parse_with(text, SizeLimits::Enforced)
    }

    /// Like [`Constraint::parse`], with a choice of limits.
    pub fn parse_with(text: &str, limits: SizeLimits) -> Result<Self, Error> {
        limits.check(text.len(), SizeLimits::CONSTRAINT_BYTES, Error::ConstraintTooLong)?;
        let alternatives: Vec<_> = expand_ranges(text)
            .split("||")
            .map(|text| parse_bounds(text, limits).ok_or_else(|| Error::Constraint(text.into())))
            .collect::<Result<_, _>>()?;
        limits.check(alternatives.len(), SizeLimits::ALTERNATIVES, Error::TooManyAlternatives)?;
        Ok(Self { alternatives })
    }

    /// Whether `version` is acceptable. A prerelease needs an alternative that names some prerelease.
    pub fn matches(&self, version: &Version) -> bool {
        self.alternatives.iter().any(|bounds| {
            (version.prerelease().is_empty() || bounds.iter().any(Bound::names_prerelease))
                && bounds.iter().all(|bound| bound.admits(version))
        })
    }
}

/// Reads bounds separated by spaces or a comma.
fn parse_bounds(text: &str, limits: SizeLimits) -> Option<Vec<Bound>> {
    let mut bounds = Vec::new();
    let mut text = text.trim_ascii();
    loop {
        let (bound, rest) = Bound::scan(text, limits)?;
        bounds.push(bound);
        if rest.is_empty() {
            return Some(bounds);
        }
        text = rest.trim_ascii_start();
        text = text.strip_prefix(',').map_or(text, str::trim_ascii_start);
        if text.len() == rest.len() {
            return None;
        }
    }
}

/// Rewrites each `A - B` as `>= A, <= B`.
///
/// Masterminds does this to the text before it looks for `||`, and swallows the space before `A`. Both show.
fn expand_ranges(text: &str) -> Cow<'_, str> {
    let mut expanded = String::new();
    let mut done = 0;
    for (hyphen, _) in text.match_indices('-') {
        let Some(before) = text.get(done..hyphen) else { continue };
        if let Some((kept, low, high, rest)) = range_around(before, &text[hyphen + 1..]) {
            expanded.extend([kept, ">= ", low, ", <= ", high, " "]);
            done = text.len() - rest.len();
        }
    }
    if done == 0 { text.into() } else { (expanded + &text[done..]).into() }
}

/// Given the text on both sides of a hyphen: what precedes the range, its two ends, and what follows it.
fn range_around<'a>(before: &'a str, after: &'a str) -> Option<(&'a str, &'a str, &'a str, &'a str)> {
    let is_space = |c: char| c.is_ascii_whitespace();
    let before = before.strip_suffix(is_space)?.trim_ascii_end();
    let after = after.strip_prefix(is_space)?.trim_ascii_start();
    let (_, rest) = Written::scan(after)?;
    let word = before.rsplit(is_space).next()?;
    let low = word.char_indices().map(|(start, _)| &word[start..]).find(|tail| Written::whole(tail).is_some())?;
    let kept = before.strip_suffix(low)?.trim_ascii_end();
    Some((kept, low, after.strip_suffix(rest)?, rest.trim_ascii_start()))
}
