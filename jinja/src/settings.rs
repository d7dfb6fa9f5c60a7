//! The syntax settings of a template, and the `#jinja2:` line that changes them.

use std::borrow::Cow;

use crate::error::{Error, Result, fail};
use crate::python::Value;
use crate::python::literal::{self, Words};

/// Attributes of Jinja's environment that a header could set, to effects that whelm does not have.
const UNSUPPORTED: &[&str] =
    &["undefined", "finalize", "extensions", "loader", "filters", "tests", "globals", "policies"];

type Delimiters = [Cow<'static, str>; 2];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Settings {
    pub block: Delimiters,
    pub variable: Delimiters,
    pub comment: Delimiters,
    pub line_statement_prefix: Option<String>,
    pub trim_blocks: bool,
    pub lstrip_blocks: bool,
    pub keep_trailing_newline: bool,
    pub autoescape: bool,
    pub newline: Cow<'static, str>,
    /// In the `{{ }}` of a variable, Ansible makes backslashes in strings stand for themselves.
    pub literal_backslashes: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            block: ["{%".into(), "%}".into()],
            variable: ["{{".into(), "}}".into()],
            comment: ["{#".into(), "#}".into()],
            line_statement_prefix: None,
            trim_blocks: true,
            lstrip_blocks: false,
            keep_trailing_newline: false,
            autoescape: false,
            newline: "\n".into(),
            literal_backslashes: false,
        }
    }
}

impl Settings {
    /// Applies the header of `text`, if it has one, and returns the rest.
    pub fn read_header<'a>(&mut self, text: &'a str) -> Result<&'a str> {
        let Some(header) = text.strip_prefix("#jinja2:") else { return Ok(text) };
        let Some((line, body)) = header.split_once('\n') else { fail!("the `#jinja2:` line must end in a newline") };
        for pair in line.split(',') {
            let Some((key, value)) = pair.split_once(':') else {
                fail!("`#jinja2:` takes `key: value` pairs, not `{pair}`")
            };
            let value = value.trim();
            self.set(key.trim(), || {
                literal::eval(value, Words::Python)?.ok_or_else(|| {
                    let error = Error::new(format!("`{value}` is not a Python literal")).about(value);
                    error.with_help("write True or False with a capital, and put text in quotes")
                })
            })?;
        }
        Ok(body)
    }

    /// Like Ansible, this ignores unknown keys, and takes any non-empty string for true.
    pub fn set(&mut self, key: &str, value: impl Fn() -> Result<Value>) -> Result<()> {
        let text = || value()?.text().map(|text| text.to_string());
        let flag = || value()?.truthy();
        match key {
            "block_start_string" => self.block[0] = text()?.into(),
            "block_end_string" => self.block[1] = text()?.into(),
            "variable_start_string" => self.variable[0] = text()?.into(),
            "variable_end_string" => self.variable[1] = text()?.into(),
            "comment_start_string" => self.comment[0] = text()?.into(),
            "comment_end_string" => self.comment[1] = text()?.into(),
            "line_statement_prefix" => self.line_statement_prefix = flag()?.then(text).transpose()?,
            "newline_sequence" => self.newline = text()?.into(),
            "trim_blocks" => self.trim_blocks = flag()?,
            "lstrip_blocks" => self.lstrip_blocks = flag()?,
            "keep_trailing_newline" => self.keep_trailing_newline = flag()?,
            "autoescape" => self.autoescape = flag()?,
            _ if UNSUPPORTED.contains(&key) || key == "line_comment_prefix" && flag()? => {
                return Err(Error::unsupported(format!("the setting `{key}`")).about(key));
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether Ansible would bother to render `text`.
    pub fn might_be_template(&self, text: &str) -> bool {
        [&self.variable, &self.block, &self.comment].iter().any(|[start, _]| text.contains(&**start))
    }
}
