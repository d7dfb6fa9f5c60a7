//! Tests of the built program.

mod batch;
mod conform;
mod explain;
mod fleet;
mod folder;
mod images;
mod jinja;
mod recorded;
mod remote;
mod template;
