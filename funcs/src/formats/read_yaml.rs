//! YAML into values, as Helm reads it: every number is a `float64`.

use std::borrow::Cow;

use whelm_engine::{Entries, Value};
use whelm_yaml::{Builder, Document, Error, Node, Scalar, decode};

/// The value of the first document, or nil if there is none.
pub fn parse_yaml(source: &[u8]) -> Result<Value, Error> {
    Document::first(source)?.root(source).map_or(Ok(Value::Nil), from_yaml_node)
}

/// The value of a parsed document.
pub fn from_yaml_node(root: Node) -> Result<Value, Error> {
    decode(root, &mut Values::<false>)
}

/// As [`from_yaml_node`], but integers stay `int64`, as they do in Kubernetes' objects.
pub fn from_yaml_node_exact(root: Node) -> Result<Value, Error> {
    decode(root, &mut Values::<true>)
}

struct Values<const KEEPS_INTEGERS: bool>;

impl<'a, const KEEPS_INTEGERS: bool> Builder<'a> for Values<KEEPS_INTEGERS> {
    type Value = Value;
    type List = Vec<Value>;
    type Map = Entries;

    #[inline]
    fn scalar(&mut self, scalar: Scalar<'a>, _: Node<'a>) -> Value {
        match scalar {
            Scalar::Null => Value::Nil,
            Scalar::Bool(truth) => Value::Bool(truth),
            Scalar::Int(number) if KEEPS_INTEGERS => Value::Int64(number),
            Scalar::Int(number) => Value::Float(number as f64),
            Scalar::Uint(number) => Value::Float(number as f64),
            Scalar::Float(number) => Value::Float(number),
            Scalar::Str(text) => text.into(),
        }
    }

    fn start_list(&mut self, node: Node<'a>) -> Vec<Value> {
        Vec::with_capacity(node.children().count())
    }

    #[inline]
    fn push(&mut self, list: &mut Vec<Value>, item: Value) {
        list.push(item);
    }

    fn finish_list(&mut self, list: Vec<Value>, _: Node<'a>) -> Value {
        crate::lists::collected(list).into()
    }

    fn start_map(&mut self, node: Node<'a>) -> Entries {
        Entries::with_capacity(node.children().count() / 2)
    }

    #[inline]
    fn insert(&mut self, map: &mut Entries, key: Cow<'a, [u8]>, _: Node<'a>, value: Value) {
        map.insert(key, value);
    }

    fn finish_map(&mut self, map: Entries, _: Node<'a>) -> Value {
        map.into()
    }
}
