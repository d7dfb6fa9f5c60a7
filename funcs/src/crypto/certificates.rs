//! The functions that make keys and certificates.
//!
//! Charts often make certificates that they never print, and an RSA key takes longer than the rest of a render. So a
//! call only checks its arguments and draws a seed; the key and the signature are made when a field is first read.

use std::cell::LazyCell;
use std::net::IpAddr;
use std::rc::Rc;

use chacha20::ChaCha20Rng;
use chacha20::rand_core::SeedableRng;
use whelm_engine::{AnyList, Arg, Args, Context, Error, Field, Int, Object, Param, Result, Str, Value};

use super::SLOW_STEPS;
use super::key::Key;
use super::x509::{Issuer, Request};
use crate::World;
use crate::encodings::decode_base64;
use crate::go::time::{Duration, Zone};
use crate::random::random_array;

type Lazy<T> = Rc<LazyCell<T, Box<dyn FnOnce() -> T>>>;

fn lazy<T>(make: impl FnOnce() -> T + 'static) -> Lazy<T> {
    Rc::new(LazyCell::new(Box::new(make)))
}

/// Sprig's pair of a certificate and its key, both in PEM.
#[derive(Clone)]
pub(super) struct Certificate {
    key: Lazy<Key>,
    key_text: Lazy<Str>,
    text: Lazy<Str>,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    SelfSigned,
    SignedByCa,
    /// From `buildCustomCert`, so the key may be unfit to sign, or belong to another certificate.
    Given,
}

impl Object for Certificate {
    fn type_name(&self) -> &'static str {
        <&Self>::TYPE
    }

    fn fields(&self) -> Vec<Field> {
        vec![Field::new("Cert", &**self.text), Field::new("Key", &**self.key_text)]
    }

    fn field(&self, name: &[u8]) -> Option<Value> {
        match name {
            b"Cert" => Some(Value::from(&**self.text)),
            b"Key" => Some(Value::from(&**self.key_text)),
            _ => None,
        }
    }
}

impl<'a> Arg<'a> for &'a Certificate {
    const TYPE: &'static str = "sprig.certificate";

    fn from_value(value: &'a Value) -> Option<Self> {
        value.downcast()
    }
}

/// A stream of its own for one key, so that when the key is made, or whether, changes nothing else.
fn key_stream(cx: &Context, world: &World) -> Result<ChaCha20Rng> {
    cx.spend(SLOW_STEPS)?;
    random_array(world).map(ChaCha20Rng::from_seed)
}

fn new_key(cx: &Context, world: &World) -> Result<Lazy<Key>> {
    let mut stream = key_stream(cx, world)?;
    Ok(lazy(move || Key::generate_rsa(&mut stream, 2048)))
}

fn given_key(cx: &Context, text: &[u8]) -> Result<Lazy<Key>> {
    cx.spend(SLOW_STEPS)?;
    let key = Key::from_pem(text)?;
    key.signature_algorithm()?;
    Ok(lazy(move || key))
}

/// Two arguments: a list of IP addresses and a list of DNS names.
#[derive(Default)]
pub(super) struct Hosts {
    addresses: Vec<IpAddr>,
    dns_names: Vec<Str>,
}

impl<'a> Param<'a> for Hosts {
    const COUNT: usize = 2;

    fn take(args: &mut Args<'a>) -> Result<Self> {
        let addresses = read_each(AnyList::take(args)?, "IP address", |text| text.to_string().parse().ok())?;
        let dns_names = read_each(AnyList::take(args)?, "DNS name", |text| text.is_ascii().then(|| text.clone()))?;
        Ok(Self { addresses, dns_names })
    }
}

fn read_each<T>(AnyList(list): AnyList, what: &str, read: fn(&Str) -> Option<T>) -> Result<Vec<T>> {
    let read_one = |item: &Value| match item.as_str() {
        Some(text) => read(text).ok_or_else(|| Error::failed(format!("{text:?} is not a valid {what}"))),
        None => Err(Error::failed(format!("each {what} must be a string, not {}", item.type_name()))),
    };
    list.items().iter().map(read_one).collect()
}

fn request(world: &World, name: &[u8], Hosts { addresses, dns_names }: Hosts, Int(days): Int) -> Result<Request> {
    let common_name =
        String::from_utf8(name.into()).map_err(|_| Error::failed("the common name is not valid UTF-8"))?;
    let now = world.now().in_zone(Zone::Utc);
    let validity = [now.clone(), now.plus(Duration(days.wrapping_mul(24 * Duration::HOUR)))];
    Ok(Request { serial: random_array(world)?, common_name, addresses, dns_names, validity, ca_key_id: None })
}

fn ca_request(world: &World, name: &[u8], days: Int) -> Result<Request> {
    Ok(Request { ca_key_id: Some(world.behaviours().key_ids), ..request(world, name, Hosts::default(), days)? })
}

