//! Checks whelm against the real tools, from the outside.
//!
//! A [`Case`] is a command line with its files. A [`Program`] runs it and gives an [`Answer`]. A [`Topic`] is a file of
//! cases with the answers recorded from the real tool, which [`replay`] holds whelm to. [`compare`] runs whelm beside
//! a live Helm, whose output may change from run to run.

mod answer;
mod case;
mod comparison;
mod program;
mod replay;
mod samples;
mod topic;

pub use answer::Answer;
pub use case::{Case, Entry};
pub use comparison::{Comparison, Verdict, compare};
pub use program::{ENVIRONMENT, Program, helm_version};
pub use replay::replay;
use samples::{Samples, short_diff};
pub use topic::{Recorded, Topic, text_or_base64};

/// The versions of Helm that cases are recorded from, newest first.
pub const HELM_VERSIONS: [&str; 3] = ["4.2.0", "4.1.3", "3.19.0"];

/// The checkout that this crate was built from.
pub fn project_root() -> &'static std::path::Path {
    std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}
