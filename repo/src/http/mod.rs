//! HTTP requests with time-outs, bounded retries, and redirects that keep credentials at home.

mod proxy;
mod tls;
mod url;

use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use ureq::http::{self, HeaderMap, StatusCode, header};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{ConnectProxyConnector, Connector, SocksConnector, TcpConnector};
use ureq::{Agent, Body};

pub(crate) use self::url::{Url, form_encode};
pub use self::url::{redact, require_own_scheme};
use crate::access::{Access, Observer, Silent};
use crate::error::{Error, Result, invalid};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// Helm allows a whole download this long, and some servers take most of it to build an index.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(120);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(600);
const PAUSES_BEFORE_RETRY: [Duration; 3] =
    [Duration::from_millis(100), Duration::from_millis(400), Duration::from_millis(1600)];
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(20);
const MAX_REDIRECTS: usize = 10;
const MAX_BODY: u64 = 512 << 20;
const MAX_ERROR_BODY: u64 = 64 << 10;

/// A pool of connections with one set of TLS settings.
#[derive(Clone)]
pub(crate) struct Http {
    agent: Agent,
    observer: Arc<dyn Observer>,
}

/// An `Authorization` header and where it may go.
#[derive(Clone, Copy)]
pub(crate) struct Authorization<'a> {
    pub header: &'a str,
    /// The server that the credentials belong to.
    pub home: &'a Url,
    /// Also send them to the requested host, wherever that is, but like Helm not on to a third one.
    pub pass: bool,
}

pub(crate) struct Request<'a> {
    pub url: &'a Url,
    pub accept: &'a str,
    pub authorization: Option<Authorization<'a>>,
    /// Let the server compress the body. Not for archives: some servers label a `.tgz` as a compressed `.tar`.
    pub compressed: bool,
    /// A form to post.
    pub form: Option<&'a str>,
}

