//! Every entry of every values file and flag, whether or not it won.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;

use foldhash::HashMap;
use serde::Serialize;
use whelm_engine::trace::Trace;
use whelm_engine::{Origin, Source, Str, Value};
use whelm_helm::{Observer, ValuesFile};
use whelm_support::lines;
use whelm_yaml::{Lines, Node};

use crate::flow::children;
use crate::path::Step;
use crate::{Excerpt, secrets};

/// What set a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum SetBy {
    /// A values file.
    File {
        /// Its path.
        file: String,
        /// The line of the key, from 1.
        line: usize,
    },
    /// A flag of the `--set` family.
    Flag {
        /// Its name.
        flag: &'static str,
    },
}

impl fmt::Display for SetBy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File { file, line } => write!(f, "{file}:{line}"),
            Self::Flag { flag } => f.write_str(flag),
        }
    }
}

/// One document of a values file, or one flag.
pub(crate) struct Layer {
    /// The file; or the flag's name, without text.
    pub source: Source,
    flag: Option<&'static str>,
    secrets: OnceCell<Vec<Range<usize>>>,
    /// Whether it is a chart's own `values.yaml`.
    pub is_default: bool,
    /// Stands for the map at the top.
    pub root: Origin,
}

/// One entry of a map, or one item of a list.
pub(crate) struct Setting {
    pub layer: usize,
    pub step: Step,
    /// A map's entries may have changed since; `children` has not.
    pub value: Value,
    pub children: Vec<Origin>,
    /// Where the key is written, or the item.
    key_span: Range<usize>,
    pub value_span: Range<usize>,
    line: usize,
}

/// Up to this many children, a scan beats hashing.
const SCANNED: usize = 16;

#[derive(Default)]
pub(crate) struct Settings {
    pub trace: Trace,
    pub layers: Vec<Layer>,
    /// By the number of each one's origin.
    all: Vec<Option<Setting>>,
    /// The children that come after the first [`SCANNED`] of a parent.
    by_parent: HashMap<(Origin, Step), Origin>,
}

impl Settings {
    pub fn get(&self, origin: Origin) -> Option<&Setting> {
        self.all.get(origin.0.get() as usize)?.as_ref()
    }

    pub fn layer_of(&self, setting: &Setting) -> &Layer {
        &self.layers[setting.layer]
    }

    pub fn child(&self, parent: Origin, step: Step) -> Option<Origin> {
        let early = self.children(parent).take(SCANNED).find(|(_, child)| child.step == step);
        early.map(|(origin, _)| origin).or_else(|| self.by_parent.get(&(parent, step)).copied())
    }

    /// The setting that `keys` lead to from `start`.
    pub fn find(&self, start: Origin, keys: &[Str]) -> Option<Origin> {
        keys.iter().try_fold(start, |parent, key| self.child(parent, Step::Key(key.clone())))
    }

    /// The settings directly inside one.
    pub fn children(&self, parent: Origin) -> impl Iterator<Item = (Origin, &Setting)> {
        let origins = self.get(parent).into_iter().flat_map(|setting| &setting.children);
        origins.filter_map(|&origin| Some((origin, self.get(origin)?)))
    }

    pub fn set_by(&self, setting: &Setting) -> SetBy {
        match self.layer_of(setting) {
            Layer { flag: Some(flag), .. } => SetBy::Flag { flag },
            Layer { source, .. } => SetBy::File { file: source.name.to_string(), line: setting.line },
        }
    }

    /// The line of a setting in its file, with its key marked.
    pub fn excerpt(&self, setting: &Setting) -> Option<Excerpt> {
        let Layer { source: Source { name, text }, flag: None, secrets, .. } = self.layer_of(setting) else {
            return None;
        };
        let hidden = secrets.get_or_init(|| secrets::find(text));
        Some(Excerpt::on_line(setting.line, name, text, setting.key_span.clone(), hidden, 0))
    }

    fn add_layer(&mut self, source: Source, flag: Option<&'static str>, is_default: bool, values: &Value) -> Origin {
        let root = self.trace.input();
        self.layers.push(Layer { source, flag, secrets: OnceCell::new(), is_default, root });
        self.keep(root, self.unplaced(Step::Index(0), values));
        root
    }

    fn unplaced(&self, step: Step, value: &Value) -> Setting {
        let (layer, value) = (self.layers.len() - 1, value.clone());
        Setting { layer, step, value, children: Vec::new(), key_span: 0..0, value_span: 0..0, line: 0 }
    }

    /// Records a setting, and marks its key in `container`, or the item itself if that is a string.
    fn add(&mut self, parent: Origin, container: &Value, setting: Setting) -> Origin {
        let origin = self.trace.input();
        match (container, &setting.step, &setting.value) {
            (Value::Map(map), Step::Key(key), value) => map.entries_mut().insert(key.with_origin(origin), value),
            (Value::List(list), &Step::Index(at), Value::Str(text)) => {
                list.items_mut()[at] = text.with_origin(origin).into()
            }
            _ => {}
        }
        if let Some(Some(Setting { children, .. })) = self.all.get_mut(parent.0.get() as usize) {
            children.push(origin);
            self.by_parent.extend((children.len() > SCANNED).then(|| ((parent, setting.step.clone()), origin)));
        }
        self.keep(origin, setting);
        origin
    }

    /// `origin` is the newest.
    fn keep(&mut self, origin: Origin, setting: Setting) {
        self.all.resize_with(origin.0.get() as usize, || None);
        self.all.push(Some(setting));
    }
}

impl Observer for Settings {
    fn decoded(&mut self, file: &ValuesFile, is_default: bool, start: usize, root: Node, values: &Value) {
        let source = file.source();
        let lines = Lines::of(root.source());
        let lines_before = lines::number(&source.text, start) - 1;
        let in_file = |node: Node| start + node.span().start..start + node.span().end;
        let mut pending = vec![(self.add_layer(source, None, is_default, values), root, values.clone())];
        while let Some((parent, node, container)) = pending.pop() {
            for child in children(node, &container) {
                let (key_span, value_span) = (in_file(child.key_node), in_file(child.node.target()));
                let line = lines_before + lines.line_at(child.key_node.span().start);
                let setting = Setting { key_span, value_span, line, ..self.unplaced(child.step, &child.value) };
                pending.push((self.add(parent, &container, setting), child.node, child.value));
            }
        }
    }

    fn assigned(&mut self, flag: &'static str, values: &Value) {
        let mut pending = vec![(self.add_layer(Source::new(flag, ""), Some(flag), false, values), values.clone())];
        while let Some((parent, container)) = pending.pop() {
            // A flag replaces each key on its way, so all that it set lies under keys without an origin.
            let new: Vec<_> = match &container {
                Value::Map(map) => {
                    let unmarked = map.snapshot().into_iter().filter(|(key, _)| key.origin().is_none());
                    unmarked.map(|(key, value)| (Step::Key(key), value)).collect()
                }
                Value::List(list) => {
                    let items = list.items().to_vec().into_iter().enumerate();
                    let unmarked = items.filter(|(_, item)| item.as_str().and_then(Str::origin).is_none());
                    unmarked.map(|(at, item)| (Step::Index(at), item)).collect()
                }
                _ => Vec::new(),
            };
            for (step, value) in new {
                pending.push((self.add(parent, &container, self.unplaced(step, &value)), value));
            }
        }
    }
}
