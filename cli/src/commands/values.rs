//! `whelm values`

use std::fmt::Write;
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use anyhow::Result;
use whelm_engine::Context;
use whelm_explain::{Leaf, Resolved};
use whelm_funcs::formats::{encode_json, encode_yaml};

use crate::flags::{ChartArgs, Globals};
use crate::output;

/// Print the values that a chart's templates get, those of its subcharts included
///
/// Nothing is masked: the output holds any secret that the values do.
#[derive(clap::Args)]
pub struct Args {
    /// List each leaf with the file or flag that set it, and what it overrode
    #[arg(long)]
    origins: bool,
    /// How to print the values
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,
    #[command(flatten)]
    chart: ChartArgs,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Yaml,
    Json,
}

pub fn run(args: Args, globals: &Globals) -> Result<ExitCode> {
    let settings = args.chart.load(globals)?;
    if args.origins {
        let resolved = ManuallyDrop::new(Resolved::new(&settings.chart, &settings.values, &settings.options)?);
        output::warn(resolved.release().warnings());
        match args.output {
            Format::Yaml => output::print(listing(&resolved.leaves())?)?,
            Format::Json => output::print_json(&resolved.leaves())?,
        }
    } else {
        let (cx, values) = (Context::new(settings.options.limits), settings.release()?.values().clone().into());
        match args.output {
            Format::Yaml => output::print(encode_yaml(&cx, &values)?)?,
            Format::Json => output::print([encode_json(&cx, &values)?, b"\n".to_vec()].concat())?,
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn listing(leaves: &[Leaf]) -> Result<String> {
    let mut out = String::new();
    for Leaf { path, value, set_by, overrides } in leaves {
        write!(out, "{path}: {value}")?;
        set_by.iter().try_for_each(|set_by| write!(out, "  # {set_by}"))?;
        overrides.iter().try_for_each(|lost| write!(out, ", over {} from {}", lost.value, lost.set_by))?;
        out.push('\n');
    }
    Ok(out)
}
