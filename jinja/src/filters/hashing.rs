//! Checksums and name-based UUIDs.

use sha2::Digest;
use uuid::Uuid;

use crate::error::{Error, Result};
use crate::plugins::{Table, table};
use crate::python::{Args, Optional, Value};

pub const FILTERS: Table = table! {
    "hash" => |value, args| hash(value, args.optional(["hashtype"])?[0].str_or("sha1")?),
    "sha1" | "checksum" => |value, args| args.none().and_then(|()| hash(value, "sha1")),
    "md5" => |value, args| args.none().and_then(|()| hash(value, "md5")),
    "to_uuid" => to_uuid,
};

const ANSIBLE_NAMESPACE: &str = "361E6D51-FAEC-444A-9079-341386DA8E2E";

fn hash(value: &Value, algorithm: &str) -> Result<Value> {
    let bytes = value.to_bytes()?;
    let digest = match algorithm.to_lowercase().replace("sha-", "sha").replace('-', "_").as_str() {
        "md5" => hex::encode(md5::Md5::digest(bytes)),
        "sha1" => hex::encode(sha1::Sha1::digest(bytes)),
        "sha224" => hex::encode(sha2::Sha224::digest(bytes)),
        "sha256" => hex::encode(sha2::Sha256::digest(bytes)),
        "sha384" => hex::encode(sha2::Sha384::digest(bytes)),
        "sha512" => hex::encode(sha2::Sha512::digest(bytes)),
        "sha512_224" => hex::encode(sha2::Sha512_224::digest(bytes)),
        "sha512_256" => hex::encode(sha2::Sha512_256::digest(bytes)),
        "sha3_224" => hex::encode(sha3::Sha3_224::digest(bytes)),
        "sha3_256" => hex::encode(sha3::Sha3_256::digest(bytes)),
        "sha3_384" => hex::encode(sha3::Sha3_384::digest(bytes)),
        "sha3_512" => hex::encode(sha3::Sha3_512::digest(bytes)),
        "blake2b" => hex::encode(blake2::Blake2b512::digest(bytes)),
        "blake2s" => hex::encode(blake2::Blake2s256::digest(bytes)),
        _ => return Err(Error::unsupported(format!("the hash `{algorithm}`"))),
    };
    Ok(digest.into())
}

fn to_uuid(value: &Value, args: Args) -> Result<Value> {
    let namespace = Uuid::parse_str(args.optional(["namespace"])?[0].str_or(ANSIBLE_NAMESPACE)?).map_err(Error::new)?;
    let digest = sha1::Sha1::new().chain_update(namespace.as_bytes()).chain_update(value.to_bytes()?).finalize();
    Ok(uuid::Builder::from_sha1_bytes(std::array::from_fn(|index| digest[index])).into_uuid().to_string().into())
}
