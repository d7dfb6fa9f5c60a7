//! Filters that read and write YAML, as PyYAML does on libyaml.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use itertools::Itertools;
use whelm_yaml::{Dialect, Emitter, Layout, Style};

use crate::error::{Error, Result, Source, fail};
use crate::limits;
use crate::plugins::{Table, table};
use crate::python::{Args, Optional, Value, codecs, compare, number};
use crate::pyyaml::{self, Loader};

pub const FILTERS: Table = table! {
    "to_yaml" => |value, mut args| {
        let flow = args.take("default_flow_style").given().map(Value::truthy).transpose()?;
        dump(value, args.take("indent"), flow, args)
    },
    "to_nice_yaml" => |value, mut args| {
        let indent = args.shift().or_else(|| args.take("indent")).unwrap_or(Value::Int(4));
        dump(value, Some(indent), Some(false), args)
    },
    "from_yaml" => |value, args| load(value, args, |source| pyyaml::load(source, Loader::Safe)),
    "from_yaml_all" => |value, args| {
        load(value, args, |source| pyyaml::load_all(source, Loader::Safe).map(Value::list))
    },
};

/// Anything but a string is returned as it is.
fn load(value: &Value, args: Args, read: fn(&Arc<Source>) -> Result<Value>) -> Result<Value> {
    args.none()?;
    value.as_str().map_or_else(|| Ok(value.clone()), |text| read(&Source::new("the text given to from_yaml", text)))
}

fn dump(value: &Value, indent: Option<Value>, flow: Option<bool>, mut args: Args) -> Result<Value> {
    args.positional.clear();
    let [width, style, sort_keys, start, end] =
        args.keywords_only(["width", "default_style", "sort_keys", "explicit_start", "explicit_end"])?;
    // libyaml replaces unreasonable settings by its defaults.
    let indent = usize::try_from(indent.int_or(2)?).ok().filter(|indent| (2..=9).contains(indent)).unwrap_or(2);
    let width = usize::try_from(width.given().map_or(Ok(80.0), Value::float)? as i64)
        .map_or(usize::MAX, |width| if width <= indent * 2 { 80 } else { width });
    let style = match style.str_or("")? {
        "'" => Style::SingleQuoted,
        "\"" => Style::DoubleQuoted,
        "|" => Style::Literal,
        ">" => Style::Folded,
        _ => Style::Plain,
    };
    let emitter = Emitter::new(Layout { dialect: Dialect::LibYaml, indent, width }, limits::MAX_TEXT_BYTES);
    let mut dumper =
        Dumper { emitter, flow, style, sort_keys: sort_keys.flag_or(true)?, shared: HashMap::new(), anchors: 0 };
    dumper.find_shared(value).map_err(Error::fatal)?;
    if start.flag()? {
        dumper.emitter.mark_start();
    }
    dumper.write(value)?;
    if end.flag()? {
        dumper.emitter.mark_end();
    }
    let yaml = dumper.emitter.finish();
    limits::check_text(yaml.len(), 1)?;
    Ok(String::from_utf8_lossy(&yaml).as_ref().into())
}

/// An object that would get an anchor if it appeared twice.
struct Sharing {
    /// Keeps the address from being used again.
    _object: Value,
    anchor: Option<usize>,
    written: bool,
}

struct Dumper {
    emitter: Emitter,
    /// If not set, only collections of plain scalars are in flow style.
    flow: Option<bool>,
    style: Style,
    sort_keys: bool,
    shared: HashMap<usize, Sharing>,
    anchors: usize,
}

fn identity(value: &Value) -> Option<usize> {
    match value {
        Value::List(items) => Some(items.id()),
        Value::Tuple(items) if items.len() > 0 => Some(items.id()),
        Value::Dict(dict) => Some(dict.id()),
        Value::Time(time) => Some(Arc::as_ptr(time).addr()),
        _ => None,
    }
}

