//! Versions and constraints under the rules of Masterminds/semver, the library that Helm uses.
//!
//! They are not Cargo's: `1.2.3` as a constraint is exact, `v1.2` is a version, and one prerelease bound admits
//! prereleases for its whole group.
//!
//! ```
//! use whelm_semver::{Constraint, Version};
//!
//! let constraint = Constraint::parse(">=1.21-0 <2 || 3.x")?;
//! assert!(constraint.matches(&Version::parse("v1.30.2-gke.1")?));
//! assert!(!constraint.matches(&Version::parse("3.1.0-rc.1")?));
//! # Ok::<(), whelm_semver::Error>(())
//! ```

mod bound;
mod constraint;
mod scan;
mod version;

pub use constraint::Constraint;
pub use version::Version;

/// Whether oversized text is refused, as it is from Helm 4.2 on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SizeLimits {
    /// A version has at most 256 bytes; a constraint at most 512 bytes and 32 alternatives.
    #[default]
    Enforced,
    /// Any size is accepted.
    Ignored,
}

impl SizeLimits {
    const VERSION_BYTES: usize = 256;
    const CONSTRAINT_BYTES: usize = 512;
    const ALTERNATIVES: usize = 32;

    fn check(self, size: usize, limit: usize, error: Error) -> Result<(), Error> {
        if self == Self::Enforced && size > limit { Err(error) } else { Ok(()) }
    }
}

/// Why a text is not a version or a constraint.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The text does not have the shape of a version.
    #[error("invalid semantic version")]
    Version,
    /// A number does not fit in 64 bits.
    #[error("version segment is out of range")]
    Overflow,
    /// A number that may not start with a zero does.
    #[error("version segment starts with 0")]
    LeadingZero,
    /// The prerelease is not a dotted list of letters, digits and hyphens.
    #[error("invalid prerelease string")]
    Prerelease,
    /// The build metadata is not a dotted list of letters, digits and hyphens.
    #[error("invalid metadata string")]
    Metadata,
    /// This alternative of a constraint cannot be read.
    #[error("improper constraint: {0:?}")]
    Constraint(String),
    /// See [`SizeLimits::Enforced`].
    #[error("version string is too long (max {} bytes)", SizeLimits::VERSION_BYTES)]
    VersionTooLong,
    /// See [`SizeLimits::Enforced`].
    #[error("constraint string is too long (max {} bytes)", SizeLimits::CONSTRAINT_BYTES)]
    ConstraintTooLong,
    /// See [`SizeLimits::Enforced`].
    #[error("too many constraint groups (max {})", SizeLimits::ALTERNATIVES)]
    TooManyAlternatives,
}
