//! Packaged charts: saving, loading, unpacking and making them.

use std::fs;
use std::io;
use std::path::Path;

use flate2::write::GzEncoder;
use whelm_helm::{Chart, LoadOptions, Metadata, RawFile};

use crate::error::{Error, Result, invalid};
use crate::{files, marshal};

/// 1 January 2000. With a fixed time, an unchanged folder always gives the same archive.
const PACKED_AT: u64 = 946_684_800;

/// A packaged chart, checked against its digest wherever its source states one.
#[derive(Debug)]
pub struct Archive {
    /// The name that `helm pull` gives the file. It never leaves the folder that it is joined to.
    pub file_name: String,
    /// The gzipped tar file.
    pub bytes: Vec<u8>,
}

impl Archive {
    /// Loads the chart for rendering.
    pub fn load(&self, options: &LoadOptions) -> Result<Chart, whelm_helm::Error> {
        Chart::from_archive(&self.file_name, &self.bytes[..], options)
    }

    /// The chart's files, named from below its top folder.
    pub fn files(&self, options: &LoadOptions) -> Result<Vec<RawFile>> {
        Ok(RawFile::unpack(self.file_name.as_ref(), &self.bytes[..], options)?)
    }

    /// Writes the archive into `folder`.
    pub fn save(&self, folder: &Path) -> Result<()> {
        files::place_file(&folder.join(&self.file_name), &self.bytes)
    }

    /// Unpacks into a new folder inside `parent`, named after the chart. It appears whole or not at all.
    pub fn unpack(&self, parent: &Path, options: &LoadOptions) -> Result<()> {
        let chart_files = self.files(options)?;
        let name = self.chart_name(&chart_files)?;
        let target = parent.join(&name);
        let taken =
            || invalid!("failed to untar: a file or directory with the name {} already exists", target.display());
        if target.symlink_metadata().is_ok() {
            return Err(taken());
        }
        files::create_parent(&target)?;
        let draft = tempfile::Builder::new().prefix(files::DRAFT_PREFIX).tempdir_in(parent);
        let draft = draft.map_err(Error::file("write to", parent))?;
        let root = draft.path().join(&name);
        for file in &chart_files {
            let path = root.join(&file.name);
            // On Windows, a name such as `c:x` would replace the folder that it is joined to.
            if !path.starts_with(&root) {
                return Err(invalid!("{}: chart contains illegally named files", self.file_name));
            }
            files::create_parent(&path)?;
            fs::write(&path, &*file.contents).map_err(Error::file("write", &target.join(&file.name)))?;
        }
        fs::rename(&root, &target).map_err(|e| if target.exists() { taken() } else { Error::file("write", &target)(e) })
    }

    /// Helm unpacks charts that it could not load, so only the name is read.
    fn chart_name(&self, chart_files: &[RawFile]) -> Result<String> {
        let text = chart_files.iter().rfind(|file| file.name == "Chart.yaml").map_or(&[][..], |file| &file.contents);
        let document = crate::yaml::parse(text, format_args!("{}/Chart.yaml", self.file_name))?;
        match document.root(text).map(|root| crate::yaml::Fields::of(root).text("name")).unwrap_or_default() {
            name if name.is_empty() => Err(invalid!("{}: chart name not specified", self.file_name)),
            name if !files::is_plain_name(&name) => Err(invalid!("{}: invalid chart name {name:?}", self.file_name)),
            name => Ok(name),
        }
    }

    /// Packs the chart in `folder` as `helm package` would.
    pub(crate) fn pack(folder: &Path, metadata: &Metadata, options: &LoadOptions) -> Result<Self> {
        let file_name = format!("{}-{}.tgz", metadata.name, metadata.version);
        if !files::is_plain_name(&metadata.name) {
            return Err(invalid!("{}: invalid chart name {:?}", folder.display(), metadata.name));
        }
        // A v1 chart keeps its dependencies in requirements.yaml, and Helm drops any others here.
        let dependencies = metadata.dependencies.clone().filter(|_| metadata.api_version != "v1");
        let chart_yaml = marshal::chart_yaml(&Metadata { dependencies, ..metadata.clone() })?;
        let others = RawFile::list(folder, options)?;
        let others =
            others.iter().filter(|file| file.name != "Chart.yaml").map(|file| (&*file.name, &file.contents[..]));
        let bytes = tar_gz(&metadata.name, [("Chart.yaml", &chart_yaml[..])].into_iter().chain(others));
        Ok(Self { file_name, bytes: bytes.map_err(Error::file("pack", folder))? })
    }
}

fn tar_gz<'a>(top: &str, files: impl Iterator<Item = (&'a str, &'a [u8])>) -> io::Result<Vec<u8>> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), flate2::Compression::default()));
    for (name, contents) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(contents.len() as u64);
        header.set_mode(0o644);
        header.set_mtime(PACKED_AT);
        tar.append_data(&mut header, format!("{top}/{name}"), contents)?;
    }
    tar.into_inner()?.finish()
}
