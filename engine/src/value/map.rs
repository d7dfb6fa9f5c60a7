//! Go maps: shared, changed in place, and possibly cyclic.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::fmt;
use std::rc::{Rc, Weak};

use super::{Bytes, Entries, Str, Value, heap};
use crate::context::{Container, Context};
use crate::{Error, Func, Result};

/// A map type with string keys.
pub struct MapType {
    /// The Go name.
    pub name: &'static str,
    /// What a missing key reads as. [`Value::Nil`] marks a map of `interface {}`.
    pub zero: fn() -> Value,
    /// Methods, which hide keys of the same name. Each takes the map first.
    pub methods: &'static [Func],
}

impl MapType {
    /// What YAML, JSON and `dict` make.
    pub const ANY: &'static Self = &Self { name: "map[string]interface {}", zero: Value::default, methods: &[] };
    /// What `split` makes.
    pub const STRINGS: &'static Self = &Self { name: "map[string]string", zero: || Str::EMPTY.into(), methods: &[] };
    /// File contents by name.
    pub const BYTES: &'static Self =
        &Self { name: "map[string][]uint8", zero: || Bytes::from(&[][..]).into(), methods: &[] };

    /// A named type over `map[string]interface {}`.
    pub const fn named(name: &'static str, methods: &'static [Func]) -> Self {
        Self { name, zero: Value::default, methods }
    }

    /// Whether the values are `interface {}`, so that the map fits a `map[string]interface {}` parameter.
    #[inline]
    pub fn holds_any(&self) -> bool {
        (self.zero)().is_nil()
    }
}

/// A Go map. Clones share their entries.
#[derive(Clone)]
pub struct Map {
    storage: Rc<Storage>,
    map_type: &'static MapType,
}

struct Storage {
    entries: RefCell<Entries>,
    is_nil: bool,
    is_watched: Cell<bool>,
}

impl Map {
    /// A `map[string]interface {}`.
    #[inline]
    pub fn new(entries: Entries) -> Self {
        Self::typed(MapType::ANY, entries)
    }

    /// A map of the given type.
    #[inline]
    pub fn typed(map_type: &'static MapType, entries: Entries) -> Self {
        Self::build(map_type, entries, false)
    }

    /// A nil map, which is empty, `null` in JSON, and refuses [`Map::set`].
    pub fn nil(map_type: &'static MapType) -> Self {
        Self::build(map_type, Entries::default(), true)
    }

    #[inline]
    fn build(map_type: &'static MapType, entries: Entries, is_nil: bool) -> Self {
        heap::charge(size_of::<Storage>());
        let storage = Storage { entries: RefCell::new(entries), is_nil, is_watched: Cell::new(false) };
        Self { storage: Rc::new(storage), map_type }
    }

    /// The same entries, still shared, seen as another type.
    #[inline]
    pub fn with_type(&self, map_type: &'static MapType) -> Self {
        Self { storage: self.storage.clone(), map_type }
    }

    /// The Go type.
    #[inline]
    pub fn map_type(&self) -> &'static MapType {
        self.map_type
    }

    /// Whether this is a nil map.
    pub fn is_nil(&self) -> bool {
        self.storage.is_nil
    }

    /// The same number for maps that share their entries, while they live.
    pub fn identity(&self) -> usize {
        Rc::as_ptr(&self.storage).addr()
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries().len()
    }

    /// Whether there are no entries.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value under `key`.
    #[inline]
    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<Value> {
        self.entries().get(key).cloned()
    }

    /// The entries. Let go of them before changing any map, since that may be this one: see [`Map::snapshot`].
    #[inline]
    pub fn entries(&self) -> Ref<'_, Entries> {
        self.storage.entries.borrow()
    }

    /// The entries, to change. Template functions store through [`Map::set`], which lets cycles be freed.
    #[inline]
    pub fn entries_mut(&self) -> RefMut<'_, Entries> {
        self.storage.entries.borrow_mut()
    }

    /// A copy of the entries in byte order of their keys, to walk while maps change.
    pub fn snapshot(&self) -> Vec<(Str, Value)> {
        let mut pairs = self.entries().pairs().to_vec();
        pairs.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        pairs
    }

    /// `map[key] = value`, on behalf of a template.
    pub fn set(&self, cx: &Context, key: Str, value: Value) -> Result<()> {
        if self.is_nil() {
            return Err(Error::failed("assignment to entry in nil map"));
        }
        if value.holds_references() && !self.storage.is_watched.replace(true) {
            cx.watch_for_cycles(Rc::downgrade(&self.storage) as Weak<dyn Container>);
        }
        self.entries_mut().insert(key, value);
        Ok(())
    }
}

impl Container for Storage {
    fn release(&self) {
        drop(self.entries.take());
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        heap::refund(size_of::<Self>());
    }
}

impl Default for Map {
    fn default() -> Self {
        Self::new(Entries::default())
    }
}

impl From<Entries> for Map {
    #[inline]
    fn from(entries: Entries) -> Self {
        Self::new(entries)
    }
}

impl<K: Into<Str>, V: Into<Value>> FromIterator<(K, V)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self::new(pairs.into_iter().collect())
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.snapshot()).finish()
    }
}
