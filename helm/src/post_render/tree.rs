//! A YAML document that keeps its styles and comments, for editing and writing again as kustomize's kyaml does.

use std::borrow::Cow;

use whelm_yaml::{Emitter, Kind, Layout, Node, Scalar, Style, resolve_plain};

use super::comments::{Collector, Comments, Place};

/// Far deeper than any Kubernetes object, and shallow enough to recurse.
const DEEPEST: usize = 500;

pub struct Tree<'a> {
    pub root: Item<'a>,
    /// Indexed by [`Entry::comments`].
    comments: Vec<Comments<'a>>,
    /// The comments before and after the root.
    outer: Comments<'a>,
}

pub struct Item<'a> {
    kind: Kind,
    style: Style,
    anchor: Option<&'a str>,
    tag: Option<&'a str>,
    pub text: Cow<'a, [u8]>,
    pub entries: Vec<Entry<'a>>,
}

/// A map's entry, or without a key a list's item.
pub struct Entry<'a> {
    key: Option<Item<'a>>,
    value: Item<'a>,
    comments: Option<usize>,
}

impl<'a> Tree<'a> {
    pub fn read(root: Node<'a>) -> Result<Self, String> {
        let mut collector = Collector::new(root.source());
        let root = Item::read(root, Some(&mut collector), 0)?;
        let (comments, outer) = collector.finish();
        Ok(Self { root, comments, outer })
    }

    /// Makes the whole document of an item that was taken out of it.
    pub fn promote(&mut self, entry: Entry<'a>) {
        let head = entry.comments.and_then(|at| self.comments.get(at)).map(|comments| comments.head.clone());
        (self.root, self.outer) = (entry.value, Comments { head: head.unwrap_or_default(), ..Comments::default() });
    }

    pub fn write(&self) -> Vec<u8> {
        let emitter = Emitter::new(Layout::GO_V3, usize::MAX).with_compact_lists();
        let mut writer = Writer { emitter, comments: &self.comments, foot_indent: None };
        writer.lines(&self.outer.head);
        writer.item(&self.root, None);
        if !self.outer.foot.is_empty() {
            writer.emitter.empty_line();
            writer.lines(&self.outer.foot);
        }
        writer.emitter.finish()
    }
}

impl<'a> Item<'a> {
    /// Comments inside brackets are not collected.
    fn read(node: Node<'a>, collector: Option<&mut Collector<'a>>, depth: usize) -> Result<Self, String> {
        if depth > DEEPEST {
            return Err(format!("nested deeper than the limit of {DEEPEST} levels"));
        }
        let is_map = node.kind() == Kind::Mapping;
        let mut collector = match collector {
            Some(collector) if node.style() != Style::Block => {
                collector.pass(node);
                None
            }
            other => other,
        };
        let mut entries = Vec::new();
        let mut children = node.children();
        while let Some(first) = children.next() {
            let place = Place { key: is_map.then(|| first.span()), is_first: entries.is_empty() };
            let comments = collector.as_mut().map(|collector| collector.enter(place));
            let key = is_map.then(|| Self::read(first, None, depth + 1)).transpose()?;
            let value = if is_map { children.next().unwrap_or(first) } else { first };
            entries.push(Entry { key, value: Self::read(value, collector.as_deref_mut(), depth + 1)?, comments });
        }
        collector.into_iter().for_each(Collector::leave);
        let (kind, style, anchor, tag) = (node.kind(), node.style(), node.anchor(), node.tag());
        // go-yaml spells out the tag of a merge key.
        let tag = tag.or(node.is_merge_key().then_some("!!merge"));
        Ok(Self { kind, style, anchor, tag, text: node.bytes(), entries })
    }

    pub fn quoted(text: &str) -> Self {
        Self::scalar(text, Style::SingleQuoted)
    }

