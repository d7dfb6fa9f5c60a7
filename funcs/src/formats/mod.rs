//! YAML, JSON and TOML, to and from values.

mod read_json;
mod read_yaml;
#[cfg(test)]
mod tests;
mod toml;
mod walk;
mod write_json;
mod write_yaml;

pub use read_json::{JsonError, parse_json, parse_json_prefix};
pub use read_yaml::{from_yaml_node, from_yaml_node_exact, parse_yaml};
pub use write_json::encode_json;
pub use write_yaml::encode_yaml;

use toml::Edition;
use whelm_engine::{Context, Error, Func, List, ListType, Map, MapType, Result, Str, Value, funcs};
use write_json::JsonLayout;

/// Sprig's JSON functions. Helm replaces only `fromJson` with one that behaves differently.
pub static SPRIG_FORMATS: &[Func] = funcs! {
    "toJson" => to_json,
    "mustToJson" => encode_json,
    "toPrettyJson" => to_pretty_json,
    "mustToPrettyJson" => must_to_pretty_json,
    "toRawJson" => to_raw_json,
    "mustToRawJson" => to_raw_json,
    "fromJson" => from_any_json,
    "mustFromJson" => must_from_json,
};

/// What every Helm adds to sprig's.
pub static HELM_FORMATS: &[Func] = funcs! {
    "toYaml" => to_yaml,
    "toYamlPretty" => to_yaml_pretty,
    "fromYaml" => from_yaml,
    "fromYamlArray" => from_yaml_array,
    "fromJson" => from_json,
    "fromJsonArray" => from_json_array,
    "toToml" => |cx, value| Edition::V1_5.to_toml(cx, value),
    "fromToml" => |cx, text| Edition::V1_5.read_toml(cx, text),
};

/// What Helm 4 adds to [`HELM_FORMATS`].
pub static HELM_4_FORMATS: &[Func] = funcs! {
    "mustToYaml" => must_to_yaml,
};

/// What Helm 4.1 changes.
pub static HELM_4_1_FORMATS: &[Func] = funcs! {
    "toToml" => |cx, value| Edition::V1_6.to_toml(cx, value),
    "fromToml" => |cx, text| Edition::V1_6.read_toml(cx, text),
};

/// What Helm 4.2 adds.
pub static HELM_4_2_FORMATS: &[Func] = funcs! {
    "mustToToml" => |cx, value| Edition::V1_6.must_to_toml(cx, value),
};

/// YAML without its final newline, or nothing if JSON cannot hold the value.
///
/// `{{ dict "a" (list 1 "no") | toYaml | quote }}` gives `"a:\n- 1\n- \"no\""`.
pub fn to_yaml(cx: &Context, value: &Value) -> Result<Vec<u8>> {
    or_empty(must_to_yaml(cx, value))
}

fn must_to_yaml(cx: &Context, value: &Value) -> Result<Vec<u8>> {
    encode_yaml(cx, value).map(without_final_newline)
}

/// YAML with indented lists and no folding.
///
/// `{{ dict "a" (list 1e6) | toYamlPretty | quote }}` gives `"a:\n  - 1e+06"`.
fn to_yaml_pretty(cx: &Context, value: &Value) -> Result<Vec<u8>> {
    write_yaml::encode_pretty_yaml(cx, value).map(without_final_newline)
}

/// The map in the first document. A failure gives a map with the key `Error`.
///
/// `{{ fromYaml "n: 3" }}` gives `map[false:3]`.
fn from_yaml(cx: &Context, text: &[u8]) -> Result<Value> {
    read_yaml_as(cx, text, Target::Map)
}

/// The list in the first document. A failure gives a list that holds its message.
///
/// `{{ fromYamlArray "- 0x10" }}` gives `[16]`.
fn from_yaml_array(cx: &Context, text: &[u8]) -> Result<Value> {
    read_yaml_as(cx, text, Target::List)
}

fn read_yaml_as(cx: &Context, text: &[u8], target: Target) -> Result<Value> {
    Ok(match read(cx, text, parse_yaml)? {
        Ok(Value::Nil) => target.empty(),
        Ok(value) => match target.mismatch(&value) {
            Some(message) => target.failure(format!("error unmarshaling JSON: while decoding JSON: {message}")),
            None => value,
        },
        Err(error) => target.failure(error.unmarshal_message()),
    })
}

/// JSON with sorted keys that is safe inside HTML, or nothing if JSON cannot hold the value.
///
/// `{{ dict "a" "<" | toJson }}` gives `{"a":"\u003c"}`.
fn to_json(cx: &Context, value: &Value) -> Result<Vec<u8>> {
    or_empty(encode_json(cx, value))
}

