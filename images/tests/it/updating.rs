use whelm_images::{Error, find, set};

use crate::with_digests;

fn updated(source: &str, reference: &str, path: Option<&str>) -> Result<String, Error> {
    let update = set(with_digests(source).as_bytes(), &with_digests(reference).parse()?, path)?;
    Ok(String::from_utf8(update.text).unwrap())
}

#[track_caller]
fn check(source: &str, reference: &str, expected: &str) {
    assert_eq!(updated(source, reference, None).unwrap(), with_digests(expected));
}

#[test]
fn only_the_tag_changes() {
    check("image :  docker.io/library/a:1\t# a:1\r\n", "a:2", "image :  docker.io/library/a:2\t# a:1\r\n");
    check(r#"image: "a\x2fb:1""#, "a/b:2", r#"image: "a\x2fb:2""#);
    check(r#"image: "a:\x31""#, "a:2", r#"image: "a:2""#);
    check("image: >- # c\n  a:1\n\nb: 1", "a:2", "image: >- # c\n  a:2\n\nb: 1");
    check("image: {repository: 'a:1', tag: other}", "a:2", "image: {repository: 'a:2', tag: other}");
    check("image: 'h:5000/a'", "h:5000/a:2", "image: 'h:5000/a:2'");
}

#[test]
fn tags_stay_strings() {
    for (before, tag, after) in [
        ("v1", "1.10", "\"1.10\""),
        ("v1", "123e456", "\"123e456\""),
        ("v1", "2027-01-02", "\"2027-01-02\""),
        ("v1", "off", "\"off\""),
        ("1.10", "1.10.1", "1.10.1"),
        ("1.10", "1.10", "\"1.10\""),
        ("'v1'", "1.10", "'1.10'"),
        ("!!str 1", "2", "!!str 2"),
        ("~", "v2", "v2"),
    ] {
        check(&format!("image: a\ntag: {before}"), &format!("a:{tag}"), &format!("image: a\ntag: {after}"));
    }
    check("image: a\ntag: # none\n", "a:v2", "image: a\ntag: v2 # none\n");
}

#[test]
fn a_missing_tag_is_added() {
    check("image:\r\n  repository: a # c\r\n  x: 1", "a:v2", "image:\r\n  repository: a # c\r\n  tag: v2\r\n  x: 1");
    check("- image:\n    repo: >-\n      a", "a:2", "- image:\n    repo: >-\n      a\n    tag: \"2\"");
    check("image: {repository: a, x: 1}", "a:v2", "image: {repository: a, tag: v2, x: 1}");
    check(r#"{"image": {"repository": "a"}}"#, "a:v2", r#"{"image": {"repository": "a", "tag": "v2"}}"#);
    check(r#"{"image": "a", "tag": null}"#, "a:v2", r#"{"image": "a", "tag": "v2"}"#);
}

#[test]
fn digests() {
    check("image: a:1@sha256:OLD", "a:2", "image: a:2");
    check("image: a:1@sha256:OLD", "a:1", "image: a:1@sha256:OLD");
    check("image: a@sha256:OLD", "a:1@sha256:NEW", "image: a:1@sha256:NEW");
    let map = |tag: &str, rest: &str| format!("image: {{repository: a, tag: {tag}{rest}}}");
    check(&map("v1", ", digest: sha256:OLD"), "a:v2", &map("v2", ", digest: \"\""));
    check(&map("v1", ", sha: ''"), "a:v2@sha256:NEW", &map("v2", ", sha: 'NEW'"));
    check(&map("v1", ""), "a:v2@sha256:NEW", &map("v2@sha256:NEW", ""));
    check(&map("v1@sha256:OLD", ", digest: ''"), "a:v2@sha256:NEW", &map("v2@sha256:NEW", ", digest: ''"));
}

#[test]
fn anchors_are_edited_unless_another_image_shares_them() {
    check("v: &v v1\na: &a {image: a, tag: *v}\nb: *a", "a:v2", "v: &v v2\na: &a {image: a, tag: *v}\nb: *a");
    for (source, path) in [
        ("a: {image: a, tag: &v v1}\nb: {image: b, tag: *v}", None),
        ("aImage: &a {repository: a}\nbImage: {<<: *a, repository: b}", None),
        ("a: &a {image: a}\nb: *a", Some("a.image")),
    ] {
        assert!(matches!(updated(source, "a:v2", path), Err(Error::Shared(other)) if other.path.starts_with('b')));
    }
}

#[test]
fn a_path_picks_one_use() {
    let source = "a: {image: x:1}\nb: {image: x:1}";
    assert_eq!(updated(source, "x:2", Some("b.image")).unwrap(), "a: {image: x:1}\nb: {image: x:2}");
    assert_eq!(set(source.as_bytes(), &"z:2".parse().unwrap(), Some("b.image")).unwrap().matches, 0);
}

#[test]
fn refusals() {
    assert!(matches!(updated("image: a", "a", None), Err(Error::NoTag(_))));
    assert!(matches!(updated("image: a", "a:x\"y", None), Err(Error::Reference { .. })));
    assert!(matches!(updated("image: a\ntag: !!int 1", "a:v2", None), Err(Error::Uneditable(_))));
}

#[test]
fn utf16_stays_utf16() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let update = set(&utf16("\u{FEFF}# é\nimage: a:1"), &"a:2".parse().unwrap(), None).unwrap();
    assert_eq!(update.text, utf16("\u{FEFF}# é\nimage: a:2"));
}

#[test]
fn damaged_files_are_updated_or_refused() {
    let whole =
        "a: &a\n  image:\n    repository: \"x\" # c\nb: {<<: *a, image: x, tag: &t '1', sha: }\ncImage: |-\n  x:1\n";
    let damage =
        ["", " ", "\n", "\r\n", "é", "\"", "'", "*t", "&t ", "!!str ", "|", ":", "@", "\\", "{", "}", "? ", "#"];
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..5000 {
        let mut source = Vec::from(whole);
        for _ in 0..2 {
            let start = rng.usize(..source.len() - 2);
            source.splice(start..start + rng.usize(..3), rng.choice(damage).unwrap().bytes());
        }
        let Ok(update) = set(&source, &"x:2".parse().unwrap(), None) else { continue };
        let current = find(&update.text).unwrap().iter().filter(|image| image.reference.to_string() == "x:2").count();
        assert_eq!(current, update.matches, "{}", source.escape_ascii());
        accepted += usize::from(current > 0);
    }
    assert!(accepted > 500);
}
