//! Checksums of strings.

use data_encoding::HEXLOWER;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};
use whelm_engine::{Context, Func, Result, funcs};

pub(crate) static HASHES: &[Func] = funcs! {
    "sha1sum" => hex_digest::<Sha1>,
    "sha256sum" => hex_digest::<Sha256>,
    "sha512sum" => hex_digest::<Sha512>,
    "adler32sum" => adler32sum,
};

/// Counts a pass over a text against the step limit.
pub(crate) fn spend_on_text(cx: &Context, text: &[u8]) -> Result<()> {
    cx.spend(text.len() as u64 / 256)
}

/// A hash, in hexadecimal.
///
/// `{{ sha1sum "a" | trunc 8 }} {{ sha256sum "a" | trunc 8 }} {{ sha512sum "a" | trunc 8 }}` gives `86f7e437 ca978112 1f40fc92`.
fn hex_digest<Hash: Digest>(cx: &Context, text: &[u8]) -> Result<String> {
    spend_on_text(cx, text)?;
    Ok(HEXLOWER.encode(&Hash::digest(text)))
}

/// The Adler-32 checksum, in decimal.
///
/// `{{ adler32sum "a" }}` gives `6422626`.
fn adler32sum(cx: &Context, text: &[u8]) -> Result<String> {
    spend_on_text(cx, text)?;
    Ok(adler2::adler32_slice(text).to_string())
}