/// As `toJson`, indented by two spaces.
///
/// `{{ list 1 | toPrettyJson | quote }}` gives `"[\n  1\n]"`.
fn to_pretty_json(cx: &Context, value: &Value) -> Result<Vec<u8>> {
    or_empty(must_to_pretty_json(cx, value))
}

fn must_to_pretty_json(cx: &Context, value: &Value) -> Result<Vec<u8>> {
    write_json::encode(cx, value, JsonLayout::Indented)
}

/// As `mustToJson`, without the escapes for HTML.
///
/// `{{ toRawJson "<" }}` gives `"<"`.
fn to_raw_json(cx: &Context, value: &Value) -> Result<Vec<u8>> {
    write_json::encode(cx, value, JsonLayout::Raw)
}

/// A JSON object. A failure gives a map with the key `Error`.
///
/// `{{ fromJson "{" }}` gives `map[Error:unexpected end of JSON input]`.
fn from_json(cx: &Context, text: &[u8]) -> Result<Value> {
    read_json_as(cx, text, Target::Map)
}

/// A JSON array. A failure gives a list that holds its message.
///
/// `{{ fromJsonArray "[1, null]" }}` gives `[1 <nil>]`.
fn from_json_array(cx: &Context, text: &[u8]) -> Result<Value> {
    read_json_as(cx, text, Target::List)
}

fn read_json_as(cx: &Context, text: &[u8], target: Target) -> Result<Value> {
    let (value, overflow) = match read(cx, text, read_json::parse_leniently)? {
        Ok((Value::Nil, None)) => return Ok(target.nil()),
        Ok(parsed) => parsed,
        Err(error) => return Ok(target.failure(error.to_string())),
    };
    Ok(match (target.mismatch(&value), overflow, value.as_map()) {
        (Some(message), ..) => target.failure(message),
        (None, None, _) => value,
        (None, Some(error), None) => target.failure(error.to_string()),
        (None, Some(error), Some(map)) => {
            map.entries_mut().insert("Error", error.to_string());
            value
        }
    })
}

/// Any JSON value, or nil.
fn from_any_json(cx: &Context, text: &[u8]) -> Result<Value> {
    Ok(read(cx, text, read_json::parse_leniently)?.map_or(Value::Nil, |(value, _)| value))
}

/// Any JSON value.
///
/// `{{ mustFromJson "1e6" }}` gives `1e+06`.
fn must_from_json(cx: &Context, text: &[u8]) -> Result<Value> {
    read(cx, text, parse_json)?.map_err(Error::failed)
}

/// The Go type that a function reads into.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Map,
    List,
}

impl Target {
    fn empty(self) -> Value {
        if self == Self::Map { Map::default().into() } else { List::new(Vec::new()).into() }
    }

    fn nil(self) -> Value {
        if self == Self::Map { Map::nil(MapType::ANY).into() } else { List::nil(ListType::ANY).into() }
    }

    fn failure(self, message: impl Into<Str>) -> Value {
        let message = Value::Str(message.into());
        if self == Self::Map { Map::from_iter([("Error", message)]).into() } else { vec![message].into() }
    }

    fn mismatch(self, value: &Value) -> Option<String> {
        let found = match (value, self) {
            (Value::Map(_), Self::Map) | (Value::List(_), Self::List) => return None,
            (Value::Map(_), _) => "object",
            (Value::List(_), _) => "array",
            (Value::Str(_), _) => "string",
            (Value::Bool(_), _) => "bool",
            _ => "number",
        };
        Some(format!("json: cannot unmarshal {found} into Go value of type {}", self.empty().type_name()))
    }
}

/// Runs a parser within the render's limits.
fn read<T>(cx: &Context, text: &[u8], parse: impl FnOnce(&[u8]) -> T) -> Result<T> {
    // Values take several times the room of their text.
    cx.reserve(text.len().saturating_mul(8))?;
    cx.spend(text.len() as u64 / 32)?;
    let parsed = parse(text);
    cx.reserve(0).map(|()| parsed)
}

fn or_empty(text: Result<Vec<u8>>) -> Result<Vec<u8>> {
    text.or_else(|error| if error.is_limit() { Err(error) } else { Ok(Vec::new()) })
}

fn without_final_newline(mut text: Vec<u8>) -> Vec<u8> {
    text.pop_if(|last| *last == b'\n');
    text
}
