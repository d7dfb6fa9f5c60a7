//! The `loop` of a `for` tag.

use std::collections::VecDeque;
use std::sync::Mutex;

use minijinja::State;

use super::bridge::Foreign;
use crate::error::{Error, Result, fail};
use crate::python::{Args, Object, Undefined, Value, compare};
use crate::{limits, lock};

type Outcome<T> = Result<T, minijinja::Error>;

#[derive(Debug)]
pub struct Loop {
    /// A range, or a list that the body may still extend.
    items: Value,
    /// The macro that prints something for the items to keep.
    condition: Option<Foreign>,
    /// The macro that runs this loop again, if it is recursive.
    again: Option<Foreign>,
    depth: usize,
    progress: Mutex<Progress>,
}

#[derive(Debug, Default)]
struct Progress {
    /// How many items have been taken.
    taken: usize,
    /// Items that passed the condition before their turn.
    ahead: VecDeque<Value>,
    passes: usize,
    previous: Option<Value>,
    current: Option<Value>,
    finished: bool,
    last_changed: Option<Value>,
}

impl Loop {
    pub fn new(items: Value, condition: Option<Foreign>, again: Option<Foreign>, depth: usize) -> Result<Self> {
        let items = if items.is_sequence() { items } else { Value::list(items.to_vec()?) };
        limits::check_items(items.len()?)?;
        Ok(Self { items, condition, again, depth, progress: Mutex::default() })
    }

    /// Tests items until `wanted` of them wait their turn, or none is left. Returns how many wait.
    fn look_ahead(&self, state: &mut State<'_, '_>, wanted: usize) -> Outcome<usize> {
        loop {
            let mut progress = lock(&self.progress);
            let Some(item) = self.items.nth(progress.taken).filter(|_| progress.ahead.len() < wanted) else {
                return Ok(progress.ahead.len());
            };
            progress.taken += 1;
            drop(progress);
            let test = |condition: &Foreign| Outcome::Ok(condition.call(state, &[item.clone().into()])?.is_true());
            if self.condition.as_ref().map_or(Ok(true), test)? {
                lock(&self.progress).ahead.push_back(item);
            }
        }
    }

    /// Moves to the next item, if there is one.
    pub fn advance(&self, state: &mut State<'_, '_>) -> Outcome<bool> {
        self.look_ahead(state, 1)?;
        let progress = &mut *lock(&self.progress);
        match progress.ahead.pop_front() {
            Some(item) => (progress.previous, progress.passes) = (progress.current.replace(item), progress.passes + 1),
            None => progress.finished = true,
        }
        Ok(!progress.finished)
    }

    pub fn current(&self) -> Value {
        lock(&self.progress).current.clone().into()
    }

    pub fn is_finished(&self) -> bool {
        lock(&self.progress).finished
    }

    pub fn was_empty(&self) -> bool {
        lock(&self.progress).passes == 0
    }

    /// The attributes that depend on later items, and so may run the condition.
    pub fn attribute_ahead(&self, state: &mut State<'_, '_>, name: &str) -> Outcome<Option<Value>> {
        let passes = lock(&self.progress).passes;
        let mut remaining = || match self.condition {
            Some(_) => self.look_ahead(state, usize::MAX),
            None => Ok(self.items.len()?.saturating_sub(passes)),
        };
        Ok(Some(match name {
            "length" => (passes + remaining()?).into(),
            "revindex" => (remaining()? + 1).into(),
            "revindex0" => remaining()?.into(),
            "last" => (self.look_ahead(state, 1)? == 0).into(),
            "nextitem" => {
                self.look_ahead(state, 1)?;
                lock(&self.progress)
                    .ahead
                    .front()
                    .cloned()
                    .unwrap_or_else(|| Undefined::because("there is no next item").into())
            }
            _ => return Ok(None),
        }))
    }

    /// `loop(items)`
    pub fn recurse(&self, state: &mut State<'_, '_>, args: Args) -> Outcome<Foreign> {
        let again = self.again.as_ref().ok_or_else(|| Error::new("only a loop marked `recursive` can be called"))?;
        let [items] = args.required(["iterable"])?;
        limits::descend(|| again.call(state, &[items.into(), (self.depth + 1).into()]))
    }
}

impl Object for Loop {
    fn type_name(&self) -> &'static str {
        "LoopContext"
    }

    fn attribute(&self, name: &str) -> Option<Value> {
        let progress = lock(&self.progress);
        Some(match name {
            "index" => progress.passes.into(),
            "index0" => progress.passes.saturating_sub(1).into(),
            "first" => (progress.passes == 1).into(),
            "depth" => (self.depth + 1).into(),
            "depth0" => self.depth.into(),
            "previtem" => {
                progress.previous.clone().unwrap_or_else(|| Undefined::because("there is no previous item").into())
            }
            _ => return None,
        })
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn methods(&self) -> &'static [&'static str] {
        &["cycle", "changed"]
    }

    fn call_method(&self, name: &str, args: Args) -> Result<Value> {
        let (mut values, []) = args.variadic([])?;
        if name == "changed" {
            let values = Value::tuple(values);
            let before = lock(&self.progress).last_changed.replace(values.clone());
            return Ok((!compare::equal(&before.into(), &values)?).into());
        }
        let Some(index) = lock(&self.progress).passes.saturating_sub(1).checked_rem(values.len()) else {
            fail!("needs at least one item");
        };
        Ok(values.swap_remove(index))
    }
}
