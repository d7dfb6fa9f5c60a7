//! Python's `configparser`.

use std::sync::Arc;

use indexmap::IndexMap;

use super::text;
use crate::error::{Error, Result, Source, fail};
use crate::limits;

/// Values by key. A key without `=` has none.
pub type Section = IndexMap<String, Option<String>>;

#[derive(Default)]
pub struct IniReader {
    pub case_sensitive: bool,
    pub allow_no_value: bool,
    /// Whether ` ;` starts a comment in the middle of a line.
    pub inline_comments: bool,
}

impl IniReader {
    pub fn fold(&self, key: &str) -> String {
        if self.case_sensitive { key.to_owned() } else { key.to_lowercase() }
    }

    /// The sections by name. `first_section` takes the keys before any header.
    pub fn read(&self, source: &Arc<Source>, first_section: Option<&str>) -> Result<IndexMap<String, Section>> {
        let mut sections: IndexMap<_, _> =
            first_section.map(|name| (name.to_owned(), Section::new())).into_iter().collect();
        // The indentation of the key whose value a deeper line continues.
        let mut open_key = None;
        for (number, line) in
            (1..).zip(source.text.split('\n')).filter(|(_, line)| !line.trim_start().starts_with(['#', ';']))
        {
            let line = line.split_once(" ;").filter(|_| self.inline_comments).map_or(line, |(before, _)| before);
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
    pub fn interpolate(&self, value: &str, section: &Section) -> Result<String> {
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
        Ok(pieces.concat() + rest)
    }
}
