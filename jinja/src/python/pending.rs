//! Copying a container only as far as it is looked into.

use std::hash::Hash;
use std::sync::Mutex;

use foldhash::HashMap;

use super::Value;
use crate::lock;

/// What a [`Value::lazy_copy`] has yet to take from its original.
#[derive(Debug)]
pub struct Pending<C, K> {
    pub original: C,
    /// The members that were copied one by one. None once all are.
    copied: Mutex<Option<HashMap<K, Value>>>,
}

impl<C, K: Hash + Eq> Pending<C, K> {
    pub fn of(original: C) -> Option<Self> {
        Some(Self { original, copied: Mutex::new(Some(HashMap::default())) })
    }

    pub fn is_open(&self) -> bool {
        lock(&self.copied).is_some()
    }

    /// The copy of the original's `member`, which is the same object each time.
    pub fn copy(&self, key: K, member: Value) -> Value {
        match (&member, &mut *lock(&self.copied)) {
            (Value::List(_) | Value::Dict(_), Some(copied)) => {
                copied.entry(key).or_insert_with(|| member.lazy_copy()).clone()
            }
            _ => member,
        }
    }

    /// Copies each of the original's members in place, and ends this stage.
    pub fn finish<'a>(&self, members: impl Iterator<Item = (K, &'a mut Value)>) {
        let mut copied = lock(&self.copied).take().unwrap_or_default();
        members.for_each(|(key, member)| *member = copied.remove(&key).unwrap_or_else(|| member.lazy_copy()));
    }
}
