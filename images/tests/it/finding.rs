use whelm_images::{Reference, find};

use crate::with_digests;

/// Each image is expected as `path=reference`.
#[track_caller]
fn check(source: &str, expected: &[&str]) {
    let images = find(with_digests(source).as_bytes()).unwrap();
    let rows: Vec<_> = images.iter().map(|image| format!("{}={}", image.path, image.reference)).collect();
    assert_eq!(rows, expected.iter().map(|row| with_digests(row)).collect::<Vec<_>>());
}

#[test]
fn shapes_in_values() {
    check("image: a/b:1", &["image=a/b:1"]);
    check("x: [{image: a/b, tag: v1, registry: r.io}]", &["x[0].image=r.io/a/b:v1"]);
    check("image: a/b\nimageTag: v1\ninitImage: c\ninitImageTag: v2", &["image=a/b:v1", "initImage=c:v2"]);
    check("a: {imageName: a/b, imageTag: v1}\nb: {imageName: ubuntu}", &["a.imageName=a/b:v1"]);
    check("tag: v1\nregistry: r.io\ninitImage: c", &["initImage=c"]);
    check("image: {registry: r.io/, repository: a, tag: v1, digest: 'sha256:OLD'}", &["image=r.io/a:v1@sha256:OLD"]);
    check(
        "a: {image: {name: x, tag: v1, sha: OLD}}\nb: {image: {repo: z, tag: ~}}",
        &["a.image=x:v1@sha256:OLD", "b.image=z"],
    );
    check("git: {repository: a/git, tag: ''}\nchart: {repository: a/b}", &["git=a/git"]);
    check("repository: a/b\ntag: v1", &["repository=a/b:v1"]);
    check(
        "images: {tags: {db: pg}, ui: a/ui:1, policy: never, hub: 'r.io:50'}",
        &["images.tags.db=pg", "images.ui=a/ui:1"],
    );
    check("a.b: {'c[0]': {image: x}}", &[r"a\.b.c\[0].image=x"]);
    check("kind: DaemonSet\nimage: a/b:1", &["image=a/b:1"]);
    check("image: old:1\nimage: new:1", &["image=new:1"]);
}

#[test]
fn only_references_count() {
    for text in ["https://a.io/b", "'{{ .Values.x }}'", "a/b:${TAG}", "A/B", "true", "3", "''", "a@sha256:12"] {
        check(&format!("image: {text}"), &[]);
    }
    check("image: {repository: a/b, tag: '{{ .Chart.AppVersion }}'}", &[]);
    check("a: {image: {name: glance}}\nb: {image: cirros.img}\nlogoImage: ui/logo.png", &[]);
    check("image: {repository: host, tag: 5000/b}", &[]);
}

#[test]
fn objects() {
    let volumes = "volumes: [{image: {reference: m:1}}, {rbd: {image: disk}}]";
    let pod = format!("{{kind: Pod, spec: {{containers: [{{image: a}}], {volumes}}}, status: {{image: a}}}}");
    check(&pod, &["spec.containers[0].image=a", "spec.volumes[0].image.reference=m:1"]);
    check("kind: List\nitems: [{kind: X, spec: {image: a, tag: b}}]", &["items[0].spec.image=a"]);
    check("kind: CustomResourceDefinition\nspec: {default: {image: a}}", &[]);
    check("apiVersion: v1\nkind: ConfigMap\ndata: {image: a}", &[]);
}

#[test]
fn helm_releases_and_their_annotations() {
    let source = "kind: HelmRelease
metadata:
  annotations: {repository.fluxcd.io/a: app.from, tag.fluxcd.io/a: rev, repository.fluxcd.io/b: image.repository,
    tag.fluxcd.io/b: rev, repository.fluxcd.io/c: no.such}
spec:
  chart: {repository: a/chart, tag: v1}
  values: {rev: v2, app: {from: a/app}, image: {repository: a/b}, db: {image: {repository: a/db}}}";
    check(
        source,
        &["spec.values.app.from=a/app:v2", "spec.values.image.repository=a/b:v2", "spec.values.db.image=a/db"],
    );
}

#[test]
fn documents_lines_and_numeric_tags() {
    let images = find(b"---\n---\nimage:\n  repository: a\n  tag: 1.10\nb: {image: b, tag: 20270102}\n").unwrap();
    let facts: Vec<_> = images.iter().map(|image| (image.doc, image.line, image.retyped_tag.as_deref())).collect();
    assert_eq!(facts, [(1, 5, Some("1.1")), (1, 6, Some("2.0270102e+07"))]);
    assert_eq!(images[0].reference.to_string(), "a:1.10");
}

#[test]
fn invalid_yaml_is_refused_with_its_line() {
    assert_eq!(find(b"image: a\n---\na: b: c\n").unwrap_err().line(), Some(3));
    assert!(find(b"a: &a {image: x, b: *a}").is_err());
}

#[test]
fn docker_hub_has_many_spellings() {
    let same = |a: &str, b: &str| a.parse::<Reference>().unwrap().same_repository(&b.parse().unwrap());
    assert!(same("redis:1", "index.docker.io/library/redis") && same("docker.io/a/b", "a/b"));
    assert!(!same("redis", "quay.io/redis") && !same("library/a/b", "a/b") && !same("depot:5000/a", "depot/a"));
}
