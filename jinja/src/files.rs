//! Reading templates and data files.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result, Source};
use crate::filters::vault;
use crate::python::path;

/// The text of a file, which must be UTF-8 and not encrypted.
pub fn read_source(path: &Path) -> Result<Arc<Source>> {
    to_source(path.display(), std::fs::read(path).map_err(|error| Error::io(path, &error))?)
}

pub fn to_source(name: impl std::fmt::Display, bytes: Vec<u8>) -> Result<Arc<Source>> {
    let text = String::from_utf8(bytes).map_err(|error| {
        let readable = Source::new(&name, String::from_utf8_lossy(error.as_bytes()));
        Error::limit(format!("{name} is not UTF-8")).or_at_offset(&readable, error.utf8_error().valid_up_to())
    })?;
    if text.starts_with(vault::HEADER) {
        let error = Error::unsupported(format!("vault passwords, and {name} is encrypted"));
        return Err(error.with_help("pass its contents instead: -e @<(ansible-vault view FILE)"));
    }
    Ok(Source::new(name, text))
}

/// The paths in a folder, sorted, without hidden files and editors' backups.
pub fn visible_entries(folder: &str) -> Result<Vec<String>> {
    let list =
        || std::fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect();
    let mut names: Vec<String> = std::io::Result::map_err(list(), |error| Error::io(Path::new(folder), &error))?;
    names.retain(|name| !name.starts_with('.') && !name.ends_with('~'));
    names.sort();
    Ok(names.iter().map(|name| path::join(folder, name)).collect())
}
