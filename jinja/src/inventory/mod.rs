//! Static inventories: hosts, groups, and the variables written in them.

mod ini;
mod names;
mod yaml;

use std::net::IpAddr;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use crate::error::{Error, Result, fail};
use crate::python::{Dict, Value, number, path};
use crate::variables::Variables;
use crate::{files, pyyaml};

/// Names that mean this machine, whether or not the inventory lists them.
const LOCAL_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "::1"];
/// What Ansible skips in a folder of inventories. Yes, `.ini` is among them.
const SKIPPED_EXTENSIONS: [&str; 12] =
    [".pyc", ".pyo", ".swp", ".bak", ".rpm", ".md", ".txt", ".rst", ".orig", ".ini", ".cfg", ".retry"];
const SKIPPED_NAMES: [&str; 3] = ["group_vars", "host_vars", "vars_plugins"];

#[derive(Debug, Default)]
pub struct Inventory {
    groups: IndexMap<String, Group>,
    hosts: IndexMap<String, Host>,
    /// As given, but with absolute paths.
    pub sources: Vec<String>,
    /// Where `group_vars/` and `host_vars/` may be.
    pub folders: Vec<String>,
}

#[derive(Debug, Default)]
struct Group {
    hosts: IndexSet<String>,
    children: IndexSet<String>,
    parents: IndexSet<String>,
    variables: Variables,
    priority: Option<i64>,
    /// The longest way down from `all`.
    depth: usize,
}

#[derive(Debug, Default)]
struct Host {
    groups: IndexSet<String>,
    variables: Variables,
}

impl Inventory {
    /// Reads the sources, and settles which host is meant. Without sources, the inventory is just that host.
    pub fn load(sources: &[String], host: Option<&str>) -> Result<(Self, String)> {
        let mut inventory = Self::default();
        inventory.add_child("all", "ungrouped")?;
        let only_host = [format!("{},", host.unwrap_or("localhost"))];
        for source in if sources.is_empty() { &only_host } else { sources } {
            inventory.add_source(source)?;
        }
        inventory.reconcile()?;
        let host = match (host, inventory.host_names().exactly_one().ok()) {
            (Some(host), _) if !inventory.knows(host) => {
                return Err(
                    Error::new(format!("the inventory has no host `{host}`")).suggest(host, inventory.host_names())
                );
            }
            (Some(host), _) | (None, Some(host)) => host.to_owned(),
            (None, None) => {
                fail!("choose a host with --host; the inventory has: {}", inventory.host_names().join(", "))
            }
        };
        Ok((inventory, host))
    }

    fn add_source(&mut self, source: &str) -> Result<()> {
        if source.contains(',') && !Path::new(source).exists() {
            self.sources.push(source.to_owned());
            let mut names = source.split(',').map(str::trim).filter(|name| !name.is_empty());
            return names.try_for_each(|name| self.add_hosts(name, "ungrouped", &Variables::default(), source));
        }
        let source = path::absolute(source)?;
        self.folders.push(if Path::new(&source).is_dir() { &source } else { path::dirname(&source) }.to_owned());
        self.sources.push(source.clone());
        self.add_path(&source)
    }

    fn add_path(&mut self, path: &str) -> Result<()> {
        let extension = path::split_extension(path).1;
        if Path::new(path).is_dir() {
            let is_read = |entry: &&String| {
                !SKIPPED_NAMES.contains(&path::basename(entry))
                    && !SKIPPED_EXTENSIONS.contains(&path::split_extension(entry).1)
            };
            return files::visible_entries(path)?.iter().filter(is_read).try_for_each(|entry| self.add_path(entry));
        }
        let source = files::read_data(Path::new(path))?;
        if source.text.starts_with("#!") || extension == ".toml" {
            return Err(
                Error::unsupported(format!("inventory scripts or TOML, as in {path}")).with_help(yaml::EXPORT_HELP)
            );
        }
        match (extension, matches!(extension, "" | ".yml" | ".yaml" | ".json").then(|| pyyaml::load_data(&source))) {
            (_, Some(Ok(Value::Dict(groups)))) => yaml::read(self, &groups, path).map_err(|error| error.during(path)),
            (".yml" | ".yaml" | ".json", Some(Err(error))) => Err(error),
            _ => ini::read(self, &source),
        }
    }

    fn group(&mut self, name: &str) -> &mut Group {
        self.groups.entry(name.to_owned()).or_default()
    }

    fn add_child(&mut self, parent: &str, child: &str) -> Result<()> {
        self.group(parent).children.insert(child.to_owned());
        self.group(child).parents.insert(parent.to_owned());
        if self.reachable([parent], |group| &group.parents).contains(child) {
            fail!("the group `{child}` contains itself");
        }
        Ok(())
    }

