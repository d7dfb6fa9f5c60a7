//! The syntax of `--set` and its relatives.

use whelm_engine::{Context, Map, Value};
use whelm_funcs::formats::parse_json_prefix;

const LARGEST_INDEX: usize = 65_536;
const MOST_DOTS: usize = 30;

/// How the text after `=` is read.
pub(super) enum Form<'a> {
    /// Booleans, null and integers are recognised.
    Typed,
    /// `true` and `1` stay strings.
    Text,
    /// It is JSON.
    Json,
    /// It names a file, whose contents this gives.
    File(&'a mut dyn FnMut(&str) -> Result<Value, String>),
    /// All that is left is one string, and backslashes escape nothing.
    Literal,
}

/// Whether an assignment was whole. Helm stops quietly when the text ends midway, and keeps some of the work.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Assigned,
    Ended,
}

pub(super) struct Assignments<'a, 'f> {
    pub cx: &'a Context,
    pub rest: &'a str,
    pub form: Form<'f>,
    pub ignores_unclosed_index: bool,
}

type Result<T, E = String> = std::result::Result<T, E>;

impl Assignments<'_, '_> {
    /// `assignments = assignment { "," assignment }`
    pub(super) fn apply(mut self, values: &Map) -> Result<()> {
        while self.in_map(values, 0)? == Outcome::Assigned {}
        Ok(())
    }

    /// `assignment = key ( "=" value | "." assignment | index )`
    fn in_map(&mut self, map: &Map, dots: usize) -> Result<Outcome> {
        let stops: &[char] = if matches!(self.form, Form::Literal) { &['=', '[', '.'] } else { &['=', '[', '.', ','] };
        let (key, stop) = self.until(stops);
        let store = |value: Value| (!key.is_empty()).then(|| map.entries_mut().insert(key.as_str(), value));
        let clash = |wanted| format!("key {key:?} already has a value that is not a {wanted}");
        match stop {
            None if key.is_empty() => Ok(Outcome::Ended),
            Some('=') => {
                let ends_here = self.rest.is_empty() && !matches!(self.form, Form::Json | Form::Literal);
                store(self.value()?);
                Ok(if ends_here { Outcome::Ended } else { Outcome::Assigned })
            }
            Some('.') if dots == MOST_DOTS => Err(format!("a key may have at most {MOST_DOTS} dots")),
            Some('.') => {
                let inner = map.get(&key).map_or(Some(Map::default()), |old| old.as_map().cloned());
                let inner = inner.ok_or_else(|| clash("map"))?;
                let outcome = self.in_map(&inner, dots + 1)?;
                if !inner.is_empty() {
                    store(inner.into());
                } else if outcome == Outcome::Assigned {
                    return Err(format!("key map {key:?} has no value"));
                }
                Ok(outcome)
            }
            Some('[') => {
                let Some(index) = self.index()? else { return Ok(Outcome::Ended) };
                let mut items = map.get(&key).map_or(Some(Vec::new()), items_of).ok_or_else(|| clash("list"))?;
                let outcome = self.in_list(&mut items, index, dots)?;
                store(items.into());
                Ok(outcome)
            }
            _ => Err(format!("key {key:?} has no value")),
        }
    }

