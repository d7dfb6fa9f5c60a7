//! `whelm repo`.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use whelm_repo::{Client, Repository, redact, require_own_scheme};

use crate::flags::{ConnectionFlags, Globals};
use crate::listing::{Format, table};
use crate::{output, remote};

/// Add, update, list and remove chart repositories, in the files that Helm uses
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add a repository and download its index
    Add(Box<Add>),
    /// Download the indexes again
    #[command(visible_alias = "up")]
    Update(Update),
    /// List the repositories
    #[command(visible_alias = "ls")]
    List(List),
    /// Remove repositories
    #[command(visible_alias = "rm")]
    Remove {
        /// Their names
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
    },
}

#[derive(clap::Args)]
struct Add {
    /// What to call it in NAME/CHART
    name: String,
    /// The folder that holds its index.yaml
    url: String,
    /// Replace a repository of the same name
    #[arg(long)]
    force_update: bool,
    /// Read the password from standard input
    #[arg(long)]
    password_stdin: bool,
    #[command(flatten)]
    connection: ConnectionFlags,
    /// The time allowed for the download, such as 2m
    #[arg(long, value_name = "DURATION", value_parser = parse_timeout)]
    timeout: Option<Duration>,
    #[arg(long, hide = true)]
    allow_deprecated_repos: bool,
    #[arg(long, hide = true)]
    no_update: bool,
}

#[derive(clap::Args)]
struct Update {
    /// Only these repositories
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The time allowed for each download, such as 2m
    #[arg(long, value_name = "DURATION", value_parser = parse_timeout)]
    timeout: Option<Duration>,
    /// Fail if any download fails, as Helm 4 always does
    #[arg(long)]
    fail_on_repo_update_fail: bool,
}

#[derive(clap::Args)]
struct List {
    /// The format
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,
    /// Leave out the table's heading
    #[arg(long)]
    no_headers: bool,
}

fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    let nanoseconds =
        whelm_funcs::go::time::Duration::parse(text.as_bytes()).and_then(|span| u64::try_from(span.0).ok());
    nanoseconds.map(Duration::from_nanos).ok_or("expected a duration such as 2m30s")
}

pub fn run(args: Args, globals: &Globals) -> Result<ExitCode> {
    let (client, is_helm_4) = (remote::client(globals), globals.helm()?.behaviours().has_helm_4_flags);
    match args.action {
        Action::Add(add) => add.run(client)?,
        Action::Update(update) => update.run(client, is_helm_4)?,
        Action::List(list) => list.run(client, is_helm_4)?,
        Action::Remove { names } => {
            for name in names {
                client.remove_repository(&name)?;
                output::print(format!("{name:?} has been removed from your repositories\n"))?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

impl Add {
    fn run(self, client: &Client) -> Result<()> {
        require_own_scheme(&self.url)?;
        let mut access = self.connection.access();
        access.timeout = self.timeout.filter(|timeout| !timeout.is_zero());
        if !access.username.is_empty() && access.password.is_empty() {
            access.password = remote::read_password(self.password_stdin)?;
        }
        let repository = Repository { name: self.name, url: self.url, access };
        let outcome = match client.add_repository(&repository, self.force_update)? {
            true => "has been added to your repositories",
            false => "already exists with the same configuration, skipping",
        };
        output::print(format!("{:?} {outcome}\n", repository.name))
    }
}

impl Update {
    fn run(self, client: &Client, is_helm_4: bool) -> Result<()> {
        let mut repositories = client.repositories()?;
        ensure!(!repositories.is_empty(), "no repositories found. You must add one before updating");
        for name in &self.names {
            let is_known = repositories.iter().any(|repository| repository.name == *name);
            ensure!(is_known, "no repositories found matching '{name}'.  Nothing will be updated");
        }
        repositories.retain(|repository| self.names.is_empty() || self.names.contains(&repository.name));
        for repository in &mut repositories {
            require_own_scheme(&repository.url)?;
            repository.access.timeout = self.timeout.filter(|timeout| !timeout.is_zero());
        }
        Ok(client.update_repositories(&repositories, is_helm_4 || self.fail_on_repo_update_fail)?)
    }
}

impl List {
    fn run(self, client: &Client, is_helm_4: bool) -> Result<()> {
        #[derive(serde::Serialize)]
        struct Row {
            name: String,
            url: String,
        }
        let listed: Vec<_> =
            client.repositories()?.into_iter().map(|one| Row { url: redact(&one.url), name: one.name }).collect();
        if listed.is_empty() && self.output == Format::Table {
            ensure!(is_helm_4, "no repositories to show");
            output::report("no repositories to show");
            return Ok(());
        }
        let heading = (!self.no_headers).then_some(["NAME", "URL"]);
        let rows: Vec<_> = heading.into_iter().chain(listed.iter().map(|row| [&*row.name, &*row.url])).collect();
        self.output.print(&listed, || table(&rows, 0))
    }
}