    /// Adds the hosts that a pattern such as `web[01:03]:2222` stands for.
    fn add_hosts(&mut self, pattern: &str, group: &str, variables: &Variables, source: &str) -> Result<()> {
        let (names, port) = names::expand(pattern)?;
        for name in names {
            self.group(group).hosts.insert(name.clone());
            let host = self.hosts.entry(name).or_insert_with(|| {
                let folder = if source.starts_with('/') { path::dirname(source) } else { "None" };
                let origin = [("inventory_file", source.into()), ("inventory_dir", folder.into())];
                Host {
                    variables: port.map(|port| ("ansible_port", port.into())).into_iter().chain(origin).collect(),
                    ..Host::default()
                }
            });
            host.groups.insert(group.to_owned());
            host.variables.update(variables);
        }
        Ok(())
    }

    fn add_group_variables(&mut self, group: &str, values: Dict, source: &str) -> Result<()> {
        let priority = values.edit().shift_remove("ansible_group_priority");
        let group = self.group(group);
        group.priority = priority.map(|priority| number::to_int(&priority)?.int()).transpose()?.or(group.priority);
        group.variables.update(&Variables::new(values, source)?);
        Ok(())
    }

    /// Puts every group under `all`, and exactly the hosts without a group in `ungrouped`.
    fn reconcile(&mut self) -> Result<()> {
        let orphans = self.groups.iter().filter(|(name, group)| *name != "all" && group.parents.is_empty());
        for orphan in orphans.map(|(name, _)| name.clone()).collect_vec() {
            self.add_child("all", &orphan)?;
        }
        let ungrouped = &mut self.groups["ungrouped"].hosts;
        for (name, host) in &mut self.hosts {
            if host.groups.iter().all(|group| group == "all" || group == "ungrouped") {
                host.groups.insert("ungrouped".to_owned());
                ungrouped.insert(name.clone());
            } else if host.groups.shift_remove("ungrouped") {
                ungrouped.shift_remove(name);
            }
        }
        let mut level = IndexSet::from(["all".to_owned()]);
        for depth in 0..self.groups.len() {
            level.iter().for_each(|name| self.groups[name].depth = depth);
            level = level.iter().flat_map(|name| self.groups[name].children.clone()).collect();
        }
        Ok(())
    }

    /// The groups in `start` and all that `links` lead to, breadth first.
    fn reachable<'a>(
        &'a self,
        start: impl IntoIterator<Item = &'a str>,
        links: fn(&Group) -> &IndexSet<String>,
    ) -> IndexSet<&'a str> {
        let (mut found, mut visited): (IndexSet<&str>, _) = (start.into_iter().collect(), 0);
        while let Some(&name) = found.get_index(visited) {
            found.extend(links(&self.groups[name]).iter().map(String::as_str));
            visited += 1;
        }
        found
    }

    pub fn knows(&self, host: &str) -> bool {
        self.hosts.contains_key(host) || LOCAL_NAMES.contains(&host)
    }

    pub fn host_names(&self) -> impl Iterator<Item = &str> {
        self.hosts.keys().map(String::as_str)
    }

    pub fn group_names(&self) -> impl Iterator<Item = &str> {
        self.groups.keys().map(String::as_str)
    }

    /// The hosts in one of [`Self::group_names`], and in the groups below it.
    pub fn members<'a>(&'a self, group: &'a str) -> impl Iterator<Item = &'a str> {
        let groups = self.reachable([group], |group| &group.children);
        groups.into_iter().flat_map(|group| &self.groups[group].hosts).map(String::as_str).unique()
    }

    /// A host's groups without `all`, from the weakest to the strongest.
    pub fn groups_of(&self, host: &str) -> Vec<&str> {
        let own = self.hosts.get(host).into_iter().flat_map(|host| &host.groups).map(String::as_str);
        let groups = self.reachable(own, |group| &group.parents).into_iter().filter(|name| *name != "all");
        groups
            .sorted_by_key(|name| (self.groups[*name].depth, self.groups[*name].priority.unwrap_or(1), *name))
            .collect()
    }

    /// What is written for one of [`Self::group_names`].
    pub fn group_variables(&self, group: &str) -> &Variables {
        &self.groups[group].variables
    }

    /// What is written for a host, and the magic variables that name it.
    pub fn host_variables(&self, host: &str) -> Variables {
        let variables = Variables::default();
        match self.hosts.get(host) {
            Some(host) => variables.update(&host.variables),
            None => variables.values.set("ansible_connection", "local".into()),
        }
        let short = host.split('.').next().filter(|_| host.parse::<IpAddr>().is_err()).unwrap_or(host);
        variables.update(&Variables::from_iter([
            ("inventory_hostname", host.into()),
            ("inventory_hostname_short", short.into()),
            ("group_names", Value::strings(self.groups_of(host).into_iter().sorted())),
        ]));
        variables
    }
}
