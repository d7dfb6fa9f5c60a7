//! `explain`, `values`, `check` and repeatable renders. Their rules are tested in the `explain` crate.

use serde_json::json;

use crate::folder::{Folder, parsed};

fn chart(template: &str, others: &[(&str, &str)]) -> Folder {
    let metadata = ("c/Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n");
    Folder::with(&[&[metadata, ("c/values.yaml", "size: 1\n"), ("c/templates/a.yaml", template)], others].concat())
}

#[test]
fn explain_and_values_answer_in_json() {
    let folder = chart("kind: A\nsize: {{ .Values.size }}\n", &[("prod.yaml", "\nsize: 2\n")]);
    let set_by = json!({"file": "prod.yaml", "line": 2});
    let explanation = parsed(&folder.run("explain c -f prod.yaml --line 4 -o json").1);
    assert_eq!(explanation["values"], json!([{"path": "size", "value": 2, "set_by": set_by}]));
    assert_eq!(explanation["written_by"][0]["line"], 2);
    assert_eq!(folder.run("explain c --line 99").0, 1);

    assert_eq!(folder.run("values c -f prod.yaml").1, "size: 2\n");
    assert_eq!(
        folder.run("values c -f prod.yaml --origins").1,
        "size: 2  # prod.yaml:2, over 1 from c/values.yaml:1\n"
    );
    assert_eq!(parsed(&folder.run("values c -f prod.yaml --origins -o json").1)[0]["set_by"], set_by);
}

#[test]
fn check_fails_on_findings_and_keeps_user_text_inside_its_annotation() {
    let folder = chart("size: {{ .Values.size }}\n", &[("a,b.yaml", "\"x\\n::stop-commands::%\": 1\n")]);
    assert_eq!(folder.run("check c --set size=2"), (0, String::new(), String::new()));
    let (code, stdout, _) = folder.run("check c --set sise=2 -o json");
    assert_eq!((code, &parsed(&stdout)[0]["help"]), (1, &json!("did you mean `size`?")));

    let (_, stdout, _) = folder.run("check c -f \"a,b.yaml\" -o github");
    assert!(stdout.starts_with("::error file=a%2Cb.yaml,line=1,col=1,title=unknown-value::`x%0A::stop-commands::%25`"));
    assert_eq!(stdout.lines().count(), 1);
}

#[test]
fn errors_have_colour_only_on_request() {
    let folder = chart("a: {{ .Values.sise.x }}", &[]);
    let (_, _, plain) = folder.run("template c");
    assert!(plain.contains("--> c/templates/a.yaml:1:15") && !plain.contains('\x1b'), "{plain}");
    assert!(folder.run("template c --color always").2.contains('\x1b'));
}

#[test]
fn a_seed_repeats_each_template_by_itself() {
    let random =
        "a: {{ randAlphaNum 20 }} {{ uuidv4 }} {{ genPrivateKey \"ed25519\" | sha1sum }} {{ now | unixEpoch }}\n";
    let (alone, with_another) = (chart(random, &[]), chart(random, &[("c/templates/b.yaml", random)]));
    let render = |folder: &Folder, flags: &str| {
        folder.run(&format!("template {flags} c -s templates/a.yaml --now 2026-01-31")).1
    };
    let first = render(&alone, "x --seed s");
    assert!(first.contains(" 1769817600\n"), "{first}");
    assert_eq!(first.trim_end(), render(&with_another, "x --seed s").trim_end());
    assert_ne!(first, render(&alone, "y --seed s"));
    assert_ne!(first, render(&alone, "x --seed t"));
    assert_ne!(render(&alone, "x"), render(&alone, "x"));
}

#[test]
fn lookup_answers_from_manifests() {
    let list = "apiVersion: v1\nkind: List\nitems:\n\
        - {apiVersion: v1, kind: Secret, metadata: {name: s, namespace: a}, stringData: {k: v}}\n\
        - {apiVersion: v1, kind: Secret, metadata: {name: s, namespace: b}}\n";
    let node = r#"{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n1", "generation": 1000000}}"#;
    let template = r#"a: {{ (lookup "v1" "Secret" "a" "s").data.k }} {{ lookup "v1" "Secret" "c" "s" }}
b: {{ len (lookup "v1" "Secret" "" "").items }} {{ (lookup "v1" "Node" "" "n1").metadata.generation }}"#;
    let folder =
        chart(template, &[("live/secrets.yaml", list), ("live/more/node.json", node), ("bad.yaml", "\na: 1\n")]);
    let (_, stdout, stderr) = folder.run("template c --lookup live");
    assert!(stdout.contains("a: dg== map[]\nb: 2 1000000\n"), "{stdout}{stderr}");
    assert!(folder.run("template c --lookup bad.yaml").2.contains("bad.yaml:2: an object needs"));
}

#[test]
fn the_first_line_of_an_error_quotes_no_secret() {
    for (template, value) in [
        ("kind: Secret\nstringData:\n  a: {{ .Values.note }}", "note=*hunter2"),
        ("a: {{ tpl .Values.password . }}", "password=a{{hunter2"),
        ("a: {{ mustToDate `2006` .Values.token }}", "token=hunter2"),
    ] {
        let (code, _, stderr) = chart(template, &[]).run(&format!("template c --set-literal {value}"));
        assert!(code == 1 && stderr.contains("c/templates/a.yaml:") && !stderr.contains("hunter2"), "{stderr}");
    }
}
