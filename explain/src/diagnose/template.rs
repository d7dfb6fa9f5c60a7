//! Templates that cannot be parsed, or that fail.

use std::ops::Range;

use bstr::{BString, ByteSlice};
use whelm_engine::{Activity, DeadEnd, Error, ErrorKind, Frame};
use whelm_funcs::TPL_NAME;
use whelm_support::near::nearest;

use super::{call_notes, missing_end};
use crate::{Excerpt, Location, Report, Resolved, secrets};

const KEYS_SHOWN: usize = 8;

pub(super) fn report(error: &Error, resolved: Option<&Resolved>) -> Report {
    let mut report = Report::default();
    let Some(innermost) = error.frames().first() else { return report };
    let (range, label) = blame(error, innermost, &mut report);
    let file_of = |frame: &Frame| resolved.map_or(&*frame.source.name, |r| r.file_of(&frame.source.name)).to_owned();
    let excerpt = |frame: &Frame, range| {
        Excerpt::new(&file_of(frame), &frame.source.text, range, &secrets::find_in_template(&frame.source.text), 1)
    };

    let in_files: Vec<_> = error.frames().iter().filter(|frame| *frame.source.name != *TPL_NAME).collect();
    let Some((&first, callers)) = in_files.split_first() else { return report };
    if std::ptr::eq(first, innermost) {
        report.excerpts.push(excerpt(first, range).labelled(label));
    } else {
        // The text is a value, and may be a secret, so it is named rather than shown.
        let (line, _) = innermost.source.line_and_column(range.start as u32);
        report
            .excerpts
            .push(excerpt(first, first.span.range()).labelled(format!("in line {line} of this text: {label}")));
        report.notes.extend(resolved.and_then(|resolved| value_holding(resolved, &innermost.source.text)));
    }
    report.notes.extend(call_notes(callers, |frame| {
        Location::new(&file_of(frame), &frame.source.text, frame.span.start as usize)
    }));
    report
}

/// Whether the message can hold a part of a value, other than by the chart's own choice.
pub(super) fn may_quote_values(error: &Error) -> bool {
    let is_in_given_text = error.frames().first().is_some_and(|frame| *frame.source.name == *TPL_NAME);
    match error.kind() {
        ErrorKind::Raised(_) => false,
        ErrorKind::Failed(_) => true,
        _ => is_in_given_text,
    }
}

fn value_holding(resolved: &Resolved, text: &[u8]) -> Option<String> {
    let entry = resolved.entries.iter().find(|entry| entry.value.as_str().is_some_and(|value| **value == *text))?;
    let set_by = resolved.settings.set_by(resolved.settings.get(entry.origin?)?);
    Some(format!("the text is the value `{}`, set by {set_by}", resolved.path(entry)))
}

/// What to mark in the innermost frame's text, and its label.
fn blame(error: &Error, frame: &Frame, report: &mut Report) -> (Range<usize>, String) {
    let mut suggest = |near: Option<String>| report.help.extend(near.map(|near| format!("did you mean `{near}`?")));
    let label = match (error.kind(), error.dead_end()) {
        (_, Some(dead_end)) => return blame_field(error.kind(), dead_end, frame, report),
        (ErrorKind::MissingEnd { blocks, .. }, _)
            if let Some((open, other)) =
                missing_end::likeliest(&frame.source.text[..frame.span.start as usize], blocks) =>
        {
            let line = |span: whelm_engine::Span| frame.source.line_and_column(span.start).0;
            report.notes.extend(other.map(|other| format!("it could also be the block on line {}", line(other))));
            report.help.push("close it with `{{ end }}`".into());
            return (open.range(), "judging by the layout, this block is never closed".into());
        }
        (ErrorKind::UnknownFunction { name, .. }, _) if name == "env" || name == "expandenv" => {
            report.help.push("Helm gives templates no access to the environment; pass it as a value".into());
            "unknown function"
        }
        (ErrorKind::UnknownFunction { name, library }, _) => {
            suggest(nearest(&name.to_str_lossy(), library.names()).map(Into::into));
            "unknown function"
        }
        (ErrorKind::UnknownTemplate { name, defined }, _) => {
            suggest(nearest_name(name, defined));
            "no template has this name"
        }
        (ErrorKind::WrongType { got: "interface {}", .. }, _) => "an argument is nil: a value is missing or misspelt",
        (ErrorKind::WrongType { want: "int", got: "float64" | "int64" }, _) => {
            report.help.push("numbers from values are not of type int; convert with `int`".into());
            "an argument has the wrong type"
        }
        (ErrorKind::Raised(_), _) => "the chart stops here on purpose",
        _ if frame.activity == Activity::Parsing => "cannot be parsed",
        _ => "fails",
    };
    (frame.span.range(), label.into())
}

fn nearest_name(name: &[u8], names: &[BString]) -> Option<String> {
    nearest(&name.to_str_lossy(), names.iter().map(|name| name.to_str_lossy())).map(Into::into)
}

fn blame_field(kind: &ErrorKind, dead_end: &DeadEnd, frame: &Frame, report: &mut Report) -> (Range<usize>, String) {
    let text = &frame.source.text;
    let (start, field) = (frame.span.start as usize, dead_end.field.range());
    let (name, chain) = (&text[field.clone()], text[start..field.end].as_bstr());
    let starts_from_dot = text[start..].starts_with(b".");
    if starts_from_dot && !dead_end.start_keys.iter().any(|key| key == "Values") {
        report.notes.push(format!("`.` is {} here", describe(dead_end.start_type, &dead_end.start_keys)));
    }
    if dead_end.works_from_root {
        report.help.push(format!("`with` and `range` change `.`; write `${}` to start from the top", frame.text()));
    } else if let Some(near) = nearest_name(name, &dead_end.keys).filter(|_| !dead_end.is_null) {
        report.help.push(format!("did you mean `{near}`?"));
    } else if let (ErrorKind::NilPointer(next), false) = (kind, field.is_empty()) {
        report.help.push(format!("set that value, or write `({chain}).{next}`, which is empty when it is not set"));
    }
    match kind {
        _ if field.is_empty() => (frame.span.range(), "this starts from nil".into()),
        ErrorKind::NilPointer(_) | ErrorKind::NoKey(_) if dead_end.is_null => (field, format!("`{chain}` is null")),
        ErrorKind::NilPointer(_) | ErrorKind::NoKey(_) => (field, format!("`{chain}` is missing")),
        ErrorKind::NoField { type_name, .. } => {
            (field, format!("{} has no such field", describe(type_name, &dead_end.keys)))
        }
        _ => (field, "fails".into()),
    }
}

fn describe(type_name: &str, keys: &[BString]) -> String {
    let shown: Vec<_> =
        keys.iter().take(KEYS_SHOWN).map(|key| key.to_str_lossy().chars().take(60).collect::<String>()).collect();
    let with_keys = format!("{}{}", shown.join(", "), if keys.len() > KEYS_SHOWN { ", ..." } else { "" });
    match type_name {
        "<nil>" => "nil".into(),
        "float64" | "int" | "int64" => "a number".into(),
        list if list.starts_with("[]") => "a list".into(),
        map if map.starts_with("map[") || map.ends_with(".Values") => match keys {
            [] => "an empty map".into(),
            _ => format!("a map with the keys {with_keys}"),
        },
        other if keys.is_empty() => format!("a {other}"),
        other => format!("a {other} (with {with_keys})"),
    }
}
