//! A release whose values know where they came from.

use std::sync::Arc;

use foldhash::HashMap;
use whelm_engine::{Origin, Source, Str, Value};
use whelm_helm::{Chart, Options, Release, Result, Section, UserValues};

use crate::path::{Path, Step};
use crate::settings::Settings;

/// A release with its values final, and each marked with the file or flag that set it.
pub struct Resolved<'c> {
    pub(crate) chart: &'c Chart,
    pub(crate) user_values: &'c UserValues,
    pub(crate) options: &'c Options,
    pub(crate) release: Release<'c>,
    pub(crate) settings: Settings,
    /// The enabled charts, parents first.
    pub(crate) sections: Vec<Section<'c>>,
    /// Each template under its path on disk, by the name that Helm gives it.
    pub(crate) templates: HashMap<Arc<str>, Source>,
    /// The entries of the final values as they were before any template ran, outermost first.
    pub(crate) entries: Vec<Entry>,
    /// The first entry of each origin. Globals have one in every subchart.
    pub(crate) positions: HashMap<Origin, usize>,
}

/// An entry of a map, or an item of a list, in the final values.
pub(crate) struct Entry {
    parent: Option<usize>,
    step: Step,
    pub origin: Option<Origin>,
    pub value: Value,
    /// Whether it is outside all lists, and not a map with entries.
    pub is_leaf: bool,
}

impl<'c> Resolved<'c> {
    /// Resolves the dependencies and merges the values, as `helm template` does.
    pub fn new(chart: &'c Chart, user_values: &'c UserValues, options: &'c Options) -> Result<Self> {
        let mut settings = Settings::default();
        let values = user_values.build_observed(chart.helm(), options.limits, &mut settings)?;
        let release = Release::observed(chart, options, values, &mut settings)?;
        let (sections, templates) = (release.sections(), release.template_sources()?.into_iter().collect());
        let entries = list_entries(&release.values().clone().into());
        let positions = entries.iter().enumerate().rev().filter_map(|(at, entry)| Some((entry.origin?, at))).collect();
        Ok(Self { chart, user_values, options, release, settings, sections, templates, entries, positions })
    }

    /// The release itself.
    pub fn release(&self) -> &Release<'c> {
        &self.release
    }

    pub(crate) fn path(&self, entry: &Entry) -> Path {
        let outwards = std::iter::successors(Some(entry), |entry| self.entries.get(entry.parent?));
        let mut steps: Vec<_> = outwards.map(|entry| entry.step.clone()).collect();
        steps.reverse();
        Path(steps)
    }

    pub(crate) fn entry(&self, origin: Origin) -> Option<&Entry> {
        self.entries.get(*self.positions.get(&origin)?)
    }

    /// The path on disk of the template that Helm calls `name`.
    pub(crate) fn file_of<'a>(&'a self, name: &'a str) -> &'a str {
        self.templates.get(name).map_or(name, |source| &source.name)
    }

    /// Each layer that could hold the value at `keys`, weakest first: its top, and the keys that lead on from there.
    pub(crate) fn layers_for<'k>(&self, keys: &'k [Str]) -> Vec<(Origin, &'k [Str])> {
        let below = |section: &Section| {
            let (prefix, rest) = keys.split_at_checked(section.keys.len())?;
            prefix.iter().map(Str::as_bytes).eq(section.keys.iter().map(|key| key.as_bytes())).then_some(rest)
        };
        // A global reaches a chart from the same place in each chart above it.
        let global =
            self.sections.iter().filter_map(below).find(|rest| rest.first().is_some_and(|key| **key == *b"global"));
        let global = global.filter(|rest| rest.len() < keys.len());
        let mut found = Vec::new();
        let mut add = |is_wanted: &dyn Fn(&crate::settings::Layer) -> bool, rest: &'k [Str]| {
            for layer in self.settings.layers.iter().filter(|layer| is_wanted(layer)) {
                found.push((layer.root, rest));
                found.extend(global.filter(|global| global.len() < rest.len()).map(|global| (layer.root, global)));
            }
        };
        for (section, rest) in self.sections.iter().rev().filter_map(|section| Some((section, below(section)?))) {
            let file = section.chart.values_file().map(|file| file.source().name);
            add(&|layer| layer.is_default && Some(&layer.source.name) == file.as_ref(), rest);
        }
        add(&|layer| !layer.is_default, keys);
        found
    }
}

fn list_entries(values: &Value) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut pending = std::collections::VecDeque::from([(None, values.clone(), false)]);
    while let Some((parent, container, is_in_list)) = pending.pop_front() {
        let inside: Vec<_> = match &container {
            Value::Map(map) => {
                map.snapshot().into_iter().map(|(key, value)| (key.origin(), Step::Key(key), value)).collect()
            }
            Value::List(list) => {
                let item =
                    |(at, item): (_, &Value)| (item.as_str().and_then(Str::origin), Step::Index(at), item.clone());
                list.items().iter().enumerate().map(item).collect()
            }
            _ => continue,
        };
        let is_in_list = is_in_list || container.as_list().is_some();
        for (origin, step, value) in inside {
            pending.push_back((Some(entries.len()), value.clone(), is_in_list));
            let is_leaf = !is_in_list && value.as_map().is_none_or(|map| map.is_empty());
            entries.push(Entry { parent, step, origin, value, is_leaf });
        }
    }
    entries
}
