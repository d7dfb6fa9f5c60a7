//! Compiles a schema, with Go's regular expressions and Helm's kinds of reference.

use std::sync::{Arc, OnceLock};

use jsonschema::{Keyword, PatternOptions, PatternSyntax, Retrieve, Uri, ValidationError, Validator};
use serde_json::{Value as Json, json};
use whelm_funcs::go::regex::Regex;

use super::adapt::{self, GO_PATTERN};
use super::formats::FORMATS;
use crate::chart::ChartFile;
use crate::{Error, LoadOptions, Result, saved_as};

/// Helm gives every schema this address, so a relative reference leads to the root of the file system.
const BASE: &str = "file:///values.schema.json";

/// Marks a document that could not be had. That is an error only if a reference in use leads there.
const UNAVAILABLE: &str = "x-unavailable";

pub(super) fn compile(file: &ChartFile, options: &LoadOptions) -> Result<Validator> {
    let text = file.contents()?;
    let mut schema: Json = serde_json::from_slice(text).map_err(|error| {
        let hint = saved_as::json_hint(text, error.line()).map(|hint| format!(" ({hint})")).unwrap_or_default();
        let (path, cause) = (file.path.display().to_string(), format!("invalid JSON: {error}{hint}"));
        Error::File { path, line: Some(error.line()), cause }
    })?;
    let draft = adapt::document(&mut schema).map_err(|cause| file.error(cause))?;

    let failure = Arc::new(OnceLock::new());
    let mut builder = jsonschema::options()
        .with_base_uri(BASE)
        .with_retriever(References { options: options.clone(), failure: failure.clone() })
        .with_pattern_options(PatternOptions::regex().syntax(PatternSyntax::Engine))
        .with_keyword("pattern", |_, pattern, _| Pattern::compile(pattern))
        .with_keyword(GO_PATTERN, |_, pattern, _| Pattern::compile(pattern))
        .with_keyword(UNAVAILABLE, |_, _, _| Err(ValidationError::schema("the document is not available")))
        .should_validate_formats(adapt::is_old(draft));
    if let Some(draft) = draft {
        builder = builder.with_draft(draft);
    }
    for (name, is_valid) in FORMATS {
        builder = builder.with_format(*name, is_valid);
    }
    match (builder.build(&schema), failure.get()) {
        (Ok(validator), failure) if draft.is_some() || failure.is_none() => Ok(validator),
        (Err(error), None) => Err(file.error(format!("invalid schema at '{}': {error}", error.instance_path()))),
        (_, failure) => Err(file.error(failure.map_or("", String::as_str))),
    }
}

struct Pattern {
    regex: Regex,
    written: String,
}

impl Pattern {
    fn compile(pattern: &Json) -> Result<Box<dyn for<'i> Keyword<'i>>, ValidationError<'static>> {
        let written = pattern.as_str().unwrap_or_default().to_owned();
        Ok(Box::new(Self { regex: adapt::go_regex(&written).map_err(ValidationError::schema)?, written }))
    }
}

impl<'i> Keyword<'i> for Pattern {
    fn validate(&self, instance: &'i Json) -> Result<(), ValidationError<'i>> {
        let mismatch = || ValidationError::custom(format!("the value does not match pattern '{}'", self.written));
        if self.is_valid(instance) { Ok(()) } else { Err(mismatch()) }
    }

    fn is_valid(&self, instance: &'i Json) -> bool {
        instance.as_str().is_none_or(|text| self.regex.is_match(text.as_bytes()))
    }
}

type Failure = Box<dyn std::error::Error + Send + Sync>;

struct References {
    options: LoadOptions,
    /// Why the first unavailable document was.
    failure: Arc<OnceLock<String>>,
}

impl References {
    fn load(&self, uri: &Uri<String>) -> Result<Json, Failure> {
        let bytes = match (uri.scheme().as_str(), &self.options.fetch) {
            ("urn", _) if self.options.helm.behaviours().accepts_unknown_urns => return Ok(Json::Bool(true)),
            ("http" | "https", Some(fetch)) => fetch(uri.as_str())?,
            ("http" | "https", None) => return Err("remote references are not enabled".into()),
            ("file", _) => {
                let path = uri.path().decode().to_string_lossy().into_owned();
                ChartFile::on_disk(String::new(), path.into()).contents()?.to_vec()
            }
            _ => return Err("unsupported kind of address".into()),
        };
        let mut schema = serde_json::from_slice(&bytes)?;
        adapt::document(&mut schema)?;
        Ok(schema)
    }
}

impl Retrieve for References {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Json, Failure> {
        Ok(self.load(uri).unwrap_or_else(|cause| {
            self.failure.get_or_init(|| format!("cannot load {uri}: {cause}"));
            json!({ UNAVAILABLE: true })
        }))
    }
}
