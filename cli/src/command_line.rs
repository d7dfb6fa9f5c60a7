//! Reads the command line by Helm's conventions, and runs the command that it names.
//!
//! Flags may stand before the command, be repeated, take values that start with a dash, and be written `--switch=false`.
//! Only the named command's flags are set up, which keeps start-up short however many commands there are.

use std::ffi::OsString;
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::builder::Resettable;
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use whelm_support::near::nearest_within;

use crate::commands::{self, Entry, template};
use crate::flags::{Globals, parse_switch, read_usual};
use crate::{output, real_helm};

/// Runs the command line `words`, which leaves out the program's name.
pub fn run(mut words: Vec<OsString>) -> Result<ExitCode> {
    let position = command_position(&words);
    let Some((position, entry)) = position.and_then(|at| Some((at, commands::find(words[at].to_str()?)?))) else {
        return match position {
            Some(at) if words[at] != "help" => unknown_command(&words[at]),
            _ => overview(words),
        };
    };
    words.remove(position);
    if entry.name == "template" {
        #[cfg(target_os = "linux")]
        crate::process::warm_up();
        if let Some((args, globals)) = read_usual(&words) {
            return template::run(args, &globals).or_else(|error| by_plugin(entry, error));
        }
    }
    match parse(entry, &words) {
        Ok(mut matches) => {
            let globals = Globals::from_arg_matches(&matches)?;
            (entry.run)(&mut matches, &globals).or_else(|error| by_plugin(entry, error))
        }
        Err(outcome) => help_or_usage_error(&outcome),
    }
}

fn parse(entry: &Entry, words: &[OsString]) -> Result<ArgMatches, clap::Error> {
    let own = (entry.define)(Command::new(entry.name).bin_name(format!("whelm {}", entry.name)));
    // The help lists the global flags last, and adding them would replace its opening.
    let (about, long_about) = (own.get_about().cloned(), own.get_long_about().cloned());
    let command = Globals::augment_args(own).about(Resettable::from(about)).long_about(Resettable::from(long_about));
    ManuallyDrop::new(with_helm_conventions(command, words).no_binary_name(true)).try_get_matches_from_mut(words)
}

