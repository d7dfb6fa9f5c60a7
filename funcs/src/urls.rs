//! Taking URLs apart and putting them together.

use whelm_engine::{Error, Func, Map, Result, Value, funcs};

use crate::World;
use crate::go::url::Url;

pub(crate) static URLS: &[Func] = funcs! {
    "urlParse" => url_parse,
    "urlJoin" => url_join,
};

/// A map of a URL's `scheme`, `userinfo`, `host`, `hostname`, `path`, `query`, `opaque` and `fragment`.
///
/// `{{ $u := urlParse "https://h.test:8443/a%20b" }}{{ $u.hostname }} {{ $u.path }}` gives `h.test /a b`.
fn url_parse(world: &World, text: &[u8]) -> Result<Map> {
    let url = Url::parse(text, world.behaviours().url_hosts)
        .map_err(|problem| Error::failed(format!("unable to parse url: {problem}")))?;
    Ok(Map::from_iter([
        ("scheme", &url.scheme[..]),
        ("userinfo", url.userinfo.as_deref().unwrap_or_default()),
        ("host", &url.host),
        ("hostname", url.hostname()),
        ("path", &url.path),
        ("query", &url.query),
        ("opaque", &url.opaque),
        ("fragment", &url.fragment),
    ]))
}

/// The URL for a map such as `urlParse` makes. It ignores `hostname`.
///
/// `{{ urlJoin (dict "scheme" "https" "host" "h.test" "path" "a b") }}` gives `https://h.test/a%20b`.
fn url_join(world: &World, parts: Map) -> Result<Vec<u8>> {
    let part = |key| match parts.get(key) {
        None => Ok(Vec::new()),
        Some(Value::Str(text)) => Ok(text.to_vec()),
        Some(other) => {
            Err(Error::failed(format!("unable to parse {key} key, must be of type string, but {} found", other.kind())))
        }
    };
    let userinfo = match part("userinfo")? {
        text if text.is_empty() => None,
        text => {
            let url = Url::parse(&[b"proto://", &text[..], b"@host"].concat(), world.behaviours().url_hosts);
            url.map_err(|problem| Error::failed(format!("unable to parse userinfo in dict: {problem}")))?.userinfo
        }
    };
    let url = Url {
        scheme: part("scheme")?,
        opaque: part("opaque")?,
        userinfo,
        host: part("host")?,
        path: part("path")?,
        query: part("query")?,
        fragment: part("fragment")?,
    };
    Ok(url.to_bytes())
}
