//! The one value type.

use std::any::Any;
use std::borrow::Cow;
use std::fmt::Debug;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::datetime::Time;
use super::{Args, Dict, Flavor, Range, Seq, Text, Undefined, View, codecs, repr};
use crate::error::{Error, Result, fail};
use crate::limits;

/// A Python object. Clones of a list or a dict share its contents.
#[derive(Debug, Clone)]
pub enum Value {
    Undefined(Undefined),
    None,
    Bool(bool),
    Int(i64),
    /// Only for what does not fit `Int`.
    BigInt(Arc<BigInt>),
    Float(f64),
    Str(Text),
    Bytes(Arc<[u8]>),
    List(Seq),
    Tuple(Seq),
    Dict(Dict),
    /// The result of `keys()`, `values()` or `items()`.
    View(View, Dict),
    Range(Arc<Range>),
    Time(Arc<Time>),
    /// A read-only mapping whose values are computed on use.
    Mapping(Arc<dyn Mapping>),
    /// The ciphertext of a `!vault` value, or of `vault(wrap_object=true)` if it is not from YAML.
    Vault(Text),
    Object(Arc<dyn Object>),
}

pub trait Mapping: Debug + Send + Sync {
    fn type_name(&self) -> &'static str;
    fn keys(&self) -> Result<Vec<Value>>;
    fn len(&self) -> Result<usize> {
        Ok(self.keys()?.len())
    }
    fn has(&self, key: &str) -> Result<bool>;
    fn get(&self, key: &str) -> Result<Option<Value>>;
}

/// Anything else: methods, macros, namespaces.
pub trait Object: Any + Debug + Send + Sync {
    fn type_name(&self) -> &'static str;

    fn attribute(&self, _name: &str) -> Option<Value> {
        None
    }

    fn is_callable(&self) -> bool {
        false
    }

    fn call(&self, _args: Args) -> Result<Value> {
        fail!("a {} cannot be called here", self.type_name())
    }

    fn call_method(&self, name: &str, _args: Args) -> Result<Value> {
        fail!("a {} has no method `{name}`", self.type_name())
    }

    /// The names that [`Object::call_method`] knows.
    fn methods(&self) -> &'static [&'static str] {
        &[]
    }

    /// Python prints most objects with their address, which cannot be matched.
    fn text(&self) -> Result<String> {
        Err(Error::unsupported(format!("printing a {}", self.type_name())))
    }
}

