//! The variables of a role, and of the roles that it depends on.

use std::path::Path;

use itertools::Itertools;

use super::Variables;
use crate::error::{Error, Result, fail};
use crate::python::{Value, path};

const EXTENSIONS: &[&str] = &[".yml", ".yaml", ".json", ""];

#[derive(Default)]
pub struct Role {
    /// Below all other variables.
    pub defaults: Variables,
    /// Above the inventory's.
    pub vars: Variables,
    /// The dependencies' names, and last its own.
    names: Vec<String>,
}

pub fn load(folder: &str, playbook_folder: &str) -> Result<Role> {
    if !Path::new(folder).is_dir() {
        fail!("the role {folder} is not a folder");
    }
    let mut role = Role::default();
    role.add(folder, playbook_folder, &mut Vec::new())?;
    let dependencies = &role.names[..role.names.len() - 1];
    let name = Value::from(path::basename(folder));
    role.vars.update(&Variables::from_iter([
        ("role_name", name.clone()),
        ("ansible_role_name", name.clone()),
        ("ansible_role_names", Value::strings(role.names.iter().unique().cloned())),
        ("ansible_dependent_role_names", Value::strings(dependencies.iter().unique().cloned())),
        ("role_path", folder.into()),
        ("role_names", Value::list([name.clone()])),
        ("ansible_play_role_names", Value::list([name])),
    ]));
    Ok(role)
}

impl Role {
    /// Adds a role's variables over those of its dependencies. `dependents` are the roles that led here.
    fn add(&mut self, folder: &str, playbook_folder: &str, dependents: &mut Vec<String>) -> Result<()> {
        if dependents.iter().any(|dependent| dependent == folder) {
            fail!("the role {folder} depends on itself");
        }
        let read = |part: &str| Variables::find(&format!("{folder}/{part}/main"), EXTENSIONS);
        let dependencies = read("meta")?.values.get("dependencies").filter(|list| !list.is_none());
        dependents.push(folder.to_owned());
        for dependency in dependencies.map_or(Ok(Vec::new()), |list| list.to_vec())? {
            let name = if dependency.is_mapping() {
                dependency.dict().map(|entry| entry.get("role").or(entry.get("name")))?.into()
            } else {
                dependency
            };
            let name = name.to_text()?;
            let places = [&path::join(playbook_folder, "roles"), path::dirname(folder), playbook_folder];
            let found = places
                .iter()
                .map(|place| path::normalize(&path::join(place, &name)))
                .find(|path| Path::new(path).is_dir());
            let missing = || {
                Error::new(format!("cannot find the role `{name}`, which {folder} depends on"))
                    .with_help(format!("looked in {}", places.join(", ")))
            };
            self.add(&found.ok_or_else(missing)?, playbook_folder, dependents)?;
        }
        dependents.pop();
        self.names.push(path::basename(folder).to_owned());
        self.defaults.update(&read("defaults")?);
        self.vars.update(&read("vars")?);
        Ok(())
    }
}
