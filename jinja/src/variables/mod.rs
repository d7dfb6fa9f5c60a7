//! Gathers a host's variables in Ansible's order of precedence.

mod config;
mod extra;
mod hostvars;
mod role;
mod scope;
mod store;
mod template_file;

use std::path::Path;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use self::config::Config;
pub use self::extra::parse_pairs;
use self::hostvars::HostVars;
pub use self::scope::Scope;
pub use self::store::Variables;
pub use self::template_file::TemplateFile;
use crate::error::Result;
use crate::inventory::Inventory;
use crate::python::{Value, path};
use crate::runtime::Engine;
use crate::{Options, lock};

/// Ansible's token has a random suffix.
const OMIT: &str = "__omit_place_holder__0000000000000000000000000000000000000000";
const ANSIBLE_VERSION: [i64; 3] = [2, 18, 19];

/// What all hosts share.
#[derive(Debug)]
struct Play {
    engine: Engine,
    config: Config,
    inventory: Inventory,
    folder: String,
    /// The magic variables that do not depend on the host or the task.
    magic: Variables,
    extra: Variables,
    /// What `group_vars/` and `host_vars/` hold, by path without an extension.
    files: Mutex<HashMap<String, Variables>>,
}

/// The variables of a `template` task for the template at `template`.
pub fn scope_for_task(template: Option<&Path>, options: &Options) -> Result<Arc<Scope>> {
    let template_folder = path::absolute(template.and_then(Path::parent).unwrap_or(Path::new("")))?;
    let role_folder = options.role.as_ref().map(path::absolute).transpose()?;
    let folder = match &options.playbook_dir {
        Some(folder) => path::absolute(folder)?,
        None => playbook_folder(&template_folder, role_folder.as_deref())?,
    };
    let (inventory, host) = Inventory::load(&options.inventories, options.host.as_deref())?;
    let config = Config::load()?;
    let magic = play_magic(&inventory, &folder, &config);
    let extra = extra::read(&options.extra_vars)?;
    let play =
        Arc::new(Play { engine: Engine::new()?, config, inventory, folder, magic, extra, files: Mutex::default() });

    let role = role_folder.as_deref().map(|role| role::load(role, &play.folder)).transpose()?.unwrap_or_default();
    let role_folders = role_folder.iter().flat_map(|role| [role.clone(), path::join(role, "tasks")]);
    let search_path: Vec<String> =
        role_folders.chain([play.folder.clone(), play.folder.clone(), template_folder]).collect();
    let hosts = Value::strings(play.inventory.members("all"));
    let task_magic = Variables::from_iter([
        ("hostvars", Value::Mapping(Arc::new(HostVars::new(play.clone())))),
        ("ansible_search_path", Value::strings(search_path.clone())),
        ("ansible_play_hosts_all", hosts.clone()),
        ("ansible_play_hosts", hosts.clone()),
        ("ansible_play_batch", hosts.clone()),
        ("play_hosts", hosts),
        ("ansible_host", host.as_str().into()),
        ("environment", Value::list([])),
    ]);
    let variables = role.defaults;
    for layer in [&play.inventory_variables(&host)?, &role.vars, &play.extra] {
        variables.update(layer);
    }
    variables.add_missing(&play.magic);
    variables.add_missing(&task_magic);
    let file = TemplateFile::new(template, &search_path, options.destination.as_deref())?;
    Ok(Scope::new(play, variables, search_path).for_template(file, None, &Variables::default()))
}

/// Where a playbook usually is: beside `roles/`, beside `templates/`, or else beside the template.
fn playbook_folder(template_folder: &str, role: Option<&str>) -> Result<String> {
    let above = |name: &str, folder: &str| {
        Path::new(folder).ancestors().find(|folder| folder.ends_with(name))?.parent().map(Path::to_owned)
    };
    match role {
        Some(role) => path::absolute(above("roles", role).unwrap_or_default()),
        None if path::basename(template_folder) == "templates" => Ok(path::dirname(template_folder).to_owned()),
        None => Ok(template_folder.to_owned()),
    }
}

fn play_magic(inventory: &Inventory, folder: &str, config: &Config) -> Variables {
    let [major, minor, revision] = ANSIBLE_VERSION;
    let full = Value::from(format!("{major}.{minor}.{revision}"));
    let version = [
        ("string", full.clone()),
        ("full", full),
        ("major", major.into()),
        ("minor", minor.into()),
        ("revision", revision.into()),
    ];
    Variables::from_iter([
        ("playbook_dir", folder.into()),
        ("ansible_config_file", config.file.as_deref().into()),
        (
            "groups",
            Value::record(inventory.group_names().map(|group| (group, Value::strings(inventory.members(group))))),
        ),
        ("omit", OMIT.into()),
        ("ansible_version", Value::record(version)),
        ("ansible_check_mode", false.into()),
        ("ansible_diff_mode", false.into()),
        ("ansible_forks", Value::Int(5)),
        ("ansible_inventory_sources", Value::strings(inventory.sources.clone())),
        ("ansible_skip_tags", Value::list([])),
        ("ansible_run_tags", Value::strings(["all"])),
        ("ansible_verbosity", Value::Int(0)),
    ])
}

impl Play {
    /// What the inventory, and the folders beside it and beside the playbook, say about a host.
    fn inventory_variables(&self, host: &str) -> Result<Variables> {
        let (variables, groups) = (Variables::default(), self.inventory.groups_of(host));
        let folders: Vec<&String> = self.inventory.folders.iter().chain([&self.folder]).collect();
        let add_files = |kind: &str, names: &[&str]| {
            let mut stems =
                folders.iter().flat_map(|folder| names.iter().map(move |name| format!("{folder}/{kind}/{name}")));
            stems.try_for_each(|stem| self.read_once(stem).map(|found| variables.update(&found)))
        };
        for group in ["all"].iter().chain(&groups) {
            variables.update(self.inventory.group_variables(group));
        }
        add_files("group_vars", &["all"])?;
        add_files("group_vars", &groups)?;
        variables.update(&self.inventory.host_variables(host));
        add_files("host_vars", &[host])?;
        variables.update(&Variables::from_iter([("ansible_facts", Value::record([]))]));
        Ok(variables)
    }

    fn read_once(&self, stem: String) -> Result<Variables> {
        if let Some(variables) = lock(&self.files).get(&stem) {
            return Ok(variables.clone());
        }
        let variables = Variables::find(&stem, &["", ".yml", ".yaml", ".json"])?;
        lock(&self.files).insert(stem, variables.clone());
        Ok(variables)
    }
}
