//! Tests of the built program.

mod conform;
mod jinja;
mod recorded;
mod remote;
mod template;
