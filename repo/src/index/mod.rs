//! A repository's `index.yaml`.

mod outline;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;
use whelm_semver::Version;
use whelm_yaml::{Kind, Node};

use self::outline::Outline;
use crate::error::{Result, invalid};
use crate::versions;
use crate::yaml::{self, Fields};

/// One version of one chart.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Release {
    pub name: String,
    pub version: Version,
    pub app_version: String,
    pub description: String,
    pub keywords: Vec<String>,
    /// Helm uses only the first address.
    pub url: Option<String>,
    pub digest: String,
}

/// Each chart's releases, newest first.
pub(crate) type Charts = BTreeMap<String, Vec<Release>>;

/// The text of an index, parsed no further than each question needs.
pub(crate) struct Index {
    /// What to call it in messages.
    name: String,
    text: Vec<u8>,
    outline: OnceLock<Option<Outline>>,
    charts: OnceLock<Result<Charts, String>>,
}

impl Index {
    pub fn new(name: impl ToString, text: Vec<u8>) -> Self {
        Self { name: name.to_string(), text, outline: OnceLock::new(), charts: OnceLock::new() }
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Parses and checks all of the index.
    pub fn charts(&self) -> Result<&Charts> {
        let charts = self.charts.get_or_init(|| self.parse_all().map_err(|error| error.to_string()));
        charts.as_ref().map_err(|message| invalid!("{message}"))
    }

    /// A chart's releases, newest first, or `None` if the index does not list it.
    pub fn releases(&self, chart: &str) -> Result<Option<Vec<Release>>> {
        match self.charts.get().is_none().then(|| self.releases_by_outline(chart)).flatten() {
            Some(releases) => Ok(releases),
            None => Ok(self.charts()?.get(chart).cloned()),
        }
    }

    /// The release spelled `range`, or else the newest inside it. The inner error says why there is none.
    pub fn choose(&self, chart: &str, range: &str) -> Result<Result<Release>> {
        let Some(mut releases) = self.releases(chart)? else { return Ok(Err(invalid!("no chart name found"))) };
        Ok(versions::parse_range(range).and_then(|constraint| {
            let exact = releases.iter().position(|release| release.version.original() == range);
            let found = exact.or_else(|| releases.iter().position(|release| constraint.matches(&release.version)));
            found
                .map(|at| releases.swap_remove(at))
                .ok_or_else(|| invalid!("no chart version found for {chart}-{range}"))
        }))
    }

    /// `None` if the shortcut does not apply, as when the chart's part uses an anchor from another's.
    fn releases_by_outline(&self, chart: &str) -> Option<Option<Vec<Release>>> {
        let outline = self.outline.get_or_init(|| Outline::of(&self.text)).as_ref()?;
        let header = yaml::parse(&outline.header, &self.name).ok()?;
        let header = header.root(&outline.header)?;
        if header.get("entries").is_none() || Fields::of(header).text("apiVersion").is_empty() {
            return None;
        }
        let Some(lines) = outline.charts.get(chart) else { return Some(None) };
        let part = &self.text[lines.clone()];
        Some(Some(releases_of(yaml::parse(part, &self.name).ok()?.root(part)?.get(chart)?)))
    }

    fn parse_all(&self) -> Result<Charts> {
        let (api_version, charts) = match serde_json::from_slice::<JsonIndex>(&self.text) {
            // `helm repo index --json` may use escapes that YAML lacks.
            Ok(index) => {
                let listed = index.entries.into_iter().flatten();
                let releases = |entries: JsonEntries| newest_first(entries.into_iter().flatten().flatten());
                (index.api_version, listed.map(|(name, entries)| (name, releases(entries))).collect())
            }
            Err(_) => {
                let document = yaml::parse(&self.text, &self.name)?;
                let root = document.root(&self.text).ok_or_else(|| invalid!("{}: empty index.yaml file", self.name))?;
                let fields = Fields::of(root);
                let listed = fields.get("entries").map(Node::merged_entries).unwrap_or_default().into_iter();
                (fields.text("apiVersion"), listed.map(|(name, list)| (yaml::text(name), releases_of(list))).collect())
            }
        };
        if api_version.is_empty() { Err(invalid!("{}: no API version specified", self.name)) } else { Ok(charts) }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonIndex {
    api_version: String,
    entries: Option<BTreeMap<String, JsonEntries>>,
}

type JsonEntries = Option<Vec<Option<Entry>>>;

/// A release as it is written.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    name: String,
    version: String,
    app_version: Option<String>,
    description: Option<String>,
    keywords: Option<Vec<String>>,
    urls: Option<Vec<String>>,
    digest: Option<String>,
}

fn releases_of(list: Node) -> Vec<Release> {
    let items = list.target().children().filter(|item| item.target().kind() == Kind::Mapping);
    newest_first(items.map(Fields::of).map(|fields| Entry {
        name: fields.text("name"),
        version: fields.text("version"),
        app_version: fields.get("appVersion").map(yaml::text),
        description: fields.get("description").map(yaml::text),
        keywords: Some(fields.items("keywords").map(yaml::text).collect()),
        urls: Some(fields.items("urls").take(1).map(yaml::text).collect()),
        digest: fields.get("digest").map(yaml::text),
    }))
}

/// Like Helm, this skips an entry without a name or a valid version.
fn newest_first(entries: impl Iterator<Item = Entry>) -> Vec<Release> {
    let release = |entry: Entry| {
        Some(Release {
            version: Version::parse(&entry.version).ok().filter(|_| !entry.name.is_empty())?,
            name: entry.name,
            app_version: entry.app_version.unwrap_or_default(),
            description: entry.description.unwrap_or_default(),
            keywords: entry.keywords.unwrap_or_default(),
            url: entry.urls.into_iter().flatten().next(),
            digest: entry.digest.unwrap_or_default(),
        })
    };
    let mut releases: Vec<_> = entries.filter_map(release).collect();
    releases.sort_by(|a, b| b.version.cmp(&a.version));
    releases
}

#[cfg(test)]
mod tests {
    use super::*;

    const USUAL: &str = "\
apiVersion: v1
entries:
  empty: []
  other:
  - name: other
    description: |
      app:
      - not a chart
    version: 9.0.0
# a comment
  \"app\":
  - {name: app, version: 1.0.0, urls: [app-1.0.0.tgz]}

  - {name: app, version: 2.0.0-rc.1}
  -
    name: app
    version: v1.2.0+b
  - {name: app, version: nonsense}
  - null
generated: \"2020-01-01T00:00:00Z\"
annotations:
  app: []
";

    fn index(text: &str) -> Index {
        Index::new("index.yaml", text.into())
    }

    fn chosen(text: &str, range: &str) -> String {
        let found = index(text).choose("app", range).and_then(|found| found);
        found.map_or_else(|error| error.to_string(), |release| release.version.original().to_owned())
    }

    #[test]
    fn chooses_as_helm_does() {
        for (range, want) in [
            ("", "v1.2.0+b"),
            ("1.2.0", "v1.2.0+b"),
            ("~1.0", "1.0.0"),
            (">0.0.0-0", "2.0.0-rc.1"),
            ("3", "no chart version found for app-3"),
        ] {
            assert_eq!(chosen(USUAL, range), want);
        }
    }

    #[test]
    fn the_outline_agrees_with_the_parser() {
        let indented = USUAL.replace("\n  ", "\n    ");
        for text in
            [USUAL, &USUAL.replace('\n', "\r\n"), &indented, &format!("\u{feff}{USUAL}"), &format!("---\n{USUAL}")]
        {
            let index = index(text);
            for chart in ["app", "other", "empty", "absent"] {
                let whole = index.charts().unwrap().get(chart).cloned();
                assert_eq!(index.releases_by_outline(chart), Some(whole), "{chart} in {text}");
            }
        }
    }

    #[test]
    fn other_layouts_are_parsed_whole() {
        for text in [
            "apiVersion: v1\nentries:\n  a:\n  - version: &v 1.0.0\n  app:\n  - {name: app, version: *v}\n",
            "apiVersion: v1\nentries: {app: [{name: app, version: 1.0.0}]}\n",
            "apiVersion: v1\nentries:\n  ? app\n  : - {name: app, version: 1.0.0}\n",
            r#"{"apiVersion":"v1","entries":{"app":[null,{"name":"app","version":"1.0.0","description":"\ud83d\ude00"}]}}"#,
        ] {
            assert_eq!(chosen(text, ""), "1.0.0", "{text}");
        }
    }

    #[test]
    fn what_is_no_index_is_named() {
        assert_eq!(chosen("", ""), "index.yaml: empty index.yaml file");
        assert_eq!(chosen("<html>Sign in</html>", ""), "index.yaml: no API version specified");
        assert!(chosen("apiVersion: v1\nentries:\n  app:\n  - [\n", "").starts_with("index.yaml:5:"));
    }
}
