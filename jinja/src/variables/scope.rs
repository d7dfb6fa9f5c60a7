//! Renders the templates inside variables, when a variable is used.

use std::path::Path;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use itertools::Itertools;

use super::{Play, TemplateFile, Variables};
use crate::error::{Error, ErrorKind, Result, Source};
use crate::python::{Text, Undefined, Value, path, text};
use crate::runtime::{Engine, Output};
use crate::settings::Settings;
use crate::{limits, lock};

/// The variables that a template sees, and the folders where it finds files.
#[derive(Debug)]
pub struct Scope {
    play: Arc<Play>,
    variables: Variables,
    /// Where lookups search.
    search_path: Vec<String>,
    template: Option<TemplateLayer>,
    /// `None` while a variable is being rendered.
    resolved: Mutex<HashMap<String, Option<Resolved>>>,
}

/// What rendering a template file adds to the scope of a task.
#[derive(Debug)]
struct TemplateLayer {
    task: Arc<Scope>,
    file: TemplateFile,
    variables: Variables,
    folders: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Resolved {
    pub value: Value,
    pub has_unsafe: bool,
}

/// What an undefined name inside a variable does.
#[derive(Clone, Copy, PartialEq)]
enum OnUndefined {
    Fail,
    KeepText,
}

impl Scope {
    pub(super) fn new(play: Arc<Play>, variables: Variables, search_path: Vec<String>) -> Arc<Self> {
        Arc::new(Self { play, variables, search_path, template: None, resolved: Mutex::default() })
    }

    /// The scope of a template file. Its includes are in `first`, or on the search path.
    pub fn for_template(self: &Arc<Self>, file: TemplateFile, first: Option<&str>, variables: &Variables) -> Arc<Self> {
        let others = self.search_path.iter().flat_map(|folder| [path::join(folder, "templates"), folder.clone()]);
        let folders = first.map(str::to_owned).into_iter().chain(others).unique().collect();
        Arc::new(Self {
            play: self.play.clone(),
            variables: self.variables.clone(),
            search_path: self.search_path.clone(),
            template: Some(TemplateLayer { task: self.clone(), file, variables: variables.clone(), folders }),
            resolved: Mutex::default(),
        })
    }

    /// Lookups see only the task's variables, whichever template calls them.
    pub fn for_lookups(self: &Arc<Self>) -> Arc<Self> {
        self.template.as_ref().map_or(self, |layer| &layer.task).clone()
    }

    pub fn engine(&self) -> &Engine {
        &self.play.engine
    }

    pub fn search_path(&self) -> &[String] {
        &self.search_path
    }

    pub fn template_folders(&self) -> &[String] {
        self.template.as_ref().map_or(&self.search_path, |layer| &layer.folders)
    }

    /// The file or folder `name`, in `subfolder` of a folder on the search path or directly in that folder.
    pub fn find_file(&self, subfolder: &str, name: &str) -> Option<String> {
        let name = if name.starts_with('~') { path::expand_user(name) } else { name.to_owned() };
        let places = self.search_path.iter().flat_map(|folder| [path::join(folder, subfolder), folder.clone()]);
        places.map(|place| path::join(&place, &name)).find(|path| Path::new(path).exists())
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        let added = self.template.iter().flat_map(|layer| layer.variables.values.keys());
        self.variables.values.keys().into_iter().chain(added).filter_map(|name| name.as_str().map(str::to_owned))
    }

    pub fn has(&self, name: &str) -> bool {
        matches!(self.written(name), Ok(Some(_)))
    }

    /// A variable's value before rendering.
    pub fn written(&self, name: &str) -> Result<Option<Value>> {
        if let Some(layer) = &self.template
            && let Some(value) = layer
                .variables
                .values
                .get(name)
                .map_or_else(|| layer.file.variable(name, &self.play.config), |value| Ok(Some(value)))?
        {
            return Ok(Some(value));
        }
        Ok(self.variables.values.get(name))
    }