    /// `index = "[" number "]" ( "=" value | "." assignment | index )`
    fn in_list(&mut self, items: &mut Vec<Value>, index: usize, dots: usize) -> Result<Outcome> {
        let old = items.get(index).cloned();
        let (item, outcome) = match self.until(&['=', '[', '.']) {
            (text, _) if !text.is_empty() => return Err(format!("unexpected data at end of array index: {text:?}")),
            (_, Some('=')) => (self.value()?, Outcome::Assigned),
            (_, Some('.')) => {
                let inner = old.as_ref().and_then(Value::as_map).cloned().unwrap_or_default();
                let outcome = self.nested(|this| this.in_map(&inner, dots))?;
                (inner.into(), outcome)
            }
            (_, Some(_)) => {
                let Some(inner_index) = self.index()? else { return Ok(Outcome::Ended) };
                let old = old.filter(|old| !old.is_nil());
                let was_list = old.is_some();
                let mut inner = old.map_or(Some(Vec::new()), items_of).ok_or(format!("item {index} is not a list"))?;
                match self.nested(|this| this.in_list(&mut inner, inner_index, dots))? {
                    Outcome::Ended if !was_list => return Ok(Outcome::Ended),
                    outcome => (inner.into(), outcome),
                }
            }
            (_, None) => return Ok(Outcome::Ended),
        };
        if index >= items.len() && outcome == Outcome::Assigned {
            if index > LARGEST_INDEX {
                return Err(format!("index of {index} is greater than maximum supported index of {LARGEST_INDEX}"));
            }
            self.cx.reserve(index * size_of::<Value>()).map_err(|limit| limit.to_string())?;
            items.resize(index + 1, Value::Nil);
        }
        if let Some(slot) = items.get_mut(index) {
            *slot = item;
        }
        Ok(outcome)
    }

    fn nested(&mut self, step: impl FnOnce(&mut Self) -> Result<Outcome>) -> Result<Outcome> {
        self.cx.descend(|| Ok(step(self))).map_err(|limit| limit.to_string())?
    }

    fn index(&mut self) -> Result<Option<usize>> {
        match self.until(&[']']) {
            (_, None) if self.ignores_unclosed_index => Ok(None),
            (_, None) => Err("an index lacks its ]".into()),
            (digits, _) => match digits.parse::<i64>().map(usize::try_from) {
                Ok(Ok(index)) => Ok(Some(index)),
                _ => Err(format!("{digits:?} is not a list index")),
            },
        }
    }

    /// `value = "{" scalar { "," scalar } "}" | scalar`
    fn value(&mut self) -> Result<Value> {
        match self.form {
            Form::Json => return self.json(),
            Form::Literal => return Ok(std::mem::take(&mut self.rest).into()),
            _ if self.rest.is_empty() => return Ok("".into()),
            _ => {}
        }
        if !self.skip('{') {
            let (text, _) = self.until(&[',']);
            return self.scalar(text);
        }
        let mut items = Vec::new();
        loop {
            let (text, stop) = self.until(&[',', '}']);
            let stop = stop.ok_or("list must terminate with '}'")?;
            items.push(self.scalar(text)?);
            if stop == '}' {
                self.skip(',');
                return Ok(items.into());
            }
        }
    }

    fn scalar(&mut self, text: String) -> Result<Value> {
        Ok(match &mut self.form {
            Form::File(read) => read(&text)?,
            Form::Typed if text.eq_ignore_ascii_case("true") => true.into(),
            Form::Typed if text.eq_ignore_ascii_case("false") => false.into(),
            Form::Typed if text.eq_ignore_ascii_case("null") => Value::Nil,
            Form::Typed if text == "0" || !text.starts_with('0') => text.parse().map_or(text.into(), Value::Int64),
            _ => text.into(),
        })
    }

    fn json(&mut self) -> Result<Value> {
        self.rest = self.rest.trim_start();
        if self.rest.is_empty() || self.skip(',') {
            return Ok(Value::Nil);
        }
        let (value, length) = parse_json_prefix(self.rest.as_bytes()).map_err(|cause| cause.to_string())?;
        self.rest = self.rest[length..].trim_start();
        self.skip(',');
        Ok(value)
    }

    fn skip(&mut self, mark: char) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    /// The text up to the first of `stops`, and that stop.
    fn until(&mut self, stops: &[char]) -> (String, Option<char>) {
        let (mut text, mut chars) = (String::new(), self.rest.chars());
        let stop = loop {
            match chars.next() {
                Some('\\') if !matches!(self.form, Form::Literal) => text.extend(chars.next()),
                Some(next) if !stops.contains(&next) => text.push(next),
                stop => break stop,
            }
        };
        self.rest = chars.as_str();
        (text, stop)
    }
}

fn items_of(value: Value) -> Option<Vec<Value>> {
    value.as_list().map(|list| list.items().to_vec())
}
