//! `dependency update`, `build` and `list`.

use super::registries::registry;
use super::sandbox::{LOGIN, Sandbox, index, repository};
use super::server::Reply;

#[test]
fn build_keeps_to_the_lock_and_update_moves_it() {
    let (sandbox, server) = (Sandbox::new(), repository(&["1.0.0", "1.1.0"]));
    server.serve("/index.yaml", index(&["1.0.0"], ""));
    sandbox.ok(&format!("repo add r {}", server.url));
    sandbox.chart("top", "1.0.0", "[{name: app, version: 1.x, repository: '@r'}]");
    assert!(sandbox.ok("dependency list top").contains("app \t1.x    \t@r        \tmissing"));
    sandbox.ok("dependency update top");
    let first_lock = sandbox.read("top/Chart.lock");
    sandbox.ok("dependency update top");
    assert_eq!(sandbox.read("top/Chart.lock"), first_lock);

    server.serve("/index.yaml", index(&["1.0.0", "1.1.0"], ""));
    sandbox.ok("dependency build top");
    assert_eq!(sandbox.list("top/charts"), ["app-1.0.0.tgz"]);
    sandbox.ok("dep up top");
    assert_eq!(sandbox.list("top/charts"), ["app-1.1.0.tgz"]);
    assert!(sandbox.ok("dependency list top").contains("\tok"));

    sandbox.chart("top", "1.0.0", "[{name: app, version: 2.x, repository: '@r'}]");
    sandbox.fails("dependency build top", "the lock file (Chart.lock) is out of sync");
    sandbox.fails("dependency update top", "can't get a valid version for 1 subchart(s)");
}

#[test]
fn a_failed_download_leaves_the_chart_as_it_was() {
    let (sandbox, server) = (Sandbox::new(), repository(&["1.0.0", "1.1.0"]));
    let declared = |version| {
        let remote = format!("{{name: app, version: {version}, repository: '{}'}}", server.url);
        format!("[{{name: near, version: '*', repository: 'file://../near'}}, {remote}]")
    };
    sandbox.chart("near", "1.0.0", "");
    sandbox.chart("top", "1.0.0", &declared("1.0.0"));
    sandbox.ok("dependency update top");
    let before = (sandbox.list("top/charts"), sandbox.read("top/Chart.lock"));

    sandbox.chart("near", "2.0.0", "");
    sandbox.chart("top", "1.0.0", &declared("1.1.0"));
    server.serve("/app-1.1.0.tgz", Reply::status(404));
    sandbox.fails("dependency update top", "could not download");
    assert_eq!((sandbox.list("top/charts"), sandbox.read("top/Chart.lock")), before);
}

#[test]
fn template_fetches_what_is_missing_when_asked() {
    let (sandbox, (server, _)) = (Sandbox::new(), registry(&["1.0.0"]));
    sandbox.chart("near", "2.0.0", "");
    sandbox.write("near/.helmignore", "ignored.yaml\n");
    sandbox.write("near/templates/ignored.yaml", "{{ fail \"packed\" }}");
    let remote = format!("{{name: app, version: 1.0.0, repository: 'oci://{}/team'}}", server.host);
    sandbox.chart("top", "1.0.0", &format!("[{{name: near, version: 2.x, repository: 'file://../near'}}, {remote}]"));
    let printed = sandbox.ok("template top --dependency-update --plain-http");
    assert!(printed.contains("says: near 2.0.0 world") && printed.contains("says: app 1.0.0 world"), "{printed}");
}

#[test]
fn one_password_is_not_offered_to_two_registries() {
    let (sandbox, servers) = (Sandbox::new(), [registry(&["1.0.0"]).0, registry(&["1.0.0"]).0]);
    let entry = |at: usize| {
        format!("{{name: app, alias: a{at}, version: 1.0.0, repository: 'oci://{}/team'}}", servers[at].host)
    };
    sandbox.chart("top", "1.0.0", &format!("[{}, {}]", entry(0), entry(1)));
    sandbox.fails(&format!("dependency update top --plain-http {LOGIN}"), "would go to 2 registries");
}

#[test]
fn simultaneous_builds_agree() {
    let (sandbox, server) = (Sandbox::new(), repository(&["1.0.0"]));
    sandbox.ok(&format!("repo add r {}", server.url));
    sandbox.chart("top", "1.0.0", "[{name: app, version: 1.x, repository: '@r'}]");
    std::thread::scope(|scope| (0..6).for_each(|_| drop(scope.spawn(|| sandbox.ok("dependency build top")))));
    assert_eq!(sandbox.list("top"), ["Chart.lock", "Chart.yaml", "charts", "templates", "values.yaml"]);
    assert_eq!(sandbox.list("top/charts"), ["app-1.0.0.tgz"]);
}

#[cfg(unix)]
#[test]
fn a_link_planted_as_the_lock_file_is_not_followed() {
    let sandbox = Sandbox::new();
    sandbox.chart("top", "1.0.0", "[]");
    sandbox.write("precious", "{}");
    std::os::unix::fs::symlink("../precious", sandbox.path("top/Chart.lock")).unwrap();
    sandbox.ok("dependency update top");
    assert_eq!(sandbox.read("precious"), "{}");
}
