use whelm_explain::{Explanation, Target};
use whelm_helm::Selection;

use crate::Fixture;

const VALUES: &str =
    "image:\n  name: web\n  tag: '1'\nresources:\n  cpu: 1\n  memory: 2\nhost: '{{ .Values.image.name }}.test'\n";
const HELPERS: &str = r#"{{- define "image" }}{{ printf "%s:%s" .name .tag | quote }}{{ end }}"#;
const TEMPLATE: &str = r#"kind: Pod
metadata:
  name: web
spec:
  image: {{ include "image" .Values.image }}
  resources: {{- toYaml .Values.resources | nindent 4 }}
  copied: {{ (.Values | toYaml | fromYaml).resources.memory }}
  host: {{ tpl .Values.host . }}{{ .Values.nothing }}
  password: {{ .Values.image.tag | b64enc }}
"#;

fn explain(path: &str) -> Explanation {
    let files = [("values.yaml", VALUES), ("templates/_helpers.tpl", HELPERS), ("templates/pod.yaml", TEMPLATE)];
    let fixture = Fixture::new(&files, "resources:\n  cpu: 4\n", &["image.tag=2b"]);
    let (traced, selection) = (fixture.traced(), Selection::default());
    assert!(traced.is_complete());
    let explanation =
        traced.explain(&Target::Field { object: "pod/web".into(), path: path.into() }, &selection).unwrap();
    assert_eq!(traced.explain(&Target::Line(explanation.line), &selection).unwrap().text, explanation.text);
    explanation
}

fn inputs(path: &str) -> Vec<String> {
    let mut found: Vec<_> =
        explain(path).values.iter().map(|one| format!("{}={} {}", one.path, one.value, one.set_by)).collect();
    found.sort();
    found
}

#[test]
fn a_line_leads_through_include_to_its_values() {
    let writers = explain("spec.image").written_by;
    assert_eq!(writers[0].location.to_string(), "c/templates/pod.yaml:5:3");
    assert_eq!(writers[1].location.file, "c/templates/_helpers.tpl");
    assert_eq!(writers[1].called_from[0].to_string(), "c/templates/pod.yaml:5:13");
    assert_eq!(inputs("spec.image"), [r#"image.name="web" c/values.yaml:2"#, r#"image.tag="2b" --set"#]);
}

#[test]
fn each_line_of_to_yaml_has_its_own_value() {
    assert_eq!(inputs("spec.resources.cpu"), ["resources.cpu=4 prod.yaml:2"]);
    assert_eq!(inputs("spec.resources.memory"), ["resources.memory=2 c/values.yaml:6"]);
    assert_eq!(inputs("spec.copied"), ["resources.memory=2 c/values.yaml:6"]);
}

#[test]
fn tpl_has_its_text_and_what_that_reads() {
    let found = inputs("spec.host");
    assert!(found.len() == 2 && found[0].starts_with("host=") && found[1].starts_with("image.name="), "{found:?}");
}

#[test]
fn what_feeds_a_secret_is_masked() {
    assert_eq!(explain("spec.password").text, "  password: *****");
    assert_eq!(inputs("spec.password"), [r#"image.tag="*****" --set"#]);
}

#[test]
fn leaves_know_what_they_overrode() {
    let files = [
        ("values.yaml", "db:\n  port: 2\nglobal:\n  zone: b\n"),
        ("charts/db/Chart.yaml", "apiVersion: v2\nname: db\nversion: 1.0.0\n"),
        ("charts/db/values.yaml", "port: 1\nglobal:\n  zone: a\n"),
    ];
    let fixture = Fixture::new(&files, "db: {port: 3}", &["db.port=4"]);
    let history = |leaf: &whelm_explain::Leaf| {
        let lost: String = leaf.overrides.iter().map(|lost| format!(" > {} {}", lost.value, lost.set_by)).collect();
        format!("{}: {} {}{lost}", leaf.path, leaf.value, leaf.set_by.as_ref().unwrap())
    };
    assert_eq!(
        fixture.resolved().leaves().iter().map(history).collect::<Vec<_>>(),
        [
            r#"db.global.zone: "b" c/values.yaml:4 > "a" c/charts/db/values.yaml:3"#,
            "db.port: 4 --set > 3 prod.yaml:1 > 2 c/values.yaml:2 > 1 c/charts/db/values.yaml:1",
            r#"global.zone: "b" c/values.yaml:4"#,
        ]
    );
}
