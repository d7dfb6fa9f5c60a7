//! Private keys: making, reading, writing and signing, in the forms that Go's `crypto/x509` uses.

use std::num::NonZeroU32;

use chacha20::ChaCha20Rng;
use crypto_bigint::BoxedUint;
use ed25519_dalek::pkcs8::KeypairBytes;
use p256::ecdsa::signature::Signer;
use p256::elliptic_curve::Generate;
use rsa::pkcs1::{DecodeRsaPrivateKey, EncodeRsaPrivateKey};
use rsa::pkcs8::{DecodePrivateKey, EncodePrivateKey, EncodePublicKey};
use rsa::traits::PublicKeyParts;
use sha2::{Digest, Sha256};
use whelm_engine::{Error, Result};

use super::primes::random_primes;
use super::x509::{members, sequence};

const RSA_EXPONENT: u32 = 65_537;
/// Go signs with no smaller RSA key.
const SMALLEST_RSA_BYTES: usize = 128;

pub(super) enum Key {
    Rsa(rsa::PrivateKey),
    P256(p256::SecretKey),
    P384(p384::SecretKey),
    P521(p521::SecretKey),
    Ed25519(ed25519_dalek::SigningKey),
    /// In OpenSSL's encoding. Go makes and reads these, but puts none in a certificate.
    Dsa(Vec<u8>),
}

impl Key {
    pub(super) fn generate_rsa(stream: &mut ChaCha20Rng, bits: u32) -> Self {
        let half = NonZeroU32::MIN.saturating_add(bits / 2 - 1);
        loop {
            // This fails for the rare prime that does not suit the exponent.
            let (p, q) = random_primes(stream, half);
            if let Ok(key) = rsa::PrivateKey::from_p_q(p, q, BoxedUint::from(RSA_EXPONENT)) {
                return Self::Rsa(key);
            }
        }
    }

    pub(super) fn generate_p256(stream: &mut ChaCha20Rng) -> Self {
        Self::P256(p256::SecretKey::generate_from_rng(stream))
    }

    pub(super) fn generate_ed25519(stream: &mut ChaCha20Rng) -> Self {
        Self::Ed25519(<[u8; 32]>::generate_from_rng(stream).into())
    }

    pub(super) fn generate_dsa(stream: &mut ChaCha20Rng) -> Self {
        let Ok(group) = dsa::Components::try_generate_from_rng_with_key_size(stream, dsa::KeySize::DSA_2048_256);
        let Ok(key) = dsa::SigningKey::try_generate_from_rng_with_components(stream, group);
        let (public, version) = (key.verifying_key(), BoxedUint::zero());
        let group = public.components();
        let numbers: [&BoxedUint; 6] = [&version, group.p(), group.q(), group.g(), public.y(), key.x()];
        let write = |writer: &mut yasna::DERWriterSeq| {
            numbers.iter().for_each(|number| writer.next().write_bigint_bytes(&number.to_be_bytes(), true));
        };
        Self::Dsa(sequence(write))
    }

    /// Reads the first PEM block of `text`.
    pub(super) fn from_pem(text: &[u8]) -> Result<Self> {
        let refuse = |cause: &str| Error::failed(format!("error parsing private key: {cause}"));
        let block = pem::parse(text).map_err(|_| refuse("no PEM data in input"))?;
        let der = block.contents();
        let key = match block.tag() {
            "RSA PRIVATE KEY" => DecodeRsaPrivateKey::from_pkcs1_der(der).map(Self::Rsa).ok(),
            "EC PRIVATE KEY" => Self::from_curve_der(der),
            "DSA PRIVATE KEY" => members(der).is_ok_and(|numbers| numbers.len() == 6).then(|| Self::Dsa(der.into())),
            "PRIVATE KEY" => Self::from_curve_der(der)
                .or_else(|| DecodePrivateKey::from_pkcs8_der(der).map(Self::Rsa).ok())
                .or_else(|| DecodePrivateKey::from_pkcs8_der(der).map(Self::Ed25519).ok()),
            other => return Err(refuse(&format!("no usable private key in a PEM block of type {other}"))),
        };
        key.ok_or_else(|| refuse("not a valid RSA, DSA, P-256, P-384, P-521 or Ed25519 key"))
    }

