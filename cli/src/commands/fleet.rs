//! `whelm fleet`

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use whelm_engine::{Context, Limits, List, Map, Value};
use whelm_fleet::{Bundle, Dialect, GitRepo, Inventory, Object, Renderer, Settings, Target};
use whelm_funcs::formats::{encode_json, encode_yaml};

use super::batch::runner::{Job, RunnerFlags};
use crate::flags::{Globals, LimitFlags, ReleaseFlags, read_input};
use crate::{output, remote};

/// Show what Rancher Fleet would deploy to each cluster
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// List the clusters that get the bundle, with the name and namespace of each release
    Targets(Common),
    /// Print the values that Fleet hands to Helm for each cluster
    Values(Common),
    /// Print the objects that reach each cluster
    Template {
        /// Also print the files of crds/
        #[arg(long)]
        include_crds: bool,
        /// Leave out hooks
        #[arg(long)]
        no_hooks: bool,
        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct Common {
    /// The bundle's folder, or its fleet.yaml
    bundle: PathBuf,
    /// The Cluster and ClusterGroup objects, or - for standard input
    #[arg(long, value_name = "FILE")]
    clusters: String,
    /// Show only this cluster; may be repeated
    #[arg(long, value_name = "NAME")]
    cluster: Vec<String>,
    /// The GitRepo whose targets apply [default: every cluster is a target]
    #[arg(long, value_name = "FILE")]
    gitrepo: Option<String>,
    /// The form of templates in values: fleet for ${ }, or global-fleet for {{ .global.fleet.clusterLabels.X }}
    #[arg(long, value_name = "NAME", default_value = "fleet")]
    dialect: Dialect,
    /// The format
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
    output: Format,
    /// Write DIR/CLUSTER.yaml or DIR/CLUSTER.json instead of printing
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
    #[command(flatten)]
    runner: RunnerFlags,
    #[command(flatten)]
    release: ReleaseFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Yaml,
    Json,
}

/// What is shown for one cluster.
enum Answer {
    Data(Map),
    Objects(Vec<Object>),
}

impl Job for Target<'_> {
    const NOUN: &'static str = "cluster";

    fn name(&self) -> String {
        self.cluster().into()
    }
}

pub fn run(args: Args, globals: &Globals) -> Result<ExitCode> {
    let (Verb::Targets(common) | Verb::Values(common) | Verb::Template { common, .. }) = &args.verb;
    let (load, release) =
        (common.limits.load_options(globals)?, common.release.options(globals, common.limits.limits())?);
    let mut settings = Settings { client: remote::client_off_stdout(globals), load, release, no_hooks: false };
    let (bundle, inventory) = warned(|warnings| common.read(warnings))?;
    let targets = warned(|warnings| bundle.targets(&inventory, warnings));
    if !common.cluster.is_empty() && targets.is_empty() {
        output::warn([format!("the bundle is not deployed to {}", common.cluster.join(", "))]);
    }
    let targets = common.runner.share(&targets);

    match args.verb {
        Verb::Targets(_) => common.show(targets, true, |target, _| {
            Ok(Answer::Data(Map::from_iter([("name", &*target.release_name()), ("namespace", target.namespace())])))
        }),
        Verb::Values(_) => {
            common.show(targets, true, |target, warnings| Ok(Answer::Data(target.values(&settings, warnings)?)))
        }
        Verb::Template { include_crds, no_hooks, .. } => {
            (settings.release.include_crds, settings.no_hooks) = (include_crds, no_hooks);
            let renderer = warned(|warnings| Renderer::new(&bundle, targets, &settings, warnings))?;
            common.show(targets, false, |target, warnings| Ok(Answer::Objects(renderer.objects(target, warnings)?)))
        }
    }
}

/// Runs a step, and reports each of its warnings once.
fn warned<T>(step: impl FnOnce(&mut Vec<String>) -> T) -> T {
    let (mut warnings, mut seen) = (Vec::new(), HashSet::new());
    let outcome = step(&mut warnings);
    output::warn(warnings.iter().filter(|warning| seen.insert(*warning)));
    outcome
}

