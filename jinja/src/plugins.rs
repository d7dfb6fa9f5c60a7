//! Finds filters and tests by name.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::error::{Error, Result};
use crate::python::{Args, Flavor, Value};
use crate::{filters, predicates};

/// Filters whose text a variable never turns back into data. Ansible knows them by their short names only.
const KEEP_TEXT: [&str; 5] = ["string", "to_json", "to_nice_json", "to_yaml", "to_nice_yaml"];

/// So frequent that rewritten templates call them by their own names.
pub const COMMON: [(Kind, &str); 2] = [(Kind::Filter, "default"), (Kind::Test, "defined")];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Filter,
    Test,
}

/// What a few filters need to know about the template that calls them.
pub trait Ambient {
    fn autoescape(&self) -> bool;
    fn newline(&self) -> Result<String>;
}

#[derive(Clone, Copy)]
pub enum Function {
    Plain(fn(&Value, Args) -> Result<Value>),
    WithAmbient(fn(&Value, Args, &dyn Ambient) -> Result<Value>),
}

/// Filters or tests, by name.
pub type Table = &'static [(&'static str, Function)];

/// Builds a [`Table`]. Several names may share one function, and `with` passes it the [`Ambient`].
macro_rules! table {
    ($($($name:literal)|+ $($with:ident)? => $function:expr,)*) => {
        $crate::plugins::table!(@rows $([$($name)+] $crate::plugins::table!(@wrap $($with)? ($function)),)*)
    };
    (@wrap with ($function:expr)) => { $crate::plugins::Function::WithAmbient($function) };
    (@wrap ($function:expr)) => { $crate::plugins::Function::Plain($function) };
    (@rows $([$($name:literal)+] $function:expr,)*) => { &[$($(($name, $function),)+)*] };
}
pub(crate) use table;

pub struct Plugin {
    kind: Kind,
    name: &'static str,
    function: Function,
    keeps_text: bool,
}

type Index = HashMap<&'static str, Function>;

fn index(kind: Kind) -> &'static Index {
    fn build(tables: &[Table]) -> Index {
        tables.concat().into_iter().collect()
    }
    static FILTERS: LazyLock<Index> = LazyLock::new(|| build(filters::TABLES));
    static TESTS: LazyLock<Index> = LazyLock::new(|| build(predicates::TABLES));
    if kind == Kind::Filter { &FILTERS } else { &TESTS }
}

/// A plugin's name without the collection that Ansible itself provides.
pub fn short_name(name: &str) -> &str {
    name.strip_prefix("ansible.builtin.").or_else(|| name.strip_prefix("ansible.legacy.")).unwrap_or(name)
}

pub fn find(kind: Kind, name: &str) -> Result<Plugin> {
    let known = index(kind);
    let short = short_name(name);
    let moved = || match name.rsplit_once('.')? {
        ("community.general", short @ "json_query") => known.get_key_value(short),
        ("ansible.utils" | "ansible.netcommon", short) if filters::is_network(short) => known.get_key_value(short),
        _ => None,
    };
    if let Some((&short, &function)) = known.get_key_value(short).or_else(moved) {
        return Ok(Plugin { kind, name: short, function, keeps_text: KEEP_TEXT.contains(&name) });
    }
    let (noun, other) = if kind == Kind::Filter { ("filter", Kind::Test) } else { ("test", Kind::Filter) };
    let error = if short.contains('.') {
        Error::unsupported(format!("the {noun} `{name}`"))
    } else if index(other).contains_key(short) {
        let usage = if other == Kind::Test {
            format!("a test: write `is {short}`")
        } else {
            format!("a filter: write `| {short}`")
        };
        Error::new(format!("unknown {noun} `{name}`")).with_help(format!("`{short}` is {usage}"))
    } else {
        let mut names: Vec<_> = known.keys().collect();
        names.sort();
        Error::new(format!("unknown {noun} `{name}`")).suggest(short, names)
    };
    Err(error.about(name))
}

impl Plugin {
    pub fn apply(&self, value: &Value, args: Args, ambient: &dyn Ambient) -> Result<Value> {
        let result = match self.function {
            Function::Plain(function) => function(value, args),
            Function::WithAmbient(function) => function(value, args, ambient),
        };
        match result.map_err(|error| error.during(format_args!("`{}`", self.name)))? {
            Value::Str(text) if self.keeps_text => Ok(text.with_flavor(Flavor::Native).into()),
            lazy @ (Value::Range(_) | Value::View(..)) if self.kind == Kind::Filter => Ok(Value::list(lazy.to_vec()?)),
            other => Ok(other),
        }
    }
}
