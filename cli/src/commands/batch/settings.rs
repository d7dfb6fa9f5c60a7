//! The options that releases have in common. They are `template`'s own flags, read by the same parser.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use whelm_helm::{Chart, LoadOptions, Options, Selection};

use crate::flags::{Globals, LimitFlags, ReleaseFlags, RepositoryFlags, SelectionFlags};
use crate::post_renderer::{Found, PostRenderer, PostRendererFlags};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct Flags {
    /// Do not check values against values.schema.json
    #[arg(long)]
    skip_schema_validation: bool,
    /// Fetch a chart's dependencies first if any is missing
    #[arg(long)]
    dependency_update: bool,
    #[command(flatten)]
    release: ReleaseFlags,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    post_renderer: PostRendererFlags,
    #[command(flatten)]
    repository: RepositoryFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

/// Flags as they were given: the arguments of each by its long name. A switch has `true` or `false`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Given(pub BTreeMap<String, Vec<String>>);

/// Takes [`Flags`] from the command line, and keeps them and the global flags unparsed for releases to override.
impl Args for Given {
    fn augment_args(command: Command) -> Command {
        // It is refused here, and belongs with a release.
        Flags::augment_args(command).mut_arg("password", |arg| arg.hide(true))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}

impl FromArgMatches for Given {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Self::default();
        given.update_from_arg_matches(matches).map(|()| given)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for arg in definition().get_arguments() {
            let id = arg.get_id().as_str();
            let is_given =
                matches.ids().any(|known| known == id) && matches.value_source(id) == Some(ValueSource::CommandLine);
            if let Some(long) = arg.get_long().filter(|_| is_given) {
                let words = matches.get_raw(id).into_iter().flatten().map(|word| word.to_string_lossy().into());
                self.0.insert(long.into(), words.collect());
            }
        }
        Ok(())
    }
}

fn definition() -> Command {
    Globals::augment_args(Flags::augment_args(Command::new("batch").no_binary_name(true)))
}

/// One combination of options, checked.
pub struct Settings {
    pub options: Options,
    pub selection: Selection,
    pub load: LoadOptions,
    /// The flags that decide which chart is loaded, and how.
    pub for_loading: Given,
    pub globals: Globals,
    repository: RepositoryFlags,
    dependency_update: bool,
    post_renderer: PostRendererFlags,
}

impl Settings {
    pub fn find_chart(&self, chart: &str) -> Result<Chart> {
        self.repository.find_chart(chart, self.dependency_update, &self.globals, &self.load)
    }

    pub fn post_renderer(&self) -> Result<Option<Box<PostRenderer>>> {
        match self.post_renderer.find(&self.globals)? {
            Some(Found::NeedsHelm) => bail!("only a real Helm can run this post-renderer; use `whelm template`"),
            Some(Found::Program(program)) => Ok(Some(program)),
            None => Ok(None),
        }
    }
}

/// Makes each combination of options into [`Settings`] once.
pub struct Parser {
    command: Command,
    loading_flags: Vec<String>,
    known: HashMap<Given, Arc<Settings>>,
}

impl Parser {
    pub fn new() -> Self {
        let repository = RepositoryFlags::augment_args(Command::new(""));
        let others = ["helm-version", "dependency-update", "max-archive-size"];
        let loading_flags =
            repository.get_arguments().filter_map(Arg::get_long).chain(others).map(String::from).collect();
        Self { command: definition(), loading_flags, known: HashMap::new() }
    }

    /// The flags that a release may have of its own. Of the global ones, the others hold for the whole process.
    pub fn flags(&self) -> impl Iterator<Item = (&str, &Arg)> {
        let named = self.command.get_arguments().filter_map(|arg| Some((arg.get_long()?, arg)));
        named.filter(|(long, arg)| *long != "help" && (!arg.is_global_set() || *long == "helm-version"))
    }

    pub fn settings(&mut self, given: Given) -> Result<Arc<Settings>> {
        if let Some(known) = self.known.get(&given) {
            return Ok(known.clone());
        }
        let mut words = Vec::new();
        for arg in self.command.get_arguments() {
            let Some((long, arguments)) = arg.get_long().and_then(|long| given.0.get_key_value(long)) else { continue };
            if arg.get_action().takes_values() {
                words.extend(arguments.iter().map(|argument| format!("--{long}={argument}")));
            } else if arguments.iter().any(|argument| crate::flags::parse_switch(argument) == Ok(true)) {
                words.push(format!("--{long}"));
            }
        }
        let matches = self.command.try_get_matches_from_mut(words).map_err(|error| {
            anyhow!("{}", error.to_string().trim_start_matches("error: ").lines().next().unwrap_or_default())
        })?;
        let (flags, globals) = (Flags::from_arg_matches(&matches)?, Globals::from_arg_matches(&matches)?);
        let mut options = Options {
            skip_schema_validation: flags.skip_schema_validation,
            ..flags.release.options(&globals, flags.limits.limits())?
        };
        let (selection, load) = (flags.selection.apply(&mut options), flags.limits.load_options(&globals)?);
        let mut for_loading = given.clone();
        for_loading.0.retain(|long, _| self.loading_flags.contains(long));
        let Flags { repository, dependency_update, post_renderer, .. } = flags;
        let settings = Arc::new(Settings {
            options,
            selection,
            load,
            for_loading,
            globals,
            repository,
            dependency_update,
            post_renderer,
        });
        Ok(self.known.entry(given).or_insert(settings).clone())
    }
}
