//! `--values` and the `--set` family.

use std::io::{self, Read};

use anyhow::{Context, Result, bail};
use whelm_funcs::go::url::Url;
use whelm_helm::{HelmVersion, SetFile, UserValues, ValuesFile};

use super::{Field, Usual, comma_separated};
use crate::output;

#[derive(clap::Args, Default)]
#[cfg_attr(test, derive(PartialEq))]
#[command(next_help_heading = "Values (applied in this order)", about = None, long_about = None)]
pub struct ValueFlags {
    /// A YAML file of values, its URL, or - for standard input
    #[arg(short = 'f', long = "values", value_name = "FILE")]
    files: Vec<String>,
    /// Set values from JSON: key={"a":1},other=[2]
    #[arg(long, value_name = "KEY=JSON")]
    set_json: Vec<String>,
    /// Set values: a.b=1,list={x,y},items[0].name=z
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Like --set, but every value is a string
    #[arg(long, value_name = "KEY=VALUE")]
    set_string: Vec<String>,
    /// Set values to the contents of files
    #[arg(long, value_name = "KEY=FILE")]
    set_file: Vec<String>,
    /// Set one string, with no escapes and no lists
    #[arg(long, value_name = "KEY=TEXT")]
    set_literal: Vec<String>,
}

impl Usual for ValueFlags {
    fn field(&mut self, flag: &str) -> Option<Field<'_>> {
        Some(match flag {
            "--values" | "-f" => Field::Many(&mut self.files),
            "--set" => Field::Many(&mut self.set),
            "--set-string" => Field::Many(&mut self.set_string),
            _ => return None,
        })
    }
}

impl ValueFlags {
    /// Reads and parses every file that the flags name.
    pub fn read(self, helm: HelmVersion) -> Result<UserValues> {
        let mut files = Vec::new();
        let names = comma_separated("--values", &self.files)?;
        // A real Helm can take over only while standard input is unread.
        let set_file_sources = self.set_file.iter().flat_map(|argument| argument.split([',', '=']));
        names.iter().map(String::as_str).chain(set_file_sources).try_for_each(whelm_repo::require_own_scheme)?;
        for name in names {
            let file = Self::read_file(&name, helm)?;
            output::warn(file.warning());
            files.push(file);
        }
        let read = |name: &str| Self::read_source(name, helm).map_err(|error| format!("{error:#}"));
        let set_file = self.set_file.iter().map(|argument| SetFile::read(argument, read)).collect::<Result<_, _>>()?;
        let Self { set_json, set, set_string, set_literal, .. } = self;
        Ok(UserValues { files, set_json, set, set_string, set_file, set_literal })
    }

    /// Reads and parses the file or address `name`.
    pub fn read_file(name: &str, helm: HelmVersion) -> Result<ValuesFile> {
        Ok(ValuesFile::parse(shown(name), Self::read_source(name, helm)?, helm)?)
    }

    /// The bytes that `--values` or `--set-file` names. Helm takes the name for a URL first.
    pub fn read_source(name: &str, helm: HelmVersion) -> Result<Vec<u8>> {
        match Url::parse(name.as_bytes(), helm.behaviours().functions.url_hosts) {
            Ok(url) if matches!(&url.scheme[..], b"http" | b"https" | b"oci") => Ok(whelm_repo::download(name)?),
            Ok(_) => read_input(name),
            Err(_) => {
                bail!("{}: Helm reads file names as URLs, and this is not one; rename it without % or :", shown(name))
            }
        }
    }
}

/// A file's name, or an address without its secrets.
fn shown(name: &str) -> String {
    if name.contains("://") { whelm_repo::redact(name) } else { name.to_owned() }
}

/// The bytes of a file, or of standard input for `-`.
pub fn read_input(name: &str) -> Result<Vec<u8>> {
    if name.trim() != "-" {
        return std::fs::read(name).with_context(|| format!("cannot read {name}"));
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
    Ok(bytes)
}
