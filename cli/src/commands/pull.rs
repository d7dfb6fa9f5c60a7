//! `whelm pull`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use crate::flags::{Globals, RepositoryFlags, SignatureFlags};
use crate::{real_helm, remote};

/// Download charts from a repository or a registry
#[derive(clap::Args)]
pub struct Args {
    /// REPOSITORY/NAME, oci://HOST/PATH/NAME, an archive's URL, or a name with --repo
    #[arg(value_name = "CHART", required = true)]
    charts: Vec<String>,
    /// Write into this folder
    #[arg(short, long, value_name = "DIR")]
    destination: Option<String>,
    /// Unpack each chart instead of keeping its archive
    #[arg(long)]
    untar: bool,
    /// With --untar, unpack into this folder, taken from --destination
    #[arg(long, value_name = "DIR")]
    untardir: Option<String>,
    /// Also fetch the provenance file; needs a real Helm
    #[arg(long)]
    prov: bool,
    #[command(flatten)]
    signature: SignatureFlags,
    #[command(flatten)]
    repository: RepositoryFlags,
}

pub fn run(args: Args, globals: &Globals) -> Result<ExitCode> {
    if args.signature.verify || args.prov {
        return real_helm::hand_over(if args.prov { "--prov" } else { "--verify" });
    }
    let (client, options) = (remote::client(globals), globals.load_options()?);
    let destination = Path::new(args.destination.as_deref().unwrap_or_default());
    for chart in &args.charts {
        let archive = client.fetch(&args.repository.reference(chart))?;
        if args.untar {
            archive.unpack(&destination.join(args.untardir.as_deref().unwrap_or_default()), &options)?;
        } else {
            archive.save(destination)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
