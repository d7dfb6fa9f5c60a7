//! Servers that fail, lie or send the client elsewhere.

use super::sandbox::{BASIC, LOGIN, Sandbox, archive, index, repository, sha256};
use super::server::{Reply, Server};

const ARCHIVE: &str = "/app-1.0.0.tgz";

fn good() -> Reply {
    Reply::ok(archive("app", "1.0.0"))
}

/// A repository whose one archive is answered with `replies` in turn, and the command that pulls it.
fn answering(replies: Vec<Reply>) -> (Sandbox, Server, String) {
    let server = repository(&["1.0.0"]);
    server.in_turn(ARCHIVE, replies);
    let pull = format!("pull app --repo {} -d out", server.url);
    (Sandbox::new(), server, pull)
}

#[test]
fn a_wrong_digest_leaves_nothing() {
    let (sandbox, _server, pull) = answering(vec![Reply::ok(archive("app", "6.6.6"))]);
    sandbox.fails(&pull, "digest mismatch");
    assert_eq!(sandbox.list(""), [""; 0]);
}

#[test]
fn the_cache_is_used_but_not_trusted() {
    let (sandbox, server, pull) = answering(vec![good()]);
    sandbox.ok(&pull);
    sandbox.ok(&pull);
    assert_eq!(server.requests(ARCHIVE).len(), 1);
    let digest = sha256(&archive("app", "1.0.0"));
    sandbox.write(&format!("cache/content/{}/{digest}.chart", &digest[..2]), "damaged");
    sandbox.ok(&pull);
    assert_eq!(server.requests(ARCHIVE).len(), 2);
    assert_eq!(std::fs::read(sandbox.path("out/app-1.0.0.tgz")).unwrap(), archive("app", "1.0.0"));
}

#[test]
fn a_cut_connection_is_retried() {
    let (sandbox, _server, pull) = answering(vec![good().cut(), good()]);
    sandbox.ok(&pull);
    assert_eq!(sandbox.list("out"), ["app-1.0.0.tgz"]);
}

#[test]
fn a_connection_that_is_always_cut_leaves_the_old_file() {
    let (sandbox, server, _) = answering(vec![good().cut()]);
    sandbox.write("out/app-1.0.0.tgz", "old");
    sandbox.fails(&format!("pull {}{ARCHIVE} -d out", server.url), "the connection was cut");
    assert_eq!(server.requests(ARCHIVE).len(), 4);
    assert_eq!((sandbox.list("out").len(), &*sandbox.read("out/app-1.0.0.tgz")), (1, "old"));
}

#[test]
fn refusals_are_named_and_not_retried() {
    for (status, words) in [(401, "401 Unauthorized"), (404, "404 Not Found")] {
        let (sandbox, server, pull) = answering(vec![Reply::status(status)]);
        sandbox.fails(&format!("{pull} {LOGIN}"), &format!("failed to fetch {}{ARCHIVE} : {words}", server.url));
        assert_eq!(server.requests(ARCHIVE).len(), 1);
    }
}

#[test]
fn too_many_requests_are_retried_within_bounds() {
    let busy = |seconds| Reply::status(429).with("Retry-After", seconds);
    let (sandbox, _server, pull) = answering(vec![busy("0"), Reply::status(503), good()]);
    sandbox.ok(&pull);
    for (seconds, attempts) in [("0", 4), ("3600", 1)] {
        let (sandbox, server, pull) = answering(vec![busy(seconds)]);
        sandbox.fails(&pull, "429 Too Many Requests");
        assert_eq!(server.requests(ARCHIVE).len(), attempts);
    }
}

#[test]
fn credentials_stay_off_another_port_unless_passed() {
    for (flag, expected) in [("", None), ("--pass-credentials", Some(BASIC))] {
        let elsewhere = repository(&["1.0.0"]);
        let (sandbox, server, pull) = answering(vec![Reply::redirect(&format!("{}{ARCHIVE}", elsewhere.url))]);
        sandbox.ok(&format!("{pull} {LOGIN} {flag}"));
        assert_eq!(server.requests(ARCHIVE)[0].authorization(), Some(BASIC));

        server.serve("/index.yaml", index(&["1.0.0"], &format!("{}/", elsewhere.url)));
        Sandbox::new().ok(&format!("{pull} {LOGIN} {flag}"));
        let seen = elsewhere.requests(ARCHIVE);
        assert_eq!(seen.iter().map(|request| request.authorization()).collect::<Vec<_>>(), [expected; 2]);
    }
}

#[test]
fn credentials_follow_a_redirect_on_their_own_port() {
    let (sandbox, server, pull) = answering(vec![Reply::redirect("moved.tgz")]);
    server.guard("/moved.tgz", BASIC, Reply::status(401), good());
    sandbox.ok(&format!("{pull} {LOGIN}"));
}

#[test]
fn a_circle_of_redirects_ends() {
    let (sandbox, _server, pull) = answering(vec![Reply::redirect(ARCHIVE)]);
    sandbox.fails(&pull, "stopped after 10 redirects");
}

#[test]
fn a_silent_server_times_out() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    Sandbox::new().fails(&format!("repo add r http://{} --timeout 50ms", silent.local_addr().unwrap()), "timed out");
}

#[test]
fn a_server_cannot_choose_where_files_go() {
    let (sandbox, server) = (Sandbox::new(), Server::start());
    server.serve("/..%2F..%2Fa.tgz", good());
    sandbox.ok(&format!("pull {}/..%2F..%2Fa.tgz -d out/in", server.url));
    assert_eq!(sandbox.list("out/in"), ["a.tgz"]);

    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    let (mut header, text) = (tar::Header::new_gnu(), "name: ../escaped\n");
    header.set_size(text.len() as u64);
    tar.append_data(&mut header, "app/Chart.yaml", text.as_bytes()).unwrap();
    server.serve(ARCHIVE, Reply::ok(tar.into_inner().unwrap().finish().unwrap()));
    sandbox.fails(&format!("pull {}{ARCHIVE} --untar -d out/in", server.url), "invalid chart name");
    assert_eq!(sandbox.list("out"), ["in"]);
}
