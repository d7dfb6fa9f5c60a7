//! Tests of the built program.

mod batch;
mod conform;
mod fleet;
mod images;
mod jinja;
mod recorded;
mod remote;
mod template;
