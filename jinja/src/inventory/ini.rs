//! Inventories in Ansible's INI format.

use std::sync::Arc;

use indexmap::IndexMap;

use super::Inventory;
use crate::error::{Error, Result, Source, fail};
use crate::python::literal::{self, Words};
use crate::python::{Dict, Value, text};
use crate::variables::Variables;

struct Reader<'a> {
    inventory: &'a mut Inventory,
    file: &'a str,
    group: &'a str,
    /// `hosts`, `vars` or `children`.
    kind: &'a str,
    /// Groups that are used but not declared yet: the first line that does, and their parents to be.
    pending: IndexMap<&'a str, (usize, Vec<&'a str>)>,
}

pub fn read(inventory: &mut Inventory, source: &Arc<Source>) -> Result<()> {
    if source.text.starts_with('\u{feff}') {
        return Err(Error::new("an INI inventory must not start with a byte order mark").at(source, 1));
    }
    let mut reader =
        Reader { inventory, file: &source.name, group: "ungrouped", kind: "hosts", pending: IndexMap::new() };
    for (number, (line, _)) in (1..).zip(text::lines(&source.text)) {
        reader.line(text::strip(line), number).map_err(|error| error.at(source, number))?;
    }
    match reader.pending.first() {
        Some((group, (line, _))) => {
            Err(Error::new(format!("the group `{group}` has no section of its own")).at(source, *line))
        }
        None => Ok(()),
    }
}

fn is_comment_or_empty(text: &str) -> bool {
    text.is_empty() || text.starts_with('#')
}

impl<'a> Reader<'a> {
    fn line(&mut self, line: &'a str, number: usize) -> Result<()> {
        if is_comment_or_empty(line) || line.starts_with(';') {
            return Ok(());
        }
        if let Some((title, rest)) = line.strip_prefix('[').and_then(|line| line.split_once(']'))
            && is_comment_or_empty(rest.trim_start())
        {
            return self.section(title, number);
        }
        match self.kind {
            "hosts" => {
                let words = words(line)?;
                let Some((pattern, pairs)) = words.split_first() else { return Ok(()) };
                if pattern.ends_with(':') || pattern == "---" {
                    fail!("`{pattern}` is not a host; a YAML inventory must be valid, and its name end in .yml");
                }
                let values = Dict::try_from_pairs(pairs.iter().map(|pair| assignment(pair, |text| text)))?;
                self.inventory.add_hosts(pattern, self.group, &Variables::new(values, self.file)?, self.file)
            }
            "vars" => self.inventory.add_group_variables(
                self.group,
                Dict::try_from_pairs([assignment(line, text::strip)])?,
                self.file,
            ),
            _ => {
                let (child, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
                if child.contains([':', ']']) || !is_comment_or_empty(rest.trim_start()) {
                    fail!("expected the name of a group");
                } else if self.inventory.groups.contains_key(child) {
                    return self.inventory.add_child(self.group, child);
                }
                self.pending.entry(child).or_insert((number, Vec::new())).1.push(self.group);
                Ok(())
            }
        }
    }

    fn section(&mut self, title: &'a str, number: usize) -> Result<()> {
        (self.group, self.kind) = title.split_once(':').unwrap_or((title, "hosts"));
        if self.group.is_empty()
            || title.contains(char::is_whitespace)
            || !matches!(self.kind, "hosts" | "vars" | "children")
        {
            fail!("expected [group], [group:vars] or [group:children]");
        }
        if self.kind == "vars" && !self.inventory.groups.contains_key(self.group) {
            self.pending.entry(self.group).or_insert((number, Vec::new()));
        }
        self.inventory.group(self.group);
        let declared = (self.kind != "vars").then(|| self.pending.shift_remove(self.group)).flatten();
        declared
            .into_iter()
            .flat_map(|(_, parents)| parents)
            .try_for_each(|parent| self.inventory.add_child(parent, self.group))
    }
}

/// `key=value`, where the value is a Python literal if it can be.
fn assignment(text: &str, trim: fn(&str) -> &str) -> Result<(Value, Value)> {
    let Some((key, value)) = text.split_once('=') else { fail!("expected key=value, found `{text}`") };
    Ok((trim(key).into(), literal::eval(trim(value), Words::Python)?.unwrap_or_else(|| trim(value).into())))
}

/// Python's `shlex.split`. Unlike in a shell, `#` starts a comment even inside a word.
fn words(line: &str) -> Result<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut chars = line.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, quote) {
            ('#', None) => break,
            (' ' | '\t', None) => words.extend(word.take()),
            ('"' | '\'', _) if quote.is_none_or(|quote| quote == c) => {
                quote = quote.xor(Some(c));
                word.get_or_insert_default();
            }
            ('\\', None) => word.get_or_insert_default().extend(chars.next()),
            ('\\', Some('"')) => {
                word.get_or_insert_default().push(chars.next_if(|next| matches!(next, '"' | '\\')).unwrap_or(c))
            }
            _ => word.get_or_insert_default().push(c),
        }
    }
    if quote.is_some() {
        fail!("a quote is never closed");
    }
    words.extend(word);
    Ok(words)
}
