//! What `whelm fleet` prints. Fleet's rules are tested in its own crate.

use std::fs;

use serde_json::json;

use crate::folder::{Folder, finish, parsed, whelm};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../charts/fleet-shop");

fn example(line: &str) -> String {
    let (status, printed, errors) =
        finish(&mut whelm(EXAMPLE, &format!("fleet {line} bundle --clusters clusters.yaml")));
    assert_eq!((status, &*errors), (0, ""));
    printed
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
    let folder = Folder::with(&[
        ("fleet.yaml", "helm:\n  values:\n    a: ${ .ClusterAnnotations.owner }\n"),
        ("clusters.yaml", &fs::read_to_string(format!("{EXAMPLE}/clusters.yaml")).unwrap()),
    ]);

    let (status, printed, errors) = folder.run("fleet values . --clusters clusters.yaml -o json");
    assert_eq!((status, parsed(&printed)), (1, json!({ "oslo": { "a": "Team Blue" } })));
    assert!(errors.contains("cluster lima: ./fleet.yaml:3: a: map has no entry for key \"owner\""), "{errors}");

    let (status, printed, _) = folder.run("fleet values . --clusters clusters.yaml --cluster oslo --output-dir out");
    assert_eq!((status, &*printed), (0, "wrote out/oslo.yaml\n"));
    assert_eq!(folder.read("out/oslo.yaml"), "a: Team Blue\n");
}
