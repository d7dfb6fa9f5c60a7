//! `whelm conform`, against shell scripts that stand in for Helm.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;
use whelm_conformance::Case;

use crate::folder::input;

const WHELM: &str = env!("CARGO_BIN_EXE_whelm");
const TEMPLATE: &str = "name: {{ required \"name it\" .Values.name }}\nhelm: {{ .Capabilities.HelmVersion.Version }}\n";

/// A chart, and a `helm` of version 3.19.0 that is whelm with its output sent through `filter`.
fn workplace(template: &str, filter: &str) -> TempDir {
    let script = format!(
        "#!/bin/sh\n\
         [ \"$1\" = version ] && echo v3.19.0+g3d8990f && exit\n\
         echo \"$*\" >> calls\n\
         {WHELM} --helm-version 3.19.0 \"$@\" > printed && {filter} < printed\n"
    );
    let (folder, mut case) = (tempfile::tempdir().unwrap(), Case::chart());
    case.add_file("chart/values.yaml", "name: web");
    case.add_file("chart/ci/a,b-values.yaml", "name: other");
    case.add_file("chart/ci/README.md", "not values");
    case.add_file("chart/templates/t.yaml", template);
    case.add_file("script", script);
    case.lay_out(folder.path()).unwrap();
    // A file that this process wrote may still be open in another test's child, and then cannot be run.
    assert!(Command::new("cp").args(["script", "helm"]).current_dir(&folder).status().unwrap().success());
    fs::set_permissions(folder.path().join("helm"), fs::Permissions::from_mode(0o755)).unwrap();
    folder
}

fn conform(folder: &TempDir, args: &str, stdin: &str) -> Output {
    let mut command = Command::new(WHELM);
    command.args(["conform", "--helm", "./helm"]).args(args.split(' ')).current_dir(folder);
    command.stdin(input(stdin)).output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[test]
fn matches_the_version_and_tries_each_ci_file() {
    let done = conform(&workplace(TEMPLATE, "cat"), "chart", "");
    let lines: Vec<_> = text(&done.stdout).lines().collect();
    assert!(done.status.success(), "{done:?}");
    assert!(lines[1].starts_with("identical") && lines[1].ends_with("chart with ci/a,b-values.yaml"), "{done:?}");
    assert_eq!(lines[2], "Helm 3.19.0: 2 identical, 0 refused by both, 0 different");
}

#[test]
fn sets_aside_random_lines_but_not_an_altered_one() {
    let template = format!("{TEMPLATE}password: {{{{ randAlpha 20 }}}}\n");
    let done = conform(&workplace(&template, "cat"), "chart", "");
    assert!(done.status.success() && text(&done.stdout).contains("lines that vary in Helm: 1"), "{done:?}");

    let done = conform(&workplace(&template, "sed s/other/altered/"), "chart -o json", "");
    let report: Value = serde_json::from_slice(&done.stdout).unwrap();
    assert_eq!((done.status.code(), &report["agree"]), (Some(1), &false.into()));
    assert_eq!(report["cases"][0]["result"], "identical");
    assert_eq!(report["cases"][1]["detail"], "@@ line 3, app/templates/t.yaml\n-name: altered\n+name: other");
}

#[test]
fn gives_both_programs_the_flags_and_the_input() {
    let folder = workplace(TEMPLATE, "tee -a all");
    let done = conform(&folder, "chart -f - -n prod --no-hooks --max-steps 5000", "name: piped");
    assert!(done.status.success(), "{done:?}");
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("calls").starts_with("template --values=- --no-hooks=true --namespace=prod -- chart\n"));
    assert_eq!(read("all").matches("name: piped").count(), 2);
}

#[test]
fn a_refusal_agrees_only_with_a_refusal() {
    let done = conform(&workplace(TEMPLATE, "cat"), "chart --set name=", "");
    assert!(done.status.success() && text(&done.stdout).contains("0 identical, 2 refused by both"), "{done:?}");
    let done = conform(&workplace(TEMPLATE, "false"), "chart", "");
    assert!(!done.status.success() && text(&done.stdout).contains("whelm succeeds, and should fail"), "{done:?}");
}

#[test]
fn refuses_what_would_prove_nothing() {
    let folder = workplace(TEMPLATE, "cat");
    let itself = format!("chart --helm {WHELM}");
    for (args, cause) in
        [("./typo", "no file or folder"), ("chart --output-dir o", "cannot check"), (&itself, "whelm itself")]
    {
        let done = conform(&folder, args, "");
        assert!(done.status.code() == Some(1) && text(&done.stderr).contains(cause), "{done:?}");
    }
}
