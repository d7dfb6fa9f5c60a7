//! Values that break a schema.

use whelm_engine::{Origin, Value};
use whelm_helm::Violation;

use crate::path::{Path, Step};
use crate::{Report, Resolved};

const MOST_SHOWN: usize = 10;

pub(super) fn report(resolved: &Resolved, violations: &[Violation]) -> Report {
    let mut report = Report::default();
    for violation in violations.iter().take(MOST_SHOWN) {
        let keys = violation.section.iter().chain(&violation.path).chain(&violation.unexpected_key);
        let (path, origin) = follow(resolved, keys);
        let Some(setting) = origin.and_then(|origin| resolved.settings.get(origin)) else { continue };
        match resolved.settings.excerpt(setting) {
            Some(excerpt) => report.excerpts.push(excerpt.labelled(&violation.message)),
            None => report.notes.push(format!("`{path}` is set by {}", resolved.settings.set_by(setting))),
        }
    }
    report
}

/// Follows keys and list indexes through the final values, to the last setting on the way.
fn follow<'k>(resolved: &Resolved, keys: impl Iterator<Item = &'k String>) -> (Path, Option<Origin>) {
    let (mut path, mut origin) = (Path::default(), None);
    let mut value = Value::Map(resolved.release.values().clone());
    for key in keys {
        let found = match (&value, key.parse()) {
            (Value::Map(map), _) => {
                map.entries().pair(key).cloned().map(|(key, inner)| (key.origin(), Step::Key(key), inner))
            }
            (Value::List(list), Ok(at)) => list.get(at).map(|item| {
                (origin.and_then(|list| resolved.settings.child(list, Step::Index(at))), Step::Index(at), item)
            }),
            _ => None,
        };
        let Some((inner_origin, step, inner)) = found else { break };
        path.0.push(step);
        (origin, value) = (inner_origin.or(origin), inner);
    }
    (path, origin)
}
