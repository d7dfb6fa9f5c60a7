//! Python's rules for passing arguments.

use super::{Dict, Text, Value};
use crate::error::{Error, Result, fail};

#[derive(Debug, Clone, Default)]
pub struct Args {
    pub positional: Vec<Value>,
    pub keywords: Vec<(Text, Value)>,
}

impl Args {
    pub fn new(positional: impl IntoIterator<Item = Value>) -> Self {
        Self { positional: positional.into_iter().collect(), keywords: Vec::new() }
    }

    /// Matches the arguments to parameters, by position or by name.
    pub fn bind<const R: usize, const O: usize>(
        mut self,
        required: [&str; R],
        optional: [&str; O],
    ) -> Result<([Value; R], [Option<Value>; O])> {
        if self.positional.len() > R + O {
            fail!("takes at most {} arguments, but got {}", R + O, self.positional.len());
        }
        let mut positional = std::mem::take(&mut self.positional).into_iter();
        let mut next = |name: &str| positional.next().or_else(|| self.take(name));
        let (first, rest) = (required.map(&mut next), optional.map(&mut next));
        if let Some((name, _)) = self.keywords.first() {
            let error = Error::new(format!("unexpected argument `{name}`"));
            return Err(error.about(name).suggest(name, required.iter().chain(&optional)));
        }
        if let Some(missing) = first.iter().position(Option::is_none) {
            fail!("missing the argument `{}`", required[missing]);
        }
        Ok((first.map(Value::from), rest))
    }

    pub fn required<const N: usize>(self, names: [&str; N]) -> Result<[Value; N]> {
        Ok(self.bind(names, [])?.0)
    }

    pub fn optional<const N: usize>(self, names: [&str; N]) -> Result<[Option<Value>; N]> {
        Ok(self.bind([], names)?.1)
    }

    pub fn none(self) -> Result<()> {
        self.bind([], []).map(drop)
    }

    /// Takes any number of positional arguments, and the given keywords.
    pub fn variadic<const N: usize>(mut self, names: [&str; N]) -> Result<(Vec<Value>, [Option<Value>; N])> {
        Ok((std::mem::take(&mut self.positional), self.optional(names)?))
    }

    pub fn keywords_only<const N: usize>(self, names: [&str; N]) -> Result<[Option<Value>; N]> {
        if !self.positional.is_empty() {
            fail!("takes its options by name");
        }
        self.optional(names)
    }

    /// Removes a keyword argument.
    pub fn take(&mut self, name: &str) -> Option<Value> {
        let index = self.keywords.iter().position(|(keyword, _)| &**keyword == name)?;
        Some(self.keywords.remove(index).1)
    }

    /// Removes the first positional argument.
    pub fn shift(&mut self) -> Option<Value> {
        (!self.positional.is_empty()).then(|| self.positional.remove(0))
    }

    pub fn keyword_dict(&self) -> Dict {
        let dict = Dict::default();
        for (name, value) in &self.keywords {
            dict.set(name, value.clone());
        }
        dict
    }
}

/// Defaults for optional arguments.
pub trait Optional {
    /// The argument, unless it is missing or `None`.
    fn given(&self) -> Option<&Value>;
    fn flag_or(&self, default: bool) -> Result<bool>;
    fn int_or(&self, default: i64) -> Result<i64>;
    fn str_or<'a>(&'a self, default: &'a str) -> Result<&'a str>;

    fn flag(&self) -> Result<bool> {
        self.flag_or(false)
    }
}

impl Optional for Option<Value> {
    fn given(&self) -> Option<&Value> {
        self.as_ref().filter(|value| !value.is_none())
    }

    fn flag_or(&self, default: bool) -> Result<bool> {
        self.as_ref().map_or(Ok(default), Value::truthy)
    }

    fn int_or(&self, default: i64) -> Result<i64> {
        self.given().map_or(Ok(default), Value::int)
    }

    fn str_or<'a>(&'a self, default: &'a str) -> Result<&'a str> {
        self.given().map_or(Ok(default), |value| Ok(value.text()?))
    }
}