impl Dumper {
    /// A sequence's items, or a mapping's keys and values in turn.
    fn children(&self, value: &Value) -> Result<Option<Vec<Value>>> {
        Ok(match value {
            Value::Tuple(items) if items.field("grouper").is_some() => {
                fail!("PyYAML cannot write the groups of `groupby`")
            }
            Value::List(items) | Value::Tuple(items) => Some(items.to_vec()),
            Value::Dict(_) | Value::Mapping(_) => {
                let pairs = value.dict()?.pairs();
                // Keys that cannot be compared keep their order.
                let sorted =
                    self.sort_keys.then(|| compare::sorted(pairs.clone(), false, |(key, _)| Ok(key.clone())).ok());
                Some(sorted.flatten().unwrap_or(pairs).into_iter().flat_map(<[Value; 2]>::from).collect())
            }
            _ => None,
        })
    }

    /// Numbers anchors in the order that objects are seen a second time.
    fn find_shared(&mut self, value: &Value) -> Result<()> {
        if let Some(id) = identity(value) {
            if let Some(seen) = self.shared.get_mut(&id) {
                self.anchors += usize::from(seen.anchor.is_none());
                seen.anchor.get_or_insert(self.anchors);
                return Ok(());
            }
            self.shared.insert(id, Sharing { _object: value.clone(), anchor: None, written: false });
        } else if value.is_undefined() {
            return Err(value.expected("a defined value"));
        }
        limits::nested(|| self.children(value)?.iter().flatten().try_for_each(|child| self.find_shared(child)))
    }

    fn write(&mut self, value: &Value) -> Result<()> {
        if let Some(Sharing { anchor: Some(number), written, .. }) =
            identity(value).and_then(|id| self.shared.get_mut(&id))
        {
            let name = format!("id{number:03}");
            if std::mem::replace(written, true) {
                self.emitter.alias(&name);
                return Ok(());
            }
            self.emitter.anchor(&name);
        }
        let Some(children) = self.children(value)? else { return self.scalar(value) };
        let is_plain = |child: &Value| {
            !child.is_mapping()
                && !matches!(child, Value::List(_) | Value::Tuple(_) | Value::Bytes(_) | Value::Vault(_))
        };
        let flow =
            self.flow.unwrap_or_else(|| children.iter().all(|child| is_plain(child) && self.style == Style::Plain));
        let style = if flow { Style::Flow } else { Style::Block };
        if value.is_mapping() {
            self.emitter.start_mapping(style)
        } else {
            self.emitter.start_sequence(style)
        }
        limits::nested(|| children.iter().try_for_each(|child| self.write(child)))?;
        self.emitter.end();
        Ok(())
    }

    fn scalar(&mut self, value: &Value) -> Result<()> {
        let (tag, text, style) = match value {
            Value::Str(text) if text.is_markup() || codecs::find_stray_byte(text).is_some() => {
                fail!("YAML cannot hold escaped HTML, or bytes that are not UTF-8");
            }
            Value::Str(text) => {
                let reads_otherwise = self.style == Style::Plain && pyyaml::implicit_tag(text) != "!!str";
                self.emitter.scalar(text.as_bytes(), if reads_otherwise { Style::SingleQuoted } else { self.style });
                return Ok(());
            }
            Value::None => ("!", "null".to_owned(), self.style),
            Value::Bool(flag) => ("!", flag.to_string(), self.style),
            Value::Int(_) | Value::BigInt(_) => ("!", value.to_text()?.to_string(), self.style),
            Value::Float(number) => ("!", float(*number), self.style),
            Value::Time(time) if time.civil().is_some() => ("!", time.to_string(), self.style),
            Value::Bytes(bytes) => {
                let lines =
                    bytes.chunks(57).map(|chunk| base64::prelude::BASE64_STANDARD.encode(chunk) + "\n").join("");
                ("!!binary", lines, Style::Literal)
            }
            Value::Vault(ciphertext) => ("!vault", ciphertext.to_string(), Style::Literal),
            _ => return Err(value.expected("something that YAML can hold")),
        };
        // A value that cannot be written plain needs a tag so as not to read back as a string.
        if style != Style::Plain || text.contains(':') && self.emitter.is_in_flow() {
            self.emitter.tag(tag);
        }
        self.emitter.scalar(text.as_bytes(), style);
        Ok(())
    }
}

/// YAML 1.1 needs a point before an exponent.
fn float(number: f64) -> String {
    let text = number::float_repr(number).replace("inf", ".inf").replace("nan", ".nan");
    if text.contains('.') { text } else { text.replace('e', ".0e") }
}
