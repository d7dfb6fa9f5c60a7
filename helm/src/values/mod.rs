//! From the value flags to the values that templates see.

mod coalesce;
mod file;
mod set;
mod tree;

use whelm_engine::{Context, Limits, Map, Value};
use whelm_funcs::formats::parse_json;

pub(crate) use coalesce::lookup;
pub use coalesce::overlay;
pub use file::ValuesFile;
use set::{Assignments, Form};
pub(crate) use tree::{Node, NodeId, ROOT, Requirement, Tree};

use crate::{Error, HelmVersion, Observer, Result};

/// What the user's value flags say. They apply in the order of these fields, whatever the order of the flags.
#[derive(Clone, Debug, Default)]
pub struct UserValues {
    /// `--values`
    pub files: Vec<ValuesFile>,
    /// `--set-json`
    pub set_json: Vec<String>,
    /// `--set`
    pub set: Vec<String>,
    /// `--set-string`
    pub set_string: Vec<String>,
    /// `--set-file`
    pub set_file: Vec<SetFile>,
    /// `--set-literal`
    pub set_literal: Vec<String>,
}

/// One `--set-file` argument, with the contents of the files that it names.
#[derive(Clone, Debug)]
pub struct SetFile {
    argument: String,
    contents: Vec<Vec<u8>>,
}

impl SetFile {
    /// Calls `read` for each path in `argument`, such as `config=app.ini,keys={a.pem,b.pem}`.
    pub fn read(argument: &str, mut read: impl FnMut(&str) -> Result<Vec<u8>, String>) -> Result<Self> {
        let mut contents = Vec::new();
        let mut keep = |path: &str| {
            contents.push(read(path)?);
            Ok(Value::from(""))
        };
        let (cx, form) = (&Context::default(), Form::File(&mut keep));
        let outcome = Assignments { cx, rest: argument, form, ignores_unclosed_index: true }.apply(&Map::default());
        outcome.map_err(|cause| refused("--set-file", &cause))?;
        Ok(Self { argument: argument.into(), contents })
    }
}

impl UserValues {
    /// Merges everything into one fresh map, for one [`Release`](crate::Release).
    pub fn build(&self, helm: HelmVersion, limits: Limits) -> Result<Map> {
        self.build_observed(helm, limits, &mut ())
    }

    /// As [`UserValues::build`], showing each file and flag to `observer`.
    pub fn build_observed(&self, helm: HelmVersion, limits: Limits, observer: &mut dyn Observer) -> Result<Map> {
        let (cx, values, behaviours) = (&Context::new(limits), Map::default(), helm.behaviours());
        let ignores_unclosed_index = behaviours.ignores_unclosed_set_index;
        let apply = |observer: &mut dyn Observer, flag, rest: &str, form: Form| {
            let outcome = Assignments { cx, rest, form, ignores_unclosed_index }.apply(&values);
            outcome.map(|()| observer.assigned(flag, &values.clone().into())).map_err(|cause| refused(flag, &cause))
        };
        for file in &self.files {
            coalesce::overlay(cx, &values, &file.decode(cx, false, observer)?)?;
        }
        for argument in &self.set_json {
            match argument.trim() {
                object if object.starts_with('{') && behaviours.set_json_takes_objects => {
                    let object =
                        parse_json(object.as_bytes()).map_err(|cause| refused("--set-json", &cause.to_string()))?;
                    observer.assigned("--set-json", &object);
                    object.as_map().map(|object| coalesce::overlay(cx, &values, object)).transpose()?;
                }
                _ => apply(observer, "--set-json", argument, Form::Json)?,
            }
        }
        self.set.iter().try_for_each(|argument| apply(observer, "--set", argument, Form::Typed))?;
        self.set_string.iter().try_for_each(|argument| apply(observer, "--set-string", argument, Form::Text))?;
        for SetFile { argument, contents } in &self.set_file {
            let mut contents = contents.iter().map(|bytes| Value::from(&bytes[..]));
            apply(observer, "--set-file", argument, Form::File(&mut |_| Ok(contents.next().unwrap_or_default())))?;
        }
        self.set_literal.iter().try_for_each(|argument| apply(observer, "--set-literal", argument, Form::Literal))?;
        Ok(values)
    }
}

/// The argument is left out, since it may hold a secret.
fn refused(flag: &str, cause: &str) -> Error {
    Error::Usage(format!("failed parsing {flag} data: {cause}"))
}
