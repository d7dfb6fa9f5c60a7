//! `whelm dependency`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use whelm_helm::{Chart, LoadOptions};
use whelm_repo::{Client, DependencyOptions, dependency_status, redact, stray_charts};

use crate::flags::{ConnectionFlags, Globals, SignatureFlags};
use crate::listing::table;
use crate::{output, real_helm, remote};

/// Fetch or list a chart's dependencies
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Fill charts/ with the versions in Chart.lock
    Build(Fetch),
    /// Fill charts/ with the newest versions that Chart.yaml allows, and write Chart.lock
    #[command(visible_alias = "up")]
    Update(Fetch),
    /// List the dependencies and whether charts/ has them
    #[command(visible_alias = "ls")]
    List {
        /// The chart's folder or archive
        #[arg(default_value = ".")]
        chart: PathBuf,
        /// Cut the table's cells at this width
        #[arg(long, value_name = "N", default_value_t = 80)]
        max_col_width: usize,
    },
}

#[derive(clap::Args)]
struct Fetch {
    /// The chart's folder
    #[arg(default_value = ".")]
    chart: PathBuf,
    /// Use the cached indexes as they are
    #[arg(long)]
    skip_refresh: bool,
    #[command(flatten)]
    signature: SignatureFlags,
    #[command(flatten, next_help_heading = "OCI registries")]
    connection: ConnectionFlags,
}

pub fn run(args: Args, globals: &Globals) -> Result<ExitCode> {
    match args.action {
        Action::Build(fetch) => fetch.run(globals, Client::build_dependencies),
        Action::Update(fetch) => fetch.run(globals, Client::update_dependencies),
        Action::List { chart, max_col_width } => {
            output::print(list(&chart, max_col_width, &globals.load_options()?)?)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

type Work = fn(&Client, &Path, &DependencyOptions) -> whelm_repo::Result<()>;

impl Fetch {
    fn run(self, globals: &Globals, work: Work) -> Result<ExitCode> {
        if self.signature.verify {
            return real_helm::hand_over("--verify");
        }
        let options = DependencyOptions {
            registry_access: self.connection.access(),
            skip_refresh: self.skip_refresh,
            verbose: globals.debug(),
            load: globals.load_options()?,
        };
        work(remote::client(globals), &self.chart, &options)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn list(path: &Path, widest: usize, options: &LoadOptions) -> Result<String> {
    let chart = Chart::load(path, options)?;
    let Some(declared) = &chart.metadata().dependencies else {
        return Ok(format!("WARNING: no dependencies at {}\n", whelm_repo::charts_folder(path).display()));
    };
    let addresses: Vec<_> = declared.iter().map(|dependency| redact(&dependency.repository)).collect();
    let mut rows = vec![["NAME", "VERSION", "REPOSITORY", "STATUS"]];
    for (dependency, address) in declared.iter().zip(&addresses) {
        rows.push([
            &dependency.name,
            &dependency.version,
            address,
            dependency_status(path, &chart, dependency, options),
        ]);
    }
    let warnings: String = stray_charts(path, declared, options).into_iter().map(|line| line + "\n").collect();
    Ok(format!("{}\n{warnings}", table(&rows, widest)))
}
