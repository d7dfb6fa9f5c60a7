//! Registry logins in Docker's `config.json` format, and its credential helpers.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::access::encode_pair;
use crate::error::{Result, invalid};
use crate::files;

/// The user name by which helpers mark an identity token.
const TOKEN_USER: &str = "<token>";
const HELPER_HAS_NONE: &str = "credentials not found in native keychain";

/// Proof of who we are.
#[derive(Clone)]
pub enum Credential {
    Password {
        username: String,
        password: String,
    },
    /// An OAuth refresh token, to be traded for access tokens.
    IdentityToken(String),
    /// An access token, sent as it is.
    RegistryToken(String),
}

impl Credential {
    pub fn new(username: &str, secret: &str) -> Option<Self> {
        match username {
            _ if secret.is_empty() => None,
            "" | TOKEN_USER => Some(Self::IdentityToken(secret.to_owned())),
            _ => Some(Self::Password { username: username.to_owned(), password: secret.to_owned() }),
        }
    }
}

/// One `config.json`, with whatever else it holds kept for writing back.
pub struct CredentialFile {
    path: PathBuf,
    content: Map<String, Value>,
}

impl CredentialFile {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read_if_present(path)?.unwrap_or_default();
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let content = match serde_json::from_slice(bytes) {
            _ if bytes.trim_ascii().is_empty() => Map::new(),
            Ok(Value::Object(content)) => content,
            Ok(_) => return Err(invalid!("{} is not a JSON object", path.display())),
            Err(error) => return Err(invalid!("{} is not valid JSON: {error}", path.display())),
        };
        Ok(Self { path: path.to_owned(), content })
    }

    /// The login for `host`, from its helper if it has one.
    pub fn get(&self, host: &str) -> Result<Option<Credential>> {
        let server = server_name(host);
        if let Some(helper) = self.helper(server) {
            let Some(answer) = run_helper(helper, "get", server)? else { return Ok(None) };
            let answer: Value = serde_json::from_slice(&answer)
                .map_err(|_| invalid!("docker-credential-{helper} did not answer with JSON"))?;
            return Ok(Credential::new(text(&answer, "Username"), text(&answer, "Secret")));
        }
        let Some(logins) = self.content.get("auths").and_then(Value::as_object) else { return Ok(None) };
        let old_style = || logins.iter().find(|(key, _)| server_name(host_of(key)) == server).map(|(_, login)| login);
        logins.get(server).or_else(old_style).map_or(Ok(None), |login| self.decode(login, host))
    }

    fn decode(&self, login: &Value, host: &str) -> Result<Option<Credential>> {
        match [text(login, "registrytoken"), text(login, "identitytoken"), text(login, "auth")] {
            ["", "", ""] => Ok(Credential::new(text(login, "username"), text(login, "password"))),
            ["", "", encoded] => {
                let pair = BASE64_STANDARD.decode(encoded).ok().and_then(|bytes| String::from_utf8(bytes).ok());
                let (username, password) = pair.as_deref().and_then(|pair| pair.split_once(':')).ok_or_else(|| {
                    invalid!("the login for {host} in {} is not the base64 of user:password", self.path.display())
                })?;
                Ok(Credential::new(username, password))
            }
            ["", token, _] => Ok(Some(Credential::IdentityToken(token.to_owned()))),
            [token, ..] => Ok(Some(Credential::RegistryToken(token.to_owned()))),
        }
    }

    /// Saves a login in the file at `path`, or in the helper that the file names.
    pub fn store(path: &Path, host: &str, username: &str, secret: &str) -> Result<()> {
        let _lock = files::lock_beside(path)?;
        let (file, server) = (Self::read(path)?, server_name(host));
        if let Some(helper) = file.helper(server) {
            let username = if username.is_empty() { TOKEN_USER } else { username };
            let login = json!({ "ServerURL": server, "Username": username, "Secret": secret });
            return run_helper(helper, "store", &login.to_string()).map(drop);
        }
        let login = match username {
            "" => json!({ "identitytoken": secret }),
            _ => json!({ "auth": encode_pair(username, secret) }),
        };
        file.rewrite_logins(|logins| drop(logins.insert(server.to_owned(), login)))
    }

    /// Forgets the login for `host`, if there is one.
    pub fn erase(path: &Path, host: &str) -> Result<()> {
        let _lock = files::lock_beside(path)?;
        let (file, server) = (Self::read(path)?, server_name(host));
        match file.helper(server) {
            Some(helper) => run_helper(helper, "erase", server).map(drop),
            None => file.rewrite_logins(|logins| logins.retain(|key, _| server_name(host_of(key)) != server)),
        }
    }

    fn helper(&self, server: &str) -> Option<&str> {
        let own = self.content.get("credHelpers").and_then(|helpers| helpers.get(server));
        [own, self.content.get("credsStore")].into_iter().filter_map(|name| name?.as_str()).find(|n| !n.is_empty())
    }

    fn rewrite_logins(mut self, change: impl FnOnce(&mut Map<String, Value>)) -> Result<()> {
        let mut logins = self.content.get("auths").and_then(Value::as_object).cloned().unwrap_or_default();
        change(&mut logins);
        self.content.insert("auths".to_owned(), logins.into());
        let mut bytes = Vec::new();
        let with_tabs = serde_json::ser::PrettyFormatter::with_indent(b"\t");
        let written = self.content.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, with_tabs));
        written.map_err(|error| invalid!("cannot write {}: {error}", self.path.display()))?;
        files::replace_private_file(&self.path, &bytes)
    }
}

fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// The key under which Docker files a registry's login.
fn server_name(host: &str) -> &str {
    match host {
        "docker.io" | "registry-1.docker.io" | "index.docker.io" => "https://index.docker.io/v1/",
        other => other,
    }
}

/// The host in `https://host/v1/`, as old logins and some users write it.
pub fn host_of(address: &str) -> &str {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    rest.split('/').next().unwrap_or(rest)
}

/// Runs one action of Docker's credential-helper protocol. `None` means that the helper knows no such login.
fn run_helper(helper: &str, action: &str, input: &str) -> Result<Option<Vec<u8>>> {
    let program = format!("docker-credential-{helper}");
    let run = || {
        let mut child = Command::new(&program).arg(action).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        // A helper that fails before reading says why through its exit status.
        let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
        child.wait_with_output()
    };
    let output = run().map_err(|error| invalid!("cannot run the credential helper {program}: {error}"))?;
    match String::from_utf8_lossy(&output.stdout).trim() {
        _ if output.status.success() => Ok(Some(output.stdout)),
        HELPER_HAS_NONE => Ok(None),
        // Helpers print their errors where they print secrets, so anything that looks like an answer is withheld.
        answer if answer.contains('{') => Err(invalid!("{program} {action} failed: {}", output.status)),
        complaint => Err(invalid!("{program} {action} failed: {}: {complaint}", output.status)),
    }
}
