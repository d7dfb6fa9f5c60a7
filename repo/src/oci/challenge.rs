//! The `WWW-Authenticate` header (RFC 9110, section 11.6.1).

/// How a registry wants to be asked.
#[derive(Debug, PartialEq)]
pub enum Challenge {
    Basic,
    Bearer { realm: String, service: Option<String>, scope: Option<String> },
}

impl Challenge {
    pub fn parse(header: &str) -> Option<Self> {
        let (scheme, mut rest) = header.trim().split_once(' ').unwrap_or((header.trim(), ""));
        if scheme.eq_ignore_ascii_case("basic") {
            return Some(Self::Basic);
        }
        let (mut realm, mut service, mut scope) = (None, None, None);
        while let Some((name, after)) = rest.split_once('=') {
            let value;
            (value, rest) = split_value(after.trim_start());
            match name.trim_matches([' ', ',']).to_ascii_lowercase().as_str() {
                "realm" => realm = Some(value),
                "service" => service = Some(value),
                "scope" => scope = Some(value),
                _ => {}
            }
        }
        scheme.eq_ignore_ascii_case("bearer").then_some(Self::Bearer { realm: realm?, service, scope })
    }
}

/// Splits a token or a quoted string off the start of `text`.
fn split_value(text: &str) -> (String, &str) {
    let Some(quoted) = text.strip_prefix('"') else {
        let (token, rest) = text.split_once(',').unwrap_or((text, ""));
        return (token.trim().to_owned(), rest);
    };
    let mut value = String::new();
    let mut chars = quoted.chars();
    while let Some(c) = chars.next().filter(|&c| c != '"') {
        value.extend(if c == '\\' { chars.next() } else { Some(c) });
    }
    (value, chars.as_str())
}

#[cfg(test)]
mod tests {
    use super::Challenge;

    #[test]
    fn reads_quoted_and_bare_parameters() {
        let found = Challenge::parse(r#"bearer Realm="https://h/t?a=\"b\"", service=s,scope="repository:a:pull,push""#);
        let want = Challenge::Bearer {
            realm: r#"https://h/t?a="b""#.into(),
            service: Some("s".into()),
            scope: Some("repository:a:pull,push".into()),
        };
        assert_eq!(found, Some(want));
        assert_eq!(Challenge::parse(r#"Basic realm="r""#), Some(Challenge::Basic));
        assert_eq!(Challenge::parse("Bearer service=s"), None);
        assert_eq!(Challenge::parse("Negotiate"), None);
    }
}
