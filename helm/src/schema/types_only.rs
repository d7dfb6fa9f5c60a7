//! A short cut for schemas that state nothing but types, as most charts' do.
//!
//! Compiling even a small schema takes as long as rendering its chart. This can only tell that values pass: anything
//! else that a schema says, and any value that does not fit, goes to the validator.

use std::fmt;

use foldhash::HashMap;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};
use serde_json::Value as Json;
use whelm_engine::Value;

use super::adapt::known_draft;

/// These may hold anything, and check nothing. All but the first two are Kubeapps' hints for forms.
const ANNOTATIONS: &[&str] =
    &["default", "nullable", "form", "hidden", "render", "sliderMax", "sliderMin", "sliderStep", "sliderUnit"];

const TYPES: [&str; 7] = ["array", "boolean", "integer", "null", "number", "object", "string"];

#[derive(Default)]
pub(super) struct TypesOnly {
    /// One bit for each of [`TYPES`]. With none, any type will do.
    types: u8,
    properties: HashMap<String, TypesOnly>,
    items: Option<Box<TypesOnly>>,
}

impl TypesOnly {
    /// None unless the schema is valid, and means the same, in every draft.
    pub(super) fn read(text: &[u8]) -> Option<Self> {
        let mut reader = serde_json::Deserializer::from_str(str::from_utf8(text).ok()?);
        let schema = reader.deserialize_map(Keywords { is_root: true }).ok()?;
        reader.end().is_ok().then_some(schema)
    }

    /// The JSON parser's limit on nesting bounds the recursion.
    pub(super) fn surely_accepts(&self, value: &Value) -> bool {
        let allows = |name| self.types == 0 || bit_of(name).is_some_and(|bit| self.types & bit != 0);
        match value {
            Value::Nil => allows("null"),
            Value::Bool(_) => allows("boolean"),
            Value::Int(_) | Value::Int64(_) => allows("integer") || allows("number"),
            Value::Float(number) if number.abs() < i64::MAX as f64 => {
                allows("number") || (number.fract() == 0.0 && allows("integer"))
            }
            Value::Str(_) => allows("string"),
            Value::List(list) => {
                let all_fit = |schema: &Self| list.items().iter().all(|item| schema.surely_accepts(item));
                allows("array") && self.items.as_deref().is_none_or(all_fit)
            }
            Value::Map(map) => {
                let fits = |(key, value): &(whelm_engine::Str, Value)| {
                    let schema = self.properties.get(&*String::from_utf8_lossy(key));
                    schema.is_none_or(|schema| schema.surely_accepts(value))
                };
                allows("object") && (self.properties.is_empty() || map.entries().pairs().iter().all(fits))
            }
            _ => false,
        }
    }
}

#[inline]
fn bit_of(name: &str) -> Option<u8> {
    TYPES.iter().position(|known| *known == name).map(|at| 1 << at)
}

/// A name, or a list of at least one name without repeats.
fn bits_of(types: &Json) -> Option<u8> {
    let names = types.as_array().map_or(std::slice::from_ref(types), Vec::as_slice);
    let add = |bits: u8, name: &Json| bit_of(name.as_str()?).filter(|bit| bits & bit == 0).map(|bit| bits | bit);
    names.iter().try_fold(0, add).filter(|&bits| bits != 0)
}

impl<'de> Deserialize<'de> for TypesOnly {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        reader.deserialize_map(Keywords { is_root: false })
    }
}

struct Keywords {
    is_root: bool,
}

impl<'de> Visitor<'de> for Keywords {
    type Value = TypesOnly;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a schema")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<TypesOnly, A::Error> {
        let (mut schema, give_up) = (TypesOnly::default(), || A::Error::custom("more than types"));
        while let Some(keyword) = members.next_key::<&str>()? {
            match keyword {
                "type" => schema.types = bits_of(&members.next_value()?).ok_or_else(give_up)?,
                "properties" => schema.properties = members.next_value()?,
                "items" => schema.items = Some(members.next_value()?),
                "title" | "description" => drop(members.next_value::<String>()?),
                "$schema" if self.is_root => _ = known_draft(members.next_value()?).ok_or_else(give_up)?,
                _ if ANNOTATIONS.contains(&keyword) => drop(members.next_value::<Json>()?),
                _ => return Err(give_up()),
            }
        }
        Ok(schema)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use fastrand::Rng;
    use serde_json::json;

    use super::*;
    use crate::LoadOptions;
    use crate::chart::ChartFile;
    use crate::schema::compile::compile;

    fn pick(random: &mut Rng, choices: Json) -> Json {
        random.choice(choices.as_array().unwrap()).unwrap().clone()
    }

    fn any_value(random: &mut Rng, depth: usize) -> Json {
        match random.usize(..if depth == 0 { 1 } else { 4 }) {
            0 => pick(random, json!([null, true, 1, 1.5, -7, 1e30, "a", [], {}])),
            1 => json!([any_value(random, depth - 1), any_value(random, depth - 1)]),
            _ => json!({ "a": any_value(random, depth - 1), "b": any_value(random, depth - 1) }),
        }
    }

    /// Mostly one of types only, and sometimes an invalid one.
    fn any_schema(random: &mut Rng, depth: usize) -> Json {
        let mut schema = json!({});
        for _ in 0..random.usize(..3) {
            let name = |random: &mut Rng| pick(random, json!(TYPES));
            let (keyword, value) = match random.usize(..if depth == 0 { 4 } else { 7 }) {
                0 => ("type", name(random)),
                1 => ("type", (0..random.usize(..5)).map(|_| name(random)).collect()),
                2 => (*random.choice(ANNOTATIONS).unwrap(), any_value(random, 1)),
                3 => (random.choice(["type", "title", "items", "properties", "enum"]).unwrap(), any_value(random, 1)),
                4 => ("items", any_schema(random, depth - 1)),
                _ => ("properties", json!({ "a": any_schema(random, depth - 1) })),
            };
            schema[keyword] = value;
        }
        schema
    }

    #[test]
    fn what_it_accepts_the_validator_accepts_in_every_draft() {
        let (random, mut accepted) = (&mut Rng::with_seed(1), 0);
        for _ in 0..1500 {
            let mut schema = any_schema(random, 2);
            let draft = random.choice(["", "draft-04/", "draft-06/", "draft-07/", "draft/2019-09/"]).unwrap();
            schema["$schema"] = format!("http://json-schema.org/{draft}schema#").into();
            let text = schema.to_string().into_bytes();
            let Some(short_cut) = TypesOnly::read(&text) else { continue };
            let validator = compile(&ChartFile::in_memory(Path::new(""), "s".into(), text), &LoadOptions::default());
            let validator = validator.unwrap_or_else(|error| panic!("{schema}: {error}"));
            for value in (0..8).map(|_| any_value(random, 2)) {
                if short_cut.surely_accepts(&whelm_funcs::formats::parse_yaml(value.to_string().as_bytes()).unwrap()) {
                    assert!(validator.is_valid(&value), "{schema}: {value}");
                    accepted += 1;
                }
            }
        }
        assert!(accepted > 3000, "{accepted}");
    }
}
