//! The repositories in `repositories.yaml`, and their cached indexes.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};
use whelm_yaml::Kind;

use crate::access::{Access, Tls};
use crate::client::{Client, IndexSource};
use crate::error::{Error, Result, invalid};
use crate::files;
use crate::http::{Authorization, Request, Url, redact};
use crate::index::Index;
use crate::oci::is_oci;
use crate::yaml::{self, Fields};

/// An HTTP chart repository.
#[derive(Clone, PartialEq)]
pub struct Repository {
    /// What `name/chart` calls it.
    pub name: String,
    /// The folder that holds its `index.yaml`. It may hold a password: see [`redact`].
    pub url: String,
    /// Its credentials and TLS settings.
    pub access: Access,
}

impl Repository {
    fn from_fields(fields: &Fields) -> Self {
        let path = |name| Some(fields.text(name)).filter(|text| !text.is_empty()).map(PathBuf::from);
        let access = Access {
            username: fields.text("username"),
            password: fields.text("password"),
            pass_credentials: fields.switch("pass_credentials_all"),
            tls: Tls {
                ca_file: path("caFile"),
                cert_file: path("certFile"),
                key_file: path("keyFile"),
                insecure: fields.switch("insecure_skip_tls_verify"),
            },
            ..Access::default()
        };
        Self { name: fields.text("name"), url: fields.text("url"), access }
    }

    fn to_json(&self) -> Value {
        let Access { username, password, pass_credentials, tls, .. } = &self.access;
        let path = |path: &Option<PathBuf>| path.clone().unwrap_or_default().to_string_lossy().into_owned();
        json!({
            "name": self.name, "url": self.url, "username": username, "password": password,
            "caFile": path(&tls.ca_file), "certFile": path(&tls.cert_file), "keyFile": path(&tls.key_file),
            "insecure_skip_tls_verify": tls.insecure, "pass_credentials_all": pass_credentials,
        })
    }

    pub(crate) fn is_at(&self, url: &str) -> bool {
        self.url.trim_end_matches('/') == url.trim_end_matches('/')
    }

    pub(crate) fn contains(&self, url: &Url) -> bool {
        let folder = Url::parse(&self.url).and_then(|own| own.child("./"));
        folder.is_ok_and(|folder| folder.same_origin(url) && url.uri().path().starts_with(folder.uri().path()))
    }

    /// The settings `given` for one command, completed by the stored ones.
    pub(crate) fn access_with(&self, given: &Access) -> Access {
        let login = if given.basic().is_some() { given } else { &self.access };
        let identity = if given.tls.cert_file.is_some() { &given.tls } else { &self.access.tls };
        Access {
            username: login.username.clone(),
            password: login.password.clone(),
            pass_credentials: given.pass_credentials || login.pass_credentials,
            tls: Tls {
                ca_file: given.tls.ca_file.clone().or_else(|| self.access.tls.ca_file.clone()),
                insecure: given.tls.insecure || self.access.tls.insecure,
                ..identity.clone()
            },
            ..given.clone()
        }
    }

    /// The settings for a registry that this repository's index points at. The password goes along only to its own host.
    pub(crate) fn access_to_registry(&self, home: &Url, host: &str) -> Access {
        let scheme = if self.access.plain_http { "http" } else { "https" };
        let is_home = Url::parse(&format!("{scheme}://{host}")).is_ok_and(|url| home.may_share_credentials(&url));
        if is_home || self.access.pass_credentials { self.access.clone() } else { self.access.anonymous() }
    }
}

/// `repositories.yaml`.
struct RepositoryFile {
    api_version: String,
    generated: String,
    repositories: Vec<Repository>,
}

impl Client {
    /// The repositories that were added, in their order.
    pub fn repositories(&self) -> Result<Vec<Repository>> {
        Ok(self.read_repository_file()?.repositories)
    }

