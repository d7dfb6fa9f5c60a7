//! AES-256 in CBC mode. As in sprig, the password is the key: cut or padded with zeros to 32 bytes, and not hashed.

use aes::Aes256;
use cbc::cipher::block_padding::{NoPadding, Pkcs7};
use cbc::cipher::{BlockModeDecrypt, BlockModeEncrypt, KeyIvInit};
use whelm_engine::{Error, Result};

use crate::World;
use crate::encodings::{b64enc, decode_base64};
use crate::random::random_array;

fn key(password: &[u8]) -> [u8; 32] {
    std::array::from_fn(|index| password.get(index).copied().unwrap_or(0))
}

/// Encrypts under a random initialisation vector, and gives both in base64. The empty string stays empty.
///
/// `{{ encryptAES "key" "text" | decryptAES "key" }}` gives `text`.
pub(super) fn encrypt_aes(world: &World, password: &[u8], text: &[u8]) -> Result<String> {
    if text.is_empty() {
        return Ok(String::new());
    }
    let vector: [u8; 16] = random_array(world)?;
    let blocks = cbc::Encryptor::<Aes256>::new(&key(password).into(), &vector.into()).encrypt_padded_vec::<Pkcs7>(text);
    Ok(b64enc(&[&vector[..], &blocks].concat()))
}

/// Undoes `encryptAES`. Nothing checks the password: a wrong one gives noise or an error.
///
/// `{{ decryptAES "secretkey" "30tEfhuJSVRhpG97XCuWgz2okj7L8vQ1s6V9zVUPeDQ=" }}` gives `plaintext`.
pub(super) fn decrypt_aes(password: &[u8], encoded: &[u8]) -> Result<Vec<u8>> {
    if encoded.is_empty() {
        return Ok(Vec::new());
    }
    let decrypt = |bytes: &[u8]| {
        let (vector, blocks) = bytes.split_first_chunk::<16>()?;
        let cipher = cbc::Decryptor::<Aes256>::new(&key(password).into(), vector.into());
        let mut text = cipher.decrypt_padded_vec::<NoPadding>(blocks).ok()?;
        text.truncate(text.len().checked_sub((*text.last()?).into())?);
        Some(text)
    };
    let bytes = decode_base64(encoded).map_err(Error::failed)?;
    decrypt(&bytes).ok_or_else(|| Error::failed("the text was not encrypted with this password"))
}