/// The whole program with every command, for help and completions.
pub fn definition() -> Command {
    Globals::augment_args(Command::new("whelm"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .long_about(None)
        .version(env!("CARGO_PKG_VERSION"))
        .subcommands(commands::ALL.iter().map(|entry| (entry.define)(Command::new(entry.name).aliases(entry.aliases))))
}

/// Finds the first word that is neither a flag nor a flag's value. Like Helm, this assumes that a flag before the
/// command takes a value unless it is a global switch.
fn command_position(words: &[OsString]) -> Option<usize> {
    let mut at = 0;
    loop {
        let word = words.get(at)?.to_string_lossy();
        if !word.starts_with('-') {
            return Some(at);
        }
        let stands_alone =
            word.contains('=') || (!word.starts_with("--") && word.len() != 2) || is_global_switch(&word);
        at += if stands_alone { 1 } else { 2 };
    }
}

fn is_global_switch(word: &str) -> bool {
    let globals = Globals::augment_args(Command::new(""));
    globals.get_arguments().any(|arg| is_switch(arg) && arg.get_long() == word.strip_prefix("--"))
}

fn is_switch(arg: &Arg) -> bool {
    matches!(arg.get_action(), ArgAction::SetTrue)
}

fn with_helm_conventions(command: Command, words: &[OsString]) -> Command {
    let is_given_a_value = |arg: &Arg| {
        let mut flags = words.iter().filter_map(|word| Some(word.to_str()?.split_once('=')?.0));
        flags.any(|flag| match flag.strip_prefix("--") {
            Some(long) => arg.get_long() == Some(long),
            None => arg.get_short().is_some_and(|short| flag.chars().eq(['-', short])),
        })
    };
    command.args_override_self(true).mut_subcommands(|inner| with_helm_conventions(inner, words)).mut_args(|arg| {
        // Switches take a value only on demand, so that the help shows them plain.
        if is_switch(&arg) && is_given_a_value(&arg) {
            let optional = arg.action(ArgAction::Set).num_args(0..=1).require_equals(true);
            optional.default_value("false").default_missing_value("true").value_parser(parse_switch)
        } else if arg.get_action().takes_values() && !arg.is_positional() && arg.get_num_args().is_none() {
            arg.allow_hyphen_values(true)
        } else {
            arg
        }
    })
}

/// Answers `whelm`, `whelm --help`, `whelm help COMMAND` and `whelm --version`.
fn overview(words: Vec<OsString>) -> Result<ExitCode> {
    let mut program = definition().no_binary_name(true).bin_name("whelm");
    match program.try_get_matches_from_mut(words) {
        Ok(_) => output::print(program.render_help().to_string()).map(|()| ExitCode::SUCCESS),
        Err(outcome) => help_or_usage_error(&outcome),
    }
}

/// Helm's other commands and its plugins go to a real Helm.
fn unknown_command(word: &OsString) -> Result<ExitCode> {
    let word = word.to_string_lossy();
    real_helm::hand_over(&format!("the command {word:?}")).map_err(|error| {
        let hint = match nearest_within(1, &word, commands::ALL.iter().map(|entry| entry.name)) {
            Some(meant) => format!("Did you mean 'whelm {meant}'?"),
            None => "Run 'whelm --help' for its own commands.".into(),
        };
        anyhow!("{error:#}\n{hint}")
    })
}

/// Gives a command that Helm has too, and that met an address such as `s3://`, to Helm and its plugins.
fn by_plugin(entry: &Entry, error: anyhow::Error) -> Result<ExitCode> {
    let is_helms = matches!(entry.name, "template" | "pull" | "show" | "dependency" | "repo");
    match error.downcast_ref().and_then(whelm_repo::Error::foreign_scheme) {
        Some(scheme) if is_helms => real_helm::hand_over(&format!("an address that starts with {scheme}://")),
        _ => Err(error),
    }
}

/// Usage errors exit 1 like any other, where clap would exit 2.
fn help_or_usage_error(outcome: &clap::Error) -> Result<ExitCode> {
    if let (ErrorKind::InvalidSubcommand, Some(word)) = (outcome.kind(), outcome.get(ContextKind::InvalidSubcommand)) {
        return real_helm::hand_over(&format!("the command \"{word}\""));
    }
    if outcome.use_stderr() {
        return Err(anyhow!("{}", outcome.to_string().trim_start_matches("error: ").trim_end()));
    }
    outcome.print()?;
    Ok(ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flags::Usual;

    #[test]
    fn the_short_cut_reads_usual_lines_as_clap_does() {
        let entry = commands::find("template").unwrap();
        let command = (entry.define)(Globals::augment_args(Command::new("")));
        let spellings = |arg: &Arg| {
            [arg.get_long().map(|long| format!("--{long}")), arg.get_short().map(|short| format!("-{short}"))]
        };
        let mut flags = Vec::from_iter(command.get_arguments().flat_map(spellings).flatten());
        flags.retain(|flag| <(template::Args, Globals)>::default().field(flag).is_some());
        assert!(flags.len() > 15);

        let (mut random, mut taken) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..3000 {
            let word = |_| {
                let flag = random.choice(&flags).unwrap();
                let value = random.choice(["app", "a=b,c", "", "false", "true", "-", "--", "-1"]).unwrap();
                OsString::from(random.choice([flag, flag, value, value, value, &format!("{flag}={value}")]).unwrap())
            };
            let words = Vec::from_iter((0..1 + taken % 6).map(word));
            let Some((args, globals)) = read_usual::<(template::Args, Globals)>(&words) else { continue };
            let matches = parse(entry, &words).unwrap_or_else(|error| panic!("{words:?}: {error}"));
            assert!(args == template::Args::from_arg_matches(&matches).unwrap(), "{words:?}");
            assert!(globals == Globals::from_arg_matches(&matches).unwrap(), "{words:?}");
            taken += 1;
        }
        assert!(taken > 500, "{taken}");
    }
}
