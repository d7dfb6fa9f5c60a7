//! One module per command. Each has `Args`, a `clap::Args` whose doc comment is the command's help, and
//! `fn run(args: Args, globals: &Globals) -> anyhow::Result<ExitCode>`.

mod batch;
mod check;
mod completion;
mod conform;
mod dependency;
mod explain;
mod fleet;
mod gotmpl;
mod images;
mod jinja;
mod man;
mod pull;
mod registry;
mod repo;
mod search;
mod show;
pub mod template;
mod values;
mod version;

use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, Command};

use crate::flags::Globals;

/// A command: its names, how to add its flags to a parser, and how to run it.
pub struct Entry {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub define: fn(Command) -> Command,
    pub run: fn(&mut ArgMatches, &Globals) -> Result<ExitCode>,
}

macro_rules! entry {
    ($module:ident $(, $alias:literal)*) => {
        Entry {
            name: stringify!($module),
            aliases: &[$($alias),*],
            define: <$module::Args as clap::Args>::augment_args,
            run: |matches, globals| $module::run(clap::FromArgMatches::from_arg_matches_mut(matches)?, globals),
        }
    };
}

/// Every command, in the order of the help.
#[rustfmt::skip]
pub const ALL: &[Entry] = &[
    entry!(template),
    entry!(batch),
    entry!(explain),
    entry!(values),
    entry!(check),
    entry!(gotmpl),
    entry!(jinja),
    entry!(fleet),
    entry!(pull, "fetch"),
    entry!(show, "inspect"),
    entry!(dependency, "dep", "dependencies"),
    entry!(repo),
    entry!(search),
    entry!(registry),
    entry!(version),
    entry!(images),
    entry!(conform),
    entry!(completion),
    entry!(man),
];

/// The command called `name`.
pub fn find(name: &str) -> Option<&'static Entry> {
    ALL.iter().find(|entry| entry.name == name || entry.aliases.contains(&name))
}
