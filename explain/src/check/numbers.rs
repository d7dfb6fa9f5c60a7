//! Numbers that reach the output as other text than they were written as: `1.10` as `1.1`, `1000000` as `1e+06`.

use std::ops::Range;

use bstr::ByteSlice;
use foldhash::HashMap;
use whelm_engine::{Context, Origin, Value, fmt};
use whelm_support::lines;

use super::{Finding, Rule};
use crate::leaves::json;
use crate::path::Path;
use crate::{Traced, secrets};

/// A number that some way of printing would change.
struct Number {
    path: Path,
    written: String,
    /// As an action prints it and as `toYaml` does, where that differs from `written`.
    changed: Vec<String>,
}

pub(super) fn find(traced: &Traced) -> Vec<Finding> {
    let mut suspects = suspects(traced);
    let (mut findings, mut inputs) = (Vec::new(), HashMap::default());
    for file in &traced.rendered.templates {
        for segment in traced.segments(&file.name).iter().filter(|segment| segment.feed.is_some()) {
            let text = &file.text[segment.start..segment.end];
            if suspects.is_empty() || !text.iter().any(u8::is_ascii_digit) {
                continue;
            }
            for origin in inputs.entry(segment.feed).or_insert_with(|| traced.trace().inputs([segment.feed])) {
                let Some((number, setting)) = suspects.get(origin).zip(traced.resolved.settings.get(*origin)) else {
                    continue;
                };
                let mut places = number.changed.iter().flat_map(|changed| {
                    text.find_iter(changed).map(|at| segment.start + at..segment.start + at + changed.len())
                });
                let Some(place) = places.find(|place| is_harmful(number, &file.text, place.clone())) else { continue };
                let (path, printed) = (number.path.to_string(), file.text[place].to_str_lossy());
                let (written, printed) =
                    if number.path.is_secret() { (secrets::MASK, "other text") } else { (&*number.written, &*printed) };
                let message = format!("`{path}` is written as {written}, but reaches {} as {printed}", file.name);
                let mut finding = traced.finding_at(setting, Rule::ChangedNumber, path, message);
                finding.excerpts.push(traced.excerpt(&traced.spot(segment)).labelled("printed here"));
                findings.push(Finding { help: Some(format!("quote it: \"{written}\"")), ..finding });
                suspects.remove(origin);
            }
        }
    }
    findings
}

fn suspects(traced: &Traced) -> HashMap<Origin, Number> {
    let (resolved, settings) = (&traced.resolved, &traced.resolved.settings);
    let numbers = resolved.entries.iter().filter(|entry| matches!(entry.value, Value::Float(_)));
    let suspect = |entry: &crate::resolved::Entry| {
        let setting = settings.get(entry.origin?)?;
        let as_json = json(&entry.value).to_string();
        let in_file = settings.layer_of(setting).source.text[setting.value_span.clone()].to_str_lossy();
        let written = if in_file.is_empty() { as_json.clone() } else { in_file.into_owned() };
        let printed = fmt::to_str(&Context::default(), &entry.value).ok()?.to_string();
        let changed: Vec<_> = [printed, as_json].into_iter().filter(|form| *form != written).collect();
        Some((entry.origin?, Number { path: resolved.path(entry), written, changed }))
            .filter(|pair| !pair.1.changed.is_empty())
    };
    numbers.filter_map(suspect).collect()
}

/// `cpu: 0.50`, `ratio: 2.0` and `defaultMode: 0644` change their text too, but stay the same number to what reads them.
fn is_harmful(number: &Number, text: &[u8], place: Range<usize>) -> bool {
    let line = lines::around(text, place.start);
    let (before, after) = (&text[line.start..place.start], &text[place.end..line.end]);
    let continues = |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_digit() || *byte == b'.');
    if continues(before.last()) || continues(after.first()) {
        return false;
    }
    let key = number.path.keys().next_back().map(|key| key.to_ascii_lowercase()).unwrap_or_default();
    let is_whole_scalar = (before.ends_with(b": ") || before.ends_with(b"- ")) && after.trim_ascii().is_empty();
    let is_identifier = ["tag", "version", "id"].iter().any(|ending| key.ends_with_str(ending));
    let loses_digits = number.written.len() > 15;
    let is_quantity = is_whole_scalar || key == b"cpu" || number.written.ends_with(".0");
    text[place].contains(&b'e') || loses_digits || is_identifier || !is_quantity
}
