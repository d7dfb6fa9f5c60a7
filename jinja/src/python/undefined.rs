//! Undefined values, which remember what was missing.

use std::fmt;
use std::sync::Arc;

use super::{Value, repr};
use crate::error::{Error, ErrorKind};

#[derive(Clone)]
pub struct Undefined(Option<Arc<dyn Fn() -> Error + Send + Sync>>);

impl Undefined {
    /// The result of an inline `if` without `else`. It prints as nothing, and is false and empty.
    pub const LENIENT: Self = Self(None);

    /// Most undefined values only meet `default`, so the error is built on demand.
    pub fn new(error: impl Fn() -> Error + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(error)))
    }

    pub fn because(reason: &'static str) -> Self {
        Self::new(move || Error::new(reason))
    }

    /// The attribute or item `key`, which `owner` lacks.
    pub fn member(owner: Value, key: Value) -> Self {
        Self::new(move || {
            let Some(name) = key.as_str() else {
                let key = repr::repr(&key).unwrap_or_else(|_| "[undefined]".to_owned());
                return Error::new(format!("the {} has no element {key}", owner.type_name()));
            };
            let keys = if owner.is_mapping() { owner.to_vec().unwrap_or_default() } else { Vec::new() };
            Error::new(format!("`{name}` is undefined: the {} has no such attribute", owner.type_name()))
                .about(name)
                .suggest(name, keys.iter().filter_map(Value::as_str))
        })
    }

    pub fn is_lenient(&self) -> bool {
        self.0.is_none()
    }

    pub fn error(&self) -> Error {
        let error = match &self.0 {
            Some(error) => error(),
            None => Error::new("an inline `if` was false and has no `else`"),
        };
        error.with_kind(ErrorKind::Undefined)
    }
}

impl fmt::Debug for Undefined {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Undefined")
    }
}
