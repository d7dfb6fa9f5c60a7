//! Which manifests to print.

use whelm_helm::{Options, Selection};

use super::{Field, Usual};

#[derive(clap::Args, Default)]
#[cfg_attr(test, derive(PartialEq))]
#[command(next_help_heading = "Output", about = None, long_about = None)]
pub struct SelectionFlags {
    /// Print only what this template wrote, such as templates/service.yaml or a pattern
    #[arg(short, long, value_name = "PATH")]
    show_only: Vec<String>,
    /// Print the files of crds/ first
    #[arg(long)]
    include_crds: bool,
    /// Leave out hooks
    #[arg(long)]
    no_hooks: bool,
    /// Leave out test hooks
    #[arg(long)]
    skip_tests: bool,
}

impl Usual for SelectionFlags {
    fn field(&mut self, flag: &str) -> Option<Field<'_>> {
        Some(match flag {
            "--show-only" | "-s" => Field::Many(&mut self.show_only),
            "--include-crds" => Field::Switch(&mut self.include_crds),
            "--no-hooks" => Field::Switch(&mut self.no_hooks),
            "--skip-tests" => Field::Switch(&mut self.skip_tests),
            _ => return None,
        })
    }
}

impl SelectionFlags {
    /// The selection. Whether there are CRDs to select is an option of the release.
    pub fn apply(self, options: &mut Options) -> Selection {
        options.include_crds = self.include_crds;
        Selection { no_hooks: self.no_hooks, skip_tests: self.skip_tests, show_only: self.show_only }
    }
}
