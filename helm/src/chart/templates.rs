//! A chart's templates, each read and parsed on first use.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use foldhash::fast::RandomState;
use whelm_engine::{Library, Source, Syntax, Template};

use super::StoredFile;
use crate::Result;

/// A text with its hash, which is then worked out neither under the lock nor again as the table grows.
#[derive(PartialEq, Eq)]
struct Text {
    hash: u64,
    bytes: Arc<Vec<u8>>,
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}

/// None if the text is not a template.
type Outcome = Arc<OnceLock<Option<Arc<Template>>>>;

/// Parses each distinct text once. Libraries recur under many subcharts.
pub(crate) struct Parser {
    library: &'static Library,
    hasher: RandomState,
    known: Mutex<HashMap<Text, Outcome>>,
}

impl Parser {
    pub(super) fn new(library: &'static Library) -> Self {
        Self { library, hasher: RandomState::default(), known: Mutex::default() }
    }

    /// `name` is only for messages.
    pub(crate) fn parse<'t>(&self, template: &'t StoredFile, name: &Arc<str>) -> Result<&'t Arc<Template>> {
        if let Some(parsed) = template.parsed.get() {
            return Ok(parsed);
        }
        let source = Source { name: name.clone(), text: template.contents()?.clone() };
        let text = Text { hash: self.hasher.hash_one(&source.text), bytes: source.text.clone() };
        let outcome = self.known.lock().unwrap_or_else(PoisonError::into_inner).entry(text).or_default().clone();
        let parse = || Template::parse(&source, &Syntax::new(self.library)).map(Arc::new);
        // An error names its file, so twins cannot share one.
        let parsed = outcome.get_or_init(|| parse().ok()).clone().map_or_else(parse, Ok)?;
        Ok(template.parsed.get_or_init(|| parsed))
    }
}
