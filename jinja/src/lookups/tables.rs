//! Lookups in CSV, INI and properties files.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Options, Request};
use crate::error::{Error, Result, Source, fail};
use crate::limits;
use crate::python::access::position;
use crate::python::regex::{self, Anchor};
use crate::python::{Dict, Value, text};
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

fn read(request: &Request<'_>, options: &Options, default_file: &str) -> Result<std::sync::Arc<Source>> {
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

/// Values by key. A key without `=` has none.
type Section = IndexMap<String, Option<String>>;

pub fn ini(request: &Request<'_>) -> Result<Vec<Value>> {
    request.each_many(|term| {
        let (key, inline) = split_term(term)?;
        let options = request.options.with(&inline);
        let source = read(request, &options, "ansible.ini")?;
        let is_properties = &*options.text("type", "ini")? == "properties";
        let name = if is_properties { "java_properties".into() } else { options.text("section", "global")? };
        let reader = IniReader {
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

/// Python's `configparser`.
struct IniReader {
    case_sensitive: bool,
    allow_no_value: bool,
}

impl IniReader {
    fn fold(&self, key: &str) -> String {
        if self.case_sensitive { key.to_owned() } else { key.to_lowercase() }
    }

    fn read(&self, source: &std::sync::Arc<Source>, first_section: Option<&str>) -> Result<IndexMap<String, Section>> {
        let mut sections: IndexMap<_, _> =
            first_section.map(|name| (name.to_owned(), Section::new())).into_iter().collect();
        // The indentation of the key whose value a deeper line continues.
        let mut open_key = None;
        for (number, line) in
            (1..).zip(source.text.split('\n')).filter(|(_, line)| !line.trim_start().starts_with(['#', ';']))
        {
            let (content, indent) = (text::strip(line), line.len() - line.trim_start().len());
            let section = sections.last_mut().map(|(_, section)| section);
            let is_valid = if content.is_empty() || open_key.is_some_and(|key_indent| indent > key_indent) {
                let value = section.and_then(|section| section.last_mut()?.1.as_mut());
                value.map(|value| value.extend(["\n", content])).is_some() || content.is_empty()
            } else if let Some((name, _)) = content.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
                open_key = None;
                sections.insert(name.to_owned(), Section::new()).is_none()
            } else {
                open_key = Some(indent);
                let (key, value) = content
                    .split_once(['=', ':'])
                    .map_or((content, None), |(key, value)| (key, Some(value.trim().to_owned())));
                (value.is_some() || self.allow_no_value)
                    && section.is_some_and(|section| section.insert(self.fold(key.trim()), value).is_none())
            };
            if !is_valid {
                return Err(Error::new("expected a new section, or a new key in a section").at(source, number));
            }
        }
        sections
            .values_mut()
            .flat_map(|section| section.values_mut().flatten())
            .for_each(|value| value.truncate(value.trim_end().len()));
        Ok(sections)
    }

    /// Replaces `%(key)s` and `%%`.
    fn interpolate(&self, value: &str, section: &Section) -> Result<String> {
        let (mut pieces, mut rest) = (Vec::new(), value);
        while let Some((before, after)) = rest.split_once('%') {
            let reference = after.strip_prefix('(').and_then(|after| after.split_once(")s"));
            let replacement;
            (replacement, rest) = match (
                after.strip_prefix('%'),
                reference.and_then(|(key, rest)| Some((section.get(&self.fold(key))?.as_ref()?, rest))),
            ) {
                (Some(rest), _) => ("%".to_owned(), rest),
                (_, Some((other, rest))) => (limits::nested(|| self.interpolate(other, section))?, rest),
                _ => fail!("`{value}` has a `%` that is neither `%%` nor `%(key)s`"),
            };
            limits::check_text(replacement.len(), pieces.len())?;
            pieces.extend([before.to_owned(), replacement]);
        }
        Ok(pieces.iter().join("") + rest)
    }
}
