//! Reading templates and data files.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result, Source, fail};
use crate::filters::vault;
use crate::python::{codecs, path, text};

/// The text of a template, or of a file that is looked up. As in Ansible, bytes that are not UTF-8 pass through.
pub fn read_source(path: &Path) -> Result<Arc<Source>> {
    to_source(path.display(), &std::fs::read(path).map_err(|error| Error::io(path, &error))?)
}

/// The text of an inventory or of a file of variables, which must be UTF-8.
pub fn read_data(path: &Path) -> Result<Arc<Source>> {
    let source = read_source(path)?;
    match codecs::find_stray_byte(&source.text) {
        Some(offset) => Err(Error::new(format!("{} is not UTF-8", source.name)).or_at_offset(&source, offset)),
        None => Ok(source),
    }
}

/// A template may hold any bytes, but one saved as UTF-16 would come out with its tags unrendered.
pub fn check_template(source: &Arc<Source>) -> Result<()> {
    let is_utf16 = matches!(codecs::to_bytes(text::substring(&source.text, 0, 2))[..], [0xff, 0xfe] | [0xfe, 0xff]);
    if is_utf16 { fail!("{} is UTF-16; save it as UTF-8", source.name) } else { Ok(()) }
}

pub fn to_source(name: impl std::fmt::Display, bytes: &[u8]) -> Result<Arc<Source>> {
    let text = codecs::from_bytes(bytes);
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
