//! The tree that go-yaml hands to `sigs.k8s.io/yaml`. It is built only to word an error.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use whelm_support::stack;

use crate::{Builder, Error, ErrorKind, Node, Scalar, format_float};

pub enum GoValue<'a> {
    Scalar(Scalar<'a>, Node<'a>),
    List(Vec<GoValue<'a>>),
    Map(GoMap<'a>),
}

/// From a key's type and text to the key and its value.
type GoMap<'a> = BTreeMap<(u8, Cow<'a, [u8]>), [GoValue<'a>; 2]>;

pub struct GoValues;

impl<'a> Builder<'a> for GoValues {
    type Value = GoValue<'a>;
    type List = Vec<GoValue<'a>>;
    type Map = GoMap<'a>;

    fn scalar(&mut self, scalar: Scalar<'a>, node: Node<'a>) -> GoValue<'a> {
        GoValue::Scalar(scalar, node)
    }

    fn start_list(&mut self, _: Node<'a>) -> Self::List {
        Vec::new()
    }

    fn push(&mut self, list: &mut Self::List, item: GoValue<'a>) {
        list.push(item);
    }

    fn finish_list(&mut self, list: Self::List, _: Node<'a>) -> GoValue<'a> {
        GoValue::List(list)
    }

    fn start_map(&mut self, _: Node<'a>) -> GoMap<'a> {
        GoMap::new()
    }

    fn insert(&mut self, map: &mut GoMap<'a>, text: Cow<'a, [u8]>, key_node: Node<'a>, value: GoValue<'a>) {
        let key = key_node.resolve().unwrap_or(Scalar::Null);
        // Go prints mixed keys in the order of their types' addresses.
        let rank = match key {
            Scalar::Null => 0,
            Scalar::Str(_) => 1,
            Scalar::Uint(_) => 2,
            Scalar::Int(_) => 3,
            Scalar::Float(_) => 4,
            Scalar::Bool(_) => 5,
        };
        map.insert((rank, text), [GoValue::Scalar(key, key_node), value]);
    }

    fn finish_map(&mut self, map: GoMap<'a>, _: Node<'a>) -> GoValue<'a> {
        GoValue::Map(map)
    }
}

impl GoValue<'_> {
    /// Keys are converted before any value is written, so a bad key anywhere is reported first.
    pub fn check_fit_for_json(&self, finite_only: bool) -> Result<(), Error> {
        let mut not_finite = None;
        let mut pending = vec![self];
        while let Some(value) = pending.pop() {
            match value {
                Self::Scalar(Scalar::Float(number), node) if finite_only && !number.is_finite() => {
                    not_finite.get_or_insert((*number, node));
                }
                Self::Scalar(..) => {}
                Self::List(items) => pending.extend(items.iter().rev()),
                Self::Map(map) => {
                    for [key, value] in map.values().rev() {
                        let (go_type, key, node) = match key {
                            Self::Scalar(Scalar::Null, node) => ("%!s(<nil>)", key, node),
                            Self::Scalar(Scalar::Uint(_), node) => ("uint64", key, node),
                            _ => {
                                pending.push(value);
                                continue;
                            }
                        };
                        let (key, value) = (key.to_string(), value.to_string());
                        return Err(node.error(ErrorKind::UnsupportedKey { go_type, key, value }));
                    }
                }
            }
        }
        not_finite.map_or(Ok(()), |(number, node)| Err(node.error(ErrorKind::NotFinite(number))))
    }

    fn move_children(&mut self, to: &mut Vec<Self>) {
        match self {
            Self::Scalar(..) => {}
            Self::List(items) => to.append(items),
            Self::Map(map) => to.extend(std::mem::take(map).into_values().flatten()),
        }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        let mut separator = "";
        let mut child = |f: &mut fmt::Formatter<'_>, value: &Self, then: &'static str| {
            f.write_str(std::mem::replace(&mut separator, then))?;
            stack::grow(depth, || value.write(f, depth + 1))
        };
        match self {
            Self::Scalar(Scalar::Null, _) => f.write_str(if depth == 0 { "<nil>" } else { "interface {}(nil)" }),
            Self::Scalar(Scalar::Bool(flag), _) => write!(f, "{flag}"),
            Self::Scalar(Scalar::Int(number), _) => write!(f, "{number}"),
            Self::Scalar(Scalar::Uint(number), _) => write!(f, "{number:#x}"),
            Self::Scalar(Scalar::Float(number), _) => f.write_str(&format_float(*number)),
            Self::Scalar(Scalar::Str(text), _) => write_quoted(f, &String::from_utf8_lossy(text)),
            Self::List(items) => {
                f.write_str("[]interface {}{")?;
                items.iter().try_for_each(|item| child(f, item, ", "))?;
                f.write_str("}")
            }
            Self::Map(map) => {
                f.write_str("map[interface {}]interface {}{")?;
                map.values().try_for_each(|[key, value]| child(f, key, ":").and_then(|()| child(f, value, ", ")))?;
                f.write_str("}")
            }
        }
    }
}

/// Takes a deep tree apart without recursion.
impl Drop for GoValue<'_> {
    fn drop(&mut self) {
        let mut pending = Vec::new();
        self.move_children(&mut pending);
        while let Some(mut child) = pending.pop() {
            child.move_children(&mut pending);
        }
    }
}

/// As Go's `%#v`.
impl fmt::Display for GoValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, 0)
    }
}

fn write_quoted(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    f.write_str("\"")?;
    for c in text.chars() {
        match c {
            '"' | '\\' => write!(f, "\\{c}"),
            '\x07'..='\r' => write!(f, "\\{}", char::from(b"abtnvfr"[c as usize - 7])),
            _ if c.is_ascii_control() => write!(f, "\\x{:02x}", c as u32),
            _ if c.is_control() || c == '\u{FEFF}' || c != ' ' && c.is_whitespace() => write!(f, "\\u{:04x}", c as u32),
            _ => write!(f, "{c}"),
        }?;
    }
    f.write_str("\"")
}
