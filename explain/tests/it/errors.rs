use crate::Fixture;

const HELPERS: &str = "{{- define \"c.labels\" -}}\napp: web\ntier: front\n{{- end }}\n";
const OBJECT: &str = "metadata:\n  labels:\n    {{- include \"c.labels\" . | nindent 4 }}\n  name: web\n";

#[track_caller]
fn assert_blames(files: &[(&str, &str)], prod: &str, place: &str, words: &[&str]) -> String {
    let report = Fixture::new(files, prod, &[]).failure().expect("the release fails");
    let text = report.render(false);
    assert_eq!(report.excerpts[0].location.to_string(), place, "{text}");
    assert!(text.contains(place) && words.iter().all(|word| text.contains(word)), "{text}");
    text
}

#[test]
fn indent_in_place_of_nindent() {
    let files = [("templates/_helpers.tpl", HELPERS), ("templates/a.yaml", &OBJECT.replace("nindent", "indent"))];
    assert_blames(&files, "", "c/templates/a.yaml:3:32", &["`nindent` in place of `indent`", "labels:    app: web"]);
}

#[test]
fn stray_spaces_in_a_helper() {
    let files = [("templates/_helpers.tpl", &*HELPERS.replace("tier", "  tier")), ("templates/a.yaml", OBJECT)];
    assert_blames(
        &files,
        "",
        "c/templates/_helpers.tpl:3:1",
        &["2 spaces too far", "called from c/templates/a.yaml:3:9"],
    );
}

#[test]
fn a_value_that_needs_quotes() {
    let files = [("templates/a.yaml", "a: 1\nnote: {{ .Values.note }}\n")];
    assert_blames(&files, "note: 'see: this'", "c/templates/a.yaml:2:7", &["`quote`"]);
}

#[test]
fn a_misspelt_map() {
    let files = [("values.yaml", "image: {tag: x}"), ("templates/a.yaml", "a: {{ .Values.imgae.tag }}")];
    assert_blames(&files, "", "c/templates/a.yaml:1:15", &["`.Values.imgae` is missing", "did you mean `image`?"]);
}

#[test]
fn a_dot_that_range_has_changed() {
    let files = [("templates/a.yaml", "{{ range .Values.ports }}\n- {{ .Release.Name }}\n{{ end }}")];
    assert_blames(&files, "ports: [{number: 80}]", "c/templates/a.yaml:2:7", &["keys number", "`$.Release.Name`"]);
}

#[test]
fn a_missing_end() {
    let text = "{{- if true }}\nspec:\n  {{- with .Values.a }}\n  a: 1\n  {{- if .Values.b }}\n  b: 1\n  {{- end }}\n{{- end }}\n";
    assert_blames(&[("templates/a.yaml", text)], "", "c/templates/a.yaml:3:3", &["never closed"]);
}

#[test]
fn unknown_names() {
    assert_blames(&[("templates/a.yaml", "{{ . | toYml }}")], "", "c/templates/a.yaml:1:8", &["`toYaml`"]);
    let files = [("templates/_helpers.tpl", HELPERS), ("templates/a.yaml", "{{ include \"c.label\" . }}")];
    assert_blames(&files, "", "c/templates/a.yaml:1:4", &["`c.labels`"]);
}

#[test]
fn a_fault_in_a_value_given_to_tpl() {
    let files = [("templates/a.yaml", "a: {{ tpl .Values.host . }}")];
    assert_blames(&files, "\nhost: '{{ .Values.x.y }}'", "c/templates/a.yaml:1:7", &["`host`, set by prod.yaml:2"]);
}

#[test]
fn a_schema_violation() {
    let schema = r#"{"properties": {"ports": {"items": {"type": "integer"}}}, "additionalProperties": false}"#;
    assert_blames(&[("values.schema.json", schema)], "ports:\n- 80\n- http\n", "prod.yaml:3:3", &["integer"]);
    assert_blames(&[("values.schema.json", schema)], "ports: []\nprots: []\n", "prod.yaml:2:1", &[]);
}

#[test]
fn secrets_are_masked() {
    let secret = "kind: Secret\ndata:\n  a: c2VjcmV0\n  b: {{ .Values.note }}\n    c: x\n";
    let config = "url: pg/{{ .Values.db.password }}/x\ntoken: c2VjcmV0\n  c: x\n";
    for (template, place) in [(secret, "c/templates/a.yaml:5:1"), (config, "c/templates/a.yaml:3:1")] {
        let text = assert_blames(
            &[("templates/a.yaml", template)],
            "note: hunter2\ndb: {password: hunter2}",
            place,
            &["*****"],
        );
        assert!(!text.contains("hunter2") && !text.contains("c2VjcmV0"), "{text}");
    }
    let schema = r#"{"properties": {"token": {"type": "integer"}}}"#;
    let text = assert_blames(&[("values.schema.json", schema)], "token: hunter2", "prod.yaml:1:1", &["*****"]);
    assert!(!text.contains("hunter2"), "{text}");
}
