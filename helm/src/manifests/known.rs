//! Spares checking a document again that an earlier release of the chart wrote byte for byte.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use foldhash::HashMap;

use super::head::Head;

/// The valid documents of one release: by template, and then in order.
pub(super) type Documents = HashMap<String, Vec<(Vec<u8>, Head)>>;

/// One chart's record. It keeps the second release's documents, so that a single render copies nothing.
#[derive(Debug, Default)]
pub(crate) struct Known {
    has_seen_one: AtomicBool,
    documents: OnceLock<Documents>,
}

impl Known {
    /// The head of `text`, if that is also the document at `position` of `template` in the record.
    pub(super) fn head(&self, template: &str, position: usize, text: &[u8]) -> Option<Head> {
        let (known, head) = self.documents.get()?.get(template)?.get(position)?;
        (known == text).then(|| head.clone())
    }

    /// A place to collect this release's documents, if they are wanted.
    pub(super) fn wanted(&self) -> Option<Documents> {
        (self.has_seen_one.swap(true, Ordering::Relaxed) && self.documents.get().is_none()).then(Documents::default)
    }

    pub(super) fn keep(&self, documents: Documents) {
        self.documents.get_or_init(|| documents);
    }
}
