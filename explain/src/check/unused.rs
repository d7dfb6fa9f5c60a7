//! Values that the user supplied, but that had no effect.
//!
//! The trace names the suspects: values that were neither written nor tested. Each is then confirmed by rendering
//! without it, so a finding is never wrong about the output.

use std::time::SystemTime;

use foldhash::HashSet;
use whelm_engine::{Map, Origin, Str, Value};
use whelm_helm::{Options, Release, RenderedFile, Result};

use super::Finding;
use super::cause::{Cause, Causes};
use crate::leaves::json;
use crate::path::Path;
use crate::{Resolved, Traced};

/// A leaf of the user's values.
struct Suspect {
    keys: Vec<Str>,
    origin: Origin,
}

pub(super) fn find(traced: &Traced) -> Result<Vec<Finding>> {
    let (resolved, suspects) = (&traced.resolved, suspects(traced));
    if suspects.is_empty() {
        return Ok(Vec::new());
    }
    let options = Options { seed: Some(String::new()), now: Some(SystemTime::UNIX_EPOCH), ..resolved.options.clone() };
    let options = Options { skip_schema_validation: true, ..options };
    let mut trial = Trial { resolved, options: &options, baseline: Vec::new(), confirmed: Vec::new() };
    trial.baseline = trial.output_without(&[])?;
    trial.confirm(&suspects);

    let (causes, mut reported) = (Causes::new(traced), HashSet::default());
    let busy = maps_with_an_effect(resolved, &trial.confirmed);
    let mut findings = Vec::new();
    for suspect in trial.confirmed {
        if (1..=suspect.keys.len()).any(|depth| reported.contains(&suspect.keys[..depth])) {
            continue;
        }
        // A finding speaks for all beneath the key that it names.
        let idle_from = 1 + (1..suspect.keys.len()).take_while(|&depth| busy.contains(&suspect.keys[..depth])).count();
        let Cause { rule, depth, reason, help } = causes.of(&suspect.keys).no_higher_than(idle_from);
        reported.insert(&suspect.keys[..depth]);
        let settings = &resolved.settings;
        let root = settings.get(suspect.origin).map(|setting| settings.layer_of(setting).root);
        let origin = root.and_then(|root| settings.find(root, &suspect.keys[..depth])).unwrap_or(suspect.origin);
        if let Some(setting) = settings.get(origin) {
            let path = Path::of_keys(&suspect.keys[..depth]).to_string();
            let message = format!("`{path}` has no effect: {reason}");
            findings.push(Finding { help, ..traced.finding_at(setting, rule, path, message) });
        }
    }
    Ok(findings)
}

/// The paths of the maps that hold a value of the user's other than these.
fn maps_with_an_effect(resolved: &Resolved, idle: &[&Suspect]) -> HashSet<Vec<Str>> {
    let (settings, idle) = (&resolved.settings, idle.iter().map(|suspect| suspect.origin).collect::<HashSet<_>>());
    let is_busy =
        |origin| !idle.contains(&origin) && settings.get(origin).is_some_and(|one| !settings.layer_of(one).is_default);
    let mut maps = HashSet::default();
    for entry in resolved.entries.iter().filter(|entry| entry.is_leaf && entry.origin.is_some_and(is_busy)) {
        let mut keys: Vec<_> = resolved.path(entry).keys().cloned().collect();
        while keys.pop().is_some() && maps.insert(keys.clone()) {}
    }
    maps
}

fn suspects(traced: &Traced) -> Vec<Suspect> {
    let (resolved, settings) = (&traced.resolved, &traced.resolved.settings);
    let used: HashSet<_> = traced.used_inputs().into_iter().collect();
    let is_used = |origin: Origin| {
        let mut pending = vec![origin];
        while let Some(origin) = pending.pop_if(|origin| !used.contains(origin)) {
            pending.extend(settings.children(origin).map(|(child, _)| child));
        }
        !pending.is_empty()
    };
    let switches = subchart_switches(resolved);
    let mut seen = HashSet::default();
    let leaves = resolved.entries.iter().filter(|entry| entry.is_leaf).filter_map(|entry| {
        let origin = entry.origin.filter(|&origin| seen.insert(origin) && !is_used(origin))?;
        let setting = settings.get(origin).filter(|setting| !settings.layer_of(setting).is_default)?;
        let keys: Vec<_> = resolved.path(entry).keys().cloned().collect();
        // People copy a chart's whole values.yaml, and change a few lines.
        let default = resolved.overridden(&keys, Some(origin)).find(|lost| settings.layer_of(lost).is_default);
        let repeats_default = default.is_some_and(|default| json(&default.value) == json(&setting.value));
        // A null or an empty map asks for nothing, and gets it.
        let is_blank = setting.value.is_nil() || setting.value.as_map().is_some();
        let is_switch = switches.contains(&Path::of_keys(&keys).to_string());
        (!repeats_default && !is_blank && !is_switch).then_some(Suspect { keys, origin })
    });
    leaves.collect()
}

/// The paths that Helm itself reads, to choose subcharts.
fn subchart_switches(resolved: &Resolved) -> HashSet<String> {
    let mut paths = HashSet::default();
    for section in &resolved.sections {
        let prefix: String = section.keys.iter().flat_map(|key| [*key, "."]).collect();
        for dependency in section.chart.metadata().dependencies.iter().flatten() {
            paths.extend(dependency.condition.split(',').map(|condition| format!("{prefix}{}", condition.trim())));
            paths.extend(dependency.tags.iter().flatten().map(|tag| format!("tags.{tag}")));
        }
    }
    paths
}

struct Trial<'a, 'c> {
    resolved: &'a Resolved<'c>,
    options: &'a Options,
    baseline: Vec<RenderedFile>,
    confirmed: Vec<&'a Suspect>,
}

impl<'a> Trial<'a, '_> {
    /// Usually all suspects are confirmed by one render. Otherwise each half is tried by itself.
    fn confirm(&mut self, suspects: &'a [Suspect]) {
        if self.output_without(suspects).is_ok_and(|output| output == self.baseline) {
            self.confirmed.extend(suspects);
        } else if suspects.len() > 1 {
            let (first, second) = suspects.split_at(suspects.len() / 2);
            self.confirm(first);
            self.confirm(second);
        }
    }

    /// The output without these values and those already confirmed.
    fn output_without(&self, suspects: &[Suspect]) -> Result<Vec<RenderedFile>> {
        let Resolved { chart, user_values, .. } = self.resolved;
        let values = user_values.build(chart.helm(), self.options.limits)?;
        self.confirmed.iter().copied().chain(suspects).for_each(|suspect| remove(&values, &suspect.keys));
        Ok(Release::new(chart, self.options, values)?.render()?.templates)
    }
}

/// Removes a leaf, and each map that held nothing else.
fn remove(values: &Map, keys: &[Str]) {
    let mut maps = vec![values.clone()];
    for key in &keys[..keys.len() - 1] {
        let Some(Value::Map(inner)) = maps.last().and_then(|map| map.get(key)) else { return };
        maps.push(inner);
    }
    for (map, key) in maps.iter().zip(keys).rev() {
        map.entries_mut().remove(key);
        if !map.is_empty() {
            break;
        }
    }
}
