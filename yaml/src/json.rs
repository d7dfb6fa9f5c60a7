//! Decodes into `serde_json` values, for files that are read with `serde`.

use std::borrow::Cow;

use serde_json::{Map, Value};

use crate::resolve::into_text;
use crate::{Builder, Error, Node, Scalar, decode};

/// The JSON that `sigs.k8s.io/yaml` makes of `root`. As there, a float without a fraction becomes an integer.
pub fn to_json(root: Node<'_>) -> Result<Value, Error> {
    decode(root, &mut Json)
}

struct Json;

impl<'a> Builder<'a> for Json {
    type Value = Value;
    type List = Vec<Value>;
    type Map = Map<String, Value>;

    fn scalar(&mut self, scalar: Scalar<'a>, _: Node<'a>) -> Value {
        match scalar {
            Scalar::Null => Value::Null,
            Scalar::Bool(flag) => flag.into(),
            Scalar::Int(number) => number.into(),
            Scalar::Uint(number) => number.into(),
            Scalar::Float(number) if number.fract() == 0.0 && number.abs() < 9e15 => (number as i64).into(),
            Scalar::Float(number) => number.into(),
            Scalar::Str(text) => into_text(text).into(),
        }
    }

    fn start_list(&mut self, _: Node<'a>) -> Self::List {
        Vec::new()
    }

    fn push(&mut self, list: &mut Self::List, item: Value) {
        list.push(item);
    }

    fn finish_list(&mut self, list: Self::List, _: Node<'a>) -> Value {
        list.into()
    }

    fn start_map(&mut self, _: Node<'a>) -> Self::Map {
        Map::new()
    }

    fn insert(&mut self, map: &mut Self::Map, key: Cow<'a, [u8]>, _: Node<'a>, value: Value) {
        map.insert(into_text(key).into(), value);
    }

    fn finish_map(&mut self, map: Self::Map, _: Node<'a>) -> Value {
        map.into()
    }
}
