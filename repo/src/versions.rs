//! Version ranges as commands take them.

use whelm_semver::Constraint;

use crate::error::{Result, invalid};

/// Reads a range. An empty one stands for any release that is not a pre-release.
pub(crate) fn parse_range(range: &str) -> Result<Constraint> {
    Constraint::parse(if range.is_empty() { "*" } else { range }).map_err(|error| invalid!("{error}"))
}
