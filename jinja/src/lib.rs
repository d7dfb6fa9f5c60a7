//! Renders Jinja templates as Ansible's `template` module does, without Python.
//!
//! ```
//! use whelm_jinja::{Options, Template, render};
//!
//! let template = Template::Text(b"ports: {{ ports | map('string') | list }}\n".to_vec());
//! let options = Options { extra_vars: vec!["{ports: [80, 0777]}".into()], ..Options::default() };
//! assert_eq!(render(template, &options)?, b"ports: ['80', '511']\n");
//! # Ok::<(), whelm_jinja::Error>(())
//! ```
//!
//! `rewrite` turns a template into one for minijinja, and `runtime` runs that on the values of `python`.
//! `variables` and `inventory` decide what its names mean. `filters`, `predicates` and `lookups` are Ansible's plugins.

mod error;
mod files;
mod filters;
mod inventory;
mod limits;
mod lookups;
mod plugins;
mod predicates;
mod python;
mod pyyaml;
mod rewrite;
mod runtime;
mod settings;
mod variables;

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use error::Error;
use runtime::Output;
use settings::Settings;

/// The template to render.
pub enum Template {
    /// A file, whose folder is searched for includes and lookups.
    File(PathBuf),
    /// Text that is taken to lie in the current folder.
    Text(Vec<u8>),
}

/// What a playbook and Ansible's command line would say.
#[derive(Debug, Default)]
pub struct Options {
    /// As for `-e`: `@FILE`, inline YAML or JSON, or `key=value` pairs. Later ones win.
    pub extra_vars: Vec<String>,
    /// As for `-i`: static inventory files, folders of them, or host names with commas.
    pub inventories: Vec<String>,
    /// The host to render for. It may be left out if there is only one.
    pub host: Option<String>,
    /// The folder of the role that the template belongs to.
    pub role: Option<PathBuf>,
    /// Where the playbook would be. By default, this follows from where the role or the template is.
    pub playbook_dir: Option<PathBuf>,
    /// Where the result will be written, for `template_destpath`.
    pub destination: Option<PathBuf>,
}

/// Renders a template to the bytes that Ansible would write.
pub fn render(template: Template, options: &Options) -> Result<Vec<u8>, Error> {
    limits::start_render();
    let (source, path) = match template {
        Template::File(path) => (files::read_source(&path)?, Some(path)),
        Template::Text(bytes) => (files::to_source("<stdin>", &bytes)?, None),
    };
    let scope = variables::scope_for_task(path.as_deref(), options)?;
    scope.engine().render(&scope, &source, Settings::default(), Output::Text)?.to_bytes()
}

/// minijinja wants its values to be `Sync`, but a render stays on one thread, so no lock is ever contended.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
