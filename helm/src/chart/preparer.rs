//! Parses templates and compiles schemas on a spare core, ahead of the release that needs them.
//!
//! Nobody waits for that thread. A release does for itself whatever it finds undone, and meets any error again.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use whelm_engine::spare_core;

use super::{ChartFile, Parser, StoredFile};
use crate::schema::Schema;

/// What a chart may start on while it is still loading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum HeadStart {
    /// For a chart that may never be rendered.
    #[default]
    Nothing,
    /// For one that will be.
    Templates,
    /// For one whose values will be checked too. Compiling a schema can fetch what it refers to.
    TemplatesAndSchemas,
}

enum Job {
    Parse(Arc<StoredFile>),
    Compile(Arc<Schema>),
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Job>,
    is_served: bool,
}

/// One for a chart and all below it.
pub(crate) struct Preparer {
    pub parser: Parser,
    pub head_start: HeadStart,
    queue: Mutex<Queue>,
}

impl Preparer {
    pub(super) fn new(parser: Parser, head_start: HeadStart) -> Arc<Self> {
        Arc::new(Self { parser, head_start, queue: Mutex::default() })
    }

    /// A schema goes before all templates, since its work cannot be shared.
    pub(crate) fn compile(self: &Arc<Self>, schema: &Arc<Schema>) {
        let mut queue = self.queue();
        queue.jobs.push_front(Job::Compile(schema.clone()));
        self.serve(queue);
    }

    /// Starts on a file that was just found in a folder or an archive, if it is a template.
    pub(super) fn notice(self: &Arc<Self>, file: &ChartFile) {
        if self.head_start >= HeadStart::Templates && is_template(&file.name) {
            let mut queue = self.queue();
            queue.jobs.push_back(Job::Parse(file.stored.clone()));
            self.serve(queue);
        }
    }

    /// Replaces the templates that are waiting, once it is known which ones a release needs.
    pub(crate) fn parse_only<'t>(self: &Arc<Self>, templates: impl Iterator<Item = &'t ChartFile>) {
        let unparsed = templates.filter(|template| template.parsed.get().is_none());
        let mut queue = self.queue();
        queue.jobs.retain(|job| matches!(job, Job::Compile(_)));
        queue.jobs.extend(unparsed.map(|template| Job::Parse(template.stored.clone())));
        self.serve(queue);
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(self: &Arc<Self>, mut queue: MutexGuard<Queue>) {
        if !queue.jobs.is_empty() && !std::mem::replace(&mut queue.is_served, true) {
            drop(queue);
            let this = self.clone();
            spare_core::offer(move || this.work());
        }
    }

    fn work(&self) {
        let no_name = Arc::from("");
        let next = || {
            let mut queue = self.queue();
            queue.is_served = !queue.jobs.is_empty();
            queue.jobs.pop_front()
        };
        while let Some(job) = next() {
            match job {
                Job::Parse(template) => _ = self.parser.parse(&template, &no_name),
                Job::Compile(schema) => schema.prepare(),
            }
        }
    }
}

/// Whether this is in `templates/` of the top chart, or of any chart below it.
fn is_template(mut name: &str) -> bool {
    while let Some((_, within)) = name.strip_prefix("charts/").and_then(|below| below.split_once('/')) {
        name = within;
    }
    name.starts_with("templates/")
}
