//! `whelm jinja`: standard input, `-o` and `ansible.cfg`. What it renders is checked by the recorded cases.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

fn jinja(folder: &Path, template: &str, flags: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whelm"));
    command.args(["jinja", "-"]).args(flags).current_dir(folder).env_clear();
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(template.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn standard_input_includes_from_the_current_folder() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("part.j2"), "{{ name }}").unwrap();
    let run = jinja(folder.path(), "<{% include 'part.j2' %}>\n", &["-e", "name=web"]);
    assert_eq!(String::from_utf8_lossy(&run.stdout), "<web>\n");
}

#[test]
fn the_output_file_changes_only_on_success() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("out.yml");
    fs::write(&file, "old").unwrap();

    let failed = jinja(folder.path(), "start {{ missing }}", &["-o", "out.yml"]);
    assert_eq!(failed.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&failed.stderr).starts_with("Error: `missing` is undefined"));
    assert_eq!(fs::read_to_string(&file).unwrap(), "old");

    let succeeded = jinja(folder.path(), "{{ template_destpath }}", &["-o", "out.yml"]);
    assert!(succeeded.status.success() && succeeded.stdout.is_empty());
    assert_eq!(fs::read_to_string(&file).unwrap(), "out.yml");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn settings_that_would_change_the_text_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("ansible.cfg"), "[defaults]\njinja2_native = False\nhash_behaviour = merge\n")
        .unwrap();
    let run = jinja(folder.path(), "", &[]);
    assert!(String::from_utf8_lossy(&run.stderr).contains("`hash_behaviour = merge`"));
}
