//! Lookups in CSV, INI and properties files.

use std::sync::Arc;

use super::{Options, Request};
use crate::error::{Error, Result, Source, fail};
use crate::python::access::position;
use crate::python::configparser::IniReader;
use crate::python::regex::{self, Anchor};
use crate::python::{Dict, Value};
use crate::variables::parse_pairs;

const INI_OPTIONS: [&str; 10] = [
    "type",
    "file",
    "section",
    "re",
    "encoding",
    "default",
    "case_sensitive",
    "allow_no_value",
    "allow_none",
    "interpolation",
];

fn read(request: &Request<'_>, options: &Options, default_file: &str) -> Result<Arc<Source>> {
    let source = request.read("files", &options.text("file", default_file)?)?;
    let encoding = options.text("encoding", "utf-8")?;
    if !source.text.is_ascii() && !matches!(encoding.to_lowercase().as_str(), "utf-8" | "utf8") {
        return Err(Error::unsupported(format!("reading files as {encoding}")));
    }
    Ok(source)
}

pub fn csvfile(request: &Request<'_>) -> Result<Vec<Value>> {
    request.each_many(|term| {
        let (inline, key) = parse_pairs(term)?;
        let (options, key) = (request.options.with(&inline), key.join(" "));
        let delimiter = match options.text("delimiter", "TAB")?.as_bytes() {
            b"TAB" => b'\t',
            [delimiter] => *delimiter,
            _ => fail!("the delimiter must be one ASCII character, or TAB"),
        };
        let source = read(request, &options, "ansible.csv")?;
        // The csv crate drops a byte order mark that starts its input. Python takes it as part of the first key.
        let input = ["\n", &source.text].concat();
        for row in csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(input.as_bytes())
            .records()
        {
            let row = row.map_err(Error::new)?;
            let cell = |index: i64| {
                let cell = position(index, row.len()).and_then(|index| row.get(index));
                cell.ok_or_else(|| Error::new(format!("a row of {} has no column {index}", source.name)))
            };
            if cell(options.int("keycol")?.unwrap_or(0))? == key {
                return Ok(vec![cell(options.int("col")?.unwrap_or(1))?.into()]);
            }
        }
        Ok(super::lists::flatten(options.get("default").as_slice()))
    })
}

pub fn ini(request: &Request<'_>) -> Result<Vec<Value>> {
    request.each_many(|term| {
        let (key, inline) = split_term(term)?;
        let options = request.options.with(&inline);
        let source = read(request, &options, "ansible.ini")?;
        let is_properties = &*options.text("type", "ini")? == "properties";
        let name = if is_properties { "java_properties".into() } else { options.text("section", "global")? };
        let reader = IniReader {
            inline_comments: false,
            case_sensitive: request.options.flag("case_sensitive", false),
            allow_no_value: request.options.flag("allow_no_value", request.options.flag("allow_none", false)),
        };
        let mut sections = reader.read(&source, is_properties.then_some(&*name))?;
        let mut section = sections.shift_remove("DEFAULT").unwrap_or_default();
        match sections.shift_remove(&*name) {
            Some(own) => section.extend(own),
            None if &*name == "DEFAULT" => {}
            None => fail!("{} has no section `{name}`", source.name),
        }
        let finish = |value: &Option<String>| match value {
            Some(text) if request.options.flag("interpolation", true) => {
                reader.interpolate(text, &section).map(Value::from)
            }
            _ => Ok(value.as_deref().into()),
        };
        if options.flag("re", false) {
            let select = |(name, value): (&String, _)| {
                regex::is_match(&key, Anchor::Start, name)?.then(|| finish(value)).transpose()
            };
            return section.iter().filter_map(|entry| select(entry).transpose()).collect();
        }
        let found =
            section.get(&reader.fold(&key)).map_or_else(|| Ok(options.get("default").unwrap_or("".into())), finish)?;
        Ok(if found.is_none() { Vec::new() } else { vec![found] })
    })
}

/// `key section=name file=path`, where keys and values may have spaces.
fn split_term(term: &str) -> Result<(String, Dict)> {
    let mut phrases: Vec<String> = Vec::new();
    for word in term.split_whitespace() {
        match phrases.last_mut() {
            Some(phrase) if !word.contains('=') => phrase.extend([" ", word]),
            _ => phrases.push(word.to_owned()),
        }
    }
    let (mut key, options) = (None, Dict::default());
    for phrase in phrases {
        match phrase.split_once('=') {
            Some((name, value)) if INI_OPTIONS.contains(&name) => options.set(name, value.into()),
            Some((name, _)) => fail!("`{name}` is not an option"),
            None => key = Some(phrase),
        }
    }
    Ok((key.ok_or_else(|| Error::new("no key is given"))?, options))
}
