//! The rules that tell which entries are images.

use std::borrow::Cow;
use std::fmt::Write;

use foldhash::HashMap;
use whelm_yaml::{Document, Kind, Node};

use crate::fields::{Field, Fields};
use crate::map::Map;
use crate::reference::split;
use crate::{Error, Reference};

pub struct Found<'a> {
    pub doc: usize,
    pub path: String,
    pub fields: Fields<'a>,
    pub reference: Reference,
}

pub fn search<'a>(document: &'a Document, source: &'a [u8]) -> Result<Vec<Found<'a>>, Error> {
    let mut search = Search::default();
    for (doc, root) in document.roots(source).enumerate() {
        // This also rules out aliases that would keep the search going for ever.
        whelm_yaml::check(root).map_err(Error::Yaml)?;
        search.doc = doc;
        search.document(root);
    }
    Ok(search.found)
}

/// What a node is part of, which decides the rules for it.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// A document, or an item of a `List`.
    Top,
    /// The `items` of a `List`.
    Items,
    /// An object's `spec`.
    Spec,
    /// The `spec` of a HelmRelease itself.
    Release,
    /// Helm values.
    Values,
    /// What is under `images` in values.
    Images,
    /// What is under `images.tags`, where OpenStack's charts keep whole references.
    Tags,
}

/// A node that waits to be searched.
struct Visit<'a> {
    node: Node<'a>,
    scope: Scope,
    step: Step<'a>,
    /// The length of its parent's path.
    parent_len: usize,
    /// The image that this scalar names, if it is a valid one.
    image: Option<Fields<'a>>,
}

enum Step<'a> {
    Root,
    Key(Cow<'a, str>),
    Index(usize),
}

#[derive(Default)]
struct Search<'a> {
    doc: usize,
    path: String,
    /// Last in the file first.
    pending: Vec<Visit<'a>>,
    /// The images that Flux's annotations point out in the current object, by path.
    annotated: HashMap<String, Fields<'a>>,
    found: Vec<Found<'a>>,
}

impl<'a> Search<'a> {
    fn document(&mut self, root: Node<'a>) {
        self.pending.push(Visit { node: root, scope: Scope::Top, step: Step::Root, parent_len: 0, image: None });
        while let Some(visit) = self.pending.pop() {
            self.path.truncate(visit.parent_len);
            append(&mut self.path, &visit.step);
            let first_child = self.pending.len();
            match visit.node.kind() {
                Kind::Mapping => self.mapping(&visit),
                Kind::Sequence => self.sequence(&visit),
                _ => self.report(self.annotated.get(&self.path).copied().or(visit.image)),
            }
            self.pending[first_child..].reverse();
        }
    }

    fn sequence(&mut self, list: &Visit<'a>) {
        let scope = match list.scope {
            Scope::Top | Scope::Items => Scope::Top,
            Scope::Spec | Scope::Release => Scope::Spec,
            _ => Scope::Values,
        };
        for (index, item) in list.node.children().enumerate() {
            let image = Field::new(item, item).filter(|&item| list.scope == Scope::Images && is_versioned(item));
            self.queue(item, scope, Step::Index(index), image.map(Fields::whole));
        }
    }

    fn mapping(&mut self, visit: &Visit<'a>) {
        let map = Map::of(visit.node);
        let key = if let Step::Key(key) = &visit.step { key } else { "" };
        match visit.scope {
            Scope::Top => {
                self.annotated.clear();
                if map.is_object() { self.object(&map) } else { self.values(&map, key, Scope::Values) }
            }
            Scope::Items | Scope::Spec | Scope::Release => self.spec(&map, key, visit.scope),
            scope => self.values(&map, key, scope),
        }
    }

    fn object(&mut self, object: &Map<'a>) {
        let kind = object.field(&["kind"]).map(Field::text).unwrap_or_default();
        let (key, scope) = match &*kind {
            "CustomResourceDefinition" => return,
            "HelmRelease" | "FluxHelmRelease" => ("spec", Scope::Release),
            "PodTemplate" => ("template", Scope::Spec),
            _ if kind.ends_with("List") && object.get("items").is_some() => ("items", Scope::Items),
            _ => ("spec", Scope::Spec),
        };
        let Some(inside) = object.get(key) else { return };
        if scope == Scope::Release {
            self.read_annotations(object, inside);
        }
        self.queue(inside, scope, Step::Key(key.into()), None);
    }

