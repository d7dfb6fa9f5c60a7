//! The shape that versions and the bounds of a constraint share.

/// A version as written, before its numbers are read. Absent parts are empty.
#[derive(Default)]
pub(crate) struct Written<'a> {
    pub(crate) numbers: [&'a str; 3],
    pub(crate) prerelease: &'a str,
    pub(crate) metadata: &'a str,
}

impl<'a> Written<'a> {
    /// Takes `v?N(.N)?(.N)?(-IDS)?(+IDS)?` off the front of `text`, and returns the rest too.
    ///
    /// A number is any run of digits, wildcards and, by a slip in Masterminds' pattern, `|`.
    pub(crate) fn scan(text: &'a str) -> Option<(Self, &'a str)> {
        let mut written = Self::default();
        let mut rest = text.strip_prefix('v').unwrap_or(text);
        for (number, prefix) in written.numbers.iter_mut().zip(["", ".", "."]) {
            let Some(found) = rest.strip_prefix(prefix).and_then(take_number) else { break };
            (*number, rest) = found;
        }
        for (part, prefix) in [(&mut written.prerelease, '-'), (&mut written.metadata, '+')] {
            if let Some(found) = rest.strip_prefix(prefix).and_then(take_identifiers) {
                (*part, rest) = found;
            }
        }
        (!written.numbers[0].is_empty()).then_some((written, rest))
    }

    /// Like [`Written::scan`], for a text that holds nothing else.
    pub(crate) fn whole(text: &'a str) -> Option<Self> {
        Self::scan(text).and_then(|(written, rest)| rest.is_empty().then_some(written))
    }
}

/// Whether `text` is a dotted list of identifiers, or empty.
pub(crate) fn is_identifiers(text: &str) -> bool {
    text.is_empty() || take_identifiers(text).is_some_and(|(_, rest)| rest.is_empty())
}

fn take_number(text: &str) -> Option<(&str, &str)> {
    let length = text.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'x' | b'X' | b'*' | b'|')).count();
    (length > 0).then(|| text.split_at(length))
}

fn take_identifiers(text: &str) -> Option<(&str, &str)> {
    let mut length = 0;
    let mut after_dot = true;
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'.' if !after_dot => after_dot = true,
            b'-' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => (length, after_dot) = (index + 1, false),
            _ => break,
        }
    }
    (length > 0).then(|| text.split_at(length))
}