    /// Downloads a repository's index and adds it. One of the same name is replaced only if `force` is set.
    /// Returns whether anything was done, which it is not if just that repository is already there.
    pub fn add_repository(&self, repository: &Repository, force: bool) -> Result<bool> {
        let Repository { name, url, .. } = repository;
        if name.contains('/') {
            return Err(invalid!("repository name ({name}) contains '/', please specify a different name without '/'"));
        }
        if is_oci(url) {
            let advice = invalid!("a registry needs no adding: name its charts as oci://HOST/PATH/CHART");
            return Err(unreachable_repository(url, advice));
        }
        let _lock = files::lock_beside(&self.locations.repository_config)?;
        let mut file = self.read_repository_file()?;
        let existing = file.repositories.iter().position(|added| added.name == *name);
        if let Some(at) = existing.filter(|_| !force) {
            if file.repositories[at].to_json() == repository.to_json() {
                return Ok(false);
            }
            return Err(invalid!("repository name ({name}) already exists, please specify a different name"));
        }
        self.refresh(repository).map_err(|error| unreachable_repository(url, error))?;
        match existing {
            Some(at) => file.repositories[at] = repository.clone(),
            None => file.repositories.push(repository.clone()),
        }
        self.write_repository_file(&file).map(|()| true)
    }

    /// Removes a repository and its cached index.
    pub fn remove_repository(&self, name: &str) -> Result<()> {
        let _lock = files::lock_beside(&self.locations.repository_config)?;
        let mut file = self.read_repository_file()?;
        if file.repositories.is_empty() {
            return Err(invalid!("no repositories configured"));
        }
        let at = file.repositories.iter().position(|added| added.name == name);
        file.repositories.remove(at.ok_or_else(|| invalid!("no repo named {name:?} found"))?);
        self.write_repository_file(&file)?;
        for path in self.cache_files(name).into_iter().flatten().filter(|path| path.exists()) {
            fs::remove_file(&path).map_err(Error::file("remove", &path))?;
        }
        Ok(())
    }

    /// Downloads the indexes of `repositories` again. One that fails keeps its old index, and fails the whole if `strict`.
    pub fn update_repositories(&self, repositories: &[Repository], strict: bool) -> Result<()> {
        self.observer.status("Hang tight while we grab the latest from your chart repositories...");
        let failed = self.refresh_all(repositories);
        if strict && !failed.is_empty() {
            return Err(invalid!("failed to update the following repositories: [{}]", failed.join(" ")));
        }
        self.observer.status("Update Complete. ⎈Happy Helming!⎈");
        Ok(())
    }

    /// Downloads indexes side by side, reports on each in order, and returns the addresses of those that failed.
    pub(crate) fn refresh_all(&self, repositories: &[Repository]) -> Vec<String> {
        let mut failed = Vec::new();
        for (repository, outcome) in repositories.iter().zip(crate::side_by_side(repositories, |r| self.refresh(r))) {
            let (name, url) = (&repository.name, redact(&repository.url));
            let is_unmanaged = name.starts_with(UNMANAGED_PREFIX);
            let title = format!("the {:?} chart repository", if is_unmanaged { &url } else { name });
            self.observer.status(&match &outcome {
                Ok(_) => format!("...Successfully got an update from {title}"),
                Err(error) if is_unmanaged => format!("...Unable to get an update from {title}:\n\t{error}"),
                Err(error) => format!("...Unable to get an update from {title} ({url}):\n\t{error}"),
            });
            failed.extend(outcome.is_err().then_some(url));
        }
        failed
    }

    /// The index that the last update left, or a new one if the cache is gone.
    pub(crate) fn cached_index(&self, repository: &Repository) -> Result<Arc<Index>> {
        let [path, _] = self.cache_files(&repository.name)?;
        self.index_once(IndexSource::Cache(path.clone()), || match files::read_if_present(&path)? {
            Some(text) => Ok(Index::new(path.display(), text)),
            None => self.download_to_cache(repository).map_err(|error| unreachable_repository(&repository.url, error)),
        })
    }

