//! Output that is not valid YAML.

use bstr::ByteSlice;
use whelm_engine::trace::Segment;
use whelm_helm::{Error, RenderedFile};
use whelm_support::lines;

use super::call_notes;
use super::repair::{self, Repair};
use crate::{Excerpt, Report, Traced, secrets};

const MOST_CONTEXT: usize = 8;

pub(super) fn report(traced: &Traced) -> Option<Report> {
    // Random values may differ from those of the render that failed first, so this goes by its own error.
    let Err(Error::InvalidOutput(invalid)) = traced.rendered.manifests() else { return None };
    let file = traced.rendered.templates.iter().find(|file| file.name == invalid.template)?;
    let offset = invalid.offset.min(file.text.trim_ascii_end().len().saturating_sub(1));
    let Repair { culprit, label, help } =
        repair::find(traced, file, offset).or_else(|| unrepaired(traced, file, offset))?;

    let spot = traced.spot(&culprit);
    let distance = lines::number(&file.text, offset).saturating_sub(lines::number(&file.text, culprit.start));
    let context = (distance + 2).min(MOST_CONTEXT);
    let first_shown = file.text[..offset].rfind_iter("\n").nth(context).unwrap_or(0);
    let hidden = traced.secrets_in(file, first_shown..offset);
    let rendered = Excerpt::new(&format!("{} (rendered)", file.name), &file.text, offset..offset + 1, &hidden, context);
    let on_its_line = hidden.iter().filter(|part| lines::around(&file.text, offset).contains(&part.start));
    Some(Report {
        headline: secrets::without_quoted(&invalid.to_string(), on_its_line.map(|part| &file.text[part.clone()])),
        excerpts: vec![traced.excerpt(&spot).labelled(label), rendered.labelled("the YAML stops making sense here")],
        notes: call_notes(&spot.callers, |frame| traced.frame_location(frame)),
        help: help.into_iter().collect(),
    })
}

/// Blames what wrote the byte at fault, where no change of indentation helps.
fn unrepaired(traced: &Traced, file: &RenderedFile, offset: usize) -> Option<Repair> {
    let at = |offset: usize| traced.segments(&file.name).iter().find(|segment| segment.end > offset).copied();
    let whole = at(offset)?;
    let line = lines::around(&file.text, offset);
    let help = match whole {
        Segment { copied_from: Some(_), .. } => None,
        _ if whole.start < line.start => Some("this writes several lines; pipe it through `nindent`, or `quote`"),
        _ => Some("if this is meant as one string, pipe it through `quote`"),
    };
    let culprit = traced.segments_in(&file.name, offset..line.end.max(offset + 1)).next()?;
    Some(Repair { culprit, label: "this wrote the text at fault".into(), help: help.map(Into::into) })
}
