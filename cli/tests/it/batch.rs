//! `whelm batch`

use std::fs;

use serde_json::{Value, json};
use whelm_conformance::{Case, Program, replay};

use crate::folder::{Folder, finish, whelm};

/// A folder whose `site/list.yaml` is `list`, beside a chart that prints its name, namespace and values.
fn site(list: &str) -> Folder {
    let template = "kind: {{ .Release.Name }}.{{ .Release.Namespace }}\nvalues: {{ toJson .Values }}\n\
                    {{- if .Values.broken }}{{ fail \"broken\" }}{{ end }}{{ $_ := set .Values.seen .Release.Name 1 }}";
    Folder::with(&[
        ("site/list.yaml", list),
        ("site/app/Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n"),
        ("site/app/values.yaml", "seen: {}\n"),
        ("site/app/templates/all.yaml", template),
        ("site/common.yaml", "seen: {common: 1}\n"),
    ])
}

/// The recorded `template` command lines that a release can express, each as a list of that one release.
#[test]
fn recorded_charts_give_what_helm_gave() -> anyhow::Result<()> {
    replay("helm", |case, version| {
        let mut batch = Case { args: vec!["batch".into(), "-".into()], ..case.clone() };
        batch.stdin = json!({ "releases": [as_release(case)?] }).to_string().into();
        Some(Program { path: env!("CARGO_BIN_EXE_whelm").into(), version: version.into() }.run(&batch))
    })
}

fn as_release(case: &Case) -> Option<Value> {
    let words = Vec::from_iter(case.args.iter().map(String::as_str));
    let ["template", name, chart, flags @ ..] = &words[..] else { return None };
    if case.is_probe || !case.stdin.is_empty() || name.starts_with('-') || chart.starts_with(['-', ' ']) {
        return None;
    }
    let (mut release, mut flags) = (json!({ "name": name, "chart": chart }), flags.iter());
    while let Some(&flag) = flags.next() {
        let key = if flag == "-f" { "values" } else { flag.trim_start_matches('-') };
        match flag {
            "--include-crds" | "--no-hooks" | "--skip-tests" | "--is-upgrade" | "--skip-schema-validation" => {
                release[key] = true.into()
            }
            "--namespace" | "--kube-version" => release[key] = (*flags.next()?).into(),
            "-f" | "--set" | "--set-string" | "--set-json" | "--set-file" | "--set-literal" | "--show-only"
            | "--api-versions" => {
                // A list of files is a YAML list here, not a line of CSV.
                let argument =
                    flags.next().filter(|word| flag != "-f" || !(word.is_empty() || word.contains([',', '"'])))?;
                let earlier = release[key].as_array().cloned().unwrap_or_default();
                release[key] = earlier.into_iter().chain([(*argument).into()]).collect();
            }
            _ => return None,
        }
    }
    Some(release)
}

#[test]
fn releases_print_in_order_as_template_does_and_share_nothing() {
    let entry = |n| format!("- {{name: r{n}, chart: app, namespace: n{}, values: common.yaml, set: [n={n}]}}\n", n % 3);
    let folder = site(&format!("releases:\n{}", String::from_iter((0..40).map(entry))));
    let alone = |n| folder.run(&format!("template r{n} site/app -n n{} -f site/common.yaml --set n={n}", n % 3)).1;
    let want = String::from_iter((0..40).map(alone));
    assert!(want.contains("kind: r39.n0"));
    for jobs in [1, 3] {
        assert_eq!(folder.run(&format!("batch site/list.yaml --jobs {jobs}")), (0, want.clone(), String::new()));
    }
    let shard = |index| folder.run(&format!("batch site/list.yaml --shard {index}/3")).1;
    assert_eq!(String::from_iter((1..=3).map(shard)), want);
}

