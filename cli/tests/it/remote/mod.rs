//! Repositories, registries and the tools that call Helm, against servers inside the test process.

mod callers;
mod dependencies;
mod faults;
#[cfg(unix)]
mod programs;
mod registries;
mod repositories;
mod sandbox;
mod server;
