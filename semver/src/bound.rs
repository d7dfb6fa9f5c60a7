//! One comparison in a constraint, such as `>=1.2` or `~1.x`.

use crate::scan::Written;
use crate::{SizeLimits, Version};

#[derive(Clone, Copy, Debug)]
enum Operator {
    Equal,
    NotEqual,
    Greater,
    GreaterOrEqual,
    Less,
    LessOrEqual,
    Tilde,
    Caret,
}

/// Longer spellings come before their prefixes.
const OPERATORS: [(&str, Operator); 11] = [
    (">=", Operator::GreaterOrEqual),
    ("=>", Operator::GreaterOrEqual),
    ("<=", Operator::LessOrEqual),
    ("=<", Operator::LessOrEqual),
    ("!=", Operator::NotEqual),
    ("~>", Operator::Tilde),
    (">", Operator::Greater),
    ("<", Operator::Less),
    ("=", Operator::Equal),
    ("~", Operator::Tilde),
    ("^", Operator::Caret),
];

#[derive(Clone, Debug)]
pub(crate) struct Bound {
    operator: Operator,
    /// Has zeros in place of the numbers that were not given.
    version: Version,
    /// How many numbers stand before the first wildcard or missing one.
    given: usize,
}

impl Bound {
    /// Takes a bound off the front of `text`, and returns the rest too.
    pub(crate) fn scan(text: &str, limits: SizeLimits) -> Option<(Self, &str)> {
        let spelled = OPERATORS.iter().find_map(|(sign, operator)| Some((*operator, text.strip_prefix(sign)?)));
        let (operator, text) = spelled.unwrap_or((Operator::Equal, text));
        let text = text.trim_ascii_start();
        let (mut written, rest) = Written::scan(text)?;

        let given = written.numbers.iter().take_while(|number| !matches!(**number, "" | "x" | "X" | "*")).count();
        let mut length = text.len() - rest.len();
        if given < 3 {
            // The limit applies to the version with its zeros filled in.
            written.numbers[given..].fill("0");
            let parts = written.numbers.iter().chain([&written.prerelease]).filter(|part| !part.is_empty());
            length = parts.map(|part| part.len() + 1).sum::<usize>() - 1;
        }
        if limits == SizeLimits::Enforced && length > SizeLimits::VERSION_BYTES {
            return None;
        }
        Some((Self { operator, version: Version::from_written(&written, "").ok()?, given }, rest))
    }

    pub(crate) fn names_prerelease(&self) -> bool {
        !self.version.prerelease().is_empty()
    }

    /// A lone `*` stands for 0.0.0 under most operators, which gives odd results; Helm has them too.
    pub(crate) fn admits(&self, candidate: &Version) -> bool {
        let Self { operator, version, given } = self;
        let leading = |count: usize| candidate.numbers[..count].cmp(&version.numbers[..count]);
        let starts_here = |shared: usize| candidate >= version && leading(shared).is_eq();
        match (operator, given) {
            (Operator::Equal, 3) => candidate == version,
            (Operator::Equal | Operator::Tilde, 0 | 3) if version.numbers == [0; 3] => candidate >= version,
            (Operator::Equal | Operator::Tilde, _) => starts_here(2.min(*given)),
            (Operator::NotEqual, 1) => leading(1).is_ne(),
            (Operator::NotEqual, 2) => leading(2).is_ne() || candidate.prerelease() != version.prerelease(),
            (Operator::NotEqual, _) => candidate != version,
            (Operator::Greater, 1 | 2) => leading(*given).is_gt(),
            (Operator::Greater, _) => candidate > version,
            (Operator::GreaterOrEqual, _) => candidate >= version,
            (Operator::Less, _) => candidate < version,
            (Operator::LessOrEqual, 3) => candidate <= version,
            (Operator::LessOrEqual, 1) => leading(1).is_le(),
            (Operator::LessOrEqual, _) => leading(2).is_le(),
            (Operator::Caret, _) if version.major() > 0 || *given == 1 => starts_here(1),
            (Operator::Caret, _) if version.minor() > 0 || *given == 2 => starts_here(2),
            (Operator::Caret, _) => starts_here(3),
        }
    }
}
