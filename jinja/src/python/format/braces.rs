//! `str.format`.

use super::{convert, spec};
use crate::error::{Error, Result, fail};
use crate::limits;
use crate::python::{Text, Value, methods, number, text};

/// Fills `template` from positional arguments and from the mapping `named`.
pub fn braces(template: &Text, positional: &[Value], named: &Value) -> Result<Text> {
    let mut fields = Fields { template, positional, named, next_index: 0 };
    Ok(template.derive(fields.fill(template)?))
}

struct Fields<'a> {
    template: &'a Text,
    positional: &'a [Value],
    named: &'a Value,
    next_index: usize,
}

impl Fields<'_> {
    fn fill(&mut self, mut rest: &str) -> Result<String> {
        let mut out = String::new();
        while let Some(at) = rest.find(['{', '}']) {
            out.push_str(&rest[..at]);
            rest = &rest[at..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                out.push_str(&rest[..1]);
                rest = &rest[2..];
                continue;
            }
            let mut depth = 0;
            let end = rest.find(|c| {
                depth += i64::from(c == '{') - i64::from(c == '}');
                depth <= 0
            });
            let Some(end) = end.filter(|end| *end > 0) else { fail!("the format string has an unmatched brace") };
            out.push_str(&limits::nested(|| self.field(&rest[1..end]))?);
            limits::check_text(out.len(), 1)?;
            rest = &rest[end + 1..];
        }
        Ok(out + rest)
    }

    /// `name!conversion:spec`
    fn field(&mut self, field: &str) -> Result<Text> {
        let (head, spec) = field.split_once(':').unwrap_or((field, ""));
        let value = match head.split_once('!') {
            Some((path, conversion)) => convert(&self.find(path)?, conversion.parse().unwrap_or('?'))?.into(),
            None => self.find(head)?,
        };
        let text = spec::format(&value, &self.fill(spec)?)?;
        Ok(self.template.admit(&match &value {
            Value::Str(original) => original.derive(text),
            _ => text.into(),
        }))
    }

    /// `argument.attribute[item]`
    fn find(&mut self, path: &str) -> Result<Value> {
        let next_part = |path: &str| path.find(['.', '[']).unwrap_or(path.len());
        let (first, mut rest) = path.split_at(next_part(path));
        let mut value = if first.is_empty() || text::is_digits(first) {
            let index = first.parse().unwrap_or(self.next_index);
            self.next_index += 1;
            self.positional
                .get(index)
                .cloned()
                .ok_or_else(|| Error::new("not enough arguments for the format string"))?
        } else {
            self.named.index(&first.into())?
        };
        while !rest.is_empty() {
            if let Some((key, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
                let index = number::parse_int(key, 10).filter(|_| text::is_digits(key));
                (value, rest) = (value.index(&index.unwrap_or_else(|| key.into()))?, after);
            } else if let Some(after) = rest.strip_prefix('.') {
                let (name, after) = after.split_at(next_part(after));
                let Some(found) = methods::attribute(&value, name)? else {
                    fail!("the {} has no attribute `{name}`", value.type_name());
                };
                (value, rest) = (found, after);
            } else {
                fail!("invalid field name `{path}`");
            }
        }
        Ok(value)
    }
}
