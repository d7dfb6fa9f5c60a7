//! The flags that `helm template` inherits from `helm install`. None changes the output, but Helm checks some.

use anyhow::{Result, bail, ensure};
use whelm_helm::HelmVersion;

use super::{comma_separated, parse_switch};

const RESERVED_LABELS: &[&str] = &["name", "owner", "status", "version", "createdAt", "modifiedAt"];

#[derive(clap::Args, Default)]
#[cfg_attr(test, derive(PartialEq))]
#[command(about = None, long_about = None)]
pub struct InstallFlags {
    #[arg(long, hide = true)]
    atomic: bool,
    #[arg(long, hide = true)]
    create_namespace: bool,
    #[arg(long, hide = true)]
    disable_openapi_validation: bool,
    #[arg(long, hide = true)]
    force: bool,
    #[arg(long, hide = true)]
    force_conflicts: bool,
    #[arg(long, hide = true)]
    force_replace: bool,
    #[arg(long, hide = true)]
    hide_notes: bool,
    #[arg(long, hide = true)]
    render_subchart_notes: bool,
    #[arg(long, hide = true)]
    replace: bool,
    #[arg(long, hide = true)]
    rollback_on_failure: bool,
    #[arg(long, hide = true)]
    skip_crds: bool,
    #[arg(long, hide = true)]
    take_ownership: bool,
    #[arg(long, hide = true)]
    validate: bool,
    #[arg(long, hide = true)]
    verify: bool,
    #[arg(long, hide = true)]
    wait_for_jobs: bool,
    #[arg(long, hide = true)]
    description: Option<String>,
    #[arg(long, hide = true)]
    keyring: Option<String>,
    #[arg(long, hide = true)]
    timeout: Option<String>,
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true, default_missing_value = "client")]
    dry_run: Option<String>,
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    wait: Option<String>,
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = parse_switch)]
    server_side: Option<bool>,
    #[arg(short, long, hide = true)]
    labels: Vec<String>,
}

impl InstallFlags {
    /// The flag, if any, that asks for a cluster or a signature. Only a real Helm can serve it.
    pub fn needs_real_helm(&self) -> Option<&'static str> {
        let asked = [
            (self.validate, "--validate"),
            (self.dry_run.as_deref() == Some("server"), "--dry-run=server"),
            (self.verify, "--verify"),
        ];
        asked.into_iter().find_map(|(is_set, flag)| is_set.then_some(flag))
    }

    /// Fails where this version of Helm would.
    pub fn check(&self, helm: HelmVersion) -> Result<()> {
        let is_helm_4 = helm.behaviours().has_helm_4_flags;
        let newer = [
            (self.force_conflicts, "--force-conflicts"),
            (self.force_replace, "--force-replace"),
            (self.rollback_on_failure, "--rollback-on-failure"),
            (self.server_side.is_some(), "--server-side"),
        ];
        if let Some((_, flag)) = newer.into_iter().find(|(is_set, _)| *is_set && !is_helm_4) {
            bail!("Helm {helm} has no flag {flag}");
        }
        let replaces = self.force || self.force_replace;
        ensure!(!(replaces && self.force_conflicts), "--force-conflicts excludes --force-replace");
        if let Some(mode) = self.dry_run.as_deref() {
            let is_known = match is_helm_4 {
                true => matches!(mode, "client" | "unset") || parse_switch(mode) == Ok(true),
                false => matches!(mode, "" | "client" | "true" | "false" | "none"),
            };
            ensure!(is_known, "invalid --dry-run value {mode:?}: must be \"server\" or \"client\"");
        }
        if let Some(wait) = self.wait.as_deref() {
            let is_known = match is_helm_4 {
                true => matches!(wait, "watcher" | "hookOnly" | "legacy" | "true" | "false"),
                false => parse_switch(wait).is_ok(),
            };
            ensure!(is_known, "Helm {helm} has no --wait={wait}");
        }
        if let Some(timeout) = &self.timeout {
            let duration = whelm_funcs::go::time::Duration::parse(timeout.as_bytes());
            ensure!(duration.is_some(), "invalid --timeout {timeout:?}: expected a duration such as 5m30s");
        }
        self.labels.iter().try_for_each(|argument| check_labels(argument))
    }
}

fn check_labels(argument: &str) -> Result<()> {
    // One label alone may have commas in its value.
    let labels = match argument.matches('=').count() {
        0 | 1 => vec![argument.trim_matches('"').into()],
        _ => comma_separated("--labels", &[argument.into()])?,
    };
    for label in labels {
        let Some((key, _)) = label.split_once('=') else { bail!("invalid label {label:?}: expected KEY=VALUE") };
        ensure!(!RESERVED_LABELS.contains(&key), "the label {key:?} is reserved for Helm");
    }
    Ok(())
}
