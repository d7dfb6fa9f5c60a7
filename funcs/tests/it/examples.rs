//! Runs the examples in the doc comments: lines of the form ``/// `TEMPLATE` gives `OUTPUT`.``

use std::fs;
use std::path::Path;

use whelm_engine::Library;
use whelm_funcs::HELM_4;

use crate::render;

fn examples(path: &Path) -> Vec<(String, String)> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| examples(&entry.unwrap().path())).collect();
    }
    let source = fs::read_to_string(path).unwrap().replace("\n/// gives `", " gives `");
    let lines =
        source.lines().filter_map(|line| line.trim_start().strip_prefix("/// `")).filter(|line| line.starts_with("{{"));
    let split = |line: &str| {
        let (template, output) = line.strip_suffix("`.")?.split_once("` gives `")?;
        Some((template.into(), output.into()))
    };
    lines.map(|line| split(line).unwrap_or_else(|| panic!("malformed example: {line}"))).collect()
}

fn all_examples() -> Vec<(String, String)> {
    examples(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
}

#[test]
fn examples_give_what_they_say() {
    let wrong: Vec<_> = all_examples()
        .into_iter()
        .map(|(template, want)| (render(&template).map_err(|error| error.to_string()), template, want))
        .filter(|(got, _, want)| got.as_ref() != Ok(want))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// A `must` twin shares the example of its function.
#[test]
fn every_function_has_an_example() {
    let examples = all_examples();
    let words: Vec<_> = examples.iter().flat_map(|(template, _)| template.split([' ', '(', ')'])).collect();
    let builtins = Library::new(&[]);
    let is_shown = |name: &str| words.iter().any(|word| word.eq_ignore_ascii_case(name));
    let mut names = HELM_4.names().filter(|name| builtins.get(name.as_bytes()).is_none());
    assert_eq!(names.find(|name| !is_shown(name) && !is_shown(name.trim_start_matches("must"))), None);
}
