//! Parses templates and compiles schemas on a spare core, ahead of the release that needs them.
//!
//! Nobody waits for that thread. A release does for itself whatever it finds undone, and meets any error again.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use whelm_engine::spare_core;

use super::{Parser, TemplateFile};
use crate::schema::Schema;

/// Fewer templates are parsed in about the time that a thread takes to start.
const TEMPLATES_FOR_A_THREAD: usize = 8;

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
    Parse(Arc<TemplateFile>),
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
    queue: Mutex<Queue>,
}

impl Preparer {
    pub(super) fn new(parser: Parser) -> Arc<Self> {
        Arc::new(Self { parser, queue: Mutex::default() })
    }

    /// A schema goes before all templates, since its work cannot be shared.
    pub(crate) fn compile(self: &Arc<Self>, schema: &Arc<Schema>) {
        let mut queue = self.queue();
        queue.jobs.push_front(Job::Compile(schema.clone()));
        self.serve(queue);
    }

    /// Replaces the templates that are waiting, if `is_final`, or else adds to them.
    pub(crate) fn parse<'t>(self: &Arc<Self>, templates: impl Iterator<Item = &'t Arc<TemplateFile>>, is_final: bool) {
        let mut queue = self.queue();
        queue.jobs.retain(|job| !is_final || matches!(job, Job::Compile(_)));
        queue.jobs.extend(templates.filter(|template| !template.is_parsed()).cloned().map(Job::Parse));
        if queue.jobs.len() >= TEMPLATES_FOR_A_THREAD {
            self.serve(queue);
        }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(self: &Arc<Self>, mut queue: MutexGuard<Queue>) {
        if !std::mem::replace(&mut queue.is_served, true) {
            drop(queue);
            let this = self.clone();
            drop(spare_core::spawn(move || this.work()));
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
                Job::Compile(schema) => _ = schema.validator(),
            }
        }
    }
}
