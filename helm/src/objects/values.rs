//! The named map type of `.`, `.Values` and `.Template`.

use bstr::{BStr, ByteSlice};
use whelm_engine::{Context, Error, Func, Map, MapType, Result, Value, funcs};

use crate::HelmVersion;
use crate::values::lookup;

static HELM_3: MapType = MapType::named("chartutil.Values", METHODS);
static HELM_4: MapType = MapType::named("common.Values", METHODS);

static METHODS: &[Func] = funcs! {
    "AsMap" => as_map,
    "Encode" => encode,
    "PathValue" => path_value,
    "Table" => table,
    "YAML" => yaml,
};

pub(crate) fn values_type(helm: HelmVersion) -> &'static MapType {
    if helm.behaviours().has_helm_4_objects { &HELM_4 } else { &HELM_3 }
}

/// An empty map gives a new one.
fn as_map(values: Map) -> Map {
    if values.is_empty() { Map::default() } else { values }
}

/// It is here because it hides a key of its name.
fn encode(_: Map, _: &Value) -> Result<Value> {
    Err(Error::failed("a template has no io.Writer to give"))
}

fn path_value(values: Map, path: &[u8]) -> Result<Value> {
    let is_table = |found: &Value| found.type_name() == MapType::ANY.name;
    let found = lookup(&values, path.split_str(".")).filter(|found| !is_table(found) && !path.is_empty());
    found.ok_or_else(|| Error::failed(format!("{:?} is not a value", BStr::new(path))))
}

fn table(values: &Value, path: &[u8]) -> Result<Map> {
    let found = values
        .as_map()
        .and_then(|values| Some(lookup(values, path.split_str("."))?.as_map()?.with_type(values.map_type())));
    found.ok_or_else(|| Error::failed(format!("{:?} is not a table", BStr::new(path))))
}

fn yaml(cx: &Context, values: &Value) -> Result<Vec<u8>> {
    whelm_funcs::formats::encode_yaml(cx, values)
}
