//! Charts in OCI registries, by the pull side of the distribution specification.

mod challenge;
mod credentials;
mod reference;
mod session;

use std::collections::HashSet;

use serde::Deserialize;
use whelm_semver::Version;

use self::credentials::{CredentialFile, host_of};
pub(crate) use self::reference::{Reference, is_oci};
use self::reference::{is_host, tag_of};
use self::session::Session;
use crate::access::Access;
use crate::archive::Archive;
use crate::client::Client;
use crate::digest::Digest;
use crate::error::{Result, invalid};
use crate::http::{Response, parse_json, redact};
use crate::versions;

const MANIFEST_TYPES: &str =
    "application/vnd.oci.image.manifest.v1+json, application/vnd.docker.distribution.manifest.v2+json";
const CONFIG_TYPE: &str = "application/vnd.cncf.helm.config.v1+json";
const CHART_TYPE: &str = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";
const LEGACY_CHART_TYPE: &str = "application/tar+gzip";
const MAX_TAG_PAGES: usize = 2000;

#[derive(Deserialize)]
struct Manifest {
    config: Descriptor,
    layers: Vec<Descriptor>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Descriptor {
    media_type: String,
    digest: String,
}

impl Client {
    /// Checks a login against a registry, then saves it where Helm and later pulls find it.
    pub fn login(&self, host: &str, access: &Access) -> Result<()> {
        let host = registry_host(host)?;
        let mut session = Session::new(self.http(access)?, host, access, &self.locations)?;
        session.get(&session.url("")?, "*/*").map_err(|error| error.during(format!("authenticating to {host:?}")))?;
        CredentialFile::store(&self.locations.registry_config, host, &access.username, &access.password)
    }

    /// Forgets the login for a registry.
    pub fn logout(&self, host: &str) -> Result<()> {
        CredentialFile::erase(&self.locations.registry_config, registry_host(host)?)
    }

    /// The newest version of a chart in `range`, or `range` itself if it is one version: Helm then asks for that tag.
    pub(crate) fn oci_version(&self, reference: &Reference, range: &str, access: &Access) -> Result<String> {
        choose_version(&mut self.session(reference, access)?, reference, range)
    }

    pub(crate) fn fetch_oci(&self, reference: &Reference, version: &str, access: &Access) -> Result<Archive> {
        let Reference { host, path, tag, digest } = reference;
        let version = match tag {
            Some(tag) if !version.is_empty() && version != tag => {
                return Err(invalid!("chart reference and version mismatch: {version} is not {tag}"));
            }
            Some(tag) => tag,
            None => version,
        };
        let mut session = self.session(reference, access)?;
        let (manifest, pulled, file_name) = if let Some(digest) = digest {
            let manifest = pinned_manifest(&mut session, reference, digest, version)?;
            let file_name = format!("{}@{}.tgz", reference.chart_name(), digest.to_string().replace(':', "-"));
            (manifest, format!("{host}/{path}@{digest}"), file_name)
        } else {
            let version = tag.clone().map_or_else(|| choose_version(&mut session, reference, version), Ok)?;
            let tag = tag_of(&version)?;
            let manifest = manifest(&mut session, reference, &tag)?;
            (manifest, format!("{host}/{path}:{tag}"), format!("{}-{version}.tgz", reference.chart_name()))
        };

        let layer = chart_layer(&manifest).map_err(|error| error.during(&pulled))?;
        let url = session.url(&format!("{path}/blobs/{layer}"))?;
        let bytes = self.by_digest(&layer, &pulled, || Ok(session.get(&url, "*/*")?.body))?;
        self.observer.notice(&format!("Pulled: {pulled}\nDigest: {}", Digest::sha256(&manifest.body)));
        Ok(Archive { file_name, bytes })
    }

