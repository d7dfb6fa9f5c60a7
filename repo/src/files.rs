//! Writing files so that no reader, crash or second writer ever sees half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::{Error, Result};

/// Drafts start with a dot, so Helm ignores one that a killed run leaves in `charts/`.
pub(crate) const DRAFT_PREFIX: &str = ".whelm-";

/// Replaces or creates a file in one step. An existing file keeps its mode, and a symbolic link keeps pointing at it.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    replace_files([(path, contents)])
}

/// Like [`replace_file`] for several files, of which none changes until all are written.
pub fn replace_files<'a>(files: impl IntoIterator<Item = (&'a Path, &'a [u8])>) -> Result<()> {
    write_through_links(files, Mode::Kept)
}

/// Like [`replace_file`] for a file that may hold passwords: only its owner can read it.
pub(crate) fn replace_private_file(path: &Path, contents: &[u8]) -> Result<()> {
    write_through_links([(path, contents)], Mode::Private)
}

/// Puts a file at `path` in one step, creating its folder. A symbolic link there is replaced, not followed, since a
/// chart from elsewhere may have planted it.
pub(crate) fn place_file(path: &Path, contents: &[u8]) -> Result<()> {
    place_files([(path.to_owned(), contents)])
}

/// Like [`place_file`] for several files, of which none appears until all are written.
pub(crate) fn place_files<'a>(files: impl IntoIterator<Item = (PathBuf, &'a [u8])>) -> Result<()> {
    let mut drafts = Vec::new();
    for (path, contents) in files {
        create_parent(&path)?;
        drafts.push((draft(&path, contents, Mode::Fresh).map_err(Error::file("write", &path))?, path));
    }
    persist(drafts)
}

fn persist(drafts: Vec<(TempPath, PathBuf)>) -> Result<()> {
    drafts
        .into_iter()
        .try_for_each(|(draft, path)| draft.persist(&path).map_err(|e| Error::file("write", &path)(e.error)))
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Kept,
    Fresh,
    Private,
}

fn write_through_links<'a>(files: impl IntoIterator<Item = (&'a Path, &'a [u8])>, mode: Mode) -> Result<()> {
    let mut drafts = Vec::new();
    for (path, contents) in files {
        let target = match fs::canonicalize(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => path.to_owned(),
            found => found.map_err(Error::file("write", path))?,
        };
        drafts.push((draft(&target, contents, mode).map_err(Error::file("write", path))?, target));
    }
    persist(drafts)
}

/// Writes `contents` beside `target`, to a file that is removed unless it is persisted.
fn draft(target: &Path, contents: &[u8], mode: Mode) -> io::Result<TempPath> {
    let target = std::path::absolute(target)?;
    let kept = fs::metadata(&target).ok().filter(|_| mode == Mode::Kept).map(|existing| existing.permissions());
    let mut builder = tempfile::Builder::new();
    // Temporary files are private, but a new file should get what the umask allows.
    #[cfg(unix)]
    if kept.is_none() && mode != Mode::Private {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut draft = builder.prefix(DRAFT_PREFIX).tempfile_in(target.parent().unwrap_or(&target))?;
    draft.write_all(contents)?;
    if let Some(permissions) = kept {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file().sync_all()?;
    Ok(draft.into_temp_path())
}

pub(crate) fn create_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), |folder| fs::create_dir_all(folder).map_err(Error::file("create", folder)))
}

/// Reads a file that need not exist.
pub(crate) fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some).map_err(Error::file("read", path)),
    }
}

/// Waits for the sole right to change a configuration file, which lasts until the result is dropped.
/// The lock is the one that `helm repo add` takes: `repositories.lock` for `repositories.yaml`.
pub(crate) fn lock_beside(path: &Path) -> Result<File> {
    create_parent(path)?;
    let lock_path = path.with_extension("lock");
    let lock = File::options().create(true).append(true).read(true).open(&lock_path);
    lock.and_then(|file| file.lock().map(|()| file)).map_err(Error::file("lock", &lock_path))
}

/// Whether `name`, which a server or a chart chose, stays inside the folder that it is joined to.
pub(crate) fn is_plain_name(name: &str) -> bool {
    !name.contains(['/', '\\', '\0']) && Path::new(name).file_name().is_some_and(|last| last == name)
}
