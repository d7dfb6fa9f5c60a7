//! The attributes and methods of built-in types.

mod case;
mod containers;
pub mod string;

pub use containers::{from_keys, update};

use super::{Args, Object, Optional, Value, codecs, compare};
use crate::error::{Error, Result};

/// A method, bound to its object.
#[derive(Debug)]
struct Method {
    owner: Value,
    name: &'static str,
}

impl Object for Method {
    fn type_name(&self) -> &'static str {
        "builtin_function_or_method"
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, args: Args) -> Result<Value> {
        call(&self.owner, self.name, args)
            .map_err(|error| error.during(format_args!("`{}()`", self.name)).about(self.name))
    }

    fn text(&self) -> Result<String> {
        let name = self.name;
        let error = Error::unsupported(format!("printing the method `{name}`, which Ansible shows with its address"));
        Err(error.about(name).with_help(format!("write `['{name}']` for the key, or `.{name}()` to call the method")))
    }
}

/// Methods that every container has.
const SPECIAL: &[&str] = &["__len__", "__contains__", "__getitem__"];

/// Python's `getattr(value, name)`.
pub fn attribute(value: &Value, name: &str) -> Result<Option<Value>> {
    let (methods, field): (&[&str], _) = match value {
        Value::Dict(_) => (containers::DICT, None),
        Value::Str(_) => (string::METHODS, None),
        Value::List(_) => (containers::LIST, None),
        Value::Mapping(_) => (containers::MAPPING, None),
        Value::Tuple(items) => (&["count", "index"], items.field(name)),
        Value::Bytes(_) => (&["decode", "hex"], None),
        Value::Time(time) => (time.methods(), time.field(name)),
        Value::Object(object) => (object.methods(), object.attribute(name)),
        Value::Range(range) => {
            let fields = [("start", range.start), ("stop", range.stop), ("step", range.step)];
            (&["count", "index"], fields.into_iter().find(|field| field.0 == name).map(|field| field.1.into()))
        }
        Value::Float(_) => (&["is_integer", "conjugate"], number_field(value, name, Value::Float(0.0))),
        Value::Bool(_) | Value::Int(_) | Value::BigInt(_) => {
            (&["bit_length", "bit_count", "conjugate"], number_field(value, name, Value::Int(0)))
        }
        Value::Vault(_) => return value.check_usable().map(|()| None),
        Value::Undefined(_) | Value::None | Value::View(..) => return Ok(None),
    };
    let special = if value.is_iterable() { SPECIAL } else { &[] };
    let method = || methods.iter().chain(special).find(|method| **method == name);
    Ok(field.or_else(|| method().map(|name| Value::object(Method { owner: value.clone(), name }))))
}

fn number_field(number: &Value, name: &str, zero: Value) -> Option<Value> {
    match (name, number.as_big_int()) {
        ("real" | "numerator", Some(whole)) => Some(whole.into_owned().into()),
        ("denominator", Some(_)) => Some(Value::Int(1)),
        ("real", None) => Some(number.clone()),
        ("imag", _) => Some(zero),
        _ => None,
    }
}

fn call(owner: &Value, name: &str, args: Args) -> Result<Value> {
    match (owner, name) {
        (_, "__len__") => args.none().and_then(|()| Ok(owner.len()?.into())),
        (_, "__contains__") => Ok(compare::contains(owner, &args.required(["key"])?[0])?.into()),
        (_, "__getitem__") => owner.index(&args.required(["key"])?[0]),
        (Value::Str(text), _) => string::call(text, name, args),
        (Value::Dict(_) | Value::Mapping(_), _) => containers::call_mapping(owner, name, args),
        (Value::Time(time), _) => time.call(name, args),
        (Value::Object(object), _) => object.call_method(name, args),
        (_, "count" | "index") => containers::search(&owner.to_vec()?, name, args),
        (Value::List(list), _) => containers::call_list(list, name, args),
        (Value::Bytes(bytes), "hex") => args.none().map(|()| hex::encode(bytes).into()),
        (Value::Bytes(bytes), _) => {
            let text = codecs::decode(bytes, args.optional(["encoding", "errors"])?[0].str_or("utf-8")?)?;
            if codecs::find_stray_byte(&text).is_some() {
                return Err(Error::unsupported("decoding bytes that are not UTF-8"));
            }
            Ok(text.into())
        }
        _ => args.none().map(|()| match (owner, name, owner.as_big_int()) {
            (Value::Float(number), "is_integer", _) => (number.fract() == 0.0).into(),
            (_, "bit_length", Some(whole)) => (whole.bits() as usize).into(),
            (_, "bit_count", Some(whole)) => (whole.magnitude().count_ones() as usize).into(),
            _ => owner.clone(),
        }),
    }
}
