//! Why a line of output is what it is.

use std::ops::Range;

use foldhash::HashSet;
use serde::Serialize;
use whelm_engine::Value;
use whelm_engine::trace::Segment;
use whelm_helm::{Error, Manifest, Result, Selection};
use whelm_support::lines;
use whelm_support::near::nearest;
use whelm_yaml::{Document, Kind, Node};

use crate::leaves::json;
use crate::path::{Path, Step};
use crate::printed::{self, Printed};
use crate::{Location, SetBy, Traced, secrets};

/// The part of the output to explain.
#[derive(Clone, Debug)]
pub enum Target {
    /// A line of what `whelm template` prints, from 1.
    Line(usize),
    /// A field of an object.
    Field {
        /// `KIND/NAME`. The kind may be in any case.
        object: String,
        /// Such as `spec.ports[0].name`; empty for the whole object.
        path: String,
    },
}

/// Where a part of the output came from. What may be secret is masked.
#[derive(Debug, Serialize)]
pub struct Explanation {
    /// Its first line in the output, from 1.
    pub line: usize,
    /// Its lines.
    pub text: String,
    /// The template or CRD file that Helm was printing, as `# Source:` names it.
    pub source: String,
    /// The template lines that wrote it. There are none for Helm's own lines and for CRD files.
    pub written_by: Vec<Writer>,
    /// The values that fed it.
    pub values: Vec<Input>,
}

/// A template line that wrote something.
#[derive(Debug, Serialize)]
pub struct Writer {
    /// The first text or expression on that line that did.
    #[serde(flatten)]
    pub location: Location,
    /// The line.
    pub code: String,
    /// The `include`, `template` and `tpl` calls that led to it, innermost first.
    pub called_from: Vec<Location>,
}

/// A value that fed the output.
#[derive(Debug, Serialize)]
pub struct Input {
    /// As `--set` would name it.
    pub path: String,
    /// The value before any template changed it.
    pub value: serde_json::Value,
    /// What set it.
    pub set_by: SetBy,
}

impl Traced<'_> {
    /// Explains a part of the output that `selection` gives.
    pub fn explain(&self, target: &Target, selection: &Selection) -> Result<Explanation> {
        let manifests = self.rendered.manifests()?;
        let text = manifests.print(selection)?;
        let all = printed::locate(&manifests, &text);
        let range = match target {
            Target::Line(number) => {
                number.checked_sub(1).and_then(|at| lines::all(&text).nth(at)).ok_or_else(|| {
                    Error::Usage(format!(
                        "there is no line {number}: the output has {} lines",
                        lines::all(&text).count()
                    ))
                })?
            }
            Target::Field { object, path } => find_field(&all, object, path)?,
        };
        let range = lines::around(&text, range.start).start..lines::around(&text, range.end).end;
        let shown = secrets::masked(&text, range.clone(), &secrets::find(&text));
        let (line, source, written_by, values) =
            (lines::number(&text, range.start), String::new(), Vec::new(), Vec::new());
        let mut explanation = Explanation { line, text: shown, source, written_by, values };
        let Some(Printed { start, manifest, .. }) = all.iter().rfind(|printed| printed.header <= range.start) else {
            return Ok(explanation);
        };
        explanation.source.clone_from(&manifest.file.name);
        if range.start >= *start && range.start - start < manifest.range.len() {
            let in_file = |offset: usize| (manifest.range.start + offset - start).min(manifest.range.end);
            self.explain_part(manifest, in_file(range.start)..in_file(range.end), &mut explanation);
        }
        Ok(explanation)
    }

    fn explain_part(&self, manifest: &Manifest, range: Range<usize>, explanation: &mut Explanation) {
        let file = manifest.file;
        let hidden = self.secrets_in(file, range.clone());
        explanation.text = secrets::masked(&file.text, range.clone(), &hidden);

        // Indentation says little of a line, unless there is nothing else.
        let text = &file.text[range.clone()];
        let visible = lines::all(text).map(|line| lines::trimmed(text, line));
        let visible =
            visible.flat_map(|part| self.segments_in(&file.name, range.start + part.start..range.start + part.end));
        let mut segments: Vec<_> = visible.collect();
        if segments.is_empty() {
            segments.extend(self.segments_in(&file.name, range.start..range.end + 1));
        }

        let mut seen = HashSet::default();
        for spot in segments.iter().map(|segment| self.spot(segment)) {
            let (code, line) = (&spot.source.text, lines::around(&spot.source.text, spot.range.start));
            if seen.insert((spot.source.name.clone(), line.start)) {
                explanation.written_by.push(Writer {
                    location: self.location(spot.source, spot.range.start),
                    code: secrets::masked(code, lines::trimmed(code, line), &secrets::find_in_template(code)),
                    called_from: spot.callers.iter().map(|frame| self.frame_location(frame)).collect(),
                });
            }
        }
        let is_hidden =
            |segment: &&Segment| hidden.iter().any(|part| part.start < segment.end && segment.start < part.end);
        let secret: HashSet<_> =
            self.trace().inputs(segments.iter().filter(is_hidden).map(|one| one.feed)).into_iter().collect();
        for origin in self.trace().inputs(segments.iter().map(|segment| segment.feed)) {
            let Some((entry, setting)) = self.resolved.entry(origin).zip(self.resolved.settings.get(origin)) else {
                continue;
            };
            let path = self.resolved.path(entry);
            let value = match &entry.value {
                // Its entries are listed where they matter.
                Value::Map(_) if !setting.children.is_empty() => continue,
                Value::List(list) if list.items().iter().any(|item| item.length().is_some()) => continue,
                value
                    if value.is_true() && value.kind() != "bool" && (path.is_secret() || secret.contains(&origin)) =>
                {
                    secrets::MASK.into()
                }
                value => json(value),
            };
            explanation.values.push(Input {
                path: path.to_string(),
                value,
                set_by: self.resolved.settings.set_by(setting),
            });
        }
    }
}

