//! Content digests, written `sha256:HEX`.

use std::fmt;

use ring::digest::{SHA256, SHA512};

use crate::error::{Error, Result};

/// A well-formed SHA-256 or SHA-512 digest, the two that the OCI image specification registers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Digest {
    algorithm: &'static ring::digest::Algorithm,
    hex: String,
}

impl Digest {
    pub fn sha256(bytes: &[u8]) -> Self {
        Self::compute(&SHA256, bytes)
    }

    fn compute(algorithm: &'static ring::digest::Algorithm, bytes: &[u8]) -> Self {
        let hex = ring::digest::digest(algorithm, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        Self { algorithm, hex }
    }

    /// Reads `ALGORITHM:HEX`, or the bare SHA-256 that indexes hold.
    pub fn parse(text: &str) -> Option<Self> {
        let (algorithm, hex) = match text.split_once(':').unwrap_or(("sha256", text)) {
            ("sha256", hex) => (&SHA256, hex),
            ("sha512", hex) => (&SHA512, hex),
            _ => return None,
        };
        let well_formed = hex.len() == algorithm.output_len() * 2 && hex.bytes().all(|b| b.is_ascii_hexdigit());
        well_formed.then(|| Self { algorithm, hex: hex.to_ascii_lowercase() })
    }

    pub fn hex(&self) -> &str {
        &self.hex
    }

    /// Fails unless `bytes` have this digest.
    pub fn verify(&self, bytes: &[u8], subject: impl fmt::Display) -> Result<()> {
        let found = Self::compute(self.algorithm, bytes);
        if found == *self {
            return Ok(());
        }
        Err(Error::Digest { subject: subject.to_string(), expected: self.to_string(), found: found.to_string() })
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "sha{}:{}", self.algorithm.output_len() * 8, self.hex)
    }
}