    fn spec(&mut self, map: &Map<'a>, map_key: &str, scope: Scope) {
        for entry in map.searchable() {
            let is_image = entry.name == "image" || entry.name == "reference" && map_key == "image";
            let scope = if scope == Scope::Release && entry.name == "values" { Scope::Values } else { Scope::Spec };
            let image = entry.field().filter(|_| is_image).map(Fields::whole);
            self.queue(entry.value, scope, Step::Key(entry.name.clone()), image);
        }
    }

    fn values(&mut self, map: &Map<'a>, map_key: &str, scope: Scope) {
        if let Some(fields) = map.as_image(map_key) {
            let mut name_path = self.path.clone();
            append(&mut name_path, &Step::Key(fields.name.key.text()));
            if !self.annotated.contains_key(&name_path) {
                self.report(Some(fields));
            }
        }
        for entry in map.searchable() {
            let image = entry.field().and_then(|field| match &*entry.name {
                name if let Some(fields) = map.string_as_image(name, field) => Some(fields),
                "reference" if map_key == "image" => Some(Fields::whole(field)),
                "repository" => None,
                _ => (scope == Scope::Tags || scope == Scope::Images && is_versioned(field))
                    .then(|| Fields::whole(field)),
            });
            let inner = match &*entry.name {
                "images" => Scope::Images,
                "tags" if scope == Scope::Images => Scope::Tags,
                _ => Scope::Values,
            };
            self.queue(entry.value, inner, Step::Key(entry.name.clone()), image);
        }
    }

    /// `repository.fluxcd.io/NAME` and its fellows give dotted paths into a HelmRelease's values.
    fn read_annotations(&mut self, release: &Map<'a>, spec: Node<'a>) {
        let annotations = release.get("metadata").and_then(|metadata| metadata.get("annotations"));
        let (Some(annotations), Some(values)) = (annotations.map(Map::of), spec.get("values")) else { return };
        let pointed_at = |pointer: Field| {
            let pointer = pointer.text();
            let mut keys = pointer.split('.');
            let last = keys.next_back()?;
            Map::of(keys.try_fold(values, Node::get)?).field(&[last])
        };
        for entry in annotations.searchable() {
            let Some(alias) = entry.name.strip_prefix("repository.fluxcd.io/") else { continue };
            let part = |part: &str| annotations.field(&[&format!("{part}.fluxcd.io/{alias}")]).and_then(pointed_at);
            let Some(name) = entry.field().and_then(pointed_at) else { continue };
            let mut path = self.path.clone();
            for key in ["spec", "values"].into_iter().chain(entry.value.target().text().split('.')) {
                append(&mut path, &Step::Key(key.into()));
            }
            self.annotated.insert(path, Fields { registry: part("registry"), tag: part("tag"), ..Fields::whole(name) });
        }
    }

    fn queue(&mut self, node: Node<'a>, scope: Scope, step: Step<'a>, image: Option<Fields<'a>>) {
        let node = node.target();
        if node.kind() != Kind::Scalar || image.is_some() || !self.annotated.is_empty() {
            self.pending.push(Visit { node, scope, step, parent_len: self.path.len(), image });
        }
    }

    fn report(&mut self, fields: Option<Fields<'a>>) {
        if let Some((fields, reference)) = fields.and_then(Fields::read) {
            // A document that is itself an image map has no path of its own.
            let path = if self.path.is_empty() { fields.name.key.text().into() } else { self.path.clone() };
            self.found.push(Found { doc: self.doc, path, fields, reference });
        }
    }
}

/// Whether a string that could be any setting has the tag or digest that marks it as an image.
fn is_versioned(field: Field) -> bool {
    let text = field.text();
    // With no slash, `host.example:5000` is more likely a registry.
    matches!(split(&text), (name, tag, digest) if tag.or(digest).is_some() && (name.contains('/') || !name.contains('.')))
}

/// Extends a path in the syntax of `--set`.
fn append(path: &mut String, step: &Step) {
    match step {
        Step::Root => {}
        Step::Index(index) => drop(write!(path, "[{index}]")),
        Step::Key(key) => {
            path.extend((!path.is_empty()).then_some('.'));
            for c in key.chars() {
                path.extend(matches!(c, '.' | ',' | '=' | '[' | '\\').then_some('\\'));
                path.push(c);
            }
        }
    }
}
