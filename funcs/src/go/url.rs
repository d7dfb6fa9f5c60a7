//! Go's `net/url`, as far as `urlParse` and `urlJoin` show it.

use std::net::Ipv6Addr;

use bstr::ByteSlice;

/// How closely the host of a URL is checked. Go has changed its mind twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HostRules {
    /// Anything may stand in brackets, and the port follows the last colon.
    Lax,
    /// Brackets stand only around an IPv6 address.
    StrictBrackets,
    /// Also, the host of an `http` or `https` URL has one colon at most. Others may list hosts, as databases do.
    #[default]
    StrictForHttp,
}

/// Why a URL was refused, in Go's words.
type Problem = &'static str;

/// The parts of a URL. The query and the opaque part stay as written; the others are unescaped.
#[derive(Default)]
pub struct Url {
    /// In lower case; empty for a relative reference.
    pub scheme: Vec<u8>,
    pub(crate) opaque: Vec<u8>,
    /// `name` or `name:password`, escaped in the normal way.
    pub(crate) userinfo: Option<Vec<u8>>,
    pub(crate) host: Vec<u8>,
    /// Empty where there is an opaque part.
    pub path: Vec<u8>,
    pub(crate) query: Vec<u8>,
    pub(crate) fragment: Vec<u8>,
}

impl Url {
    /// Reads a URL or a relative reference, or says in Go's words why it is neither.
    pub fn parse(text: &[u8], rules: HostRules) -> Result<Self, Problem> {
        let (text, fragment) = text.split_once_str("#").unwrap_or((text, b""));
        if text.iter().any(u8::is_ascii_control) {
            return Err("invalid control character in URL");
        }
        let (scheme, rest) = split_scheme(text)?;
        let (mut rest, query) = rest.split_once_str("?").unwrap_or((rest, b""));
        let (scheme, fragment) = (scheme.to_ascii_lowercase(), unescape(fragment, Part::Fragment)?);
        let mut url = Self { scheme, query: query.into(), fragment, ..Self::default() };

        if !url.scheme.is_empty() && !rest.starts_with(b"/") {
            return Ok(Self { opaque: rest.into(), ..url });
        }
        if first_segment_has_colon(rest) {
            return Err("first path segment in URL cannot contain colon");
        }
        if let Some(after) = rest.strip_prefix(b"//").filter(|after| !url.scheme.is_empty() || !after.starts_with(b"/"))
        {
            let mut authority;
            (authority, rest) = after.split_at(after.find_byte(b'/').unwrap_or(after.len()));
            if let Some((userinfo, host)) = authority.rsplit_once_str("@") {
                url.userinfo = Some(normalise_userinfo(userinfo)?);
                authority = host;
            }
            url.host = parse_host(authority, &url.scheme, rules)?;
        }
        Ok(Self { path: unescape(rest, Part::Path)?, ..url })
    }

    /// The host without its port or brackets.
    pub(crate) fn hostname(&self) -> &[u8] {
        let name = match self.host.rsplit_once_str(":") {
            Some((name, port)) if port.iter().all(u8::is_ascii_digit) => name,
            _ => &self.host,
        };
        name.strip_prefix(b"[").and_then(|inner| inner.strip_suffix(b"]")).unwrap_or(name)
    }

    /// The URL as text.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut out = self.scheme.clone();
        if !out.is_empty() {
            out.push(b':');
        }
        if self.opaque.is_empty() {
            self.write_location(&mut out);
        }
        out.extend(&self.opaque);
        for (mark, part) in [(b'?', &self.query), (b'#', &escape(&self.fragment, Part::Fragment))] {
            if !part.is_empty() {
                out.push(mark);
                out.extend(part);
            }
        }
        out
    }

    fn write_location(&self, out: &mut Vec<u8>) {
        if !self.host.is_empty() || self.userinfo.is_some() || (!self.scheme.is_empty() && !self.path.is_empty()) {
            out.extend(b"//");
        }
        if let Some(userinfo) = &self.userinfo {
            out.extend(userinfo);
            out.push(b'@');
        }
        out.extend(escape(&self.host, Part::Host));
        let path = if self.path == b"*" { self.path.clone() } else { escape(&self.path, Part::Path) };
        if !self.host.is_empty() && path.first().is_some_and(|&first| first != b'/') {
            out.push(b'/');
        } else if out.is_empty() && first_segment_has_colon(&path) {
            out.extend(b"./");
        }
        out.extend(path);
    }
}

