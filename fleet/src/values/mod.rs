//! The values that Fleet hands to Helm.

mod dollar;
mod global_fleet;
mod layer;

use std::str::FromStr;

use whelm_engine::{Context, Map, Str, Value};
use whelm_funcs::World;

pub(crate) use layer::{Frozen, Layer};

use crate::options::{HelmOptions, Options};
use crate::{Error, Result, Settings, Target};

/// How deep Fleet looks for references before it gives up.
const DEEPEST: usize = 50;

const LABEL_REFERENCE: &str = "global.fleet.clusterLabels.";

/// The form of the templates in values. The two cannot be told apart safely, so the user chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// `${ .ClusterLabels.env }`, as released versions of Fleet have it.
    #[default]
    Fleet,
    /// `{{ .global.fleet.clusterLabels.env }}`, as it was proposed for Fleet.
    GlobalFleet,
}

impl FromStr for Dialect {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "fleet" => Ok(Self::Fleet),
            "global-fleet" => Ok(Self::GlobalFleet),
            _ => Err("expected fleet or global-fleet"),
        }
    }
}

impl Dialect {
    /// Says so if these options seem to be written for the other dialect.
    pub(crate) fn advice(self, helm: &HelmOptions) -> Option<String> {
        if self == Self::GlobalFleet {
            let (_, template) = helm.template_values.first_key_value()?;
            return Some(
                template.place.error("the global-fleet dialect has no templateValues, so they are ignored").to_string(),
            );
        }
        let is_foreign = |text: &str| text.contains("{{") && text.contains(".global.fleet.");
        let found = helm.values.iter().flat_map(Layer::templates).find(|one| is_foreign(&one.text))?;
        let advice = "Fleet leaves {{ .global.fleet… }} as text; if it should be filled in, use --dialect global-fleet";
        Some(found.place.error(format_args!("{}: {advice}", found.key)).to_string())
    }
}

impl Target<'_> {
    /// The merged and preprocessed values, before the chart's defaults. The map is fresh, for one release.
    ///
    /// Templates get their limits, clock and randomness from `settings`.
    pub fn values(&self, settings: &Settings, warnings: &mut Vec<String>) -> Result<Map> {
        let cx = &whelm_helm::context(&settings.release, settings.load.helm);
        cx.host::<World>().inspect(|world| world.start_template(self.cluster(), "fleet.yaml"));
        let values = self.merged_values(cx)?;
        if self.cluster.is_unlabelled() {
            return Ok(values);
        }
        let runs_templates = !self.options().any(|options| options.helm.disable_pre_process);
        if self.bundle.dialect == Dialect::GlobalFleet {
            return global_fleet::preprocess(cx, self, values, runs_templates);
        }
        self.rewrite_strings(&values, &mut String::new(), 0, &mut |key, text| {
            let Some(wanted) = text.strip_prefix(LABEL_REFERENCE.as_bytes()) else { return Ok(None) };
            let label = self.cluster.visible_labels().find(|(name, _)| name.as_bytes() == wanted);
            if label.is_none() {
                warnings.push(
                    self.value_error(key, format_args!("no label for {text}, so the value is empty")).to_string(),
                );
            }
            Ok(Some(label.map_or(Str::EMPTY, |(_, value)| value.into())))
        })?;
        if runs_templates { dollar::preprocess(cx, self, values) } else { Ok(values) }
    }

    /// Each entry's files go over its inline values, customizations over each other, and the result over the root.
    /// The grouping shows when one layer replaces a map that a later one brings back.
    fn merged_values(&self, cx: &Context) -> Result<Map> {
        let of_entry = |options: &Options| stacked(cx, options.helm.values.iter().map(Layer::thaw));
        let customized = stacked(cx, self.customizations.iter().copied().map(of_entry));
        stacked(cx, [of_entry(&self.bundle.spec.root), customized])
    }

    /// Offers `rewrite` each string that is a map's value, with its path. Fleet looks into the maps of a list, but
    /// not at its strings or lists.
    fn rewrite_strings(
        &self,
        map: &Map,
        path: &mut String,
        depth: usize,
        rewrite: &mut impl FnMut(&str, &Str) -> Result<Option<Str>>,
    ) -> Result<()> {
        if depth > DEEPEST {
            return Err(self.value_error(path, format_args!("Fleet refuses values nested more than {DEEPEST} deep")));
        }
        for (key, value) in map.snapshot() {
            layer::below_key(path, &key, |path| {
                match &value {
                    Value::Str(text) => _ = rewrite(path, text)?.map(|new| map.entries_mut().insert(&key, new)),
                    Value::Map(inner) => self.rewrite_strings(inner, path, depth + 1, rewrite)?,
                    Value::List(list) => {
                        for (index, item) in list.items().iter().enumerate() {
                            let Value::Map(inner) = item else { continue };
                            layer::below_index(path, index, |path| {
                                self.rewrite_strings(inner, path, depth + 1, rewrite)
                            })?;
                        }
                    }
                    _ => {}
                }
                Ok::<_, Error>(())
            })?;
        }
        Ok(())
    }

    fn layers(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        self.options().flat_map(|options| &options.helm.values)
    }

    /// Blames the file that gave `key` its template last.
    fn value_error(&self, key: &str, cause: impl std::fmt::Display) -> Error {
        let cause = format!("{key}: {cause}");
        match self.layers().rev().flat_map(Layer::templates).find(|one| one.key == key) {
            Some(found) => found.place.error(cause),
            None => self.bundle.error(cause),
        }
    }
}

/// Lays each map over those before it: maps merge, and all else replaces.
fn stacked(cx: &Context, maps: impl IntoIterator<Item = Result<Map>>) -> Result<Map> {
    let mut maps = maps.into_iter();
    let base = maps.next().transpose()?.unwrap_or_default();
    for over in maps {
        whelm_helm::overlay(cx, &base, &over?)?;
    }
    Ok(base)
}