    /// The index as the server has it.
    pub(crate) fn live_index(&self, repository: &Repository) -> Result<Arc<Index>> {
        let source = IndexSource::Server { url: repository.url.clone(), access: repository.access.clone() };
        self.index_once(source, || self.download_index(repository))
    }

    fn refresh(&self, repository: &Repository) -> Result<()> {
        self.download_to_cache(repository)?;
        let [path, _] = self.cache_files(&repository.name)?;
        self.forget_index(&IndexSource::Cache(path));
        Ok(())
    }

    fn download_to_cache(&self, repository: &Repository) -> Result<Index> {
        let [index_path, names_path] = self.cache_files(&repository.name)?;
        let index = self.download_index(repository)?;
        // Helm completes chart names from this list.
        let names: String = index.charts()?.keys().flat_map(|name| [name, "\n"]).collect();
        files::place_files([(names_path, names.as_bytes()), (index_path, index.text())])?;
        Ok(index)
    }

    fn download_index(&self, repository: &Repository) -> Result<Index> {
        let home = Url::parse(&repository.url)?;
        let url = home.child("index.yaml")?;
        let header = repository.access.basic();
        let pass = repository.access.pass_credentials;
        let authorization = header.as_deref().map(|header| Authorization { header, home: &home, pass });
        let request = Request { compressed: true, ..Request::get(&url, authorization) };
        Ok(Index::new(&url, self.http(&repository.access)?.send(&request)?.success()?.body))
    }

    /// Where a repository's index and its list of chart names are kept.
    fn cache_files(&self, name: &str) -> Result<[PathBuf; 2]> {
        if !files::is_plain_name(&format!("{name}-")) || name.is_empty() {
            return Err(invalid!("{name:?} cannot be the name of a repository"));
        }
        Ok(["index.yaml", "charts.txt"].map(|end| self.locations.repository_cache.join(format!("{name}-{end}"))))
    }

    fn read_repository_file(&self) -> Result<RepositoryFile> {
        let path = &self.locations.repository_config;
        let text = files::read_if_present(path)?.unwrap_or_default();
        let document = yaml::parse(&text, path.display())?;
        let mut file = RepositoryFile { api_version: String::new(), generated: String::new(), repositories: vec![] };
        let Some(root) = document.root(&text).filter(|root| !root.span().is_empty()) else { return Ok(file) };
        let expect = |node: whelm_yaml::Node, kind, what| match node.target().kind() == kind {
            true => Ok(()),
            false => Err(invalid!("{}:{}: expected {what}", path.display(), node.position().0)),
        };
        expect(root, Kind::Mapping, "a map with the key \"repositories\"")?;
        let fields = Fields::of(root);
        fields.get("repositories").map_or(Ok(()), |list| expect(list, Kind::Sequence, "a list of repositories"))?;
        for item in fields.items("repositories") {
            expect(item, Kind::Mapping, "a repository with a name and a url")?;
            file.repositories.push(Repository::from_fields(&Fields::of(item)));
        }
        Ok(RepositoryFile { api_version: fields.text("apiVersion"), generated: fields.text("generated"), ..file })
    }

    fn write_repository_file(&self, file: &RepositoryFile) -> Result<()> {
        let content = json!({
            "apiVersion": file.api_version,
            "generated": if file.generated.is_empty() { "0001-01-01T00:00:00Z" } else { &file.generated },
            "repositories": file.repositories.iter().map(Repository::to_json).collect::<Vec<_>>(),
        });
        files::replace_private_file(&self.locations.repository_config, &crate::to_yaml(&content)?)
    }
}

/// Starts the name under which Helm caches the index of a dependency's repository that was never added.
pub(crate) const UNMANAGED_PREFIX: &str = "helm-manager-";

/// Argo CD looks for these words.
pub(crate) fn unreachable_repository(url: &str, cause: Error) -> Error {
    cause.during(format!("looks like {:?} is not a valid chart repository or cannot be reached", redact(url)))
}
