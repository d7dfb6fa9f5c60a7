//! Helm's global flags, which every command accepts at any position.

use std::path::PathBuf;

/// The flags that every command accepts.
#[derive(clap::Args)]
#[command(next_help_heading = "Global options", about = None, long_about = None)]
pub struct Globals {
    /// The release's namespace [default: $HELM_NAMESPACE, the kubeconfig context's, or "default"]
    #[arg(short, long, global = true)]
    pub namespace: Option<String>,
    /// The kubeconfig file, read only for its namespace
    #[arg(long, global = true, value_name = "FILE")]
    pub kubeconfig: Option<String>,
    /// The kubeconfig context, read only for its namespace
    #[arg(long, global = true, value_name = "NAME")]
    pub kube_context: Option<String>,
    /// Print output that is not valid YAML
    #[arg(long, global = true)]
    pub debug: bool,
    /// When to use colour
    #[arg(long, alias = "colour", global = true, value_name = "WHEN", default_value = "auto")]
    pub color: clap::ColorChoice,
    /// The file of registry logins
    #[arg(long, global = true, value_name = "FILE")]
    pub registry_config: Option<PathBuf>,
    /// The file of chart repositories
    #[arg(long, global = true, value_name = "FILE")]
    pub repository_config: Option<PathBuf>,
    /// The folder of cached repository indexes
    #[arg(long, global = true, value_name = "DIR")]
    pub repository_cache: Option<PathBuf>,
    #[command(flatten)]
    _ignored: Ignored,
}

/// Cluster connection and logging flags, accepted so that Helm's command lines work unchanged.
#[derive(clap::Args)]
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
    content_cache: Option<String>,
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
