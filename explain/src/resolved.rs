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
    /// The top of each document of each enabled chart's own values, by the keys that lead to its section.
    defaults: HashMap<Vec<Str>, Vec<Origin>>,
    /// The top of each layer that the user gave.
    overrides: Vec<Origin>,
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
        let defaults = default_layers(&sections, &settings);
        let overrides = settings.layers.iter().filter(|layer| !layer.is_default).map(|layer| layer.root).collect();
        Ok(Self {
            chart,
            user_values,
            options,
            release,
            settings,
            sections,
            defaults,
            overrides,
            templates,
            entries,
            positions,
        })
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
        // Each section lies directly within another, so the first key that leads to none ends them.
        let section = |depth| Some((self.defaults.get(&keys[..depth])?, &keys[depth..]));
        let sections = Vec::from_iter((0..=keys.len()).map_while(section));
        // A global reaches a chart from the same place in each chart above it.
        let global =
            sections.iter().map(|(_, rest)| *rest).find(|rest| rest.first().is_some_and(|key| **key == *b"global"));
        let global = global.filter(|rest| rest.len() < keys.len());
        let mut found = Vec::new();
        for (roots, rest) in sections.into_iter().rev().chain([(&self.overrides, keys)]) {
            for &root in roots {
                found.push((root, rest));
                found.extend(global.filter(|global| global.len() < rest.len()).map(|global| (root, global)));
            }
        }
        found
    }
}

fn default_layers(sections: &[Section], settings: &Settings) -> HashMap<Vec<Str>, Vec<Origin>> {
    let mut by_file = HashMap::<&str, Vec<Origin>>::default();
    for layer in settings.layers.iter().filter(|layer| layer.is_default) {
        by_file.entry(&layer.source.name).or_default().push(layer.root);
    }
    let mut by_keys = HashMap::<_, Vec<Origin>>::default();
    for section in sections.iter().rev() {
        let roots = section.chart.values_file().and_then(|file| by_file.get(&*file.source().name));
        by_keys
            .entry(section.keys.iter().copied().map(Str::from).collect())
            .or_default()
            .extend(roots.into_iter().flatten());
    }
    by_keys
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
