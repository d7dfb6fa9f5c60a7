//! Tests of the built program.

mod conform;
mod images;
mod jinja;
mod recorded;
mod remote;
mod template;
