//! Mistakes that Helm renders without a word.

mod cause;
mod duplicates;
mod numbers;
mod unused;

use serde::Serialize;
use whelm_helm::Result;

use crate::settings::Setting;
use crate::{Excerpt, Location, Report, SetBy, Traced};

/// The kind of a [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "&str")]
pub enum Rule {
    /// The user set a key that the chart does not know.
    UnknownValue,
    /// The user set a value that is read only behind a switch that is off.
    DisabledValue,
    /// The user set a value that the chart knows, but did not use.
    UnusedValue,
    /// A map has one key twice, in values or in output.
    DuplicateKey,
    /// A number reaches the output as other text than it was written as.
    ChangedNumber,
}

impl From<Rule> for &str {
    fn from(rule: Rule) -> Self {
        match rule {
            Rule::UnknownValue => "unknown-value",
            Rule::DisabledValue => "disabled-value",
            Rule::UnusedValue => "unused-value",
            Rule::DuplicateKey => "duplicate-key",
            Rule::ChangedNumber => "changed-number",
        }
    }
}

/// One mistake. What may be secret is masked.
#[derive(Debug, Serialize)]
pub struct Finding {
    /// Its kind.
    pub rule: Rule,
    /// The value or key at fault, as `--set` would name it.
    pub path: String,
    /// What is wrong, in one line.
    pub message: String,
    /// The likely fix.
    pub help: Option<String>,
    /// Where it is written, if in a file.
    #[serde(flatten)]
    pub location: Option<Location>,
    /// The flag that set the value, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flag: Option<&'static str>,
    #[serde(skip)]
    excerpts: Vec<Excerpt>,
}

impl Finding {
    fn new(rule: Rule, path: String, message: String, excerpts: Vec<Excerpt>) -> Self {
        let location = excerpts.first().map(|excerpt| excerpt.location.clone());
        Self { rule, path, message, help: None, location, flag: None, excerpts }
    }

    /// The source lines and the help.
    pub fn report(&self) -> Report {
        let notes = self.flag.map(|flag| format!("set by {flag}")).into_iter().collect();
        Report { headline: None, excerpts: self.excerpts.clone(), notes, help: self.help.iter().cloned().collect() }
    }
}

impl Traced<'_> {
    /// Looks for values without effect, duplicate keys, and numbers that change on the way to the output.
    pub fn check(&self) -> Result<Vec<Finding>> {
        let manifests = self.rendered.manifests()?;
        let mut findings = unused::find(self)?;
        findings.extend(duplicates::in_values(self));
        findings.extend(duplicates::in_output(self, &manifests));
        findings.extend(numbers::find(self));
        findings.sort_by(|a, b| a.location.cmp(&b.location));
        Ok(findings)
    }

    /// A finding that points at a setting.
    fn finding_at(&self, setting: &Setting, rule: Rule, path: String, message: String) -> Finding {
        let settings = &self.resolved.settings;
        let excerpts = settings.excerpt(setting).into_iter().collect();
        let flag = if let SetBy::Flag { flag } = settings.set_by(setting) { Some(flag) } else { None };
        Finding { flag, ..Finding::new(rule, path, message, excerpts) }
    }
}
