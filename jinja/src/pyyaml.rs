//! Reads YAML with PyYAML's types, which are those of YAML 1.1.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use jiff::tz::Offset;
use whelm_yaml::{Document, Kind, Node, Style};

use crate::error::{Error, Result, Source, fail};
use crate::limits;
use crate::python::arithmetic::{self, Operator};
use crate::python::datetime::Time;
use crate::python::{Dict, Flavor, Text, Value, json, number, text};

/// Aliases may multiply a small file into more values than this only by being a mistake.
const MAX_EXPANDED_NODES: usize = limits::MAX_ITEMS;

#[derive(Clone, Copy, PartialEq)]
pub enum Loader {
    /// For variables: knows `!unsafe` and `!vault`.
    Ansible,
    /// For `from_yaml`.
    Safe,
}

/// Reads a file of variables, as JSON if it is that.
pub fn load_data(source: &Arc<Source>) -> Result<Value> {
    match json::load(&source.text) {
        Ok(value) if source.text.contains("__ansible_") => decode_markers(&value),
        Ok(value) => Ok(value),
        Err(_) => load(source, Loader::Ansible),
    }
}

/// In JSON, `{"__ansible_unsafe": ...}` and `{"__ansible_vault": ...}` stand for the tags.
fn decode_markers(value: &Value) -> Result<Value> {
    limits::nested(|| match value {
        Value::List(items) => Value::try_list(items.to_vec().iter().map(decode_markers)),
        Value::Dict(dict) => match (dict.get("__ansible_unsafe"), dict.get("__ansible_vault")) {
            (Some(inner), _) => inner.to_unsafe(),
            (_, Some(ciphertext)) => Ok(Value::Vault(ciphertext.text()?.with_flavor(Flavor::Yaml))),
            _ => dict.map_values(decode_markers).map(Value::Dict),
        },
        _ => Ok(value.clone()),
    })
}

/// Reads a source with at most one document.
pub fn load(source: &Arc<Source>, loader: Loader) -> Result<Value> {
    let mut documents = load_all(source, loader)?;
    if documents.len() > 1 {
        fail!("{} has more than one YAML document", source.name);
    }
    Ok(documents.pop().into())
}

pub fn load_all(source: &Arc<Source>, loader: Loader) -> Result<Vec<Value>> {
    let bytes = source.text.as_bytes();
    let document = Document::all_as_libyaml(bytes)
        .map_err(|error| Error::new(format!("invalid YAML: {}", error.kind())).at(source, error.line()))?;
    let mut builder = Builder { source, loader, anchored: HashMap::new(), nodes: 0 };
    document.roots(bytes).map(|root| builder.build(root)).collect()
}

struct Builder<'a> {
    source: &'a Arc<Source>,
    loader: Loader,
    /// Each anchored node's value and size, so that aliases share it.
    anchored: HashMap<usize, (Value, usize)>,
    nodes: usize,
}

