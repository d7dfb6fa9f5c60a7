//! `Chart.lock`, whose digest ties the chosen versions to the declared ranges.

use std::path::Path;

use serde_json::json;
use whelm_helm::{Chart, Dependency, Lock};

use crate::digest::Digest;
use crate::error::{Result, invalid};
use crate::files;
use crate::marshal::{records, to_json, to_yaml};

/// The lock file and the file that declares dependencies.
fn file_names(chart: &Chart) -> (&'static str, &'static str) {
    if is_v1(chart) { ("requirements.lock", "requirements.yaml") } else { ("Chart.lock", "Chart.yaml") }
}

fn is_v1(chart: &Chart) -> bool {
    chart.metadata().api_version == "v1"
}

fn digest_of_json(json: &str) -> String {
    Digest::sha256(json.as_bytes()).to_string()
}

fn digest(declared: Option<&[Dependency]>, locked: Option<&[Dependency]>) -> Result<String> {
    Ok(digest_of_json(&to_json(&[declared.map(records), locked.map(records)])?))
}

/// Fails if the dependencies have changed since the lock was made. `declared` has its aliases expanded.
pub fn check(chart: &Chart, declared: Option<&[Dependency]>, lock: &Lock) -> Result<()> {
    let as_written = to_json(&chart.metadata().dependencies.as_deref().map(records))?;
    let by_helm_2 = digest_of_json(&format!("{{\"dependencies\":{as_written}}}"));
    if lock.digest == digest(declared, lock.dependencies.as_deref())? || is_v1(chart) && lock.digest == by_helm_2 {
        return Ok(());
    }
    let (lock_file, declaring_file) = file_names(chart);
    Err(invalid!(
        "the lock file ({lock_file}) is out of sync with the dependencies file ({declaring_file}). \
         Please update the dependencies with 'helm dependency update'"
    ))
}

/// Writes the lock file, unless nothing but its date would change.
pub fn write(folder: &Path, chart: &Chart, declared: &[Dependency], locked: &[Dependency]) -> Result<()> {
    let digest = digest(Some(declared), Some(locked))?;
    if chart.lock().is_some_and(|lock| lock.digest == digest) {
        return Ok(());
    }
    let generated = jiff::Timestamp::now().to_string();
    let text = to_yaml(&json!({ "dependencies": records(locked), "digest": digest, "generated": generated }))?;
    files::place_file(&folder.join(file_names(chart).0), &text)
}

#[cfg(test)]
mod tests {
    use whelm_helm::LoadOptions;

    use super::*;

    /// The digest is the one that Helm 4.2.0 wrote for this chart.
    #[test]
    fn accepts_a_lock_made_by_helm() {
        let declared = r#"
apiVersion: v2
name: parent
version: 1.0.0
dependencies:
- {name: app, version: ">=1.0.0 <2", repository: "file://../app", alias: a, condition: a.on, tags: [t], enabled: true,
   import-values: [x, {parent: b, child: a}]}
- {name: kept, version: "*"}
"#;
        let lock = r#"
dependencies:
- {name: app, repository: "file://../app", version: 1.0.0}
- {name: kept, repository: "", version: "*"}
digest: sha256:bcd7eae001b88ea2e491b090320c102a93e535ab6100f5f9f4423e43433eaacb
"#;
        let checked = |declared: &str| {
            let files = [("Chart.yaml", declared), ("Chart.lock", lock)];
            let chart = Chart::from_files("parent", files, &LoadOptions::default()).unwrap();
            check(&chart, chart.metadata().dependencies.as_deref(), chart.lock().unwrap()).map_err(|e| e.to_string())
        };
        assert_eq!(checked(declared), Ok(()));
        assert!(checked(&declared.replace("<2", "<3")).unwrap_err().contains("(Chart.lock) is out of sync"));
    }
}