    /// A variable's rendered value. It is shared, so a template gets a copy.
    pub fn resolve(self: &Arc<Self>, name: &str) -> Result<Option<Resolved>> {
        match lock(&self.resolved).get(name) {
            Some(None) => return Err(Error::limit(format!("the variable `{name}` refers to itself"))),
            Some(resolved) => return Ok(resolved.clone()),
            None => {}
        }
        let Some(written) = self.written(name)? else {
            let is_all = name == "vars" && self.template.is_some();
            return Ok(is_all.then(|| Resolved { value: self.variables.values.clone().into(), has_unsafe: false }));
        };
        lock(&self.resolved).insert(name.to_owned(), None);
        let result = self.evaluate(name, &written);
        match &result {
            Ok(resolved) => lock(&self.resolved).insert(name.to_owned(), Some(resolved.clone())),
            Err(_) => lock(&self.resolved).remove(name),
        };
        result.map(Some)
    }

    /// Renders the value of the variable `name`. One undefined part makes all of it undefined.
    pub fn evaluate(self: &Arc<Self>, name: &str, written: &Value) -> Result<Resolved> {
        let value = match written {
            Value::Mapping(mapping) if mapping.type_name() == "HostVars" => written.clone(),
            _ => match self.render_value(name, written) {
                Err(error) if error.kind() == ErrorKind::Undefined => Undefined::new(move || error.clone()).into(),
                other => other?,
            },
        };
        Ok(Resolved { has_unsafe: value.has_unsafe()?, value })
    }

    /// A variable as `hostvars` gives it: a string that cannot be rendered comes back as written.
    pub(super) fn resolve_leniently(self: &Arc<Self>, name: &str) -> Result<Option<Value>> {
        self.written(name)?.map(|written| self.expand(name, &written, OnUndefined::KeepText)).transpose()
    }

    /// A copy of a value with every template in it rendered.
    pub fn render_value(self: &Arc<Self>, name: &str, value: &Value) -> Result<Value> {
        self.expand(name, value, OnUndefined::Fail)
    }

    fn expand(self: &Arc<Self>, name: &str, value: &Value, on_undefined: OnUndefined) -> Result<Value> {
        value.map_leaves(&mut |leaf| match leaf {
            Value::Str(text) if !text.is_unsafe() && (text.contains('{') || text.starts_with("#jinja2:")) => {
                let settings = Settings { literal_backslashes: true, ..Settings::default() };
                match self.render_text(|| self.variables.describe(name), text, settings, Output::Data) {
                    Err(error) if error.kind() == ErrorKind::Undefined && on_undefined == OnUndefined::KeepText => {
                        Ok(leaf.clone())
                    }
                    other => other,
                }
            }
            Value::Tuple(_) | Value::Range(_) => {
                limits::nested(|| self.expand(name, &Value::list(leaf.to_vec()?), on_undefined))
            }
            Value::Mapping(_) => limits::nested(|| self.expand(name, &leaf.dict()?.into(), on_undefined)),
            _ => Ok(leaf.clone()),
        })
    }

    /// Renders a string, if it has a tag. Exactly `{{ name }}` keeps a number, a boolean or none as it is.
    pub fn render_text(
        self: &Arc<Self>,
        name: impl Fn() -> String,
        text: &Text,
        settings: Settings,
        output: Output,
    ) -> Result<Value> {
        let mut after_header = settings.clone();
        if after_header.read_header(text).is_ok_and(|body| !after_header.might_be_template(body)) {
            return Ok(text.clone().into());
        }
        let only_name =
            text.strip_suffix('\n').unwrap_or(text).strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
        if let Some(name) = only_name.map(text::strip).filter(|name| name.chars().all(text::is_word))
            && let Some(value) = self.written(name)?.filter(|value| value.is_number() || value.is_none())
        {
            return Ok(value);
        }
        self.engine().render(self, &Source::new(name(), &**text), settings, output)
    }
}
