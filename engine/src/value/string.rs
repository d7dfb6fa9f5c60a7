//! Go strings: immutable bytes that need not be UTF-8.

use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;
use std::ops::{Deref, Range};

use bstr::BStr;

use super::Bytes;

const INLINE: usize = 22;

/// A Go string. Short ones, which most keys and values are, need no allocation.
#[derive(Clone)]
pub struct Str(Repr);

#[derive(Clone)]
enum Repr {
    Inline { len: u8, bytes: [u8; INLINE] },
    Shared { origin: Option<Origin>, bytes: Bytes },
}

/// Where a string, or the map entry under a key, came from: an index into a tracer's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Origin(pub NonZeroU32);

impl Str {
    /// `""`
    pub const EMPTY: Self = Self(Repr::Inline { len: 0, bytes: [0; INLINE] });

    /// The bytes.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        match &self.0 {
            Repr::Inline { len, bytes } => &bytes[..usize::from(*len).min(INLINE)],
            Repr::Shared { bytes, .. } => bytes,
        }
    }

    /// `text[range]`, which is quicker where a whole inline string's worth of bytes can be copied from there.
    #[inline(always)]
    pub(crate) fn within(text: &[u8], range: Range<usize>) -> Self {
        match text[range.start..].first_chunk() {
            Some(&bytes) if range.len() <= INLINE => Self(Repr::Inline { len: range.len() as u8, bytes }),
            _ => text[range].into(),
        }
    }

    #[inline(always)]
    pub(super) fn is_inline(&self) -> bool {
        matches!(self.0, Repr::Inline { .. })
    }

    /// The mark that [`Str::with_origin`] left. Clones keep it, and comparisons ignore it.
    pub fn origin(&self) -> Option<Origin> {
        match self.0 {
            Repr::Inline { .. } => None,
            Repr::Shared { origin, .. } => origin,
        }
    }

    /// The same text, marked with where it came from.
    pub fn with_origin(&self, origin: Origin) -> Self {
        let bytes = match &self.0 {
            Repr::Inline { .. } => self.as_bytes().into(),
            Repr::Shared { bytes, .. } => bytes.clone(),
        };
        Self(Repr::Shared { origin: Some(origin), bytes })
    }
}

impl From<&[u8]> for Str {
    #[inline]
    fn from(text: &[u8]) -> Self {
        if text.len() > INLINE {
            return Self(Repr::Shared { origin: None, bytes: text.into() });
        }
        let mut bytes = [0; INLINE];
        bytes[..text.len()].copy_from_slice(text);
        Self(Repr::Inline { len: text.len() as u8, bytes })
    }
}

macro_rules! str_from {
    ($($from:ty),*) => {$(
        impl From<$from> for Str {
            #[inline]
            fn from(text: $from) -> Self {
                AsRef::<[u8]>::as_ref(&text).into()
            }
        }
    )*};
}

str_from!(Vec<u8>, &str, String, Cow<'_, [u8]>);

impl From<&Str> for Str {
    #[inline]
    fn from(text: &Str) -> Self {
        text.clone()
    }
}

impl Default for Str {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Deref for Str {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl AsRef<[u8]> for Str {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl Borrow<[u8]> for Str {
    #[inline]
    fn borrow(&self) -> &[u8] {
        self
    }
}

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl Eq for Str {}

impl PartialOrd for Str {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Str {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_bytes().cmp(other.as_bytes())
    }
}

impl Hash for Str {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(BStr::new(self), f)
    }
}

/// For messages: invalid UTF-8 shows as U+FFFD.
impl fmt::Display for Str {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(BStr::new(self), f)
    }
}
