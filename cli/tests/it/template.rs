//! What `template` and `gotmpl` do that no recording from Helm can show.

use std::process::Stdio;

use crate::folder::{Folder, finish, whelm};

/// A folder that holds the chart `app`.
fn chart(template: &str) -> Folder {
    Folder::with(&[("app/Chart.yaml", "name: app\nversion: 1.0.0\n"), ("app/templates/t.yaml", template)])
}

/// Standard output, or standard error after exit 1.
fn run(template: &str, args: &str, environment: &[(&str, &str)]) -> Result<String, String> {
    match finish(whelm(&chart(template).0, args).envs(environment.iter().copied())) {
        (0, printed, _) => Ok(printed),
        (1, _, errors) => Err(errors),
        outcome => panic!("{outcome:?}"),
    }
}

#[test]
fn gotmpl_prints_any_text() {
    let template = "\u{feff}[ {{ .Values.a | upper }}{{ .Values.absent }} in {{ .Release.Namespace }}";
    let printed = run(template, "gotmpl app/templates/t.yaml --set a=b", &[("HELM_NAMESPACE", "shop")]);
    assert_eq!(printed.unwrap(), "[ B in shop");
}

#[test]
fn the_version_flag_wins_over_the_environment() {
    let version = |flags: &str| {
        let args = format!("{flags}gotmpl app/templates/t.yaml");
        run("{{ .Capabilities.HelmVersion.Version }}", &args, &[("WHELM_HELM_VERSION", "3.19")])
    };
    assert_eq!(version("").unwrap(), "v3.19.0");
    assert_eq!(version("--helm-version 4.1.3 ").unwrap(), "v4.1.3");
    assert!(version("--helm-version=3.18.4 ").unwrap_err().contains("too old"));
}

#[test]
fn each_limit_names_the_template_and_its_flag() {
    let countdown = "{{ define \"a\" }}{{ if . }}{{ include \"a\" (sub . 1) }}{{ end }}{{ end }}{{ include \"a\" 50 }}";
    for (template, flag, low) in [
        (countdown, "--max-nesting", 20),
        ("{{ range 1000 }}{{ end }}", "--max-steps", 500),
        ("a: {{ repeat 2000000 \"x\" | len }}", "--max-memory", 1),
    ] {
        assert!(run(template, "template app", &[]).is_ok());
        let message = run(template, &format!("template app {flag} {low}"), &[]).unwrap_err();
        assert!(message.contains("app/templates/t.yaml:1") && message.contains(flag), "{message}");
    }
}

#[test]
fn no_template_reads_the_environment() {
    for (template, args) in
        [("a: {{ env `HOME` }}", "template app"), ("", "template app --name-template {{`HOME`|env}}")]
    {
        assert!(run(template, args, &[]).unwrap_err().contains("\"env\" not defined"));
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = chart("a: {{ repeat 1000000 \"x\" }}");
    let mut child = whelm(&folder.0, "template app").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
