//! `whelm show`.

use std::process::ExitCode;

use anyhow::Result;

use crate::flags::{Globals, RepositoryFlags, SignatureFlags};
use crate::{output, real_helm};

/// Print a chart's metadata or its default values
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    part: Part,
}

#[derive(clap::Subcommand)]
enum Part {
    /// Print Chart.yaml, as Helm understands it
    Chart(Subject),
    /// Print values.yaml
    Values {
        /// Print only what this expression selects; needs a real Helm
        #[arg(long, value_name = "EXPRESSION")]
        jsonpath: Option<String>,
        #[command(flatten)]
        subject: Subject,
    },
}

#[derive(clap::Args)]
struct Subject {
    /// A folder, an archive, REPOSITORY/NAME, oci://HOST/PATH/NAME, a URL, or a name with --repo
    chart: String,
    #[command(flatten)]
    signature: SignatureFlags,
    #[command(flatten)]
    repository: RepositoryFlags,
}

pub fn run(args: Args, globals: &Globals) -> Result<ExitCode> {
    let (Part::Chart(subject) | Part::Values { subject, .. }) = &args.part;
    if subject.signature.verify {
        return real_helm::hand_over("--verify");
    }
    if matches!(&args.part, Part::Values { jsonpath: Some(expression), .. } if !expression.is_empty()) {
        return real_helm::hand_over("--jsonpath");
    }
    let (located, options) = (subject.repository.locate(&subject.chart, globals)?, globals.load_options()?);
    let chart = located.load(&options)?;
    let text = match args.part {
        Part::Chart(_) => Some(whelm_repo::chart_yaml(chart.metadata())?.into()),
        Part::Values { .. } => {
            located.files(&options)?.into_iter().rfind(|f| f.name == "values.yaml").map(|f| f.contents)
        }
    };
    if let Some(text) = text {
        output::print([&text[..], b"\n"].concat())?;
    }
    Ok(ExitCode::SUCCESS)
}
