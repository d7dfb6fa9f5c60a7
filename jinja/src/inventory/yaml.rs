//! Inventories in YAML or JSON.

use super::Inventory;
use crate::error::{Error, Result, fail};
use crate::limits;
use crate::python::{Dict, Value};
use crate::variables::Variables;

pub const EXPORT_HELP: &str = "save it as a static file first: ansible-inventory --list --export --yaml";

pub fn read(inventory: &mut Inventory, groups: &Dict, source: &str) -> Result<()> {
    if groups.get("plugin").is_some() {
        return Err(Error::unsupported("inventory plugins").with_help(EXPORT_HELP));
    }
    groups.pairs().iter().try_for_each(|(name, group)| read_group(inventory, name.text()?, group, source))
}

fn read_group(inventory: &mut Inventory, name: &str, group: &Value, source: &str) -> Result<()> {
    inventory.group(name);
    for (key, section) in entries(group, name)?.pairs() {
        let key = key.to_text()?;
        let section = entries(&section, &key)?;
        match &*key {
            "vars" => inventory.add_group_variables(name, section.copy(), source)?,
            "hosts" => section.pairs().iter().try_for_each(|(host, variables)| {
                inventory.add_hosts(
                    host.text()?,
                    name,
                    &Variables::new(entries(variables, host.text()?)?, source)?,
                    source,
                )
            })?,
            "children" => section.pairs().iter().try_for_each(|(child, group)| {
                limits::nested(|| read_group(inventory, child.text()?, group, source))?;
                inventory.add_child(name, child.text()?)
            })?,
            // Ansible warns and goes on without it, which would lose variables here without a trace.
            _ => fail!("the group `{name}` has the key `{key}`; expected `hosts`, `vars` or `children`"),
        }
    }
    Ok(())
}

/// A mapping, which may be left empty or given as its only key.
fn entries(value: &Value, name: &str) -> Result<Dict> {
    match value {
        Value::None => Ok(Dict::default()),
        Value::Str(_) if matches!(name, "hosts" | "children" | "vars") => {
            Dict::try_from_pairs([Ok((value.clone(), Value::None))])
        }
        _ => value.dict().map_err(|error| error.during(format_args!("`{name}`"))),
    }
}
