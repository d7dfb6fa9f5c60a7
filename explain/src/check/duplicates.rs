//! Keys that stand twice in one map. Helm keeps the last without a word; stricter readers refuse the file.

use foldhash::{HashMap, HashSet};
use whelm_helm::Manifests;
use whelm_yaml::{Document, Kind, Node};

use super::{Finding, Rule};
use crate::flow::key_text;
use crate::path::{Path, Step};
use crate::{Excerpt, Traced, secrets};

struct Duplicate<'n> {
    path: Path,
    first: Node<'n>,
    again: Node<'n>,
}

fn find(root: Node) -> Vec<Duplicate> {
    let (mut found, mut path, mut pending) = (Vec::new(), Path::default(), vec![(0, None, root)]);
    while let Some((depth, step, node)) = pending.pop() {
        path.0.truncate(depth);
        path.0.extend(step);
        let depth = path.0.len();
        if node.kind() == Kind::Sequence {
            pending.extend(node.children().enumerate().map(|(at, item)| (depth, Some(Step::Index(at)), item)));
        }
        let mut seen = HashMap::default();
        for (key, value) in node.entries().filter(|(key, _)| !key.is_merge_key()) {
            let step = Step::Key(key_text(key).unwrap_or_default().into());
            if let Some(first) = seen.insert(step.clone(), key) {
                found.push(Duplicate {
                    path: Path([&path.0[..], std::slice::from_ref(&step)].concat()),
                    first,
                    again: key,
                });
            }
            pending.push((depth, Some(step), value));
        }
    }
    found
}

/// In the user's files and the top chart's own. A subchart's are not the user's to mend.
pub(super) fn in_values(traced: &Traced) -> Vec<Finding> {
    let mut findings = Vec::new();
    for file in traced.resolved.user_values.files.iter().chain(traced.resolved.chart.values_file()) {
        let source = file.source();
        let hidden = secrets::find(&source.text);
        for (start, root) in file.roots() {
            let excerpt = |key: Node| {
                Excerpt::new(&source.name, &source.text, start + key.span().start..start + key.span().end, &hidden, 0)
            };
            findings.extend(find(root).into_iter().map(|Duplicate { path, first, again }| {
                let excerpts =
                    vec![excerpt(again).labelled("this one wins"), excerpt(first).labelled("all of this one is lost")];
                Finding::new(Rule::DuplicateKey, path.to_string(), format!("`{path}` is set twice"), excerpts)
            }));
        }
    }
    findings
}

/// Once for each pair of template places, however many objects they write.
pub(super) fn in_output(traced: &Traced, manifests: &Manifests) -> Vec<Finding> {
    let (mut findings, mut reported) = (Vec::new(), HashSet::default());
    for manifest in manifests.resources.iter().chain(&manifests.hooks) {
        let Ok(document) = Document::first(manifest.text()) else { continue };
        let spot = |key: Node| {
            let in_file = manifest.range.start + key.span().start..manifest.range.start + key.span().end;
            traced.segments_in(&manifest.file.name, in_file).next().map(|segment| traced.spot(&segment))
        };
        for Duplicate { path, first, again } in document.root(manifest.text()).into_iter().flat_map(find) {
            let Some((first, again)) = spot(first).zip(spot(again)) else { continue };
            if reported.insert([&first, &again].map(|spot| (spot.source.name.clone(), spot.range.start))) {
                let excerpts = vec![
                    traced.excerpt(&again).labelled("written again here"),
                    traced.excerpt(&first).labelled("first written here"),
                ];
                let message = format!("`{path}` is written twice in the {} of {}", manifest.kind, manifest.file.name);
                findings.push(Finding::new(Rule::DuplicateKey, path.to_string(), message, excerpts));
            }
        }
    }
    findings
}
