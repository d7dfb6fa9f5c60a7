//! Runs `--post-renderer`: a program under Helm 3, and a plugin under Helm 4.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use whelm_helm::{Manifests, Rendered};
use whelm_yaml::Document;

use crate::flags::Globals;

#[derive(clap::Args, Default)]
#[cfg_attr(test, derive(PartialEq))]
#[command(next_help_heading = "Output", about = None, long_about = None)]
pub struct PostRendererFlags {
    /// Pass the manifests through this plugin, or under Helm 3 this program
    #[arg(long, value_name = "NAME")]
    post_renderer: Option<String>,
    /// An argument for the post-renderer
    #[arg(long, value_name = "ARGUMENT")]
    post_renderer_args: Vec<String>,
}

impl PostRendererFlags {
    /// The post-renderer, if one is named.
    pub fn find(&self, globals: &Globals) -> Result<Option<Found>> {
        let name = self.post_renderer.as_deref().filter(|name| !name.is_empty());
        name.map(|name| PostRenderer::find(name, &self.post_renderer_args, globals)).transpose()
    }
}

/// A program that rewrites manifests from its standard input to its standard output.
pub struct PostRenderer {
    name: String,
    command: Command,
    is_plugin: bool,
}

/// What `--post-renderer` names.
pub enum Found {
    Program(Box<PostRenderer>),
    /// A plugin for a runtime that only Helm has, such as WebAssembly.
    NeedsHelm,
}

impl PostRenderer {
    fn find(name: &str, arguments: &[String], globals: &Globals) -> Result<Found> {
        let refused = || format!("invalid argument {name:?} for \"--post-renderer\" flag");
        let is_plugin = globals.helm()?.behaviours().has_helm_4_flags;
        let mut command = if is_plugin {
            let (folder, plugin) = Plugin::find(name, globals).with_context(refused)?;
            if plugin.runtime != "subprocess" {
                return Ok(Found::NeedsHelm);
            }
            plugin.command(&folder).with_context(refused)?
        } else {
            Command::new(which::which(name).ok().context("no such program").with_context(refused)?)
        };
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Ok(Found::Program(Box::new(Self { name: name.to_owned(), command, is_plugin })))
    }

    /// Helm 4's turn: the program sees all that the templates wrote.
    pub fn before_sorting(&mut self, rendered: &mut Rendered) -> Result<()> {
        if self.is_plugin {
            rendered.replace_from_merged(&self.run(&rendered.merged()?)?)?;
        }
        Ok(())
    }

    /// Helm 3's turn: the program sees what is about to be printed, apart from hooks.
    pub fn after_sorting(&mut self, manifests: &mut Manifests, is_printed: bool) -> Result<()> {
        if !self.is_plugin {
            manifests.post_rendered = Some(self.run(&if is_printed { manifests.block() } else { Vec::new() })?);
        }
        Ok(())
    }

    fn run(&mut self, manifests: &[u8]) -> Result<Vec<u8>> {
        let failed = format!("error while running post render on files: post-renderer {:?}", self.name);
        let mut child = self.command.spawn().with_context(|| format!("{failed} cannot be run"))?;
        let stdin = child.stdin.take();
        let output = thread::scope(|scope| {
            // A program that stops reading early has the last word, through its exit status.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(manifests)));
            child.wait_with_output()
        })?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "{}",
            format!("{failed} ended with {}\n{complaint}", output.status).trim_end()
        );
        ensure!(!(self.is_plugin && output.stdout.trim_ascii().is_empty()), "{failed} produced empty output");
        Ok(output.stdout)
    }
}