impl Value {
    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Self::List(Seq::new(items.into_iter().collect()))
    }

    pub fn try_list(items: impl IntoIterator<Item = Result<Value>>) -> Result<Self> {
        let mut list = Vec::new();
        for item in items {
            limits::check_items(list.len() + 1)?;
            list.push(item?);
        }
        Ok(Self::List(Seq::new(list)))
    }

    pub fn strings<S: Into<Value>>(items: impl IntoIterator<Item = S>) -> Self {
        Self::list(items.into_iter().map(Into::into))
    }

    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Self {
        Self::Tuple(Seq::new(items.into_iter().collect()))
    }

    /// A dict with string keys.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let dict = Dict::default();
        for (name, value) in fields {
            dict.set(name, value);
        }
        Self::Dict(dict)
    }

    pub fn object(object: impl Object) -> Self {
        Self::Object(Arc::new(object))
    }

    pub fn downcast<T: Object>(&self) -> Option<&T> {
        match self {
            Self::Object(object) => (&**object as &dyn Any).downcast_ref(),
            _ => None,
        }
    }

    /// The name of the Python class.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Undefined(undefined) if undefined.is_lenient() => "Undefined",
            Self::Undefined(_) => "AnsibleUndefined",
            Self::None => "NoneType",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::BigInt(_) => "int",
            Self::Float(_) => "float",
            Self::Str(_) => "str",
            Self::Bytes(_) => "bytes",
            Self::List(_) => "list",
            Self::Tuple(_) => "tuple",
            Self::Dict(_) => "dict",
            Self::View(view, _) => view.type_name(),
            Self::Range(_) => "range",
            Self::Time(time) => time.type_name(),
            Self::Mapping(mapping) => mapping.type_name(),
            Self::Vault(_) => "AnsibleVaultEncryptedUnicode",
            Self::Object(object) => object.type_name(),
        }
    }

    /// The error for a value that cannot be used at all, if this is one.
    pub fn unusable(&self) -> Option<Error> {
        match self {
            Self::Undefined(undefined) => Some(undefined.error()),
            Self::Vault(_) => Some(
                Error::unsupported("vault passwords, and this value is encrypted")
                    .with_help("decrypt it with the `unvault` filter, or replace the variable with -e"),
            ),
            _ => None,
        }
    }

    /// The error for a value that should have been `wanted`.
    pub fn expected(&self, wanted: &str) -> Error {
        self.unusable().unwrap_or_else(|| Error::new(format!("expected {wanted}, not {}", self.type_name())))
    }

    /// Fails where Python would refuse even to compare or test this value.
    pub fn check_usable(&self) -> Result<()> {
        match self {
            Self::Undefined(undefined) if undefined.is_lenient() => Ok(()),
            _ => self.unusable().map_or(Ok(()), Err),
        }
    }

    /// Python's `bool(value)`.
    pub fn truthy(&self) -> Result<bool> {
        Ok(match self {
            Self::Undefined(_) | Self::Vault(_) => self.check_usable().map(|()| false)?,
            Self::None => false,
            Self::Bool(flag) => *flag,
            Self::Int(number) => *number != 0,
            Self::Float(number) => *number != 0.0,
            Self::Str(text) => !text.is_empty(),
            Self::Time(time) => !time.is_zero(),
            Self::BigInt(_) | Self::Object(_) => true,
            _ => self.len()? > 0,
        })
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self, Self::Undefined(_))
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Bool(_) | Self::Int(_) | Self::BigInt(_) | Self::Float(_))
    }

    pub fn is_mapping(&self) -> bool {
        matches!(self, Self::Dict(_) | Self::Mapping(_))
    }

    /// Whether this is a sequence other than a string.
    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::List(_) | Self::Tuple(_) | Self::Range(_))
    }

    pub fn is_iterable(&self) -> bool {
        self.is_sequence() || self.is_mapping() || matches!(self, Self::Str(_) | Self::Bytes(_) | Self::View(..))
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Str(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Bool(flag) => Some(i64::from(*flag)),
            Self::Int(number) => Some(*number),
            _ => None,
        }
    }

    pub fn as_big_int(&self) -> Option<Cow<'_, BigInt>> {
        match self {
            Self::BigInt(number) => Some(Cow::Borrowed(number)),
            _ => self.as_int().map(|number| Cow::Owned(number.into())),
        }
    }

    /// The value, which must be a string.
    pub fn text(&self) -> Result<&Text> {
        match self {
            Self::Str(text) => Ok(text),
            _ => Err(self.expected("a string")),
        }
    }

    /// The value, which must be an integer.
    pub fn int(&self) -> Result<i64> {
        self.as_int().ok_or_else(|| self.expected("an integer of at most 64 bits"))
    }

    /// The value, which must be an integer; negative ones count as zero.
    pub fn count(&self) -> Result<usize> {
        Ok(usize::try_from(self.int()?).unwrap_or(0))
    }

    /// The value, which must be a number.
    pub fn float(&self) -> Result<f64> {
        match self {
            Self::Float(number) => Ok(*number),
            Self::BigInt(number) => {
                number.to_f64().filter(|n| n.is_finite()).ok_or_else(|| Error::new("integer too large for a float"))
            }
            _ => self.as_int().map(|number| number as f64).ok_or_else(|| self.expected("a number")),
        }
    }

    /// The value, which must be a mapping.
    pub fn dict(&self) -> Result<Dict> {
        match self {
            Self::Dict(dict) => Ok(dict.clone()),
            Self::Mapping(mapping) => Dict::try_from_pairs(mapping.keys()?.into_iter().map(|key| {
                let value = mapping.get(key.text()?)?;
                Ok((key, value.unwrap_or(Self::None)))
            })),
            _ => Err(self.expected("a dict")),
        }
    }

    /// Python's `str(value)`.
    pub fn to_text(&self) -> Result<Text> {
        match self {
            Self::Str(text) => Ok(text.clone()),
            _ => Ok(repr::str(self)?.into()),
        }
    }

    /// Ansible's `to_bytes`: bytes as they are, anything else as text.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.to_vec()),
            _ => Ok(codecs::to_bytes(&self.to_text()?)),
        }
    }

    /// Copies the lists and dicts in a value, and passes everything else through `leaf`.
    pub fn map_leaves(&self, leaf: &mut dyn FnMut(&Value) -> Result<Value>) -> Result<Value> {
        match self {
            Self::List(items) => {
                limits::nested(|| Self::try_list(items.to_vec().iter().map(|item| item.map_leaves(leaf))))
            }
            Self::Dict(dict) => limits::nested(|| Ok(Self::Dict(dict.map_values(|value| value.map_leaves(leaf))?))),
            _ => leaf(self),
        }
    }

    /// Whether `test` holds for the value or anything inside it.
    pub fn any_leaf(&self, test: &mut dyn FnMut(&Value) -> Result<bool>) -> Result<bool> {
        let items = match self {
            Self::List(items) | Self::Tuple(items) => items.to_vec(),
            Self::Dict(dict) => dict.values(),
            _ => return test(self),
        };
        limits::nested(|| {
            for item in &items {
                if item.any_leaf(test)? {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    /// Fails if the value holds an undefined one.
    pub fn check_defined(&self) -> Result<()> {
        self.any_leaf(&mut |leaf| if leaf.is_undefined() { leaf.check_usable().map(|()| false) } else { Ok(false) })?;
        Ok(())
    }

    /// A copy whose strings are never taken for templates.
    pub fn to_unsafe(&self) -> Result<Value> {
        self.map_leaves(&mut |leaf| match leaf {
            Self::Str(text) => Ok(Self::Str(text.to_unsafe())),
            Self::Tuple(items) => limits::nested(|| {
                Ok(Self::tuple(items.to_vec().iter().map(Self::to_unsafe).collect::<Result<Vec<_>>>()?))
            }),
            _ => Ok(leaf.clone()),
        })
    }

    pub fn has_unsafe(&self) -> Result<bool> {
        self.any_leaf(&mut |leaf| Ok(matches!(leaf, Self::Str(text) if text.is_unsafe())))
    }

    pub fn markup(text: impl Into<Arc<str>>) -> Self {
        Self::Str(Text::new(text, Flavor::Markup))
    }
}

macro_rules! from {
    ($($name:ident: $type:ty => $value:expr;)*) => {$(
        impl From<$type> for Value {
            fn from($name: $type) -> Self {
                $value
            }
        }
    )*};
}

from! {
    flag: bool => Self::Bool(flag);
    number: i64 => Self::Int(number);
    number: usize => i64::try_from(number).map_or_else(|_| BigInt::from(number).into(), Self::Int);
    number: BigInt => number.to_i64().map_or_else(|| Self::BigInt(Arc::new(number)), Self::Int);
    number: f64 => Self::Float(number);
    text: &str => Self::Str(text.into());
    text: String => Self::Str(text.into());
    text: Text => Self::Str(text);
    dict: Dict => Self::Dict(dict);
    time: Time => Self::Time(Arc::new(time));
    undefined: Undefined => Self::Undefined(undefined);
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}
