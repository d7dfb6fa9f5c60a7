//! `conformance record-ansible`

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use whelm_conformance::{Answer, Case, ENVIRONMENT};

use crate::record::fill_in;

const VERSION: &str = "[core 2.18.19]";

/// Write the answers of real ansible-playbook into the Jinja cases that have none
#[derive(clap::Args)]
pub struct Args {
    /// The ansible-playbook of ansible 11.13.0, with jmespath, netaddr and passlib
    ansible_playbook: PathBuf,
    /// Also record again the cases whose topic/name holds this text
    #[arg(long, value_name = "TEXT")]
    again: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let program = std::path::absolute(&args.ansible_playbook)?;
    let said =
        Command::new(&program).arg("--version").stdin(Stdio::null()).output().context("cannot run ansible-playbook")?;
    ensure!(String::from_utf8_lossy(&said.stdout).contains(VERSION), "{} is not {VERSION}", program.display());
    fill_in("ansible", args.again.as_deref(), |case| Ok(vec![ask(&program, case)?]))
}

/// Runs a playbook in the case's folder, whose one task does what the case asks of `whelm jinja`.
fn ask(program: &Path, case: &Case) -> Result<Answer> {
    let scratch = tempfile::tempdir()?;
    let (folder, result) = (scratch.path().join("case"), scratch.path().join("result"));
    let [_, template, flags @ ..] = case.args.as_slice() else { bail!("expected `jinja TEMPLATE`") };
    let (mut command, mut host, mut role) = (Command::new(program), "localhost", None);
    for flag in flags.chunks(2) {
        match flag {
            [name, value] if name == "--host" => host = value,
            [name, value] if name == "--role" => role = Some(value),
            _ => _ = command.args(flag),
        }
    }
    if !flags.iter().any(|flag| flag == "-i") {
        command.args(["-i", &format!("{host},")]);
    }

    let source = template.rsplit("templates/").next().unwrap_or(template);
    let tasks = format!("[{{template: {{src: {source:?}, dest: {result:?}}}, when: inventory_hostname == '{host}'}}]");
    let mut case = case.clone();
    let body = match role {
        Some(role) => {
            case.add_file(format!("{role}/tasks/main.yml"), tasks);
            format!("roles: [{:?}]", role.strip_prefix("roles/").unwrap_or(role))
        }
        None => format!("tasks: {tasks}"),
    };
    case.add_file(".play.yml", format!("- {{hosts: all, gather_facts: false, connection: local, {body}}}"));
    case.lay_out(&folder)?;

    command.arg(".play.yml").current_dir(&folder).stdin(Stdio::null());
    command.env_clear().envs(ENVIRONMENT).env("HOME", scratch.path()).env("ANSIBLE_REMOTE_TMP", scratch.path());
    command.env("ANSIBLE_PYTHON_INTERPRETER", program.with_file_name("python")).env("ANSIBLE_PIPELINING", "1");
    let run = command.env("ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED", "1").output()?;
    if run.status.success() {
        return Ok(Answer { output: fs::read(result).context("the task did not run")?, error: None });
    }
    let printed =
        String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).replace(&folder.display().to_string(), ".");
    let cause = printed.lines().find_map(|line| line.split_once(r#""msg": ""#).or_else(|| line.split_once("ERROR! ")));
    let (_, cause) = cause.with_context(|| format!("ansible-playbook ended with {}: {printed:.500}", run.status))?;
    Ok(Answer { output: Vec::new(), error: Some(cause.trim_end_matches("\"}").into()) })
}
