//! Maps. They are shared, so `set` and `unset` show wherever the map is held.

use whelm_engine::{Context, Entries, Error, Func, List, Map, MapType, Result, Str, Value, Variadic, funcs};

use crate::casts::to_string;
use crate::lists::collected;

pub(crate) static DICTS: &[Func] = funcs! {
    "dict" => dict,
    "get" => get,
    "set" => set,
    "unset" => unset,
    "hasKey" => has_key,
    "pluck" => pluck,
    "keys" => keys,
    "values" => values,
    "pick" => pick,
    "omit" => omit,
    "dig" => dig,
};

/// A map from keys and values in turn. Keys become strings, and a last key without a value gets `""`.
///
/// `{{ dict "a" 1 2 | toJson }}` gives `{"2":"","a":1}`.
fn dict(cx: &Context, arguments: &[Value]) -> Result<Entries> {
    let mut entries = Entries::with_capacity(arguments.len().div_ceil(2));
    for pair in arguments.chunks(2) {
        entries.insert(to_string(cx, &pair[0])?, pair.get(1).cloned().unwrap_or(Value::Str(Str::EMPTY)));
    }
    Ok(entries)
}

/// The value under a key, or `""`.
///
/// `{{ get (dict "a" 1) "a" }}` gives `1`.
fn get(map: Map, key: &[u8]) -> Value {
    map.get(key).unwrap_or(Value::Str(Str::EMPTY))
}

/// Stores a value, and returns the map.
///
/// `{{ set (dict) "a" 1 }}` gives `map[a:1]`.
fn set(cx: &Context, map: Map, key: &Str, value: &Value) -> Result<Map> {
    map.set(cx, key.clone(), value.clone())?;
    Ok(map)
}

/// Removes a key, and returns the map.
///
/// `{{ unset (dict "a" 1 "b" 2) "a" }}` gives `map[b:2]`.
fn unset(map: Map, key: &[u8]) -> Map {
    map.entries_mut().remove(key);
    map
}

/// Whether a map has a key, even with a nil value.
///
/// `{{ hasKey (dict "a" nil) "a" }}` gives `true`.
fn has_key(map: Map, key: &[u8]) -> bool {
    map.entries().contains(key)
}

/// The value under one key, from each map that has it.
///
/// `{{ pluck "a" (dict "a" 1) (dict) (dict "a" 2) }}` gives `[1 2]`.
fn pluck(key: &[u8], Variadic(maps): Variadic<Map>) -> List {
    collected(List::from_iter(maps.iter().filter_map(|map| map.get(key))))
}

/// The keys of each map in turn. They come sorted, where Helm's order is random.
///
/// `{{ keys (dict "b" 1) (dict "a" 2) }}` gives `[b a]`.
fn keys(cx: &Context, Variadic(maps): Variadic<Map>) -> Result<List> {
    let mut keys = Vec::new();
    for map in maps {
        cx.spend(map.len() as u64)?;
        keys.extend(map.entries().sorted().into_iter().map(|(key, _)| key.clone()));
    }
    Ok(collected(List::of_strings(keys)))
}

/// The values. They come sorted by key, where Helm's order is random.
///
/// `{{ values (dict "a" 1) }}` gives `[1]`.
fn values(cx: &Context, map: Map) -> Result<List> {
    cx.spend(map.len() as u64)?;
    Ok(collected(List::from_iter(map.entries().sorted().into_iter().map(|(_, value)| value.clone()))))
}

/// A new map with only these keys. The values are shared.
///
/// `{{ pick (dict "a" 1 "b" 2) "a" "c" }}` gives `map[a:1]`.
fn pick(map: Map, Variadic(keys): Variadic<&[u8]>) -> Entries {
    let entries = map.entries();
    keys.iter().filter_map(|key| entries.pair(key).cloned()).collect()
}

/// A new map without these keys. The values are shared.
///
/// `{{ omit (dict "a" 1 "b" 2) "a" }}` gives `map[b:2]`.
fn omit(cx: &Context, map: Map, Variadic(keys): Variadic<&[u8]>) -> Result<Entries> {
    cx.spend(map.len() as u64 / 8)?;
    let mut entries = map.entries().clone();
    for key in keys {
        entries.remove(key);
    }
    Ok(entries)
}

/// Follows keys into nested maps, and gives a default where one is missing. A named map, such as `.Values`, is refused.
///
/// `{{ dict "a" (dict "b" 1) | dig "a" "c" "none" }}` gives `none`.
fn dig(arguments: &[Value]) -> Result<Value> {
    let Some((keys @ [_, ..], [default, start])) = arguments.split_last_chunk() else {
        return Err(Error::failed("dig needs at least three arguments"));
    };
    let wrong_type = |value: &Value, want| {
        Error::failed(format!("interface conversion: interface {{}} is {}, not {want}", value.type_name()))
    };
    if let Some(key) = keys.iter().find(|key| key.as_str().is_none()) {
        return Err(wrong_type(key, "string"));
    }
    let mut found = start.clone();
    for key in keys.iter().filter_map(Value::as_str) {
        let map = found.as_map().filter(|map| map.map_type().name == MapType::ANY.name);
        match map.ok_or_else(|| wrong_type(&found, MapType::ANY.name))?.get(key) {
            Some(inner) => found = inner,
            None => return Ok(default.clone()),
        }
    }
    Ok(found)
}
