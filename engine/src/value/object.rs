//! Structs and named types.

use std::any::Any;
use std::fmt;

use super::{List, Value};
use crate::Func;

/// A Go struct, a pointer to one, or a named type such as `time.Duration`.
pub trait Object: Any {
    /// The type as `%T` prints it. A pointer's starts with `*`.
    fn type_name(&self) -> &'static str;

    /// Every field in declaration order, unexported ones too, since `%v` prints them.
    fn fields(&self) -> Vec<Field> {
        Vec::new()
    }

    /// The exported field `name`. Override it where [`Object::fields`] is costly.
    fn field(&self, name: &[u8]) -> Option<Value> {
        let found = self.fields().into_iter().find(|field| field.is_exported() && field.name.as_bytes() == name);
        found.map(|field| field.value)
    }

    /// The methods. Each takes the object first, as a [`This`](crate::This).
    fn methods(&self) -> &'static [Func] {
        &[]
    }

    /// For a type that is not a struct: the number, slice or map that it names.
    fn underlying(&self) -> Option<Value> {
        None
    }

    /// What `String()` returns, if the type has that method.
    fn string(&self) -> Option<Vec<u8>> {
        None
    }

    /// What `GoString()` returns, if the type has that method. `%#v` prints it.
    fn go_string(&self) -> Option<String> {
        None
    }

    /// What `{{ object }}` prints. An addressable struct also finds its pointer's `String()` here, and only here.
    fn printed(&self) -> Option<Vec<u8>> {
        self.string()
    }

    /// What `MarshalJSON()` encodes, if the type has that method.
    fn marshalled(&self) -> Option<Value> {
        None
    }

    /// Whether each field's `json` tag is also its `yaml` tag.
    fn has_yaml_tags(&self) -> bool {
        false
    }

    /// What `deepCopy` gives, where that differs from the object itself: it leaves out unexported fields.
    fn copied(&self) -> Option<Value> {
        None
    }

    /// What a function receives, where that differs: an addressable struct loses the methods of its pointer.
    fn passed(&self) -> Option<Value> {
        None
    }

    /// For a named slice type: `part` of it, under the same name.
    fn sliced(&self, part: List) -> Value {
        part.into()
    }

    /// Whether `if` takes this for true. Override it where [`Object::underlying`] is costly.
    fn is_true(&self) -> bool {
        self.underlying().is_none_or(|inner| inner.is_true())
    }

    /// Whether this is a pointer to a struct.
    fn is_pointer(&self) -> bool {
        self.type_name().starts_with('*')
    }
}

impl fmt::Debug for dyn Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.type_name())
    }
}

/// One field of a struct.
#[derive(Clone, Debug)]
pub struct Field {
    /// The Go name.
    pub name: &'static str,
    /// The value.
    pub value: Value,
    /// The name in JSON.
    pub json_name: &'static str,
    /// Whether JSON leaves the field out when it is empty.
    pub omit_empty: bool,
}

impl Field {
    /// A field without tags.
    pub fn new(name: &'static str, value: impl Into<Value>) -> Self {
        Self { name, value: value.into(), json_name: name, omit_empty: false }
    }

    /// The same field with a `json` tag, such as `name,omitempty`.
    pub fn tagged(self, tag: &'static str) -> Self {
        let name = tag.strip_suffix(",omitempty");
        Self { json_name: name.unwrap_or(tag), omit_empty: name.is_some(), ..self }
    }

    /// Whether templates and encoders can see the field.
    pub fn is_exported(&self) -> bool {
        self.name.starts_with(|first: char| first.is_ascii_uppercase())
    }
}
