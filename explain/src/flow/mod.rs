//! How origins pass through each function of sprig and Helm.
//!
//! Most need no rule of their own. One that returns a map or a list only moves entries, which keep their origins;
//! one that returns anything else has read all of its arguments.

mod text;
mod yaml;

pub(crate) use text::realigned;
use whelm_engine::trace::{Call, Feed, Trace, entry_feed};
use whelm_engine::{Map, Str, Value};
pub(crate) use yaml::{children, key_text};

/// These look at their arguments, or pick one, without reading what is inside maps and lists.
#[rustfmt::skip]
const SHALLOW: &[&str] = &[
    "all", "any", "coalesce", "default", "empty", "eq", "first", "kindIs", "kindOf", "last", "len", "mustFirst",
    "mustLast", "ne", "not", "required", "ternary", "typeIs", "typeIsLike", "typeOf",
];

/// These make maps and lists out of text, so the entries have no origins of their own.
#[rustfmt::skip]
const TAKING_APART: &[&str] = &[
    "fromJson", "fromJsonArray", "fromToml", "fromYaml", "fromYamlArray", "mustFromJson", "mustRegexFindAll",
    "mustRegexSplit", "regexFindAll", "regexSplit", "sortAlpha", "split", "splitList", "splitn", "toStrings", "urlParse",
];

/// The rules, as a [`whelm_engine::trace::Flow`].
pub(crate) fn through(trace: &mut Trace, call: &Call, result: &mut Value) -> Feed {
    let arguments = call.feeds.iter().copied();
    match (call.name, call.values, &*result) {
        ("include", ..) => {
            let name = feed_of(trace, call, 0);
            trace.test(name);
            None
        }
        ("tpl", _, Value::Str(expanded)) => {
            *result = text::expanded(trace, call, expanded).into();
            call.feeds[0]
        }
        ("dict", _, Value::Map(map)) => {
            (0..call.values.len()).step_by(2).for_each(|at| mark_entry(trace, call, map, at));
            None
        }
        ("set", _, Value::Map(map)) => {
            mark_entry(trace, call, map, 1);
            call.feeds[0]
        }
        ("get" | "index" | "hasKey", [container, keys @ ..], _) => {
            let entry = entry_feed(container, call.feeds[0], keys);
            trace.join(arguments.skip(1).chain([entry]))
        }
        ("dig", [keys @ .., _, container], _) => {
            let entry = entry_feed(container, call.feeds[keys.len() + 1], keys);
            trace.join(arguments.take(keys.len() + 1).chain([entry]))
        }
        ("pluck", [key, maps @ ..], _) => {
            let entries = maps.iter().map(|map| entry_feed(map, None, std::slice::from_ref(key)));
            trace.join(entries.chain([call.feeds[0]]))
        }
        ("values", [Value::Map(map)], _) => trace.join(map.entries().pairs().iter().map(|pair| pair.0.origin())),
        (
            "toYaml" | "mustToYaml" | "toYamlPretty" | "toJson" | "mustToJson" | "toPrettyJson",
            [value],
            Value::Str(text),
        ) if let Some(marked) = yaml::written(trace, call, value, text) => {
            *result = marked.into();
            None
        }
        ("fromYaml" | "fromYamlArray" | "fromJson" | "mustFromJson" | "fromJsonArray", [Value::Str(text)], value)
            if yaml::mark_read(trace, text, value) && value.as_map().is_some() =>
        {
            call.feeds[0]
        }
        (name, ..) if TAKING_APART.contains(&name) => everything(trace, call),
        (_, _, Value::Map(_) | Value::List(_)) => trace.join(arguments),
        (name, _, Value::Str(_)) if SHALLOW.contains(&name) => trace.join(arguments),
        (name, ..) if SHALLOW.contains(&name) => {
            let feeds: Vec<_> = (0..call.values.len()).map(|at| feed_of(trace, call, at)).collect();
            trace.join(feeds)
        }
        (_, _, Value::Str(text)) => {
            *result = text::derived(trace, call, text).into();
            None
        }
        _ => everything(trace, call),
    }
}

/// The feed of an argument, with that of its text if it is a string.
fn feed_of(trace: &mut Trace, call: &Call, at: usize) -> Feed {
    trace.join([call.feeds[at], call.values[at].as_str().and_then(Str::origin)])
}

/// The feed of an argument, with that of all inside it.
fn whole_feed_of(trace: &mut Trace, call: &Call, at: usize) -> Feed {
    let contents = trace.contents(&call.values[at]);
    trace.join([call.feeds[at], contents])
}

fn everything(trace: &mut Trace, call: &Call) -> Feed {
    let feeds: Vec<_> = (0..call.values.len()).map(|at| whole_feed_of(trace, call, at)).collect();
    trace.join(feeds)
}

/// Gives the entry that the arguments at `at` and after it made the feed of both.
fn mark_entry(trace: &mut Trace, call: &Call, map: &Map, at: usize) {
    let key_feed = feed_of(trace, call, at);
    let feed = trace.join([key_feed, call.feeds.get(at + 1).copied().flatten()]);
    if let (Some(key), Some(origin)) = (call.values[at].as_str(), feed) {
        mark_key(map, key, origin);
    }
}

fn mark_key(map: &Map, key: &Str, origin: whelm_engine::Origin) {
    if let Some(value) = map.get(key) {
        map.entries_mut().insert(key.with_origin(origin), value);
    }
}