impl Builder<'_> {
    fn build(&mut self, written: Node<'_>) -> Result<Value> {
        let (node, before) = (written.target(), self.nodes);
        let value = if let Some((value, size)) = self.anchored.get(&node.id()).filter(|_| written.kind() == Kind::Alias)
        {
            self.nodes += size;
            value.clone()
        } else {
            self.nodes += 1;
            let value = limits::nested(|| self.construct(node));
            let value = value.map_err(|error| error.or_at_offset(self.source, node.span().start))?;
            if node.anchor().is_some() {
                self.anchored.insert(node.id(), (value.clone(), self.nodes - before));
            }
            value
        };
        if self.nodes > MAX_EXPANDED_NODES {
            return Err(Error::limit(format!("aliases expand to more than {MAX_EXPANDED_NODES} values")));
        }
        Ok(value)
    }

    fn construct(&mut self, node: Node<'_>) -> Result<Value> {
        let is_ansible = self.loader == Loader::Ansible;
        let value = match (node.kind(), node.tag()) {
            (Kind::Scalar, Some("!unsafe")) if is_ansible => node.text().as_ref().into(),
            (Kind::Scalar, Some("!vault" | "!vault-encrypted")) if is_ansible => {
                Value::Vault(Text::new(node.text(), Flavor::Yaml))
            }
            (Kind::Scalar, _) => self.scalar(node)?,
            (Kind::Sequence, None | Some("!" | "!!seq" | "!unsafe")) => {
                Value::try_list(node.children().map(|item| self.build(item)))?
            }
            (Kind::Mapping, None | Some("!" | "!!map" | "!unsafe")) => self.mapping(node)?.into(),
            (_, tag) => return Err(unknown_tag(tag.unwrap_or_default())),
        };
        if node.tag() == Some("!unsafe") { value.to_unsafe() } else { Ok(value) }
    }

    /// Merged entries come first, and of several merged mappings the first one wins.
    fn mapping(&mut self, node: Node<'_>) -> Result<Dict> {
        let dict = Dict::default();
        for (_, merged) in node.entries().filter(|(key, _)| key.is_merge_key()) {
            let merged = self.build(merged)?;
            let mappings = if merged.is_sequence() { merged.to_vec()? } else { vec![merged] };
            for mapping in mappings.iter().rev() {
                dict.update(&mapping.dict().map_err(|error| error.during("`<<`"))?);
            }
        }
        for (key, value) in node.entries().filter(|(key, _)| !key.is_merge_key()) {
            let looks_like_template = key.kind() == Kind::Mapping && node.style() == Style::Flow;
            dict.insert(self.build(key)?, self.build(value)?).map_err(|error| {
                if looks_like_template {
                    error.with_help("a value that starts with `{{` must be in quotes")
                } else {
                    error
                }
            })?;
        }
        Ok(dict)
    }

    fn scalar(&self, node: Node<'_>) -> Result<Value> {
        let text = node.text();
        let tag = match node.tag() {
            None if node.style() != Style::Plain => "!!str",
            None | Some("!") => implicit_tag(&text),
            Some(tag) => tag,
        };
        let value = match tag {
            "!!str" => Some(
                Text::new(&*text, if self.loader == Loader::Ansible { Flavor::Yaml } else { Flavor::Plain }).into(),
            ),
            "!!null" => Some(Value::None),
            "!!bool" => boolean(&text.to_lowercase()).map(Value::Bool),
            "!!int" => signed(&text, integer),
            "!!float" => signed(&text.to_lowercase(), float),
            "!!timestamp" => timestamp(&text).map(|parts| parts.to_time()).transpose()?.map(Value::from),
            "!!binary" => {
                let digits = text.replace(char::is_whitespace, "");
                base64::prelude::BASE64_STANDARD.decode(digits).ok().map(|bytes| Value::Bytes(bytes.into()))
            }
            "!!value" | "!!merge" => fail!("PyYAML cannot read a bare `{text}`; put it in quotes"),
            _ => return Err(unknown_tag(tag)),
        };
        value.ok_or_else(|| Error::new(format!("`{text}` is not a valid {tag}")))
    }
}

fn unknown_tag(tag: &str) -> Error {
    Error::unsupported(format!("the YAML tag `{tag}` on this value")).about(tag)
}

/// The tag that PyYAML gives a plain scalar.
pub fn implicit_tag(text: &str) -> &'static str {
    let made_of = |text: &str, allowed: fn(&u8) -> bool| text.bytes().all(|byte| byte == b'_' || allowed(&byte));
    let digits = |text: &str| made_of(text, u8::is_ascii_digit);
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    match text {
        "" | "~" | "null" | "Null" | "NULL" => return "!!null",
        "yes" | "Yes" | "YES" | "no" | "No" | "NO" | "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => {
            return "!!bool";
        }
        "on" | "On" | "ON" | "off" | "Off" | "OFF" => return "!!bool",
        "=" => return "!!value",
        "<<" => return "!!merge",
        ".nan" | ".NaN" | ".NAN" => return "!!float",
        _ if matches!(unsigned, ".inf" | ".Inf" | ".INF") => return "!!float",
        _ if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') => return "!!str",
        _ => {}
    }
    let base_60 = |text: &str| {
        let mut parts = text.split(':');
        parts.next().is_some_and(digits)
            && parts.all(|part| matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']))
    };
    let is_integer = match unsigned.as_bytes() {
        [b'0', b'b', _, ..] => made_of(&unsigned[2..], |byte| matches!(byte, b'0' | b'1')),
        [b'0', b'x', _, ..] => made_of(&unsigned[2..], u8::is_ascii_hexdigit),
        [b'0', ..] => made_of(unsigned, |byte| matches!(byte, b'0'..=b'7')),
        _ => base_60(unsigned),
    };
    let is_float = unsigned.split_once('.').is_some_and(|(whole, rest)| {
        let (fraction, exponent) = rest.split_once(['e', 'E']).unwrap_or((rest, "+0"));
        let has_exponent = exponent.strip_prefix(['-', '+']).is_some_and(text::is_digits);
        match whole {
            "" => {
                text == unsigned
                    && fraction.starts_with(|c: char| c.is_ascii_digit())
                    && digits(fraction)
                    && has_exponent
            }
            _ if whole.contains(':') => base_60(whole) && digits(rest),
            _ => digits(whole) && digits(fraction) && has_exponent,
        }
    });
    match (is_integer, is_float) {
        (true, _) => "!!int",
        (_, true) => "!!float",
        _ if timestamp(text).is_some_and(|parts| parts.has_clock || text.len() == 10) => "!!timestamp",
        _ => "!!str",
    }
}

