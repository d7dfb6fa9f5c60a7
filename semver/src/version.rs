//! A semantic version.

use std::cmp::Ordering;
use std::fmt;

use crate::scan::{Written, is_identifiers};
use crate::{Error, SizeLimits};

/// A semantic version. Order and equality ignore its build metadata and its spelling.
#[derive(Clone, Debug, Default)]
pub struct Version {
    pub(crate) numbers: [u64; 3],
    prerelease: String,
    metadata: String,
    original: String,
}

impl Version {
    /// Reads a version loosely: `v` may lead, numbers may be missing or start with zeros. Size limits apply.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::parse_with(text, SizeLimits::Enforced)
    }

    /// Like [`Version::parse`], with a choice of limits.
    pub fn parse_with(text: &str, limits: SizeLimits) -> Result<Self, Error> {
        limits.check(text.len(), SizeLimits::VERSION_BYTES, Error::VersionTooLong)?;
        Self::from_written(&Written::whole(text).ok_or(Error::Version)?, text)
    }

    /// Reads a version exactly as semver.org defines it.
    pub fn parse_strict(text: &str) -> Result<Self, Error> {
        let written = Written::whole(text).filter(|written| !text.starts_with('v') && !written.numbers[2].is_empty());
        if written.ok_or(Error::Version)?.numbers.into_iter().any(has_leading_zero) {
            return Err(Error::LeadingZero);
        }
        Self::parse(text)
    }

    pub(crate) fn from_written(written: &Written, original: &str) -> Result<Self, Error> {
        let mut numbers = [0; 3];
        for (number, digits) in numbers.iter_mut().zip(written.numbers).filter(|(_, digits)| !digits.is_empty()) {
            *number = digits.parse().map_err(|_| if is_numeric(digits) { Error::Overflow } else { Error::Version })?;
        }
        check_prerelease(written.prerelease)?;
        let (prerelease, metadata) = (written.prerelease.into(), written.metadata.into());
        Ok(Self { numbers, prerelease, metadata, original: original.into() })
    }

    /// The first number.
    pub fn major(&self) -> u64 {
        self.numbers[0]
    }

    /// The second number.
    pub fn minor(&self) -> u64 {
        self.numbers[1]
    }

    /// The third number.
    pub fn patch(&self) -> u64 {
        self.numbers[2]
    }

    /// What follows `-`, or nothing.
    pub fn prerelease(&self) -> &str {
        &self.prerelease
    }

    /// What follows `+`, or nothing.
    pub fn metadata(&self) -> &str {
        &self.metadata
    }

    /// The text that was parsed. `Display` gives the normal form instead.
    pub fn original(&self) -> &str {
        &self.original
    }

    /// The next major release.
    pub fn next_major(&self) -> Self {
        self.derive([self.major().wrapping_add(1), 0, 0], "", "")
    }

    /// The next minor release.
    pub fn next_minor(&self) -> Self {
        self.derive([self.major(), self.minor().wrapping_add(1), 0], "", "")
    }

    /// The next patch release; for a prerelease, the release that it leads to.
    pub fn next_patch(&self) -> Self {
        let patch = self.patch().wrapping_add(self.prerelease.is_empty().into());
        self.derive([self.major(), self.minor(), patch], "", "")
    }

    /// This version with another prerelease, or with none.
    pub fn with_prerelease(&self, prerelease: &str) -> Result<Self, Error> {
        check_prerelease(prerelease)?;
        Ok(self.derive(self.numbers, prerelease, &self.metadata))
    }

    /// This version with other build metadata, or with none.
    pub fn with_metadata(&self, metadata: &str) -> Result<Self, Error> {
        if !is_identifiers(metadata) {
            return Err(Error::Metadata);
        }
        Ok(self.derive(self.numbers, &self.prerelease, metadata))
    }

    /// A related version, whose spelling keeps a leading `v`.
    fn derive(&self, numbers: [u64; 3], prerelease: &str, metadata: &str) -> Self {
        let mut next = Self { numbers, prerelease: prerelease.into(), metadata: metadata.into(), original: "".into() };
        next.original = format!("{}{next}", if self.original.starts_with('v') { "v" } else { "" });
        next
    }
}

fn is_numeric(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn has_leading_zero(text: &str) -> bool {
    text.len() > 1 && text.starts_with('0') && is_numeric(text)
}

fn check_prerelease(prerelease: &str) -> Result<(), Error> {
    if !is_identifiers(prerelease) {
        Err(Error::Prerelease)
    } else if prerelease.split('.').any(has_leading_zero) {
        Err(Error::LeadingZero)
    } else {
        Ok(())
    }
}

/// One part of a prerelease. Numbers sort first; one too large for 64 bits counts as a word.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identifier<'a> {
    Number(u64),
    Word(&'a str),
}

fn identifiers(prerelease: &str) -> impl Iterator<Item = Identifier<'_>> {
    prerelease.split('.').map(|part| part.parse().map_or(Identifier::Word(part), Identifier::Number))
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.numbers, self.prerelease.is_empty())
            .cmp(&(other.numbers, other.prerelease.is_empty()))
            .then_with(|| identifiers(&self.prerelease).cmp(identifiers(&other.prerelease)))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Version {}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [major, minor, patch] = self.numbers;
        write!(f, "{major}.{minor}.{patch}")?;
        for (mark, part) in [('-', &self.prerelease), ('+', &self.metadata)] {
            if !part.is_empty() {
                write!(f, "{mark}{part}")?;
            }
        }
        Ok(())
    }
}
