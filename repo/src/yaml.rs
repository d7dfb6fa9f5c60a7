//! Helm's own YAML files, read as it reads them into Go structs.

use std::fmt::Display;

use whelm_helm::record::Fault;
use whelm_yaml::{Document, Node, Scalar};

use crate::error::Result;

/// Parses the first document of the file called `name`.
pub fn parse(text: &[u8], name: impl Display) -> Result<Document> {
    Document::first(text).map_err(|error| Fault::from(error).in_file(name.to_string().as_ref(), text).into())
}

/// A mapping read as a struct, whose field names match in any case.
pub struct Fields<'a>(Vec<(Node<'a>, Node<'a>)>);

impl<'a> Fields<'a> {
    pub fn of(mapping: Node<'a>) -> Self {
        Self(mapping.merged_entries())
    }

    /// A field that is present and not null.
    pub fn get(&self, name: &str) -> Option<Node<'a>> {
        let (_, value) = self.0.iter().rfind(|(key, _)| key.target().bytes().eq_ignore_ascii_case(name.as_bytes()))?;
        Some(value.target()).filter(|value| value.resolve() != Ok(Scalar::Null))
    }

    /// A string field, empty if absent.
    pub fn text(&self, name: &str) -> String {
        self.get(name).map(text).unwrap_or_default()
    }

    pub fn switch(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value.resolve() == Ok(Scalar::Bool(true)))
    }

    /// The items of a list field, none if absent.
    pub fn items(&self, name: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.get(name).into_iter().flat_map(Node::children)
    }
}

/// A scalar where Go wants a string: an unquoted `1.10` becomes `1.1`.
pub fn text(node: Node) -> String {
    node.resolve().map(|scalar| scalar.into_text().into_owned()).unwrap_or_default()
}
