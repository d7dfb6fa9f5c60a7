//! `whelm search repo`.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use whelm_funcs::go::regex::Regex;
use whelm_repo::Found;

use crate::flags::{ANY_VERSION, Globals};
use crate::listing::{Format, table};
use crate::remote;

/// Search for charts
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    place: Place,
}

#[derive(clap::Subcommand)]
enum Place {
    /// Search the cached indexes of the repositories that were added
    Repo(Query),
}

#[derive(clap::Args)]
struct Query {
    /// Text to find in a chart's name, description or keywords
    #[arg(value_name = "KEYWORD")]
    words: Vec<String>,
    /// Take the keyword for a regular expression
    #[arg(short, long)]
    regexp: bool,
    /// List every version, not only the newest
    #[arg(short = 'l', long)]
    versions: bool,
    /// Only versions in this range
    #[arg(long, value_name = "RANGE")]
    version: Option<String>,
    /// Without --version, also list pre-releases
    #[arg(long)]
    devel: bool,
    /// Fail if nothing is found
    #[arg(long)]
    fail_on_no_result: bool,
    /// Cut the table's cells at this width
    #[arg(long, value_name = "N", default_value_t = 50)]
    max_col_width: usize,
    /// The format
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,
}

pub fn run(Args { place: Place::Repo(query) }: Args, globals: &Globals) -> Result<ExitCode> {
    let keyword = query.words.join(" ");
    let pattern = query.regexp.then(|| Regex::new(keyword.as_bytes())).transpose()?;
    let keyword = keyword.to_lowercase();
    let text_before_match = |line: &str| match &pattern {
        Some(pattern) => Some(line.get(..pattern.find(line.as_bytes(), 1).first()?.start)?.to_owned()),
        None => line.to_lowercase().split_once(&keyword).map(|(before, _)| before.to_owned()),
    };
    let usual_range = if query.devel { ANY_VERSION } else { ">0.0.0" };
    let range = query.version.as_deref().filter(|range| !range.is_empty()).unwrap_or(usual_range);
    let found = remote::client(globals).search(text_before_match, range, query.versions)?;
    ensure!(!(found.is_empty() && query.fail_on_no_result), "no results found");
    query.output.print(&found, || as_table(&found, query.max_col_width))?;
    Ok(ExitCode::SUCCESS)
}

fn as_table(found: &[Found], widest: usize) -> String {
    if found.is_empty() {
        return "No results found\n".to_owned();
    }
    let mut rows = vec![["NAME", "CHART VERSION", "APP VERSION", "DESCRIPTION"]];
    rows.extend(found.iter().map(|one| [&*one.name, &one.version, &one.app_version, &one.description]));
    table(&rows, widest)
}
