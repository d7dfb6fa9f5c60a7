//! Helm's rules for laying values over defaults.
//!
//! Maps are moved and shared, never copied, except where Helm copies them: templates can see the difference.

use whelm_engine::{Context, List, Map, Result, Str, Value};

use crate::{Behaviours, NestedNull};

pub(super) const GLOBAL: &str = "global";

/// What a null in the overriding values does to the default beneath it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nulls {
    /// Both vanish.
    Delete,
    /// It stays, for a later pass to act on.
    Keep,
}

pub(super) struct Coalescer<'a> {
    pub cx: &'a Context,
    pub behaviours: &'a Behaviours,
    /// The keys that lead to the map at hand.
    pub path: Vec<Str>,
    pub warnings: Vec<String>,
}

impl Coalescer<'_> {
    /// Fills in `values` from one chart's `defaults`, which it uses up.
    pub(super) fn chart(
        &mut self,
        values: &Map,
        defaults: &Map,
        nulls: Nulls,
        is_subchart: impl Fn(&[u8]) -> bool,
    ) -> Result<()> {
        let drops_nulls = |nulls| nulls == Nulls::Delete && self.behaviours.drops_default_nulls;
        for (key, default) in defaults.entries().pairs() {
            match (values.get(key), default) {
                (Some(Value::Nil), _) if nulls == Nulls::Delete => _ = values.entries_mut().remove(key),
                (Some(Value::Map(over)), Value::Map(default)) => {
                    // Nulls in a subchart's section are meant for that chart's own defaults.
                    let nulls = if is_subchart(key) { Nulls::Keep } else { nulls };
                    if drops_nulls(nulls) {
                        remove_nulls(self.cx, default)?;
                    }
                    self.within(key, |this| this.tables(&over, default, nulls))?;
                }
                (Some(Value::Map(_)), default) if !default.is_nil() => self.warn(key, "a map replaces a plain default"),
                (Some(_), _) => {}
                (None, Value::Nil) if drops_nulls(nulls) => {}
                (None, default) => {
                    if let (Value::Map(default), true) = (default, drops_nulls(nulls)) {
                        remove_nulls(self.cx, default)?;
                    }
                    values.entries_mut().insert(key, default);
                }
            }
        }
        Ok(())
    }

    /// Fills in `over` from `under`, whose inner maps it then shares.
    pub(super) fn tables(&mut self, over: &Map, under: &Map, nulls: Nulls) -> Result<()> {
        // Helm 4 writes the nulls into `under` too, which shows where that is an imported map.
        let spreads_nulls = match self.behaviours.nested_null {
            NestedNull::Always => true,
            NestedNull::NeedsValue => nulls == Nulls::Keep,
            NestedNull::NeedsKey => false,
        };
        if spreads_nulls {
            let spread: Vec<_> = over.entries().pairs().iter().filter(|(_, value)| value.is_nil()).cloned().collect();
            spread.into_iter().for_each(|(key, null)| under.entries_mut().insert(key, null));
        }
        // The two may be one map, or lie inside each other, so neither stays borrowed.
        for at in 0..under.len() {
            let Some((key, default)) = under.entries().pairs().get(at).cloned() else { break };
            match (over.get(&key), default) {
                (None, default) => over.entries_mut().insert(key, default),
                (Some(Value::Nil), Value::Nil) if self.behaviours.nested_null == NestedNull::NeedsValue => {}
                (Some(Value::Nil), _) if nulls == Nulls::Delete => _ = over.entries_mut().remove(key),
                (Some(Value::Nil), _) | (_, Value::Nil) => {}
                (Some(Value::Map(over)), Value::Map(under)) => {
                    self.within(&key, |this| this.tables(&over, &under, nulls))?
                }
                (Some(_), Value::Map(_)) => self.warn(&key, "a plain value replaces a map of defaults"),
                (Some(Value::Map(_)), _) => self.warn(&key, "a map replaces a plain default"),
                _ => {}
            }
        }
        Ok(())
    }

    /// Hands the parent's globals down to a subchart's section. Only two levels are copied, and the rest is shared.
    pub(super) fn globals(&mut self, section: &Map, parent: &Map) -> Result<()> {
        let global_key = Str::from(GLOBAL);
        let globals_of = |values: &Map| values.entries().pair(GLOBAL).cloned();
        let (own_key, own) = globals_of(section).unwrap_or_else(|| (global_key.clone(), Map::default().into()));
        let inherited = globals_of(parent).map_or_else(|| Map::default().into(), |(_, inherited)| inherited);
        let (Value::Map(own), Value::Map(inherited)) = (own, inherited) else {
            self.warn(&global_key, "not a map, so the subchart gets no globals");
            return Ok(());
        };
        self.within(&global_key, |this| {
            for (key, value) in inherited.snapshot() {
                match (value, own.get(&key)) {
                    (Value::Map(map), beneath @ (None | Some(Value::Map(_)))) => {
                        let copy = Map::new(map.entries().clone());
                        if let Some(Value::Map(beneath)) = beneath {
                            this.within(&key, |this| this.tables(&copy, &beneath, Nulls::Keep))?;
                        }
                        own.entries_mut().insert(key, copy);
                    }
                    (Value::Map(_), _) | (_, Some(Value::Map(_))) => {
                        this.warn(
                            &key,
                            "only one of this and the parent's global is a map, so the parent's is skipped",
                        );
                    }
                    (value, _) => own.entries_mut().insert(key, value),
                }
            }
            Ok(())
        })?;
        section.entries_mut().insert(own_key, own);
        Ok(())
    }

    fn within(&mut self, key: &Str, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.path.push(key.clone());
        let outcome = self.cx.descend(|| step(self));
        self.path.pop();
        outcome
    }

    /// The dotted path of `key` in the map at hand.
    pub(super) fn path_to(&self, key: &Str) -> String {
        self.path.iter().chain([key]).map(Str::to_string).collect::<Vec<_>>().join(".")
    }

    fn warn(&mut self, key: &Str, what: &str) {
        self.warnings.push(format!("value {}: {what}", self.path_to(key)));
    }
}

