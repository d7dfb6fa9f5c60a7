//! `values.schema.json`

mod adapt;
mod compile;
mod formats;
mod types_only;

use std::sync::{Arc, OnceLock};

use jsonschema::Validator;
use jsonschema::error::ValidationErrorKind;
use serde_json::Value as Json;
use whelm_engine::{Context, Map, Value};
use whelm_support::stack;

use self::types_only::TypesOnly;
use crate::chart::ChartFile;
use crate::values::{NodeId, ROOT, Tree};
use crate::{Error, LoadOptions, Result, Violation};

/// Values nested deeper than this may need a larger stack.
const SHALLOW: usize = 64;
/// Generous for one level of validating, or of dropping, in a debug build.
const STACK_PER_LEVEL: usize = 16 << 10;
/// One wrong list can break a schema at every item.
const MOST_VIOLATIONS: usize = 100;

pub(crate) struct Schema {
    file: ChartFile,
    options: LoadOptions,
    types_only: OnceLock<Option<TypesOnly>>,
    compiled: OnceLock<Result<Validator>>,
}

impl Schema {
    pub(crate) fn new(file: ChartFile, options: &LoadOptions) -> Self {
        Self { file, options: options.clone(), types_only: OnceLock::new(), compiled: OnceLock::new() }
    }

    /// Does ahead of time what checking valid values takes.
    pub(crate) fn prepare(&self) {
        if self.types_only().is_none() {
            _ = self.validator();
        }
    }

    fn types_only(&self) -> Option<&TypesOnly> {
        self.types_only.get_or_init(|| TypesOnly::read(self.file.contents().ok()?)).as_ref()
    }

    fn validator(&self) -> Result<&Validator> {
        self.compiled.get_or_init(|| compile::compile(&self.file, &self.options)).as_ref().map_err(Error::clone)
    }
}

/// Copies of the values that have schemas, to be checked even after templates have changed the originals.
#[derive(Default)]
pub(crate) struct SchemaCheck<'c> {
    subjects: Vec<Subject<'c>>,
    depth: usize,
}

struct Subject<'c> {
    schema: &'c Arc<Schema>,
    chart: &'c str,
    section: Vec<String>,
    values: Json,
}

impl<'c> SchemaCheck<'c> {
    pub(crate) fn new(cx: &Context, tree: &Tree<'c>, values: &Map) -> Result<Self> {
        let mut check = Self::default();
        check.add(cx, tree, ROOT, values, Vec::new())?;
        Ok(check)
    }

    fn add(&mut self, cx: &Context, tree: &Tree<'c>, id: NodeId, values: &Map, section: Vec<String>) -> Result<()> {
        let node = tree.node(id);
        if let Some(schema) = &node.chart.schema
            && !schema.types_only().is_some_and(|types| types.surely_accepts(&values.clone().into()))
        {
            let values = self.copy(cx, &values.clone().into(), 0)?;
            self.subjects.push(Subject { schema, chart: node.name, section: section.clone(), values });
        }
        for &child in &node.children {
            let name = tree.node(child).name;
            if let Some(Value::Map(values)) = values.get(name) {
                self.add(cx, tree, child, &values, [&section[..], &[name.into()]].concat())?;
            }
        }
        Ok(())
    }

    fn copy(&mut self, cx: &Context, value: &Value, depth: usize) -> whelm_engine::Result<Json> {
        self.depth = self.depth.max(depth);
        let mut inner = |value: &Value| cx.descend(|| self.copy(cx, value, depth + 1));
        Ok(match value {
            Value::Bool(truth) => (*truth).into(),
            // Even under draft 4, Helm takes 1.0 for an integer.
            Value::Float(number) if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => (*number as i64).into(),
            Value::Float(number) => (*number).into(),
            Value::Str(text) => String::from_utf8_lossy(text).into(),
            Value::List(list) => list.items().iter().map(inner).collect::<Result<_, _>>()?,
            Value::Map(map) => {
                let member = |(key, value): &(whelm_engine::Str, Value)| {
                    Ok((String::from_utf8_lossy(key).into_owned(), inner(value)?))
                };
                Json::Object(map.entries().pairs().iter().map(member).collect::<whelm_engine::Result<_>>()?)
            }
            other => other.as_integer().and_then(serde_json::Number::from_i128).map_or(Json::Null, Json::Number),
        })
    }

    /// The schemas that have yet to be compiled, which takes about as long as rendering a chart.
    pub(crate) fn uncompiled(&self) -> impl Iterator<Item = &'c Arc<Schema>> {
        self.subjects.iter().map(|subject| subject.schema).filter(|schema| schema.compiled.get().is_none())
    }

    pub(crate) fn run(self) -> Result<()> {
        let room = self.depth * STACK_PER_LEVEL;
        if self.depth > SHALLOW { stack::with_room(room, || self.check()) } else { self.check() }
    }

    fn check(self) -> Result<()> {
        let mut violations = Vec::new();
        for Subject { schema, chart, section, values } in &self.subjects {
            let validator = schema.validator()?;
            if validator.is_valid(values) {
                continue;
            }
            violations.extend(validator.iter_errors(values).take(MOST_VIOLATIONS).map(|error| Violation {
                chart: chart.to_string(),
                section: section.clone(),
                path: error.instance_path().iter().map(|segment| segment.to_string()).collect(),
                unexpected_key: match error.kind() {
                    ValidationErrorKind::AdditionalProperties { unexpected } => unexpected.first().cloned(),
                    _ => None,
                },
                message: error.masked_with("the value").to_string(),
            }));
        }
        if violations.is_empty() { Ok(()) } else { Err(Error::Schema(violations)) }
    }
}
