//! The YAML entries that together spell one image.

use std::borrow::Cow;

use whelm_yaml::{Kind, Node, Scalar, format_float};

use crate::Reference;
use crate::reference::{is_digest, join, split, split_digest};

const DEFAULT_ALGORITHM: &str = "sha256:";

/// A scalar in a map or a list.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// For an item of a list, the item itself.
    pub key: Node<'a>,
    /// The scalar, or an alias of it.
    pub written: Node<'a>,
}

impl<'a> Field<'a> {
    pub fn new(key: Node<'a>, written: Node<'a>) -> Option<Self> {
        (written.target().kind() == Kind::Scalar).then_some(Self { key, written })
    }

    pub fn value(self) -> Node<'a> {
        self.written.target()
    }

    pub fn is_string(self) -> bool {
        matches!(self.value().resolve(), Ok(Scalar::Str(_)))
    }

    /// The text as it is written, even of a number. Null has none.
    pub fn text(self) -> Cow<'a, str> {
        if self.value().resolve() == Ok(Scalar::Null) { "".into() } else { self.value().text() }
    }

    /// What a template prints for this, if it is a number or a boolean.
    pub fn retyped(self) -> Option<String> {
        match self.value().resolve().ok()? {
            Scalar::Null | Scalar::Str(_) => None,
            Scalar::Bool(truth) => Some(truth.to_string()),
            Scalar::Int(number) => Some(format_float(number as f64)),
            Scalar::Uint(number) => Some(format_float(number as f64)),
            Scalar::Float(number) => Some(format_float(number)),
        }
    }
}

/// Where each part of an image is written. The name may hold a tag and a digest itself, and the tag a digest.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub registry: Option<Field<'a>>,
    pub name: Field<'a>,
    pub tag: Option<Field<'a>>,
    pub digest: Option<Field<'a>>,
    /// Whether a tag belongs in an entry of its own, even if there is none yet.
    pub is_map: bool,
}

/// What must be written for an image to get a new tag and digest.
pub enum Change<'a> {
    Rewrite(Field<'a>, String),
    /// A `tag` entry with this text goes after the field.
    AddTag(Field<'a>, String),
}

impl<'a> Fields<'a> {
    /// An image that is one string.
    pub fn whole(name: Field<'a>) -> Self {
        Self { registry: None, name, tag: None, digest: None, is_map: false }
    }

    /// Drops the neighbours that turn out to mean something else, and joins the rest, if that makes a reference.
    pub fn read(mut self) -> Option<(Self, Reference)> {
        let written = self.name.text();
        let (name, inline_tag, inline_digest) = split(&written);
        self.registry = self.registry.filter(|registry| registry.is_string());
        self.tag = self.tag.filter(|_| inline_tag.is_none());
        self.digest = self.digest.filter(|field| field.text().is_empty() || is_digest(&full_digest(&field.text())));

        let [registry, tag, digest] = [self.registry, self.tag, self.digest].map(|field| field.map(Field::text));
        let (tag, digest_in_tag) = split_digest(tag.as_deref().unwrap_or_default());
        let digest = digest.filter(|digest| !digest.is_empty()).map(|digest| full_digest(&digest));
        let mut text = join(
            name,
            inline_tag.or(Some(tag).filter(|tag| !tag.is_empty())),
            digest.as_deref().or(digest_in_tag).or(inline_digest),
        );
        if let Some(registry) = registry.filter(|registry| !registry.is_empty()) {
            text = format!("{}/{text}", registry.trim_end_matches('/'));
        }
        // A slash in the tag would make the name before it read as a host.
        Some((self, text.parse().ok().filter(|_| self.name.is_string() && !tag.contains('/'))?))
    }

    /// A digest stays where it is. A first one goes into its own field if there is one, and else after the tag.
    pub fn changes(self, tag: &str, digest: Option<&str>) -> Vec<Change<'a>> {
        let written = self.name.text();
        let (name, inline_tag, inline_digest) = split(&written);
        let in_name = inline_digest.is_some();
        let in_tag = self.tag.is_some_and(|field| field.text().contains('@'));
        let after_tag = in_tag || !in_name && self.digest.is_none();
        let tag_text = join(tag, None, digest.filter(|_| after_tag));

        let mut changes = Vec::new();
        let mut name_text = join(name, None, digest.filter(|_| in_name));
        match self.tag {
            Some(field) => changes.push(Change::Rewrite(field, tag_text)),
            None if self.is_map && inline_tag.is_none() => changes.push(Change::AddTag(self.name, tag_text)),
            None => name_text = join(name, Some(tag), digest.filter(|_| in_name || after_tag)),
        }
        changes.push(Change::Rewrite(self.name, name_text));
        if let Some(field) = self.digest.filter(|field| !field.text().is_empty() || !in_name && !in_tag) {
            let (old, new) = (field.text(), digest.unwrap_or_default());
            let is_bare = if old.is_empty() { field.key.text() == "sha" } else { !old.contains(':') };
            let bare = new.strip_prefix(DEFAULT_ALGORITHM).filter(|_| is_bare);
            changes.push(Change::Rewrite(field, bare.unwrap_or(new).into()));
        }
        // The same tag is written again if it lacks the quotes to be a string.
        let is_current = |field: &Field, text: &str| field.text() == text && (text.is_empty() || field.is_string());
        changes.retain(|change| !matches!(change, Change::Rewrite(field, text) if is_current(field, text)));
        changes
    }
}

/// Some charts take the hexadecimal digits alone.
fn full_digest(written: &str) -> String {
    if written.contains(':') { written.into() } else { format!("{DEFAULT_ALGORITHM}{written}") }
}
