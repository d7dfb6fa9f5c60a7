//! A chart's templates, each read and parsed on first use.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use whelm_engine::{Library, Source, Syntax, Template};

use super::ChartFile;
use crate::Result;

pub(crate) struct TemplateFile {
    pub file: ChartFile,
    parsed: OnceLock<Arc<Template>>,
}

impl TemplateFile {
    pub(super) fn new(file: ChartFile) -> Arc<Self> {
        Arc::new(Self { file, parsed: OnceLock::new() })
    }

    pub(super) fn is_parsed(&self) -> bool {
        self.parsed.get().is_some()
    }
}

/// None if the text is not a template.
type Outcome = Arc<OnceLock<Option<Arc<Template>>>>;

/// Parses each distinct text once. Libraries recur under many subcharts.
pub(crate) struct Parser {
    library: &'static Library,
    known: Mutex<HashMap<Arc<Vec<u8>>, Outcome>>,
}

impl Parser {
    pub(super) fn new(library: &'static Library) -> Self {
        Self { library, known: Mutex::default() }
    }

    /// `name` is only for messages.
    pub(crate) fn parse<'t>(&self, template: &'t TemplateFile, name: &Arc<str>) -> Result<&'t Arc<Template>> {
        if let Some(parsed) = template.parsed.get() {
            return Ok(parsed);
        }
        let source = Source { name: name.clone(), text: template.file.contents()?.clone() };
        let outcome =
            self.known.lock().unwrap_or_else(PoisonError::into_inner).entry(source.text.clone()).or_default().clone();
        let parse = || Template::parse(&source, &Syntax::new(self.library)).map(Arc::new);
        // An error names its file, so twins cannot share one.
        let parsed = outcome.get_or_init(|| parse().ok()).clone().map_or_else(parse, Ok)?;
        Ok(template.parsed.get_or_init(|| parsed))
    }
}
