//! Updates every image of every `values.yaml` under the folder that `CHARTS` names.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;
use whelm_images::{Error, Image, Reference, find, set};
use whelm_yaml::{Document, to_json};

const TAG: &str = "9.870";

fn values_files(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            values_files(&path, found);
        } else if path.ends_with("values.yaml") {
            found.push(path);
        }
    }
}

fn data(source: &[u8]) -> Value {
    Document::all(source).unwrap().roots(source).map(|root| to_json(root).unwrap()).collect()
}

/// The new value of each leaf that differs.
fn differences<'a>(before: &Value, after: &'a Value) -> Vec<&'a Value> {
    match (before, after) {
        _ if before == after => Vec::new(),
        (Value::Object(old), Value::Object(new)) if old.keys().all(|key| new.contains_key(key)) => {
            new.iter().flat_map(|(key, value)| differences(&before[key], value)).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).flat_map(|(old, new)| differences(old, new)).collect()
        }
        _ => vec![after],
    }
}

#[test]
#[ignore = "needs a folder of charts"]
fn each_update_changes_that_image_alone() {
    let mut files = Vec::new();
    values_files(Path::new(&env::var_os("CHARTS").unwrap()), &mut files);
    let (mut updated, mut shared) = (0, 0);
    for file in &files {
        let source = fs::read(file).unwrap();
        let (images, values) = (find(&source).unwrap(), data(&source));
        for image in &images {
            let place = format!("{} in {}", image.path, file.display());
            let wanted = Reference { tag: Some(TAG.into()), digest: None, ..image.reference.clone() };
            let alone = set(&source, &wanted, Some(&image.path));
            // An image that is used through an alias too can only change in both places.
            let is_shared = matches!(alone, Err(Error::Shared(_)));
            let text = if is_shared { set(&source, &wanted, None) } else { alone }.expect(&place).text;
            let is_chosen = |old: &Image| old == image || is_shared && old.reference == image.reference;
            let expected = images.iter().map(|old| if is_chosen(old) { &wanted } else { &old.reference });
            assert!(find(&text).unwrap().iter().map(|new| &new.reference).eq(expected), "{place}");
            shared += usize::from(is_shared);

            // A tag, and at most a digest that was cleared.
            let after = data(&text);
            let changed: Vec<_> = differences(&values, &after).into_iter().filter(|&value| value != "").collect();
            assert_eq!(changed.len(), images.iter().filter(|old| is_chosen(old)).count(), "{place}");
            assert!(changed.iter().all(|value| value.as_str().is_some_and(|text| text.ends_with(TAG))), "{place}");
            let (old, new) = (String::from_utf8_lossy(&source), String::from_utf8_lossy(&text));
            let head = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
            let tail = old.lines().rev().zip(new.lines().rev()).take_while(|(old, new)| old == new).count();
            assert!(image.reference.digest.is_some() || new.lines().count() == head + 1 + tail, "{place}");
            updated += 1;
        }
    }
    println!("{} files: {updated} images updated, {shared} of them with an alias", files.len());
    assert!(updated > 0);
}
