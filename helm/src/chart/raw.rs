//! A chart's files as they are, for unpacking and packing.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;

use super::load::Loader;
use super::{ChartFile, LoadOptions};
use crate::{Error, Result};

/// One file of a chart or of its subcharts.
pub struct RawFile {
    /// The path below the chart's top folder, with slashes. It never leads out of that folder.
    pub name: String,
    /// The bytes, without a byte order mark.
    pub contents: Arc<Vec<u8>>,
}

impl RawFile {
    /// The files of an archive, or those of a folder that its `.helmignore` leaves.
    pub fn list(path: &Path, options: &LoadOptions) -> Result<Vec<Self>> {
        if path.is_dir() {
            return Self::read(Loader::new(options).list(path)?);
        }
        let archive = File::open(path).map_err(|cause| Error::file(path.display(), cause))?;
        Self::unpack(path, BufReader::new(archive), options)
    }

    /// The files of a gzipped tar archive. `path` is only for messages.
    pub fn unpack(path: &Path, archive: impl BufRead, options: &LoadOptions) -> Result<Vec<Self>> {
        Self::read(Loader::new(options).unpack(path, archive)?)
    }

    fn read(files: Vec<ChartFile>) -> Result<Vec<Self>> {
        files.into_iter().map(|file| Ok(Self { contents: file.contents()?.clone(), name: file.name })).collect()
    }
}
