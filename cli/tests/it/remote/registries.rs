//! OCI registries.

use super::sandbox::{BASIC, LOGIN, Sandbox, archive, run, sha256};
use super::server::{Reply, Server};

fn blob_path(version: &str) -> String {
    format!("/v2/team/app/blobs/sha256:{}", sha256(&archive("app", version)))
}

fn manifest(version: &str) -> String {
    let layer = sha256(&archive("app", version));
    format!(
        r#"{{"config": {{"mediaType": "application/vnd.cncf.helm.config.v1+json", "digest": "sha256:{layer}"}},
        "layers": [{{"mediaType": "application/vnd.cncf.helm.chart.content.v1.tar+gzip", "digest": "sha256:{layer}"}}]}}"#
    )
}

/// An open registry with these versions of `team/app`, and the flags that name the chart.
pub fn registry(versions: &[&str]) -> (Server, String) {
    let server = Server::start();
    for version in versions {
        server.serve(&format!("/v2/team/app/manifests/{}", version.replace('+', "_")), Reply::ok(manifest(version)));
        server.serve(&blob_path(version), Reply::ok(archive("app", version)));
    }
    let chart = format!("--plain-http oci://{}/team/app", server.host);
    (server, chart)
}

/// A registry with version 1.0.0 that wants the header `authorization`, and otherwise sends `challenge`.
pub fn guarded(authorization: &'static str, challenge: &str) -> (Server, String) {
    let (server, chart) = registry(&[]);
    let refusal = Reply::status(401).with("WWW-Authenticate", challenge);
    server.guard("/v2/", authorization, refusal.clone(), Reply::ok("{}"));
    server.guard("/v2/team/app/manifests/1.0.0", authorization, refusal.clone(), Reply::ok(manifest("1.0.0")));
    server.guard(&blob_path("1.0.0"), authorization, refusal, Reply::ok(archive("app", "1.0.0")));
    (server, format!("{chart}:1.0.0"))
}

