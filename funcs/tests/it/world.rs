use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use whelm_engine::{Limits, Map, Result};
use whelm_funcs::{Cluster, Settings, World};

use crate::{render, render_in, render_with};

const SECRETS: &str = r#"{{ randAlphaNum 20 }}|{{ randInt 0 1e15 }}|{{ randBytes 16 }}|{{ uuidv4 }}|
{{- shuffle "abcdefghijklmnopqrstuvwxyz" }}|{{ bcrypt "a" }}|{{ encryptAES "k" "a" }}|{{ genPrivateKey "ecdsa" }}|
{{- $ca := genCA "a" 1 }}{{ $ca.Key }}|{{ $ca.Cert }}"#;

fn seeded(seed: &str) -> Settings {
    Settings {
        seed: Some(seed.into()),
        now: Some(UNIX_EPOCH + Duration::from_secs(1_700_000_000)),
        ..Settings::default()
    }
}

fn render_file(seed: &str, release: &str, file: &str, template: &str) -> String {
    let cx = World::context(seeded(seed), Limits::DEFAULT);
    render_in(&cx, "{{ randAlpha 3 }}").unwrap();
    cx.host::<World>().unwrap().start_template(release, file);
    render_in(&cx, template).unwrap()
}

fn all_differ(a: &str, b: &str) -> bool {
    a.split('|').zip(b.split('|')).all(|(a, b)| a != b)
}

#[test]
fn secrets_differ_without_a_seed() {
    assert!(all_differ(&render(SECRETS).unwrap(), &render(SECRETS).unwrap()));
}

#[test]
fn secrets_follow_from_the_seed_the_release_and_the_file() {
    let first = render_file("s", "ab", "c", SECRETS);
    assert_eq!(first, render_file("s", "ab", "c", SECRETS));
    for (seed, release, file) in [("t", "ab", "c"), ("s", "ax", "c"), ("s", "ab", "x"), ("s", "a", "bc")] {
        assert!(all_differ(&first, &render_file(seed, release, file, SECRETS)), "{seed} {release} {file}");
    }
}

#[test]
fn reading_a_key_changes_no_other_secret() {
    let unread = render_file("s", "r", "f", r#"{{ $ca := genCA "a" 1 }}{{ uuidv4 }}"#);
    assert_eq!(unread, render_file("s", "r", "f", r#"{{ $key := (genCA "a" 1).Key }}{{ uuidv4 }}"#));
}

#[test]
fn random_text_uses_its_whole_alphabet() {
    let count = |function| render(&format!(r#"{{{{ {function} 9000 | splitList "" | uniq | len }}}}"#)).unwrap();
    assert_eq!(["randNumeric", "randAlpha", "randAlphaNum", "randAscii"].map(count), ["10", "52", "62", "95"]);
}

#[test]
fn the_clock_can_stand_still() {
    let out = render_with(seeded("s"), "{{ now.UTC }} {{ ago 1699999910 }} {{ dateInZone `2006` nil `UTC` }}");
    assert_eq!(out.unwrap(), "2023-11-14 22:13:20 +0000 UTC 1m30s 2023");
}

#[test]
fn lookup_asks_the_cluster() {
    struct OneSecret;
    impl Cluster for OneSecret {
        fn lookup(&self, api_version: &str, kind: &str, namespace: &str, name: &str) -> Result<Option<Map>> {
            Ok(((api_version, kind, namespace, name) == ("v1", "Secret", "ns", "db"))
                .then(|| Map::from_iter([("a", "b")])))
        }
    }
    let settings = Settings { cluster: Some(Arc::new(OneSecret)), ..Settings::default() };
    let out = render_with(settings, "{{ lookup `v1` `Secret` `ns` `db` }} {{ lookup `v1` `Secret` `ns` `x` }}");
    assert_eq!(out.unwrap(), "map[a:b] map[]");
}

#[test]
fn dns_is_asked_only_when_enabled() {
    let template = "{{ getHostByName `127.0.0.1` }}";
    assert_eq!(render(template).unwrap(), "");
    assert_eq!(render_with(Settings { enable_dns: true, ..Settings::default() }, template).unwrap(), "127.0.0.1");
}
