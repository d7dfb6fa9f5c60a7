//! The tests of Jinja2 and Ansible, as in `value is defined`. One module for each family.

mod comparisons;
mod files;
mod results;
mod strings;
mod types;
mod versions;

use crate::error::Result;
use crate::plugins::Table;
use crate::python::{Args, Value};

pub use self::types::strict_bool;

pub const TABLES: &[Table] =
    &[comparisons::TESTS, files::TESTS, results::TESTS, strings::TESTS, types::TESTS, versions::TESTS];

/// The answer of a test that takes no arguments.
fn answer(args: Args, outcome: impl Into<Value>) -> Result<Value> {
    args.none().map(|()| outcome.into())
}
