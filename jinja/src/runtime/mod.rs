//! Runs rewritten templates on minijinja.

mod bridge;
mod context;
mod globals;
mod loops;
mod macros;
mod primitives;

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment};

use self::context::{Context, Run};
use crate::error::{Error, Result, Source};
use crate::python::literal::{self, Words};
use crate::python::{Text, Value};
use crate::rewrite::{Rewritten, rewrite};
use crate::settings::Settings;
use crate::variables::Scope;
use crate::{limits, lock};

/// A rewritten template. minijinja knows it by its position in [`Engine::programs`].
#[derive(Debug)]
struct Program {
    id: usize,
    source: Arc<Source>,
    rewritten: Rewritten,
}

/// What becomes of a template's output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    Text,
    /// Text that reads as a list, a dict or a boolean turns into one.
    Data,
}

/// The templates compiled so far.
#[derive(Debug)]
pub struct Engine {
    environment: Environment<'static>,
    programs: Arc<Mutex<Vec<Arc<Program>>>>,
    /// By file name, or by the name and text of a variable.
    compiled: Mutex<HashMap<(String, Settings), Arc<Program>>>,
}

impl Engine {
    pub fn new() -> Result<Self> {
        let programs = Arc::<Mutex<Vec<Arc<Program>>>>::default();
        let mut environment = Environment::empty();
        environment.set_syntax(SyntaxConfig::builder().keep_trailing_newline(true).build().map_err(Error::new)?);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.set_fuel(Some(limits::MAX_STEPS));
        environment.set_formatter(bridge::print);
        primitives::register(&mut environment);
        let known = programs.clone();
        environment
            .set_loader(move |name| Ok(program_named(&known, name).map(|program| program.rewritten.code.clone())));
        Ok(Self { environment, programs, compiled: Mutex::default() })
    }

    /// The program for `key`. On first use, `read` gives its source and the offset where its header ends.
    fn compile(
        &self,
        key: String,
        settings: &Settings,
        read: impl FnOnce() -> Result<(Arc<Source>, usize)>,
    ) -> Result<Arc<Program>> {
        let key = (key, settings.clone());
        if let Some(program) = lock(&self.compiled).get(&key) {
            return Ok(program.clone());
        }
        let ((source, start), id) = (read()?, lock(&self.programs).len());
        let rewritten = rewrite(&source, &source.text[start..], settings, id)?;
        let program = Arc::new(Program { id, source, rewritten });
        lock(&self.programs).push(program.clone());
        lock(&self.compiled).insert(key, program.clone());
        Ok(program)
    }

    /// Renders a template as Ansible's `Templar.do_template` does.
    pub fn render(
        &self,
        scope: &Arc<Scope>,
        source: &Arc<Source>,
        mut settings: Settings,
        output: Output,
    ) -> Result<Value> {
        let body = settings.read_header(&source.text).map_err(|error| error.at(source, 1))?;
        let key = [&source.name, "\n", &source.text].concat();
        let program = self.compile(key, &settings, || Ok((source.clone(), source.text.len() - body.len())))?;
        let run = Arc::new(Run::new(scope.clone(), settings, output, program.clone()));
        let execute = || {
            let template = self.environment.get_template(&program.id.to_string())?;
            let rendered = template.render_captured(bridge::root(Context::new(run.clone())))?;
            let printed = rendered.state().get_extension::<bridge::Printed>().cloned().unwrap_or_default();
            Ok((rendered.into_output(), printed))
        };
        let result = limits::nested(|| {
            let result = if program.rewritten.needs_stack { limits::with_stack(execute) } else { execute() };
            result.map_err(|error| self.explain(&error))
        });
        let (text, printed) = result?;
        limits::check_text(text.len(), 1)?;
        let only = printed.only.filter(|only| **only == text);
        let value = match only {
            Some(only) if only.is_native() => only.into(),
            _ => run.output.convert(only.unwrap_or_else(|| text.into()))?,
        };
        let value = restore_newlines(value, &source.text, &run.settings.newline);
        if printed.has_unsafe || run.saw_unsafe.load(Ordering::Relaxed) { value.to_unsafe() } else { Ok(value) }
    }

    /// Our own error from inside minijinja's, with the template lines that it passed through.
    fn explain(&self, error: &minijinja::Error) -> Error {
        let inner = std::error::Error::source(error);
        let explained =
            match (inner.and_then(|inner| inner.downcast_ref()), inner.and_then(|inner| inner.downcast_ref())) {
                (Some(ours), _) => Error::clone(ours),
                (_, Some(theirs)) => self.explain(theirs),
                _ if error.kind() == minijinja::ErrorKind::OutOfFuel => Error::limit(format!(
                    "the template runs for more than {} steps, or writes too much",
                    limits::MAX_STEPS
                )),
                _ => Error::new(error.detail().map_or_else(|| error.kind().to_string(), str::to_owned)),
            };
        self.locate(explained, error.name().unwrap_or_default(), error.line().unwrap_or(1))
    }

    /// Adds a line of the template that minijinja calls `name`.
    fn locate(&self, error: Error, name: &str, line: usize) -> Error {
        let Some(program) = program_named(&self.programs, name) else { return error };
        // minijinja stops counting at 65,535.
        error.at(&program.source, if line < usize::from(u16::MAX) { line } else { usize::MAX })
    }
}

fn program_named(programs: &Mutex<Vec<Arc<Program>>>, name: &str) -> Option<Arc<Program>> {
    lock(programs).get(name.parse::<usize>().ok()?).cloned()
}

impl Output {
    fn convert(self, text: Text) -> Result<Value> {
        let looks_like_data = text.starts_with(['[', '{']) || matches!(&*text, "True" | "False");
        let data =
            if self == Self::Data && looks_like_data { literal::eval(&text, Words::PythonAndJson)? } else { None };
        Ok(data.unwrap_or_else(|| text.into()))
    }
}

/// Jinja drops a final newline. Ansible pads the text until it ends in as many as its source did.
fn restore_newlines(value: Value, source: &str, newline: &str) -> Value {
    let trailing = |text: &str| text.len() - text.trim_end_matches('\n').len();
    match value.as_str() {
        Some(text) if trailing(text) < trailing(source) => {
            [text, &newline.repeat(trailing(source) - trailing(text))].concat().into()
        }
        _ => value,
    }
}