impl Common {
    fn read(&self, warnings: &mut Vec<String>) -> Result<(Bundle, Inventory)> {
        let repo = match &self.gitrepo {
            Some(path) => GitRepo::parse(path, &read_input(path)?, warnings)?,
            None => GitRepo::default(),
        };
        let bundle = Bundle::read(&self.bundle, repo, self.dialect, warnings)?;
        let mut inventory = Inventory::parse(&self.clusters, &read_input(&self.clusters)?, warnings)?;
        if !self.cluster.is_empty() {
            inventory.keep_only(&self.cluster)?;
        }
        Ok((bundle, inventory))
    }

    /// Prints or writes the answer for each target. The printed answers form one map if `is_map`, and always in JSON.
    fn show<'a>(
        &self,
        targets: &[Target<'a>],
        is_map: bool,
        answer: impl Fn(&Target<'a>, &mut Vec<String>) -> Result<Answer> + Sync,
    ) -> Result<ExitCode> {
        let limits = self.limits.limits();
        let work = |target: &Target<'a>, warnings: &mut Vec<String>| {
            warnings.extend(target.warnings().map(String::from));
            let answer = answer(target, warnings)?;
            let Some(folder) = &self.output_dir else {
                return self.output.encode(limits, Some(target.cluster()), answer);
            };
            let extension = if self.output == Format::Json { "json" } else { "yaml" };
            let path = folder.join(format!("{}.{extension}", target.cluster()));
            let text = self.output.encode(limits, None, answer)?;
            write(folder, &path, &text).with_context(|| format!("cannot write {}", path.display()))?;
            Ok(format!("wrote {}\n", path.display()).into_bytes())
        };

        let (is_printed, mut is_first) = (self.output_dir.is_none(), true);
        let in_braces = is_printed && self.output == Format::Json;
        let tally = self.runner.run(targets, work, |text| {
            let separator = if std::mem::take(&mut is_first) { b"{\n" } else { b",\n" };
            if in_braces { output::print([separator, text.trim_ascii_end()].concat()) } else { output::print(text) }
        })?;
        let closed = match (is_first, in_braces) {
            (false, true) => output::print("\n}\n"),
            (true, _) if in_braces || (is_printed && is_map) => output::print("{}\n"),
            _ => Ok(()),
        };
        tally.exit_code().and_then(|code| closed.map(|()| code))
    }
}

impl Format {
    /// An answer on its own, or as the part of the whole output that is about `cluster`.
    fn encode(self, limits: Limits, cluster: Option<&str>, answer: Answer) -> Result<Vec<u8>> {
        let cx = &Context::new(limits);
        let value = match answer {
            Answer::Data(map) => Value::Map(map),
            Answer::Objects(objects) if self == Self::Json => {
                objects.into_iter().map(|object| Value::Map(object.fields)).collect::<List>().into()
            }
            Answer::Objects(objects) => {
                let (heading, mut text) =
                    (cluster.map(|name| format!("# Cluster: {name}\n")).unwrap_or_default(), Vec::new());
                for Object { source, fields } in objects {
                    // A file's name may hold a line break, which would end the comment.
                    let source =
                        source.replace(|one: char| one.is_control() || one > '\u{2027}' && one.is_whitespace(), "?");
                    text.extend_from_slice(format!("---\n{heading}# Source: {source}\n").as_bytes());
                    text.append(&mut encode_yaml(cx, &fields.into())?);
                }
                return Ok(text);
            }
        };
        Ok(match (self, cluster) {
            (Self::Yaml, Some(name)) => encode_yaml(cx, &Map::from_iter([(name, value)]).into())?,
            (Self::Yaml, None) => encode_yaml(cx, &value)?,
            (Self::Json, _) => {
                let key = cluster.map(|name| format!("  \"{name}\": ")).unwrap_or_default();
                [key.as_bytes(), &encode_json(cx, &value)?, b"\n"].concat()
            }
        })
    }
}

/// The output folder is often part of the checkout under review, so links in it are not followed.
fn write(folder: &Path, path: &Path, text: &[u8]) -> Result<()> {
    ensure!(!path.ancestors().take_while(|part| *part != folder).any(Path::is_symlink), "it is behind a symbolic link");
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    Ok(fs::write(path, text)?)
}
