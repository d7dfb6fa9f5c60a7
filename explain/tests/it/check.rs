use whelm_explain::Rule;

use crate::Fixture;

const METADATA: &str =
    "apiVersion: v2\nname: c\nversion: 1.0.0\ndependencies: [{name: db, version: 1.0.0, condition: db.enabled}]";
const VALUES: &str = "replicas: 1\nimage: {tag: a}\ningress: {enabled: false, host: a}\nlabels: {}\nflags: {}\ndb: {enabled: false}\nspare: 1\n";
const TEMPLATE: &str = r#"{{- $copy := mergeOverwrite (dict) (deepCopy .Values | toYaml | fromYaml) }}
kind: Pod
replicas: {{ $copy.replicas }}
image: web:{{ .Values.image.tag }}
{{- if .Values.ingress.enabled }}
host: {{ .Values.ingress.host }}
{{- end }}
hasFlags: {{ not (empty .Values.flags) }}
labels:
  app: web
  {{- with .Values.labels }}{{ toYaml . | nindent 2 }}{{ end }}
"#;

fn findings(prod: &str) -> Vec<(Rule, String)> {
    let database = ("charts/db/Chart.yaml", "apiVersion: v2\nname: db\nversion: 1.0.0\n");
    let files = [("Chart.yaml", METADATA), ("values.yaml", VALUES), ("templates/a.yaml", TEMPLATE), database];
    let found = Fixture::new(&files, prod, &[]).traced().check().unwrap();
    found.into_iter().map(|one| (one.rule, format!("{}; {}", one.message, one.help.unwrap_or_default()))).collect()
}

#[track_caller]
fn assert_finds(prod: &str, rule: Rule, words: &str) {
    let found = findings(prod);
    assert!(matches!(&found[..], [one] if one.0 == rule && one.1.contains(words)), "{found:?}");
}

#[test]
fn values_with_an_effect_pass() {
    for prod in ["replicas: 2\nlabels: {team: a, weight: 0.50}", "flags: {a: 1}", "db: {enabled: true}", VALUES] {
        assert_eq!(findings(prod), []);
    }
}

#[test]
fn a_misspelt_key_gets_a_suggestion() {
    assert_finds("imgae: {tag: b, name: c}", Rule::UnknownValue, "did you mean `image`?");
    assert_finds("ingress: {hots: b}", Rule::UnknownValue, "did you mean `ingress.host`?");
    assert_finds("tag: b", Rule::UnknownValue, "did you mean `image.tag`?");
}

#[test]
fn a_key_behind_a_switch_names_it() {
    assert_finds(
        "ingress: {host: b}",
        Rule::DisabledValue,
        "`ingress.enabled` is false; the switch is at c/templates/a.yaml:5",
    );
    assert_finds("db: {user: b}", Rule::DisabledValue, "`db.enabled`");
}

#[test]
fn copying_a_map_does_not_use_it() {
    assert_finds("spare: 2", Rule::UnusedValue, "`spare`");
}

#[test]
fn duplicate_keys_are_found() {
    assert_finds("replicas: 2\nreplicas: 3", Rule::DuplicateKey, "`replicas` is set twice");
    assert_finds("labels: {app: other}", Rule::DuplicateKey, "`labels.app` is written twice");
}

#[test]
fn changed_numbers_are_found() {
    assert_finds("image: {tag: 1.10}", Rule::ChangedNumber, "written as 1.10, but reaches c/templates/a.yaml as 1.1;");
    assert_finds("replicas: 1000000", Rule::ChangedNumber, "as 1e+06");
    assert_eq!(findings("labels: {size: 1000000}"), []);
}

#[test]
fn a_finding_names_no_map_that_is_partly_in_use() {
    let template = ("templates/a.yaml", r#"a: {{ index .Values "extra" "pod" }}"#);
    let found = Fixture::new(&[template], "extra: {pod: 1, job: {x: 2, z: 3}}", &[]).traced().check().unwrap();
    assert_eq!(found.iter().map(|one| &one.path).collect::<Vec<_>>(), ["extra.job"]);
}
