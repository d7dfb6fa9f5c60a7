//! `whelm registry`.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use whelm_repo::Access;

use crate::flags::{CertificateFlags, Globals};
use crate::{output, remote};

/// Log in to or out of an OCI registry, in the file that Helm uses
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Check a login and save it
    Login(Login),
    /// Forget a login
    Logout {
        /// The registry
        #[arg(value_name = "HOST[:PORT]")]
        host: String,
    },
}

#[derive(clap::Args)]
struct Login {
    /// The registry
    #[arg(value_name = "HOST[:PORT]")]
    host: String,
    /// The user's name; leave it out for an identity token
    #[arg(short, long, value_name = "NAME")]
    username: Option<String>,
    /// The password or identity token
    #[arg(short, long)]
    password: Option<String>,
    /// Read the password or identity token from standard input
    #[arg(long)]
    password_stdin: bool,
    #[command(flatten)]
    certificates: CertificateFlags,
    /// Accept any server certificate
    #[arg(long)]
    insecure: bool,
    /// Reach the registry without TLS
    #[arg(long)]
    plain_http: bool,
}

pub fn run(args: Args, globals: &Globals) -> Result<ExitCode> {
    let client = remote::client(globals);
    match args.action {
        Action::Login(login) => {
            client.login(&login.host, &login.access()?)?;
            output::report("Login Succeeded");
        }
        Action::Logout { host } => {
            client.logout(&host)?;
            output::report(format_args!("Removing login credentials for {host}"));
        }
    }
    Ok(ExitCode::SUCCESS)
}

impl Login {
    fn access(&self) -> Result<Access> {
        let mut username = self.username.clone().unwrap_or_default();
        let password = match self.password.as_ref().filter(|given| !given.is_empty() && !self.password_stdin) {
            Some(given) => {
                output::warn(["other users can see --password; use --password-stdin"]);
                given.clone()
            }
            None => {
                if username.is_empty() && !self.password_stdin && io::stdin().is_terminal() {
                    io::stderr().write_all(b"Username: ")?;
                    io::stdin().read_line(&mut username)?;
                }
                remote::read_password(self.password_stdin)?
            }
        };
        ensure!(!password.is_empty(), "password required");
        let (username, tls) = (username.trim().to_owned(), self.certificates.tls(self.insecure));
        Ok(Access { username, password, tls, plain_http: self.plain_http, ..Access::default() })
    }
}
