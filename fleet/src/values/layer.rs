//! Values as they were read, in a form that threads can share.

use std::fmt::Write;
use std::sync::Arc;

use bstr::ByteSlice;
use whelm_engine::{Context, Map, Value};
use whelm_funcs::formats::{encode_json, from_yaml_node, parse_json};
use whelm_helm::record::{self, Fault, mismatch};
use whelm_yaml::{Kind, Node};

use crate::fields::{Notes, Place};
use crate::{Error, Result};

/// A template that lies deeper is reported without its line.
const DEEPEST_NOTED: usize = 200;

/// A map kept as JSON, as it is on its way through Kubernetes.
#[derive(Clone, Default)]
pub(crate) struct Frozen(Option<Arc<[u8]>>);

impl Frozen {
    pub(crate) fn read(name: &str, node: Node) -> record::Result<Self> {
        match from_yaml_node(node)? {
            Value::Nil => Ok(Self(None)),
            map @ Value::Map(_) => match encode_json(&Context::default(), &map) {
                Ok(json) => Ok(Self(Some(json.into()))),
                Err(error) => Err(Fault::at(node, error.to_string())),
            },
            _ => Err(mismatch(name, node, "a map")),
        }
    }

    /// A fresh copy.
    pub(crate) fn thaw(&self) -> Result<Map> {
        let value = self.0.as_deref().map(parse_json).transpose().map_err(|error| Error::Usage(error.to_string()))?;
        Ok(value.as_ref().and_then(Value::as_map).cloned().unwrap_or_default())
    }
}

/// The values of one `values` key or one file. Cloning is cheap.
#[derive(Clone, Default)]
pub(crate) struct Layer {
    values: Frozen,
    templates: Arc<[Templated]>,
}

/// A key or a string that Fleet may fill in.
pub(super) struct Templated {
    /// Such as `ingress.hosts[0]`.
    pub key: String,
    pub text: String,
    pub place: Place,
}

impl Layer {
    pub(crate) fn read(name: &str, node: Node, notes: &mut Notes) -> record::Result<Self> {
        let (values, mut templates) = (Frozen::read(name, node)?, Vec::new());
        visit_strings(node, &mut |key, node| {
            let text = node.text();
            if ["${", "{{", "global.fleet."].iter().any(|mark| text.contains(mark)) {
                templates.push(Templated { key: key.into(), text: text.into(), place: notes.place(node) });
            }
        });
        Ok(Self { values, templates: templates.into() })
    }

    pub(super) fn thaw(&self) -> Result<Map> {
        self.values.thaw()
    }

    pub(super) fn templates(&self) -> &[Templated] {
        &self.templates
    }

    pub(super) fn mentions(&self, mark: &str) -> bool {
        self.values.0.as_ref().is_some_and(|json| json.contains_str(mark))
    }
}

/// Calls `visit` with each key and each scalar below `root`, in the order of the text, and with the path to it.
pub(super) fn visit_strings<'a>(root: Node<'a>, visit: &mut dyn FnMut(&str, Node<'a>)) {
    fn walk<'a>(node: Node<'a>, path: &mut String, depth: usize, visit: &mut dyn FnMut(&str, Node<'a>)) {
        match node.kind() {
            _ if depth > DEEPEST_NOTED => {}
            Kind::Mapping => node.merged_entries().into_iter().for_each(|(key, value)| {
                below_key(path, &key.bytes(), |path| {
                    [key, value].map(|one| walk(one.target(), path, depth + 1, visit))
                });
            }),
            Kind::Sequence => node.children().enumerate().for_each(|(index, item)| {
                below_index(path, index, |path| walk(item.target(), path, depth + 1, visit));
            }),
            _ => visit(path, node),
        }
    }
    walk(root, &mut String::new(), 0, visit);
}

/// Runs `step` with `key` added to `path`.
pub(super) fn below_key<T>(path: &mut String, key: &[u8], step: impl FnOnce(&mut String) -> T) -> T {
    let length = path.len();
    path.extend([if length == 0 { "" } else { "." }, &key.to_str_lossy()]);
    let outcome = step(path);
    path.truncate(length);
    outcome
}

/// Runs `step` with a list's `index` added to `path`.
pub(super) fn below_index<T>(path: &mut String, index: usize, step: impl FnOnce(&mut String) -> T) -> T {
    let length = path.len();
    let _ = write!(path, "[{index}]");
    let outcome = step(path);
    path.truncate(length);
    outcome
}
