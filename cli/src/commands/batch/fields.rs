//! The keys and plain values of the list.

use std::collections::HashSet;

use whelm_helm::record::{self, Fault, is_null, mismatch};
use whelm_support::near::nearest;
use whelm_yaml::{Kind, Node};

/// A scalar as it was written, so that `1.10` stays what it is.
pub fn text(name: &str, node: Node) -> record::Result<String> {
    match node.kind() {
        Kind::Scalar if is_null(node) => Ok("null".into()),
        Kind::Scalar => Ok(node.text().into()),
        _ => Err(mismatch(name, node, "a plain value")),
    }
}

pub fn one_or_many(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_list = node.kind() == Kind::Sequence;
    node.children().filter(move |_| is_list).map(Node::target).chain((!is_list).then_some(node))
}

/// `set-string`, `setString` and `set_string` are one key.
pub fn is_same_key(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

fn letters(key: &str) -> impl Iterator<Item = u8> {
    key.bytes().filter(|byte| !b"-_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
}

/// A forgotten dash makes two releases one map, in which the second would win without a word.
pub fn refuse_repeated_keys(map: Node) -> record::Result {
    let mut seen = HashSet::new();
    let mut keys = map.entries().map(|(key, _)| key).filter(|key| !key.is_merge_key());
    let repeated = keys.find(|key| !seen.insert(Vec::from_iter(letters(&key.text()))));
    repeated.map_or(Ok(()), |key| Err(Fault::at(key, format!("the key {} is given twice", key.text()))))
}

pub fn unknown_key<'k>(key: Node, known: impl IntoIterator<Item = &'k str>) -> Fault {
    let written = key.text();
    let hint = nearest(&written, known).map(|meant| format!("; did you mean {meant}?")).unwrap_or_default();
    Fault::at(key, format!("unknown key {written:?}{hint}"))
}
