//! Python's `urllib.parse`.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::text;
use crate::error::{Error, Result, fail};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'.').remove(b'-').remove(b'~');
const RESERVED_IN_PATH: &AsciiSet = &RESERVED.remove(b'/');

pub fn quote(bytes: &[u8]) -> String {
    percent_encode(bytes, RESERVED_IN_PATH).to_string()
}

pub fn quote_plus(bytes: &[u8]) -> String {
    percent_encode(bytes, RESERVED).to_string().replace("%20", "+")
}

pub fn unquote_plus(text: &str) -> String {
    percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned()
}

/// The result of `urlsplit`, which takes almost any text.
pub struct Url {
    pub scheme: String,
    pub netloc: String,
    pub path: String,
    pub query: String,
    pub fragment: String,
}

impl Url {
    pub fn split(text: &str) -> Result<Self> {
        let text = text.trim_start_matches(|c| c <= ' ').replace(['\t', '\r', '\n'], "");
        let is_scheme = |scheme: &str| {
            scheme.starts_with(|c: char| c.is_ascii_alphabetic())
                && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
        };
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", &text));
        let (netloc, rest) = match rest.strip_prefix("//") {
            Some(rest) => rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len())),
            None => ("", rest),
        };
        if netloc.contains('[') != netloc.contains(']') {
            fail!("`{netloc}` has an unmatched bracket");
        }
        let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
        let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let [netloc, path, query, fragment] = [netloc, path, query, fragment].map(str::to_owned);
        Ok(Self { scheme: scheme.to_ascii_lowercase(), netloc, path, query, fragment })
    }

    /// The user name and the password.
    pub fn credentials(&self) -> (Option<&str>, Option<&str>) {
        let Some((user, _)) = self.netloc.rsplit_once('@') else { return (None, None) };
        user.split_once(':').map_or((Some(user), None), |(name, password)| (Some(name), Some(password)))
    }

    fn host_and_port(&self) -> (&str, &str) {
        let address = self.netloc.rsplit('@').next().unwrap_or("");
        match address.split_once('[').and_then(|(_, rest)| rest.split_once(']')) {
            Some((host, rest)) => (host, rest.split_once(':').map_or("", |(_, port)| port)),
            None => address.split_once(':').unwrap_or((address, "")),
        }
    }

    pub fn hostname(&self) -> Option<String> {
        let host = self.host_and_port().0;
        let (address, zone) = host.split_at(host.find('%').unwrap_or(host.len()));
        (!host.is_empty()).then(|| address.to_lowercase() + zone)
    }

    pub fn port(&self) -> Result<Option<i64>> {
        let port = self.host_and_port().1;
        let number = || port.parse::<u16>().ok().filter(|_| text::is_digits(port)).map(i64::from);
        (!port.is_empty()).then(|| number().ok_or_else(|| Error::new(format!("`{port}` is not a port")))).transpose()
    }
}
