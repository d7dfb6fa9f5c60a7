//! Fleet's `${ }` templates.

use std::collections::BTreeMap;
use std::ops::Range;

use bstr::ByteSlice;
use whelm_engine::{Context, ErrorKind, Map, MissingKey, Source, Syntax, Value};
use whelm_funcs::formats::{encode_yaml, parse_yaml};
use whelm_yaml::Document;

use super::layer::visit_strings;
use crate::options::ValueTemplate;
use crate::{Result, Target};

const SYNTAX: Syntax = Syntax { library: &whelm_funcs::SPRIG_OFFLINE, left: "${", right: "}" };

enum Failure {
    Template(whelm_engine::Error),
    Output(whelm_yaml::Error),
}

/// Runs all the values as one template of YAML text, and then each of the `templateValues`.
pub(super) fn preprocess(cx: &Context, target: &Target, mut values: Map) -> Result<Map> {
    let cluster = target.cluster;
    let dot = Value::Map(Map::from_iter([
        ("ClusterName", Value::from(&*cluster.name)),
        ("ClusterNamespace", Value::from(&*cluster.namespace)),
        ("ClusterLabels", Map::from_iter(cluster.visible_labels()).into()),
        ("ClusterAnnotations", Map::from_iter(cluster.visible_annotations()).into()),
        ("ClusterValues", cluster.values.thaw()?.into()),
    ]));
    let run = |text: &[u8]| {
        let output = whelm_engine::render(cx, &Source::new("values", text), &SYNTAX, MissingKey::Error, &dot);
        parse_yaml(&output.map_err(Failure::Template)?).map_err(Failure::Output)
    };

    if target.layers().any(|layer| layer.mentions(SYNTAX.left)) {
        let text = encode_yaml(cx, &values.into())?;
        values = match run(&text) {
            Ok(Value::Map(map)) => map,
            Ok(Value::Nil) => Map::default(),
            Ok(other) => {
                return Err(target.bundle.error(format!("the values render to a {}, not a map", other.kind())));
            }
            Err(failure) => {
                let key = culprit(&text, &failure, run).unwrap_or_else(|| "helm.values".into());
                return Err(target.value_error(&key, failure.explained()));
            }
        };
    }
    let templates: BTreeMap<_, _> = target.options().flat_map(|options| &options.helm.template_values).collect();
    for (key, ValueTemplate { place, text }) in templates {
        let refuse = |failure: Failure| place.error(format!("templateValues.{key}: {}", failure.explained()));
        values.entries_mut().insert(&**key, run(text.as_bytes()).map_err(refuse)?);
    }
    Ok(values)
}

/// The key whose template is to blame. `text` is all the values as YAML, and `run` renders and parses such text.
fn culprit(text: &[u8], failure: &Failure, run: impl Fn(&[u8]) -> Result<Value, Failure>) -> Option<String> {
    let (document, mut templates) = (Document::first(text).ok()?, Vec::<(Range<usize>, String)>::new());
    visit_strings(document.root(text)?, &mut |key, node| {
        templates.extend(node.bytes().contains_str(SYNTAX.left).then(|| (node.span(), key.into())));
    });
    let index = match failure {
        Failure::Template(error) => {
            let unclosed = match error.kind() {
                ErrorKind::MissingEnd { blocks, .. } => blocks.iter().rfind(|block| block.end.is_none()),
                _ => None,
            };
            let at = unclosed.map_or(error.frames().first()?.span, |block| block.opening).start as usize;
            templates.partition_point(|(span, _)| span.start <= at).saturating_sub(1)
        }
        // The output no longer shows which template wrote what, so find how much of the text it takes to break it.
        Failure::Output(_) => templates.partition_point(|(span, _)| {
            let line_end = text[span.end..].find_byte(b'\n').map_or(text.len(), |rest| span.end + rest);
            !matches!(run(&text[..line_end]), Err(Failure::Output(_)))
        }),
    };
    templates.into_iter().nth(index).map(|(_, key)| key)
}

impl Failure {
    fn explained(&self) -> String {
        let error = match self {
            Self::Output(error) => return format!("the result is not valid YAML: {} (try `| quote`)", error.kind()),
            Self::Template(error) => error,
        };
        let cause = error.kind().to_string();
        let hint = match error.kind() {
            ErrorKind::NoKey(_) => " (for a key that may be missing, use `get`, `dig` or `hasKey`)",
            _ if cause.ends_with("not defined") => {
                " (only sprig's functions exist; to keep ${X} as text, write ${\"${X}\"})"
            }
            _ if cause.contains("unterminated quoted") => {
                " (Fleet folds long values near column 80, even inside quotes)"
            }
            _ => "",
        };
        cause + hint
    }
}