    fn scalar(text: &str, style: Style) -> Self {
        let text = Cow::Owned(text.into());
        Self { kind: Kind::Scalar, style, anchor: None, tag: None, text, entries: Vec::new() }
    }

    fn is_map(&self) -> bool {
        self.kind == Kind::Mapping
    }

    fn is_empty(&self) -> bool {
        let is_null = self.style == Style::Plain && resolve_plain(&self.text) == Some(Scalar::Null);
        if self.kind == Kind::Scalar { is_null } else { self.kind != Kind::Alias && self.entries.is_empty() }
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.entries.iter().position(|entry| entry.key.as_ref().is_some_and(|own| *own.text == *key.as_bytes()))
    }

    pub fn get(&mut self, key: &str) -> Option<&mut Self> {
        self.position(key).map(|at| &mut self.entries[at].value)
    }

    pub fn remove(&mut self, key: &str) -> Option<Self> {
        self.position(key).map(|at| self.entries.remove(at).value)
    }

    pub fn remove_if_empty(&mut self, key: &str) {
        if self.get(key).is_some_and(|value| value.is_empty()) {
            self.remove(key);
        }
    }

    /// The value at `key`, which is appended as an empty map if it is missing. `None` if this is not a map.
    pub fn get_or_add(&mut self, key: &str) -> Option<&mut Self> {
        if self.is_map() && self.position(key).is_none() {
            let value = Self { kind: Kind::Mapping, ..Self::scalar("", Style::Block) };
            self.entries.push(Entry { key: Some(Self::scalar(key, Style::Plain)), value, comments: None });
        }
        self.get(key)
    }
}

struct Writer<'t, 'a> {
    emitter: Emitter,
    comments: &'t [Comments<'a>],
    /// The indentation of the foot comment just written.
    foot_indent: Option<usize>,
}

impl Writer<'_, '_> {
    /// `beside` is the comment on the item's first line.
    fn item(&mut self, item: &Item, beside: Option<&[u8]>) {
        item.anchor.into_iter().for_each(|anchor| self.emitter.anchor(anchor));
        item.tag.into_iter().for_each(|tag| self.emitter.tag(tag));
        let mut block_header = None;
        match item.kind {
            Kind::Alias => self.emitter.alias(&String::from_utf8_lossy(&item.text)),
            Kind::Scalar => {
                let style =
                    if item.style == Style::Plain && item.text.contains(&b'\n') { Style::Literal } else { item.style };
                let start = self.emitter.scalar(&item.text, style);
                block_header = matches!(style, Style::Literal | Style::Folded).then_some(start);
            }
            Kind::Mapping => self.emitter.start_mapping(item.style),
            Kind::Sequence => self.emitter.start_sequence(item.style),
        }
        if item.style == Style::Flow {
            self.entries(item);
        }
        beside.into_iter().for_each(|comment| self.emitter.comment_beside(comment, block_header));
        if item.style == Style::Block {
            self.entries(item);
        }
    }

    fn entries(&mut self, collection: &Item) {
        let none = Comments::default();
        for entry in &collection.entries {
            let comments = entry.comments.and_then(|at| self.comments.get(at)).unwrap_or(&none);
            self.part_from_foot();
            self.lines(&comments.head);
            entry.key.iter().for_each(|key| self.item(key, None));
            self.item(&entry.value, comments.beside);
            if !comments.foot.is_empty() {
                self.part_from_foot();
                self.lines(&comments.foot);
                self.foot_indent = Some(self.emitter.indent());
            }
        }
        self.emitter.end();
    }

    /// An empty line keeps a foot from being read as the head of what follows at its indentation.
    fn part_from_foot(&mut self) {
        if self.foot_indent.take() == Some(self.emitter.indent()) {
            self.emitter.empty_line();
        }
    }

    fn lines(&mut self, lines: &[&[u8]]) {
        for line in lines {
            if line.is_empty() { self.emitter.empty_line() } else { self.emitter.comment(line) }
        }
    }
}
