//! The final values, one leaf at a time, each with its history.

use serde::Serialize;
use whelm_engine::{Context, Origin, Str, Value};

use crate::settings::Setting;
use crate::{Resolved, SetBy};

/// A scalar, a list or an empty map in the final values.
#[derive(Debug, Serialize)]
pub struct Leaf {
    /// As `--set` would name it.
    pub path: String,
    /// The value.
    pub value: serde_json::Value,
    /// What set it. Helm itself makes the empty sections of subcharts.
    pub set_by: Option<SetBy>,
    /// What else would have set it, strongest first.
    pub overrides: Vec<Assignment>,
}

/// A value that lost.
#[derive(Debug, Serialize)]
pub struct Assignment {
    /// The value.
    pub value: serde_json::Value,
    /// What set it.
    pub set_by: SetBy,
}

pub(crate) fn json(value: &Value) -> serde_json::Value {
    let text = whelm_funcs::formats::encode_json(&Context::default(), value).unwrap_or_default();
    serde_json::from_slice(&text).unwrap_or_else(|_| "(too deep to show)".into())
}

impl Resolved<'_> {
    /// Every leaf of the final values, in the order of their paths.
    pub fn leaves(&self) -> Vec<Leaf> {
        let leaves = self.entries.iter().filter(|entry| entry.is_leaf);
        let mut leaves: Vec<(Vec<Str>, _)> =
            leaves.map(|entry| (self.path(entry).keys().cloned().collect(), entry)).collect();
        leaves.sort_by(|a, b| a.0.cmp(&b.0));
        let describe = |(keys, entry): (Vec<Str>, &crate::resolved::Entry)| {
            let set_by = entry.origin.and_then(|origin| self.settings.get(origin)).map(|won| self.settings.set_by(won));
            let lost = self.overridden(&keys, entry.origin);
            let overrides =
                lost.map(|lost| Assignment { value: json(&lost.value), set_by: self.settings.set_by(lost) });
            Leaf {
                path: self.path(entry).to_string(),
                value: json(&entry.value),
                set_by,
                overrides: overrides.collect(),
            }
        };
        leaves.into_iter().map(describe).collect()
    }

    /// The settings of the value at `keys` other than `winner`, strongest first.
    pub(crate) fn overridden(&self, keys: &[Str], winner: Option<Origin>) -> impl Iterator<Item = &Setting> {
        let found = self.layers_for(keys).into_iter().rev().filter_map(|(root, rest)| self.settings.find(root, rest));
        let lost: Vec<_> = found.filter(|&origin| Some(origin) != winner).collect();
        lost.into_iter().filter_map(|origin| self.settings.get(origin))
    }
}
