//! A copy of what a chart's first release wrote, so that each of its documents is checked once, and early.
//!
//! A spare core checks the copy while the remaining templates run, and later releases repeat most of its documents.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use whelm_engine::spare_core;
use whelm_yaml::Document;

use super::head::Head;
use super::split;
use crate::Splitter;

/// How much of one release is copied.
const MOST_BYTES: usize = 8 << 20;
/// Less is checked in about the time that handing it over takes.
const BYTES_WORTH_OFFERING: usize = 4 << 10;

pub(crate) struct Known {
    splitter: Splitter,
    is_claimed: AtomicBool,
    /// By template.
    samples: OnceLock<HashMap<Arc<str>, Arc<Sample>>>,
}

/// What one template wrote.
pub(super) struct Sample {
    text: Vec<u8>,
    splitter: Splitter,
    /// The documents before any fault.
    valid: OnceLock<Vec<(Range<usize>, Head)>>,
}

impl Known {
    pub(crate) fn new(splitter: Splitter) -> Self {
        Self { splitter, is_claimed: AtomicBool::new(false), samples: OnceLock::new() }
    }

    /// Only the first release gets one.
    pub(crate) fn recorder(&self, uses_spare_core: bool) -> Option<Recorder<'_>> {
        (!self.is_claimed.swap(true, Ordering::Relaxed)).then(|| {
            let (samples, waiting) = Default::default();
            Recorder { known: self, uses_spare_core, samples, bytes: 0, waiting, bytes_offered: 0 }
        })
    }

    pub(super) fn sample(&self, template: &str) -> Option<&Sample> {
        self.samples.get()?.get(template).map(Arc::as_ref)
    }
}

impl std::fmt::Debug for Known {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Known").finish_non_exhaustive()
    }
}

impl Sample {
    /// The head of `text`, if that is valid and is also this sample's document at `position`.
    pub(super) fn head(&self, position: usize, text: &[u8], tape: &mut Document) -> Option<Head> {
        let (range, head) = self.valid(tape).get(position)?;
        (self.text[range.clone()] == *text).then(|| head.clone())
    }

    fn valid(&self, tape: &mut Document) -> &[(Range<usize>, Head)] {
        self.valid.get_or_init(|| {
            let check = |range: Range<usize>| Some((range.clone(), Head::read(tape, &self.text[range]).ok()?));
            split::documents(&self.text, self.splitter).into_iter().map_while(check).collect()
        })
    }
}

pub(crate) struct Recorder<'k> {
    known: &'k Known,
    uses_spare_core: bool,
    samples: HashMap<Arc<str>, Arc<Sample>>,
    bytes: usize,
    /// Not yet offered to the spare core.
    waiting: Vec<Arc<Sample>>,
    bytes_offered: usize,
}

impl Recorder<'_> {
    pub(crate) fn add(&mut self, template: &Arc<str>, text: &[u8]) {
        if split::trim_start(text).is_empty() || self.bytes + text.len() > MOST_BYTES {
            return;
        }
        self.bytes += text.len();
        let sample = Arc::new(Sample { text: text.into(), splitter: self.known.splitter, valid: OnceLock::new() });
        self.waiting.extend(self.uses_spare_core.then(|| sample.clone()));
        self.samples.insert(template.clone(), sample);
        if self.uses_spare_core && self.bytes - self.bytes_offered >= BYTES_WORTH_OFFERING {
            let (samples, mut tape) = (std::mem::take(&mut self.waiting), Document::default());
            spare_core::offer(move || samples.iter().for_each(|sample| _ = sample.valid(&mut tape)));
            self.bytes_offered = self.bytes;
        }
    }

    pub(crate) fn finish(mut self) {
        self.known.samples.get_or_init(|| std::mem::take(&mut self.samples));
    }
}

/// A release that fails leaves the recording to the next.
impl Drop for Recorder<'_> {
    fn drop(&mut self) {
        self.known.is_claimed.store(self.known.samples.get().is_some(), Ordering::Relaxed);
    }
}
