//! Certificates with the fields, extensions and order that sprig gets from Go's `crypto/x509`.

use std::net::IpAddr;

use rsa::pkcs8::spki;
use sha1::Sha1;
use sha2::{Digest, Sha256};
use whelm_engine::{Error, Result, Str};
use yasna::models::ObjectIdentifier;
use yasna::{DERWriter, DERWriterSeq, Tag, construct_der};

use super::key::{Key, to_pem};
use crate::go::time::Time;

const COMMON_NAME: &[u64] = &[2, 5, 4, 3];
const SUBJECT_KEY_ID: &[u64] = &[2, 5, 29, 14];
const KEY_USAGE: &[u64] = &[2, 5, 29, 15];
const ALTERNATIVE_NAMES: &[u64] = &[2, 5, 29, 17];
const BASIC_CONSTRAINTS: &[u64] = &[2, 5, 29, 19];
const AUTHORITY_KEY_ID: &[u64] = &[2, 5, 29, 35];
const EXTENDED_KEY_USAGE: &[u64] = &[2, 5, 29, 37];
const SERVER_AUTH: &[u64] = &[1, 3, 6, 1, 5, 5, 7, 3, 1];
const CLIENT_AUTH: &[u64] = &[1, 3, 6, 1, 5, 5, 7, 3, 2];

/// The hash behind the key identifier of a CA. Go changed it in 1.25.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeyIdHash {
    /// As in Helm 3.19.
    Sha1,
    /// The first 160 bits, as in Helm 4.
    #[default]
    Sha256,
}

/// All that a certificate says, apart from its key and its issuer.
pub(super) struct Request {
    pub(super) serial: [u8; 16],
    pub(super) common_name: String,
    pub(super) dns_names: Vec<Str>,
    pub(super) addresses: Vec<IpAddr>,
    pub(super) validity: [Time; 2],
    /// Set for a CA, which alone has a key identifier.
    pub(super) ca_key_id: Option<KeyIdHash>,
}

/// What signing needs to know of the signer's certificate. Names and keys are in DER.
pub(super) struct Issuer {
    name: Vec<u8>,
    key_id: Option<Vec<u8>>,
    pub(super) public_key: Vec<u8>,
}

impl Issuer {
    /// Reads the first PEM block of `text`.
    pub(super) fn from_pem(text: &[u8]) -> Result<Self> {
        let block = pem::parse(text).map_err(|_| Error::failed("unable to decode certificate"))?;
        Self::from_der(block.contents()).map_err(|_| Error::failed("error parsing certificate: malformed certificate"))
    }

    fn from_der(der: &[u8]) -> yasna::ASN1Result<Self> {
        let malformed = || yasna::ASN1Error::new(yasna::ASN1ErrorKind::Invalid);
        let [signed, _algorithm, _signature] = &members(der)?[..] else { return Err(malformed()) };
        let fields = members(signed)?;
        // The version, which is optional, and the extensions are the only fields with these tags.
        let has_tag = |field: &[u8], number: u8| field.first() == Some(&(0xa0 + number));
        let fields = &fields[usize::from(fields.first().is_some_and(|first| has_tag(first, 0)))..];
        let [_serial, _algorithm, _issuer, _validity, name, public_key, optional @ ..] = fields else {
            return Err(malformed());
        };
        let mut key_id = None;
        for tagged in optional.iter().filter(|field| has_tag(field, 3)) {
            let extensions =
                yasna::parse_der(tagged, |reader| reader.read_tagged(Tag::context(3), |inner| inner.read_der()))?;
            for extension in members(&extensions)? {
                if let [id, .., value] = &members(&extension)?[..]
                    && *id == construct_der(|writer| write_oid(writer, SUBJECT_KEY_ID))
                {
                    key_id = Some(octets(&octets(value)?)?);
                }
            }
        }
        Ok(Self { name: name.clone(), key_id, public_key: public_key.clone() })
    }
}

/// The encoded members of a sequence.
pub(super) fn members(der: &[u8]) -> yasna::ASN1Result<Vec<Vec<u8>>> {
    yasna::parse_der(der, |reader| reader.collect_sequence_of(|member| member.read_der()))
}

fn octets(der: &[u8]) -> yasna::ASN1Result<Vec<u8>> {
    yasna::parse_der(der, |reader| reader.read_bytes())
}