/// The part of Helm 4's `plugin.yaml` that says how to run a plugin.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Plugin {
    name: String,
    r#type: String,
    runtime: String,
    runtime_config: RuntimeConfig,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RuntimeConfig {
    platform_command: Vec<PlatformCommand>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PlatformCommand {
    os: String,
    arch: String,
    command: String,
    args: Vec<serde_json::Value>,
}

impl Plugin {
    fn find(name: &str, globals: &Globals) -> Result<(PathBuf, Self)> {
        let homes = globals.locations().plugins;
        let mut folders: Vec<_> = homes.iter().flat_map(fs::read_dir).flatten().flatten().map(|e| e.path()).collect();
        folders.sort();
        let mut unreadable = String::new();
        for folder in folders {
            let path = folder.join("plugin.yaml");
            match fs::read(&path).map(|text| Self::parse(&text)) {
                Ok(Ok(plugin)) if plugin.name == name && plugin.r#type == "postrenderer/v1" => {
                    return Ok((folder, plugin));
                }
                Ok(Err(cause)) => unreadable += &format!("\n{} was skipped: {cause}", path.display()),
                _ => {}
            }
        }
        bail!(
            "plugin: {{Name:{name} Type:postrenderer/v1}} not found\n\
             Helm 4 takes a plugin's name here. To run a program, match Helm 3 with --helm-version 3.19.{unreadable}"
        )
    }

    fn parse(text: &[u8]) -> Result<Self> {
        let document = Document::first(text)?;
        Ok(serde_json::from_value(whelm_yaml::to_json(document.root(text).context("the file is empty")?)?)?)
    }

    fn command(&self, folder: &Path) -> Result<Command> {
        let own = [("HELM_PLUGIN_NAME", self.name.clone()), ("HELM_PLUGIN_DIR", folder.to_string_lossy().into_owned())];
        let variable = |name: &str| match own.iter().find(|(own_name, _)| *own_name == name) {
            Some((_, value)) => value.clone(),
            None => env::var(name).unwrap_or_default(),
        };
        // Of equal candidates `max_by_key` keeps the last, and Helm the first.
        let candidates = self.runtime_config.platform_command.iter().rev();
        let chosen = candidates.filter_map(|one| Some((one.fit()?, one))).max_by_key(|(fit, _)| *fit);
        let (_, chosen) = chosen.context("no plugin command is applicable")?;
        let arguments = chosen.args.iter().map(|word| word.as_str().map_or_else(|| word.to_string(), str::to_owned));
        let mut words = chosen.command.split(' ').map(str::to_owned).chain(arguments).map(|w| expand(&w, variable));
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).envs(own.clone());
        Ok(command)
    }
}

impl PlatformCommand {
    /// How closely this names the running platform, in Go's words for it.
    fn fit(&self) -> Option<u8> {
        let os = env::consts::OS.replace("macos", "darwin");
        let arch = env::consts::ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64");
        match (self.os.to_lowercase(), self.arch.to_lowercase()) {
            (own_os, own_arch) if own_os == os && own_arch == arch => Some(2),
            (own_os, own_arch) if own_arch.is_empty() && own_os == os => Some(1),
            (own_os, own_arch) => (own_arch.is_empty() && own_os.is_empty()).then_some(0),
        }
    }
}

/// Replaces `$NAME` and `${NAME}` as Go's `os.Expand` does, where a digit or a shell's sign is a whole name.
fn expand(text: &str, variable: impl Fn(&str) -> String) -> String {
    let (mut expanded, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('$') {
        let length = match after.starts_with(|c: char| c.is_ascii_digit() || "*#$@!?-".contains(c)) {
            true => 1,
            false => after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(after.len()),
        };
        let name;
        (name, rest) =
            after.strip_prefix('{').and_then(|inner| inner.split_once('}')).unwrap_or(after.split_at(length));
        expanded.extend([before, &if name.is_empty() { "$".to_owned() } else { variable(name) }]);
    }
    expanded + rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn variables_expand_as_in_go() {
        assert_eq!(super::expand("${A}/$B_1.$12 $ x$", |name| format!("<{name}>")), "<A>/<B_1>.<1>2 $ x$");
    }
}
