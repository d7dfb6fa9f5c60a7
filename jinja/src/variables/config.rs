//! The settings in `ansible.cfg` that change what a template renders to.

use std::path::Path;

use super::extra::unquote;
use crate::error::{Error, Result};
use crate::files;
use crate::predicates::strict_bool;
use crate::python::configparser::IniReader;
use crate::python::path;

/// Settings that whelm only follows at their default: the key in `[defaults]`, its variable, and that default.
const FIXED: [(&str, &str, &str); 6] = [
    ("jinja2_native", "ANSIBLE_JINJA2_NATIVE", "false"),
    ("hash_behaviour", "ANSIBLE_HASH_BEHAVIOUR", "replace"),
    ("null_representation", "ANSIBLE_NULL_REPRESENTATION", ""),
    ("precedence", "ANSIBLE_PRECEDENCE", ""),
    ("allow_unsafe_lookups", "", "false"),
    ("force_valid_group_names", "ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS", "never"),
];

#[derive(Debug)]
pub struct Config {
    pub file: Option<String>,
    /// The layout of `ansible_managed`, if it is not the default.
    pub managed: Option<String>,
}

impl Config {
    /// Reads the first file that Ansible would find.
    pub fn load() -> Result<Self> {
        let named = std::env::var("ANSIBLE_CONFIG").ok().map(|name| path::expand_user(&name));
        let named = named.map(|name| if Path::new(&name).is_dir() { path::join(&name, "ansible.cfg") } else { name });
        let usual = ["ansible.cfg", "~/.ansible.cfg", "/etc/ansible/ansible.cfg"].map(path::expand_user);
        let file = named.into_iter().chain(usual).find(|file| is_trusted(file)).map(path::absolute).transpose()?;
        let reader = IniReader { inline_comments: true, ..IniReader::default() };
        let read = |file: &String| reader.read(&files::read_data(Path::new(file))?, None);
        let defaults = file.as_ref().map(read).transpose()?.and_then(|mut sections| sections.shift_remove("defaults"));
        let written = |key: &str| Some(unquote(defaults.as_ref()?.get(key)?.as_deref()?).to_owned());
        for (key, variable, default) in FIXED {
            let Some(value) = std::env::var(variable).ok().or_else(|| written(key)) else { continue };
            let is_off = value == "ignore" || strict_bool(&value.as_str().into()) == Some(false);
            if value != default && !(is_off && matches!(default, "false" | "never")) {
                let error = Error::unsupported(format!("Ansible's setting `{key} = {value}`"));
                return Err(error.with_help("to render as if it were not set, point ANSIBLE_CONFIG at an empty file"));
            }
        }
        Ok(Self { managed: written("ansible_managed"), file })
    }
}

/// Whether a file exists, and is not in a current folder where anyone could have put it.
fn is_trusted(file: &str) -> bool {
    #[cfg(unix)]
    let is_public =
        || std::fs::metadata(".").is_ok_and(|folder| std::os::unix::fs::MetadataExt::mode(&folder) & 0o002 != 0);
    #[cfg(not(unix))]
    let is_public = || false;
    Path::new(file).exists() && !(file == "ansible.cfg" && is_public())
}
