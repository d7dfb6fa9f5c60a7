//! Lists, tuples, dicts and ranges.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard};

use indexmap::{Equivalent, IndexMap};

use super::pending::Pending;
use super::{Value, compare};
use crate::error::{Error, Result};
use crate::{limits, lock};

/// The items of a list or a tuple.
#[derive(Debug, Clone)]
pub struct Seq(Arc<Items>);

#[derive(Debug)]
struct Items {
    values: Mutex<Vec<Value>>,
    /// Names for the first items, in a named tuple.
    fields: &'static [&'static str],
    pending: Option<Pending<Seq, usize>>,
}

impl Value {
    /// A deep copy that is made as it is looked into, so the original must never change.
    ///
    /// Ansible copies a variable for each pass of a loop that uses it, which would make `big[i]` quadratic.
    pub fn lazy_copy(&self) -> Self {
        match self {
            Self::List(items) => Self::List(Seq(Arc::new(Items {
                values: Mutex::default(),
                fields: &[],
                pending: Pending::of(items.clone()),
            }))),
            Self::Dict(dict) => {
                Self::Dict(Dict(Arc::new(Entries { map: Mutex::default(), pending: Pending::of(dict.clone()) })))
            }
            _ => self.clone(),
        }
    }
}

impl Seq {
    pub fn new(values: Vec<Value>) -> Self {
        Self::named(&[], values)
    }

    pub fn named(fields: &'static [&'static str], values: Vec<Value>) -> Self {
        Self(Arc::new(Items { values: Mutex::new(values), fields, pending: None }))
    }

    /// Locks the items. Nothing that may look into other values can run meanwhile, as they may hold this list.
    pub fn edit(&self) -> MutexGuard<'_, Vec<Value>> {
        let mut values = lock(&self.0.values);
        if let Some(pending) = self.pending() {
            *values = pending.original.to_vec();
            pending.finish(values.iter_mut().enumerate());
        }
        values
    }

    fn pending(&self) -> Option<&Pending<Seq, usize>> {
        self.0.pending.as_ref().filter(|pending| pending.is_open())
    }

    pub fn to_vec(&self) -> Vec<Value> {
        self.edit().clone()
    }

    pub fn len(&self) -> usize {
        self.pending().map_or(self, |pending| &pending.original).edit().len()
    }

    pub fn get(&self, index: usize) -> Option<Value> {
        match self.pending() {
            Some(pending) => Some(pending.copy(index, pending.original.get(index)?)),
            None => self.edit().get(index).cloned(),
        }
    }

    pub fn field(&self, name: &str) -> Option<Value> {
        self.get(self.0.fields.iter().position(|field| *field == name)?)
    }

    /// Equal for the same Python object.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

// A loop can nest containers without bound, and dropping them recurses.
impl Drop for Items {
    fn drop(&mut self) {
        limits::descend(|| lock(&self.values).clear());
    }
}

impl Drop for Entries {
    fn drop(&mut self) {
        limits::descend(|| lock(&self.map).clear());
    }
}

/// A hashable value. As in Python, `1`, `1.0` and `True` are one key.
#[derive(Debug, Clone)]
pub struct Key(Value);

impl Key {
    pub fn new(value: Value) -> Result<Self> {
        match &value {
            Value::List(_) | Value::Dict(_) | Value::View(..) | Value::Mapping(_) => {
                return Err(Error::new(format!("a {} cannot be a key or a member of a set", value.type_name())));
            }
            Value::Tuple(items) => {
                limits::nested(|| items.to_vec().into_iter().try_for_each(|item| Self::new(item).map(drop)))?;
            }
            _ => value.check_usable()?,
        }
        Ok(Self(value))
    }

    pub fn value(&self) -> &Value {
        &self.0
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Value::Str(text) => str::hash(text, state),
            Value::Bytes(bytes) => bytes.hash(state),
            Value::Tuple(items) => items.to_vec().into_iter().for_each(|item| Self(item).hash(state)),
            // Adding zero turns -0.0 into 0.0.
            number if number.is_number() => number.float().map_or(0, |n| (n + 0.0).to_bits()).hash(state),
            other => other.type_name().hash(state),
        }
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        compare::equal(&self.0, &other.0).unwrap_or(false)
    }
}

impl Eq for Key {}

impl Equivalent<Key> for str {
    fn equivalent(&self, key: &Key) -> bool {
        key.0.as_str() == Some(self)
    }
}

type Map = IndexMap<Key, Value, foldhash::fast::RandomState>;