impl Request {
    /// The certificate of `key` in PEM, signed by a CA or else by `key` itself.
    pub(super) fn sign(&self, key: &Key, ca: Option<(&Issuer, &Key)>) -> Result<String> {
        let (name, public_key) = (self.name(), key.public_der()?);
        let (issuer_name, signer) = ca.map_or((&name, key), |(issuer, signer)| (&issuer.name, signer));
        let authority_key_id = ca.and_then(|(issuer, _)| issuer.key_id.as_deref()).filter(|_| *issuer_name != name);
        let key_id = self.ca_key_id.map(|hash| key_id(&public_key, hash)).transpose().map_err(Error::failed)?;
        let algorithm = signer.signature_algorithm()?;
        let signed = sequence(|fields| {
            fields.next().write_tagged(Tag::context(0), |version| version.write_u8(2));
            fields.next().write_bigint_bytes(&self.serial, true);
            fields.next().write_der(algorithm);
            fields.next().write_der(issuer_name);
            fields.next().write_sequence(|ends| self.validity.iter().for_each(|time| write_time(ends.next(), time)));
            fields.next().write_der(&name);
            fields.next().write_der(&public_key);
            let extensions = self.extensions(key_id.as_deref(), authority_key_id);
            fields.next().write_tagged(Tag::context(3), |writer| writer.write_der(&extensions));
        });
        let signature = signer.sign(&signed)?;
        let certificate = sequence(|parts| {
            parts.next().write_der(&signed);
            parts.next().write_der(algorithm);
            parts.next().write_bitvec_bytes(&signature, signature.len() * 8);
        });
        Ok(to_pem("CERTIFICATE", &certificate))
    }

    fn name(&self) -> Vec<u8> {
        let name = &self.common_name;
        let printable = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" '()+,-./:=?".contains(&byte));
        let attribute = sequence(|pair| {
            write_oid(pair.next(), COMMON_NAME);
            if printable { pair.next().write_printable_string(name) } else { pair.next().write_utf8_string(name) }
        });
        sequence(|names| {
            if !name.is_empty() {
                names.next().write_set(|set| set.next().write_der(&attribute));
            }
        })
    }

    fn extensions(&self, key_id: Option<&[u8]>, authority_key_id: Option<&[u8]>) -> Vec<u8> {
        let is_ca = key_id.is_some();
        // Digital signature and key encipherment, and for a CA certificate signing.
        let (usage, usage_bits) = if is_ca { (0b1010_0100, 6) } else { (0b1010_0000, 3) };
        let has_names = !self.dns_names.is_empty() || !self.addresses.is_empty();
        let extensions = [
            (KEY_USAGE, true, Some(construct_der(|writer| writer.write_bitvec_bytes(&[usage], usage_bits)))),
            (
                EXTENDED_KEY_USAGE,
                false,
                Some(sequence(|uses| [SERVER_AUTH, CLIENT_AUTH].iter().for_each(|id| write_oid(uses.next(), id)))),
            ),
            (BASIC_CONSTRAINTS, true, Some(sequence(|flags| write_if_true(flags, is_ca)))),
            (SUBJECT_KEY_ID, false, key_id.map(|id| construct_der(|writer| writer.write_bytes(id)))),
            (AUTHORITY_KEY_ID, false, authority_key_id.map(|id| sequence(|parts| write_implicit(parts, 0, id)))),
            (ALTERNATIVE_NAMES, self.common_name.is_empty(), has_names.then(|| self.alternative_names())),
        ];
        sequence(|list| {
            for (id, critical, value) in extensions {
                let Some(value) = value else { continue };
                list.next().write_sequence(|extension| {
                    write_oid(extension.next(), id);
                    write_if_true(extension, critical);
                    extension.next().write_bytes(&value);
                });
            }
        })
    }

    fn alternative_names(&self) -> Vec<u8> {
        sequence(|names| {
            self.dns_names.iter().for_each(|name| write_implicit(names, 2, name));
            for address in &self.addresses {
                match address.to_canonical() {
                    IpAddr::V4(address) => write_implicit(names, 7, &address.octets()),
                    IpAddr::V6(address) => write_implicit(names, 7, &address.octets()),
                }
            }
        })
    }
}

fn key_id(public_key: &[u8], hash: KeyIdHash) -> Result<Vec<u8>, spki::Error> {
    let bits = spki::SubjectPublicKeyInfoRef::try_from(public_key)?.subject_public_key.raw_bytes();
    Ok(match hash {
        KeyIdHash::Sha1 => Sha1::digest(bits).to_vec(),
        KeyIdHash::Sha256 => Sha256::digest(bits)[..20].to_vec(),
    })
}

pub(super) fn sequence(write: impl FnOnce(&mut DERWriterSeq)) -> Vec<u8> {
    construct_der(|writer| writer.write_sequence(write))
}

fn write_oid(writer: DERWriter, arcs: &[u64]) {
    writer.write_oid(&ObjectIdentifier::from_slice(arcs));
}

/// DER leaves out a flag that has its default.
fn write_if_true(writer: &mut DERWriterSeq, flag: bool) {
    if flag {
        writer.next().write_bool(true);
    }
}

fn write_implicit(writer: &mut DERWriterSeq, tag: u64, bytes: &[u8]) {
    writer.next().write_tagged_implicit(Tag::context(tag), |inner| inner.write_bytes(bytes));
}

fn write_time(writer: DERWriter, time: &Time) {
    let (tag, layout): (_, &[u8]) = match time.civil().year {
        1950..2050 => (yasna::tags::TAG_UTCTIME, b"060102150405Z"),
        _ => (yasna::tags::TAG_GENERALIZEDTIME, b"20060102150405Z"),
    };
    writer.write_tagged_implicit(tag, |inner| inner.write_bytes(&time.format(layout)));
}
