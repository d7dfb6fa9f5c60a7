//! `whelm check`

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use whelm_explain::{Finding, Location};

use crate::flags::{ChartArgs, Globals, InstallFlags};
use crate::output;

/// Find values that have no effect, duplicate keys, and numbers that change on the way
///
/// Exits with 1 if there is any finding.
#[derive(clap::Args)]
pub struct Args {
    /// How to print the findings
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,
    #[command(flatten)]
    chart: ChartArgs,
    #[command(flatten)]
    _install: InstallFlags,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// With the source lines
    #[default]
    Text,
    /// A list of objects
    Json,
    /// Annotations for GitHub Actions
    Github,
}

pub fn run(args: Args, globals: &Globals) -> Result<ExitCode> {
    let findings = args.chart.load(globals)?.traced(globals, |traced| traced.check())?;
    let in_colour = output::wants_colour(globals, &io::stdout());
    match args.output {
        Format::Text => output::print(findings.iter().map(|finding| text(finding, in_colour)).collect::<String>())?,
        Format::Json => output::print_json(&findings)?,
        Format::Github => output::print(findings.iter().map(annotation).collect::<String>())?,
    }
    if findings.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    output::report(format_args!("{} finding{}", findings.len(), if findings.len() == 1 { "" } else { "s" }));
    Ok(ExitCode::FAILURE)
}

fn text(finding: &Finding, in_colour: bool) -> String {
    format!("{}: {}\n{}\n\n", <&str>::from(finding.rule), finding.message, finding.report().render(in_colour))
}

/// A workflow command. Keys and paths are the user's text, and must not be able to start another.
fn annotation(finding: &Finding) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let place = finding.location.as_ref().map(|Location { file, line, column }| {
        let file = data(file.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
        format!("file={file},line={line},col={column},")
    });
    let message = [Some(&finding.message), finding.help.as_ref()].into_iter().flatten().map(|line| data(line));
    let (title, message) = (<&str>::from(finding.rule), message.collect::<Vec<_>>().join("%0A"));
    format!("::error {}title={title}::{message}\n", place.unwrap_or_default())
}