pub(crate) struct Response {
    /// The address that answered, after redirects.
    pub url: Url,
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl<'a> Request<'a> {
    pub fn get(url: &'a Url, authorization: Option<Authorization<'a>>) -> Self {
        Self { url, accept: "*/*", authorization, compressed: false, form: None }
    }

    fn authorization_for<'b>(&'b self, hop: &'b Url) -> Option<&'b str> {
        let is_passed = || hop.host() == self.url.host() && (hop.is_https() || !self.url.is_https());
        let given = self.authorization.filter(|auth| auth.home.may_share_credentials(hop) || auth.pass && is_passed());
        given.map(|auth| auth.header).or(hop.authorization())
    }
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Turns any status but success into an error.
    pub fn success(self) -> Result<Self> {
        if self.status.is_success() { Ok(self) } else { Err(self.failure("")) }
    }

    /// The error for this status, with the server's own explanation if there is one.
    pub fn failure(&self, explanation: &str) -> Error {
        let mut reason = self.status.canonical_reason().unwrap_or_default().to_owned();
        if !explanation.is_empty() {
            reason = format!("{reason}: {explanation}");
        }
        Error::Status { url: self.url.to_string(), status: self.status.as_u16(), reason }
    }

    /// How long to wait if asking again may help. `None` also where the server wants more patience than we have.
    fn pause_before_retry(&self, usual: Duration) -> Option<Duration> {
        let asked = self.header("retry-after").and_then(|seconds| seconds.parse().ok()).map(Duration::from_secs);
        let is_passing = matches!(self.status.as_u16(), 408 | 429 | 500 | 502 | 503 | 504);
        Some(asked.unwrap_or(usual)).filter(|pause| is_passing && *pause <= LONGEST_RETRY_AFTER)
    }
}

impl Http {
    pub fn new(access: &Access, observer: Arc<dyn Observer>) -> Result<Self> {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .user_agent(concat!("whelm/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(access.timeout.unwrap_or(SILENCE_TIMEOUT)))
            .timeout_global(Some(access.timeout.unwrap_or(DOWNLOAD_TIMEOUT)))
            .build();
        let connector =
            ().chain(SocksConnector::default())
                .chain(ConnectProxyConnector::default())
                .chain(TcpConnector::default())
                .chain(tls::TlsConnector::new(&access.tls)?);
        Ok(Self { agent: Agent::with_parts(config, connector, DefaultResolver::default()), observer })
    }

    /// Sends a request and reads the whole answer, whatever its status.
    pub fn send(&self, request: &Request) -> Result<Response> {
        let mut url = request.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let response = self.exchange_with_retries(request, &url)?;
            // A posted form holds a secret, so it never follows a redirect.
            let is_redirect = matches!(response.status.as_u16(), 301 | 302 | 303 | 307 | 308) && request.form.is_none();
            match response.header("location") {
                Some(location) if is_redirect => url = url.join(location)?,
                _ => return Ok(response),
            }
        }
        Err(Error::Network { url: request.url.to_string(), cause: format!("stopped after {MAX_REDIRECTS} redirects") })
    }

    fn exchange_with_retries(&self, request: &Request, url: &Url) -> Result<Response> {
        let proxy = proxy::for_url(url)?;
        let mut pauses = PAUSES_BEFORE_RETRY.into_iter();
        loop {
            let outcome = self.exchange(request, url, proxy.clone());
            let pause = pauses.next().and_then(|usual| match &outcome {
                Ok(response) => response.pause_before_retry(usual),
                Err(error) => is_cut_connection(error).then_some(usual),
            });
            match pause {
                Some(pause) => std::thread::sleep(pause),
                None => return outcome.map_err(|e| Error::Network { url: url.to_string(), cause: describe(&e) }),
            }
        }
    }

    fn exchange(&self, request: &Request, url: &Url, proxy: Option<ureq::Proxy>) -> Result<Response, ureq::Error> {
        let mut head = http::Request::get(url.uri()).header(header::ACCEPT, request.accept);
        if let Some(authorization) = request.authorization_for(url) {
            head = head.header(header::AUTHORIZATION, authorization);
        }
        if request.compressed {
            head = head.header(header::ACCEPT_ENCODING, "gzip");
        }
        let answer = match request.form {
            Some(form) => {
                let post = head.method("POST").header(header::CONTENT_TYPE, "application/x-www-form-urlencoded");
                self.agent.run(self.agent.configure_request(post.body(form)?).proxy(proxy).build())
            }
            None => self.agent.run(self.agent.configure_request(head.body(())?).proxy(proxy).build()),
        };
        let (parts, body) = answer?.into_parts();
        let mut response = Response { url: url.clone(), status: parts.status, headers: parts.headers, body: vec![] };
        if response.status.is_success() {
            let is_compressed = request.compressed && response.header("content-encoding") == Some("gzip");
            response.body = self.read_body(url, body, is_compressed)?;
        } else {
            // The status says enough if the explanation breaks off.
            let _ = body.into_reader().take(MAX_ERROR_BODY).read_to_end(&mut response.body);
        }
        Ok(response)
    }

    fn read_body(&self, url: &Url, body: Body, is_compressed: bool) -> Result<Vec<u8>, ureq::Error> {
        let length = body.content_length();
        if length > Some(MAX_BODY) {
            return Err(ureq::Error::BodyExceedsLimit(MAX_BODY));
        }
        let mut reader = self.observer.watch(&url.file_name(), length, Box::new(body.into_reader()));
        if is_compressed {
            reader = Box::new(flate2::read::MultiGzDecoder::new(reader));
        }
        let mut bytes = Vec::with_capacity(length.unwrap_or(0) as usize);
        if reader.take(MAX_BODY + 1).read_to_end(&mut bytes)? as u64 > MAX_BODY {
            return Err(ureq::Error::BodyExceedsLimit(MAX_BODY));
        }
        Ok(bytes)
    }
}

fn is_cut_connection(error: &ureq::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    let ureq::Error::Io(error) = error else { return false };
    matches!(error.kind(), UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe)
}

fn describe(error: &ureq::Error) -> String {
    match error {
        _ if is_cut_connection(error) => "the connection was cut before the answer was complete".to_owned(),
        ureq::Error::Timeout(_) => "timed out".to_owned(),
        ureq::Error::BodyExceedsLimit(limit) => format!("the file is larger than {} MiB", limit >> 20),
        ureq::Error::Io(error) => match error.get_ref().and_then(|cause| cause.downcast_ref()) {
            Some(handshake) => tls::explain(handshake),
            None => error.to_string(),
        },
        other => other.to_string(),
    }
}

/// Downloads any file, such as values or a schema. The only credentials sent are those inside `url`.
pub fn download(url: &str) -> Result<Vec<u8>> {
    let http = Http::new(&Access::default(), Arc::new(Silent))?;
    Ok(http.send(&Request::get(&Url::parse(url)?, None))?.success()?.body)
}

/// Reads a JSON answer. serde's own complaint is left out, since it may quote a token.
pub(crate) fn parse_json<T: serde::de::DeserializeOwned>(response: &Response, what: &str) -> Result<T> {
    serde_json::from_slice(&response.body).map_err(|_| invalid!("{} did not answer with {what}", response.url))
}
