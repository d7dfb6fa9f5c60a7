//! Other programs that whelm runs: a real Helm, credential helpers and post-renderers.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use super::registries::guarded;
use super::sandbox::{BASIC, LOGIN, Sandbox, run};

const WHELM: &str = env!("CARGO_BIN_EXE_whelm");

/// A child process writes the script: were it open here, another test's fork could keep it busy.
fn script(sandbox: &Sandbox, name: &str, body: &str) {
    sandbox.write("script", format!("#!/bin/sh\nPATH=/usr/bin:/bin:$PATH\n{body}\n"));
    fs::create_dir_all(sandbox.path(name).parent().unwrap()).unwrap();
    let install = Command::new("install").args([sandbox.path("script"), sandbox.path(name)]).status();
    assert!(install.unwrap().success());
}

#[test]
fn what_whelm_cannot_do_goes_to_helm_intact() {
    let sandbox = Sandbox::new();
    sandbox.chart("app", "1.0.0", "");
    let lines = [
        "install demo app",
        "-n prod diff upgrade demo app",
        "repo index .",
        "repo add r s3://bucket --username me --password-stdin",
        "template app -f - --validate",
        "template app --dry-run=server",
        "template app --verify",
        "template app -f - -f secrets://values.yaml",
        "pull r/app --verify",
        "pull s3://bucket/app.tgz",
        "dependency build app --verify",
        "show chart app --verify",
        "show values app --jsonpath {.who}",
    ];
    for line in lines {
        sandbox.fails(line, "needs a real Helm");
    }
    script(&sandbox, "bin/helm", r#"echo "$*|$MARK|$(cat)"; exit 7"#);
    for line in lines {
        let outcome = run(sandbox.command(line).env("MARK", "kept"), "input");
        assert_eq!((outcome.code, outcome.stdout), (Some(7), format!("{line}|kept|input\n")));
    }
}

#[test]
fn whelm_installed_as_helm_does_not_call_itself() {
    let sandbox = Sandbox::new();
    script(&sandbox, "wrapper/helm", &format!("PATH=$SEARCHED exec '{WHELM}' \"$@\""));
    script(&sandbox, "real/helm", "echo real");
    script(&sandbox, "named", "echo named");
    fs::create_dir(sandbox.path("link")).unwrap();
    symlink(WHELM, sandbox.path("link/helm")).unwrap();
    let lint = |folders: &[&str], named: &str| {
        let path = std::env::join_paths(folders.iter().map(|folder| sandbox.path(folder))).unwrap();
        run(sandbox.command("lint").env("PATH", &path).env("SEARCHED", &path).env("WHELM_HELM", named), "")
    };
    assert_eq!(lint(&["link", "wrapper", "real"], "").success(), "real\n");
    assert_eq!(lint(&["real"], "./named").success(), "named\n");
    assert!(lint(&["link", "wrapper"], "").stderr.contains("none is on PATH"));
    assert!(lint(&["real"], "link/helm").stderr.contains("is whelm itself"));
}

#[test]
fn a_credential_helper_keeps_the_login() {
    let (sandbox, (server, chart)) = (Sandbox::new(), guarded(BASIC, "Basic realm=r"));
    let helper = "case $1 in store) cat > kept;; erase) rm kept;;
        get) cat kept 2> /dev/null || { echo credentials not found in native keychain; exit 1; };; esac";
    script(&sandbox, "bin/docker-credential-test", helper);
    let settings = format!(r#"{{"credHelpers": {{"{}": "test"}}}}"#, server.host);
    sandbox.write("config/registry/config.json", &settings);
    sandbox.ok(&format!("registry login {} --plain-http {LOGIN}", server.host));
    assert_eq!(sandbox.read("config/registry/config.json"), settings);
    sandbox.ok(&format!("pull {chart}"));
    sandbox.ok(&format!("registry logout {}", server.host));
    sandbox.fails(&format!("pull {chart}"), "basic credential not found");
}

/// Helm 3.19.0 and 4.2.0 printed these.
#[test]
fn post_renderers_are_programs_in_helm_3_and_plugins_in_helm_4() {
    let sandbox = Sandbox::new();
    sandbox.chart("app", "1.0.0", "");
    sandbox.write("app/templates/b.yaml", "# world\nmetadata:\n    annotations: {helm.sh/hook: test}   # why\n");
    script(&sandbox, "data/plugins/swap/run", r#"sed "s/$1/$2/" && echo --- && echo 'kind: Added'"#);
    let manifest = "{apiVersion: v1, type: postrenderer/v1, name: swap, version: 1.0.0, runtime: subprocess, \
                    runtimeConfig: {platformCommand: [{command: '${HELM_PLUGIN_DIR}/run', args: [world]}]}}";
    sandbox.write("data/plugins/swap/plugin.yaml", manifest);
    assert_eq!(
        sandbox.ok("template app --post-renderer swap --post-renderer-args moon"),
        "---\n# Source: app/templates/a.yaml\nsays: app 1.0.0 moon\n\n---\n# Source: generated-by-postrender-2.yaml\nkind: Added\n\
         ---\n# Source: app/templates/b.yaml\n# moon\nmetadata:\n  annotations: {helm.sh/hook: test} # why\n\n"
    );
    let as_helm_3 = "template app --helm-version 3.19 --post-renderer data/plugins/swap/run";
    assert_eq!(
        sandbox.ok(&format!("{as_helm_3} --post-renderer-args world --post-renderer-args moon")),
        "---\n# Source: app/templates/a.yaml\nsays: app 1.0.0 moon\n---\nkind: Added\n\
         ---\n# Source: app/templates/b.yaml\n# world\nmetadata:\n    annotations: {helm.sh/hook: test}   # why\n"
    );
    sandbox.fails(as_helm_3, "error while running post render");
    sandbox.fails("template app --post-renderer data/plugins/swap/run", "Helm 4 takes a plugin's name");
}

/// The files beside the template hold what each Helm printed with `cat` for a post-renderer.
#[test]
fn yaml_is_rewritten_around_a_plugin_as_in_helm_4() {
    let sandbox = Sandbox::new();
    sandbox.chart("app", "1.0.0", "");
    sandbox.write("app/templates/a.yaml", include_str!("post_rendering/template.yaml"));
    let manifest = "{name: cat, type: postrenderer/v1, runtime: subprocess, runtimeConfig: {platformCommand: [
        {command: wrong}, {command: cat, os: linux}, {command: cat, os: darwin}, {command: wrong, os: windows}]}}";
    sandbox.write("data/plugins/cat/plugin.yaml", manifest);
    script(&sandbox, "bin/cat", "exec cat");
    let printed = |helm| sandbox.ok(&format!("template app --post-renderer cat --helm-version {helm}"));
    assert_eq!(printed("4.2.0"), include_str!("post_rendering/helm-4.2.0.yaml"));
    assert_eq!(printed("4.1.3"), include_str!("post_rendering/helm-4.1.3.yaml"));
}
