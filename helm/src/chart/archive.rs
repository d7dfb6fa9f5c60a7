//! Unpacks a chart archive into memory.

use std::io::{self, BufRead, Read};
use std::path::Path;

use super::file::{ChartFile, check_size};
use crate::{Error, Result};

/// How much archives may unpack to. An archive shares its allowance with those inside it.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    limit: u64,
    used: u64,
}

impl Allowance {
    pub(super) fn new(limit: u64) -> Self {
        Self { limit, used: 0 }
    }

    fn is_spent(&self) -> bool {
        self.used >= self.limit
    }
}

/// The files in the archive's order, named from below its top folder. No name can lead out of that folder.
/// Each is shown to `found` at once.
pub(super) fn unpack(
    path: &Path,
    mut archive: impl BufRead,
    allowance: &mut Allowance,
    found: &dyn Fn(&ChartFile),
) -> Result<Vec<ChartFile>> {
    if !archive.fill_buf().is_ok_and(|start| start.starts_with(b"\x1f\x8b")) {
        return Err(Error::file(path.display(), "expected a chart's folder or a gzipped archive"));
    }
    // Headers and long names take memory too. They get as much room again as the files.
    let room = allowance.limit.saturating_sub(allowance.used).saturating_mul(2);
    let mut tar = tar::Archive::new(flate2::bufread::MultiGzDecoder::new(archive).take(room));
    let files = read_files(path, &mut tar, allowance, found);
    if allowance.is_spent() || tar.into_inner().limit() == 0 {
        return Err(Error::ArchiveSize { path: path.display().to_string(), limit: allowance.limit });
    }
    match files {
        Ok(files) if files.is_empty() => Err(Error::file(path.display(), "no files in chart archive")),
        files => files.map_err(|cause| Error::file(path.display(), cause)),
    }
}

/// Stops early if the allowance is spent.
fn read_files(
    path: &Path,
    tar: &mut tar::Archive<impl Read>,
    allowance: &mut Allowance,
    found: &dyn Fn(&ChartFile),
) -> io::Result<Vec<ChartFile>> {
    let mut files = Vec::new();
    for entry in tar.entries()? {
        let mut entry = entry?;
        let (entry_type, stored_name) = (entry.header().entry_type(), entry.path_bytes());
        let stored_name = String::from_utf8_lossy(&stored_name).into_owned();
        let is_old_style_folder = entry.header().as_old().linkflag == [0] && stored_name.ends_with('/');
        if entry_type.is_dir() || is_old_style_folder || entry_type.is_pax_global_extensions() {
            continue;
        }
        let at_fault = |cause: &dyn std::fmt::Display| io::Error::other(format!("{stored_name:.200}: {cause}"));
        let name = name_in_chart(&stored_name).map_err(|cause| at_fault(&cause))?;
        check_size(entry.size()).map_err(|cause| at_fault(&cause))?;
        // Names count so that archives of empty files within archives cannot multiply for free.
        allowance.used += entry.size() + stored_name.len() as u64;
        if allowance.is_spent() {
            break;
        }
        let mut contents = vec![0; entry.size() as usize];
        entry.read_exact(&mut contents)?;
        found(files.push_mut(ChartFile::in_memory(path, name, contents)));
    }
    Ok(files)
}

fn name_in_chart(stored: &str) -> Result<String, &'static str> {
    let separator = if stored.contains('\\') { '\\' } else { '/' };
    let (top, below) = stored.split_once(separator).unwrap_or((stored, ""));
    let name = crate::clean_path(&below.replace(separator, "/"));
    match name.as_bytes() {
        [b'/', ..] => Err("chart illegally contains absolute paths"),
        b"." => Err("chart illegally contains content outside the base directory"),
        [b'.', b'.', ..] => Err("chart illegally references parent directory"),
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => Err("chart contains illegally named files"),
        _ if top == "Chart.yaml" => Err("chart yaml not in base directory"),
        _ => Ok(name),
    }
}

#[cfg(test)]
mod tests {
    use super::name_in_chart;

    #[test]
    fn no_name_leaves_the_chart() {
        assert_eq!(name_in_chart(r"app\templates\a.yaml").unwrap(), "templates/a.yaml");
        assert_eq!(name_in_chart("app/x/../values.yaml").unwrap(), "values.yaml");
        for stored in ["app/../x", "app/a/../../x", "app//etc/passwd", r"app\..\x", r"app\c:\x", "Chart.yaml", "app/."]
        {
            assert!(name_in_chart(stored).is_err(), "{stored}");
        }
    }
}
