//! The calls that other tools make, in their order, with no Helm to fall back on.

use super::registries::guarded;
use super::sandbox::{BASIC, LOGIN, Sandbox, repository, run};
use super::server::Reply;

#[test]
fn argo_cd_fetches_dependencies_after_the_error() {
    let (sandbox, server, (registry, _)) = (Sandbox::new(), repository(&["1.0.0"]), guarded(BASIC, "Basic realm=r"));
    let (url, host) = (&server.url, &registry.host);
    let from_registry = format!("{{name: app, alias: twin, version: 1.0.0, repository: 'oci://{host}/team'}}");
    sandbox.chart("top", "1.0.0", &format!("[{{name: app, version: ^1, repository: '{url}'}}, {from_registry}]"));
    let argo = |line: &str, stdin| {
        let mut command = sandbox.command(line);
        command.current_dir(sandbox.path("top")).env_remove("HELM_CACHE_HOME").env_remove("HELM_DATA_HOME");
        command.envs(["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, sandbox.path(name))));
        run(&mut command, stdin)
    };
    let template = "template . --name-template demo --namespace prod --kube-version 1.31 --set who=a\\,b \
                    --api-versions apps/v1 --api-versions apps/v1/Deployment --include-crds";

    let first = argo(template, "");
    assert_eq!((first.code, &*first.stdout), (Some(1), ""));
    assert!(first.stderr.contains("found in Chart.yaml, but missing in charts/ directory"), "{first:?}");

    argo(&format!("repo add {LOGIN} --pass-credentials {} {url}", url.replace('/', "-")), "").success();
    argo(&format!("registry login {host} --plain-http --username me --password-stdin"), "s3cret").success();
    argo("dependency build --plain-http", "").success();
    argo(&format!("registry logout {host}"), "").success();

    let printed = argo(template, "").success();
    let documents: Vec<_> = printed.lines().filter(|line| line.starts_with("says")).collect();
    assert_eq!(documents, ["says: app 1.0.0 world", "says: twin 1.0.0 world", "says: top 1.0.0 a,b"]);
    assert_eq!(argo("show values .", "").success(), "who: world\n\n");
    assert!(argo("show chart .", "").success().ends_with("\nname: top\nversion: 1.0.0\n\n"));
    assert_eq!(sandbox.list("XDG_CACHE_HOME/helm"), ["content", "repository"]);
}

#[test]
fn argo_cd_pulls_and_reads_failures() {
    let (sandbox, server) = (Sandbox::new(), repository(&["1.0.0"]));
    sandbox.ok(&format!("pull --destination out --version 1.0.0 {LOGIN} --repo {} app --pass-credentials", server.url));
    assert_eq!(sandbox.list("out"), ["app-1.0.0.tgz"]);
    server.serve("/index.yaml", Reply::status(403));
    sandbox.chart("top", "1.0.0", &format!("[{{name: app, version: ^1, repository: '{}'}}]", server.url));
    sandbox.fails("dependency build top", "is not a valid chart repository or cannot be reached");
}

#[test]
fn tanka_vendors_searches_and_renders() {
    let (sandbox, server) = (Sandbox::new(), repository(&["1.0.0", "1.1.0", "2.0.0"]));
    sandbox.write("repos.json", format!(r#"{{"repositories":[{{"name":"r","url":"{}"}}]}}"#, server.url));
    sandbox.ok("repo update --repository-config repos.json");
    sandbox.ok("pull r/app --version 1.0.0 --repository-config repos.json --destination charts --untar");
    assert_eq!(sandbox.list("charts"), ["app"]);
    assert_eq!(
        sandbox.ok(r"search repo --repository-config repos.json --regexp \vr/app\v --version ^1.0.0 -o json"),
        "[{\"name\":\"r/app\",\"version\":\"1.1.0\",\"app_version\":\"\",\"description\":\"An app\"}]\n"
    );
    let template = "template demo charts/app --values - --api-versions=v1 --include-crds --skip-tests \
                    --kube-version=1.30 --no-hooks --namespace=prod";
    let printed = run(&mut sandbox.command(template), "who: tanka\n").success();
    assert_eq!(printed, "---\n# Source: app/templates/a.yaml\nsays: app 1.0.0 tanka\n");
}

#[test]
fn the_version_follows_the_chosen_helm() {
    let (sandbox, own) = (Sandbox::new(), env!("CARGO_PKG_VERSION"));
    assert_eq!(sandbox.ok("--kube-context x version --short"), format!("v4.2.0+whelm.{own}\n"));
    assert!(
        sandbox.ok("version --template={{.Version}}+g{{.GitCommit}}").starts_with(&format!("v4.2.0+whelm.{own}+g"))
    );
    let as_helm_3 = run(sandbox.command("version").env("WHELM_HELM_VERSION", "3.19"), "").success();
    assert!(as_helm_3.starts_with(&format!("version.BuildInfo{{Version:\"v3.19.0+whelm.{own}\", GitCommit:")));
    assert_eq!(sandbox.ok("--version"), format!("whelm {own}\n"));
}

#[test]
fn completions_and_man_pages_know_the_commands() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ok("completion bash").contains("--untardir"));
    assert!(sandbox.ok("man").contains("whelm\\-template(1)"));
    sandbox.ok("man --output-dir man");
    assert!(sandbox.read("man/whelm-repo-add.1").contains("force\\-update"));
}
