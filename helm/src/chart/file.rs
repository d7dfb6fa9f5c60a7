//! One file of a chart, which is read on first use.

use std::fs;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use whelm_engine::Template;

use crate::{Error, Result};

/// Helm refuses a chart with a larger file, even one that nothing uses.
const LARGEST_FILE: u64 = 5 << 20;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// A file under its name, which changes as it is handed down to a subchart.
pub(crate) struct ChartFile {
    /// The path within its chart, with slashes.
    pub name: String,
    pub stored: Arc<StoredFile>,
}

pub(crate) struct StoredFile {
    /// Where it is on disk, or what to call it in messages.
    pub path: PathBuf,
    contents: OnceLock<Result<Arc<Vec<u8>>>>,
    /// Only for a template.
    pub(super) parsed: OnceLock<Arc<Template>>,
}

impl ChartFile {
    pub(crate) fn on_disk(name: String, path: PathBuf) -> Self {
        Self { name, stored: Arc::new(StoredFile { path, contents: OnceLock::new(), parsed: OnceLock::new() }) }
    }

    pub(crate) fn in_memory(chart: &Path, name: String, contents: Vec<u8>) -> Self {
        let (path, contents) = (chart.join(&name), OnceLock::from(Ok(without_mark(contents))));
        Self { name, stored: Arc::new(StoredFile { path, contents, parsed: OnceLock::new() }) }
    }
}

impl Deref for ChartFile {
    type Target = StoredFile;

    fn deref(&self) -> &StoredFile {
        &self.stored
    }
}

impl StoredFile {
    pub(crate) fn contents(&self) -> Result<&Arc<Vec<u8>>> {
        let contents = self.contents.get_or_init(|| self.read().map(without_mark).map_err(|cause| self.error(cause)));
        contents.as_ref().map_err(Error::clone)
    }

    /// Why the file could not be read, if that was tried.
    pub(crate) fn failure(&self) -> Option<&Error> {
        self.contents.get()?.as_ref().err()
    }

    /// Refuses an oversized file without reading it.
    pub(super) fn check_size(&self) -> Result<()> {
        if self.contents.get().is_some() {
            return Ok(());
        }
        fs::metadata(&self.path).and_then(|found| check_size(found.len())).map_err(|cause| self.error(cause))
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::file(self.path.display(), cause)
    }

    fn read(&self) -> io::Result<Vec<u8>> {
        let file = fs::File::open(&self.path)?;
        let size = file.metadata()?.len();
        check_size(size)?;
        // With the size known, no further read is needed to find the end.
        let mut contents = vec![0; size as usize];
        (&file).read_exact(&mut contents)?;
        Ok(contents)
    }
}

pub(super) fn check_size(size: u64) -> io::Result<()> {
    if size > LARGEST_FILE {
        return Err(io::Error::other(format!("larger than the {} MiB that Helm allows a file", LARGEST_FILE >> 20)));
    }
    Ok(())
}

/// Every file of a chart loses one byte order mark.
pub(crate) fn without_mark(mut contents: Vec<u8>) -> Arc<Vec<u8>> {
    if contents.starts_with(BYTE_ORDER_MARK) {
        contents.drain(..BYTE_ORDER_MARK.len());
    }
    Arc::new(contents)
}
