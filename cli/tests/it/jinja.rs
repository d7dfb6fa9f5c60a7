//! `whelm jinja`: standard input, `-o` and `ansible.cfg`. What it renders is checked by the recorded cases.

use std::fs;

use crate::folder::{Folder, Outcome, finish, input, whelm};

fn jinja(folder: &Folder, template: &str, flags: &[&str]) -> Outcome {
    finish(whelm(&folder.0, "jinja -").args(flags).stdin(input(template)))
}

#[test]
fn standard_input_includes_from_the_current_folder() {
    let folder = Folder::with(&[("part.j2", "{{ name }}")]);
    assert_eq!(jinja(&folder, "<{% include 'part.j2' %}>\n", &["-e", "name=web"]).1, "<web>\n");
}

#[test]
fn the_output_file_changes_only_on_success() {
    let folder = Folder::with(&[("out.yml", "old")]);

    let (status, _, errors) = jinja(&folder, "start {{ missing }}", &["-o", "out.yml"]);
    assert_eq!(status, 1);
    assert!(errors.starts_with("Error: `missing` is undefined"));
    assert_eq!(folder.read("out.yml"), "old");

    let (status, printed, _) = jinja(&folder, "{{ template_destpath }}", &["-o", "out.yml"]);
    assert_eq!((status, &*printed), (0, ""));
    assert_eq!(folder.read("out.yml"), "out.yml");
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 1);
}

#[test]
fn settings_that_would_change_the_text_are_refused() {
    let folder = Folder::with(&[("ansible.cfg", "[defaults]\njinja2_native = False\nhash_behaviour = merge\n")]);
    assert!(jinja(&folder, "", &[]).2.contains("`hash_behaviour = merge`"));
}
