//! Merging maps, as mergo does.
//!
//! The first map changes in place. A nested map that it takes over stays shared, so a later source can change an
//! earlier one. Lists never merge.

use whelm_engine::{Context, Error, Func, Map, Result, Value, Variadic, funcs};

pub(crate) static MERGE: &[Func] = funcs! {
    "merge" => merge,
    "mustMerge" => merge,
    "mergeOverwrite" => merge_overwrite,
    "mustMergeOverwrite" => merge_overwrite,
};

/// Fills in what the first map lacks or has empty, `false` and `0` included. Nil is never copied.
///
/// `{{ merge (dict "a" 1 "b" false) (dict "a" 2 "b" true "c" nil) }}` gives `map[a:1 b:true]`.
fn merge(cx: &Context, target: Map, Variadic(sources): Variadic<Map>) -> Result<Map> {
    merge_all(cx, target, &sources, false)
}

/// Copies everything over the first map, nil included, except that two maps merge.
///
/// `{{ mergeOverwrite (dict "a" 1 "m" (dict "x" 1)) (dict "a" 0 "m" (dict "y" 2)) }}` gives `map[a:0 m:map[x:1 y:2]]`.
fn merge_overwrite(cx: &Context, target: Map, Variadic(sources): Variadic<Map>) -> Result<Map> {
    merge_all(cx, target, &sources, true)
}

fn merge_all(cx: &Context, target: Map, sources: &[Map], overwrite: bool) -> Result<Map> {
    let target = if target.is_nil() && !sources.iter().all(Map::is_nil) { Map::default() } else { target };
    sources.iter().try_for_each(|source| merge_into(cx, &target, source, overwrite))?;
    Ok(target)
}

fn merge_into(cx: &Context, target: &Map, source: &Map, overwrite: bool) -> Result<()> {
    cx.spend(source.len() as u64)?;
    // The source may be the target or lie inside it, so its entries are borrowed one at a time.
    for index in 0..source.len() {
        let Some((key, new)) = source.entries().pairs().get(index).cloned() else { break };
        let old = target.get(&key).unwrap_or_default();
        let replace = match (&old, &new) {
            (Value::Map(old), Value::Map(new)) => {
                if !old.is_nil() {
                    cx.descend(|| merge_into(cx, old, new, overwrite))?;
                }
                old.is_empty()
            }
            _ => overwrite || (!old.is_true() && !new.is_nil()),
        };
        if replace {
            check_fit(target, source)?;
            target.set(cx, key, new)?;
        }
    }
    Ok(())
}

/// A map such as the `map[string]string` from `split` takes values only from its own kind.
fn check_fit(target: &Map, source: &Map) -> Result<()> {
    let (target, source) = (target.map_type(), source.map_type());
    if target.holds_any() || (target.zero)().type_name() == (source.zero)().type_name() {
        Ok(())
    } else {
        Err(Error::failed(format!("cannot merge a {} into a {}", source.name, target.name)))
    }
}
