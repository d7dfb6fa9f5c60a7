//! What `whelm fleet` prints. Fleet's rules are tested in its own crate.

use std::fs;

use serde_json::{Value, json};

use crate::batch::whelm;

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../charts/fleet-shop");

fn example(line: &str) -> String {
    let (status, printed, errors) = whelm(&EXAMPLE, &format!("fleet {line} bundle --clusters clusters.yaml"));
    assert_eq!((status, &*errors), (0, ""));
    printed
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[test]
fn answers_are_keyed_by_cluster() {
    assert_eq!(example("targets --gitrepo gitrepo.yaml"), "oslo:\n  name: shop\n  namespace: shop\n");
    let oslo = json!({
        "host": "shop.oslo.example.org", "owner": "Team Blue", "region": "eu", "replicas": 3, "warehouses": ["bergen", "malmo"],
    });
    assert_eq!(parsed(&example("values -o json --cluster oslo")), json!({ "oslo": oslo }));
    let objects = parsed(&example("template -o json"));
    assert_eq!(["lima", "oslo"].map(|name| objects[name][0]["spec"]["replicas"].as_u64()), [Some(1), Some(3)]);
    assert!(
        example("template").starts_with("---\n# Cluster: lima\n# Source: shop/templates/deployment.yaml\napiVersion")
    );
    assert_eq!(example("values -o json --shard 3/3"), "{}\n");
}

#[test]
fn a_failing_cluster_is_named_and_the_others_are_shown() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("fleet.yaml"), "helm:\n  values:\n    a: ${ .ClusterAnnotations.owner }\n").unwrap();
    fs::copy(format!("{EXAMPLE}/clusters.yaml"), folder.path().join("clusters.yaml")).unwrap();

    let (status, printed, errors) = whelm(&folder, "fleet values . --clusters clusters.yaml -o json");
    assert_eq!((status, parsed(&printed)), (1, json!({ "oslo": { "a": "Team Blue" } })));
    assert!(errors.contains("cluster lima: ./fleet.yaml:3: a: map has no entry for key \"owner\""), "{errors}");

    let (status, printed, _) =
        whelm(&folder, "fleet values . --clusters clusters.yaml --cluster oslo --output-dir out");
    assert_eq!((status, &*printed), (0, "wrote out/oslo.yaml\n"));
    assert_eq!(fs::read_to_string(folder.path().join("out/oslo.yaml")).unwrap(), "a: Team Blue\n");
}
