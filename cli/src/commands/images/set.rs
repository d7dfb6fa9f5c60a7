//! `whelm images set`

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use whelm_images::Reference;

use super::{diff, in_file, shown};
use crate::flags::read_input;
use crate::output;

/// Set the tag and digest of an image wherever the files use it, and change nothing else
///
/// Prints the result unless --write is given. It is an error if no file uses the image.
#[derive(clap::Args)]
pub struct Args {
    /// The image with its new tag: NAME:TAG or NAME:TAG@DIGEST
    #[arg(value_name = "REF")]
    reference: String,
    /// A file of objects or values, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<String>,
    /// Change only the image at this path, as `images list` shows it
    #[arg(long)]
    path: Option<String>,
    /// Change the files in place: all of them, or none if anything fails
    #[arg(short, long)]
    write: bool,
    /// Print the changes as a unified diff
    #[arg(long)]
    diff: bool,
    /// Print the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

struct Edited<'a> {
    file: &'a str,
    before: Vec<u8>,
    after: Vec<u8>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let modes = [args.write, args.diff, args.check].into_iter().filter(|&chosen| chosen).count();
    ensure!(modes <= 1, "choose one of --write, --diff and --check");
    for file in args.files.iter().filter(|_| args.write) {
        let is_special = file == "-" || Path::new(file).metadata().is_ok_and(|found| !found.is_file());
        ensure!(!is_special, "--write changes only regular files, and {} is not one", shown(file));
    }
    let files = args.edit()?;
    let changed: Vec<_> = files.iter().filter(|edited| edited.before != edited.after).collect();
    if args.write {
        whelm_repo::replace_files(changed.iter().map(|edited| (Path::new(edited.file), &*edited.after)))?;
        changed.iter().for_each(|edited| output::report(format_args!("updated {}", edited.file)));
    } else if args.check {
        output::print(changed.iter().flat_map(|edited| [edited.file, "\n"]).collect::<String>())?;
        return Ok(if changed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    } else if args.diff {
        changed
            .iter()
            .try_for_each(|edited| output::print(diff::unified(edited.file, &edited.before, &edited.after)))?;
    } else if let [only] = &files[..] {
        output::print(&only.after)?;
    } else {
        files.iter().try_for_each(|edited| output::print(edited.in_stream()))?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn edit(&self) -> Result<Vec<Edited<'_>>> {
        let wanted: Reference = self.reference.parse()?;
        let (mut files, mut matches) = (Vec::new(), 0);
        for file in &self.files {
            let before = read_input(file)?;
            let update = whelm_images::set(&before, &wanted, self.path.as_deref())
                .map_err(|error| in_file(file, &before, error))?;
            matches += update.matches;
            files.push(Edited { file, before, after: update.text });
        }
        let place = self.path.as_ref().map(|path| format!(" at {path}")).unwrap_or_default();
        let scope = if let [only] = &self.files[..] { shown(only) } else { "any of the files" };
        ensure!(matches > 0, "no image {}{place} in {scope}; `whelm images list` shows what is there", wanted.name);
        Ok(files)
    }
}

impl Edited<'_> {
    /// The result as part of a stream of documents.
    fn in_stream(&self) -> Vec<u8> {
        let text = self.after.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&self.after);
        let header = format!("---\n# Source: {}\n", self.file.escape_debug());
        [header.as_bytes(), text, if text.ends_with(b"\n") { b"" } else { b"\n" }].concat()
    }
}
