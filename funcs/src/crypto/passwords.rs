//! Hashing and deriving passwords.

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use whelm_engine::{Context, Error, Result, Uint32};

use super::SLOW_STEPS;
use crate::World;
use crate::random::random_array;

const BCRYPT_COST: u32 = 10;

/// A salted bcrypt hash. A password over 72 bytes gives an error message instead.
///
/// `{{ bcrypt "secret" | trunc 7 }}` gives `$2a$10$`.
pub(super) fn bcrypt(cx: &Context, world: &World, password: &[u8]) -> Result<String> {
    if password.len() > 72 {
        return Ok("failed to encrypt string with bcrypt: bcrypt: password length exceeds 72 bytes".into());
    }
    cx.spend(SLOW_STEPS)?;
    let hash = bcrypt::hash_with_salt(password, BCRYPT_COST, random_array(world)?).map_err(Error::failed)?;
    Ok(hash.format_for_version(bcrypt::Version::TwoA))
}

/// A line of an htpasswd file. A name with a colon gives an error message instead.
///
/// `{{ htpasswd "ann" "secret" | trunc 11 }}` gives `ann:$2a$10$`.
pub(super) fn htpasswd(cx: &Context, world: &World, name: &[u8], password: &[u8]) -> Result<Vec<u8>> {
    if name.contains(&b':') {
        return Ok([b"invalid username: ", name].concat());
    }
    Ok([name, b":", bcrypt(cx, world, password)?.as_bytes()].concat())
}

/// A site's password by the Master Password algorithm. It is always the same for the same arguments.
///
/// `{{ derivePassword 1 "long" "password" "user" "example.com" }}` gives `ZedaFaxcZaso9*`.
pub(super) fn derive_password(
    cx: &Context,
    Uint32(counter): Uint32,
    kind: &[u8],
    master: &[u8],
    user: &[u8],
    site: &[u8],
) -> Result<Vec<u8>> {
    let Some(shapes) = shapes(kind) else { return Ok([b"cannot find password template ", kind].concat()) };
    cx.spend(SLOW_STEPS)?;
    let scoped = |name: &[u8]| [b"com.lyndir.masterpassword", &(name.len() as u32).to_be_bytes()[..], name].concat();
    let mut key = [0; 64];
    let cost = scrypt::Params::new(15, 8, 2).map_err(Error::failed)?;
    scrypt::scrypt(master, &scoped(user), &cost, &mut key).map_err(Error::failed)?;
    let mac = Hmac::<Sha256>::new_from_slice(&key).map_err(Error::failed)?;
    let choices = mac.chain_update(scoped(site)).chain_update(counter.to_be_bytes()).finalize().into_bytes();
    let shape = pick(shapes, choices[0]);
    Ok(shape.bytes().zip(&choices[1..]).map(|(class, &choice)| pick(alphabet(class), choice)).collect())
}

fn pick<T: Copy>(options: &[T], choice: u8) -> T {
    options[usize::from(choice) % options.len()]
}

/// The forms that a password of this kind may take. Each letter names an [`alphabet`].
fn shapes(kind: &[u8]) -> Option<&'static [&'static str]> {
    Some(match kind {
        b"maximum" => &["anoxxxxxxxxxxxxxxxxx", "axxxxxxxxxxxxxxxxxno"],
        #[rustfmt::skip]
        b"long" => &[
            "CvcvnoCvcvCvcv", "CvcvCvcvnoCvcv", "CvcvCvcvCvcvno", "CvccnoCvcvCvcv", "CvccCvcvnoCvcv", "CvccCvcvCvcvno",
            "CvcvnoCvccCvcv", "CvcvCvccnoCvcv", "CvcvCvccCvcvno", "CvcvnoCvcvCvcc", "CvcvCvcvnoCvcc", "CvcvCvcvCvccno",
            "CvccnoCvccCvcv", "CvccCvccnoCvcv", "CvccCvccCvcvno", "CvcvnoCvccCvcc", "CvcvCvccnoCvcc", "CvcvCvccCvccno",
            "CvccnoCvcvCvcc", "CvccCvcvnoCvcc", "CvccCvcvCvccno",
        ],
        b"medium" => &["CvcnoCvc", "CvcCvcno"],
        b"short" => &["Cvcn"],
        b"basic" => &["aaanaaan", "aannaaan", "aaannaaa"],
        b"pin" => &["nnnn"],
        _ => return None,
    })
}

fn alphabet(class: u8) -> &'static [u8] {
    match class {
        b'C' => b"BCDFGHJKLMNPQRSTVWXYZ",
        b'c' => b"bcdfghjklmnpqrstvwxyz",
        b'v' => b"aeiou",
        b'n' => b"0123456789",
        b'o' => b"@&%?,=[]_:-+*$#!'^~;()/.",
        b'a' => b"AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz",
        _ => b"AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz0123456789!@#$%^&*()",
    }
}