fn remove_nulls(cx: &Context, map: &Map) -> Result<()> {
    let mut null_keys = Vec::new();
    for (key, value) in map.entries().pairs() {
        match value {
            Value::Nil => null_keys.push(key.clone()),
            Value::Map(inner) => cx.descend(|| remove_nulls(cx, inner))?,
            _ => {}
        }
    }
    null_keys.iter().for_each(|key| _ = map.entries_mut().remove(key));
    Ok(())
}

/// Lays `over` onto `base`, as one values file does onto those before it: maps merge, and all else replaces.
pub fn overlay(cx: &Context, base: &Map, over: &Map) -> Result<()> {
    for (key, value) in over.entries().pairs() {
        match (base.get(key), value) {
            (Some(Value::Map(base)), Value::Map(over)) => cx.descend(|| overlay(cx, &base, over))?,
            _ => base.entries_mut().insert(key, value),
        }
    }
    Ok(())
}

/// A copy that shares no map or list with the original.
pub(super) fn copy(cx: &Context, map: &Map) -> Result<Map> {
    cx.reserve(0)?;
    map.entries().try_map_values(|value| copy_value(cx, value)).map(Map::new)
}

pub(super) fn copy_value(cx: &Context, value: &Value) -> Result<Value> {
    match value {
        Value::Map(map) => cx.descend(|| copy(cx, map)).map(Value::Map),
        Value::List(list) => {
            let items = cx.descend(|| list.items().iter().map(|item| copy_value(cx, item)).collect::<Result<List>>());
            items.map(|copy| copy.grown(list.growth()).into())
        }
        scalar => Ok(scalar.clone()),
    }
}

/// The value at the end of a path of keys.
pub(crate) fn lookup<K: AsRef<[u8]>>(values: &Map, path: impl IntoIterator<Item = K>) -> Option<Value> {
    path.into_iter().try_fold(Value::Map(values.clone()), |value, key| value.as_map()?.get(key))
}
