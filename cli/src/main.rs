//! A fast drop-in for `helm template`. This crate holds flags, printing and exit codes, and no rendering logic.
#![cfg_attr(all(static_glibc, not(test)), no_main)]

mod command_line;
mod commands;
mod diagnosis;
mod flags;
mod listing;
mod namespace;
mod output;
mod post_renderer;
#[cfg(target_os = "linux")]
mod process;
mod real_helm;
mod remote;

use std::io;
use std::process::ExitCode;

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    process::prepare();
    match command_line::run(std::env::args_os().skip(1).collect()) {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::report(format_args!("Error: {}", diagnosis::message(&error)));
            flags::limit_advice(&error).into_iter().for_each(output::report);
            ExitCode::FAILURE
        }
    }
}

/// The reader has seen enough, as in `whelm template . | head`.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>()).any(|e| e.kind() == io::ErrorKind::BrokenPipe)
}
