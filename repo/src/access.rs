//! How to reach a server, and whom to tell about it.

use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};

/// Credentials and connection settings for one repository or registry. The default is anonymous HTTPS.
///
/// It has no `Debug`, so that a password cannot reach a log.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Access {
    /// The user's name, or empty.
    pub username: String,
    /// The password, or empty. For a registry, a password without a name is an identity token.
    pub password: String,
    /// Send the credentials for archives that the repository keeps on another host.
    pub pass_credentials: bool,
    /// Whom to trust, and which certificate to show.
    pub tls: Tls,
    /// Speak HTTP, not HTTPS, to a registry.
    pub plain_http: bool,
    /// The time allowed for one download, if not the default.
    pub timeout: Option<Duration>,
}

/// TLS settings. The default trusts the system's certificate authorities.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Tls {
    /// A PEM file of authorities to trust in place of the system's.
    pub ca_file: Option<PathBuf>,
    /// A PEM file with the client's certificate chain.
    pub cert_file: Option<PathBuf>,
    /// A PEM file with the client's private key.
    pub key_file: Option<PathBuf>,
    /// Accept any server certificate.
    pub insecure: bool,
}

impl Access {
    /// The same settings without a name and a password.
    pub(crate) fn anonymous(&self) -> Self {
        Self { username: String::new(), password: String::new(), ..self.clone() }
    }

    /// The `Authorization` header for a chart repository. Helm sends one only if it has both parts.
    pub(crate) fn basic(&self) -> Option<String> {
        (!self.username.is_empty() && !self.password.is_empty()).then(|| basic(&self.username, &self.password))
    }
}

pub(crate) fn basic(username: &str, password: &str) -> String {
    format!("Basic {}", encode_pair(username, password))
}

pub(crate) fn encode_pair(username: &str, password: &str) -> String {
    BASE64_STANDARD.encode(format!("{username}:{password}"))
}

/// Hears what a [`Client`](crate::Client) is doing. Every method does nothing by default.
pub trait Observer: Send + Sync {
    /// A line of progress that Helm prints on standard output.
    fn status(&self, _line: &str) {}

    /// A line that Helm prints on standard error.
    fn notice(&self, _line: &str) {}

    /// May wrap the body of a download, to show its progress.
    fn watch<'a>(&self, _name: &str, _length: Option<u64>, body: Box<dyn Read + 'a>) -> Box<dyn Read + 'a> {
        body
    }
}

/// The observer that ignores everything.
pub struct Silent;

impl Observer for Silent {}