/// The bytes of a field, with its key, in the printed text.
fn find_field(all: &[Printed], object: &str, path: &str) -> Result<Range<usize>> {
    let usage = Error::Usage;
    let steps = Path::parse(path).ok_or_else(|| usage(format!("{path:?} is not a path such as spec.ports[0].name")))?;
    let (kind, name) = object.split_once('/').ok_or_else(|| usage(format!("{object:?} is not KIND/NAME")))?;
    let mut present = Vec::new();
    for printed in all {
        let text = printed.manifest.text();
        let Ok(document) = Document::all(text) else { continue };
        for root in document.roots(text) {
            let found_kind = root.get("kind").map(Node::text).unwrap_or_default();
            let found_name =
                root.get("metadata").and_then(|metadata| metadata.get("name")).map(Node::text).unwrap_or_default();
            if found_kind.eq_ignore_ascii_case(kind) && found_name == name {
                let range = descend(root, &steps).map_err(|cause| usage(format!("{object} {cause}")))?;
                return Ok(printed.start + range.start..printed.start + range.end);
            }
            present.extend((!found_kind.is_empty()).then(|| format!("{found_kind}/{found_name}")));
        }
    }
    Err(usage(format!("the output has no {object}; it has:\n  {}", present.join("\n  "))))
}

fn descend(root: Node, path: &Path) -> Result<Range<usize>, String> {
    let (mut first, mut node) = (root, root);
    for (depth, step) in path.0.iter().enumerate() {
        let entries = node.merged_entries();
        let found = match step {
            Step::Key(key) => entries.iter().copied().rfind(|(written, _)| *written.bytes() == **key),
            Step::Index(at) => node
                .target()
                .children()
                .nth(*at)
                .filter(|_| node.target().kind() == Kind::Sequence)
                .map(|item| (item, item)),
        };
        (first, node) = found.ok_or_else(|| {
            let wanted = Path(vec![step.clone()]).to_string();
            let near = nearest(&wanted, entries.iter().map(|(key, _)| key.text()));
            let hint = near.map(|near| format!("; did you mean {near}?")).unwrap_or_default();
            format!("has no {}{hint}", Path(path.0[..=depth].to_vec()))
        })?;
    }
    let last = std::iter::successors(Some(node), |node| node.children().last()).last().unwrap_or(node);
    Ok(first.span().start..root.source()[..last.span().end].trim_ascii_end().len())
}
