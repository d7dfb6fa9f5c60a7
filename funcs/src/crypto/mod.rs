//! Passwords, encryption, keys and certificates.

mod certificates;
mod encryption;
mod key;
mod passwords;
mod primes;
mod x509;

use whelm_engine::{Func, funcs};

pub use self::x509::KeyIdHash;

pub(crate) static CRYPTO: &[Func] = funcs! {
    "bcrypt" => passwords::bcrypt,
    "htpasswd" => passwords::htpasswd,
    "derivePassword" => passwords::derive_password,
    "encryptAES" => encryption::encrypt_aes,
    "decryptAES" => encryption::decrypt_aes,
    "genPrivateKey" => certificates::gen_private_key,
    "genCA" => certificates::gen_ca,
    "genCAWithKey" => certificates::gen_ca_with_key,
    "genSelfSignedCert" => certificates::gen_self_signed_cert,
    "genSelfSignedCertWithKey" => certificates::gen_self_signed_cert_with_key,
    "genSignedCert" => certificates::gen_signed_cert,
    "genSignedCertWithKey" => certificates::gen_signed_cert_with_key,
    "buildCustomCert" => certificates::build_custom_cert,
};

/// What one slow hash or key counts against the step limit, which by default allows a few thousand of them.
const SLOW_STEPS: u64 = 25_000;
