//! Rewrites a schema so that our validator reads it as Helm's does.

use std::collections::HashSet;

use jsonschema::Draft;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde_json::{Map, Value as Json};
use whelm_funcs::go::regex::Regex;

/// Stands for `pattern`, which the metaschemas would check against JavaScript's syntax.
pub(super) const GO_PATTERN: &str = "x-go-pattern";

/// Keywords that hold a schema or a list of them.
#[rustfmt::skip]
const HOLDERS: &[&str] = &[
    "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties",
    "unevaluatedProperties", "propertyNames", "allOf", "anyOf", "oneOf", "not", "if", "then", "else",
];
/// Keywords that hold schemas by name.
const NAMED_HOLDERS: &[&str] =
    &["properties", "patternProperties", "definitions", "$defs", "dependencies", "dependentSchemas"];

/// What Helm allows in an address, and RFC 3986 does not.
const LOOSE: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');

/// No real chain of references is longer.
const LONGEST_LOOP: usize = 64;

/// Gives the draft, unless the schema names a metaschema of its own.
pub(super) fn document(schema: &mut Json) -> Result<Option<Draft>, String> {
    let draft = schema.get_mut("$schema").map_or(Some(Draft::Draft202012), settle_draft);
    let mut adapter = Adapter { is_old_draft: is_old(draft), targets: HashSet::new() };
    adapter.schema(schema)?;
    // A reference that leads back to itself fails any value that reaches it.
    for start in adapter.targets {
        let chain = std::iter::successors(Some(start.clone()), |at| local_target(schema.pointer(at)?.get("$ref")?));
        let loops = chain.skip(1).take(LONGEST_LOOP).any(|at| at == start);
        if let Some(looping) = schema.pointer_mut(&start).filter(|_| loops) {
            *looping = Json::Bool(false);
        }
    }
    Ok(draft)
}

/// Whether this is one of the numbered drafts, in which `format` is binding.
pub(super) fn is_old(draft: Option<Draft>) -> bool {
    matches!(draft, Some(Draft::Draft4 | Draft::Draft6 | Draft::Draft7))
}

fn settle_draft(declared: &mut Json) -> Option<Draft> {
    let (draft, canonical) = known_draft(declared.as_str()?)?;
    *declared = canonical.into();
    Some(draft)
}

/// Helm knows each draft by several addresses. Gives the usual one too.
pub(super) fn known_draft(address: &str) -> Option<(Draft, &'static str)> {
    let address = address.trim_end_matches('#');
    let address = address.strip_prefix("http://").or(address.strip_prefix("https://"))?;
    Some(match address.strip_prefix("json-schema.org/")? {
        "draft-04/schema" => (Draft::Draft4, "http://json-schema.org/draft-04/schema#"),
        "draft-06/schema" => (Draft::Draft6, "http://json-schema.org/draft-06/schema#"),
        "draft-07/schema" => (Draft::Draft7, "http://json-schema.org/draft-07/schema#"),
        "draft/2019-09/schema" => (Draft::Draft201909, "https://json-schema.org/draft/2019-09/schema"),
        "draft/2020-12/schema" | "schema" => (Draft::Draft202012, "https://json-schema.org/draft/2020-12/schema"),
        _ => return None,
    })
}

/// The JSON pointer of a reference within the document.
fn local_target(reference: &Json) -> Option<String> {
    Some(percent_decode_str(reference.as_str()?.strip_prefix('#')?).decode_utf8_lossy().into())
}

struct Adapter {
    is_old_draft: bool,
    targets: HashSet<String>,
}

impl Adapter {
    /// The JSON parser's limit on nesting bounds the recursion.
    fn schema(&mut self, schema: &mut Json) -> Result<(), String> {
        match schema {
            Json::Array(schemas) => schemas.iter_mut().try_for_each(|schema| self.schema(schema)),
            Json::Object(members) => self.keywords(members),
            _ => Ok(()),
        }
    }

    fn keywords(&mut self, members: &mut Map<String, Json>) -> Result<(), String> {
        // Helm does not look inside encoded strings.
        members.retain(|name, value| !(matches!(&**name, "contentEncoding" | "contentMediaType") && value.is_string()));
        if let Some(Json::String(pattern)) = members.get("pattern").cloned() {
            go_regex(&pattern)?;
            members.remove("pattern");
            members.insert(GO_PATTERN.into(), pattern.into());
        }
        self.targets.extend(members.get("$ref").and_then(local_target));
        for (keyword, value) in members {
            match (keyword.as_str(), value) {
                ("$ref" | "$id" | "id", Json::String(address)) => {
                    *address = utf8_percent_encode(address, LOOSE).collect()
                }
                ("enum", Json::Array(choices)) if self.is_old_draft => {
                    let distinct: HashSet<_> = choices.iter().collect();
                    if choices.is_empty() || distinct.len() < choices.len() {
                        return Err("up to draft 7, an enum needs at least one value, and may not repeat any".into());
                    }
                }
                (keyword, Json::Object(named)) if NAMED_HOLDERS.contains(&keyword) => {
                    if keyword == "patternProperties" {
                        let entries = std::mem::take(named).into_iter();
                        *named =
                            entries.map(|(key, held)| Ok((portable(key)?, held))).collect::<Result<_, String>>()?;
                    }
                    // The old drafts do not know this keyword, so they check nothing in it until it is used.
                    let is_unchecked = keyword == "$defs" && self.is_old_draft;
                    for held in named.values_mut() {
                        self.schema(held).or_else(|cause| if is_unchecked { Ok(()) } else { Err(cause) })?;
                    }
                }
                (keyword, held) if HOLDERS.contains(&keyword) => self.schema(held)?,
                _ => {}
            }
        }
        Ok(())
    }
}

pub(super) fn go_regex(pattern: &str) -> Result<Regex, String> {
    Regex::new(pattern.as_bytes()).map_err(|error| error.to_string())
}

/// A Go pattern, in a spelling that JavaScript's syntax allows and that means the same to the `regex` crate.
fn portable(pattern: String) -> Result<String, String> {
    let regex = go_regex(&pattern)?;
    if !["\\", "{", "(?", "[[", "&&", "--", "~~"].iter().any(|differs| pattern.contains(differs)) {
        return Ok(pattern);
    }
    let respell = |part: &str| part.replace(r"\A", "^").replace(r"\z", "$").replace("(?-u:", "(?:");
    Ok(regex.translated().split(r"\\").map(respell).collect::<Vec<_>>().join(r"\\"))
}
