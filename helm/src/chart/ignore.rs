//! `.helmignore`, which is not `.gitignore`.

use crate::{Error, Result, wildcard};

const LONGEST_LINE: usize = 64 << 10;

pub(super) struct Ignore<'a>(Vec<Rule<'a>>);

struct Rule<'a> {
    pattern: &'a str,
    /// The plain text that ends the pattern. It settles most names without matching.
    ending: &'a str,
    whole_path: bool,
    folders_only: bool,
    negated: bool,
}

impl<'a> Ignore<'a> {
    pub(super) fn parse(path: &str, text: &'a str) -> Result<Self> {
        let mut rules = vec![Rule::new("templates/.?*")];
        for (number, line) in (1..).zip(text.lines()) {
            let refuse = |cause: &str| Err(Error::File { path: path.into(), line: Some(number), cause: cause.into() });
            match line.trim() {
                _ if line.len() >= LONGEST_LINE => return refuse("the line is too long"),
                rule if rule.is_empty() || rule.starts_with('#') => {}
                rule if rule.contains("**") => return refuse("double-star (**) syntax is not supported"),
                rule if wildcard::matches(rule, "abc").is_err() => return refuse("syntax error in pattern"),
                rule => rules.push(Rule::new(rule)),
            }
        }
        Ok(Self(rules))
    }

    /// A negated rule never restores anything: it ignores all that it does not match.
    pub(super) fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let base = path.rsplit('/').next().unwrap_or(path);
        self.0.iter().any(|rule| {
            let name = if rule.whole_path { path } else { base };
            let applies = (is_folder || !rule.folders_only) && name.ends_with(rule.ending);
            rule.negated != (applies && wildcard::matches(rule.pattern, name) == Ok(true))
        })
    }
}

impl<'a> Rule<'a> {
    fn new(line: &'a str) -> Self {
        let plain = line.strip_prefix('!').unwrap_or(line);
        let path = plain.strip_suffix('/').unwrap_or(plain);
        let pattern = path.strip_prefix('/').unwrap_or(path);
        Self {
            pattern,
            ending: pattern.rsplit(['*', '?', ']', '\\']).next().unwrap_or_default(),
            whole_path: path.contains('/'),
            folders_only: path.len() < plain.len(),
            negated: plain.len() < line.len(),
        }
    }
}
