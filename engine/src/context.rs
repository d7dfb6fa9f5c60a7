//! What one render may spend, and what it knows of the outside.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use whelm_support::stack;

use crate::value::heap;
use crate::{ErrorKind, Result};

/// What stops a runaway template. The defaults are far above what real charts need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Levels of nested values, `include` and `tpl`.
    pub nesting: usize,
    /// Loop iterations, calls, values visited, and each 256 bytes of text made.
    pub steps: u64,
    /// Bytes of values and output held at one time.
    pub memory: usize,
}

impl Limits {
    /// The limits unless told otherwise.
    pub const DEFAULT: Self = Self { nesting: 20_000, steps: 100_000_000, memory: 512 << 20 };
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// One of the [`Limits`], with its setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    /// See [`Limits::nesting`].
    #[error("exceeded the nesting limit of {0} levels (endless recursion, or a map that holds itself?)")]
    Nesting(usize),
    /// Go's own limit on nested `template` actions, which is fixed.
    #[error("exceeded maximum template depth ({0})")]
    Invocations(usize),
    /// See [`Limits::steps`].
    #[error("exceeded the limit of {0} steps")]
    Steps(u64),
    /// See [`Limits::memory`].
    #[error("exceeded the memory limit of {} MiB", .0.div_ceil(1 << 20))]
    Memory(usize),
}

/// Storage that a template changed, and that may therefore hold itself.
pub(crate) trait Container {
    /// Lets go of everything held.
    fn release(&self);
}

/// The state that all templates and functions of one render share.
///
/// Dropping it frees cyclic values, by emptying each map and list that a template stored another container in.
/// Read what you need from such values first.
pub struct Context {
    limits: Limits,
    steps_left: Cell<u64>,
    depth: Cell<usize>,
    watched: RefCell<Vec<Weak<dyn Container>>>,
    host: Option<Rc<dyn Any>>,
}

impl Context {
    /// A context for one render.
    pub fn new(limits: Limits) -> Self {
        Self { limits, steps_left: limits.steps.into(), depth: 0.into(), watched: RefCell::default(), host: None }
    }

    /// The same context, with what functions may know of the outside, such as a clock.
    pub fn with_host(mut self, host: Rc<dyn Any>) -> Self {
        self.host = Some(host);
        self
    }

    /// The host, if it is a `T`.
    pub fn host<T: Any>(&self) -> Option<&T> {
        self.host.as_deref()?.downcast_ref()
    }

    /// The limits of this render.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Counts work against the step limit.
    #[inline]
    pub fn spend(&self, steps: u64) -> Result<()> {
        let Some(left) = self.steps_left.get().checked_sub(steps) else {
            return Err(ErrorKind::Limit(Limit::Steps(self.limits.steps)).into());
        };
        self.steps_left.set(left);
        Ok(())
    }

    /// How many more bytes the memory limit allows.
    #[inline]
    pub fn memory_left(&self) -> usize {
        self.limits.memory.saturating_sub(heap::live_bytes())
    }

    /// Fails unless `bytes` fit beside the values that are alive.
    ///
    /// Call it before making something much larger than its inputs, and with the length of a buffer that grows.
    #[inline]
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        if bytes < self.memory_left() {
            Ok(())
        } else {
            Err(ErrorKind::Limit(Limit::Memory(self.limits.memory)).into())
        }
    }

    /// Runs one level of a recursion over values, which may be cyclic or very deep. Counts one step.
    #[inline]
    pub fn descend<T>(&self, level: impl FnOnce() -> Result<T>) -> Result<T> {
        let depth = self.depth.get();
        if depth >= self.limits.nesting {
            return Err(ErrorKind::Limit(Limit::Nesting(self.limits.nesting)).into());
        }
        self.spend(1)?;
        self.depth.set(depth + 1);
        let result = stack::grow(depth, level);
        self.depth.set(depth);
        result
    }

    pub(crate) fn watch_for_cycles(&self, container: Weak<dyn Container>) {
        let mut watched = self.watched.borrow_mut();
        if watched.len() == watched.capacity() {
            watched.retain(|container| container.strong_count() > 0);
            let alive = watched.len();
            watched.reserve(alive);
        }
        watched.push(container);
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::new(Limits::DEFAULT)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.watched.get_mut().drain(..).filter_map(|container| container.upgrade()).for_each(|alive| alive.release());
    }
}
