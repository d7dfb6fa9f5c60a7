use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use whelm_helm::{Chart, Error, HelmVersion, Limits, LoadOptions, Options, Release, SetFile, UserValues, ValuesFile};

use crate::{CHART_YAML, chart, template};

const WITH_DB: (&str, &str) = ("Chart.yaml", "dependencies: [{name: db, version: '*', condition: db.enabled}]");
const DB: (&str, &str) = ("charts/db/Chart.yaml", "name: db\nversion: 1.0.0\n");

#[test]
fn releases_of_one_chart_do_not_affect_each_other() {
    let counting = "{{ $_ := set .Values.seen .Values.global.id 1 }}seen: {{ keys .Values.seen }}";
    let files = [WITH_DB, DB, ("charts/db/values.yaml", "seen: {}"), ("charts/db/templates/a.yaml", counting)];
    let chart = &chart(&files).unwrap();
    std::thread::scope(|scope| {
        for id in 0..8 {
            scope.spawn(move || {
                let enabled = id % 2 == 0;
                let text = template(chart, &format!("global.id=r{id},db.enabled={enabled}")).unwrap();
                assert_eq!(text.ends_with(&format!("seen: [r{id}]\n")), enabled, "{text}");
            });
        }
    });
}

#[test]
fn only_enabled_subcharts_have_to_parse() {
    let chart = chart(&[WITH_DB, DB, ("charts/db/templates/a.yaml", "{{ if }}")]).unwrap();
    assert!(matches!(template(&chart, "db.enabled=true"), Err(Error::Template(_))));
    assert_eq!(template(&chart, "db.enabled=false").unwrap(), "\n");
}

#[test]
fn manifests_point_into_their_templates() {
    let chart = chart(&[("templates/a.yaml", "kind: Pod\n---\nkind: Secret\n")]).unwrap();
    let options = Options::default();
    let rendered = Release::new(&chart, &options, Default::default()).unwrap().render().unwrap();
    let manifests = rendered.manifests().unwrap();
    let places: Vec<_> =
        manifests.resources.iter().map(|one| (&*one.kind, &*one.file.name, one.range.clone())).collect();
    assert_eq!(places, [("Secret", "app/templates/a.yaml", 14..27), ("Pod", "app/templates/a.yaml", 0..9)]);
}

#[test]
fn invalid_output_is_located() {
    let chart = chart(&[("templates/a.yaml", "a: 1\n---\nkind: [Pod]\n")]).unwrap();
    let Err(Error::InvalidOutput(invalid)) = template(&chart, "") else { panic!("the output is invalid") };
    assert_eq!((&*invalid.template, &invalid.output[invalid.offset..]), ("app/templates/a.yaml", &b"[Pod]\n"[..]));
}

#[test]
fn a_violation_wins_over_a_template_error_and_hides_the_value() {
    let schema = r#"{"properties": {"keys": {"items": {"maxLength": 3}}}}"#;
    let failing = ("templates/a.yaml", "{{ fail \"no\" }}");
    let chart = chart(&[DB, ("charts/db/values.schema.json", schema), failing]).unwrap();
    // The first release compiles the schema on another thread, and the second finds it compiled.
    for _ in 0..2 {
        let error = template(&chart, "db.keys={a,hunter2}").unwrap_err();
        assert!(!error.to_string().contains("hunter2"), "{error}");
        let Error::Schema(violations) = error else { panic!("{error}") };
        assert_eq!([violations[0].section.join("."), violations[0].path.join(".")], ["db", "keys.1"]);
    }
}

#[test]
fn remote_references_go_through_the_hook_once() {
    let files = [CHART_YAML, ("values.schema.json", r#"{"$ref": "https://schemas.invalid/app.json"}"#)];
    let offline = Chart::from_files("app", files, &LoadOptions::default()).unwrap();
    assert!(template(&offline, "").unwrap_err().to_string().contains("remote references"));

    let calls = Arc::new(AtomicUsize::new(0));
    let counted = calls.clone();
    let fetch = move |_: &str| {
        counted.fetch_add(1, Ordering::Relaxed);
        Ok(r#"{"required": ["a"]}"#.into())
    };
    let options = LoadOptions { fetch: Some(Arc::new(fetch)), ..LoadOptions::default() };
    let chart = Chart::from_files("app", files, &options).unwrap();
    assert!(template(&chart, "a=1").is_ok());
    assert!(matches!(template(&chart, "b=1"), Err(Error::Schema(_))));
    assert_eq!(calls.load(Ordering::Relaxed), 1);
}

#[test]
fn the_line_that_helm_drops_is_read_with_a_warning() {
    let line = format!("a: {}", "x".repeat(4093));
    let parse = |text: &str, helm: &str| ValuesFile::parse("v.yaml", text, helm.parse().unwrap()).unwrap();
    let file = parse(&line, "4.2.0");
    assert!(file.warning().unwrap().contains("Helm 4.2.0 would drop the last line"));
    let values = UserValues { files: vec![file], ..UserValues::default() };
    assert!(values.build(HelmVersion::DEFAULT, Limits::DEFAULT).unwrap().get("a").is_some());
    assert_eq!(parse(&line, "3.19.0").warning(), None);
    assert_eq!(parse(&(line + "\n"), "4.2.0").warning(), None);
}

#[test]
fn no_set_argument_panics() {
    let pieces = ["a", "é", ".", "=", ",", "[", "]", "[0]", "[2]", "{", "}", "\\", "\"", "-", "1", "null", " "];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let (twice, none) = (vec![text.clone(); 2], UserValues::default);
        let set_file = SetFile::read(&text, |_| Ok(Vec::new())).into_iter().collect();
        for values in [
            UserValues { set: twice.clone(), ..none() },
            UserValues { set_json: twice.clone(), ..none() },
            UserValues { set_literal: twice, ..none() },
            UserValues { set_file, ..none() },
        ] {
            let built = values.build(HelmVersion::DEFAULT, Limits::DEFAULT);
            assert!(matches!(built, Ok(_) | Err(Error::Usage(_))), "{text}");
        }
    }
}

#[test]
fn very_deep_values_pass_through_every_stage() {
    let deep = format!("global: {}1{}\n", "{a: ".repeat(9000), "}".repeat(9000));
    let schema = ("values.schema.json", r##"{"additionalProperties": {"$ref": "#"}}"##);
    let chart = chart(&[WITH_DB, DB, ("values.yaml", &deep), ("charts/db/values.yaml", &deep), schema]).unwrap();
    assert_eq!(template(&chart, "").unwrap(), "\n");
}

#[test]
fn a_document_that_one_release_got_right_is_checked_again_when_it_changes() {
    let chart =
        chart(&[("templates/a.yaml", "kind: Pod\n---\nkind: {{ required \"no kind\" .Values.kind }}\n")]).unwrap();
    assert!(matches!(template(&chart, "other=1"), Err(Error::Template(_))));
    assert!(template(&chart, "kind=Job").unwrap().ends_with("kind: Job\n"));
    assert!(template(&chart, "kind=Secret").unwrap().ends_with("kind: Pod\n"));
    assert!(matches!(template(&chart, "kind=a: b"), Err(Error::InvalidOutput(_))));
}
