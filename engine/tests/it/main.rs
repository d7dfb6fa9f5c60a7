//! What the recorded Helm cases in `conformance` cannot reach: options that Helm never sets, limits, and memory.

mod limits;
mod options;
mod properties;

use whelm_engine::{Context, Func, Library, List, Map, MissingKey, Result, Source, Str, Syntax, Value, funcs, render};

static HELPERS: &[Func] = funcs! {
    "dict" => Map::default,
    "list" => |items: &[Value]| items.to_vec(),
    "set" => |cx: &Context, map: Map, key: &Str, value: &Value| map.set(cx, key.clone(), value.clone()).map(|()| map),
    "append" => |cx: &Context, list: &Value, item: &Value| {
        list.as_list().map_or(List::new(Vec::new()), |list| list.appended(cx, item.clone()))
    },
};
static LIBRARY: Library = Library::new(&[HELPERS]);

fn run_with(cx: &Context, syntax: &Syntax, missing_key: MissingKey, text: impl Into<Vec<u8>>) -> Result<String> {
    let dot = Value::Map(Map::from_iter([("name", "web")]));
    let out = render(cx, &Source::new("t", text), syntax, missing_key, &dot)?;
    Ok(String::from_utf8_lossy(&out).into_owned())
}

fn run(cx: &Context, text: impl Into<Vec<u8>>) -> Result<String> {
    run_with(cx, &Syntax::new(&LIBRARY), MissingKey::Zero, text)
}
