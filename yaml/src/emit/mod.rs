//! Writes YAML from events, laid out as libyaml and its descendant go-yaml do.

mod comments;
mod go;
mod order;
mod scalars;
mod survey;

pub use go::{reads_as_string, yaml_spelling};
pub use order::sort_keys;

use crate::Style;
use survey::Survey;

/// A longer key is introduced by `?`.
const MAX_SIMPLE_KEY: usize = 128;

/// Whose output to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// go-yaml v2, behind Helm's `toYaml`.
    GoV2,
    /// go-yaml v3, behind `toYamlPretty`. It indents lists under keys and allows tabs in block scalars.
    GoV3,
    /// libyaml 0.2.5, behind PyYAML's C dumper.
    LibYaml,
}

/// How an [`Emitter`] lays text out.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// Whose output to match.
    pub dialect: Dialect,
    /// Spaces for each level, from 2 to 9.
    pub indent: usize,
    /// Text folds at the first chance past this column.
    pub width: usize,
}

impl Layout {
    /// Helm's `toYaml`.
    pub const GO_V2: Self = Self { dialect: Dialect::GoV2, indent: 2, width: 80 };
    /// Helm's `toYamlPretty`.
    pub const GO_V3: Self = Self { dialect: Dialect::GoV3, indent: 2, width: usize::MAX };
}

/// Writes one document. In a mapping, keys and values are given in turn.
///
/// ```
/// use whelm_yaml::{Emitter, Layout, Style};
///
/// let mut emitter = Emitter::new(Layout::GO_V2, usize::MAX);
/// emitter.start_mapping(Style::Block);
/// emitter.string(b"tags");
/// emitter.start_sequence(Style::Flow);
/// emitter.string(b"1.10");
/// emitter.word(b"2");
/// emitter.end();
/// emitter.end();
/// assert_eq!(emitter.finish(), b"tags: [\"1.10\", 2]\n");
/// ```
pub struct Emitter {
    layout: Layout,
    limit: usize,
    out: Vec<u8>,
    /// The length that `out` would have at column 0, were each character of this line one byte.
    line_start: usize,
    line: Line,
    /// The innermost open collection, or the document itself.
    parent: Parent,
    outer: Vec<Parent>,
    /// The anchor and tag for the next node, as they will be written.
    properties: String,
    /// Whether the last thing written was a block scalar that keeps its final empty lines.
    open_ended: bool,
    /// Whether a list under a key is indented.
    indents_lists: bool,
}

/// How the current line ends.
#[derive(Clone, Copy, PartialEq)]
enum Line {
    /// In indentation alone.
    Indented,
    /// In a `-`, `?` or `:` that counts as indentation, so that a block collection may start on this line.
    Marked,
    /// In something that needs no space after it.
    Open,
    /// In other text.
    Text,
}

#[derive(Clone, Copy)]
struct Parent {
    next: Slot,
    flow: bool,
    is_empty: bool,
    indent: usize,
}

/// What the next node is to its parent.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Root,
    Item,
    Key,
    Value,
    /// The value of a key that was introduced by `?`.
    ExplicitValue,
}

impl Emitter {
    /// Once the output is longer than `limit` bytes, it is no longer indented: see [`Self::is_over_limit`].
    pub fn new(layout: Layout, limit: usize) -> Self {
        Self {
            layout: Layout { indent: layout.indent.clamp(2, 9), ..layout },
            limit,
            out: Vec::with_capacity(256),
            line_start: 0,
            line: Line::Indented,
            parent: Parent { next: Slot::Root, flow: false, is_empty: true, indent: 0 },
            outer: Vec::new(),
            properties: String::new(),
            open_ended: false,
            indents_lists: layout.dialect == Dialect::GoV3,
        }
    }

    /// Starts lists in the column of their key, as kustomize has go-yaml v3 do.
    pub fn with_compact_lists(self) -> Self {
        Self { indents_lists: false, ..self }
    }

    /// Whether the output has outgrown its limit, and must be thrown away.
    #[inline]
    pub fn is_over_limit(&self) -> bool {
        self.out.len() > self.limit
    }

    /// Whether the next node is inside brackets, where more text needs quotes.
    pub fn is_in_flow(&self) -> bool {
        self.parent.flow
    }

    /// Writes `---`, before the root.
    pub fn mark_start(&mut self) {
        self.token(b"---");
    }

    /// Writes `...`, after the root.
    pub fn mark_end(&mut self) {
        self.indent_to(0);
        self.token(b"...");
    }

    /// Gives the next node an anchor.
    pub fn anchor(&mut self, name: &str) {
        self.properties.insert_str(0, &format!("&{name} "));
    }

    /// Gives the next node a tag, such as `!!binary`, which is written as it is.
    pub fn tag(&mut self, tag: &str) {
        self.properties.extend([tag, " "]);
    }

    /// Writes `*name`.
    pub fn alias(&mut self, name: &str) {
        self.word(format!("*{name}").as_bytes());
    }

    /// Writes ASCII that needs neither quotes nor folding, such as a number. Returns its offset in the output.
    #[inline]
    pub fn word(&mut self, word: &[u8]) -> usize {
        self.start_node(Some(word.len()));
        self.token(word);
        self.out.len() - word.len()
    }