    fn session<'a>(&'a self, reference: &'a Reference, access: &Access) -> Result<Session<'a>> {
        Ok(Session::new(self.http(access)?, &reference.host, access, &self.locations)?.for_pulling(&reference.path))
    }
}

fn registry_host(address: &str) -> Result<&str> {
    Some(host_of(address)).filter(|host| is_host(host)).ok_or_else(|| invalid!("invalid registry {}", redact(address)))
}

fn choose_version(session: &mut Session, reference: &Reference, range: &str) -> Result<String> {
    if Version::parse(range).is_ok() {
        return Ok(range.to_owned());
    }
    let tags = tags(session, reference)?;
    let mut known: Vec<Version> =
        tags.iter().filter_map(|t| Version::parse_strict(&t.replace('_', "+")).ok()).collect();
    if known.is_empty() {
        return Err(invalid!(
            "unable to locate any tags in provided repository: oci://{}/{}",
            reference.host,
            reference.path
        ));
    }
    known.sort_by(|a, b| b.cmp(a));
    let range_or_stable = versions::parse_range(range)?;
    let newest = known.iter().find(|version| range_or_stable.matches(version));
    newest
        .map(|version| version.original().to_owned())
        .ok_or_else(|| invalid!("could not locate a version matching provided version string {range}"))
}

fn tags(session: &mut Session, reference: &Reference) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Page {
        tags: Option<Vec<String>>,
    }
    let mut tags = Vec::new();
    let mut visited = HashSet::new();
    let mut url = session.url(&format!("{}/tags/list", reference.path))?;
    while visited.len() < MAX_TAG_PAGES && visited.insert(url.uri().clone()) {
        let response = session.get(&url, "application/json")?;
        tags.extend(parse_json::<Page>(&response, "a list of tags")?.tags.into_iter().flatten());
        match response.header("link").and_then(next_page) {
            Some(next) => url = response.url.join(next)?,
            None => return Ok(tags),
        }
    }
    Err(invalid!("the list of tags at {url} does not end"))
}

/// The address marked `rel="next"` in a `Link` header.
fn next_page(header: &str) -> Option<&str> {
    let mut links = header.split('<').filter_map(|link| link.split_once('>'));
    links.find(|(_, parameters)| parameters.contains("next")).map(|(address, _)| address)
}

fn manifest(session: &mut Session, reference: &Reference, tag_or_digest: &str) -> Result<Response> {
    let url = session.url(&format!("{}/manifests/{tag_or_digest}", reference.path))?;
    let response = session.get(&url, MANIFEST_TYPES)?;
    if let Some(promised) = response.header("docker-content-digest").and_then(Digest::parse) {
        promised.verify(&response.body, &url)?;
    }
    Ok(response)
}

/// The manifest with `digest`. A version given beside it must not name something else, but need not exist.
fn pinned_manifest(session: &mut Session, reference: &Reference, digest: &Digest, version: &str) -> Result<Response> {
    let by_tag = tag_of(version).ok().map(|tag| manifest(session, reference, &tag));
    let response = match by_tag {
        Some(Err(error)) if !error.is_not_found() => return Err(error),
        Some(Ok(response)) => response,
        _ => manifest(session, reference, &digest.to_string())?,
    };
    digest.verify(&response.body, &response.url)?;
    Ok(response)
}

fn chart_layer(response: &Response) -> Result<Digest> {
    let manifest: Manifest = parse_json(response, "an image manifest")?;
    if manifest.config.media_type != CONFIG_TYPE {
        return Err(invalid!("not a chart: could not load config with mediatype {CONFIG_TYPE}"));
    }
    let layer = manifest.layers.iter().rfind(|layer| [CHART_TYPE, LEGACY_CHART_TYPE].contains(&&*layer.media_type));
    let layer = layer.ok_or_else(|| invalid!("manifest does not contain a layer with mediatype {CHART_TYPE}"))?;
    Digest::parse(&layer.digest).ok_or_else(|| invalid!("the chart's layer has the invalid digest {:?}", layer.digest))
}
