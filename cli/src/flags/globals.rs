//! Helm's global flags, which every command accepts at any position.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use whelm_helm::{HelmVersion, LoadOptions};
use whelm_repo::Locations;

use super::{Field, Usual, parse_switch};
use crate::namespace::{self, setting};

/// The flags that every command accepts.
#[derive(clap::Args, Default)]
#[cfg_attr(test, derive(PartialEq))]
#[command(next_help_heading = "Global options", about = None, long_about = None)]
pub struct Globals {
    /// The Helm whose output to match, from 3.19 on [default: $WHELM_HELM_VERSION, or 4.2.0]
    #[arg(long, global = true, value_name = "X.Y[.Z]")]
    helm_version: Option<String>,
    /// The release's namespace [default: $HELM_NAMESPACE, the kubeconfig context's, or "default"]
    #[arg(short, long, global = true)]
    namespace: Option<String>,
    /// The kubeconfig file, read only for its namespace
    #[arg(long, global = true, value_name = "FILE")]
    kubeconfig: Option<String>,
    /// The kubeconfig context, read only for its namespace
    #[arg(long, global = true, value_name = "NAME")]
    kube_context: Option<String>,
    /// Print output that is not valid YAML
    #[arg(long, global = true)]
    debug: bool,
    /// When to use colour
    #[arg(long, alias = "colour", global = true, value_name = "WHEN")]
    pub color: Option<clap::ColorChoice>,
    /// The file of registry logins
    #[arg(long, global = true, value_name = "FILE")]
    pub registry_config: Option<PathBuf>,
    /// The file of chart repositories
    #[arg(long, global = true, value_name = "FILE")]
    repository_config: Option<PathBuf>,
    /// The folder of cached repository indexes
    #[arg(long, global = true, value_name = "DIR")]
    repository_cache: Option<PathBuf>,
    /// The folder of cached chart archives
    #[arg(long, global = true, value_name = "DIR")]
    content_cache: Option<PathBuf>,
    #[command(flatten)]
    _ignored: Ignored,
}

impl Usual for Globals {
    fn field(&mut self, flag: &str) -> Option<Field<'_>> {
        Some(match flag {
            "--namespace" | "-n" => Field::One(&mut self.namespace),
            "--helm-version" => Field::One(&mut self.helm_version),
            "--debug" => Field::Switch(&mut self.debug),
            _ => return None,
        })
    }
}

impl Globals {
    /// The Helm to match. Fails if that Helm lacks one of the global flags given.
    pub fn helm(&self) -> Result<HelmVersion> {
        let chosen = self.helm_version.clone().or_else(|| setting("WHELM_HELM_VERSION"));
        let helm = chosen.map_or(Ok(HelmVersion::DEFAULT), |version| version.parse())?;
        let is_known = helm.behaviours().has_helm_4_flags || self.content_cache.is_none();
        ensure!(is_known, "Helm {helm} has no flag --content-cache");
        Ok(helm)
    }

    /// How to load charts for that Helm, with the usual limits.
    pub fn load_options(&self) -> Result<LoadOptions> {
        let fetch = Arc::new(|url: &str| whelm_repo::download(url).map_err(|error| error.to_string()));
        Ok(LoadOptions { helm: self.helm()?, fetch: Some(fetch), ..LoadOptions::default() })
    }

    /// Where Helm's configuration and caches are.
    pub fn locations(&self) -> Locations {
        let usual = Locations::from_env();
        Locations {
            repository_config: self.repository_config.clone().unwrap_or(usual.repository_config),
            repository_cache: self.repository_cache.clone().unwrap_or(usual.repository_cache),
            content_cache: self.content_cache.clone().unwrap_or(usual.content_cache),
            registry_config: self.registry_config.clone().unwrap_or(usual.registry_config),
            ..usual
        }
    }

    /// The release's namespace.
    pub fn namespace(&self) -> String {
        let chosen = |flag: &Option<String>, variable| {
            flag.clone().or_else(|| setting(variable)).filter(|text| !text.is_empty())
        };
        chosen(&self.namespace, "HELM_NAMESPACE").unwrap_or_else(|| {
            let kubeconfig = self.kubeconfig.as_deref().filter(|path| !path.is_empty());
            namespace::implied(kubeconfig, chosen(&self.kube_context, "HELM_KUBECONTEXT"))
        })
    }

    /// Whether `--debug` or `HELM_DEBUG` is on.
    pub fn debug(&self) -> bool {
        self.debug || setting("HELM_DEBUG").is_some_and(|text| parse_switch(&text) == Ok(true))
    }
}

/// Cluster connection and logging flags, accepted so that Helm's command lines work unchanged.
#[derive(clap::Args, Default)]
#[cfg_attr(test, derive(PartialEq))]
#[command(about = None, long_about = None)]
struct Ignored {
    #[arg(short, long, global = true, hide = true)]
    v: Option<i32>,
    #[arg(long, global = true, hide = true)]
    burst_limit: Option<i64>,
    #[arg(long, global = true, hide = true)]
    qps: Option<f32>,
    #[arg(long, global = true, hide = true)]
    kube_apiserver: Option<String>,
    #[arg(long, global = true, hide = true)]
    kube_as_group: Option<String>,
    #[arg(long, global = true, hide = true)]
    kube_as_user: Option<String>,
    #[arg(long, global = true, hide = true)]
    kube_ca_file: Option<String>,
    #[arg(long, global = true, hide = true)]
    kube_insecure_skip_tls_verify: bool,
    #[arg(long, global = true, hide = true)]
    kube_tls_server_name: Option<String>,
    #[arg(long, global = true, hide = true)]
    kube_token: Option<String>,
    #[arg(long, global = true, hide = true)]
    vmodule: Option<String>,
    #[arg(long, global = true, hide = true)]
    logtostderr: bool,
    #[arg(long, global = true, hide = true)]
    alsologtostderr: bool,
    #[arg(long, global = true, hide = true)]
    stderrthreshold: Option<String>,
    #[arg(long, global = true, hide = true)]
    add_dir_header: bool,
    #[arg(long, global = true, hide = true)]
    log_backtrace_at: Option<String>,
    #[arg(long, global = true, hide = true)]
    log_dir: Option<String>,
    #[arg(long, global = true, hide = true)]
    log_file: Option<String>,
    #[arg(long, global = true, hide = true)]
    log_file_max_size: Option<u64>,
    #[arg(long, global = true, hide = true)]
    one_output: bool,
    #[arg(long, global = true, hide = true)]
    skip_headers: bool,
    #[arg(long, global = true, hide = true)]
    skip_log_headers: bool,
}
