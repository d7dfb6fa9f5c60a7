//! The functions that every template has, and the objects that they make.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::error::{Error, Result, fail};
use crate::lookups;
use crate::python::datetime::Time;
use crate::python::{Args, Dict, Object, Optional, Range, Undefined, Value, methods, repr, strftime};
use crate::variables::Scope;

type Function = fn(Args, &Arc<Scope>) -> Result<Value>;

const FUNCTIONS: &[(&str, Function)] = &[
    ("range", |args, _| range(args)),
    ("dict", |args, _| dict(args).map(Value::Dict)),
    ("namespace", |args, _| Ok(Value::object(Namespace(dict(args)?)))),
    ("cycler", |args, _| cycler(args)),
    ("joiner", |args, _| joiner(args)),
    ("lipsum", |_, _| Err(Error::unsupported("random filler text"))),
    ("now", |args, _| now(args)),
    ("undef", |args, _| undef(args)),
    ("lookup", lookups::lookup),
    ("query", lookups::query),
    ("q", lookups::query),
];

pub fn find(name: &str, scope: &Arc<Scope>) -> Option<Value> {
    let &(name, function) = FUNCTIONS.iter().find(|function| function.0 == name)?;
    Some(Value::object(Global { name, function, scope: scope.for_lookups() }))
}

#[derive(Debug)]
struct Global {
    name: &'static str,
    function: Function,
    scope: Arc<Scope>,
}

impl Object for Global {
    fn type_name(&self) -> &'static str {
        "function"
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, args: Args) -> Result<Value> {
        (self.function)(args, &self.scope).map_err(|error| error.during(format_args!("`{}()`", self.name)))
    }

    fn methods(&self) -> &'static [&'static str] {
        if self.name == "dict" { &["fromkeys"] } else { &[] }
    }

    fn call_method(&self, _name: &str, args: Args) -> Result<Value> {
        methods::from_keys(args)
    }

    fn text(&self) -> Result<String> {
        let error = Error::unsupported(format!("printing the built-in function `{}`", self.name));
        Err(error.about(self.name).with_help("no variable of this name is set"))
    }
}

fn range(args: Args) -> Result<Value> {
    let ([first], [stop, step]) = args.bind(["start"], ["stop", "step"])?;
    let range = match stop {
        Some(stop) => Range::new(first.int()?, stop.int()?, step.int_or(1)?),
        None => Range::new(0, first.int()?, 1),
    };
    Ok(Value::Range(Arc::new(range?)))
}

fn dict(args: Args) -> Result<Dict> {
    let dict = Dict::default();
    methods::update(&dict, args).map(|()| dict)
}

fn now(args: Args) -> Result<Value> {
    let [utc, format] = args.optional(["utc", "fmt"])?;
    let time = Time::on_clock(Timestamp::now(), &if utc.flag()? { TimeZone::UTC } else { TimeZone::system() });
    Ok(if format.flag()? { strftime::format_time(&time, format.str_or("")?)?.into() } else { time.into() })
}

fn undef(args: Args) -> Result<Value> {
    let [hint] = args.optional(["hint"])?;
    let hint = hint.filter(|hint| hint.as_str().is_some_and(|hint| !hint.is_empty()));
    let hint = hint.str_or("a mandatory variable has not been overridden")?.to_owned();
    Ok(Undefined::new(move || Error::new(&hint)).into())
}

/// The one object whose attributes a template can assign.
#[derive(Debug)]
pub struct Namespace(pub Dict);

impl Object for Namespace {
    fn type_name(&self) -> &'static str {
        "Namespace"
    }

    fn attribute(&self, name: &str) -> Option<Value> {
        self.0.get(name)
    }

    fn text(&self) -> Result<String> {
        Ok(format!("<Namespace {}>", repr::repr(&self.0.clone().into())?))
    }
}

#[derive(Debug)]
struct Cycler {
    /// Never empty.
    items: Vec<Value>,
    steps: AtomicUsize,
}

fn cycler(args: Args) -> Result<Value> {
    let (items, []) = args.variadic([])?;
    if items.is_empty() {
        fail!("needs at least one item");
    }
    Ok(Value::object(Cycler { items, steps: 0.into() }))
}

impl Object for Cycler {
    fn type_name(&self) -> &'static str {
        "Cycler"
    }

    fn attribute(&self, name: &str) -> Option<Value> {
        let position = self.steps.load(Ordering::Relaxed) % self.items.len();
        match name {
            "current" => self.items.get(position).cloned(),
            "pos" => Some(position.into()),
            "items" => Some(Value::tuple(self.items.clone())),
            _ => None,
        }
    }

    fn methods(&self) -> &'static [&'static str] {
        &["next", "reset"]
    }

    fn call_method(&self, name: &str, args: Args) -> Result<Value> {
        args.none()?;
        let current = self.attribute("current").filter(|_| name == "next");
        self.steps.store(if name == "next" { self.steps.load(Ordering::Relaxed) + 1 } else { 0 }, Ordering::Relaxed);
        Ok(current.into())
    }
}

#[derive(Debug)]
struct Joiner {
    separator: Value,
    used: AtomicBool,
}

fn joiner(args: Args) -> Result<Value> {
    let [separator] = args.optional(["sep"])?;
    Ok(Value::object(Joiner { separator: separator.unwrap_or_else(|| ", ".into()), used: false.into() }))
}

impl Object for Joiner {
    fn type_name(&self) -> &'static str {
        "Joiner"
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, args: Args) -> Result<Value> {
        args.none()?;
        Ok(if self.used.swap(true, Ordering::Relaxed) { self.separator.clone() } else { "".into() })
    }
}
