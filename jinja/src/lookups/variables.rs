//! Lookups of variables, Ansible's and the environment's.

use super::Request;
use crate::error::{Error, ErrorKind, Result};
use crate::python::Value;
use crate::python::regex::{self, Anchor};

pub fn env(request: &Request<'_>) -> Result<Vec<Value>> {
    request.each(|term| {
        let name = term.split_whitespace().next().unwrap_or_default();
        match (std::env::var_os(name), request.options.get("default")) {
            (Some(value), _) => {
                Ok(value.to_str().ok_or_else(|| Error::unsupported(format!("${name}, which is not UTF-8")))?.into())
            }
            (None, Some(Value::Undefined(_))) => {
                Err(Error::new(format!("${name} is not set")).with_kind(ErrorKind::Undefined))
            }
            (None, default) => Ok(default.unwrap_or_else(|| "".into())),
        }
    })
}

pub fn vars(request: &Request<'_>) -> Result<Vec<Value>> {
    let Request { scope, options, .. } = request;
    request.each(|name| {
        let missing = || {
            Error::new(format!("`{name}` is undefined")).suggest(name, scope.names()).with_kind(ErrorKind::Undefined)
        };
        match (
            scope.written(name)?.ok_or_else(missing).and_then(|value| scope.render_value(name, &value)),
            options.get("default"),
        ) {
            (Err(error), Some(default)) if error.kind() == ErrorKind::Undefined => Ok(default),
            (result, _) => result,
        }
    })
}

pub fn varnames(request: &Request<'_>) -> Result<Vec<Value>> {
    request.each_many(|pattern| {
        let select =
            |name: String| regex::is_match(pattern, Anchor::Anywhere, &name).map(|found| found.then(|| name.into()));
        request.scope.names().filter_map(|name| select(name).transpose()).collect()
    })
}
