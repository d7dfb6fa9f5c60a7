//! Go's values, as far as a template can tell them apart.

mod bytes;
mod entries;
mod growth;
pub(crate) mod heap;
mod list;
mod map;
mod object;
mod string;

use std::any::Any;
use std::rc::Rc;

pub use bytes::Bytes;
pub use entries::Entries;
pub(crate) use entries::{hash, is_same};
pub use growth::Growth;
pub use list::{List, ListType};
pub use map::{Map, MapType};
pub use object::{Field, Object};
pub use string::{Origin, Str};

/// A Go value. Cloning is cheap, and a cloned map or list shares its storage.
#[derive(Clone, Debug, Default)]
pub enum Value {
    /// A nil `interface{}`, such as a missing key or a YAML null.
    #[default]
    Nil,
    /// What parentheses, pipes and assignment make of [`Value::Nil`]: its fields are nil instead of an error.
    /// Only the evaluator sees it; functions and containers get `Nil`.
    NoValue,
    /// `bool`
    Bool(bool),
    /// `int`
    Int(i64),
    /// `int64`
    Int64(i64),
    /// `uint8`
    Uint8(u8),
    /// `uint64`
    Uint64(u64),
    /// `float64`
    Float(f64),
    /// `complex128`
    Complex(f64, f64),
    /// `string`
    Str(Str),
    /// `[]uint8`
    Bytes(Bytes),
    /// Any other slice.
    List(List),
    /// A map with string keys.
    Map(Map),
    /// A struct, a pointer to one, or a named type with methods.
    Object(Rc<dyn Object>),
}

impl Value {
    /// Wraps a struct or a named type.
    pub fn object(object: impl Object) -> Self {
        Self::Object(Rc::new(object))
    }

    /// Whether this is either kind of nil. Nil maps and lists are not: they have a type.
    #[inline]
    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil | Self::NoValue)
    }

    /// The string, if this is one.
    #[inline]
    pub fn as_str(&self) -> Option<&Str> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    /// The map, if this is one.
    #[inline]
    pub fn as_map(&self) -> Option<&Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// The list, if this is one. See [`Value::to_list`] for every kind of slice.
    #[inline]
    pub fn as_list(&self) -> Option<&List> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    /// The object, if it is a `T`.
    pub fn downcast<T: Object>(&self) -> Option<&T> {
        if let Self::Object(object) = self { (&**object as &dyn Any).downcast_ref() } else { None }
    }

    /// The value of any integer type, named ones included.
    pub fn as_integer(&self) -> Option<i128> {
        match *self {
            Self::Int(n) | Self::Int64(n) => Some(n.into()),
            Self::Uint8(n) => Some(n.into()),
            Self::Uint64(n) => Some(n.into()),
            Self::Object(ref object) => object.underlying()?.as_integer(),
            _ => None,
        }
    }

    /// The items of anything that Go's reflection takes for a slice: lists, `[]uint8` and named slice types.
    pub fn to_list(&self) -> Option<List> {
        match self {
            Self::List(list) => Some(list.clone()),
            Self::Bytes(bytes) => {
                Some(List::typed(ListType::BYTES, bytes.iter().map(|&byte| Self::Uint8(byte)).collect()))
            }
            Self::Object(object) => object.underlying()?.to_list(),
            _ => None,
        }
    }

    /// What a named type is made of, such as the `int64` of a `time.Duration`.
    pub fn underlying(&self) -> Option<Value> {
        if let Self::Object(object) = self { object.underlying() } else { None }
    }

    /// The length of a string, slice or map.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Str(text) => Some(text.len()),
            Self::Bytes(bytes) => Some(bytes.len()),
            Self::List(list) => Some(list.len()),
            Self::Map(map) => Some(map.len()),
            Self::Object(object) => object.underlying()?.length(),
            _ => None,
        }
    }

    /// Whether `if` takes this for true. Sprig's `empty` is the opposite.
    #[inline]
    pub fn is_true(&self) -> bool {
        match self {
            Self::Nil | Self::NoValue => false,
            Self::Bool(truth) => *truth,
            Self::Int(n) | Self::Int64(n) => *n != 0,
            Self::Uint8(n) => *n != 0,
            Self::Uint64(n) => *n != 0,
            Self::Float(x) => *x != 0.0,
            Self::Complex(real, imaginary) => *real != 0.0 || *imaginary != 0.0,
            Self::Str(text) => !text.is_empty(),
            Self::Bytes(bytes) => !bytes.is_empty(),
            Self::List(list) => !list.is_empty(),
            Self::Map(map) => !map.is_empty(),
            Self::Object(object) => object.is_true(),
        }
    }

    /// The type as `%T` prints it.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Nil | Self::NoValue => "<nil>",
            Self::Bytes(_) => ListType::BYTES.0,
            Self::List(list) => list.list_type().0,
            Self::Map(map) => map.map_type().name,
            Self::Object(object) => object.type_name(),
            scalar => scalar.kind(),
        }
    }

    /// The name of the `reflect.Kind`, as `kindOf` prints it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Nil | Self::NoValue => "invalid",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Int64(_) => "int64",
            Self::Uint8(_) => "uint8",
            Self::Uint64(_) => "uint64",
            Self::Float(_) => "float64",
            Self::Complex(..) => "complex128",
            Self::Str(_) => "string",
            Self::Bytes(_) | Self::List(_) => "slice",
            Self::Map(_) => "map",
            Self::Object(object) if object.is_pointer() => "ptr",
            Self::Object(object) => object.underlying().map_or("struct", |inner| inner.kind()),
        }
    }

    /// Whether dropping this has anything to do.
    #[inline(always)]
    pub(crate) fn owns_memory(&self) -> bool {
        match self {
            Self::Str(text) => !text.is_inline(),
            other => matches!(other, Self::Bytes(_) | Self::List(_) | Self::Map(_) | Self::Object(_)),
        }
    }

    /// Whether storing this in a map or list could close a cycle of references.
    fn holds_references(&self) -> bool {
        matches!(self, Self::List(_) | Self::Map(_) | Self::Object(_))
    }
}

/// Integers are left out on purpose: say which Go type is meant.
macro_rules! value_from {
    ($($from:ty => $variant:ident),* $(,)?) => {$(
        impl From<$from> for Value {
            #[inline]
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from! {
    bool => Bool,
    f64 => Float,
    Str => Str,
    &Str => Str,
    &[u8] => Str,
    Vec<u8> => Str,
    &str => Str,
    String => Str,
    std::borrow::Cow<'_, [u8]> => Str,
    Bytes => Bytes,
    List => List,
    Vec<Value> => List,
    Map => Map,
    Entries => Map,
}

impl From<&Value> for Value {
    #[inline]
    fn from(value: &Value) -> Self {
        value.clone()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_value_is_three_words() {
        assert_eq!(size_of::<super::Value>(), 24);
    }
}
