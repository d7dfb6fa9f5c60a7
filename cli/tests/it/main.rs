//! Tests of the built program.

mod conform;
mod recorded;
mod remote;
