//! What the encoders share: guards on their descent, and the ways that Go's reflection sees an object.

use std::cell::{Cell, RefCell};

use foldhash::HashSet;
use whelm_engine::{Context, Error, Field, Map, Object, Result, Value};

/// Real values are shallower than this, and so are spared the search for cycles.
const UNWATCHED_DEPTH: usize = 32;

/// An encoder's place in a value.
pub(super) struct Walk<'a> {
    pub cx: &'a Context,
    depth: Cell<usize>,
    /// The maps that are being written, from `UNWATCHED_DEPTH` down.
    ancestors: RefCell<HashSet<usize>>,
}

impl<'a> Walk<'a> {
    pub fn new(cx: &'a Context) -> Self {
        Self { cx, depth: Cell::new(0), ancestors: RefCell::default() }
    }

    /// How many collections are open.
    pub fn depth(&self) -> usize {
        self.depth.get()
    }

    /// Writes the inside of a list or a struct.
    #[inline]
    pub fn nested<T>(&self, inside: impl FnOnce() -> Result<T>) -> Result<T> {
        self.depth.update(|depth| depth + 1);
        let result = self.cx.descend(inside);
        self.depth.update(|depth| depth - 1);
        result
    }

    /// Writes the inside of a map, unless it holds itself.
    #[inline]
    pub fn inside_map<T>(&self, map: &Map, inside: impl FnOnce() -> Result<T>) -> Result<T> {
        let watched = self.depth() >= UNWATCHED_DEPTH;
        if watched && !self.ancestors.borrow_mut().insert(map.identity()) {
            return Err(Error::failed(format!("unsupported value: encountered a cycle via {}", map.map_type().name)));
        }
        let result = self.nested(inside);
        if watched {
            self.ancestors.borrow_mut().remove(&map.identity());
        }
        result
    }

    /// Fails once the open collections are more than Go's JSON and YAML readers accept.
    pub fn check_readable_depth(&self) -> Result<()> {
        if self.depth() > whelm_yaml::MAX_DEPTH { Err(Error::failed("exceeded max depth of 10000")) } else { Ok(()) }
    }
}

/// An object to an encoder.
pub(super) enum Form {
    /// It stands for another value.
    Value(Value),
    /// It is a struct with these exported fields.
    Struct(Vec<Field>),
}

impl Form {
    /// Without regard to the object's marshalling methods.
    pub fn reflected(object: &dyn Object) -> Self {
        let fields = || Self::Struct(object.fields().into_iter().filter(Field::is_exported).collect());
        object.underlying().map_or_else(fields, Self::Value)
    }

    /// As `encoding/json` sees it.
    pub fn in_json(object: &dyn Object) -> Self {
        let mut form = object.marshalled().map_or_else(|| Self::reflected(object), Self::Value);
        if let Self::Struct(fields) = &mut form {
            fields.retain(|field| field.json_name != "-" && (field.value.is_true() || !field.omit_empty));
        }
        form
    }
}

/// The text of a `time.Duration`, which go-yaml and the TOML encoder write in place of its number.
pub(super) fn duration_text(object: &dyn Object) -> Option<Vec<u8>> {
    object.string().filter(|_| object.type_name() == "time.Duration")
}

/// Appends a value of any integer type.
pub(super) fn write_integer(out: &mut Vec<u8>, value: &Value) {
    out.extend_from_slice(itoa::Buffer::new().format(value.as_integer().unwrap_or(0)).as_bytes());
}
