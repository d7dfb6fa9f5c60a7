//! Kubernetes' strategic merge patch.

use std::collections::HashMap;
use std::mem;

use serde_json::{Map, Value};

use super::merge_keys::{Strategy, strategy};

type Fields = Map<String, Value>;
type Result<T = ()> = std::result::Result<T, String>;

const DIRECTIVE: &str = "$patch";

pub(super) fn apply(object: &mut Value, patch: Fields) -> Result {
    let kind = object["kind"].as_str().unwrap_or_default().to_owned();
    object.as_object_mut().map_or(Ok(()), |fields| Merger { kind: &kind }.maps("", fields, patch))
}

struct Merger<'a> {
    kind: &'a str,
}

impl Merger<'_> {
    /// Patches the map that is the value of the field `name`, or an item of it.
    fn maps(&self, name: &str, base: &mut Fields, mut patch: Fields) -> Result {
        if let Some(directive) = patch.remove(DIRECTIVE) {
            *base = match directive.as_str() {
                Some("replace") => patch,
                Some("delete") => Fields::new(),
                _ => return Err(format!("unknown {DIRECTIVE}: {directive}")),
            };
            return Ok(());
        }
        if let Some(Value::Array(kept)) = patch.remove("$retainKeys") {
            base.retain(|field, _| kept.iter().any(|name| name == field));
        }
        let mut orders = Vec::new();
        for (field, change) in patch {
            match (field.split_once('/'), change) {
                (Some(("$setElementOrder", list)), Value::Array(order)) => orders.push((list.to_owned(), order)),
                (Some(("$deleteFromPrimitiveList", list)), Value::Array(unwanted)) => {
                    if let Some(Value::Array(items)) = base.get_mut(list) {
                        items.retain(|item| !unwanted.contains(item));
                    }
                }
                (_, change) => self.field(name, base, field, change)?,
            }
        }
        for (field, order) in orders {
            if let Some(Value::Array(items)) = base.get_mut(&field) {
                let strategy = strategy(self.kind, name, &field);
                let known = items.len();
                *items = arranged(mem::take(items), known, &identities(&order, &strategy, &field)?, &strategy, &field)?;
            }
        }
        Ok(())
    }

    fn field(&self, parent: &str, base: &mut Fields, field: String, change: Value) -> Result {
        match (base.get_mut(&field), change, strategy(self.kind, parent, &field)) {
            (_, Value::Null, _) => _ = base.remove(&field),
            (Some(Value::Object(map)), Value::Object(change), Strategy::Plain) => self.maps(&field, map, change)?,
            (Some(Value::Array(items)), Value::Array(change), strategy @ (Strategy::Union | Strategy::MergeBy(_))) => {
                *items = self.lists(&field, mem::take(items), change, &strategy)?;
            }
            (Some(old), change, _) if mem::discriminant(old) == mem::discriminant(&change) => *old = change,
            (_, change, _) => match without_directives(change) {
                Some(new) => _ = base.insert(field, new),
                None => _ = base.remove(&field),
            },
        }
        Ok(())
    }

    fn lists(&self, field: &str, mut items: Vec<Value>, patch: Vec<Value>, strategy: &Strategy) -> Result<Vec<Value>> {
        let (directives, changes): (Vec<_>, Vec<_>) = patch.into_iter().partition(|item| item.get(DIRECTIVE).is_some());
        for directive in directives {
            match directive[DIRECTIVE].as_str() {
                Some("replace") => return Ok(changes),
                Some("delete") => {
                    let unwanted = identity(&directive, strategy, field)?;
                    items.retain(|item| identity(item, strategy, field).as_ref() != Ok(&unwanted));
                }
                _ => return Err(format!("unknown {DIRECTIVE} in {field}: {}", directive[DIRECTIVE])),
            }
        }
        let (known, order) = (items.len(), identities(&changes, strategy, field)?);
        let mut places = first_places(identities(&items, strategy, field)?);
        for (change, identity) in changes.into_iter().zip(&order) {
            let place = *places.entry(identity.clone()).or_insert(items.len());
            match (items.get_mut(place), change) {
                (Some(Value::Object(item)), Value::Object(change)) => self.maps(field, item, change)?,
                (Some(_), _) => {}
                (None, change) => items.push(change),
            }
        }
        arranged(items, known, &order, strategy, field)
    }
}

/// Puts the items that `order` names in that order. Any other goes in front of the first of those that it stood before
/// among the `known` first items. So new items come first, unless the patch lists them after older ones.
fn arranged(items: Vec<Value>, known: usize, order: &[String], strategy: &Strategy, field: &str) -> Result<Vec<Value>> {
    let (ranks, mut named, mut others) = (first_places(order.to_vec()), Vec::new(), Vec::new());
    for (place, item) in items.into_iter().enumerate() {
        match ranks.get(&identity(&item, strategy, field)?) {
            Some(rank) => named.push((rank, place, item)),
            None => others.push((place, item)),
        }
    }
    named.sort_by_key(|(rank, ..)| *rank);
    let (mut others, mut items) = (others.into_iter().peekable(), Vec::new());
    for (_, place, item) in named {
        while let Some((_, other)) = others.next_if(|(other, _)| place < known && *other < place) {
            items.push(other);
        }
        items.push(item);
    }
    items.extend(others.map(|(_, other)| other));
    Ok(items)
}

/// What makes two items of a list the same, as JSON.
fn identity(item: &Value, strategy: &Strategy, field: &str) -> Result<String> {
    let Strategy::MergeBy(key) = strategy else { return Ok(item.to_string()) };
    item.get(key).map(Value::to_string).ok_or_else(|| format!("an item of {field} has no {key}, by which they merge"))
}

fn identities(items: &[Value], strategy: &Strategy, field: &str) -> Result<Vec<String>> {
    items.iter().map(|item| identity(item, strategy, field)).collect()
}

fn first_places(identities: Vec<String>) -> HashMap<String, usize> {
    identities.into_iter().enumerate().rev().map(|(place, identity)| (identity, place)).collect()
}

/// A value that has nothing to merge with loses its null fields, and any map with a directive.
fn without_directives(value: Value) -> Option<Value> {
    match value {
        Value::Object(map) if map.contains_key(DIRECTIVE) => None,
        Value::Object(map) => {
            let kept = map.into_iter().filter(|(_, value)| !value.is_null());
            Some(kept.filter_map(|(field, value)| Some((field, without_directives(value)?))).collect())
        }
        Value::Array(items) => Some(items.into_iter().filter_map(without_directives).collect()),
        plain => Some(plain),
    }
}
