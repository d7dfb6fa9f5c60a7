//! Go slices: typed views of shared storage.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::fmt;
use std::rc::{Rc, Weak};

use super::{Growth, Value, heap};
use crate::context::{Container, Context};

/// A slice type, by its Go name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListType(pub &'static str);

impl ListType {
    /// What YAML, JSON and `list` make.
    pub const ANY: Self = Self("[]interface {}");
    /// What `splitList` and `keys` make.
    pub const STRINGS: Self = Self("[]string");
    /// What `until` makes.
    pub const INTS: Self = Self("[]int");
    /// What `chunk` makes.
    pub const LISTS: Self = Self("[][]interface {}");
    /// The items of a [`Value::Bytes`].
    pub const BYTES: Self = Self("[]uint8");
}

/// A Go slice. Clones and sub-slices share their items.
#[derive(Clone)]
pub struct List {
    storage: Rc<Storage>,
    start: u32,
    len: u32,
}

struct Storage {
    items: RefCell<Vec<Value>>,
    list_type: ListType,
    /// The length at the start. Items past it were added by [`List::appended`], and belong to other lists.
    first_len: u32,
    growth: Cell<Growth>,
    is_nil: bool,
    is_watched: Cell<bool>,
}

impl List {
    /// A `[]interface {}`.
    #[inline]
    pub fn new(items: Vec<Value>) -> Self {
        Self::typed(ListType::ANY, items)
    }

    /// A slice of the given type.
    #[inline]
    pub fn typed(list_type: ListType, items: Vec<Value>) -> Self {
        Self::build(list_type, items, false)
    }

    /// A nil slice, which is empty, but `null` in JSON.
    pub fn nil(list_type: ListType) -> Self {
        Self::build(list_type, Vec::new(), true)
    }

    /// A `[]string`.
    pub fn of_strings(items: impl IntoIterator<Item = impl Into<super::Str>>) -> Self {
        Self::typed(ListType::STRINGS, items.into_iter().map(|item| Value::Str(item.into())).collect())
    }

    #[inline]
    fn build(list_type: ListType, items: Vec<Value>, is_nil: bool) -> Self {
        heap::charge(footprint(items.len()));
        let len = u32::try_from(items.len()).unwrap_or(u32::MAX);
        let storage = Storage {
            items: RefCell::new(items),
            list_type,
            first_len: len,
            growth: Cell::new(Growth::Exact),
            is_nil,
            is_watched: Cell::new(false),
        };
        Self { storage: Rc::new(storage), start: 0, len }
    }

    /// The Go type.
    pub fn list_type(&self) -> ListType {
        self.storage.list_type
    }

    /// Whether this is a nil slice.
    pub fn is_nil(&self) -> bool {
        self.storage.is_nil
    }

    /// The number of items.
    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The items. Let go of them before [`List::items_mut`].
    #[inline]
    pub fn items(&self) -> Ref<'_, [Value]> {
        Ref::map(self.storage.items.borrow(), |items| &items[self.start as usize..][..self.len()])
    }

    /// The items, to change in place for every list that shares them, as `sortAlpha` does.
    pub fn items_mut(&self) -> RefMut<'_, [Value]> {
        RefMut::map(self.storage.items.borrow_mut(), |items| &mut items[self.start as usize..][..self.len()])
    }

    /// The item at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.items().get(index).cloned()
    }

    /// `list[from..to]`, sharing storage. As in Go, `to` may reach beyond the length, up to the capacity.
    pub fn slice(&self, from: usize, to: usize) -> Option<Self> {
        let (start, end) = (self.start as usize, self.start as usize + self.len());
        let filled = end.max(self.storage.first_len as usize);
        if from > to || to > self.growth().capacity(filled, self.list_type() == ListType::INTS) - start {
            return None;
        }
        if start + to <= filled {
            return Some(Self { storage: self.storage.clone(), start: (start + from) as u32, len: (to - from) as u32 });
        }
        let zero = match self.list_type() {
            ListType::INTS => Value::Int(0),
            ListType::STRINGS => super::Str::EMPTY.into(),
            _ => Value::Nil,
        };
        let items = self.storage.items.borrow();
        let padded = items[start..filled].iter().cloned().chain(std::iter::repeat(zero));
        Some(Self::typed(self.list_type(), padded.take(to).skip(from).collect()))
    }

    /// How Go would have built this list.
    pub fn growth(&self) -> Growth {
        if self.start + self.len > self.storage.first_len { Growth::LastAppended } else { self.storage.growth.get() }
    }

    /// Says how Go would have built this new list, where that is not [`Growth::Exact`].
    #[inline]
    pub fn grown(self, growth: Growth) -> Self {
        self.storage.growth.set(growth);
        self
    }

    /// A new `[]interface {}` with one more item; this list stays as it is.
    ///
    /// The longest list on a storage grows in place, so appending in a loop takes linear time.
    pub fn appended(&self, cx: &Context, item: Value) -> Self {
        let shareable = self.list_type() == ListType::ANY && !self.is_nil() && self.len < u32::MAX;
        if shareable
            && let Ok(mut items) = self.storage.items.try_borrow_mut()
            && items.len() == self.start as usize + self.len()
        {
            if item.holds_references() && !self.storage.is_watched.replace(true) {
                cx.watch_for_cycles(Rc::downgrade(&self.storage) as Weak<dyn Container>);
            }
            heap::charge(size_of::<Value>());
            items.push(item);
            return Self { storage: self.storage.clone(), start: self.start, len: self.len + 1 };
        }
        Self::new(self.items().iter().cloned().chain([item]).collect()).grown(Growth::LastAppended)
    }
}

fn footprint(len: usize) -> usize {
    size_of::<Storage>() + len * size_of::<Value>()
}

impl Container for Storage {
    fn release(&self) {
        let len = self.items.borrow().len();
        drop(self.items.replace(vec![Value::Nil; len]));
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        let items = self.items.get_mut();
        heap::refund(footprint(items.len()));
        heap::drop_nested(items);
    }
}

impl From<Vec<Value>> for List {
    #[inline]
    fn from(items: Vec<Value>) -> Self {
        Self::new(items)
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::new(items.into_iter().collect())
    }
}

impl fmt::Debug for List {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.items().iter()).finish()
    }
}
