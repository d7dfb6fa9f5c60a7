//! `set` and its relatives, turned into the arguments of their flags.

use whelm_helm::UserValues;
use whelm_helm::record::{self, Entry, Fault};
use whelm_yaml::{Kind, Node, Style};

use super::fields::{one_or_many, text};

/// Reads the keys that name no files.
pub fn read([set, set_string, set_json, set_literal]: [&Option<Entry>; 4]) -> record::Result<UserValues> {
    // What YAML takes for a string stays one.
    let mut quoted = Vec::new();
    let set = assigned(set, |key, node| {
        let argument = plain(key, node)?;
        if node.style() == Style::Plain {
            return Ok(Some(argument));
        }
        quoted.push(argument);
        Ok(None)
    })?;
    Ok(UserValues {
        set,
        set_string: [quoted, read_plain(set_string)?].concat(),
        set_json: assigned(set_json, |key, node| Ok(Some(format!("{key}={}", whelm_yaml::to_json(node)?))))?,
        set_literal: assigned(set_literal, |key, node| Ok(Some(format!("{key}={}", text(key, node)?))))?,
        ..UserValues::default()
    })
}

/// Reads a key whose flag has the syntax of `--set`.
pub fn read_plain(entry: &Option<Entry>) -> record::Result<Vec<String>> {
    assigned(entry, |key, node| plain(key, node).map(Some))
}

/// An argument for `--set` whose value stands for itself.
fn plain(key: &str, node: Node) -> record::Result<String> {
    let value = text(key, node)?.replace('\\', r"\\").replace(',', r"\,").replace('{', r"\{");
    Ok(format!("{key}={value}"))
}

/// The arguments of `set` or a relative: texts as on the command line, or maps whose entries `argument` words so.
fn assigned(
    entry: &Option<Entry>,
    mut argument: impl FnMut(&str, Node) -> record::Result<Option<String>>,
) -> record::Result<Vec<String>> {
    let (Some((name, node)), mut arguments) = (entry, Vec::new()) else { return Ok(Vec::new()) };
    for item in one_or_many(*node) {
        if item.kind() != Kind::Mapping {
            arguments.push(text(name, item)?);
        } else if item.get("name").and(item.get("value")).is_some() && item.id() != node.id() {
            return Err(Fault::at(item, format!("write each item of {name} as KEY=VALUE, not as name and value")));
        }
        for (key, value) in item.merged_entries() {
            arguments.extend(argument(&key.text(), value.target())?);
        }
    }
    Ok(arguments)
}