    /// Writes UTF-8 in `style`, or in a safer one if syntax demands it. Returns its offset in the output.
    ///
    /// Text that would read back as another type is the caller's concern; [`Self::string`] sees to that for go-yaml.
    #[inline]
    pub fn scalar(&mut self, text: &[u8], style: Style) -> usize {
        self.surveyed_scalar(text, style, Survey::of(text))
    }

    /// Opens a list in [`Style::Block`] or [`Style::Flow`].
    pub fn start_sequence(&mut self, style: Style) {
        self.start_collection(Slot::Item, style, b"[");
    }

    /// Opens a map in [`Style::Block`] or [`Style::Flow`].
    pub fn start_mapping(&mut self, style: Style) {
        self.start_collection(Slot::Key, style, b"{");
    }

    /// Closes the innermost collection.
    pub fn end(&mut self) {
        let Some(outer) = self.outer.pop() else { return };
        let closed = std::mem::replace(&mut self.parent, outer);
        let brackets = if closed.next == Slot::Item { b"[]" } else { b"{}" };
        if closed.flow {
            self.attach(brackets[1]);
        } else if closed.is_empty {
            self.token(brackets);
        }
    }

    /// The document, which ends with a line break.
    pub fn finish(mut self) -> Vec<u8> {
        if self.open_ended && self.layout.dialect == Dialect::LibYaml {
            self.mark_end();
        }
        self.indent_to(0);
        self.out
    }

    fn start_collection(&mut self, next: Slot, style: Style, bracket: &[u8]) {
        let slot = self.start_node(None);
        let flow = style == Style::Flow || self.parent.flow;
        let under_key = matches!(slot, Slot::Key | Slot::Value | Slot::ExplicitValue) && self.line == Line::Text;
        let unindented = slot == Slot::Root || next == Slot::Item && under_key && !self.indents_lists;
        let indent = if unindented && !flow { self.parent.indent } else { self.inner_indent() };
        if flow {
            self.token(bracket);
            self.line = Line::Open;
        }
        self.outer.push(std::mem::replace(&mut self.parent, Parent { next, flow, is_empty: true, indent }));
    }

    /// Writes what goes before a node, and returns its slot. `one_line` is its length, if it could be a simple key.
    #[inline(always)]
    fn start_node(&mut self, one_line: Option<usize>) -> Slot {
        let Parent { next: slot, flow, is_empty, indent } = self.parent;
        match slot {
            Slot::Root => {}
            Slot::Value => {
                self.attach(b':');
                self.parent.next = Slot::Key;
            }
            Slot::Item | Slot::Key | Slot::ExplicitValue => {
                if flow && !is_empty && slot != Slot::ExplicitValue {
                    self.attach(b',');
                }
                if !flow || self.column() > self.layout.width {
                    self.indent_to(indent);
                }
                self.parent.is_empty = false;
                self.introduce(slot, one_line);
            }
        }
        if !self.properties.is_empty() {
            self.write_properties();
        }
        slot
    }

    #[inline(always)]
    fn introduce(&mut self, slot: Slot, one_line: Option<usize>) {
        let (mark, next) = match slot {
            Slot::Key if one_line.is_some_and(|len| len + self.properties.trim_ascii_end().len() <= MAX_SIMPLE_KEY) => {
                self.parent.next = Slot::Value;
                return;
            }
            Slot::Key => (b"?", Slot::ExplicitValue),
            Slot::ExplicitValue => (b":", Slot::Key),
            _ if self.parent.flow => return,
            _ => (b"-", Slot::Item),
        };
        self.token(mark);
        self.parent.next = next;
        if !self.parent.flow {
            self.line = Line::Marked;
        }
    }

    #[cold]
    fn write_properties(&mut self) {
        let properties = std::mem::take(&mut self.properties);
        self.token(properties.trim_ascii_end().as_bytes());
    }

    /// Writes ASCII, after a space if one is needed.
    #[inline(always)]
    fn token(&mut self, token: &[u8]) {
        self.separate();
        self.out.extend_from_slice(token);
    }

    #[inline(always)]
    fn separate(&mut self) {
        if matches!(self.line, Line::Marked | Line::Text) {
            self.out.push(b' ');
        }
        self.line = Line::Text;
        self.open_ended = false;
    }

    #[inline(always)]
    fn attach(&mut self, punctuation: u8) {
        self.out.push(punctuation);
        self.line = Line::Text;
    }

    /// Moves to column `indent`, on this line if it holds only indentation so far.
    #[inline(always)]
    fn indent_to(&mut self, indent: usize) {
        let stays = match self.line {
            Line::Indented => self.column() <= indent,
            Line::Marked => self.column() < indent,
            Line::Open | Line::Text => false,
        };
        if !stays {
            self.line_break(b"\n");
        }
        if !self.is_over_limit() {
            self.out.resize(self.line_start + indent, b' ');
        }
        self.line = Line::Indented;
    }

    #[inline(always)]
    fn line_break(&mut self, line_break: &[u8]) {
        self.out.extend_from_slice(line_break);
        self.line_start = self.out.len();
        self.line = Line::Indented;
    }

    #[inline(always)]
    fn column(&self) -> usize {
        self.out.len() - self.line_start
    }

    fn inner_indent(&self) -> usize {
        self.parent.indent + self.layout.indent
    }
}
