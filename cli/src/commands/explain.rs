//! `whelm explain`

use std::fmt::Write;
use std::process::ExitCode;

use anyhow::Result;
use whelm_explain::{Explanation, Target};

use crate::flags::{ChartArgs, Globals, InstallFlags, SelectionFlags};
use crate::output;

/// Say which template lines and which values made a part of the output
///
/// Give the same chart and flags as to `whelm template`. What may be secret is masked.
#[derive(clap::Args)]
pub struct Args {
    /// A line of what `whelm template` prints
    #[arg(long, value_name = "N", required_unless_present = "object", conflicts_with = "object")]
    line: Option<usize>,
    /// An object of the output, such as Deployment/web
    #[arg(long, value_name = "KIND/NAME")]
    object: Option<String>,
    /// A field of that object, such as spec.template.spec.containers[0].image
    #[arg(long, requires = "object", conflicts_with = "line")]
    path: Option<String>,
    /// How to print the answer
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    output: output::Format,
    #[command(flatten)]
    chart: ChartArgs,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    _install: InstallFlags,
}

pub fn run(args: Args, globals: &Globals) -> Result<ExitCode> {
    let mut settings = args.chart.load(globals)?;
    let selection = args.selection.apply(&mut settings.options);
    let field = || Target::Field { object: args.object.unwrap_or_default(), path: args.path.unwrap_or_default() };
    let target = args.line.map_or_else(field, Target::Line);
    let explanation = settings.traced(globals, |traced| traced.explain(&target, &selection))?;
    match args.output {
        output::Format::Text => output::print(text(&explanation)?)?,
        output::Format::Json => output::print_json(&explanation)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn text(explanation: &Explanation) -> Result<String> {
    let Explanation { line, text, source, written_by, values } = explanation;
    let mut out = String::new();
    for (number, text) in (*line..).zip(text.split('\n')) {
        writeln!(out, "{number:>5} | {text}")?;
    }
    match (&written_by[..], &source[..]) {
        ([], "") => writeln!(out, "\nHelm adds this line.")?,
        ([], _) => writeln!(out, "\nNo template wrote this. Helm prints it with {source}.")?,
        _ => writeln!(out, "\nWritten by")?,
    }
    for writer in written_by {
        writeln!(out, "  {}\n      {}", writer.location, writer.code)?;
        writer.called_from.iter().try_for_each(|caller| writeln!(out, "    called from {caller}"))?;
    }
    if !values.is_empty() {
        writeln!(out, "\nValues")?;
    }
    values.iter().try_for_each(|input| writeln!(out, "  {}: {}  # {}", input.path, input.value, input.set_by))?;
    Ok(out)
}
