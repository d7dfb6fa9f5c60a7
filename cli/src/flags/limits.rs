//! What stops a runaway chart.

use whelm_engine::{ErrorKind, Limit};
use whelm_helm::{Error, Limits, LoadOptions};

use super::Globals;

const MIB: u64 = 1 << 20;

#[derive(clap::Args)]
#[cfg_attr(test, derive(PartialEq))]
#[command(next_help_heading = "Limits", about = None, long_about = None)]
pub struct LimitFlags {
    /// Levels of nested values, include and tpl
    #[arg(long, value_name = "N", default_value_t = LimitFlags::default().max_nesting)]
    max_nesting: usize,
    /// Loop iterations, calls and other units of work in one release
    #[arg(long, value_name = "N", default_value_t = LimitFlags::default().max_steps)]
    max_steps: u64,
    /// Memory for the values and output of one release
    #[arg(long, value_name = "MIB", default_value_t = LimitFlags::default().max_memory)]
    max_memory: u64,
    /// Unpacked size of a chart archive
    #[arg(long, value_name = "MIB", default_value_t = LimitFlags::default().max_archive_size)]
    max_archive_size: u64,
}

impl Default for LimitFlags {
    fn default() -> Self {
        let Limits { nesting: max_nesting, steps: max_steps, memory } = Limits::DEFAULT;
        Self {
            max_nesting,
            max_steps,
            max_memory: memory as u64 / MIB,
            max_archive_size: LoadOptions::ARCHIVE_SIZE / MIB,
        }
    }
}

impl LimitFlags {
    /// The limits on rendering.
    pub fn limits(&self) -> Limits {
        let memory = usize::try_from(self.max_memory.saturating_mul(MIB)).unwrap_or(usize::MAX);
        Limits { nesting: self.max_nesting, steps: self.max_steps, memory }
    }

    /// How to load charts.
    pub fn load_options(&self, globals: &Globals) -> anyhow::Result<LoadOptions> {
        Ok(LoadOptions { archive_size: self.max_archive_size.saturating_mul(MIB), ..globals.load_options()? })
    }
}

/// Names the flag that raises the limit behind `error`.
pub fn limit_advice(error: &anyhow::Error) -> Option<String> {
    let flag = match error.downcast_ref()? {
        Error::ArchiveSize { .. } => "--max-archive-size",
        Error::Template(error) => match error.kind() {
            ErrorKind::Limit(Limit::Nesting(_)) => "--max-nesting",
            ErrorKind::Limit(Limit::Steps(_)) => "--max-steps",
            ErrorKind::Limit(Limit::Memory(_)) => "--max-memory",
            _ => return None,
        },
        _ => return None,
    };
    Some(format!("If the chart really needs more, raise {flag}."))
}
