//! Credentials and TLS settings.

use std::path::PathBuf;

use whelm_repo::{Access, Tls};

/// The files for TLS. Callers pass empty values for those they lack, so these are not paths yet.
#[derive(clap::Args, Default)]
#[cfg_attr(test, derive(PartialEq))]
#[command(about = None, long_about = None)]
pub struct CertificateFlags {
    /// Trust the authorities in this PEM file instead of the system's
    #[arg(long, value_name = "FILE")]
    ca_file: Option<String>,
    /// Identify with this PEM certificate
    #[arg(long, value_name = "FILE")]
    cert_file: Option<String>,
    /// The private key of --cert-file
    #[arg(long, value_name = "FILE")]
    key_file: Option<String>,
}

impl CertificateFlags {
    pub fn tls(&self, insecure: bool) -> Tls {
        let path = |flag: &Option<String>| flag.as_ref().filter(|text| !text.is_empty()).map(PathBuf::from);
        Tls { ca_file: path(&self.ca_file), cert_file: path(&self.cert_file), key_file: path(&self.key_file), insecure }
    }
}

/// How to reach a repository or a registry.
#[derive(clap::Args, Default)]
#[cfg_attr(test, derive(PartialEq))]
#[command(about = None, long_about = None)]
pub struct ConnectionFlags {
    /// The user's name
    #[arg(long, value_name = "NAME")]
    username: Option<String>,
    /// The user's password
    #[arg(long)]
    password: Option<String>,
    /// Send the credentials to other hosts than their own
    #[arg(long)]
    pass_credentials: bool,
    #[command(flatten)]
    certificates: CertificateFlags,
    /// Accept any server certificate
    #[arg(long)]
    insecure_skip_tls_verify: bool,
    /// Reach a registry without TLS
    #[arg(long)]
    plain_http: bool,
}

impl ConnectionFlags {
    pub fn access(&self) -> Access {
        Access {
            username: self.username.clone().unwrap_or_default(),
            password: self.password.clone().unwrap_or_default(),
            pass_credentials: self.pass_credentials,
            tls: self.certificates.tls(self.insecure_skip_tls_verify),
            plain_http: self.plain_http,
            timeout: None,
        }
    }
}

/// Helm's flags for checking signatures, which only a real Helm can serve.
#[derive(clap::Args, Default)]
#[command(about = None, long_about = None)]
pub struct SignatureFlags {
    /// Check the chart's signature; needs a real Helm
    #[arg(long)]
    pub verify: bool,
    #[arg(long, hide = true)]
    keyring: Option<String>,
}