fn split_scheme(text: &[u8]) -> Result<(&[u8], &[u8]), Problem> {
    let in_scheme = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    match text.split_once_str(":") {
        Some(([], _)) => Err("missing protocol scheme"),
        Some((scheme @ [first, ..], rest)) if first.is_ascii_alphabetic() && scheme.iter().all(in_scheme) => {
            Ok((scheme, rest))
        }
        _ => Ok((b"", text)),
    }
}

fn first_segment_has_colon(path: &[u8]) -> bool {
    path.iter().take_while(|&&byte| byte != b'/').any(|&byte| byte == b':')
}

fn normalise_userinfo(text: &[u8]) -> Result<Vec<u8>, Problem> {
    if !text.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-._:~!$&'()*+,;=%@".contains(byte)) {
        return Err("invalid userinfo");
    }
    let parts = text.splitn_str(2, ":").map(|part| Ok(escape(&unescape(part, Part::User)?, Part::User)));
    Ok(parts.collect::<Result<Vec<_>, Problem>>()?.join(&b':'))
}

fn parse_host(host: &[u8], scheme: &[u8], rules: HostRules) -> Result<Vec<u8>, Problem> {
    let check_port = |port: &[u8]| match port {
        [] => Ok(()),
        [b':', digits @ ..] if digits.iter().all(u8::is_ascii_digit) => Ok(()),
        _ => Err("invalid port after host"),
    };
    let strict = rules != HostRules::Lax;
    if strict && host.rfind_byte(b'[').is_some_and(|bracket| bracket > 0) {
        return Err("invalid IP-literal");
    }
    let Some(bracketed) = host.strip_prefix(b"[") else {
        let one_colon = rules == HostRules::StrictForHttp && matches!(scheme, b"http" | b"https");
        let colon = if one_colon { host.find_byte(b':') } else { host.rfind_byte(b':') };
        check_port(&host[colon.unwrap_or(host.len())..])?;
        return unescape(host, Part::Host);
    };
    let (inner, port) = bracketed.rsplit_once_str("]").ok_or("missing ']' in host")?;
    check_port(port)?;
    let (address, zone) = inner.split_at(inner.find("%25").unwrap_or(inner.len()));
    let (address, zone) = (unescape(address, Part::Host)?, unescape(zone, Part::Zone)?);
    if strict && (zone == b"%" || address.to_str_lossy().parse::<Ipv6Addr>().is_err()) {
        return Err("invalid IP-literal");
    }
    Ok([b"[", &address[..], &zone, b"]", port].concat())
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    User,
    Host,
    /// What follows `%25` in an IPv6 address.
    Zone,
    Path,
    Fragment,
}

impl Part {
    /// Whether `byte` may stand here unescaped.
    fn allows(self, byte: u8) -> bool {
        let marks: &[u8] = match self {
            Self::User => b"-_.~$&+,;=",
            Self::Host | Self::Zone => b"-_.~!$&'()*+,;=:[]<>\"",
            Self::Path => b"-_.~$&+,/:;=@",
            Self::Fragment => b"-_.~$&+,/:;=?@!()*",
        };
        byte.is_ascii_alphanumeric() || marks.contains(&byte)
    }
}

fn escape(text: &[u8], part: Part) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    for &byte in text {
        if part.allows(byte) {
            out.push(byte);
        } else {
            out.extend(format!("%{byte:02X}").bytes());
        }
    }
    out
}

fn unescape(text: &[u8], part: Part) -> Result<Vec<u8>, Problem> {
    let mut out = Vec::with_capacity(text.len());
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        if byte != b'%' {
            if matches!(part, Part::Host | Part::Zone) && byte.is_ascii() && !part.allows(byte) {
                return Err("invalid character in host name");
            }
            out.push(byte);
            continue;
        }
        let mut digit = || char::from(bytes.next()?).to_digit(16);
        let decoded = digit().zip(digit()).map(|(high, low)| (high * 16 + low) as u8).filter(|&byte| match part {
            Part::Host => byte == b'%' || !byte.is_ascii(),
            Part::Zone => byte == b'%' || byte == b' ' || part.allows(byte),
            _ => true,
        });
        out.push(decoded.ok_or("invalid URL escape")?);
    }
    Ok(out)
}