/// A dict, in insertion order.
#[derive(Debug, Clone, Default)]
pub struct Dict(Arc<Entries>);

#[derive(Debug, Default)]
struct Entries {
    map: Mutex<Map>,
    pending: Option<Pending<Dict, Key>>,
}

impl Dict {
    fn from_map(map: Map) -> Self {
        Self(Arc::new(Entries { map: Mutex::new(map), pending: None }))
    }

    pub fn try_from_pairs(pairs: impl IntoIterator<Item = Result<(Value, Value)>>) -> Result<Self> {
        let entries = pairs.into_iter().map(|pair| pair.and_then(|(key, value)| Ok((Key::new(key)?, value))));
        Ok(Self::from_map(entries.collect::<Result<_>>()?))
    }

    /// Locks the entries, under the same rule as [`Seq::edit`].
    pub fn edit(&self) -> MutexGuard<'_, Map> {
        let mut map = lock(&self.0.map);
        if let Some(pending) = self.pending() {
            *map = pending.original.edit().clone();
            pending.finish(map.iter_mut().map(|(key, value)| (key.clone(), value)));
        }
        map
    }

    fn pending(&self) -> Option<&Pending<Dict, Key>> {
        self.0.pending.as_ref().filter(|pending| pending.is_open())
    }

    fn member(&self, key: &(impl Hash + Equivalent<Key> + ?Sized)) -> Option<Value> {
        let Some(pending) = self.pending() else { return self.edit().get(key).cloned() };
        let (key, member) =
            pending.original.edit().get_key_value(key).map(|(key, member)| (key.clone(), member.clone()))?;
        Some(pending.copy(key, member))
    }

    pub fn len(&self) -> usize {
        self.pending().map_or(self, |pending| &pending.original).edit().len()
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        self.member(name)
    }

    pub fn find(&self, key: &Value) -> Result<Option<Value>> {
        Ok(self.member(&Key::new(key.clone())?))
    }

    pub fn set(&self, name: &str, value: Value) {
        self.edit().insert(Key(name.into()), value);
    }

    pub fn insert(&self, key: Value, value: Value) -> Result<()> {
        let key = Key::new(key)?;
        self.edit().insert(key, value);
        Ok(())
    }

    pub fn update(&self, other: &Dict) {
        let entries = other.edit().clone();
        self.edit().extend(entries);
    }

    pub fn keys(&self) -> Vec<Value> {
        self.edit().keys().map(|key| key.0.clone()).collect()
    }

    pub fn values(&self) -> Vec<Value> {
        self.edit().values().cloned().collect()
    }

    pub fn pairs(&self) -> Vec<(Value, Value)> {
        self.edit().iter().map(|(key, value)| (key.0.clone(), value.clone())).collect()
    }

    /// A shallow copy.
    pub fn copy(&self) -> Self {
        Self::from_map(self.edit().clone())
    }

    pub fn map_values(&self, mut convert: impl FnMut(&Value) -> Result<Value>) -> Result<Self> {
        let mut map = self.edit().clone();
        for value in map.values_mut() {
            *value = convert(value)?;
        }
        Ok(Self::from_map(map))
    }

    /// Equal for the same Python object.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    Keys,
    Values,
    Items,
}

impl View {
    pub fn type_name(self) -> &'static str {
        match self {
            Self::Keys => "dict_keys",
            Self::Values => "dict_values",
            Self::Items => "dict_items",
        }
    }

    pub fn of(self, dict: &Dict) -> Vec<Value> {
        match self {
            Self::Keys => dict.keys(),
            Self::Values => dict.values(),
            Self::Items => dict.pairs().into_iter().map(|(key, value)| Value::tuple([key, value])).collect(),
        }
    }
}

/// Python's `range`. The step is never zero.
#[derive(Debug)]
pub struct Range {
    pub start: i64,
    pub stop: i64,
    pub step: i64,
}

impl Range {
    pub fn new(start: i64, stop: i64, step: i64) -> Result<Self> {
        if step == 0 { Err(Error::new("the step must not be zero")) } else { Ok(Self { start, stop, step }) }
    }

    pub fn len(&self) -> usize {
        let distance = (i128::from(self.stop) - i128::from(self.start)) * i128::from(self.step.signum());
        u128::try_from(distance).map_or(0, |distance| distance.div_ceil(self.step.unsigned_abs().into()) as usize)
    }

    /// The item at `index`, which must be less than the length.
    pub fn at(&self, index: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(index as i64))
    }

    pub fn iter(&self) -> impl Iterator<Item = i64> {
        (0..self.len()).map(|index| self.at(index))
    }
}
