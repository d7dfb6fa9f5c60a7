//! Ansible Vault's format: AES-256-CTR and HMAC-SHA256, under keys from PBKDF2.

use aes::cipher::{KeyIvInit, StreamCipher};
use hmac::{Hmac, KeyInit, Mac};
use itertools::Itertools;
use sha2::Sha256;

use crate::error::{Error, Result};
use crate::plugins::{Table, table};
use crate::python::{Args, Optional, Value, codecs, random};

pub const FILTERS: Table = table! {
    "vault" => vault,
    "unvault" => unvault,
};

/// How encrypted text starts.
pub const HEADER: &str = "$ANSIBLE_VAULT";
const ROUNDS: u32 = 10_000;

fn keys(secret: &Value, salt: &[u8]) -> Result<(ctr::Ctr128BE<aes::Aes256>, Hmac<Sha256>)> {
    let derived = pbkdf2::pbkdf2_hmac_array::<Sha256, 80>(&codecs::to_bytes(secret.text()?), salt, ROUNDS);
    let cipher = KeyIvInit::new_from_slices(&derived[..32], &derived[64..]).map_err(Error::new)?;
    Ok((cipher, Hmac::new_from_slice(&derived[32..64]).map_err(Error::new)?))
}

fn vault(value: &Value, args: Args) -> Result<Value> {
    let ([secret], [salt, id, wrap, old_id]) = args.bind(["secret"], ["salt", "vault_id", "wrap_object", "vaultid"])?;
    let salt = if salt.flag()? { Value::from(salt).to_bytes()? } else { random::secure_bytes::<32>()?.to_vec() };
    let (mut cipher, mac) = keys(&secret, &salt)?;
    let mut data = codecs::to_bytes(value.text()?);
    let padding = 16 - data.len() % 16;
    data.resize(data.len() + padding, padding as u8);
    cipher.apply_keystream(&mut data);
    let tag = mac.chain_update(&data).finalize().into_bytes();
    let body = hex::encode([&salt[..], &tag, &data].map(hex::encode).join("\n"));
    let header = match id.or(old_id).str_or("filter_default")? {
        "" | "default" => format!("{HEADER};1.1;AES256"),
        id => format!("{HEADER};1.2;AES256;{id}"),
    };
    let text = format!("{header}\n{}\n", body.as_bytes().chunks(80).map(String::from_utf8_lossy).join("\n"));
    Ok(if wrap.flag()? { Value::Vault(text.into()) } else { text.into() })
}

/// Text that is not encrypted is returned as it is.
fn unvault(value: &Value, args: Args) -> Result<Value> {
    let ([secret], [_, _]) = args.bind(["secret"], ["vault_id", "vaultid"])?;
    let text: &str = if let Value::Vault(text) = value { text } else { value.text()? };
    if !text.starts_with(HEADER) {
        return Ok(text.into());
    }
    let fields = || {
        let body = hex::decode(text.lines().skip(1).map(str::trim).join("")).ok()?;
        body.split(|byte| *byte == b'\n').filter_map(|field| hex::decode(field).ok()).collect_tuple()
    };
    let (salt, tag, mut data) = fields().ok_or_else(|| Error::new("the vault text is damaged"))?;
    let (mut cipher, mac) = keys(&secret, &salt)?;
    mac.chain_update(&data).verify_slice(&tag).map_err(|_| Error::new("the secret does not open this vault"))?;
    cipher.apply_keystream(&mut data);
    data.truncate(data.len().saturating_sub(data.last().map_or(0, |padding| usize::from(*padding))));
    Ok(codecs::from_bytes(&data).into())
}
