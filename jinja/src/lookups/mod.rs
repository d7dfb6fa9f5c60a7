//! `lookup()` and `query()`, for the plugins that only read local data.

mod files;
mod hosts;
mod lists;
mod tables;
mod variables;

use std::sync::Arc;

use itertools::Itertools;

use crate::error::{Error, ErrorKind, Result, fail};
use crate::plugins;
use crate::predicates::strict_bool;
use crate::python::{Args, Dict, Optional, Text, Value, number, text};
use crate::variables::Scope;

type Lookup = fn(&Request<'_>) -> Result<Vec<Value>>;

const LOOKUPS: &[(&str, Lookup)] = &[
    ("file", files::file),
    ("unvault", files::unvault),
    ("template", files::template),
    ("fileglob", files::fileglob),
    ("first_found", files::first_found),
    ("ini", tables::ini),
    ("csvfile", tables::csvfile),
    ("env", variables::env),
    ("vars", variables::vars),
    ("varnames", variables::varnames),
    ("inventory_hostnames", hosts::inventory_hostnames),
    ("list", |request| Ok(request.terms.clone())),
    ("items", |request| Ok(lists::flatten(&request.terms))),
    ("indexed_items", lists::indexed_items),
    ("dict", lists::dict),
    ("nested", lists::nested),
    ("together", lists::together),
    ("subelements", lists::subelements),
    ("sequence", lists::sequence),
    ("random_choice", lists::random_choice),
];

const REFUSED: &[(&str, &str)] = &[
    ("pipe", "runs a command"),
    ("lines", "runs a command"),
    ("url", "uses the network"),
    ("password", "makes up and stores a secret"),
    ("config", "reads Ansible's own configuration"),
];

/// One use of a lookup plugin.
struct Request<'a> {
    scope: &'a Arc<Scope>,
    terms: Vec<Value>,
    /// Like Ansible, plugins ignore the options that they do not know.
    options: Options,
}

struct Options(Dict);

impl Options {
    fn get(&self, name: &str) -> Option<Value> {
        self.0.get(name).filter(|value| !value.is_none())
    }

    fn text(&self, name: &str, default: &str) -> Result<Text> {
        self.get(name).map_or_else(|| Ok(default.into()), |value| value.to_text())
    }

    fn flag(&self, name: &str, default: bool) -> bool {
        self.get(name).map_or(default, |value| strict_bool(&value).unwrap_or(false))
    }

    fn int(&self, name: &str) -> Result<Option<i64>> {
        self.get(name).map(|value| number::to_int(&value)?.int()).transpose()
    }

    /// These options, overridden by those written inside a term.
    fn with(&self, inline: &Dict) -> Self {
        let options = self.0.copy();
        options.update(inline);
        Self(options)
    }
}

impl Request<'_> {
    /// One result for each term, which must be a string.
    fn each(&self, answer: impl Fn(&Text) -> Result<Value>) -> Result<Vec<Value>> {
        self.terms.iter().map(|term| answer(term.text()?)).collect()
    }

    /// Any number of results for each term, which must be a string.
    fn each_many(&self, answer: impl Fn(&Text) -> Result<Vec<Value>>) -> Result<Vec<Value>> {
        self.terms.iter().map(|term| answer(term.text()?)).flatten_ok().collect()
    }
}

fn find(name: &str) -> Result<Lookup> {
    let short = plugins::short_name(name);
    if let Some((_, lookup)) = LOOKUPS.iter().find(|lookup| lookup.0 == short) {
        return Ok(*lookup);
    }
    Err(match REFUSED.iter().find(|refused| refused.0 == short) {
        Some((_, reason)) => {
            Error::unsupported(format!("the lookup `{name}`, which {reason}")).with_help("pass the value in with -e")
        }
        None => {
            Error::unsupported(format!("the lookup `{name}`")).suggest(short, LOOKUPS.iter().map(|lookup| lookup.0))
        }
    }
    .about(name))
}

pub fn query(mut args: Args, scope: &Arc<Scope>) -> Result<Value> {
    args.take("wantlist");
    args.keywords.push(("wantlist".into(), true.into()));
    lookup(args, scope)
}

/// Strings come back joined by commas, and a single other result by itself.
pub fn lookup(mut args: Args, scope: &Arc<Scope>) -> Result<Value> {
    let Some(name) = args.shift() else { fail!("needs the name of a plugin") };
    let plugin = find(name.text()?)?;
    let (wants_list, allow_unsafe) = (args.take("wantlist").flag()?, args.take("allow_unsafe").flag()?);
    let forgives = matches!(args.take("errors").str_or("strict")?, "ignore" | "warn");
    // Terms are rendered once more, which is why `lookup('file', '{{ name }}.txt')` works.
    let terms = scope.render_value("in a lookup's terms", &Value::list(args.positional.clone()))?.to_vec()?;
    let results = match plugin(&Request { scope, terms, options: Options(args.keyword_dict()) }) {
        Err(error) if forgives && error.kind() == ErrorKind::Other => {
            return Ok(if wants_list { Value::list([]) } else { Value::None });
        }
        other => other?,
    };
    if allow_unsafe {
        return Ok(Value::list(results));
    }
    match results.as_slice() {
        [only] if !wants_list => only.clone(),
        [_, ..] if !wants_list && results.iter().all(|result| result.as_str().is_some()) => {
            text::join(results.iter().map(Value::to_text), ",")?.into()
        }
        _ => Value::list(results),
    }
    .to_unsafe()
}
