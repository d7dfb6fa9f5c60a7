//! Runs the bundles in `tests/cases`. Fleet was not run: the expectations are model-written from reading its source.
//!
//! | Key of a case | Holds |
//! |---|---|
//! | `fleet.yaml`, `files` | the bundle |
//! | `clusters`, `gitrepo`, `dialect` | the other inputs; by default one cluster, `oslo`, which is targeted |
//! | `values`, `releases`, `objects` | what each cluster gets |
//! | `fails`, `warns` | part of the error, or of a warning |

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use whelm_engine::{Context, Map};
use whelm_fleet::{Bundle, Dialect, GitRepo, Inventory, Renderer, Result, Settings};
use whelm_repo::{Client, Locations, Silent};

#[test]
fn bundles_deploy_as_in_fleet() {
    run_cases(false);
}

#[test]
#[ignore = "needs kustomize on PATH"]
fn kustomize_bundles_deploy_as_in_fleet() {
    run_cases(true);
}

fn run_cases(with_kustomize: bool) {
    let (mut ran, mut failures) = (0, Vec::new());
    for topic in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let text = fs::read(topic.unwrap().path()).unwrap();
        let cases = whelm_yaml::to_json(whelm_yaml::Document::first(&text).unwrap().root(&text).unwrap()).unwrap();
        for (name, case) in cases.as_object().unwrap() {
            if (case["needs-kustomize"] == true) == with_kustomize {
                ran += 1;
                failures.extend(fault(case).map(|fault| format!("{name}: {fault}")));
            }
        }
    }
    assert!(ran > 0 && failures.is_empty(), "{} of {ran} cases failed:\n{}", failures.len(), failures.join("\n"));
}

fn fault(case: &Value) -> Option<String> {
    let (scratch, mut warnings) = (tempfile::tempdir().unwrap(), Vec::new());
    let got = match (deploy(case, &scratch.path().join("bundle"), &mut warnings), case["fails"].as_str()) {
        (Err(error), Some(wanted)) if error.to_string().contains(wanted) => return None,
        (Err(error), _) => return Some(format!("failed with {error}")),
        (Ok(_), Some(_)) => return Some("did not fail".into()),
        (Ok(got), None) => got,
    };
    if case["warns"].as_str().is_some_and(|wanted| !warnings.iter().any(|warning| warning.contains(wanted))) {
        return Some(format!("warned {warnings:?}"));
    }
    let differs = |key: &&str| !case[key].is_null() && case[key] != got[key];
    ["values", "releases", "objects"].into_iter().find(differs).map(|key| format!("{key} are {}", got[key]))
}

fn deploy(case: &Value, folder: &Path, warnings: &mut Vec<String>) -> Result<Value> {
    let files = case["files"].as_object().into_iter().flatten().map(|(name, text)| (name.as_str(), text));
    for (name, text) in files.chain([("fleet.yaml", &case["fleet.yaml"])]) {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text.as_str().unwrap_or_default()).unwrap();
    }
    let oslo = json!([{"kind": "Cluster", "metadata": {"name": "oslo", "labels": {"env": "prod", "zone": "north"}}}]);
    let clusters = json!({"kind": "List", "items": case.get("clusters").unwrap_or(&oslo)});
    let inventory = Inventory::parse("clusters.yaml", clusters.to_string().as_bytes(), warnings)?;
    let repo = case.get("gitrepo").map(|repo| GitRepo::parse("gitrepo.yaml", repo.to_string().as_bytes(), warnings));
    let dialect = case["dialect"].as_str().map_or(Dialect::Fleet, |name| name.parse().unwrap());
    let bundle = Bundle::read(folder, repo.transpose()?.unwrap_or_default(), dialect, warnings)?;

    let client = &Client::new(Locations::from_env(), Silent);
    let settings = Settings { client, load: Default::default(), release: Default::default(), no_hooks: false };
    let targets = bundle.targets(&inventory, warnings);
    let renderer = Renderer::new(&bundle, &targets, &settings, warnings)?;
    let mut got = json!({"values": {}, "releases": {}, "objects": {}});
    for target in &targets {
        warnings.extend(target.warnings().map(String::from));
        got["values"][target.cluster()] = as_json(target.values(&settings, warnings)?);
        got["releases"][target.cluster()] = format!("{}/{}", target.namespace(), target.release_name()).into();
        got["objects"][target.cluster()] =
            renderer.objects(target, warnings)?.into_iter().map(|one| as_json(one.fields)).collect();
    }
    Ok(got)
}

fn as_json(map: Map) -> Value {
    serde_json::from_slice(&whelm_funcs::formats::encode_json(&Context::default(), &map.into()).unwrap()).unwrap()
}