#[test]
fn values_can_be_maps_and_flags_are_defaults() {
    let folder = site(
        "x-app: &app {chart: ./app}\nreleases:\n- <<: *app\n  name: a\n  values: [{inline: 1}]\n  \
         set: {count: 3, tag: 1.10, quoted: '4', list: '{a,b}', path: 'c:\\d'}\n  setJson: {j: [1]}\n  \
         set-file: f=common.yaml\n- {<<: *app, name: b, namespace: own}\n",
    );
    let (status, printed, _) = folder.run("batch site/list.yaml -n given");
    let values = r#"{"count":3,"f":"seen: {common: 1}\n","inline":1,"j":[1],"list":"{a,b}","path":"c:\\d","quoted":"4","seen":{},"tag":"1.10"}"#;
    assert!(status == 0 && printed.contains(&format!("kind: a.given\nvalues: {values}\n")), "{printed}");
    assert!(printed.contains("kind: b.own"));
}

#[test]
fn a_failure_is_named_and_stops_nothing() {
    let folder =
        site("releases:\n- {name: a, chart: app, set: broken=1}\n- {name: b, chart: gone}\n- {name: c, chart: app}\n");
    let (status, printed, errors) = folder.run("batch site/list.yaml");
    assert_eq!((status, printed), (1, folder.run("template c site/app").1));
    for part in
        ["release a (site/list.yaml:2): execution error", "release b (site/list.yaml:3): ", "2 of 3 releases failed"]
    {
        assert!(errors.contains(part), "{errors}");
    }
}

#[test]
fn releases_never_write_into_one_folder() {
    let list = "releases:\n- {name: a, chart: app, namespace: x}\n- {name: a, chart: app}\n- {name: b, chart: app}\n";
    let folder = site(list);
    assert_eq!(folder.run("batch site/list.yaml --output-dir out").0, 0);
    for (below, kind) in [("a_x", "a.x"), ("a_default", "a.default"), ("b", "b.default")] {
        assert!(
            fs::read_to_string(folder.0.path().join(format!("out/{below}/app/templates/all.yaml")))
                .unwrap()
                .contains(kind)
        );
    }
    for (more, cause) in
        [("name: a", "would both write"), ("outputDir: b/app", "would both write"), ("name: ../up", "leads out")]
    {
        let folder = site(&format!("{list}- {{chart: app, {more}}}\n"));
        let (status, _, errors) = folder.run("batch site/list.yaml --output-dir out");
        assert!(status == 1 && errors.contains("list.yaml:5: ") && errors.contains(cause), "{errors}");
        assert!(!folder.0.path().join("out").exists());
    }
}

#[test]
fn a_bad_list_is_refused_with_its_line() {
    for (list, message) in [
        ("releases:\n- chart: app\n  namspace: a\n", "list.yaml:3: unknown key \"namspace\"; did you mean namespace?"),
        ("release: []\n", "list.yaml:1: unknown key \"release\""),
        ("releases:\n- chart: app\n  name: a\n  chart: app\n", "list.yaml:4: the key chart is given twice"),
        ("releases:\n- chart: app\n- name: a\n", "list.yaml:3: the release has no chart"),
        ("releases:\n- {chart: app, noHooks: maybe}\n", "list.yaml:2: noHooks must be true or false"),
        ("releases:\n- {chart: app, maxSteps: many}\n", "list.yaml:2: invalid value 'many'"),
        ("", "list.yaml: expected a list"),
    ] {
        let (status, printed, errors) = site(list).run("batch site/list.yaml");
        assert!(status == 1 && printed.is_empty() && errors.contains(message), "{errors}");
    }
}

#[test]
fn one_password_is_not_sent_everywhere() {
    let (status, _, errors) = site("releases: []").run("batch site/list.yaml --password secret");
    assert!(status == 1 && errors.contains("every repository"), "{errors}");
}

#[test]
fn the_example_renders() {
    let (status, printed, _) =
        finish(&mut whelm(concat!(env!("CARGO_MANIFEST_DIR"), "/.."), "batch charts/releases.yaml"));
    assert!(status == 0 && printed.contains("replicas: 3"));
}
