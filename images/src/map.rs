//! A YAML mapping, and the shapes that an image takes in one.

use std::borrow::Cow;

use foldhash::HashMap;
use whelm_yaml::Node;

use crate::fields::{Field, Fields};

/// Up to this many entries, a scan beats hashing.
const SCAN_LIMIT: usize = 16;

pub struct Entry<'a> {
    pub name: Cow<'a, str>,
    key: Node<'a>,
    pub value: Node<'a>,
}

impl<'a> Entry<'a> {
    pub fn field(&self) -> Option<Field<'a>> {
        Field::new(self.key, self.value)
    }
}

/// A mapping's entries, with those that `<<` brings in.
pub struct Map<'a> {
    entries: Vec<Entry<'a>>,
    /// The position of the last entry of each name, if there are too many to scan.
    index: Option<HashMap<Cow<'a, str>, usize>>,
}

impl<'a> Map<'a> {
    pub fn of(node: Node<'a>) -> Self {
        let entries = node.merged_entries().into_iter();
        let entries: Vec<_> = entries.map(|(key, value)| Entry { name: key.target().text(), key, value }).collect();
        let names = entries.iter().map(|entry| entry.name.clone());
        Self { index: (entries.len() > SCAN_LIMIT).then(|| names.zip(0..).collect()), entries }
    }

    /// The entries in file order, less those that a later one replaces and Ceph volumes, whose `image` is a disk.
    pub fn searchable(&self) -> impl Iterator<Item = &Entry<'a>> {
        let counts = |(at, entry): &(usize, &Entry)| entry.name != "rbd" && self.position(&entry.name) == Some(*at);
        self.entries.iter().enumerate().filter(counts).map(|(_, entry)| entry)
    }

    pub fn get(&self, name: &str) -> Option<Node<'a>> {
        Some(self.entries[self.position(name)?].value)
    }

    /// The scalar under the first of `names` that has one with text, or else under the first that has one.
    pub fn field(&self, names: &[&str]) -> Option<Field<'a>> {
        let fields = names.iter().filter_map(|name| self.entries[self.position(name)?].field());
        fields.min_by_key(|field| field.text().is_empty())
    }

    fn position(&self, name: &str) -> Option<usize> {
        match &self.index {
            Some(index) => index.get(name).copied(),
            None => self.entries.iter().rposition(|entry| entry.name == name),
        }
    }

    /// Values may have a `kind` too, to choose between a Deployment and a DaemonSet.
    pub fn is_object(&self) -> bool {
        let has = |name| self.position(name).is_some();
        has("kind") && ["apiVersion", "metadata", "spec", "items"].into_iter().any(has)
    }

    /// This map as an image, given the key that it is under.
    pub fn as_image(&self, key: &str) -> Option<Fields<'a>> {
        let name = if !is_image_key(key) {
            self.field(&["repository"]).filter(|_| self.field(&["tag"]).is_some())
        } else if self.field(&["image"]).is_none_or(|inner| inner.text().is_empty()) {
            // Many things have a name, such as OpenStack's image service.
            let has_parts = self.field(&["tag", "registry", "digest"]).is_some();
            let is_name = |name: &Field| has_parts || name.key.text() != "name" || name.text().contains(['/', ':']);
            self.field(&["repository", "repo", "name"]).filter(is_name)
        } else {
            None
        }?;
        Some(Fields { is_map: true, ..self.parts(name, &["tag"], &["digest", "sha"]) })
    }

    /// The string `name` under `key` as an image, with the entries beside it that complete it.
    pub fn string_as_image(&self, key: &str, name: Field<'a>) -> Option<Fields<'a>> {
        let stem = key.strip_suffix("Name").or(key.strip_suffix("Repository")).unwrap_or(key);
        if !is_image_key(stem) || is_file_name(&name.text()) {
            return None;
        }
        let (tag, digest) = (format!("{stem}Tag"), format!("{stem}Digest"));
        if key == "image" {
            return Some(self.parts(name, &["tag", &tag], &["digest", "sha", &digest]));
        }
        let fields = Fields { registry: None, ..self.parts(name, &[&tag], &[&digest]) };
        (stem == key || fields.tag.is_some()).then_some(fields)
    }

    fn parts(&self, name: Field<'a>, tag_keys: &[&str], digest_keys: &[&str]) -> Fields<'a> {
        let (registry, tag, digest) = (self.field(&["registry"]), self.field(tag_keys), self.field(digest_keys));
        Fields { registry, tag, digest, ..Fields::whole(name) }
    }
}

/// `image`, or such as `initImage`.
fn is_image_key(key: &str) -> bool {
    key == "image" || key.ends_with("Image")
}

/// Pictures and disks are images too.
fn is_file_name(text: &str) -> bool {
    let extensions = ["gif", "img", "iso", "jpeg", "jpg", "png", "qcow2", "svg"];
    !text.contains(':') && text.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}
