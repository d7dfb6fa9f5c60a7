//! The flags of `whelm template`, checked and then turned back into words for both programs.

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, Error, FromArgMatches};

use crate::commands::template;
use crate::flags::{Globals, LimitFlags};

/// With these, there is no output to compare, Helm has nothing like them, or whelm would hand the work to Helm.
const REFUSED: &[&str] =
    &["--output-dir=", "--seed=", "--now=", "--lookup=", "--validate=true", "--verify=true", "--dry-run=server"];

#[derive(Default)]
pub struct TemplateFlags {
    pub charts: Vec<String>,
    /// The flags for both programs.
    pub shared: Vec<String>,
    /// Those that Helm lacks.
    pub whelm_only: Vec<String>,
    pub reads_stdin: bool,
}

impl Args for TemplateFlags {
    fn augment_args(command: Command) -> Command {
        template::Args::augment_args(command).mut_args(|arg| match arg.get_long() {
            None if arg.is_positional() => arg.value_name("CHART").help("The charts, as for 'whelm template'"),
            Some("output-dir" | "release-name" | "seed" | "now" | "lookup") => arg.hide(true),
            _ => arg,
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for TemplateFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let known = Globals::augment_args(template::Args::augment_args(Command::new("")));
        let own = LimitFlags::augment_args(Command::new("")).arg(Arg::new("helm_version"));
        let is_given = |arg: &&Arg| {
            let id = arg.get_id().as_str();
            matches.try_contains_id(id).is_ok() && matches.value_source(id) == Some(ValueSource::CommandLine)
        };

        let mut flags = Self::default();
        for arg in known.get_arguments().filter(is_given) {
            for value in
                matches.get_raw(arg.get_id().as_str()).into_iter().flatten().map(|value| value.to_string_lossy())
            {
                let Some(long) = arg.get_long() else {
                    flags.charts.push(value.into());
                    continue;
                };
                let word = format!("--{long}={value}");
                if REFUSED.iter().any(|start| word.starts_with(start)) {
                    return Err(Error::raw(
                        ErrorKind::ArgumentConflict,
                        format!("'whelm conform' cannot check {word}"),
                    ));
                }
                flags.reads_stdin |=
                    matches!(long, "values" | "set-file") && value.split([',', '=']).any(|name| name == "-");
                let is_own = own.get_arguments().any(|own| own.get_id() == arg.get_id());
                if is_own { flags.whelm_only.push(word) } else { flags.shared.push(word) }
            }
        }
        Ok(flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