#[test]
fn a_range_looks_through_every_page_of_tags() {
    let (sandbox, (server, chart)) = (Sandbox::new(), registry(&["1.0.0", "1.2.0+b"]));
    server.route("/v2/team/app/tags/list", |request| match request.target.ends_with("?last=latest") {
        false => Reply::ok(r#"{"tags": ["1.0.0", "latest"]}"#).with("Link", r#"<list?last=latest>; rel="next""#),
        true => Reply::ok(r#"{"tags": ["1.2.0_b", "2.0.0-rc.1"]}"#),
    });
    let outcome = run(&mut sandbox.command(&format!("template {chart}")), "");
    assert_eq!(outcome.stdout, "---\n# Source: app/templates/a.yaml\nsays: app 1.2.0+b world\n");
    assert!(outcome.stderr.starts_with(&format!("Pulled: {}/team/app:1.2.0_b\nDigest: sha256:", server.host)));
    sandbox.ok(&format!("pull {chart} --version <1.1 -d out"));
    assert_eq!(sandbox.list("out"), ["app-1.0.0.tgz"]);
    sandbox.fails(&format!("pull {chart} --version ^3"), "could not locate a version matching");
    sandbox.fails(&format!("pull {chart} --version 3.0.0"), "404 Not Found");
    server.serve("/v2/team/app/tags/list", Reply::ok("{}").with("Link", r#"<list>; rel="next""#));
    sandbox.fails(&format!("pull {chart}"), "does not end");
}

#[test]
fn every_digest_is_checked() {
    let (sandbox, (server, chart)) = (Sandbox::new(), registry(&["1.0.0", "2.0.0"]));
    let pinned = format!("sha256:{}", sha256(manifest("1.0.0").as_bytes()));
    server.serve(&format!("/v2/team/app/manifests/{pinned}"), Reply::ok(manifest("1.0.0")));
    assert!(sandbox.ok(&format!("template {chart}@{pinned}")).contains("app 1.0.0"));
    sandbox.fails(&format!("template {chart}:2.0.0@{pinned}"), "digest mismatch");

    server.serve(&format!("/v2/team/app/manifests/{pinned}"), Reply::ok(manifest("2.0.0")));
    sandbox.fails(&format!("template {chart}@{pinned}"), "digest mismatch");
    server.serve("/v2/team/app/manifests/1.0.0", Reply::ok(manifest("2.0.0")).with("Docker-Content-Digest", &pinned));
    sandbox.fails(&format!("template {chart}:1.0.0"), "digest mismatch");
    server.serve(&blob_path("2.0.0"), Reply::ok(archive("app", "6.6.6")));
    sandbox.fails(&format!("template {chart}:2.0.0"), "digest mismatch");
}

#[test]
fn login_lasts_until_logout_and_keeps_other_settings() {
    let (sandbox, (server, chart)) = (Sandbox::new(), guarded(BASIC, "Basic realm=r"));
    sandbox.write("config/registry/config.json", r#"{"other": 1}"#);
    sandbox.fails(&format!("pull {chart}"), "401 Unauthorized: basic credential not found");
    sandbox.fails(&format!("registry login {} --plain-http -u me -p wrong", server.host), "401 Unauthorized");
    let login = format!("registry login {} --plain-http --username me --password-stdin", server.host);
    run(&mut sandbox.command(&login), "s3cret\n").success();
    #[cfg(unix)]
    sandbox.assert_private("config/registry/config.json");
    sandbox.ok(&format!("pull {chart}"));
    sandbox.ok(&format!("registry logout {}", server.host));
    sandbox.fails(&format!("pull {chart}"), "401 Unauthorized");
    assert_eq!(sandbox.read("config/registry/config.json"), "{\n\t\"auths\": {},\n\t\"other\": 1\n}");
}

#[test]
fn tokens_are_fetched_anonymously_or_with_any_stored_login() {
    let (sandbox, issuer) = (Sandbox::new(), Server::start());
    issuer.serve("/token", Reply::ok(r#"{"token": "t"}"#));
    let (server, chart) = guarded("Bearer t", &format!(r#"Bearer realm="{}/token",service="a b""#, issuer.url));
    let pull_with = |login: &str| {
        sandbox.write("docker/config.json", format!(r#"{{"auths": {{"http://{}/v1/": {login}}}}}"#, server.host));
        sandbox.ok(&format!("pull {chart}"));
    };
    ["{}", r#"{"auth": "bWU6czNjcmV0"}"#, r#"{"identitytoken": "r&"}"#, r#"{"registrytoken": "t"}"#]
        .into_iter()
        .for_each(pull_with);
    let [anonymous, by_password, by_token] = &issuer.requests("")[..] else { panic!("{:?}", issuer.requests("")) };
    assert_eq!(anonymous.target, "/token?service=a%20b&scope=repository%3Ateam%2Fapp%3Apull");
    assert_eq!((anonymous.authorization(), by_password.authorization()), (None, Some(BASIC)));
    assert!(by_token.body.contains("grant_type=refresh_token&refresh_token=r%26&"), "{by_token:?}");
}

#[test]
fn blob_storage_gets_no_credentials_even_if_it_asks() {
    let (sandbox, storage, (server, chart)) = (Sandbox::new(), Server::start(), guarded(BASIC, "Basic realm=r"));
    server.serve(&blob_path("1.0.0"), Reply::redirect(&format!("{}/blob?signature=s3cret", storage.url)));
    let asks = Reply::status(401).with("WWW-Authenticate", &format!(r#"Bearer realm="{}/token""#, storage.url));
    storage.in_turn("/blob", vec![asks, Reply::ok(archive("app", "1.0.0"))]);
    sandbox.fails(&format!("pull {chart} {LOGIN}"), "401 Unauthorized");
    sandbox.ok(&format!("pull {chart} {LOGIN}"));
    assert_eq!(storage.requests("").iter().map(|request| request.authorization()).collect::<Vec<_>>(), [None; 2]);
}

#[test]
fn a_registry_without_tls_is_explained() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let chart = format!("oci://{}/app:1.0.0", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        std::io::Write::write_all(&mut stream, b"HTTP/1.1 400 Bad Request\r\n\r\n").unwrap();
        std::io::copy(&mut stream, &mut std::io::sink())
    });
    Sandbox::new().fails(&format!("pull {chart}"), "needs --plain-http");
}