fn boolean(text: &str) -> Option<bool> {
    match text {
        "yes" | "true" | "on" => Some(true),
        "no" | "false" | "off" => Some(false),
        _ => None,
    }
}

/// A number with an optional sign, whose parts between colons count in base 60.
fn signed(text: &str, read: fn(&str, bool) -> Option<Value>) -> Option<Value> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text).replace('_', "");
    let total = unsigned.split(':').try_fold(Value::Int(0), |total, part| {
        Operator::Add
            .apply(&Operator::Multiply.apply(&total, &Value::Int(60)).ok()?, &read(part, unsigned.contains(':'))?)
            .ok()
    })?;
    arithmetic::signed(&total, if text.starts_with('-') { -1 } else { 1 }).ok()
}

fn integer(digits: &str, base_60: bool) -> Option<Value> {
    let is_octal = !base_60 && digits.starts_with('0') && text::is_digits(digits);
    number::parse_int(
        digits,
        if is_octal {
            8
        } else if base_60 {
            10
        } else {
            0
        },
    )
}

fn float(digits: &str, _base_60: bool) -> Option<Value> {
    number::parse_float(if matches!(digits, ".inf" | ".nan") { &digits[1..] } else { digits }).map(Value::Float)
}

struct Timestamp {
    fields: [i64; 7],
    has_clock: bool,
    minutes_east: Option<i64>,
}

impl Timestamp {
    fn to_time(&self) -> Result<Time> {
        let offset = self
            .minutes_east
            .map(|minutes| Offset::from_seconds(minutes as i32 * 60))
            .transpose()
            .map_err(Error::new)?;
        let time = Time::from_fields(self.fields, offset)?;
        Ok(time.civil().filter(|_| !self.has_clock).map_or(time, |civil| Time::Date(civil.date())))
    }
}

/// Removes `prefix` and then a number of `widths` digits from the start of `rest`.
fn field(rest: &mut &str, prefix: &str, widths: std::ops::RangeInclusive<usize>) -> Option<i64> {
    let text = rest.strip_prefix(prefix)?;
    let digits;
    (digits, *rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    digits.parse().ok().filter(|_| widths.contains(&digits.len()))
}

fn timestamp(mut rest: &str) -> Option<Timestamp> {
    let mut fields =
        [field(&mut rest, "", 4..=4)?, field(&mut rest, "-", 1..=2)?, field(&mut rest, "-", 1..=2)?, 0, 0, 0, 0];
    if rest.is_empty() {
        return Some(Timestamp { fields, has_clock: false, minutes_east: None });
    }
    rest = rest.strip_prefix(['T', 't']).or_else(|| Some(rest.strip_prefix([' ', '\t'])?.trim_start()))?;
    fields[3..6].copy_from_slice(&[
        field(&mut rest, "", 1..=2)?,
        field(&mut rest, ":", 2..=2)?,
        field(&mut rest, ":", 2..=2)?,
    ]);
    if let Some(fraction) = rest.strip_prefix('.') {
        rest = fraction.trim_start_matches(|c: char| c.is_ascii_digit());
        fields[6] = format!("{:0<6.6}", &fraction[..fraction.len() - rest.len()]).parse().ok()?;
    }
    let minutes_east = match rest.trim_start() {
        "" => None,
        "Z" => Some(0),
        mut zone => {
            let (prefix, sign) = if zone.starts_with('-') { ("-", -1) } else { ("+", 1) };
            let hours = field(&mut zone, prefix, 1..=2)?;
            let minutes = if zone.is_empty() { 0 } else { field(&mut zone, ":", 2..=2).filter(|_| zone.is_empty())? };
            Some(sign * (hours * 60 + minutes))
        }
    };
    Some(Timestamp { fields, has_clock: true, minutes_east })
}
