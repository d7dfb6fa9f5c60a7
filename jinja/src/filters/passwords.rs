//! `password_hash`: the crypt formats, with passlib's defaults.

use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose};
use md5::{Digest, Md5};

use crate::error::{Error, Result, fail};
use crate::plugins::{Table, table};
use crate::python::random::Random;
use crate::python::{Args, Optional, Value, codecs};

pub const FILTERS: Table = table! {
    "password_hash" => password_hash,
};

const ALPHABET: &[u8; 64] = b"./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/// The rounds that a SHA hash does not need to state.
const IMPLICIT_ROUNDS: u32 = 5000;
const MAX_ROUNDS: u32 = 10_000_000;
const MAX_BCRYPT_COST: u32 = 17;

fn password_hash(value: &Value, args: Args) -> Result<Value> {
    let [kind, salt, salt_size, rounds, ident] = args.optional(["hashtype", "salt", "salt_size", "rounds", "ident"])?;
    let password = &codecs::to_bytes(value.text()?);
    let salt = |size: usize| {
        let size = if salt_size.flag()? { Value::from(salt_size.clone()).count()?.min(size) } else { size };
        let salt = if salt.flag()? { Value::from(salt.clone()).to_text()?.to_string() } else { random_salt(size)? };
        if !salt.bytes().all(|byte| ALPHABET.contains(&byte)) {
            fail!("a salt is made of letters, digits, `.` and `/`");
        }
        Ok(salt)
    };
    let short_salt = |size| {
        salt(size).and_then(|salt| if salt.len() > size { fail!("the salt is longer than {size}") } else { Ok(salt) })
    };
    let rounds = |default: u32, most: u32| match u32::try_from(rounds.int_or(0)?) {
        Ok(0) => Ok(default),
        Ok(rounds) if rounds <= most => Ok(rounds),
        _ => Err(Error::limit(format!("`rounds` must be between 1 and {most}"))),
    };
    let hashed = match kind.str_or("sha512")? {
        "sha512" | "sha512_crypt" => sha_crypt('6', password, &short_salt(16)?, rounds(656_000, MAX_ROUNDS)?)?,
        "sha256" | "sha256_crypt" => sha_crypt('5', password, &short_salt(16)?, rounds(535_000, MAX_ROUNDS)?)?,
        "md5" | "md5_crypt" => md5_crypt(password, &short_salt(8)?),
        "blowfish" | "bcrypt" => bcrypt(password, &salt(22)?, rounds(12, MAX_BCRYPT_COST)?, ident.str_or("2b")?)?,
        other => return Err(Error::unsupported(format!("the password hash `{other}`"))),
    };
    Ok(hashed.into())
}

fn random_salt(size: usize) -> Result<String> {
    let mut random = Random::new(None)?;
    (0..size).map(|_| Ok(char::from(ALPHABET[random.below(ALPHABET.len())?]))).collect()
}

/// crypt's Base64, of the digest's bytes in the given order: groups of three, low bits first.
fn encode(digest: &[u8], order: &[usize]) -> String {
    let group = |indices: &[usize]| {
        let bits = indices.iter().fold(0, |bits, index| bits << 8 | usize::from(digest[*index]));
        (0..=indices.len()).map(move |digit| char::from(ALPHABET[bits >> (6 * digit) & 63]))
    };
    order.chunks(3).flat_map(group).collect()
}

fn sha_crypt(id: char, password: &[u8], salt: &str, rounds: u32) -> Result<String> {
    let params = sha_crypt::Params::new(rounds).map_err(|_| Error::new("`rounds` must be at least 1000"))?;
    // Each group takes one byte from each third of the digest, starting in a different third each time.
    let order = |third: usize, turn: usize| {
        (0..third).flat_map(move |group| (0..3).map(move |n| group + (group * turn + n) % 3 * third))
    };
    let encoded = if id == '6' {
        encode(
            &sha_crypt::sha512_crypt(password, salt.as_bytes(), params),
            &order(21, 1).chain([63]).collect::<Vec<_>>(),
        )
    } else {
        encode(
            &sha_crypt::sha256_crypt(password, salt.as_bytes(), params),
            &order(10, 2).chain([31, 30]).collect::<Vec<_>>(),
        )
    };
    let stated = if rounds == IMPLICIT_ROUNDS { String::new() } else { format!("rounds={rounds}$") };
    Ok(format!("${id}${stated}{salt}${encoded}"))
}

fn md5_crypt(password: &[u8], salt: &str) -> String {
    let salt_bytes = salt.as_bytes();
    let alternate = Md5::digest([password, salt_bytes, password].concat());
    let mut start = [password, b"$1$", salt_bytes].concat();
    start.extend(alternate.iter().cycle().take(password.len()));
    let length_bits = std::iter::successors(Some(password.len()), |bits| Some(bits >> 1)).take_while(|bits| *bits > 0);
    start.extend(length_bits.map(|bits| if bits & 1 == 1 { 0 } else { password[0] }));
    let digest = (0..1000).fold(Md5::digest(start), |digest, round| {
        let (first, last) = if round % 2 == 1 { (password, &digest[..]) } else { (&digest[..], password) };
        Md5::digest(
            [first, if round % 3 > 0 { salt_bytes } else { &[] }, if round % 7 > 0 { password } else { &[] }, last]
                .concat(),
        )
    });
    format!("$1${salt}${}", encode(&digest, &[0, 6, 12, 1, 7, 13, 2, 8, 14, 3, 9, 15, 4, 10, 5, 11]))
}

fn bcrypt(password: &[u8], salt: &str, cost: u32, ident: &str) -> Result<String> {
    let version = match ident {
        "2a" => bcrypt::Version::TwoA,
        "2b" => bcrypt::Version::TwoB,
        "2y" => bcrypt::Version::TwoY,
        _ => return Err(Error::unsupported(format!("the bcrypt variant `{ident}`"))),
    };
    let base64 =
        GeneralPurpose::new(&base64::alphabet::BCRYPT, general_purpose::NO_PAD.with_decode_allow_trailing_bits(true));
    let Some(salt) = base64.decode(salt).ok().and_then(|salt| salt.try_into().ok()) else {
        fail!("a bcrypt salt has 22 characters")
    };
    Ok(bcrypt::hash_with_salt(password, cost, salt).map_err(Error::new)?.format_for_version(version))
}
