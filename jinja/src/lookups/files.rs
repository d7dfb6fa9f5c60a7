//! Lookups that find, read or render files.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::{Options, Request};
use crate::error::{Error, ErrorKind, Result, Source, fail};
use crate::python::{Flavor, Value, path, text};
use crate::runtime::Output;
use crate::settings::Settings;
use crate::variables::{TemplateFile, Variables};
use crate::{files, limits};

const DELIMITERS: [&str; 4] =
    ["variable_start_string", "variable_end_string", "comment_start_string", "comment_end_string"];

impl Request<'_> {
    /// Finds a file on the search path and reads it.
    pub(super) fn read(&self, subfolder: &str, name: &str) -> Result<Arc<Source>> {
        let Some(file) = self.scope.find_file(subfolder, name) else {
            let help =
                format!("looked in {}, and in {subfolder}/ there", self.scope.search_path().iter().unique().join(", "));
            return Err(Error::new(format!("cannot find the file `{name}`")).about(name).with_help(help));
        };
        files::read_source(Path::new(&file))
    }
}

pub fn file(request: &Request<'_>) -> Result<Vec<Value>> {
    request.each(|name| {
        let source = request.read("files", name)?;
        let text = if request.options.flag("lstrip", false) {
            source.text.trim_start_matches(text::is_space)
        } else {
            &source.text
        };
        Ok(if request.options.flag("rstrip", true) { text.trim_end_matches(text::is_space) } else { text }.into())
    })
}

/// Reads files that are not encrypted, as there is no vault password.
pub fn unvault(request: &Request<'_>) -> Result<Vec<Value>> {
    request.each(|name| Ok(request.read("files", name)?.text.as_str().into()))
}

pub fn template(request: &Request<'_>) -> Result<Vec<Value>> {
    let Request { scope, options, .. } = request;
    let mut settings = Settings::default();
    for (name, value) in DELIMITERS.into_iter().filter_map(|name| Some((name, options.get(name)?))) {
        settings.set(name, || Ok(value.clone()))?;
    }
    let variables = options
        .get("template_vars")
        .map_or(Ok(Variables::default()), |values| Variables::new(values.dict()?, "template_vars"))?;
    let output = if options.flag("convert_data", true) { Output::Data } else { Output::Text };
    request.each(|name| {
        let source = request.read("templates", name)?;
        let file = TemplateFile::looked_up(name, &source.name);
        let scope = scope.for_template(file, Some(path::dirname(&source.name)), &variables);
        let result =
            scope.render_text(|| source.name.clone(), &source.text.as_str().into(), settings.clone(), output)?;
        Ok(if output == Output::Text { result.to_text()?.with_flavor(Flavor::Native).into() } else { result })
    })
}

/// The matches in the first folder that has any.
pub fn fileglob(request: &Request<'_>) -> Result<Vec<Value>> {
    request.each_many(|pattern| {
        let folders: Vec<String> = match path::dirname(pattern) {
            "" => request
                .scope
                .search_path()
                .iter()
                .flat_map(|folder| [path::join(folder, "files"), folder.clone()])
                .collect(),
            folder => request.scope.find_file("files", folder).into_iter().collect(),
        };
        let mut matches = folders.iter().map(|folder| path::glob_files(&path::join(folder, path::basename(pattern))));
        Ok(matches.find(|files| !files.is_empty()).into_iter().flatten().map(Value::from).collect())
    })
}

pub fn first_found(request: &Request<'_>) -> Result<Vec<Value>> {
    let mut search = Search { candidates: Vec::new(), options: request.options.with(&Default::default()) };
    let terms = if request.terms.is_empty() {
        request.options.get("files").unwrap_or(Value::list([]))
    } else {
        Value::list(request.terms.clone())
    };
    search.add(&terms)?;
    for candidate in &search.candidates {
        let name = match request.scope.render_value("in first_found", &candidate.as_str().into()) {
            Err(error) if error.kind() == ErrorKind::Undefined => continue,
            other => other?.to_text()?,
        };
        if let Some(found) = request.scope.find_file("files", &name) {
            return Ok(vec![path::normalize(&found).into()]);
        }
    }
    if search.options.flag("skip", false) {
        Ok(Vec::new())
    } else {
        fail!("found none of {}", search.candidates.join(", "))
    }
}

struct Search {
    candidates: Vec<String>,
    /// A term that is a dict replaces these, for the terms after it too.
    options: Options,
}

impl Search {
    fn add(&mut self, term: &Value) -> Result<()> {
        let files = if term.is_sequence() {
            return limits::nested(|| term.to_vec()?.iter().try_for_each(|term| self.add(term)));
        } else if term.is_mapping() {
            self.options = Options(term.dict()?);
            self.options.get("files")
        } else {
            Some(term.clone())
        };
        let (files, folders) = (split(files, &[',', ';'])?, split(self.options.get("paths"), &[',', ':', ';'])?);
        if folders.is_empty() {
            self.candidates.extend(files);
        } else {
            self.candidates.extend(folders.iter().flat_map(|folder| files.iter().map(|file| path::join(folder, file))));
        }
        Ok(())
    }
}

/// The names in a string or in a list of strings.
fn split(names: Option<Value>, separators: &[char]) -> Result<Vec<String>> {
    let mut parts = Vec::new();
    if let Some(names) = names {
        names.any_leaf(&mut |name| {
            name.text().map(|name| parts.extend(name.split(separators).map(str::to_owned))).map(|()| false)
        })?;
    }
    Ok(parts)
}
