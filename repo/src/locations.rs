//! Where Helm keeps its configuration and caches, which whelm shares.

use std::env;
use std::path::{Path, PathBuf};

/// The files and folders that Helm and whelm share.
#[derive(Clone, Debug)]
pub struct Locations {
    /// `repositories.yaml`.
    pub repository_config: PathBuf,
    /// The folder of downloaded indexes.
    pub repository_cache: PathBuf,
    /// The folder of chart archives, named by their digests.
    pub content_cache: PathBuf,
    /// The file that `registry login` writes.
    pub registry_config: PathBuf,
    /// Docker's `config.json`, read for registries that `registry_config` does not know.
    pub docker_config: PathBuf,
    /// The folders of Helm's plugins.
    pub plugins: Vec<PathBuf>,
}

/// The variables that move one of Helm's homes, then its default on Linux and on macOS, and its variable on Windows.
struct Home([&'static str; 5]);

const CONFIG: Home = Home(["HELM_CONFIG_HOME", "XDG_CONFIG_HOME", ".config", "Library/Preferences", "APPDATA"]);
const CACHE: Home = Home(["HELM_CACHE_HOME", "XDG_CACHE_HOME", ".cache", "Library/Caches", "TEMP"]);
const DATA: Home = Home(["HELM_DATA_HOME", "XDG_DATA_HOME", ".local/share", "Library", "APPDATA"]);

impl Home {
    fn find(&self) -> PathBuf {
        let [helm, xdg, linux, macos, windows] = self.0;
        let platform_default = || match env::consts::OS {
            "windows" => variable(windows).unwrap_or_default(),
            "macos" => user_home().join(macos),
            _ => user_home().join(linux),
        };
        variable(helm).unwrap_or_else(|| variable(xdg).unwrap_or_else(platform_default).join("helm"))
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn user_home() -> PathBuf {
    env::home_dir().unwrap_or_default()
}

impl Locations {
    /// Finds everything as Helm does, from the `HELM_*` and `XDG_*` variables and the platform's defaults.
    pub fn from_env() -> Self {
        let defaults = Self::in_homes(&CONFIG.find(), &CACHE.find(), &DATA.find());
        Self {
            repository_config: variable("HELM_REPOSITORY_CONFIG").unwrap_or(defaults.repository_config),
            repository_cache: variable("HELM_REPOSITORY_CACHE").unwrap_or(defaults.repository_cache),
            content_cache: variable("HELM_CONTENT_CACHE").unwrap_or(defaults.content_cache),
            registry_config: variable("HELM_REGISTRY_CONFIG").unwrap_or(defaults.registry_config),
            docker_config: variable("DOCKER_CONFIG").unwrap_or_else(|| user_home().join(".docker")).join("config.json"),
            plugins: variable("HELM_PLUGINS").map_or(defaults.plugins, |list| env::split_paths(&list).collect()),
        }
    }

    /// Keeps everything inside `folder`, apart from the user's own configuration.
    pub fn under(folder: &Path) -> Self {
        Self::in_homes(&folder.join("config"), &folder.join("cache"), &folder.join("data"))
    }

    fn in_homes(config: &Path, cache: &Path, data: &Path) -> Self {
        Self {
            repository_config: config.join("repositories.yaml"),
            repository_cache: cache.join("repository"),
            content_cache: cache.join("content"),
            registry_config: config.join("registry").join("config.json"),
            docker_config: config.join("docker").join("config.json"),
            plugins: vec![data.join("plugins")],
        }
    }
}
