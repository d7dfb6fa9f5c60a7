//! Replays the cases in `conformance/cases`, with one test for each way of running whelm.

use anyhow::Result;
use whelm_conformance::{Program, replay};

fn whelm_as(version: &str) -> Program {
    Program { path: env!("CARGO_BIN_EXE_whelm").into(), version: version.into() }
}

#[test]
fn template_gives_what_helm_gave() -> Result<()> {
    replay("helm", |case, version| Some(whelm_as(version).run(case)))
}

#[test]
fn jinja_gives_what_ansible_gave() -> Result<()> {
    replay("ansible", |case, version| Some(whelm_as(version).run(case)))
}
