//! Requests to one registry, answering its challenges as they come.

use serde::Deserialize;

use super::challenge::Challenge;
use super::credentials::{Credential, CredentialFile};
use crate::access::{Access, basic};
use crate::error::{Error, Result, invalid};
use crate::http::{Authorization, Http, Request, Response, Url, form_encode, parse_json};
use crate::locations::Locations;

/// A conversation with one registry, which remembers its token.
pub struct Session<'a> {
    http: Http,
    host: &'a str,
    /// `https://HOST/v2/`.
    base: Url,
    given: Option<Credential>,
    locations: &'a Locations,
    /// What to ask a token for if the registry does not say.
    scope: Option<String>,
    authorization: Option<String>,
}

impl<'a> Session<'a> {
    pub fn new(http: Http, host: &'a str, access: &Access, locations: &'a Locations) -> Result<Self> {
        let scheme = if access.plain_http { "http" } else { "https" };
        let server = if host == "docker.io" { "registry-1.docker.io" } else { host };
        let base = Url::parse(&format!("{scheme}://{server}/v2/"))?;
        let given = Credential::new(&access.username, &access.password);
        Ok(Self { http, host, base, given, locations, scope: None, authorization: None })
    }

    pub fn for_pulling(self, path: &str) -> Self {
        Self { scope: Some(format!("repository:{path}:pull")), ..self }
    }

    pub fn url(&self, path: &str) -> Result<Url> {
        self.base.join(path)
    }

    /// Fetches `url`, logging in if the registry asks. Any status but success is an error.
    pub fn get(&mut self, url: &Url, accept: &str) -> Result<Response> {
        let mut response = self.send(url, accept)?;
        // A host that the registry redirects to has no claim on the registry's credentials.
        if response.status == 401 && self.base.may_share_credentials(&response.url) {
            let headers = response.headers.get_all("www-authenticate");
            if let Some(challenge) = headers.iter().find_map(|header| Challenge::parse(header.to_str().ok()?)) {
                self.authorization = Some(self.answer(challenge, &response)?);
                response = self.send(url, accept)?;
            }
        }
        accepted(response)
    }

    fn send(&self, url: &Url, accept: &str) -> Result<Response> {
        let authorization = self.authorization.as_deref().map(|header| only_for(&self.base, header));
        self.http.send(&Request { accept, ..Request::get(url, authorization) })
    }

    /// Stored logins are looked up only now, since a helper may be slow or ask questions.
    fn credential(&self) -> Result<Option<Credential>> {
        let mut found = self.given.clone();
        for path in [&self.locations.registry_config, &self.locations.docker_config] {
            if found.is_none() {
                found = CredentialFile::read(path)?.get(self.host)?;
            }
        }
        Ok(found)
    }

    fn answer(&self, challenge: Challenge, refusal: &Response) -> Result<String> {
        match (challenge, self.credential()?) {
            (Challenge::Basic, Some(Credential::Password { username, password })) => Ok(basic(&username, &password)),
            (Challenge::Basic, _) => {
                Err(refusal.failure(&format!("basic credential not found (try 'whelm registry login {}')", self.host)))
            }
            (Challenge::Bearer { .. }, Some(Credential::RegistryToken(token))) => Ok(format!("Bearer {token}")),
            (Challenge::Bearer { realm, service, scope }, credential) => {
                let realm = Url::parse(&realm)?;
                if credential.is_some() && self.base.is_https() && !realm.is_https() {
                    return Err(invalid!("{} asks for its credentials to be sent without TLS, to {realm}", self.host));
                }
                let scopes = scope.as_deref().or(self.scope.as_deref()).unwrap_or_default();
                Ok(format!("Bearer {}", self.fetch_token(&realm, service.as_deref(), scopes, credential)?))
            }
        }
    }

    /// The token flow of the distribution project: a GET with the password, or OAuth's POST with a refresh token.
    fn fetch_token(&self, realm: &Url, service: Option<&str>, scopes: &str, by: Option<Credential>) -> Result<String> {
        let mut parameters: Vec<_> = service.map(|service| ("service", service)).into_iter().collect();
        let response = if let Some(Credential::IdentityToken(token)) = &by {
            parameters.extend([("grant_type", "refresh_token"), ("refresh_token", token), ("client_id", "whelm")]);
            parameters.extend((!scopes.is_empty()).then_some(("scope", scopes)));
            self.http.send(&Request { form: Some(&form_encode(&parameters)), ..Request::get(realm, None) })?
        } else {
            parameters.extend(scopes.split_whitespace().map(|scope| ("scope", scope)));
            let header = match &by {
                Some(Credential::Password { username, password }) => Some(basic(username, password)),
                _ => None,
            };
            let authorization = header.as_deref().map(|header| only_for(realm, header));
            self.http.send(&Request::get(&realm.with_query(&parameters)?, authorization))?
        };

        #[derive(Deserialize)]
        struct Grant {
            access_token: Option<String>,
            token: Option<String>,
        }
        let grant: Grant = parse_json(&accepted(response)?, "a token")?;
        let token = [grant.access_token, grant.token].into_iter().flatten().find(|token| !token.is_empty());
        token.ok_or_else(|| invalid!("{realm} did not answer with a token"))
    }
}

fn only_for<'a>(home: &'a Url, header: &'a str) -> Authorization<'a> {
    Authorization { header, home, pass: false }
}

fn accepted(response: Response) -> Result<Response> {
    if response.status.is_success() { Ok(response) } else { Err(registry_error(&response)) }
}

/// Adds the explanation that the distribution specification puts in an error's body.
fn registry_error(response: &Response) -> Error {
    let body: serde_json::Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let message = body["errors"][0]["message"].as_str().unwrap_or_default();
    response.failure(&message.replace(char::is_control, " "))
}
