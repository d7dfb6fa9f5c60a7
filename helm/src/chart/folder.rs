//! Lists the files of a chart's folder.

use std::path::Path;
use std::{fs, io};

use super::file::{ChartFile, without_mark};
use super::ignore::Ignore;
use crate::{Error, Result};

/// Links to folders can multiply a few files without end.
const MOST_ENTRIES: usize = 500_000;

/// The files in Helm's order: by name, each folder's where the folder stands. Links are followed.
/// Each is shown to `found` at once.
pub(super) fn list(root: &Path, found: &dyn Fn(&ChartFile)) -> Result<Vec<ChartFile>> {
    let rules_path = root.join(".helmignore");
    let rules = match fs::read(&rules_path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        read => read.map_err(|cause| Error::file(rules_path.display(), cause))?,
    };
    let rules = without_mark(rules);
    let rules = String::from_utf8_lossy(&rules);
    let ignore = Ignore::parse(&rules_path.to_string_lossy(), &rules)?;
    let mut walk = Walk { ignore, found, files: Vec::new(), seen: 0 };
    walk.folder(root, "")?;
    Ok(walk.files)
}

struct Walk<'a> {
    ignore: Ignore<'a>,
    found: &'a dyn Fn(&ChartFile),
    files: Vec<ChartFile>,
    seen: usize,
}

impl Walk<'_> {
    /// The system's limits on a path's length and links bound the recursion.
    fn folder(&mut self, folder: &Path, prefix: &str) -> Result<()> {
        let listing = fs::read_dir(folder).and_then(|entries| {
            let typed = entries.map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?))));
            typed.collect::<io::Result<Vec<_>>>()
        });
        let mut entries = listing.map_err(|cause| Error::file(folder.display(), cause))?;
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        self.seen += entries.len();
        if self.seen > MOST_ENTRIES {
            return Err(Error::file(folder.display(), format!("the chart has more than {MOST_ENTRIES} files")));
        }
        for (base, mut file_type) in entries {
            let (name, path) = ([prefix, &base.to_string_lossy()].concat(), folder.join(&base));
            if file_type.is_symlink() {
                let unusable = |cause| Error::file(path.display(), format!("cannot follow the link: {cause}"));
                file_type = fs::metadata(&path).map_err(unusable)?.file_type();
            }
            if self.ignore.ignores(&name, file_type.is_dir()) {
                continue;
            }
            if file_type.is_dir() {
                self.folder(&path, &(name + "/"))?;
            } else if file_type.is_file() {
                (self.found)(self.files.push_mut(ChartFile::on_disk(name, path)));
            } else {
                return Err(Error::file(path.display(), "not a regular file; list it in .helmignore"));
            }
        }
        Ok(())
    }
}
