//! Where a template's names come from.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::{Output, Program, globals};
use crate::error::{Error, Result};
use crate::python::{Dict, Key, Object, Text, Undefined, Value, path, repr, text};
use crate::settings::Settings;
use crate::variables::Scope;
use crate::{files, limits, lock};

/// Locals that Ansible withholds from included templates.
const WITHHELD: [&str; 3] = ["context", "environment", "template"];

/// One rendering, with everything that it includes.
#[derive(Debug)]
pub struct Run {
    pub scope: Arc<Scope>,
    pub settings: Settings,
    pub output: Output,
    pub saw_unsafe: AtomicBool,
    programs: Mutex<Vec<Arc<Program>>>,
    modules: Dict,
    /// Constant tuples, by how they are written.
    tuples: Dict,
}

impl Run {
    pub(super) fn new(scope: Arc<Scope>, settings: Settings, output: Output, program: Arc<Program>) -> Self {
        let (programs, modules, tuples) = (Mutex::new(vec![program]), Dict::default(), Dict::default());
        Self { scope, settings, output, saw_unsafe: false.into(), programs, modules, tuples }
    }

    /// Jinja2 writes the result of a constant expression out as a Python literal. So its lists and dicts are all
    /// distinct, as in `[[]] * 2`, and equal tuples are one object.
    pub fn constant(&self, value: &Value) -> Result<Value> {
        value.map_leaves(&mut |leaf| match leaf {
            Value::Tuple(items) if items.field("grouper").is_some() => Ok(leaf.clone()),
            Value::Tuple(_) if let Ok(written) = Key::new(leaf.clone()).and_then(|_| repr::repr(leaf)) => {
                Ok(self.tuples.edit().entry(Key::new(written.into())?).or_insert(leaf.clone()).clone())
            }
            Value::Tuple(items) => {
                Ok(Value::tuple(limits::nested(|| self.constant(&Value::list(items.to_vec())))?.to_vec()?))
            }
            _ => Ok(leaf.clone()),
        })
    }

    /// minijinja's name for the first of the named templates that exists.
    pub fn find_template(&self, names: &Value, ignore_missing: bool) -> Result<Option<String>> {
        let names = if names.is_sequence() { names.to_vec()? } else { vec![names.text()?.clone().into()] };
        let folders = self.scope.template_folders();
        let mut candidates =
            names.iter().filter_map(Value::as_str).filter(|name| path::names(name).all(|part| part != ".."));
        let found = candidates.find_map(|name| {
            folders
                .iter()
                .map(|folder| path::join(folder, name.trim_start_matches('/')))
                .find(|file| Path::new(file).is_file())
        });
        let Some(file) = found else {
            let names = text::join(names.iter().map(Value::to_text), "` or `")?;
            let error = Error::new(format!("cannot find the template `{names}`")).about(&names);
            return if ignore_missing {
                Ok(None)
            } else {
                Err(error.with_help(format!("looked in {}; `..` is not allowed", folders.join(", "))))
            };
        };
        let settings = Settings { literal_backslashes: false, ..self.settings.clone() };
        let program =
            self.scope.engine().compile(file.clone(), &settings, || Ok((files::read_source(Path::new(&file))?, 0)))?;
        let mut programs = lock(&self.programs);
        if programs.iter().all(|known| known.id != program.id) {
            programs.push(program.clone());
        }
        Ok(Some(program.id.to_string()))
    }

    fn undefined(self: &Arc<Self>, name: &str) -> Value {
        let (run, name) = (self.clone(), name.to_owned());
        Value::Undefined(Undefined::new(move || {
            let locals: Vec<String> =
                lock(&run.programs).iter().flat_map(|program| program.rewritten.assigned.clone()).collect();
            let error = Error::new(format!("`{name}` is undefined")).about(&name);
            if run.scope.has(&name) {
                return error.with_help("this template was brought in without the context; add `with context`");
            }
            error.suggest(&name, locals.into_iter().chain(run.scope.names()))
        }))
    }
}

#[derive(Debug)]
pub struct Context {
    pub run: Arc<Run>,
    /// False in a template imported or included without context.
    sees_variables: bool,
    /// The locals of the templates that include this one. Ansible treats them like variables.
    inherited: Dict,
    /// What this template has assigned at its top level.
    own: Dict,
    /// The part of that which importers see.
    public: Dict,
}

impl Object for Context {
    fn type_name(&self) -> &'static str {
        "Context"
    }
}

impl Context {
    pub fn new(run: Arc<Run>) -> Self {
        Self { run, sees_variables: true, inherited: Dict::default(), own: Dict::default(), public: Dict::default() }
    }

    pub fn resolve(&self, name: &str) -> Result<Value> {
        let Run { scope, saw_unsafe, .. } = &*self.run;
        if let Some(value) = self.own.get(name) {
            return Ok(value);
        }
        let found = match self.inherited.get(name) {
            Some(local) => Some(scope.evaluate(name, &local)?),
            None if self.sees_variables => scope.resolve(name)?,
            None => None,
        };
        let Some(found) = found else {
            return Ok(globals::find(name, scope).unwrap_or_else(|| self.run.undefined(name)));
        };
        saw_unsafe.fetch_or(found.has_unsafe, Ordering::Relaxed);
        Ok(found.value.lazy_copy())
    }

    pub fn export(&self, name: &str, value: Value, is_public: bool) {
        if is_public {
            self.public.set(name, value.clone());
        }
        self.own.set(name, value);
    }

    /// The context of a template brought in with context.
    pub fn share(&self, locals: &Dict) -> Self {
        let inherited = self.inherited.copy();
        inherited.update(&self.own);
        inherited.update(locals);
        inherited.edit().retain(|name, _| !name.value().as_str().is_some_and(|name| WITHHELD.contains(&name)));
        Self { sees_variables: self.sees_variables, inherited, ..Self::new(self.run.clone()) }
    }

    /// The context of a template brought in without.
    pub fn isolate(&self) -> Self {
        Self { sees_variables: false, ..Self::new(self.run.clone()) }
    }

    /// The context of a scoped block.
    pub fn with_locals(&self, locals: &Dict) -> Self {
        let own = self.own.copy();
        own.update(locals);
        Self {
            sees_variables: self.sees_variables,
            inherited: self.inherited.clone(),
            own,
            ..Self::new(self.run.clone())
        }
    }

    /// The result of importing the template that ran in this context and printed `body`.
    pub fn module(&self, template: &str, body: Text) -> Value {
        let module = Value::object(Module { exports: self.public.clone(), body });
        if self.is_isolated() {
            self.run.modules.set(template, module.clone());
        }
        module
    }

    /// A template imported without context runs only once.
    pub fn known_module(&self, template: &str) -> Option<Value> {
        self.run.modules.get(template).filter(|_| self.is_isolated())
    }

    fn is_isolated(&self) -> bool {
        !self.sees_variables && self.inherited.len() == 0
    }
}

#[derive(Debug)]
struct Module {
    exports: Dict,
    body: Text,
}

impl Object for Module {
    fn type_name(&self) -> &'static str {
        "TemplateModule"
    }

    fn attribute(&self, name: &str) -> Option<Value> {
        self.exports.get(name)
    }

    fn text(&self) -> Result<String> {
        Ok(self.body.to_string())
    }
}
