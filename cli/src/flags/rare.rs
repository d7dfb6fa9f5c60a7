//! Flags that few command lines have. Setting them all up takes as long as rendering a small chart.

use std::ops::Deref;

use clap::{Arg, ArgMatches, Args, Command, Error, FromArgMatches};

const LEAN: &str = "without_rare_flags";

/// Marks a command that has no flags yet, so that it will leave out each [`Rare`] group.
/// If it then refuses a command line, try again without the mark.
pub fn without_rare_flags(command: Command) -> Command {
    command.arg(Arg::new(LEAN).long("\0").default_value(""))
}

/// A group of flags that has its default where it was left out.
pub struct Rare<T>(T);

impl<T: Args + Default> Args for Rare<T> {
    fn augment_args(command: Command) -> Command {
        let is_lean = command.get_arguments().next().is_some_and(|first| first.get_id() == LEAN);
        if is_lean { command } else { T::augment_args(command) }
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: FromArgMatches + Default> FromArgMatches for Rare<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        Self::from_arg_matches_mut(&mut matches.clone())
    }

    fn from_arg_matches_mut(matches: &mut ArgMatches) -> Result<Self, Error> {
        let is_lean = matches.try_contains_id(LEAN).is_ok_and(|is_there| is_there);
        if is_lean { Ok(T::default()) } else { T::from_arg_matches_mut(matches) }.map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl<T> Deref for Rare<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
