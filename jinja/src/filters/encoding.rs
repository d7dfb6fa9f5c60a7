//! Filters for Base64 and URLs.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::error::{Error, Result, fail};
use crate::plugins::{Table, table};
use crate::python::url::{self, Url};
use crate::python::{Args, Optional, Value, View, codecs, text};

pub const FILTERS: Table = table! {
    "b64encode" => b64encode,
    "b64decode" => b64decode,
    "urlencode" => urlencode,
    "urldecode" => |value, args| args.none().and_then(|()| Ok(url::unquote_plus(value.text()?).into())),
    "urlsplit" => urlsplit,
};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

fn b64encode(value: &Value, args: Args) -> Result<Value> {
    let [encoding] = args.optional(["encoding"])?;
    let bytes = match value {
        Value::Bytes(bytes) => bytes.to_vec(),
        _ => codecs::encode(&value.to_text()?, encoding.str_or("utf-8")?, "strict")?,
    };
    Ok(BASE64.encode(bytes).into())
}

/// Python skips foreign characters, and stops at the padding that it requires.
fn b64decode(value: &Value, args: Args) -> Result<Value> {
    let [encoding] = args.optional(["encoding"])?;
    let (mut digits, mut padding) = (Vec::new(), 0);
    for byte in value.to_bytes()? {
        if byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/') {
            digits.push(byte);
            padding = 0;
        } else if byte == b'=' && digits.len() % 4 >= 2 {
            padding += 1;
            if digits.len() % 4 + padding == 4 {
                break;
            }
        }
    }
    if !(digits.len() + padding).is_multiple_of(4) {
        fail!("incorrect padding");
    }
    Ok(codecs::decode(&BASE64.decode(digits).map_err(Error::new)?, encoding.str_or("utf-8")?)?.into())
}

/// Quotes a string as a path, or makes a query from pairs.
fn urlencode(value: &Value, args: Args) -> Result<Value> {
    args.none()?;
    let pairs = match value {
        Value::Dict(dict) => View::Items.of(dict),
        _ if value.is_iterable() && value.as_str().is_none() => value.to_vec()?,
        _ => return Ok(url::quote(&value.to_bytes()?).into()),
    };
    let fields = pairs.iter().map(|pair| {
        let [name, value] = pair.unpack()?;
        Ok(format!("{}={}", url::quote_plus(&name.to_bytes()?), url::quote_plus(&value.to_bytes()?)))
    });
    Ok(text::join(fields, "&")?.into())
}

fn urlsplit(value: &Value, args: Args) -> Result<Value> {
    let [part, _] = args.optional(["query", "alias"])?;
    let url = Url::split(value.text()?)?;
    let (username, password) = url.credentials();
    let parts = Value::record([
        ("fragment", url.fragment.as_str().into()),
        ("hostname", url.hostname().into()),
        ("netloc", url.netloc.as_str().into()),
        ("password", password.into()),
        ("path", url.path.as_str().into()),
        ("port", url.port()?.into()),
        ("query", url.query.as_str().into()),
        ("scheme", url.scheme.as_str().into()),
        ("username", username.into()),
    ]);
    if part.flag()? { parts.index(&part.into()) } else { Ok(parts) }
}
