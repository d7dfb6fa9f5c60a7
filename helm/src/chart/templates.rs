//! A chart's templates, each read and parsed on first use.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;

use foldhash::HashMap;
use whelm_engine::{Library, Source, Syntax, Template};

use super::ChartFile;
use crate::Result;

/// Fewer files are parsed in about the time that a thread takes to start.
const FILES_FOR_A_THREAD: usize = 12;

pub(crate) struct TemplateFile {
    pub file: ChartFile,
    parsed: OnceLock<Arc<Template>>,
}

impl TemplateFile {
    pub(super) fn new(file: ChartFile) -> Arc<Self> {
        Arc::new(Self { file, parsed: OnceLock::new() })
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
    pub(super) fn new(library: &'static Library) -> Arc<Self> {
        Arc::new(Self { library, known: Mutex::default() })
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

    /// For a caller about to parse `templates` in order: has another thread work from the far end, if there is enough
    /// to do. Nobody waits for that thread, so a busy machine loses nothing by it.
    pub(crate) fn help_with<'t>(self: &Arc<Self>, templates: impl Iterator<Item = &'t Arc<TemplateFile>>) {
        let unparsed: Vec<_> = templates.filter(|template| template.parsed.get().is_none()).cloned().collect();
        if unparsed.len() >= FILES_FOR_A_THREAD {
            let (parser, no_name) = (self.clone(), Arc::from(""));
            // The caller meets any error again, and reports it.
            let work =
                move || unparsed.iter().rev().try_for_each(|template| parser.parse(template, &no_name).ok().map(drop));
            drop(thread::Builder::new().spawn(work));
        }
    }
}
