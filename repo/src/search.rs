//! Searching the cached indexes.

use std::collections::HashSet;

use whelm_helm::sanitized;

use crate::client::Client;
use crate::error::{Result, invalid};
use crate::index::Release;
use crate::versions;

/// A chart version that a search found.
#[derive(Debug, serde::Serialize)]
pub struct Found {
    /// `repository/chart`.
    pub name: String,
    /// The chart's version.
    pub version: String,
    /// The version of what it installs.
    pub app_version: String,
    /// Its description.
    pub description: String,
}

impl Client {
    /// The charts with a version in `range` in which `find` finds something, best matches first.
    ///
    /// `find` gets the name, `repository/name`, the description and the keywords, with a vertical tab between them as
    /// in Helm, and returns the text before its first match.
    pub fn search(&self, find: impl Fn(&str) -> Option<String>, range: &str, all_versions: bool) -> Result<Vec<Found>> {
        let repositories = self.repositories()?;
        if repositories.is_empty() {
            return Err(invalid!("no repositories configured"));
        }
        let range = versions::parse_range(range).map_err(|e| e.during("an invalid version/constraint format"))?;
        let mut ranked = Vec::new();
        for repository in &repositories {
            let searched = self.cached_index(repository).and_then(|index| {
                for (chart, releases) in index.charts()? {
                    for release in releases.iter().filter(|release| range.matches(&release.version)) {
                        let Release { name, description, keywords, .. } = release;
                        let (description, keywords) = (sanitized(description), keywords.join(" "));
                        let line = format!("{name}\x0b{}/{name}\x0b{description}\x0b{keywords}", repository.name);
                        ranked.extend(find(&line).map(|before| {
                            let found = Found {
                                name: format!("{}/{chart}", repository.name),
                                version: release.version.original().to_owned(),
                                app_version: sanitized(&release.app_version),
                                description,
                            };
                            (before.matches('\x0b').count(), found)
                        }));
                    }
                }
                Ok(())
            });
            if let Err(error) = searched {
                self.observer.notice(&format!("WARNING: repo {:?} is corrupt or missing: {error}", repository.name));
            }
        }
        // The sort is stable, so versions stay newest first.
        ranked.sort_by(|(a_field, a), (b_field, b)| (a_field, &a.name).cmp(&(b_field, &b.name)));
        let mut seen = HashSet::new();
        let found = ranked.into_iter().map(|(_, found)| found);
        Ok(found.filter(|found| all_versions || seen.insert(found.name.clone())).collect())
    }
}
