//! Random strings and numbers, all from the world's cryptographic stream.

use chacha20::ChaCha20Rng;
use chacha20::rand_core::Rng;
use data_encoding::HEXLOWER;
use whelm_engine::{Context, Error, Func, Int, Result, funcs, utf8};

use crate::World;
use crate::encodings::b64enc;

pub(crate) static RANDOM: &[Func] = funcs! {
    "randAlpha" => rand_alpha,
    "randAlphaNum" => rand_alpha_num,
    "randNumeric" => rand_numeric,
    "randAscii" => rand_ascii,
    "randInt" => rand_int,
    "randBytes" => rand_bytes,
    "shuffle" => shuffle,
    "uuidv4" => uuidv4,
};

/// A number below `limit`, which is not zero, with no bias.
pub(crate) fn below(stream: &mut ChaCha20Rng, limit: u64) -> u64 {
    loop {
        let candidate = stream.next_u64() >> limit.leading_zeros();
        if candidate < limit {
            return candidate;
        }
    }
}

pub(crate) fn random_array<const N: usize>(world: &World) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    world.random(|stream| stream.fill_bytes(&mut bytes))?;
    Ok(bytes)
}

/// A negative length gives the empty string.
fn random_text(cx: &Context, world: &World, Int(length): Int, is_allowed: fn(&u8) -> bool) -> Result<Vec<u8>> {
    let length = length.max(0) as usize;
    cx.reserve(length)?;
    cx.spend(length as u64)?;
    let alphabet: Vec<u8> = (b' '..=b'~').filter(is_allowed).collect();
    world.random(|stream| (0..length).map(|_| alphabet[below(stream, alphabet.len() as u64) as usize]).collect())
}

/// Random letters.
///
/// `{{ randAlpha 8 | regexMatch "^[a-zA-Z]{8}$" }}` gives `true`.
fn rand_alpha(cx: &Context, world: &World, length: Int) -> Result<Vec<u8>> {
    random_text(cx, world, length, u8::is_ascii_alphabetic)
}

/// Random letters and digits.
///
/// `{{ randAlphaNum 8 | regexMatch "^[a-zA-Z0-9]{8}$" }}` gives `true`.
fn rand_alpha_num(cx: &Context, world: &World, length: Int) -> Result<Vec<u8>> {
    random_text(cx, world, length, u8::is_ascii_alphanumeric)
}

/// Random digits.
///
/// `{{ randNumeric 8 | regexMatch "^[0-9]{8}$" }}` gives `true`.
fn rand_numeric(cx: &Context, world: &World, length: Int) -> Result<Vec<u8>> {
    random_text(cx, world, length, u8::is_ascii_digit)
}

/// Random printable ASCII, spaces included.
///
/// `{{ randAscii 8 | regexMatch "^[ -~]{8}$" }}` gives `true`.
fn rand_ascii(cx: &Context, world: &World, length: Int) -> Result<Vec<u8>> {
    random_text(cx, world, length, |_| true)
}

/// A random `int` from `low` to just below `high`.
///
/// `{{ randInt 5 6 }}` gives `5`.
fn rand_int(world: &World, Int(low): Int, Int(high): Int) -> Result<Int> {
    let width @ 1.. = high.wrapping_sub(low) else {
        return Err(Error::failed(format!("cannot pick a number from {low} to below {high}")));
    };
    world.random(|stream| Int(low.wrapping_add_unsigned(below(stream, width as u64))))
}

/// Random bytes, in base64.
///
/// `{{ randBytes 10 | b64dec | len }}` gives `10`.
fn rand_bytes(cx: &Context, world: &World, Int(count): Int) -> Result<String> {
    let count = usize::try_from(count).map_err(|_| Error::failed("the number of bytes is negative"))?;
    cx.reserve(count.saturating_mul(2))?;
    let mut bytes = vec![0; count];
    world.random(|stream| stream.fill_bytes(&mut bytes))?;
    Ok(b64enc(&bytes))
}

/// The characters in a random order.
///
/// `{{ shuffle "cab" | splitList "" | sortAlpha }}` gives `[a b c]`.
fn shuffle(cx: &Context, world: &World, text: &[u8]) -> Result<String> {
    cx.reserve(text.len() * size_of::<char>())?;
    cx.spend(text.len() as u64)?;
    let mut chars: Vec<char> = utf8::chars(text).collect();
    world
        .random(|stream| (1..chars.len()).for_each(|last| chars.swap(last, below(stream, last as u64 + 1) as usize)))?;
    Ok(chars.into_iter().collect())
}

/// A random UUID.
///
/// `{{ uuidv4 | regexMatch "^.{8}-.{4}-4.{3}-[89ab].{3}-.{12}$" }}` gives `true`.
fn uuidv4(world: &World) -> Result<String> {
    let mut bytes: [u8; 16] = random_array(world)?;
    bytes[6] = 0x40 | bytes[6] & 0x0f;
    bytes[8] = 0x80 | bytes[8] & 0x3f;
    Ok([0..4, 4..6, 6..8, 8..10, 10..16].map(|group| HEXLOWER.encode(&bytes[group])).join("-"))
}