/// Fails now for anything that could make the signing fail later.
fn issue(request: Request, key: Lazy<Key>, ca: Option<&Certificate>) -> Result<Value> {
    match ca {
        Some(ca) if ca.origin == Origin::Given => {
            ca.key.signature_algorithm()?;
            if Issuer::from_pem(&ca.text)?.public_key != ca.key.public_der()? {
                return Err(Error::failed("x509: provided PrivateKey doesn't match parent's PublicKey"));
            }
        }
        // A long chain of unsigned certificates would be signed by deep recursion.
        Some(ca) if ca.origin == Origin::SignedByCa => _ = LazyCell::force(&ca.text),
        _ => {}
    }
    let origin = if ca.is_some() { Origin::SignedByCa } else { Origin::SelfSigned };
    let (ca, to_sign, to_write) = (ca.cloned(), key.clone(), key.clone());
    let sign = move || match ca {
        Some(ca) => request.sign(&to_sign, Some((&Issuer::from_pem(&ca.text)?, &ca.key))),
        None => request.sign(&to_sign, None),
    };
    Ok(Value::object(Certificate {
        key,
        key_text: lazy(move || to_write.to_pem().expect("a key that was made or read can be written").into()),
        text: lazy(move || sign().expect("the keys and the CA were checked").into()),
        origin,
    }))
}

/// A new key in PEM: `rsa` of 4,096 bits, `dsa`, `ecdsa` on P-256, or `ed25519`. Others give an error message.
///
/// `{{ genPrivateKey "ecdsa" | trunc 30 }}` gives `-----BEGIN EC PRIVATE KEY-----`.
pub(super) fn gen_private_key(cx: &Context, world: &World, kind: &[u8]) -> Result<Vec<u8>> {
    let stream = &mut key_stream(cx, world)?;
    let key = match kind {
        b"" | b"rsa" => Key::generate_rsa(stream, 4096),
        b"dsa" => Key::generate_dsa(stream),
        b"ecdsa" => Key::generate_p256(stream),
        b"ed25519" => Key::generate_ed25519(stream),
        _ => return Ok([b"Unknown type ", kind].concat()),
    };
    key.to_pem().map(Into::into)
}

/// A certificate authority with a new RSA key of 2,048 bits. Its fields are `Cert` and `Key`.
///
/// `{{ (genCA "ca" 365).Cert | trunc 27 }}` gives `-----BEGIN CERTIFICATE-----`.
pub(super) fn gen_ca(cx: &Context, world: &World, name: &[u8], days: Int) -> Result<Value> {
    issue(ca_request(world, name, days)?, new_key(cx, world)?, None)
}

/// As `genCA`, with a given key.
///
/// `{{ $key := genPrivateKey "ed25519" }}{{ (genCAWithKey "ca" 365 $key).Key | eq $key }}` gives `true`.
pub(super) fn gen_ca_with_key(cx: &Context, world: &World, name: &[u8], days: Int, key: &[u8]) -> Result<Value> {
    issue(ca_request(world, name, days)?, given_key(cx, key)?, None)
}

/// A certificate for lists of addresses and DNS names, signed by its own new key.
///
/// `{{ genSelfSignedCert "a.test" (list "192.0.2.1") nil 30 | typeOf }}` gives `sprig.certificate`.
pub(super) fn gen_self_signed_cert(cx: &Context, world: &World, name: &[u8], hosts: Hosts, days: Int) -> Result<Value> {
    issue(request(world, name, hosts, days)?, new_key(cx, world)?, None)
}

/// As `genSelfSignedCert`, with a given key.
///
/// `{{ (genPrivateKey "ecdsa" | genSelfSignedCertWithKey "a" nil nil 30).Key | len }}` gives `227`.
pub(super) fn gen_self_signed_cert_with_key(
    cx: &Context,
    world: &World,
    name: &[u8],
    hosts: Hosts,
    days: Int,
    key: &[u8],
) -> Result<Value> {
    issue(request(world, name, hosts, days)?, given_key(cx, key)?, None)
}

/// A certificate for lists of addresses and DNS names, with a new key, signed by a CA.
///
/// `{{ genCA "ca" 365 | genSignedCert "a" nil (list "a.test") 30 | typeOf }}` gives `sprig.certificate`.
pub(super) fn gen_signed_cert(
    cx: &Context,
    world: &World,
    name: &[u8],
    hosts: Hosts,
    days: Int,
    ca: &Certificate,
) -> Result<Value> {
    issue(request(world, name, hosts, days)?, new_key(cx, world)?, Some(ca))
}

/// As `genSignedCert`, with a given key.
///
/// `{{ (genPrivateKey "ed25519" | genSignedCertWithKey "a" nil nil 30 (genCA "ca" 365)).Key | len }}` gives `119`.
pub(super) fn gen_signed_cert_with_key(
    cx: &Context,
    world: &World,
    name: &[u8],
    hosts: Hosts,
    days: Int,
    ca: &Certificate,
    key: &[u8],
) -> Result<Value> {
    issue(request(world, name, hosts, days)?, given_key(cx, key)?, Some(ca))
}

/// A pair from a certificate and a key, each PEM in base64, as a Secret holds them.
///
/// `{{ $ca := genCA "ca" 1 }}{{ buildCustomCert (b64enc $ca.Cert) (b64enc $ca.Key) | eq $ca }}` gives `true`.
pub(super) fn build_custom_cert(certificate: &[u8], key: &[u8]) -> Result<Value> {
    let decode = |text, what| {
        decode_base64(text).map(Str::from).map_err(|_| Error::failed(format!("unable to decode base64 {what}")))
    };
    let (text, key_text) = (decode(certificate, "certificate")?, decode(key, "private key")?);
    Issuer::from_pem(&text)?;
    let key = Key::from_pem(&key_text)?;
    Ok(Value::object(Certificate {
        key: lazy(|| key),
        key_text: lazy(|| key_text),
        text: lazy(|| text),
        origin: Origin::Given,
    }))
}
