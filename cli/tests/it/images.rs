//! `whelm images`. The rules for finding and editing are tested in the `images` crate.

use std::fs;

use serde_json::{Value, json};

use crate::folder::Folder;

const OLD: &str = "# ours\nimage: acme/web:1\n";
const NEW: &str = "# ours\nimage: acme/web:2\n";

impl Folder {
    fn images(&self, arguments: &str) -> (i32, String, String) {
        self.run(&format!("images {arguments}"))
    }
}

#[test]
fn lists_files_and_what_a_chart_renders() {
    let pod = "kind: Pod\nspec: {containers: [{image: 'acme/web:{{ .Values.tag }}'}]}\n";
    let hook = "kind: Job\nmetadata: {annotations: {helm.sh/hook: test}}\nspec: {image: busybox}\n";
    let folder = Folder::with(&[
        ("a.yaml", "image: redis\ntag: 7.10\n"),
        ("chart/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
        ("chart/templates/all.yaml", &format!("{hook}---\n{pod}")),
    ]);
    let (code, stdout, stderr) = folder.images("list a.yaml chart --set tag=v2 -o json");
    let template = "shop/templates/all.yaml";
    let rows = json!([
        {"file": "a.yaml", "doc": 0, "path": "image", "image": "redis:7.10"},
        {"file": template, "doc": 0, "path": "spec.image", "image": "busybox"},
        {"file": template, "doc": 1, "path": "spec.containers[0].image", "image": "acme/web:v2"},
    ]);
    assert_eq!((code, serde_json::from_str::<Value>(&stdout).unwrap()), (0, rows));
    assert!(stderr.contains("a.yaml:2: the tag 7.10") && stderr.contains("as 7.1;"), "{stderr}");
    assert_eq!(folder.images("list a.yaml --set tag=v2").0, 1);
}

#[test]
fn only_write_changes_the_file() {
    let folder = Folder::with(&[("a.yaml", OLD), ("b.yaml", "image: other")]);
    assert_eq!(folder.images("set acme/web:2 a.yaml"), (0, NEW.into(), String::new()));
    let diff = "--- a.yaml\n+++ a.yaml\n@@ -1,2 +1,2 @@\n # ours\n-image: acme/web:1\n+image: acme/web:2\n";
    assert_eq!(folder.images("set acme/web:2 a.yaml b.yaml --diff"), (0, diff.into(), String::new()));
    assert_eq!(folder.images("set acme/web:2 a.yaml b.yaml --check"), (1, "a.yaml\n".into(), String::new()));
    assert_eq!(folder.read("a.yaml"), OLD);

    assert_eq!(folder.images("set acme/web:2 a.yaml b.yaml --write").0, 0);
    assert_eq!(folder.read("a.yaml"), NEW);
    assert_eq!(folder.images("set acme/web:2 a.yaml --check"), (0, String::new(), String::new()));
}

#[test]
fn a_diff_shows_added_tags() {
    let folder = Folder::with(&[("a.yaml", "aImage:\n  repo: x\nbImage:\n  repo: x")]);
    let hunk = " aImage:\n   repo: x\n+  tag: v2\n bImage:\n-  repo: x\nEND+  repo: x\n+  tag: v2\nEND";
    let hunk = hunk.replace("END", "\\ No newline at end of file\n");
    assert_eq!(folder.images("set x:v2 a.yaml --diff").1, format!("--- a.yaml\n+++ a.yaml\n@@ -1,4 +1,6 @@\n{hunk}"));
}

#[test]
fn a_failure_writes_nothing() {
    let folder = Folder::with(&[("a.yaml", OLD), ("bad.yaml", "a: 1\nb: c: d\n")]);
    for (arguments, cause) in [
        ("acme/web:2 a.yaml bad.yaml", "bad.yaml:2: invalid YAML: mapping values are not allowed"),
        ("acme/web:2 a.yaml missing.yaml", "missing.yaml"),
        ("acme/web:2 a.yaml -", "only regular files"),
        ("acme/web:2 a.yaml --path other", "no image acme/web at other in a.yaml"),
        ("acme/api:2 a.yaml", "no image acme/api in a.yaml"),
        ("acme/web a.yaml", "has no tag"),
    ] {
        let (code, _, stderr) = folder.images(&format!("set {arguments} --write"));
        assert!(code == 1 && stderr.contains(cause), "{stderr}");
        assert_eq!(folder.read("a.yaml"), OLD);
    }
}

#[test]
#[cfg(unix)]
fn writing_follows_links_and_keeps_the_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with(&[("real/a.yaml", OLD)]);
    let (real, link) = (folder.0.path().join("real/a.yaml"), folder.0.path().join("link.yaml"));
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).and_then(|()| symlink(&real, &link)).unwrap();
    assert_eq!(folder.images("set acme/web:2 link.yaml --write").0, 0);
    assert!(link.is_symlink());
    assert_eq!(
        (folder.read("real/a.yaml"), real.metadata().unwrap().permissions().mode() & 0o777),
        (NEW.into(), 0o640)
    );
}
