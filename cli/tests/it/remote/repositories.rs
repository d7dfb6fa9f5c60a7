//! HTTP repositories, and whatever else `template` fetches.

use super::sandbox::{BASIC, LOGIN, Sandbox, archive, index, repository, run};
use super::server::{Reply, Server};

#[test]
fn template_takes_every_kind_of_reference() {
    let (sandbox, server) = (Sandbox::new(), repository(&["1.0.0", "1.1.0", "2.0.0-rc.1"]));
    let url = &server.url;
    sandbox.ok(&format!("repo add r {url}"));
    for (arguments, version) in [
        ("r/app", "1.1.0"),
        ("r/app --devel", "2.0.0-rc.1"),
        (&*format!("app --repo {url} --version ~1.0"), "1.0.0"),
        (&*format!("{url}/app-1.0.0.tgz"), "1.0.0"),
    ] {
        let want = format!("---\n# Source: app/templates/a.yaml\nsays: app {version} world\n");
        assert_eq!(sandbox.ok(&format!("template demo {arguments}")), want);
    }
    sandbox.fails("template r/app --version 9", "chart \"app\" matching 9 not found in r index");
    sandbox.fails("template other/app", "repo other not found");
    sandbox.fails("template ./app", "path \"./app\" not found");
    std::fs::remove_dir_all(sandbox.path("cache")).unwrap();
    assert!(sandbox.ok("template r/app").contains("app 1.1.0"));
}

#[test]
fn values_and_schemas_come_from_urls() {
    let (sandbox, server) = (Sandbox::new(), Server::start());
    server.serve("/values.yaml", Reply::ok("who: web"));
    server.serve("/schema.json", Reply::ok(r#"{"properties": {"who": {"enum": ["web"]}}}"#));
    sandbox.chart("app", "1.0.0", "");
    sandbox.write("app/values.schema.json", format!(r#"{{"$ref": "{}/schema.json"}}"#, server.url));
    assert!(sandbox.ok(&format!("template app -f {}/values.yaml", server.url)).contains("app 1.0.0 web"));
    sandbox.fails("template app", "who");
    sandbox.fails(&format!("template app -f http://me:s3cret@{}/none.yaml", server.host), "404 Not Found");
    server.serve("/broken.yaml", Reply::ok("["));
    sandbox.fails(&format!("template app -f {}/broken.yaml?token=s3cret", server.url), "broken.yaml");
}

#[test]
fn a_login_is_stored_privately_and_used() {
    let (sandbox, server) = (Sandbox::new(), Server::start());
    server.guard("/index.yaml", BASIC, Reply::status(401), index(&["1.0.0"], ""));
    server.guard("/app-1.0.0.tgz", BASIC, Reply::status(401), Reply::ok(archive("app", "1.0.0")));
    let add = format!("repo add r {}", server.url);
    sandbox.fails(&add, "is not a valid chart repository or cannot be reached");
    sandbox.write("config/repositories.yaml", "");
    run(&mut sandbox.command(&format!("{add} --username me --password-stdin")), "s3cret\r\n").success();
    #[cfg(unix)]
    sandbox.assert_private("config/repositories.yaml");
    assert_eq!(sandbox.ok(&format!("{add} {LOGIN}")), "\"r\" already exists with the same configuration, skipping\n");
    sandbox.fails(&add, "repository name (r) already exists");
    sandbox.ok(&format!("pull {}/app-1.0.0.tgz", server.url));
    sandbox.ok("pull r/app");
    sandbox.ok("repo remove r");
    assert_eq!((sandbox.ok("repo list -o json"), sandbox.list("cache/repository").len()), ("[]\n".into(), 0));
}

#[test]
fn a_password_in_the_address_is_sent_but_not_shown() {
    let (sandbox, server) = (Sandbox::new(), repository(&["1.0.0"]));
    for line in [&format!("repo add r http://me:s3cret@{}", server.host), "repo list", "pull r/app"] {
        sandbox.ok(line);
    }
    assert!(server.requests("/").iter().all(|request| request.authorization() == Some(BASIC)));
    server.serve("/index.yaml", Reply::status(403));
    sandbox.fails("repo update", "failed to update the following repositories");
}

#[test]
fn a_failed_update_keeps_the_old_index() {
    let (sandbox, server) = (Sandbox::new(), repository(&["1.0.0"]));
    sandbox.ok(&format!("repo add r {}", server.url));
    server.serve("/index.yaml", Reply::ok("<html>Please sign in</html>"));
    sandbox.fails("repo update", "failed to update");
    assert!(sandbox.ok("repo update --helm-version 3.19").contains("no API version specified"));
    assert!(sandbox.ok("search repo app").contains("r/app\t1.0.0"));
}

#[test]
fn simultaneous_additions_are_all_kept() {
    let (sandbox, server) = (&Sandbox::new(), &repository(&["1.0.0"]));
    std::thread::scope(|scope| {
        for number in 0..8 {
            scope.spawn(move || sandbox.ok(&format!("repo add r{number} {}", server.url)));
        }
    });
    assert_eq!(sandbox.ok("repo list --no-headers").lines().count(), 8);
}

#[test]
fn only_an_index_is_decompressed() {
    use std::io::Write;
    let (sandbox, server) = (Sandbox::new(), Server::start());
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(b"apiVersion: v1\nentries: {app: [{name: app, version: 1.0.0, urls: [a.tgz]}]}").unwrap();
    server.serve("/index.yaml", Reply::ok(packed.finish().unwrap()).with("Content-Encoding", "gzip"));
    server.serve("/a.tgz", Reply::ok(archive("app", "1.0.0")).with("Content-Encoding", "gzip"));
    assert_eq!(sandbox.ok(&format!("show values app --repo {}", server.url)), "who: world\n\n");
}

#[test]
fn a_proxy_carries_requests_except_to_loopback() {
    let (sandbox, proxy, direct) = (Sandbox::new(), Server::start(), repository(&["1.0.0"]));
    proxy.serve("http://charts.invalid/app.tgz", Reply::ok(archive("app", "1.0.0")));
    for url in ["http://charts.invalid/app.tgz", &format!("{}/app-1.0.0.tgz", direct.url)] {
        run(sandbox.command(&format!("pull {url}")).env("http_proxy", &proxy.url), "").success();
    }
    run(sandbox.command("pull https://charts.invalid/app.tgz").env("HTTPS_PROXY", &proxy.url), "");
    let targets: Vec<_> = proxy.requests("").into_iter().map(|request| request.target).collect();
    assert_eq!(targets, ["http://charts.invalid/app.tgz", "charts.invalid:443"]);
}
