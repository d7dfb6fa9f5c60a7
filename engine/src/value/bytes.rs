//! Shared, immutable bytes.

use std::ops::Deref;
use std::rc::Rc;

use super::heap;

/// The contents of a `[]uint8`, or of a long string.
#[derive(Clone, Debug)]
pub struct Bytes(Rc<[u8]>);

impl From<&[u8]> for Bytes {
    #[inline]
    fn from(bytes: &[u8]) -> Self {
        heap::charge(bytes.len());
        Self(bytes.into())
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Drop for Bytes {
    #[inline]
    fn drop(&mut self) {
        if Rc::strong_count(&self.0) == 1 {
            heap::refund(self.0.len());
        }
    }
}