    fn from_curve_der(der: &[u8]) -> Option<Self> {
        let key = p256::SecretKey::from_der(der).map(Self::P256);
        let key = key.or_else(|_| p384::SecretKey::from_der(der).map(Self::P384));
        key.or_else(|_| p521::SecretKey::from_der(der).map(Self::P521)).ok()
    }

    pub(super) fn to_pem(&self) -> Result<String> {
        let curve = |der: Result<&Vec<u8>, &_>| der.map(|der| to_pem("EC PRIVATE KEY", der)).map_err(Error::failed);
        match self {
            Self::Rsa(key) => Ok(to_pem("RSA PRIVATE KEY", key.to_pkcs1_der().map_err(Error::failed)?.as_bytes())),
            Self::P256(key) => curve(key.to_sec1_der().as_deref()),
            Self::P384(key) => curve(key.to_sec1_der().as_deref()),
            Self::P521(key) => curve(key.to_sec1_der().as_deref()),
            Self::Ed25519(key) => {
                let secret_only = KeypairBytes { secret_key: key.to_bytes(), public_key: None };
                Ok(to_pem("PRIVATE KEY", secret_only.to_pkcs8_der().map_err(Error::failed)?.as_bytes()))
            }
            Self::Dsa(der) => Ok(to_pem("DSA PRIVATE KEY", der)),
        }
    }

    /// The `SubjectPublicKeyInfo`.
    pub(super) fn public_der(&self) -> Result<Vec<u8>> {
        let document = match self {
            Self::Rsa(key) => key.as_ref().to_public_key_der(),
            Self::P256(key) => key.public_key().to_public_key_der(),
            Self::P384(key) => key.public_key().to_public_key_der(),
            Self::P521(key) => key.public_key().to_public_key_der(),
            Self::Ed25519(key) => key.verifying_key().to_public_key_der(),
            Self::Dsa(_) => return Err(no_dsa()),
        };
        Ok(document.map_err(Error::failed)?.into_vec())
    }

    /// The encoded `AlgorithmIdentifier` of this key's signatures, if it can make any.
    pub(super) fn signature_algorithm(&self) -> Result<&'static [u8]> {
        Ok(match self {
            Self::Rsa(key) if key.size() < SMALLEST_RSA_BYTES => {
                return Err(Error::failed("RSA keys under 1024 bits are insecure"));
            }
            // sha256WithRSAEncryption
            Self::Rsa(_) => b"\x30\x0d\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0b\x05\x00",
            // ecdsa-with-SHA256, -SHA384 and -SHA512
            Self::P256(_) => b"\x30\x0a\x06\x08\x2a\x86\x48\xce\x3d\x04\x03\x02",
            Self::P384(_) => b"\x30\x0a\x06\x08\x2a\x86\x48\xce\x3d\x04\x03\x03",
            Self::P521(_) => b"\x30\x0a\x06\x08\x2a\x86\x48\xce\x3d\x04\x03\x04",
            Self::Ed25519(_) => b"\x30\x05\x06\x03\x2b\x65\x70",
            Self::Dsa(_) => return Err(no_dsa()),
        })
    }

    /// Needs no randomness: ECDSA takes its nonce as in RFC 6979.
    pub(super) fn sign(&self, message: &[u8]) -> Result<Vec<u8>> {
        macro_rules! ecdsa {
            ($curve:ident, $key:expr) => {{
                let signature: $curve::ecdsa::Signature = $curve::ecdsa::SigningKey::from($key).sign(message);
                Ok(signature.to_der().as_bytes().into())
            }};
        }
        match self {
            Self::Rsa(key) => {
                key.sign(rsa::Pkcs1v15Sign::new::<Sha256>(), &Sha256::digest(message)).map_err(Error::failed)
            }
            Self::P256(key) => ecdsa!(p256, key),
            Self::P384(key) => ecdsa!(p384, key),
            Self::P521(key) => ecdsa!(p521, key),
            Self::Ed25519(key) => Ok(key.sign(message).to_bytes().into()),
            Self::Dsa(_) => Err(no_dsa()),
        }
    }
}

fn no_dsa() -> Error {
    Error::failed("x509: only RSA, ECDSA and Ed25519 keys supported")
}

pub(super) fn to_pem(label: &str, der: &[u8]) -> String {
    pem::encode_config(&pem::Pem::new(label, der), pem::EncodeConfig::new().set_line_ending(pem::LineEnding::LF))
}
